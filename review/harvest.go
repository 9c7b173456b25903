// A mark with no row in the output is a row that a person deleted, a row with no mark is one that they
// added, and such a pair that is alike, or stands in the same place, is an edit.

package review

import (
	"cmp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format"
)

// slot is a mark, and what became of its row.
type slot struct {
	owner      *item
	read, ours string
	found      bool
	edit       *cell
	under      string // for an added form, the fingerprint of the one above it
}

// harvest is a comparison of an output with the marks of its record.
type harvest struct {
	*ledger
	cells   []cell
	slots   []slot
	slotOf  []int // of each cell; -1 for a new one
	renamed map[string]string
	format  *format.Format
}

// harvested returns the decisions that explain how the cells differ from what was written, and the
// cells that are now some item's rows.
func (l *ledger) harvested(cells []cell, f *format.Format) (lines []*line, decided []cell) {
	h := &harvest{ledger: l, cells: cells, format: f, renamed: map[string]string{}}
	h.match()
	h.pairEdits()
	changes := map[*item][]slot{}
	edits, present := map[string]*cell{}, map[string]bool{}
	for _, s := range h.slots {
		edits[s.read], present[s.read] = cmp.Or(edits[s.read], s.edit), present[s.read] || s.found
		if !s.found && s.owner != nil {
			changes[s.owner] = append(changes[s.owner], s)
		}
	}
	for _, it := range l.all() {
		for _, m := range it.Written {
			if read, ours, isShared := m.parts(); isShared && !present[read] {
				changes[it] = append(changes[it], slot{ours: ours, edit: edits[read]})
			}
		}
	}
	additions, decided := h.additions(changes)
	for _, it := range l.all() {
		if d := h.decision(it, changes[it]); d != nil {
			lines = append(lines, d)
		}
		for _, s := range changes[it] {
			if s.edit != nil {
				s.edit.owner = it
				decided = append(decided, *s.edit)
			}
		}
	}
	return append(lines, additions...), decided
}

// match finds each cell's mark. Of equal marks, it takes the next after the cell above.
func (h *harvest) match() {
	for _, it := range h.inOrder() {
		for _, m := range it.Written {
			if read, ours, isShared := m.parts(); !isShared {
				h.slots = append(h.slots, slot{owner: it, read: read, ours: ours})
			}
		}
	}
	for _, m := range h.loose {
		h.slots = append(h.slots, slot{read: string(m)})
	}
	free, previous := map[string][]int{}, -1
	for i, s := range h.slots {
		free[s.read] = append(free[s.read], i)
	}
	for _, c := range h.cells {
		found, equal := -1, free[c.read]
		if len(equal) > 0 {
			next, _ := slices.BinarySearch(equal, previous)
			if found = equal[next%len(equal)]; next%len(equal) == 0 {
				free[c.read] = equal[1:]
			} else {
				free[c.read] = slices.Delete(equal, next, next+1)
			}
			h.slots[found].found, previous = true, found
			if owner := h.slots[found].owner; owner != nil && c.kind != PromptKind && !owner.isOwn && c.Intent != owner.Intent {
				h.renamed[c.Intent] = owner.Intent
			}
		}
		h.slotOf = append(h.slotOf, found)
	}
}

// pairEdits gives new cells the marks that lost their rows: first near the cell's place, then anywhere.
func (h *harvest) pairEdits() {
	const near, mostComparisons = 40, 2_000_000
	var missing []int
	for i, s := range h.slots {
		if !s.found && s.owner != nil {
			missing = append(missing, i)
		}
	}
	type pairing struct {
		cell, slot int
		score      float64
	}
	var pairings []pairing
	olds, bySource := map[int]nlu.Utterance{}, map[string][]int{}
	for _, i := range missing {
		s := h.slots[i]
		if bySource[s.owner.ID] = append(bySource[s.owner.ID], i); s.owner.rowBehind(s.ours) >= 0 {
			olds[i] = s.owner.read(s.owner.rows[s.owner.rowBehind(s.ours)])
		} else if len(s.owner.Rows) > 0 {
			olds[i] = s.owner.read(s.owner.Rows[0])
		}
	}
	news := 0
	for _, found := range h.slotOf {
		news += max(-found, 0)
	}
	above, run := -1, 0 // the mark of the last cell that has one, and the new cells since
	for i, c := range h.cells {
		if h.slotOf[i] >= 0 {
			above, run = h.slotOf[i], 0
			continue
		}
		run++
		choices := missing
		if at, _ := slices.BinarySearch(missing, above+run); c.Source != "" && len(bySource[c.Source]) > 0 {
			choices = bySource[c.Source]
		} else if news*len(missing) > mostComparisons {
			choices = missing[max(at-near, 0):min(at+near, len(missing))]
		}
		for _, choice := range choices {
			if score := h.fit(c, h.slots[choice].owner, olds[choice], choice == above+run); score >= 0.5 {
				pairings = append(pairings, pairing{i, choice, score})
			}
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Compare(b.score, a.score) })
	for _, p := range pairings {
		if h.slotOf[p.cell] < 0 && h.slots[p.slot].edit == nil {
			h.slotOf[p.cell], h.slots[p.slot].edit = p.slot, &h.cells[p.cell]
		}
	}
}

// fit is the evidence that a new cell is an edit of an item's old row. Half is enough.
func (h *harvest) fit(c cell, owner *item, old nlu.Utterance, inItsPlace bool) float64 {
	sameHome := cmp.Or(h.renamed[c.Intent], c.Intent) == cmp.Or(old.Intent, owner.Intent)
	switch {
	case c.kind != owner.Kind:
		return 0
	case c.kind == EntryKind && (!sameHome || c.ID != "" && c.ID != owner.Value):
		return 0
	case c.kind == "" && c.Source != "" && !owner.Given:
		return map[bool]float64{true: 1 + likeness(c.Text, old.Text)}[c.Source == owner.ID]
	case c.kind == "" && !sameHome:
		return likeness(c.Text, old.Text) - 0.4
	}
	score := likeness(c.Text, old.Text)
	if inItsPlace || c.kind == PromptKind && c.ID == owner.ID {
		score += map[bool]float64{true: 0.5, false: 0.25}[slotsOf(c.Utterance) == slotsOf(old)]
	}
	return score
}

func (it *item) rowBehind(ours string) int {
	return slices.IndexFunc(it.rows, func(r row) bool { return r.fingerprint() == ours })
}

// additions turns new examples into decisions, and gives a new form to the entry that has its value.
func (h *harvest) additions(changes map[*item][]slot) (lines []*line, decided []cell) {
	entries, uses := map[[2]string]*item{}, map[string]int{}
	for i, c := range h.cells {
		if h.slotOf[i] >= 0 && c.kind == EntryKind && c.ID != "" {
			entries[[2]string{c.Intent, c.ID}] = cmp.Or(entries[[2]string{c.Intent, c.ID}], h.slots[h.slotOf[i]].owner)
		}
	}
	var above *item
	for i, c := range h.cells {
		if h.slotOf[i] >= 0 {
			above = cmp.Or(h.slots[h.slotOf[i]].owner, above)
		} else if entry := entries[[2]string{c.Intent, c.ID}]; c.kind == EntryKind && entry != nil {
			changes[entry] = append(changes[entry], slot{edit: &h.cells[i], under: row{Text: h.cells[max(i-1, 0)].Text}.fingerprint()})
		} else if c.kind == "" {
			r := exactRow(h.restored(c.Utterance))
			// An example that is decided but has no mark could not be written, or was about to be.
			for c.owner = nil; c.owner == nil || len(c.owner.Written) > 0 || len(c.owner.rows) > 0 && !hasText(c.owner.rows, r.Text); {
				uses[c.read]++
				key := "+" + c.read + strings.Repeat("+", uses[c.read]-1)
				c.owner = cmp.Or(h.byKey[key], &item{Key: key})
			}
			if decided = append(decided, c); len(c.owner.rows) == 0 {
				d := &line{Do: add, Key: c.owner.Key, Intent: r.Exact.Intent, Rows: []row{r}, By: "hand"}
				if lines = append(lines, d); above != nil {
					if d.After = above.Key; above.Key[0] == '+' {
						d.After = above.after
					}
				}
			}
		}
	}
	return lines, decided
}

// restored undoes the renaming of an intent for a platform.
func (h *harvest) restored(u nlu.Utterance) nlu.Utterance {
	u.Intent, u.Spans = cmp.Or(h.renamed[u.Intent], u.Intent), nlu.CloneSpans(u.Spans)
	return u
}

// decision returns the line that makes the changes to an item's rows, or nil if they are made already.
// A row that was decided since the output was written has no mark, and so stays.
func (h *harvest) decision(it *item, changes []slot) *line {
	if len(changes) == 0 || it.Kind == PromptKind && changes[0].edit == nil {
		return nil
	}
	rows := slices.Clone(it.rows)
	for i := range rows {
		if it.Kind == "" && i > 0 {
			rows[i].Number = cmp.Or(rows[i].Number, i+1)
		}
	}
	for _, s := range changes {
		at := slices.IndexFunc(rows, func(r row) bool { return r.fingerprint() == s.ours })
		if s.edit == nil {
			if at >= 0 {
				rows = slices.Delete(rows, at, at+1)
			}
			continue
		}
		edited := row{Text: s.edit.Text}
		if u := h.restored(s.edit.Utterance); it.Kind == "" {
			if h.format.Holds.Languages || !h.format.Holds.Values {
				u = it.withValues(u)
			}
			edited = exactRow(u)
		}
		if it.Kind == PromptKind {
			rows = []row{edited}
		} else if at >= 0 {
			edited.Number = rows[at].Number
			rows[at] = edited
		} else if s.under != "" {
			rows = slices.Insert(rows, slices.IndexFunc(rows, func(r row) bool { return r.fingerprint() == s.under })+1, edited)
		} else {
			rows = append(rows, edited)
		}
	}
	rows = distinct(rows)
	if slices.EqualFunc(rows, it.rows, func(a, b row) bool { return a.Text == b.Text && it.read(a).Intent == it.read(b).Intent }) {
		return nil
	}
	d := lineFor(it, Edit, rows)
	if d.By = "hand"; len(rows) == 0 {
		d.Do = Reject
	}
	return d
}
