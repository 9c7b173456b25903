// Arranging puts a template's slots and tags among the words of a translation. A tag moves with the
// slot that it reads, and a new order is taken only if the tags still compute the same.

package srgs

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"calque/nlu"
)

// Where the tags that follow a slot go, in the order in which arrange tries it.
const (
	withSlotIfRead = iota
	withSlot
	atEnd
)

// arrange returns the words of a translation among the other atoms of its template.
func (w *porter) arrange(t *template, translation nlu.Utterance) (atoms []*Expansion, refusal string) {
	var order []int
	for _, span := range translation.Spans {
		s, found := t.slotOf(span)
		if !found || slices.Contains(order, s.atom) {
			return nil, slotsReason
		}
		order = append(order, s.atom)
	}
	if len(order) != len(t.slots) {
		return nil, slotsReason
	} else if len(order) == 0 && len(tokens(translation.Text)) == 0 {
		return nil, "it has no words"
	}
	for policy := range atEnd + 1 {
		first, after, last := w.anchor(t, order, policy)
		atoms, done := first, 0
		for i, span := range translation.Spans {
			atoms, done = slices.Concat(atoms, tokens(translation.Text[done:span.Start]), after[order[i]]), span.End
		}
		if atoms = slices.Concat(atoms, tokens(translation.Text[done:]), last); w.effect(atoms, t.rule) == w.effect(t.atoms, t.rule) {
			return atoms, ""
		}
	}
	return nil, orderReason
}

// anchor parts the atoms that are not words: those to come first, each slot with those that follow
// it, and those to come last.
func (w *porter) anchor(t *template, slots []int, policy int) (first []*Expansion, after map[int][]*Expansion, last []*Expansion) {
	after = map[int][]*Expansion{}
	isSaid := func(i int) bool { return w.isWord(t.atoms[i]) || slices.Contains(slots, i) }
	begin, finish := 0, len(t.atoms)
	for ; !isSaid(begin); begin++ {
		first = append(first, t.atoms[begin])
	}
	for !isSaid(finish - 1) {
		finish--
	}
	previous := -1
	for i := begin; i < len(t.atoms); i++ {
		atom := t.atoms[i]
		isRead := func(later *Expansion) bool { return mayRead(later, t.atoms[previous]) }
		switch {
		case w.isWord(atom):
		case slices.Contains(slots, i):
			previous, after[i] = i, []*Expansion{atom}
		case previous < 0 && i < finish && len(slots) > 0:
			first = append(first, atom)
		case previous < 0, policy == atEnd && atom.Kind == Tag, policy != withSlot && i >= finish && !slices.ContainsFunc(t.atoms[i:], isRead):
			last = append(last, atom)
		default:
			after[previous] = append(after[previous], atom)
		}
	}
	return first, after, last
}

// effect runs the tags of a rule's atoms on symbols, and so is equal for two orders only if they
// give the same result. With a tag that it cannot read, that takes the very same order.
func (w *porter) effect(atoms []*Expansion, in *Rule) string {
	var order, calls []*Expansion
	fields, readable := map[string]string{}, true
	for e := range (&Expansion{Kind: Sequence, Children: atoms}).all() {
		if e.Kind == Reference {
			order, calls = append(order, e), append(calls, e)
		} else if e.Kind == Tag {
			statements, ok := w.script(e.Text)
			if order, readable = append(order, e), readable && ok; !ok {
				continue
			}
			for _, st := range statements {
				symbol, target := symbolOf(st, fields, calls), st.target.text+strings.Join(st.target.fields, ".")
				if target == "" {
					clear(fields)
				}
				fields[target] = symbol
			}
		}
	}
	switch {
	case !readable:
		return fmt.Sprint(order)
	case len(order) == len(calls) && len(calls) > 0 && w.isRead[in]:
		return fmt.Sprintf("%p", calls[len(calls)-1])
	}
	return fmt.Sprint(fields)
}

func symbolOf(st statement, fields map[string]string, calls []*Expansion) string {
	symbol := fmt.Sprint(st)
	for _, t := range st.terms {
		if t.source == fromOut || st.call != "" {
			symbol += fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, fields)))
		}
		for _, c := range slices.Backward(calls) {
			if t.source >= fromRule && (t.source == fromConcept || t.text == latest || c.target == nil || c.target.Name == t.text) {
				symbol += fmt.Sprintf("%p", c)
				break
			}
		}
	}
	return symbol
}
