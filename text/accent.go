package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var ligatures = strings.NewReplacer("œ", "oe", "æ", "ae")

// Unaccent drops the accents of a normalised word in the Latin script, which people often omit.
// Other scripts need their marks.
func Unaccent(word string) string {
	if utf8.RuneCountInString(word) == len(word) {
		return word
	}
	afterLatin := false
	return ligatures.Replace(norm.NFC.String(strings.Map(func(r rune) rune {
		if !unicode.Is(unicode.Mn, r) {
			afterLatin = unicode.Is(unicode.Latin, r)
		} else if afterLatin {
			return -1
		}
		return r
	}, norm.NFD.String(word))))
}
