package format

import "calque/nlu/format/conll"

func init() { register(conll.Format) }
