package format

import "calque/nlu/format/top"

func init() { register(top.Format) }
