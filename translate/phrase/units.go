// The model's words are units: tokens of text.Tokenize, some of them joined. An apostrophe goes with
// an elided word (l') or with a short ending ('s), a hyphen with a pronoun (-tu), letters with the
// digits that they touch (mp3), and initials together (p.m.). Source units are normalised; target
// units keep their case.

package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"calque/text"
	"calque/text/morph"
)

// number stands for any number that a translation copies. No unit is spelled so.
const number = "<n>"

// afterContent marks an ending that follows a content word: the 's of "Ann's" is seldom that of "it's".
const afterContent = "+"

type unit = text.Token

func cut(s string, language *morph.Language) []unit {
	tokens := text.Tokenize(s)
	units := tokens[:0]
	touches := func(i int, kind text.Kind) bool {
		return i+1 < len(tokens) && tokens[i].End == tokens[i+1].Start && tokens[i+1].Kind == kind
	}
	for i := 0; i < len(tokens); i++ {
		u := tokens[i]
		absorb := func() {
			i++
			u.End, u.Norm, u.Kind = tokens[i].End, u.Norm+tokens[i].Norm, text.Word
		}
		followsWord := len(units) > 0 && units[len(units)-1].End == u.Start && units[len(units)-1].Kind == text.Word
		switch count := initials(tokens[i:]); {
		case count > 1:
			for range 2*count - 1 {
				absorb()
			}
		case u.Norm == "'" && followsWord && touches(i, text.Word):
			if last := &units[len(units)-1]; language.Elided(last.Norm) || len(tokens[i+1].Norm) > 2 {
				last.End, last.Norm = u.End, last.Norm+"'"
				continue
			}
			if absorb(); isContent(units[len(units)-1].Norm, language) {
				u.Norm += afterContent
			}
		case u.Norm == "-" && followsWord && touches(i, text.Word) && language.Class(tokens[i+1].Norm) == morph.Pronoun:
			absorb()
		case u.Kind == text.Word || u.Kind == text.Number:
			for touches(i, text.Word) || touches(i, text.Number) {
				absorb()
			}
		}
		units = append(units, u)
	}
	return units
}

// initials counts the letters at the start of tokens that each touch a full stop, as in U.S. or p. m.
func initials(tokens []text.Token) (count int) {
	for ; len(tokens) > 1 && tokens[1].Norm == "." && tokens[0].End == tokens[1].Start; tokens = tokens[2:] {
		if letter, size := utf8.DecodeRuneInString(tokens[0].Norm); size < len(tokens[0].Norm) || !unicode.IsLower(letter) {
			break
		}
		count++
	}
	return count
}

// written returns a unit as typed, in one Unicode form and with one apostrophe.
func written(s string, u unit) string {
	typed := s[u.Start:u.End]
	if typed == u.Norm {
		return typed
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if text.IsApostrophe(r) {
			return '\''
		}
		return r
	}, typed))
}

// isAnyNumber leaves out 1, which takes the singular.
func isAnyNumber(u unit) bool { return u.Kind == text.Number && u.Norm != "1" }

func digitsOf(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, s)
}

func isMark(u unit) bool { return u.Kind == text.Punct || u.Kind == text.Symbol }

func endsSentence(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && strings.ContainsRune(".!?。！？", r)
}

// opensSentence reports whether a unit may owe its capital to its place.
func opensSentence(units []unit, at int) bool {
	for at--; at >= 0 && isMark(units[at]); at-- {
		if endsSentence(units[at].Norm) || strings.Contains(`:"«“„`, units[at].Norm) {
			return true
		}
	}
	return at < 0
}

// isContent reports whether a normalised unit is a word that carries meaning of its own.
func isContent(word string, language *morph.Language) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLetter(r) && !strings.HasSuffix(word, "'") && language.Class(word) == morph.Content
}
