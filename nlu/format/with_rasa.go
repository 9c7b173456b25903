package format

import "calque/nlu/format/rasa"

func init() { register(rasa.Format) }
