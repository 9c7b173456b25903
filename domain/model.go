// A Model is a bigram model of primary templates: the few thousand examples of an application
// allow no longer history. To label a sentence, each match may become any terminal concept (one
// that is primary in some example) that its readings are promoted to, and a Viterbi search finds
// the likeliest template among all the combinations.

package domain

import (
	"maps"
	"slices"

	"calque/ngram"
	"calque/nlu"
	"calque/text"
)

// Promotions holds, for each label, the ways to make a terminal concept of it.
type Promotions map[string][]Chain

// Chain is some labels, each wrapped by the next, and the role of the last.
type Chain struct {
	Labels []string
	Role   string
}

func (c Chain) slot() string { return nlu.Span{Label: c.Labels[len(c.Labels)-1], Role: c.Role}.Slot() }

// Span returns the chain over a match. Each level has the value of the match's reading.
func (c Chain) Span(m Match, value string) nlu.Span {
	var inner []nlu.Span
	for _, label := range c.Labels {
		inner = []nlu.Span{{Start: m.Start, End: m.End, Label: label, Value: value, Children: inner}}
	}
	inner[0].Role = c.Role
	return inner[0]
}

// Promote finds the shortest chain from each concept to each terminal one.
func Promote(examples []nlu.Utterance, ontology *nlu.Ontology) Promotions {
	roles := map[string][]string{} // of each terminal label
	for _, u := range examples {
		for _, span := range u.Spans {
			if !slices.Contains(roles[span.Label], span.Role) {
				roles[span.Label] = append(roles[span.Label], span.Role)
			}
		}
	}
	promotions := Promotions{}
	for label := range maps.Keys(ontology.Concepts) {
		reached := map[string]bool{label: true}
		for queue := [][]string{{label}}; len(queue) > 0; queue = queue[1:] {
			outer := queue[0][len(queue[0])-1]
			for _, role := range roles[outer] {
				promotions[label] = append(promotions[label], Chain{queue[0], role})
			}
			if concept := ontology.Concepts[outer]; concept != nil && len(queue[0]) < nlu.MaxSpanDepth {
				for _, next := range concept.Promotions {
					if !reached[next] {
						reached[next], queue = true, append(queue, append(slices.Clip(queue[0]), next))
					}
				}
			}
		}
	}
	return promotions
}

// Model is safe for concurrent use.
type Model struct {
	templates  *ngram.Model
	promotions Promotions
}

// slotWord cannot be a word of a text.
func slotWord(slot string) string { return "{" + slot + "}" }

// Train returns a model of the examples' primary templates.
func Train(examples []nlu.Utterance, promotions Promotions) *Model {
	sentences := make([][]string, len(examples))
	for i, u := range examples {
		for _, element := range u.Template() {
			if element.IsSlot {
				element.Text = slotWord(element.Text)
			}
			sentences[i] = append(sentences[i], element.Text)
		}
	}
	return &Model{ngram.Train(sentences, 2), promotions}
}

// path is one labelling of the start of a sentence.
type path struct {
	state   ngram.State
	logProb float32
	last    *choice
}

type choice struct {
	before *choice
	match  Match
	chain  Chain
	value  string
}

// Label returns the likeliest primary spans over the matches of a text, and the mean base 10
// log-probability of the elements of that template, its end included.
func (m *Model) Label(s string, matches []Match) (spans []nlu.Span, score float64) {
	paths, length, end := []path{{state: m.templates.Start()}}, 1, 0
	advance := func(word ngram.Word) {
		for i := range paths {
			paths[i].logProb += m.templates.Advance(&paths[i].state, word)
		}
	}
	for _, word := range text.Words(s) {
		if word.Start < end {
			continue
		}
		length++
		var promoted []path
		if len(matches) > 0 && matches[0].Start < word.End {
			if promoted = m.extend(paths, matches[0]); promoted != nil {
				paths, end = promoted, matches[0].End
			}
			matches = matches[1:]
		}
		if promoted == nil {
			advance(m.templates.ID(word.Norm))
		}
	}
	advance(ngram.End)
	best := paths[0]
	for _, p := range paths {
		if p.logProb > best.logProb {
			best = p
		}
	}
	for c := best.last; c != nil; c = c.before {
		spans = append(spans, c.chain.Span(c.match, c.value))
	}
	slices.Reverse(spans)
	return spans, float64(best.logProb) / float64(length)
}

// extend returns the best path into each promotion of a match.
func (m *Model) extend(paths []path, match Match) (extended []path) {
	for _, reading := range match.Readings {
		for _, chain := range m.promotions[reading.Label] {
			word, best := m.templates.ID(slotWord(chain.slot())), path{}
			for i, p := range paths {
				if p.logProb += m.templates.Advance(&p.state, word); i == 0 || p.logProb > best.logProb {
					best = p
				}
			}
			best.last = &choice{best.last, match, chain, reading.Value}
			extended = append(extended, best)
		}
	}
	return extended
}
