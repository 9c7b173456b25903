// Rules work on words in their normal form. This file cuts a text into those words, and turns their
// rewrites back into edits of the text as typed, with its capitals, apostrophes and spacing.

package morph

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"calque/text"
)

// Edit replaces the bytes from Start to End with Text. The edits of one result are in order and
// do not overlap. Each covers one word, with the space beside it if that must go.
type Edit struct {
	Start, End int
	Text       string
}

// Apply returns s with the edits made.
func Apply(s string, edits []Edit) string {
	var b strings.Builder
	done := 0
	for _, e := range edits {
		b.WriteString(s[done:e.Start])
		b.WriteString(e.Text)
		done = e.End
	}
	return b.String() + s[done:]
}

type property uint8

const (
	anything property = 1 << iota
	isWord
	isDigits
	hasCapital
	inQuestion
	inCommand
)

// Rewrites with a meaning of their own.
const (
	keep   = "="
	giveUp = "!"
)

type word struct {
	start, end int // bytes
	norm       string
	properties property
	settled    bool // a rule has given it a rewrite
	rewrite    string
}

func (w word) changed() bool { return w.settled && w.rewrite != keep && w.rewrite != w.norm }

func (w word) removed() bool { return w.settled && w.rewrite == "" }

func (w word) elides() bool { return strings.HasSuffix(w.rewrite, "'") }

type sentence []word

// split cuts s into sentences, none of them empty, and gives all their words the shared properties.
func split(s string, shared property) []sentence {
	var sentences []sentence
	var current sentence
	for _, t := range text.Tokenize(s) {
		last := len(current) - 1
		switch {
		case t.Norm == "'" && last >= 0 && current[last].end == t.Start && current[last].properties&isWord != 0:
			current[last].end, current[last].norm = t.End, current[last].norm+"'"
		case t.Kind == text.Punct && strings.Trim(t.Norm, ".!?") == "":
			if last < 0 {
				continue
			}
			for i := 0; t.Norm == "?" && i <= last; i++ {
				current[i].properties |= inQuestion
			}
			sentences, current = append(sentences, current), nil
		default:
			w := wordOf(s, t)
			w.properties |= shared
			current = append(current, w)
		}
	}
	if len(current) > 0 {
		sentences = append(sentences, current)
	}
	return sentences
}

func wordOf(s string, t text.Token) word {
	w := word{start: t.Start, end: t.End, norm: t.Norm, properties: anything}
	if t.Kind != text.Punct {
		w.properties |= isWord
	}
	if t.Kind == text.Number {
		w.properties |= isDigits
	}
	if first, _ := utf8.DecodeRuneInString(s[t.Start:]); unicode.IsUpper(first) {
		w.properties |= hasCapital
	}
	return w
}

// edits returns the edits of source that the rewrites in one of its sentences call for.
func (l *Language) edits(source string, s sentence) []Edit {
	var edits []Edit
	opening := true      // no word has been written yet
	owesCapital := false // the first word written takes the capital of those removed before it
	done := 0
	for i, w := range s {
		typed := source[w.start:w.end]
		owesCapital = opening && (owesCapital || w.properties&hasCapital != 0)
		e := Edit{w.start, w.end, typed}
		if w.changed() {
			e.Text = l.spell(w, source[s[0].start:s[len(s)-1].end], owesCapital)
			s.respace(&e, i, opening)
			e.Start = max(e.Start, done)
		} else if owesCapital {
			e.Text = capitalize(typed)
		}
		if e.Text != typed {
			edits, done = append(edits, e), e.End
		}
		opening = opening && (w.removed() || w.properties&isWord == 0)
	}
	return edits
}

// respace makes the edit of word i take or give a space, where the word goes, or gains or loses an apostrophe.
func (s sentence) respace(e *Edit, i int, opening bool) {
	w, next := s[i], word{start: s[i].end, settled: true}
	if i+1 < len(s) {
		next = s[i+1]
	}
	wasElided := strings.HasSuffix(w.norm, "'") && next.start == w.end
	switch {
	case w.elides(), w.removed() && (opening || s[i-1].elides()):
		e.End = next.start
	case w.removed() && !wasElided:
		e.Start = s[i-1].end
	case !w.removed() && wasElided && !next.removed():
		e.Text += " "
	}
}

// spell gives a word's rewrite the letter case and the apostrophe of the text around it.
func (l *Language) spell(w word, around string, owesCapital bool) string {
	spelled := w.rewrite
	if strings.Contains(spelled, "'") && strings.Contains(around, "’") {
		spelled = strings.ReplaceAll(spelled, "'", "’")
	}
	honorific := l.tables["honorific"]
	switch {
	case w.properties&hasCapital != 0 && !strings.ContainsFunc(around, unicode.IsLower):
		return strings.ToUpper(spelled)
	case owesCapital, honorific.has(spelled), w.properties&hasCapital != 0 && !honorific.has(w.norm):
		return capitalize(spelled)
	}
	return spelled
}

func capitalize(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if !unicode.IsLower(first) {
		return s
	}
	return string(unicode.ToTitle(first)) + s[size:]
}
