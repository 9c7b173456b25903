package format

import "calque/nlu/format/luis"

func init() { register(luis.Format) }
