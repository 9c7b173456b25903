package review

import (
	"context"
	"fmt"
	"math"
	"slices"

	"calque/internal/parallel"
	"calque/nlu"
	"calque/port"
)

// translate fills in the items that a plan has to do.
func (r *run) translate(ctx context.Context, t *target) error {
	defer t.include()
	if len(t.todo) == 0 {
		return nil
	}
	data, earlier := t.split(r.data)
	if r.Progress != nil {
		t.options.Progress = func(stage string, done, total int) { r.Progress(t.Lang, stage, done, total) }
	}
	result, err := port.Extend(ctx, data, t.options, earlier)
	if err != nil {
		return err
	}
	t.record.Slots, t.doubtful = result.Slots, result.DoubtfulForms
	rows, reasons, doubts := map[string][]row{}, map[string]string{}, map[string][]string{}
	for _, u := range result.Dataset.Utterances {
		rows[u.Source] = append(rows[u.Source], row{Text: u.String(), Confidence: u.Confidence})
	}
	for _, left := range result.LeftOut {
		reasons[left.Example.ID] = left.Reason
	}
	for _, form := range result.DoubtfulForms {
		doubts[form.List+"\n"+form.Translation] = []string{fmt.Sprintf("the translator is unsure of %q, and no example confirms it", form.Form)}
	}
	var entries []nlu.Entry
	for _, list := range result.Dataset.Lists {
		if !list.StandIn {
			entries = append(entries, list.Entries...)
		}
	}
	prompts := result.Dataset.Prompts
	for _, it := range t.record.items {
		switch {
		case !t.todo[it]:
		case it.Kind == PromptKind:
			it.Rows, prompts = []row{{Text: prompts[0].Text}}, prompts[1:]
		case it.Kind == EntryKind:
			for _, form := range entries[0].Forms {
				it.Rows, it.Doubts = append(it.Rows, row{Text: form}), append(it.Doubts, doubts[it.Intent+"\n"+form]...)
			}
			it.Value, entries = entries[0].Value, entries[1:]
		default:
			it.Rows, it.LeftOut, it.Doubts = rows[it.ID], reasons[it.ID], result.Remarks[it.ID].Doubts
			for _, other := range result.Remarks[it.ID].Alternatives {
				it.Others = append(it.Others, row{Text: other.Row.String(), Confidence: math.Round(100*other.Share) / 100})
			}
		}
	}
	return nil
}

// split parts a source into what is to be translated, and what was.
func (p *plan) split(source *nlu.Dataset) (*nlu.Dataset, port.Earlier) {
	data, earlier := &nlu.Dataset{Lang: source.Lang}, port.Earlier{Slots: p.record.Slots}
	items := p.record.items
	var kept []*item
	for i, u := range source.Utterances {
		if p.todo[items[i]] {
			data.Utterances = append(data.Utterances, u)
		} else {
			kept = append(kept, items[i])
		}
	}
	earlier.Examples = make([]port.Pair, len(kept))
	parallel.For(len(kept), func(_, i int) {
		if earlier.Examples[i].Source = kept[i].source; len(kept[i].Rows) > 0 {
			earlier.Examples[i].Target = kept[i].read(kept[i].Rows[0])
		}
	})
	items = items[len(source.Utterances):]
	for _, list := range source.Lists {
		todo, done := list, list
		if done.Entries = nil; !list.StandIn {
			todo.Entries = nil
			for _, entry := range list.Entries {
				if p.todo[items[0]] {
					todo.Entries = append(todo.Entries, entry)
				} else {
					done.Entries = append(done.Entries, entry)
				}
				items = items[1:]
			}
		}
		data.Lists, earlier.Lists = append(data.Lists, todo), append(earlier.Lists, done)
	}
	for i, prompt := range source.Prompts {
		if p.todo[items[i]] {
			data.Prompts = append(data.Prompts, prompt)
		}
	}
	return data, earlier
}

// include puts the trusted examples into the record, in place of the rows that read the same.
func (t *target) include() {
	if len(t.extra) == 0 {
		return
	}
	result := port.Result{Dataset: &nlu.Dataset{}}
	var rows []*row
	for _, it := range t.record.items {
		it.Rows = slices.Clone(it.Rows)
		for i := range it.Rows {
			if u := it.read(it.Rows[i]); it.Kind == "" {
				u.ID = port.RowID(it.ID, t.Lang, i+1)
				result.Dataset.Utterances, rows = append(result.Dataset.Utterances, u), append(rows, &it.Rows[i])
			}
		}
	}
	result.Include(t.extra)
	taken, repeats := map[string]bool{}, map[string]int{}
	for i, u := range result.Dataset.Utterances {
		if i < len(rows) {
			*rows[i] = row{Text: u.String(), Confidence: u.Confidence}
			continue
		}
		key := freeKey("="+fingerprint(6, u.Intent, u.String()), taken, repeats)
		t.record.items = append(t.record.items, &item{Key: key, Intent: u.Intent, Given: true, Rows: []row{exactRow(u)}})
	}
}
