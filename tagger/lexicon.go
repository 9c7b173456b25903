// The lexicon holds the values seen in examples and lists, with how reliably each marks its label.

package tagger

import (
	"maps"
	"slices"

	"calque/internal/feature"
	"calque/nlu"
	"calque/text"
)

const (
	trustLevels = 6 // the number of grades that Sense.trust gives
	fairTrust   = 2 // from this grade, a phrase is the label a third of the time or more
)

// Lexicon maps phrases to the labels that they are values of.
type Lexicon struct {
	Phrases     feature.Index // of values and of their beginnings
	Senses      [][]Sense     // by phrase
	Occurrences []int32       // by phrase: in the examples, as a span or not
}

// Sense is a phrase as a value of one label.
type Sense struct {
	Label  int32
	Uses   int32
	Listed bool
	Value  string // canonical
}

// hit is a run of words that is a known value.
type hit struct {
	first, end, label, trust int32
}

func newLexicon(ontology *nlu.Ontology, lists []nlu.List, labels []string) Lexicon {
	listed := map[[2]string]bool{} // by label and key
	for _, list := range lists {
		for _, entry := range list.Entries {
			for _, label := range list.Labels {
				for _, form := range entry.Forms {
					listed[[2]string{label, text.Key(form)}] = true
				}
			}
		}
	}
	var x Lexicon
	for id, label := range labels {
		forms := ontology.Concepts[label].Forms
		for _, key := range slices.Sorted(maps.Keys(forms)) {
			var phrase feature.Key
			var at int32
			for _, word := range text.Words(forms[key].Text) {
				phrase = phrase.WithText(word.Norm)
				if at = x.Phrases.Add(phrase); int(at) == len(x.Senses) {
					x.Senses = append(x.Senses, nil)
				}
			}
			isListed := forms[key].Count == 0 || listed[[2]string{label, key}] || ontology.Synonyms[key] != ""
			x.Senses[at] = append(x.Senses[at], Sense{Label: int32(id), Listed: isListed, Value: forms[key].Value})
		}
	}
	x.Occurrences = make([]int32, len(x.Senses))
	return x
}

// scan visits each run of words that is a phrase.
func (x *Lexicon) scan(words []text.Token, visit func(first, end int, phrase int32)) {
	for first := range words {
		var key feature.Key
		for end := first + 1; end <= min(len(words), first+MaxSpanWords); end++ {
			key = key.WithText(words[end-1].Norm)
			phrase := x.Phrases.Find(key)
			if phrase < 0 {
				break
			}
			visit(first, end, phrase)
		}
	}
}

func (x *Lexicon) sense(key feature.Key, label int32) *Sense {
	if phrase := x.Phrases.Find(key); phrase >= 0 {
		if i := slices.IndexFunc(x.Senses[phrase], func(s Sense) bool { return s.Label == label }); i >= 0 {
			return &x.Senses[phrase][i]
		}
	}
	return nil
}

func (x *Lexicon) value(key feature.Key, label int32) string {
	if sense := x.sense(key, label); sense != nil {
		return sense.Value
	}
	return ""
}

// hits returns the known values among words, in order of their first word.
func (x *Lexicon) hits(words []text.Token) (hits []hit) {
	x.scan(words, func(first, end int, phrase int32) {
		for _, sense := range x.Senses[phrase] {
			if sense.Uses > 0 || sense.Listed {
				hits = append(hits, hit{int32(first), int32(end), sense.Label, sense.trust(x.Occurrences[phrase])})
			}
		}
	})
	return hits
}

// trust grades a sense by the share of the phrase's occurrences that it has, then by their number.
// A list counts as several more of them.
func (s Sense) trust(occurrences int32) int32 {
	const several = 3
	uses := s.Uses
	if s.Listed {
		uses, occurrences = uses+several, occurrences+several
	}
	share := min(3*uses/max(occurrences, 1), 2)
	return 2*share + min(uses/several, 1)
}
