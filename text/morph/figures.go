package morph

import (
	"regexp"
	"slices"
	"strconv"

	"calque/text"
)

var clockFigures = regexp.MustCompile(`^(\d\d?)[:.]\d\d$`)

// SpellsFigures reports whether SpellFigures has rules for the language.
func (l *Language) SpellsFigures() bool { return len(l.rules["spell"]) > 0 }

// SpellFigures returns the edits that write the figures of a text as they are said: 9h30 gives
// neuf heures trente. If one of them cannot be spelled safely, there are no edits.
func (l *Language) SpellFigures(source string) []Edit {
	s := figureWords(source)
	if !l.SpellsFigures() || !slices.ContainsFunc(s, func(w word) bool { return w.properties&isDigits != 0 }) {
		return nil
	}
	for _, r := range l.rules["spell"] {
		r.apply(s)
	}
	isGlued := func(i int) bool {
		return i > 0 && i < len(s) && s[i-1].end == s[i].start && (s[i-1].properties&isWord != 0 || s[i-1].changed()) && (s[i].properties&isWord != 0 || s[i].changed())
	}
	for i := range s {
		w := &s[i]
		if w.properties&isDigits != 0 && !w.settled {
			// Figures inside a word are part of a name: MP3.
			if w.settled, w.rewrite = true, l.cardinal(w.norm); isGlued(i) || isGlued(i+1) {
				return nil
			}
		}
		if w.rewrite == giveUp {
			return nil
		}
		if w.changed() && !w.removed() && isGlued(i) {
			w.rewrite = " " + w.rewrite
		}
	}
	return l.edits(source, s)
}

// figureWords is split for the rules that spell: a dot may mark an ordinal, so it is a word and ends
// no sentence, and a time is three words, with a colon in the middle.
func figureWords(source string) (s sentence) {
	for _, t := range text.Tokenize(source) {
		clock := clockFigures.FindStringSubmatch(source[t.Start:t.End])
		if clock == nil {
			s = append(s, wordOf(source, t))
			continue
		}
		at, figure := t.Start+len(clock[1]), anything|isWord|isDigits
		s = append(s, word{start: t.Start, end: at, norm: clock[1], properties: figure},
			word{start: at, end: at + 1, norm: ":", properties: anything},
			word{start: at + 1, end: t.End, norm: source[at+1 : t.End], properties: figure})
	}
	return s
}

// cardinal spells a number from the table of that name, or from its hundreds and the rest, or gives up.
func (l *Language) cardinal(figures string) string {
	small, hundreds := l.tables["cardinal"], l.tables["hundreds"]
	if small.has(figures) {
		return small.counterpart(figures)
	}
	n, _ := strconv.Atoi(figures)
	if head := strconv.Itoa(n - n%100); n%100 > 0 && figures[0] != '0' && hundreds.has(head) {
		return hundreds.counterpart(head) + small.counterpart(strconv.Itoa(n%100))
	}
	return giveUp
}
