package nlu

import (
	"strings"

	"calque/text"
)

// Template is an example with its verbatims replaced by their slots, and its other words
// normalised: the thesis's "canevas".
type Template []Element

// Element is a word or a slot.
type Element struct {
	Text   string // a normalised word, or the result of Span.Slot
	IsSlot bool
}

// String returns a form that is equal only for equal templates: from {city:origin} please.
func (t Template) String() string {
	parts := make([]string, len(t))
	for i, e := range t {
		if parts[i] = e.Text; e.IsSlot {
			parts[i] = "{" + e.Text + "}"
		}
	}
	return strings.Join(parts, " ")
}

// Template returns the primary template, whose slots are the top-level spans.
func (u Utterance) Template() Template { return u.templateOf(u.Spans, 0, len(u.Text)) }

// SpanTemplate returns the template of one span's verbatim, whose slots are its children.
func (u Utterance) SpanTemplate(s Span) Template { return u.templateOf(s.Children, s.Start, s.End) }

// SecondaryTemplates returns a template for each level below the primary one, the deepest last.
// LOCATION(CITY(Miami) STATE(Florida)) please has one: {CITY} {STATE} please.
func (u Utterance) SecondaryTemplates() []Template {
	var templates []Template
	for level := u.Spans; ; {
		var next []Span
		opened := false
		for _, s := range level {
			if len(s.Children) == 0 {
				next = append(next, s)
			} else {
				next, opened = append(next, s.Children...), true
			}
		}
		if !opened {
			return templates
		}
		level = next
		templates = append(templates, u.templateOf(level, 0, len(u.Text)))
	}
}

func (u Utterance) templateOf(spans []Span, start, end int) Template {
	var template Template
	addWords := func(s string) {
		for _, word := range text.Words(s) {
			template = append(template, Element{Text: word.Norm})
		}
	}
	for _, s := range spans {
		addWords(u.Text[start:s.Start])
		template = append(template, Element{s.Slot(), true})
		start = s.End
	}
	addWords(u.Text[start:end])
	return template
}

// UnseenTemplates returns the share of test examples whose primary template no training example has.
func UnseenTemplates(train, test []Utterance) float64 {
	seen := map[string]bool{}
	for _, u := range train {
		seen[u.Template().String()] = true
	}
	unseen := 0
	for _, u := range test {
		if !seen[u.Template().String()] {
			unseen++
		}
	}
	return float64(unseen) / float64(max(len(test), 1))
}
