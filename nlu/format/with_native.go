package format

import "calque/nlu/format/native"

func init() { register(native.Format) }
