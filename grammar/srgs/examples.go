// A template becomes an example once each slot holds a sample, marked as a span. A rule that only
// gives values to slots becomes a list.

package srgs

import (
	"slices"
	"strconv"
	"strings"

	"calque/nlu"
)

const (
	maxSampleBytes = 200   // past which a slot's sample takes no more parts
	remoteSample   = "123" // stands for a grammar that cannot be read, usually a platform's digits
)

// valueOf returns the canonical value of a plain template, if it has one.
func (p *plan) valueOf(t *template) string {
	if p.returnsWords(t) {
		return p.say(t)
	}
	_, value := t.rule.document.literal(t.atoms...)
	return value
}

// say returns the words of a template, with a sample in each slot.
func (p *plan) say(t *template) (said string) {
	for _, atom := range t.atoms {
		if words, _ := p.sampleOf(atom, t.rule, 0); len(said) < maxSampleBytes || p.isWord(atom) {
			said = joinWords(said, words)
		}
	}
	return said
}

func joinWords(before, after string) string {
	if before == "" || after == "" || strings.HasSuffix(before, "'") || strings.HasSuffix(before, "’") {
		return before + after
	}
	return before + " " + after
}

// sampleOf returns words for an atom. The uses of one rule in a template get different ones.
func (p *plan) sampleOf(atom *Expansion, in *Rule, use int) (words string, filler *template) {
	if atom.Kind == Token {
		return atom.Text, nil
	}
	u := p.unitOf(atom, in)
	switch {
	case u == nil && atom.Kind == Reference:
		return remoteSample, nil
	case u == nil, atom.Kind == Repeat && atom.Max == 0:
		return "", nil
	case len(u.plain) > 0:
		filler = u.plain[use%len(u.plain)]
		return p.say(filler), filler
	case u.sample == nil:
		u.sample = new(string) // a rule says nothing inside itself
		for i := 0; i < len(u.templates) && *u.sample == ""; i++ {
			*u.sample = p.say(u.templates[i])
		}
	}
	return *u.sample, nil
}

// fill makes a template's example. One with nothing to translate or to reorder gets none.
func (p *plan) fill(t *template) {
	example := nlu.Utterance{Intent: t.rule.Name, Place: p.at(t.alternative.Line)}
	p.assignments(t.atoms, func(field string, st statement) {
		if field == intentField && st.isLiteral() {
			example.Intent = st.terms[0].text
		}
	})
	uses, slotUses := map[string]int{}, map[string]int{}
	for i, atom := range t.atoms {
		if p.isWord(atom) {
			example.Text = joinWords(example.Text, atom.Text)
			continue
		}
		span := nlu.Span{Label: "remote"}
		if u := p.unitOf(atom, t.rule); u != nil {
			span.Label = u.label
		}
		words, filler := p.sampleOf(atom, t.rule, uses[span.Label])
		if words == "" {
			continue
		} else if filler != nil {
			span.Value = p.valueOf(filler)
		}
		if i+1 < len(t.atoms) && mayRead(t.atoms[i+1], atom) {
			p.assignments(t.atoms[i+1:i+2], func(field string, st statement) {
				if !st.isLiteral() && field != span.Label {
					span.Role = field
				}
			})
		}
		if slotUses[span.Slot()]++; slotUses[span.Slot()] > 1 {
			span.Group = strconv.Itoa(slotUses[span.Slot()])
		}
		uses[span.Label]++
		example.Text = joinWords(example.Text, words)
		span.Start, span.End = len(example.Text)-len(words), len(example.Text)
		example.Spans, t.slots = append(example.Spans, span), append(t.slots, slot{i, filler})
	}
	if !slices.ContainsFunc(t.atoms, p.isWord) && len(uses) < 2 {
		return
	}
	for _, s := range t.slots {
		if s.filler != nil {
			s.filler.inContext = true
		}
	}
	if p.isPlain(t) && p.valueOf(t) != "" {
		example.Spans = []nlu.Span{{End: len(example.Text), Label: t.label, Value: p.valueOf(t)}}
	}
	t.example = example
}

// publish adds a unit to the dataset: as a list if it only gives values to slots, else as examples.
func (p *plan) publish(u *unit) {
	templates := slices.DeleteFunc(slices.Clone(u.templates), func(t *template) bool { return t.example.Text == "" })
	if !u.inContext || slices.ContainsFunc(templates, func(t *template) bool { return len(t.slots) > 0 || len(t.example.Spans) == 0 }) {
		for _, t := range templates {
			p.dataset.Utterances, p.examples = append(p.dataset.Utterances, t.example), append(p.examples, t)
		}
		return
	}
	list, positions := nlu.List{Name: u.label, Labels: []string{u.label}}, map[string]int{}
	var entries [][]*template
	for _, t := range templates {
		value := t.example.Spans[0].Value
		key := p.meaning(t) + value
		i, known := positions[key]
		if !known {
			i, positions[key] = len(entries), len(entries)
			list.Entries, entries = append(list.Entries, nlu.Entry{Value: value}), append(entries, nil)
		}
		list.Entries[i].Forms, entries[i] = append(list.Entries[i].Forms, t.example.Text), append(entries[i], t)
	}
	p.dataset.Lists, p.forms = append(p.dataset.Lists, list), append(p.forms, entries)
}
