package format

import "calque/nlu/format/clu"

func init() { register(clu.Format) }
