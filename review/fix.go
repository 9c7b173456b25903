// A fix spreads by putting other words into a span and mending the joints: de Orléans becomes
// d'Orléans. Calque cannot change an article's gender. So a template is not refilled with a value that
// may disagree with it, and a term that may disagree with its sentence sends that back for review.

package review

import (
	"cmp"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"calque/nlu"
	"calque/port"
	"calque/text"
)

// fixTemplate gives an item the rows that a person wrote for another of its group.
func (l *ledger) fixTemplate(it *item, d *line) {
	var rows []row
	for _, r := range d.Rows {
		if u, ok := l.refill(it, d.model, d.model.read(r)); ok {
			u.Confidence = 1
			rows = append(rows, it.rowOf(u))
		}
	}
	if len(rows) > 0 {
		it.state = state{status: Edited, rows: distinct(rows)}
	}
}

// refill returns a translation of model with the item's values in place of the model's.
func (l *ledger) refill(it, model *item, u nlu.Utterance) (_ nlu.Utterance, ok bool) {
	own, words := nlu.Utterance{}, make([]string, len(it.terms))
	if len(it.rows) > 0 {
		own = it.read(it.rows[0])
		words = it.translations(own)
	}
	partners, ownPartners := port.Partners(model.source, u), port.Partners(it.source, own)
	leaves, sources := port.Leaves(u.Spans), port.Leaves(model.source.Spans)
	if len(leaves) != len(sources) || len(sources) != len(it.terms) {
		return u, false
	}
	var order []int // of the partner of each span of the model, among all the spans of u
	for source := range nlu.Walk(model.source.Spans) {
		order = append(order, slices.Index(slices.Collect(nlu.Walk(u.Spans)), partners[source]))
	}
	positions := make([]int, len(sources))
	for i, source := range sources {
		if positions[i] = slices.Index(leaves, partners[source]); positions[i] < 0 {
			return u, false
		}
	}
	for i, source := range port.Leaves(it.source.Spans) {
		span, wanted := port.Leaves(u.Spans)[positions[i]], words[i]
		if it.terms[i] == model.terms[i] {
			continue
		}
		if wanted == "" {
			return u, false
		}
		// The word before the value in the item's own translation is known to agree with it.
		agrees := lastWord(u.Text[:span.Start]) == lastWord(own.Text[:ownPartners[source].Start])
		if !agrees && !l.language.Fits(u.Text[:span.Start], u.Verbatim(*span), wanted) {
			return u, false
		}
		if u, ok = port.Refill(u, positions[i], wanted, l.language); !ok {
			return u, false
		}
	}
	// Values and groups are the item's own. Its spans are in the same order as the model's.
	targets := slices.Collect(nlu.Walk(u.Spans))
	for _, target := range targets {
		target.Value = ""
	}
	for i, source := range spansOf(it) {
		if i < len(order) && order[i] >= 0 {
			targets[order[i]].Value, targets[order[i]].Group = it.valueFor(i, source, u.Verbatim(*targets[order[i]])), source.Group
		}
	}
	return u, true
}

func lastWord(s string) string {
	words := text.Words(s)
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1].Norm
}

// fixTerm puts a term's translation into each row of an item.
func (l *ledger) fixTerm(it *item, d *line) {
	if it.Kind == EntryKind {
		if it.status != Rejected && (len(it.Labels) == 0 || slices.Contains(it.Labels, d.Label)) {
			// The other forms may translate other words of the entry.
			others := slices.DeleteFunc(slices.Clone(it.rows), func(r row) bool { return text.Key(r.Text) == text.Key(d.Was) })
			it.rows = distinct(append([]row{{Text: d.Translation}}, others...))
		}
		return
	}
	rows := slices.Clone(it.rows)
	for n, t := range it.terms {
		if t != (term{d.Label, text.Key(d.Source)}) {
			continue
		}
		for i, r := range rows {
			u := it.read(r)
			source := port.Leaves(it.source.Spans)[n]
			span := port.Partners(it.source, u)[source]
			leaf := slices.Index(port.Leaves(u.Spans), span)
			if leaf < 0 {
				continue
			}
			old, wanted := u.Verbatim(*span), d.Translation
			if first, size := utf8.DecodeRuneInString(wanted); span.Start == 0 && text.StartsUpper(old) {
				wanted = string(unicode.ToTitle(first)) + wanted[size:]
			}
			fixed, ok := port.Refill(u, leaf, wanted, l.language)
			if !ok || old == wanted || d.OnlyWas && text.Key(old) != text.Key(d.Was) {
				continue
			}
			if !l.language.Fits(u.Text[:span.Start], old, wanted) && i == 0 {
				it.status, it.warnings = Pending, append(it.warnings, fmt.Sprintf("the words around %q may no longer agree with it", wanted))
			}
			at := slices.Index(spansOf(it), source)
			port.Leaves(fixed.Spans)[leaf].Value = cmp.Or(span.Value, it.valueFor(at, source, wanted))
			if rows[i].Text = fixed.String(); r.Exact != nil {
				rows[i].Exact = &fixed
			}
		}
	}
	it.rows = distinct(rows)
}
