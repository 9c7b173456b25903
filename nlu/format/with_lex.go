package format

import "calque/nlu/format/lex"

func init() { register(lex.Format) }
