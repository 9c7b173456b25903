package format

import "calque/nlu/format/massive"

func init() { register(massive.Format) }
