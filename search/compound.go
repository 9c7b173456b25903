// A long word that neither a dictionary nor the index knows may be a compound. It is cut into the
// fewest dictionary words, with the longest last part, and up to two letters may link one part to
// the next (Arbeit-s-kleidung). Each part is then a word of the query.

package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"calque/text"
	"calque/text/stem"
)

// In bytes.
const (
	shortestPart     = 3
	shortestCompound = 7
	longestCompound  = 60
)

// compounding lists the languages that write compounds as one word.
var compounding = []string{"af", "da", "de", "et", "fi", "hu", "is", "nb", "nl", "nn", "no", "sv"}

var links = []string{"", "s", "n", "e", "en", "es", "er"}

func (s *Searcher) splitCompounds(q *query) {
	if !slices.Contains(compounding, text.BaseLanguage(s.from)) {
		return
	}
	var units []*unit
	for _, u := range q.units {
		units = append(units, u)
		word := u.form.norm
		if u.phrase != nil || len(word) < shortestCompound || len(word) > longestCompound || s.vocabulary.lists(u.form, true) {
			continue
		}
		if terms := q.typedTerms(u); len(terms) == 1 && q.index.Lookup(terms[0]).Documents > 0 {
			continue
		}
		for _, part := range s.vocabulary.split(word, 3) {
			units = append(units, &unit{text: part.norm, form: part, first: u.first, end: u.end, share: 1})
		}
	}
	q.units = units
}

// lists reports whether a dictionary has a word, or if inflected is set, a form of it.
func (v *vocabulary) lists(word form, inflected bool) bool {
	lemmas := v.inflections.Lemmas(word.norm)
	for h := range v.neighbours(word) {
		isLemma := slices.ContainsFunc(lemmas, func(i stem.Inflection) bool { return i.Lemma == h.norm })
		if !v.isMined(h) && (h.norm == word.norm || inflected && (isLemma || h.stem == word.stem)) {
			return true
		}
	}
	return false
}

// split returns from two to most parts, or none.
func (v *vocabulary) split(word string, most int) (best []form) {
	for cut := shortestPart; cut <= len(word)-shortestPart && most >= 2 && len(best) != 2; cut++ {
		if !utf8.RuneStart(word[cut]) {
			continue
		}
		head, found := v.modifier(word[:cut])
		if !found {
			continue
		}
		if last := v.formOf(word[cut:]); v.lists(last, len(last.stem) > shortestPart) {
			best = []form{head, last}
		} else if best == nil {
			if rest := v.split(word[cut:], most-1); rest != nil {
				best = append([]form{head}, rest...)
			}
		}
	}
	return best
}

// modifier returns the dictionary word that opens a compound, which may have gained a link or lost
// its ending (Schul-bus, Schwimm-bad).
func (v *vocabulary) modifier(opening string) (form, bool) {
	for _, link := range links {
		if base, linked := strings.CutSuffix(opening, link); linked && len(base) >= shortestPart {
			if word := v.formOf(base); v.lists(word, false) {
				return word, true
			}
		}
	}
	word := v.formOf(opening)
	return word, len(opening) > shortestPart && v.lists(word, true)
}
