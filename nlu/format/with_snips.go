package format

import "calque/nlu/format/snips"

func init() { register(snips.Format) }
