// The rules read the tokens of package text, with these changes: accents are dropped; hyphens
// and apostrophes are dropped, but for a hyphen that touches the digits after it; a number is cut
// at its marks; and a compound word is cut into its pieces. A match never starts or ends inside
// something that was cut.

package builtin

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"calque/text"
)

type wordID int

const (
	unknownWord wordID = iota
	digitRun
	firstWord
)

const (
	maxDigits        = 15  // more would not be exact in a float64
	maxCompoundBytes = 120 // enough for any number below a million
)

type token struct {
	start, end int // bytes into the text as typed; a piece has those of the whole
	norm       string
	word       wordID
	inner      bool // it continues the number or word of the token before it
	isBreak    bool // punctuation
}

func (l *language) lex(s string) []token {
	typed := text.Tokenize(s)
	tokens := make([]token, 0, len(typed)+2)
	for i, t := range typed {
		whole := token{start: t.Start, end: t.End, norm: withoutAccents(t.Norm), isBreak: t.Kind == text.Punct}
		if isJoiner(t.Norm) {
			beforeDigits := i+1 < len(typed) && typed[i+1].Kind == text.Number && typed[i+1].Start == t.End
			afterWord := i > 0 && typed[i-1].Kind == text.Word && typed[i-1].End == t.Start
			if t.Norm == "'" || !beforeDigits || afterWord {
				continue
			}
			whole.norm = "-"
		}
		whole.word = l.words[whole.norm]
		switch {
		case t.Kind == text.Number:
			tokens = l.appendDigits(tokens, whole)
		case whole.word == unknownWord && len(l.pieces) > 0 && len(whole.norm) <= maxCompoundBytes:
			tokens = l.appendCompound(tokens, whole)
		default:
			tokens = append(tokens, whole)
		}
	}
	return tokens
}

func isJoiner(s string) bool { return s == "-" || s == "'" || s == "‐" || s == "–" || s == "−" }

func withoutAccents(s string) string {
	if utf8.RuneCountInString(s) == len(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(s))
}

func (l *language) appendDigits(tokens []token, t token) []token {
	for rest := t.norm; rest != ""; t.inner = true {
		length := strings.IndexAny(rest, ".,:")
		if length < 0 {
			length = len(rest)
		}
		if t.norm, t.word = rest[:length], digitRun; length == 0 {
			t.norm, t.word = rest[:1], l.words[rest[:1]]
		} else if length > maxDigits || strings.Trim(t.norm, "0123456789") != "" {
			t.word = unknownWord
		}
		tokens, rest = append(tokens, t), rest[len(t.norm):]
	}
	return tokens
}

// appendCompound cuts a word into pieces, the longest first, or else keeps it whole.
func (l *language) appendCompound(tokens []token, whole token) []token {
	var deadEnd [maxCompoundBytes]bool
	var cut func(from int) bool
	cut = func(from int) bool {
		if from == len(whole.norm) {
			return from > 0
		}
		for to := len(whole.norm); to > from && !deadEnd[from]; to-- {
			if id := l.pieces[whole.norm[from:to]]; id != unknownWord {
				if tokens = append(tokens, token{start: whole.start, end: whole.end, word: id, inner: from > 0}); cut(to) {
					return true
				}
				tokens = tokens[:len(tokens)-1]
			}
		}
		deadEnd[from] = true
		return false
	}
	if !cut(0) {
		tokens = append(tokens, whole)
	}
	return tokens
}

// numerals returns the readings of the digits at a token: 1 200,50 is also 1, then 200,50.
func (m *matcher) numerals(at int) (readings []state) {
	var groups []string
	var marks []token
	for i := at; !m.tokens[at].inner && m.wordAt(i) == digitRun && len(groups) < maxDigits; {
		groups = append(groups, m.tokens[i].norm)
		if i++; m.isInner(i) {
			marks = append(marks, m.tokens[i])
			i++
			continue
		}
		if number, ok := m.numeral(groups, marks); ok {
			readings = append(readings, state{end: i, number: number})
		}
		marks = append(marks, token{norm: " "})
	}
	return readings
}

// numeral reads runs of digits and the marks between them. The last mark is the decimal one if it
// is the language's, or differs from the first, or is not followed by three digits.
func (m *matcher) numeral(groups []string, marks []token) (float64, bool) {
	fraction := ""
	if last := len(marks) - 1; last >= 0 && (marks[last].norm == "." || marks[last].norm == ",") {
		usual := m.rules["decimal"] != nil && m.rules["decimal"].mayStartWith(marks[last].word)
		if last == 0 && (usual || groups[0] == "0" || len(groups[1]) != 3) || marks[last].norm != marks[0].norm {
			fraction, groups, marks = "."+groups[last+1], groups[:last+1], marks[:last]
		}
	}
	if len(marks) > 0 && (len(groups[0]) > 3 || groups[0][0] == '0' || marks[0].norm == ":" ||
		slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 }) ||
		slices.ContainsFunc(marks, func(mark token) bool { return mark.norm != marks[0].norm })) {
		return 0, false
	}
	digits := strings.Join(groups, "") + fraction
	number, err := strconv.ParseFloat(digits, 64)
	return number, err == nil && len(digits) <= maxDigits
}
