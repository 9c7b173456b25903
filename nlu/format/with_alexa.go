package format

import "calque/nlu/format/alexa"

func init() { register(alexa.Format) }
