package translate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"calque/text"
	"calque/text/morph"
)

// Range is a part of a text, in bytes.
type Range struct{ Start, End int }

var (
	// placeholder matches what platforms fill in: {x}, {{x}}, ${x}, $x.y, #context.x, %s and `code`.
	placeholder = regexp.MustCompile("\\$?\\{+[^{}]*\\}+|\\$[A-Za-z_][\\w-]*(?:\\.[A-Za-z_][\\w-]*)*(?:\\([^()]*\\))?|#[\\w-]+(?:\\.[\\w-]+)+|%(?:\\(\\w+\\)|\\d\\$)?[sd]\\b|`[^`]+`")
	// code matches order numbers and their like, once it is known to hold both a digit and a letter.
	code = regexp.MustCompile(`[A-Za-z0-9]+(?:[-_/][A-Za-z0-9]+)*`)
	// quantity matches words that look like codes but are read aloud: 21st, 7pm, 10km, 8h30, 5-day.
	quantity = regexp.MustCompile(`^\d{1,4}(?:[a-z]{1,7}|[AP]M|h\d\d)?(?:[-/](?:\d{1,4}(?:[a-z]{1,2}|[AP]M)?|[A-Za-z]+))*$|^[A-Za-z]+-?\d{1,2}$`)
)

// Literals returns the parts of s that no translation may change, in order: placeholders, addresses,
// codes and emoji.
func Literals(s string) []Range {
	var found []Range
	if strings.ContainsAny(s, "{$#%`") {
		for _, match := range placeholder.FindAllStringIndex(s, -1) {
			found = append(found, Range{match[0], match[1]})
		}
	}
	for _, token := range text.Tokenize(s) {
		if token.Kind == text.Address || token.Kind == text.Symbol && strings.ContainsFunc(token.Norm, isPictograph) {
			found = append(found, Range{token.Start, token.End})
		}
	}
	if strings.ContainsAny(s, "0123456789") {
		for _, match := range code.FindAllStringIndex(s, -1) {
			word := s[match[0]:match[1]]
			if strings.ContainsAny(word, "0123456789") && strings.ContainsFunc(word, unicode.IsLetter) && !quantity.MatchString(word) {
				found = append(found, Range{match[0], match[1]})
			}
		}
	}
	return merged(found)
}

func isPictograph(r rune) bool { return r >= 0x2190 && unicode.Is(unicode.So, r) }

// merged sorts ranges, and joins those that touch.
func merged(ranges []Range) (joined []Range) {
	slices.SortFunc(ranges, func(a, b Range) int { return a.Start - b.Start })
	for _, r := range ranges {
		if last := len(joined) - 1; last >= 0 && r.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, r.End)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// HasWords reports whether s holds anything to translate outside the given parts.
func HasWords(s string, literals []Range) bool {
	at := 0
	for _, r := range literals {
		if strings.ContainsFunc(s[at:r.Start], unicode.IsLetter) {
			return true
		}
		at = r.End
	}
	return strings.ContainsFunc(s[at:], unicode.IsLetter)
}

// Mask hides a part of a text behind a stand-in.
type Mask struct {
	morph.Edit      // puts the stand-in into the text
	StandIn, Hidden string
}

// Masks returns a mask for each part of s.
func Masks(s string, parts []Range) (masks []Mask) {
	for i, standIn := range standIns(s, len(parts)) {
		r := parts[i]
		masks = append(masks, Mask{morph.Edit{Start: r.Start, End: r.End, Text: Spaced(s, r, standIn)}, standIn, s[r.Start:r.End]})
	}
	return masks
}

// Unmasking returns an edit for each place where a translation has the stand-in, which puts the hidden part back.
func (m Mask) Unmasking(translation string) (edits []morph.Edit) {
	for _, r := range Occurrences(translation, m.StandIn) {
		edits = append(edits, morph.Edit{Start: r.Start, End: r.End, Text: m.Hidden})
	}
	return edits
}

// standIns returns words that a translator takes for names and copies, none of which is in s.
func standIns(s string, count int) (words []string) {
	s = text.Normalize(s)
	for i := 0; len(words) < count; i++ {
		// Letters and one digit: no stand-in is then the start of another.
		word := strings.Repeat("X", i/27) + string("XZK"[i%3]) + strconv.Itoa(i/3%9+1)
		if !strings.Contains(s, strings.ToLower(word)) {
			words = append(words, word)
		}
	}
	return words
}

// Spaced returns the stand-in for a part of s, with a space where it would touch a word.
func Spaced(s string, r Range, standIn string) string {
	isWordByte := func(b byte) bool { return b >= 0x80 || unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)) }
	if r.Start > 0 && isWordByte(s[r.Start-1]) {
		standIn = " " + standIn
	}
	if rest := strings.TrimLeft(s[r.End:], ".,:"); rest != "" && isWordByte(rest[0]) {
		standIn += " "
	}
	return standIn
}

// Occurrences returns the places where phrase stands in s as whole words, in any case.
func Occurrences(s, phrase string) (places []Range) {
	tokens, wanted := text.Words(s), text.Words(phrase)
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(tokens); i++ {
		if slices.EqualFunc(tokens[i:i+len(wanted)], wanted, func(a, b text.Token) bool { return a.Norm == b.Norm }) {
			places = append(places, Range{tokens[i].Start, tokens[i+len(wanted)-1].End})
			i += len(wanted) - 1
		}
	}
	return places
}

// Holds reports whether a translation has every phrase in it, as whole words.
func Holds(translation string, phrases []string) bool {
	return !slices.ContainsFunc(phrases, func(phrase string) bool { return Occurrences(translation, phrase) == nil })
}
