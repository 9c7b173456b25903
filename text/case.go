package text

import (
	"unicode"
	"unicode/utf8"
)

// StartsUpper reports whether s opens with a capital.
func StartsUpper(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first)
}
