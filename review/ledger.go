// An item's state is its record, folded with the live decisions that name its key, its template or one
// of its terms, in the order of the file. So a fix also reaches examples that are ported later, and
// undoing one only folds the items again without it.

package review

import (
	"slices"

	"calque/text"
	"calque/text/morph"
)

// state is an item with its decisions applied.
type state struct {
	status   Status
	rows     []row
	isOwn    bool     // a person wrote, picked or rejected these very rows
	warnings []string // doubts that decisions brought
	offered  []row
	carried  bool
	words    string // of the source and the rows, normalised; made by the first search
}

// ledger joins a record with its decisions.
type ledger struct {
	*record
	stem     string // of the two files' paths
	seen     string // their sizes and times, when they were last read or written
	log      *decisionLog
	language *morph.Language
	byKey    map[string]*item
	given    []*item // the examples that people added

	// The positions in the log of the lines that name a key, a template, or a term's words.
	ofKey, ofTemplate, ofTerm map[string][]int
	undone                    map[string]bool
}

func newLedger(stem string, r *record, log *decisionLog) *ledger {
	l := &ledger{
		record: r, stem: stem, log: log, language: morph.For(r.To), byKey: make(map[string]*item, len(r.items)),
		ofKey: map[string][]int{}, ofTemplate: map[string][]int{}, ofTerm: map[string][]int{}, undone: map[string]bool{},
	}
	for _, it := range r.items {
		l.byKey[it.Key] = it
	}
	l.index(0)
	for _, it := range l.all() {
		l.resolve(it)
	}
	return l
}

func (l *ledger) all() []*item { return slices.Concat(l.items, l.given) }

// index files the lines of the log from a position on.
func (l *ledger) index(from int) {
	for i := from; i < len(l.log.lines); i++ {
		switch d := l.log.lines[i]; d.Do {
		case undo:
			l.undone[d.Step] = true
		case FixTerm:
			l.ofTerm[text.Key(d.Source)] = append(l.ofTerm[text.Key(d.Source)], i)
		default:
			if l.ofKey[d.Key] = append(l.ofKey[d.Key], i); d.Group {
				l.ofTemplate[d.model.template] = append(l.ofTemplate[d.model.template], i)
			}
			if d.Do == add && l.byKey[d.Key] == nil {
				it := &item{Key: d.Key, Intent: d.Intent, Given: true, Written: l.added[d.Key], after: d.After}
				l.byKey[d.Key], l.given = it, append(l.given, it)
			}
		}
	}
}

// commit saves lines as one step. It does not resolve items.
func (l *ledger) commit(lines []*line) error {
	if len(lines) == 0 {
		return nil
	}
	for _, d := range lines {
		if err := d.check(); err != nil {
			return err
		}
	}
	l.log.name(lines)
	if err := l.log.save(lines); err != nil {
		return err
	}
	l.seen = glance(l.stem)
	l.log.lines = append(l.log.lines, lines...)
	l.index(len(l.log.lines) - len(lines))
	return nil
}

// apply is commit for lines that each name one item.
func (l *ledger) apply(lines []*line) error {
	if err := l.commit(lines); err != nil {
		return err
	}
	for _, d := range lines {
		l.resolve(l.byKey[d.Key])
	}
	return nil
}

func (l *ledger) resolve(it *item) {
	it.state = state{status: Pending, rows: it.Rows}
	positions := slices.Clone(l.ofKey[it.Key])
	if it.Kind == "" && !it.Given {
		positions = append(positions, l.ofTemplate[it.template]...)
	}
	for _, t := range it.terms {
		positions = append(positions, l.ofTerm[t.words]...)
	}
	slices.Sort(positions)
	for _, i := range slices.Compact(positions) {
		if d := l.log.lines[i]; !l.undone[d.Step] {
			l.fold(it, d)
		}
	}
	if it.status == Pending && len(it.rows) == 0 {
		it.status = LeftOut
	}
}

func (l *ledger) fold(it *item, d *line) {
	switch {
	case d.Do == FixTerm:
		l.fixTerm(it, d)
	case d.Key != it.Key:
		if !it.isOwn && !it.carried {
			l.fixTemplate(it, d)
		}
	default:
		it.obey(d, it.revalued(d.Rows, d.Canonical))
	}
}

// obey applies a decision about this very item, which gives it rows.
func (it *item) obey(d *line, rows []row) {
	switch d.Do {
	case Accept:
		it.state = state{status: Accepted, rows: rows, isOwn: it.isOwn || it.carried}
	case Reject:
		it.state = state{status: Rejected, isOwn: true}
	case carry:
		machine := slices.DeleteFunc(slices.Clone(it.Rows), func(r row) bool { return hasText(d.Dropped, r.Text) })
		it.state = state{status: Pending, rows: distinct(slices.Concat(rows, machine)), carried: true}
		it.warnings = []string{"a person translated it while the source was: " + d.Was}
	case offer:
		it.offered, it.warnings = rows, []string{"the first candidate is a person's, from when the source was: " + d.Was}
	default:
		it.state = state{status: Edited, rows: rows, isOwn: true}
	}
}

// steps returns the names of the decisions that stand, in order.
func (l *ledger) steps() (steps []string) {
	for _, d := range l.log.lines {
		if !l.undone[d.Step] && (len(steps) == 0 || steps[len(steps)-1] != d.Step) {
			steps = append(steps, d.Step)
		}
	}
	return steps
}

// isDone reports whether a person has dealt with the item.
func (s *state) isDone() bool { return s.status != Pending && s.status != LeftOut }

// inOrder returns the items as the output has them, each added example under the item that it followed.
func (l *ledger) inOrder() []*item {
	under := map[string][]*item{}
	for _, it := range l.given {
		above := l.byKey[it.after]
		if it.after != "" && (above == nil || above.Kind != "" || it.after[0] == '+') {
			under["end"] = append(under["end"], it)
		} else {
			under[it.after] = append(under[it.after], it)
		}
	}
	ordered := slices.Clone(under[""])
	for _, it := range l.items {
		ordered = append(append(ordered, it), under[it.Key]...)
	}
	return append(ordered, under["end"]...)
}
