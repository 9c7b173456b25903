// When a source example changes after a person worked on it, that work is kept in one of three ways.
// If only case, punctuation or the intent changed, it stands. If the words changed, the person's rows are
// still good examples of the intent, and stay beside the new translation. If the slots changed too, or
// it is a prompt, which has one text, they become the first candidate.

package review

import (
	"cmp"
	"fmt"
	"slices"

	"calque/port"
	"calque/text"
)

// successions returns the decisions that keep a person's work when its source has changed, and notes
// on the work that has no source any more.
func (p *plan) successions(old *ledger) (lines []*line, notes []string) {
	heirs, byID := map[*item]bool{}, map[string]*item{}
	for _, it := range p.fresh {
		byID[string(it.Kind)+it.ID] = it
	}
	for _, gone := range p.gone {
		was := old.byKey[gone.Key]
		if was == nil || !was.isDone() && !was.carried {
			continue
		}
		written := slices.DeleteFunc(slices.Clone(was.rows), func(r row) bool { return !was.isOwn && !was.carried || hasText(was.Rows, r.Text) })
		heir := byID[string(was.Kind)+was.ID]
		if heir == nil && (was.isOwn || was.carried) {
			heir = p.likest(was, heirs)
		}
		if heir == nil || heirs[heir] {
			if len(written) > 0 {
				notes = append(notes, fmt.Sprintf("%q is gone from the source, and so is its correction %q, which stays in %s.", was.source.Text, was.read(written[0]).Text, old.log.path))
			}
			continue
		}
		heirs[heir] = true
		d := lineFor(heir, offer, heir.inherited(was, written))
		switch sameSlots := slotsOf(was.source) == slotsOf(heir.source); {
		case sameSlots && was.template == heir.template && slices.Equal(was.terms, heir.terms) && text.Key(was.source.Text) == text.Key(heir.source.Text):
			d.Do, d.Rows = map[Status]Action{Accepted: Accept, Rejected: Reject}[was.status], heir.inherited(was, was.rows)
			d.Do = cmp.Or(d.Do, Edit)
		case len(written) == 0:
			continue
		case sameSlots && was.Intent == heir.Intent && was.Kind != PromptKind:
			d.Do, d.Rows = carry, nil
			for _, r := range written {
				d.Rows = append(d.Rows, row{Text: r.Text, Confidence: r.Confidence})
			}
			if was.Kind == EntryKind {
				d.Dropped = slices.DeleteFunc(slices.Clone(was.Rows), func(r row) bool { return hasText(was.rows, r.Text) })
			}
			notes = append(notes, fmt.Sprintf("%q became %q. Its correction %q is kept beside the new translation: review them.", was.source.Text, heir.source.Text, was.read(written[0]).Text))
		default:
			notes = append(notes, fmt.Sprintf("%q became %q, which its correction %q no longer fits. The review offers that as a candidate.", was.source.Text, heir.source.Text, was.read(written[0]).Text))
		}
		d.By, d.Was = "port", was.Source
		lines = append(lines, d)
	}
	return lines, notes
}

// inherited returns another item's rows with this one's intent and canonical values.
func (it *item) inherited(was *item, rows []row) (inherited []row) {
	if slices.Equal(was.terms, it.terms) {
		rows = it.revalued(rows, was.Canonical)
	}
	for _, r := range rows {
		u := was.read(r)
		for source, partner := range port.Partners(was.source, u) {
			if source.Value != "" && partner.Value == source.Value && text.Key(was.source.Text) == text.Key(it.source.Text) {
				partner.Value = ""
			}
		}
		inherited = append(inherited, it.rowOf(it.withValues(u)))
	}
	return inherited
}

// likest returns the new item that a gone one most probably became, in a format that has no IDs.
func (p *plan) likest(was *item, taken map[*item]bool) (heir *item) {
	best := 0.6
	for _, it := range p.fresh {
		if it.Kind == was.Kind && !taken[it] && (it.Intent == was.Intent || it.Source == was.Source) {
			if score := likeness(it.source.Text, was.source.Text); score > best {
				heir, best = it, score
			}
		}
	}
	return heir
}
