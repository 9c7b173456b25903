// Package text normalises and tokenises text, and holds what Calque knows of each language.
// Offsets are bytes into the text as typed, end exclusive.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var caseFolder = cases.Fold()

// Normalize returns the form under which two spellings compare equal: NFKC, case-folded,
// with one apostrophe and without invisible format characters. Accents are kept.
func Normalize(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	s = strings.Map(func(r rune) rune {
		switch {
		case IsApostrophe(r):
			return '\''
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, s)
	// Folding can decompose a letter, so compose again after it.
	return norm.NFKC.String(caseFolder.String(norm.NFKC.String(s)))
}

// Key returns the normalised words of s, joined by single spaces. Two strings with the same
// key differ only in case, spacing, punctuation or Unicode form.
func Key(s string) string { return Join(Words(s)) }

// Join returns the tokens' normal forms, joined by single spaces.
func Join(tokens []Token) string {
	if len(tokens) == 1 {
		return tokens[0].Norm
	}
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(t.Norm)
	}
	return b.String()
}

// IsApostrophe reports whether r is one of the characters that people type as an apostrophe.
func IsApostrophe(r rune) bool {
	return r == '\'' || r == '’' || r == '‘' || r == 'ʼ' || r == '´' || r == '＇'
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
