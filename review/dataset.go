package review

import (
	"slices"
	"strings"

	"calque/internal/parallel"
	"calque/nlu"
	"calque/port"
	"calque/text"
)

// utterances returns an example's rows as the output has them. source gives the fields that pass through.
func (l *ledger) utterances(it *item, source nlu.Utterance) (rows []nlu.Utterance) {
	hasExtra := slices.ContainsFunc(slices.Collect(nlu.Walk(source.Spans)), func(s *nlu.Span) bool { return s.Extra != nil })
	number := 0
	for _, r := range it.rows {
		u := it.read(r)
		number = max(number+1, r.Number)
		switch {
		case it.Given:
			// Formats that put a translation where its source stood then keep an added row in place.
			if above := l.byKey[it.after]; above != nil && u.Source == "" && !l.namesSources() {
				u.Source = above.ID
			}
		case r.Exact != nil && r.Exact.Source == it.ID:
		default:
			if u.ID, u.Source, u.Place = port.RowID(it.ID, l.To, number), it.ID, source.Place; u.Extra == nil {
				u.Extra = source.Extra
			}
		}
		if hasExtra {
			for span, partner := range port.Partners(source, u) {
				if partner.Extra == nil {
					partner.Extra = span.Extra
				}
			}
		}
		rows = append(rows, u)
	}
	return rows
}

func (l *ledger) namesSources() bool {
	return slices.Contains([]string{"jsonl", "csv", "conll", "massive"}, l.Format)
}

func (it *item) entry() nlu.Entry {
	entry := nlu.Entry{Value: it.Value}
	for _, r := range it.rows {
		// A form that stood for itself becomes the value of its translations.
		if entry.Forms = append(entry.Forms, r.Text); entry.Value == "" && !slices.Contains(it.terms, term{words: text.Key(r.Text)}) {
			entry.Value, _, _ = strings.Cut(it.Source, "\n")
		}
	}
	return entry
}

// dataset returns the port with its decisions, and its cells. source is what the record was made from;
// without it, the dataset lacks regexes, stand-in lists and the fields that pass through.
func (l *ledger) dataset(source *nlu.Dataset) (*nlu.Dataset, []cell) {
	data, sources := &nlu.Dataset{Lang: l.To}, map[string]nlu.Utterance{}
	if source != nil {
		for _, u := range source.Utterances {
			sources[u.ID] = u
		}
	}
	ordered := l.inOrder()
	rows := make([][]nlu.Utterance, len(ordered))
	parallel.For(len(ordered), func(_, i int) {
		if it := ordered[i]; it.Kind == "" {
			rows[i] = l.utterances(it, sources[it.ID])
		}
	})
	var cells []cell
	var entries []nlu.Entry
	for i, it := range ordered {
		switch it.Kind {
		case "":
			for n, u := range rows[i] {
				data.Utterances, cells = append(data.Utterances, u), append(cells, cell{Utterance: u, owner: it, row: it.rows[n]})
			}
		case PromptKind:
			r := append(slices.Clip(it.rows), row{Text: it.Source})[0]
			data.Prompts = append(data.Prompts, nlu.Prompt{ID: it.ID, Text: r.Text})
			cells = append(cells, cell{Utterance: nlu.Utterance{Text: r.Text}, kind: PromptKind, owner: it, row: r})
		case EntryKind:
			entry := it.entry()
			for _, r := range it.rows {
				cells = append(cells, cell{Utterance: nlu.Utterance{ID: entry.Value, Intent: it.Intent, Text: r.Text}, kind: EntryKind, owner: it, row: r})
			}
			if last := len(data.Lists) - 1; last < 0 || data.Lists[last].Name != it.Intent {
				data.Lists = append(data.Lists, nlu.List{Name: it.Intent, Labels: it.Labels})
			}
			list := &data.Lists[len(data.Lists)-1]
			list.Entries, entries = append(list.Entries, entry), append(entries, entry)
		}
	}
	if source != nil {
		data.Lists, data.Regexes = slices.Clone(source.Lists), source.Regexes
		for i, list := range data.Lists {
			if !list.StandIn && len(list.Entries) > 0 {
				data.Lists[i].Entries, entries = slices.Clip(entries[:len(list.Entries)]), entries[len(list.Entries):]
			}
		}
	}
	return data, cells
}
