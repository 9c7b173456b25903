// A model keeps a summary of its ontology: what gives values to spans, and what promotes them.

package model

import (
	"maps"
	"slices"
	"sort"
	"strings"

	"calque/grammar"
	"calque/grammar/builtin"
	"calque/nlu"
	"calque/text"
)

// concept is an nlu.Concept with sorted lists for its maps.
type concept struct {
	Label             string
	Kind              nlu.ValueKind
	Closed            bool
	Roles, Promotions []string
	Keys, Values      []string            // of each form
	Phrases           []grammar.PhraseUse // in a grammar, if it has a kind
	Neighbours        []string            // the results of neighbours, over the examples
}

// Describe returns a dataset's ontology, with the kinds of its concepts, under a user's file that
// may be nil. Train uses it if it is put in Dataset.Ontology.
func Describe(data *nlu.Dataset, file *nlu.OntologyFile) (o *nlu.Ontology, warnings []error) {
	o = nlu.InferOntology(data)
	builtin.InferKinds(data.Lang, o)
	return o, o.Overlay(file)
}

// described returns data if it has an ontology, and else a copy that has one.
func described(data *nlu.Dataset) *nlu.Dataset {
	if data.Ontology != nil {
		return data
	}
	clone := *data
	clone.Ontology, _ = Describe(data, nil)
	return &clone
}

func summarize(data *nlu.Dataset) (concepts []concept) {
	beside := map[string]map[string]bool{}
	for _, u := range data.Utterances {
		words := text.Words(u.Text)
		for _, s := range u.Spans {
			if beside[s.Label] == nil {
				beside[s.Label] = map[string]bool{}
			}
			for _, word := range neighbours(words, s) {
				beside[s.Label][s.Role+word] = true
			}
		}
	}
	o := nlu.ParserOntology(data)
	for _, label := range slices.Sorted(maps.Keys(o.Concepts)) {
		full := o.Concepts[label]
		c := concept{Label: label, Kind: full.Kind, Closed: full.Closed, Roles: full.Roles, Promotions: full.Promotions}
		c.Keys, c.Neighbours = slices.Sorted(maps.Keys(full.Forms)), slices.Sorted(maps.Keys(beside[label]))
		for _, key := range c.Keys {
			c.Values = append(c.Values, full.Forms[key].Value)
		}
		concepts = append(concepts, c)
	}
	return concepts
}

// neighbours returns the word before a span and the word after it, each after a sign of its side.
func neighbours(words []text.Token, s nlu.Span) (found []string) {
	if i := sort.Search(len(words), func(w int) bool { return words[w].End > s.Start }); i > 0 {
		found = append(found, "<"+words[i-1].Norm)
	}
	if i := sort.Search(len(words), func(w int) bool { return words[w].Start >= s.End }); i < len(words) {
		found = append(found, ">"+words[i].Norm)
	}
	return found
}

// giveCanonicalValues restores the data's value to a known form that a built-in grammar matched.
func (m *Model) giveCanonicalValues(parses []nlu.Utterance) {
	for _, u := range parses {
		for s := range nlu.Walk(u.Spans) {
			if c := m.concept(s.Label); c != nil && c.Kind != "" && s.Value == "" {
				if value, _ := c.form(text.Key(u.Verbatim(*s))); value != u.Verbatim(*s) {
					s.Value = value
				}
			}
		}
	}
}

// concept returns nil for a label that the model does not know.
func (m *Model) concept(label string) *concept {
	i, found := slices.BinarySearchFunc(m.concepts, label, func(c concept, label string) int { return strings.Compare(c.Label, label) })
	if !found {
		return nil
	}
	return &m.concepts[i]
}

// form looks up a text.Key among the concept's forms.
func (c *concept) form(key string) (value string, known bool) {
	if i, found := slices.BinarySearch(c.Keys, key); found && i < len(c.Values) {
		return c.Values[i], true
	}
	return "", false
}

func (c *concept) wasBeside(role, neighbour string) bool {
	_, found := slices.BinarySearch(c.Neighbours, role+neighbour)
	return found
}
