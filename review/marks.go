// Most formats give a row no ID, and many change it as they write it. So after rendering an output,
// Calque reads it back, and marks each item with fingerprints of its rows as they were read.

package review

import (
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format"
	"calque/nlu/format/adapter"
	"calque/text"
)

// mark is READ:OURS, the fingerprints of a row as it was read back and of the item's row behind it.
// It starts with = if the format wrote one row for this item and another.
type mark string

func (m mark) parts() (read, ours string, isShared bool) {
	both, isShared := strings.CutPrefix(string(m), "=")
	read, ours, _ = strings.Cut(both, ":")
	return read, ours, isShared
}

func (r row) fingerprint() string { return fingerprint(2, r.Text) }

// cell is an example, a form of a list or a prompt. A form has its list as Intent and its value as ID.
type cell struct {
	nlu.Utterance
	kind  Kind
	owner *item
	row   row
	read  string
}

// readCells returns all that a document has in a language.
func readCells(doc *format.Document, lang string) (cells []cell, err error) {
	// A file of one language may take that from its name, which says nothing here.
	if _, lone := doc.Files().Lone(); !doc.Format.Holds.Languages || lone && doc.Format.Layout != adapter.OneFile {
		lang = ""
	}
	data, err := doc.Dataset(lang)
	if err != nil {
		return nil, err
	}
	for _, u := range data.Utterances {
		shown := u
		if doc.Format.Holds.Languages { // these look values up in their lists
			shown = withoutValues(u)
		}
		content := shown.String()
		if u.Pattern {
			content = slotted(u)
		}
		cells = append(cells, cell{Utterance: u, read: fingerprint(6, u.Intent, content)})
	}
	for _, list := range data.Lists {
		for _, entry := range list.Entries {
			for _, form := range entry.Forms {
				if !list.StandIn {
					cells = append(cells, cell{Utterance: nlu.Utterance{ID: entry.Value, Intent: list.Name, Text: form}, kind: EntryKind, read: fingerprint(6, list.Name, entry.Value, form)})
				}
			}
		}
	}
	for _, prompt := range data.Prompts {
		cells = append(cells, cell{Utterance: nlu.Utterance{ID: prompt.ID, Text: prompt.Text, Place: prompt.Place}, kind: PromptKind, read: fingerprint(6, prompt.Text)})
	}
	return cells, nil
}

func withoutValues(u nlu.Utterance) nlu.Utterance {
	u.Spans = nlu.CloneSpans(u.Spans)
	for span := range nlu.Walk(u.Spans) {
		span.Value = ""
	}
	return u
}

// slotted returns a pattern as it is typed, without its stand-in values.
func slotted(u nlu.Utterance) string {
	typed, done := "", 0
	for _, span := range u.Spans {
		typed, done = typed+u.Text[done:span.Start]+"{"+span.Slot()+"}", span.End
	}
	return typed + u.Text[done:]
}

// recognisers are ever looser ways to know a row after a format has written it. "" matches nothing.
var recognisers = []func(c cell) string{
	func(c cell) string { return c.Intent + "\n" + c.Source + "\n" + c.Text },
	func(c cell) string { return c.Intent + "\n" + c.Text },
	func(c cell) string {
		if c.Pattern {
			return c.Intent + "\n" + c.Template().String()
		}
		return c.Intent + "\n" + text.Key(c.Text)
	},
	func(c cell) string {
		if c.kind == EntryKind {
			return c.ID + "\n" + c.Text
		}
		return text.Key(c.Text)
	},
	func(c cell) (words string) {
		for _, element := range c.Template() {
			words += map[bool]string{true: "{}", false: element.Text}[element.IsSlot] + " "
		}
		return words
	},
}

// attribute marks the items whose rows are ours with the cells that were read back.
func (l *ledger) attribute(ours, read []cell) {
	marks, taken := make([]mark, len(ours)), make([]bool, len(read))
	for _, recognise := range recognisers {
		if !slices.Contains(marks, "") || !slices.Contains(taken, false) {
			break
		}
		free := map[string][]int{}
		for i, c := range read {
			if !taken[i] {
				key := string(c.kind) + recognise(c)
				free[key] = append(free[key], i)
			}
		}
		for i, c := range ours {
			if marks[i] != "" {
				continue
			}
			if key := string(c.kind) + recognise(c); len(free[key]) > 0 && key != string(c.kind) {
				found := free[key][0]
				free[key], taken[found], marks[i] = free[key][1:], true, mark(read[found].read+":"+c.row.fingerprint())
			}
		}
	}
	if slices.Contains(marks, "") {
		written := map[string]string{}
		for i, c := range ours {
			if read, _, _ := marks[i].parts(); read != "" {
				written[string(c.kind)+recognisers[2](c)] = read
			}
		}
		for i, c := range ours {
			if read := written[string(c.kind)+recognisers[2](c)]; marks[i] == "" && read != "" {
				marks[i] = mark("=" + read + ":" + c.row.fingerprint())
			}
		}
	}
	for _, it := range l.all() {
		it.Written = nil
	}
	for i, c := range ours {
		if marks[i] != "" {
			c.owner.Written = append(c.owner.Written, marks[i])
		}
	}
	l.loose, l.added = nil, map[string][]mark{}
	for i, c := range read {
		if !taken[i] {
			l.loose = append(l.loose, mark(c.read))
		}
	}
	for _, it := range l.given {
		if len(it.Written) > 0 {
			l.added[it.Key] = it.Written
		}
	}
}
