package format

import "calque/nlu/format/sheet"

func init() { register(sheet.Format) }
