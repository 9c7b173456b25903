// Package domain recognises an application's language in other text, as the thesis does with a
// bitext (4.3, 4.4 and 5.6). A Tagger finds the enumerable concepts, by their lists and the built-in
// grammars. A Model of primary templates then chooses their promotions, and scores the sentence.
package domain

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"calque/grammar/builtin"
	"calque/nlu"
	"calque/text"
	"calque/text/morph"
)

// maxFormWords is the longest verbatim that is enumerable. Longer ones are free text.
const maxFormWords = 4

// Reading is what some words may be.
type Reading struct {
	Label string
	Value string // canonical, or empty
}

// Match is a stretch of a text that an enumerable concept covers.
type Match struct {
	Start, End int       // bytes
	Readings   []Reading // one for each label, the likeliest first
}

// Tagger finds enumerable concepts. Once its forms are added, it is safe for concurrent use.
type Tagger struct {
	lang  string
	forms *formNode
	kinds map[builtin.Kind][]Reading
}

// formNode is a trie of words.
type formNode struct {
	next     map[string]*formNode
	readings []Reading
}

// NewTagger returns a tagger with no forms and no grammars.
func NewTagger(lang string) *Tagger { return &Tagger{lang: lang, forms: &formNode{}} }

// In returns a tagger for another language, with the same built-in grammars and no forms.
func (t *Tagger) In(lang string) *Tagger { return &Tagger{lang, &formNode{}, t.kinds} }

// Add lists a form. A form's earlier readings are its likelier ones.
func (t *Tagger) Add(form string, reading Reading) {
	node := t.forms
	for _, word := range text.Words(form) {
		if node.next == nil {
			node.next = map[string]*formNode{}
		}
		if node.next[word.Norm] == nil {
			node.next[word.Norm] = &formNode{}
		}
		node = node.next[word.Norm]
	}
	node.readings = withReadings(node.readings, reading)
}

func withReadings(readings []Reading, more ...Reading) []Reading {
	for _, reading := range more {
		if !slices.ContainsFunc(readings, func(r Reading) bool { return r.Label == reading.Label }) {
			readings = append(slices.Clip(readings), reading)
		}
	}
	return readings
}

// Enumerable reports whether a form is short, and more than function words.
func Enumerable(form, lang string) bool {
	words := text.Words(form)
	return len(words) <= maxFormWords && slices.ContainsFunc(words, func(word text.Token) bool { return morph.For(lang).Class(word.Norm) == morph.Content })
}

// Listed is a form of an enumerable concept.
type Listed struct {
	nlu.Form
	Label string
}

// Enumerate returns the forms of the concepts that wrap no other, the most used first. It leaves out
// a form that the examples use as plain words more often than in a span, such as "new" or "set".
func Enumerate(examples []nlu.Utterance, ontology *nlu.Ontology, lang string) (listed []Listed) {
	all, wrapping := NewTagger(lang), map[string]bool{}
	for _, concept := range ontology.Concepts {
		for _, label := range concept.Promotions {
			wrapping[label] = true
		}
	}
	for _, u := range examples {
		for span := range nlu.Walk(u.Spans) {
			wrapping[span.Label] = wrapping[span.Label] && len(span.Children) > 0
		}
	}
	for _, label := range slices.Sorted(maps.Keys(ontology.Concepts)) {
		for _, form := range ontology.Concepts[label].FormsByUse() {
			if !wrapping[label] && Enumerable(form.Text, lang) {
				listed = append(listed, Listed{form, label})
				all.Add(form.Text, Reading{Label: label})
			}
		}
	}
	balance := map[string]int{}
	for _, u := range examples {
		for _, m := range all.Find(u.Text) {
			key := text.Key(u.Text[m.Start:m.End])
			if balance[key]--; slices.ContainsFunc(u.Spans, func(s nlu.Span) bool { return s.Start < m.End && m.Start < s.End }) {
				balance[key] += 2
			}
		}
	}
	listed = slices.DeleteFunc(listed, func(l Listed) bool { return balance[text.Key(l.Text)] < 0 })
	slices.SortStableFunc(listed, func(a, b Listed) int { return b.Count - a.Count })
	return listed
}

// SourceTagger returns a tagger of some forms, which also reads their concepts by the built-in
// grammar that the ontology names or that their forms suggest.
func SourceTagger(listed []Listed, ontology *nlu.Ontology, lang string) *Tagger {
	t, inferred := NewTagger(lang), &nlu.Ontology{Concepts: map[string]*nlu.Concept{}}
	var labels []string
	for _, l := range listed {
		if t.Add(l.Text, Reading{l.Label, l.Value}); inferred.Concepts[l.Label] == nil {
			labels, inferred.Concepts[l.Label] = append(labels, l.Label), &nlu.Concept{Forms: ontology.Concepts[l.Label].Forms}
		}
	}
	builtin.InferKinds(lang, inferred)
	t.kinds = map[builtin.Kind][]Reading{}
	for _, label := range labels {
		if wanted := cmp.Or(ontology.Concepts[label].Kind, inferred.Concepts[label].Kind); wanted != "" {
			for _, kind := range builtin.Within(wanted) {
				t.kinds[kind] = append(t.kinds[kind], Reading{Label: label})
			}
		}
	}
	return t
}

// EachForm visits every occurrence of a listed form among some words, overlapping ones too.
func (t *Tagger) EachForm(words []text.Token, visit func(Match)) {
	for first := range words {
		node := t.forms
		for _, word := range words[first:] {
			if node = node.next[word.Norm]; node == nil {
				break
			} else if node.readings != nil {
				visit(Match{words[first].Start, word.End, node.readings})
			}
		}
	}
}

// Find returns the concepts of a text in order: from the left, the longest match each time.
func (t *Tagger) Find(s string) (matches []Match) {
	var found []Match
	t.EachForm(text.Words(s), func(m Match) { found = append(found, m) })
	if len(t.kinds) > 0 {
		for _, m := range builtin.Find(t.lang, s, time.Time{}) {
			if readings := t.kinds[m.Kind]; readings != nil {
				found = append(found, Match{m.Start + t.opening(s[m.Start:m.End]), m.End, readings})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	for _, m := range found {
		switch last := len(matches) - 1; {
		case last < 0 || m.Start >= matches[last].End:
			matches = append(matches, m)
		case m.Start == matches[last].Start && m.End == matches[last].End:
			matches[last].Readings = withReadings(matches[last].Readings, m.Readings...)
		}
	}
	return matches
}

// opening returns the length of the function words before a value, which belong to the template:
// "this" in "this Saturday".
func (t *Tagger) opening(value string) int {
	language := morph.For(t.lang)
	for i, word := range text.Words(value) {
		if language.Class(word.Norm) == morph.Content || language.IsNumberWord(word.Norm) {
			return min(i, 1) * word.Start
		}
	}
	return 0
}
