package format

import "calque/nlu/format/dialogflow"

func init() { register(dialogflow.ES, dialogflow.CX) }
