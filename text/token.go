// Tokenising is the same for every language, so that a model never depends on a guess at one.
//
// A token is a run of letters, a number, an address, or one character of anything else.
// An apostrophe is a token of its own, which cuts elisions (l'entrée) and possessives (Ann's)
// alike, whether or not a corpus put spaces around it. Scripts that are written without spaces
// give one token a character: any span can then be expressed, with no dictionary.

package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// Kind is the class of a token.
type Kind uint8

const (
	Word     Kind = iota // letters of a spaced script
	Unspaced             // one character of a script without spaces
	Number               // digits, with inner . , or :
	Address              // a URL or an e-mail address
	Symbol               // a currency sign, an emoji, %, & and their like
	Punct
)

// Token is one unit of a text.
type Token struct {
	Start, End int    // bytes into the text as typed
	Norm       string // the result of Normalize
	Kind       Kind
}

var address = regexp.MustCompile(`^(?i)(?:(?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’]|[a-z0-9][a-z0-9._%+-]{0,63}@[a-z0-9-]+(?:\.[a-z0-9-]+)+)`)

// Tokenize cuts s into tokens, punctuation included.
func Tokenize(s string) []Token { return appendTokens(make([]Token, 0, len(s)/4+1), s, true) }

// Words is Tokenize without the punctuation.
func Words(s string) []Token { return AppendWords(make([]Token, 0, len(s)/4+1), s) }

// AppendWords is Words into a buffer that the caller reuses.
func AppendWords(tokens []Token, s string) []Token { return appendTokens(tokens, s, false) }

func appendTokens(tokens []Token, s string, keepPunct bool) []Token {
	mayHoldAddress := strings.Contains(s, "@") || strings.Contains(s, "://") || strings.Contains(strings.ToLower(s), "www.")
	for start := 0; start < len(s); {
		r, size := utf8.DecodeRuneInString(s[start:])
		if unicode.IsSpace(r) || unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) {
			start += size
			continue
		}
		kind, length := Address, 0
		if mayHoldAddress {
			length = len(address.FindString(s[start:]))
		}
		if length == 0 {
			kind, length = scan(s[start:], r)
		}
		if keepPunct || kind != Punct {
			tokens = append(tokens, Token{start, start + length, Normalize(s[start : start+length]), kind})
		}
		start += length
	}
	return tokens
}

// scan returns the kind and length of the token that opens s, whose first rune is given.
func scan(s string, first rune) (Kind, int) {
	switch {
	case isSpacedLetter(first):
		return Word, runLength(s, func(r rune) bool {
			return isSpacedLetter(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.M, unicode.Cf) && r != '\u200b'
		})
	case unicode.IsDigit(first):
		return Number, numberLength(s)
	}
	length := 1
	if len(s) > 1 && (s[0] >= utf8.RuneSelf || s[1] >= utf8.RuneSelf) {
		clusters := graphemes.FromString(s)
		clusters.Next()
		length = len(clusters.Value())
	}
	switch {
	case IsApostrophe(first), first == '`', unicode.IsPunct(first) && !strings.ContainsRune("%&％", first):
		return Punct, length
	case unicode.IsLetter(first):
		return Unspaced, length
	}
	return Symbol, length
}

func numberLength(s string) int {
	length := runLength(s, unicode.IsDigit)
	for length < len(s) && strings.IndexByte(".,:", s[length]) >= 0 {
		more := runLength(s[length+1:], unicode.IsDigit)
		if more == 0 {
			break
		}
		length += 1 + more
	}
	return length
}

func runLength(s string, inRun func(rune) bool) int {
	for i, r := range s {
		if !inRun(r) {
			return i
		}
	}
	return len(s)
}

func isSpacedLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.IsLetter(r) && !IsApostrophe(r) && !IsUnspaced(r)
}

// IsUnspaced reports whether r belongs to a script that is written without spaces.
func IsUnspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || r == 'ｰ' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}
