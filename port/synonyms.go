// A model says a value the same way in nearly every sentence, and people do not: a parser that only
// saw "Audiobuch" misses "Hörbuch". Alone, the model offers other words for a value. Those that no
// example came to use are put into a few of the value's examples, as one more row.

package port

import (
	"slices"
	"strings"

	"calque/grammar/builtin"
	"calque/nlu"
	"calque/text"
	"calque/text/morph"
)

const (
	// synonymRows is how many examples show each synonym, at most. A value with fewer examples gets none.
	synonymRows = 3
	// synonymTrust scales such a row's confidence, since no context confirms its word.
	synonymTrust = 0.5
)

// addSynonyms goes through the examples in order, so that the result is fixed.
func (j *job) addSynonyms() {
	rows := map[valueKey]int{}
	for _, e := range j.examples {
		for _, c := range e.chosen {
			spans := leaves(c.target.Spans)
			for _, v := range c.values {
				rows[valueKey{spans[v.leaf].Label, text.Key(v.translation)}] = synonymRows
			}
		}
	}
	for _, e := range j.examples {
		if e.reworded = nil; len(e.chosen) == 0 || e.source.Pattern {
			continue
		}
		c := *e.chosen[0]
		for _, v := range c.values {
			span := leaves(c.target.Spans)[v.leaf]
			i := slices.IndexFunc(v.alone, func(other string) bool {
				return rows[valueKey{span.Label, text.Key(other)}] < synonymRows && j.mayBeSynonym(v.value, other)
			})
			if i < 0 || isInWord(c.target, *span) {
				continue
			}
			if u, ok := refilled(c.target, v.leaf, v.alone[i], j.to); ok && c.from.flawIn(u.Text) == "" && !j.trusted.vetoes(u) {
				rows[valueKey{span.Label, text.Key(v.alone[i])}]++
				c.target, c.confidence, e.reworded = u, synonymTrust*e.chosen[0].confidence, &c
			}
		}
	}
}

// mayBeSynonym refuses other words for a rare value, a name, a date or what the user fixed, and a
// translation that is longer than the value, is the value itself, or has no content.
func (j *job) mayBeSynonym(v *value, translation string) bool {
	if v.uses < synonymRows || v.isName || v.isCopied || v.isDate || v.fixed != "" || len(v.earlier) > 0 || hasFigures(translation) {
		return false
	}
	source, words := strings.Fields(text.Key(v.text)), strings.Fields(text.Key(translation))
	return len(words) <= len(source) && !slices.Equal(words, source) &&
		slices.ContainsFunc(words, func(word string) bool { return j.to.Class(word) == morph.Content && !j.isSourceFunctionWord(word) }) &&
		builtin.Compare(j.From, v.text, j.To, translation) == builtin.Same
}

// isInWord reports whether a span is a part of a compound.
func isInWord(u nlu.Utterance, span nlu.Span) bool {
	return slices.ContainsFunc(text.Words(u.Text), func(word text.Token) bool {
		return word.Start < span.Start && span.Start < word.End || word.Start < span.End && span.End < word.End
	})
}
