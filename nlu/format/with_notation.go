package format

import "calque/nlu/format/notation"

func init() { register(notation.Format) }
