// What both parsers need from a dataset before they learn from it.

package nlu

import (
	"cmp"
	"sort"

	"calque/text"
)

// WordSpan is a span whose edges are word numbers, end exclusive.
type WordSpan struct {
	Span       *Span
	First, End int
	Children   []WordSpan
}

// WordSpans places spans on the words of their text. A span inside a word takes the whole word;
// one that is left with no word of its own is dropped.
func WordSpans(spans []Span, words []text.Token) []WordSpan {
	return wordSpans(spans, words, 0)
}

func wordSpans(spans []Span, words []text.Token, free int) []WordSpan {
	var placed []WordSpan
	for i, s := range spans {
		first := max(free, sort.Search(len(words), func(w int) bool { return words[w].End > s.Start }))
		end := sort.Search(len(words), func(w int) bool { return words[w].Start >= s.End })
		if first < end {
			placed = append(placed, WordSpan{&spans[i], first, end, wordSpans(s.Children, words[:end], first)})
			free = end
		}
	}
	return placed
}

// ParserOntology is InferOntology with each form given the value that a parser returns for it.
// A form of a closed concept that has no other value stands for its first spelling, and a synonym
// that names no slot joins the concepts that already know its value or another of its forms.
func ParserOntology(data *Dataset) *Ontology {
	o := data.ontology()
	owners := o.owners()
	for _, list := range data.Lists {
		for _, entry := range list.Entries {
			if len(list.Labels) > 0 || entry.Value == "" {
				continue
			}
			adopters := map[*Concept]bool{}
			for _, name := range append([]string{entry.Value}, entry.Forms...) {
				for _, concept := range owners[text.Key(name)] {
					adopters[concept] = true
				}
			}
			for concept := range adopters {
				for _, form := range entry.Forms {
					concept.addForm(form, entry.Value, 0)
				}
			}
		}
	}
	for _, concept := range o.Concepts {
		delete(concept.Forms, "")
		for key, form := range concept.Forms {
			if concept.Closed && concept.Kind == "" {
				form.Value = cmp.Or(form.Value, form.Text)
				concept.Forms[key] = form
			}
		}
	}
	return o
}
