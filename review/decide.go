package review

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"calque/nlu"
	"calque/port"
	"calque/text"
	"calque/translate"
)

// maxRows is how many rows a decision may give one item.
const maxRows = 200

func invalidf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

// Decide saves a decision and applies it. The output is not written.
func (r *Review) Decide(d Decision) (Outcome, error) {
	return alter(r, func() (Outcome, error) {
		it := r.byKey[d.Key]
		g := r.groupOf[it]
		if g == nil {
			return Outcome{}, ErrNotFound
		}
		if d.Revision != g.revision() {
			return Outcome{}, ErrConflict
		}
		lines, err := r.linesFor(it, d)
		if err != nil {
			return Outcome{}, err
		}
		outcome, err := r.enact(lines, lines, it)
		for _, other := range g.items {
			if err == nil && lines[len(lines)-1].Group && other.status != Edited && !other.isOwn {
				outcome.Skipped++
			}
		}
		return outcome, err
	})
}

// Undo takes back the decision that an Outcome named, or the latest if step is "".
func (r *Review) Undo(step string) (Outcome, error) {
	return alter(r, func() (Outcome, error) {
		steps := r.steps()
		if step == "" && len(steps) > 0 {
			step = steps[len(steps)-1]
		}
		if !slices.Contains(steps, step) {
			return Outcome{}, ErrNotFound
		}
		undone := slices.DeleteFunc(slices.Clone(r.log.lines), func(d *line) bool { return d.Step != step })
		return r.enact([]*line{{Step: step, Do: undo}}, undone, r.byKey[undone[len(undone)-1].Key])
	})
}

// enact saves lines, and resolves the items that those of reach can touch.
func (r *Review) enact(lines, reach []*line, shown *item) (Outcome, error) {
	if err := r.commit(lines); err != nil {
		return Outcome{}, err
	}
	outcome, seen := Outcome{Step: lines[0].Step}, map[*item]bool{nil: true}
	for _, d := range reach {
		items := []*item{r.byKey[d.Key]}
		if d.Do == FixTerm {
			items = r.byWords[text.Key(d.Source)]
		} else if d.Group {
			if g := r.groupByID[fingerprint(6, d.model.template)]; g != nil {
				items = g.items
			}
		}
		for _, it := range items {
			if seen[it] {
				continue
			}
			before := it.state
			if r.resolve(it); it.status != before.status || !sameTexts(it.rows, before.rows) {
				outcome.Changed++
			}
			seen[it] = true
		}
	}
	if g := r.groupOf[shown]; g != nil {
		items := slices.Clone(g.items[:min(len(g.items), itemsShown)])
		if !slices.Contains(items, shown) {
			items = append(items, shown)
		}
		outcome.Group = r.showGroup(g, items)
	}
	outcome.Progress = r.progress()
	return outcome, nil
}

// verdict returns the line that accepts or rejects an item as it is.
func verdict(it *item, do Action) *line {
	d := lineFor(it, do, nil)
	if do == Accept {
		d.Rows = slices.Clone(it.rows)
		for i, r := range d.Rows {
			if r.Exact == nil && it.Kind == "" {
				d.Rows[i].Confidence = 1
			}
		}
	}
	return d
}

func (r *Review) linesFor(it *item, d Decision) (lines []*line, err error) {
	rows := d.Rows
	switch d.Action {
	case Accept, Reject:
		for _, other := range r.groupOf[it].items {
			if (other == it || d.Group && !other.isDone()) && (d.Action == Reject || len(other.rows) > 0) {
				lines = append(lines, verdict(other, d.Action))
			}
		}
		if len(lines) == 0 {
			return nil, invalidf("there is no translation to accept; write one, or reject it")
		}
		return lines, nil
	case FixTerm:
		n := slices.Index(it.terms, term{d.Term.Label, text.Key(d.Term.Source)})
		if n < 0 || it.Kind != "" {
			return nil, invalidf("the example has no %s %q", d.Term.Label, d.Term.Source)
		}
		translation := strings.TrimSpace(d.Term.Translation)
		if translation == "" || !isOneLine(translation) {
			return nil, invalidf("a term's translation is a few words on one line")
		}
		return []*line{it.termLine(n, translation)}, nil
	case Pick:
		candidates := it.candidates()
		if d.Candidate < 0 || d.Candidate >= len(candidates) {
			return nil, invalidf("there is no candidate %d", d.Candidate)
		}
		rows = []nlu.Utterance{it.read(candidates[d.Candidate])}
	case Edit:
	default:
		return nil, invalidf("there is no action %q; choose from accept, pick, edit, reject, term", d.Action)
	}
	edit := lineFor(it, d.Action, nil)
	if edit.Rows, err = r.checkedRows(it, rows); err != nil {
		return nil, invalidf("%v", err)
	}
	if d.Terms && it.Kind == "" && !it.Pattern {
		edited := it.read(edit.Rows[0])
		for n, translation := range it.translations(edited) {
			// A capital that opens the sentence is not the term's.
			if first, size := utf8.DecodeRuneInString(translation); strings.HasPrefix(edited.Text, translation) && translation != "" &&
				!text.StartsUpper(it.source.Verbatim(*port.Leaves(it.source.Spans)[n])) && text.BaseLanguage(r.To) != "de" && text.StartsUpper(it.source.Text) {
				translation = string(unicode.ToLower(first)) + translation[size:]
			}
			if fix := it.termLine(n, translation); translation != "" && text.Key(fix.Was) != text.Key(translation) && r.uses[it.terms[n]] > 1 {
				fix.OnlyWas = true
				lines = append(lines, fix)
			}
		}
	}
	edit.Group = d.Group && it.Kind == ""
	return append(lines, edit), nil
}

func (it *item) termLine(n int, translation string) *line {
	leaf := port.Leaves(it.source.Spans)[n]
	d := &line{Do: FixTerm, Key: it.Key, Label: leaf.Label, Source: it.source.Verbatim(*leaf), Translation: translation}
	if len(it.rows) > 0 {
		d.Was = it.translations(it.read(it.rows[0]))[n]
	}
	return d
}

func isOneLine(s string) bool {
	return utf8.ValidString(s) && len(s) <= nlu.MaxTextBytes && !strings.ContainsFunc(s, unicode.IsControl)
}

// checkedRows returns what a reviewer wrote as rows of an item, with their canonical values.
func (r *Review) checkedRows(it *item, given []nlu.Utterance) (rows []row, err error) {
	if len(given) == 0 || len(given) > maxRows || it.Kind == PromptKind && len(given) > 1 {
		return nil, fmt.Errorf("give a prompt one translation, and anything else from 1 to %d", maxRows)
	}
	for _, typed := range given {
		u := nlu.Utterance{Text: typed.Text, Spans: nlu.CloneSpans(typed.Spans)}
		if err := u.Check(); err != nil {
			return nil, err
		}
		if strings.TrimSpace(u.Text) == "" || !utf8.ValidString(u.Text) || !isOneLine(u.Text) && (it.Kind != PromptKind && isOneLine(it.Source) || it.Kind == EntryKind) {
			return nil, fmt.Errorf("%q is blank, or not one line of text", u.Text)
		}
		if it.Kind == PromptKind {
			for _, literal := range translate.Literals(it.Source) {
				if kept := it.Source[literal.Start:literal.End]; strings.ContainsAny(kept[:1], "{$") && !strings.Contains(u.Text, kept) {
					return nil, fmt.Errorf("%q lacks the placeholder %s", u.Text, kept)
				}
			}
		}
		for span := range nlu.Walk(u.Spans) {
			if it.Kind != "" || !r.slots[span.Slot()] {
				return nil, fmt.Errorf("the source has no slot %s", span.Slot())
			}
			verbatim := u.Verbatim(*span)
			if strings.TrimSpace(verbatim) == "" {
				return nil, fmt.Errorf("span %s of %q covers no words", span.Label, u.Text)
			}
			span.Start += len(verbatim) - len(strings.TrimLeftFunc(verbatim, unicode.IsSpace))
			span.End -= len(verbatim) - len(strings.TrimRightFunc(verbatim, unicode.IsSpace))
		}
		if it.Kind == "" {
			for source, partner := range port.Partners(it.source, u) {
				if partner.Group == "" {
					partner.Group = source.Group
				}
			}
			u = it.withValues(u)
			u.Confidence = 1
		}
		rows = append(rows, it.rowOf(u))
	}
	return distinct(rows), nil
}
