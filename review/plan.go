// An item of the source is known by its content, never by its position, so that inserting a line shifts
// nothing. It keeps its translation unless the settings changed, or what the glossary or the ontology
// says of it.

package review

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"calque/internal/parallel"
	"calque/nlu"
	"calque/port"
	"calque/text"
)

// Changes is how a port differs from its source and settings.
type Changes struct {
	Lang   string `json:"lang"`
	Output string `json:"output"`
	// First means that there is no earlier port. The lists below are then empty.
	First    bool     `json:"first"`
	Settings []string `json:"settings"` // the names of those that changed, so that all is translated again
	New      []Change `json:"new"`
	Changed  []Change `json:"changed"`
	Affected []Change `json:"affected"` // by a change of the glossary or the ontology
	Deleted  []Change `json:"deleted"`
	Kept     int      `json:"kept"`
	// Unwritten, from Check, means that the output is missing, or would change for another reason:
	// a decision, a trusted example, or a part of the source that is only copied.
	Unwritten bool `json:"unwritten"`
}

// Change is one example, list entry or prompt.
type Change struct {
	Kind  Kind   `json:"kind"`
	Place string `json:"place,omitempty"`
	Text  string `json:"text"`
}

// UpToDate reports whether a port would change nothing.
func (c Changes) UpToDate() bool {
	return !c.First && !c.Unwritten && len(c.Settings)+len(c.New)+len(c.Changed)+len(c.Affected)+len(c.Deleted) == 0
}

func (it *item) change() Change { return Change{it.kind(), it.source.Place.String(), it.source.Text} }

// itemsOf returns a source's examples, then its entries, then its prompts, with no keys yet.
func itemsOf(data *nlu.Dataset) []*item {
	items := make([]*item, len(data.Utterances))
	parallel.For(len(items), func(_, i int) {
		u := data.Utterances[i]
		items[i] = &item{ID: u.ID, Intent: u.Intent, Source: u.String(), Pattern: u.Pattern, source: u}
	})
	for _, list := range data.Lists {
		for _, entry := range list.Entries {
			if forms := strings.Join(entry.Forms, "\n"); !list.StandIn {
				it := &item{Kind: EntryKind, ID: list.Name + "/" + cmp.Or(entry.Value, forms), Intent: list.Name, Source: forms, Labels: list.Labels, Value: entry.Value}
				it.source = nlu.Utterance{ID: it.ID, Intent: list.Name, Text: forms}
				items = append(items, it)
			}
		}
	}
	for _, prompt := range data.Prompts {
		items = append(items, &item{Kind: PromptKind, ID: prompt.ID, Source: prompt.Text, source: nlu.Utterance{ID: prompt.ID, Text: prompt.Text, Place: prompt.Place}})
	}
	return items
}

// describes reports whether a record was made from this very source.
func (r *record) describes(data *nlu.Dataset) bool {
	ported := slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool { return it.Given })
	return slices.EqualFunc(ported, itemsOf(data), func(a, b *item) bool { return a.ID == b.ID && a.content() == b.content() })
}

// settingsOf returns the options that shape every translation, where they are not the default.
func settingsOf(options port.Options) map[string]string {
	var defaults port.Options
	defaults.Check() // the zero options are valid
	settings, given := map[string]string{}, reflect.ValueOf(options)
	for i, field := range reflect.VisibleFields(given.Type()) {
		isOwnConcern := slices.Contains([]string{"From", "To", "Translator", "Glossary", "Trusted", "Ontology", "Progress"}, field.Name)
		if isOwnConcern || !field.IsExported() || reflect.DeepEqual(given.Field(i).Interface(), reflect.ValueOf(defaults).Field(i).Interface()) {
			continue
		}
		if value, err := json.Marshal(given.Field(i).Interface()); err == nil {
			settings[strings.ToLower(field.Name)] = shortened(strings.Trim(string(value), `"`))
		}
	}
	return settings
}

func shortened(value string) string {
	if len(value) > 100 {
		return fingerprint(6, value)
	}
	return value
}

// ground notes on each item what the glossary and the ontology say of it.
func ground(items []*item, options port.Options) {
	terms, longest := map[string]string{}, 0
	for _, entry := range slices.Backward(options.Glossary) {
		words := text.Words(entry.Source)
		terms[text.Join(words)], longest = entry.Target, max(longest, len(words))
	}
	parallel.For(len(items), func(_, i int) {
		it := items[i]
		it.setSource(it.source)
		var facts []string
		labels := slices.Clone(it.Labels)
		for span := range nlu.Walk(it.source.Spans) {
			labels, it.Canonical = append(labels, span.Label), append(it.Canonical, options.Ontology.Canonical(it.source, *span))
		}
		if it.Pattern || strings.Join(it.Canonical, "") == "" {
			it.Canonical = nil
		}
		for _, label := range labels {
			if concept := options.Ontology.Concepts[label]; concept != nil && concept.Verbatim {
				facts = append(facts, label)
			}
		}
		if longest > 0 {
			words := text.Words(it.source.Text)
			for first := range words {
				for end := first + 1; end <= min(first+longest, len(words)); end++ {
					if translation, listed := terms[text.Join(words[first:end])]; listed {
						facts = append(facts, text.Join(words[first:end]), translation)
					}
				}
			}
		}
		if len(facts) > 0 {
			it.Basis = fingerprint(4, facts...)
		}
	})
}

// pinSlots keeps a slot from turning open or closed only because the count of its values moved.
func pinSlots(ontology *nlu.Ontology, old *record) {
	known := map[string]bool{}
	for _, it := range old.items {
		for span := range nlu.Walk(it.source.Spans) {
			known[span.Label] = true
		}
	}
	for label, concept := range ontology.Concepts {
		isListed := slices.ContainsFunc(slices.Collect(maps.Values(concept.Forms)), func(f nlu.Form) bool { return f.Value != "" || f.Count == 0 })
		if known[label] && !isListed {
			concept.Closed = slices.Contains(old.Closed, label)
		}
	}
}

// plan is what a port of one language has to do.
type plan struct {
	Changes
	record  *record        // the new one; the items to do have no rows yet
	todo    map[*item]bool // the items to translate
	gone    []*item        // of the old record
	fresh   []*item        // the items whose content is new
	unnamed []string       // what the earlier port named and this one does not, as in "translator t5-small"
}

// identity is what a pattern's content is known by: its stand-in values change with the lists.
func (it *item) identity() string {
	if it.Pattern {
		return it.Intent + "\x00" + slotted(it.source)
	}
	return it.content()
}

func newPlan(head header, old *record, data *nlu.Dataset, options port.Options) *plan {
	p := &plan{record: &record{header: head, items: itemsOf(data)}, todo: map[*item]bool{}}
	p.Lang, p.First = head.To, old == nil
	ground(p.record.items, options)
	if old == nil {
		old = &record{header: head}
	}
	p.compareSettings(old)
	previous, taken := map[*item]*item{}, map[string]bool{}
	for _, keyOf := range []func(it *item) string{func(it *item) string { return it.ID + "\x00" + it.identity() }, (*item).identity} {
		free := map[string][]*item{}
		for _, it := range old.items {
			if !taken[it.Key] && !it.Given {
				free[keyOf(it)] = append(free[keyOf(it)], it)
			}
		}
		for _, it := range p.record.items {
			if key := keyOf(it); previous[it] == nil && len(free[key]) > 0 {
				previous[it], free[key] = free[key][0], free[key][1:]
				it.Key, taken[previous[it].Key] = previous[it].Key, true
			}
		}
	}
	goneIDs, freshIDs := map[string]bool{}, map[string]bool{}
	for _, it := range old.items {
		if !taken[it.Key] && !it.Given {
			p.gone, goneIDs[string(it.Kind)+it.ID] = append(p.gone, it), true
		}
	}
	repeats := map[string]int{}
	for _, it := range p.record.items {
		was := previous[it]
		switch {
		case was == nil:
			it.Key = freeKey(fingerprint(6, it.identity()), taken, repeats)
			p.fresh, freshIDs[string(it.Kind)+it.ID] = append(p.fresh, it), true
			if goneIDs[string(it.Kind)+it.ID] {
				p.Changed = append(p.Changed, it.change())
			} else if !p.First {
				p.New = append(p.New, it.change())
			}
		case len(p.Settings) > 0:
		case was.Basis != it.Basis || !slices.Equal(was.Canonical, it.Canonical) || it.Kind == EntryKind && was.ID != it.ID:
			p.Affected = append(p.Affected, it.change())
		default:
			it.Value, it.Rows, it.LeftOut, it.Doubts, it.Others = was.Value, was.Rows, was.LeftOut, was.Doubts, was.Others
			p.Kept++
			continue
		}
		p.todo[it] = true
	}
	for _, it := range p.gone {
		if !freshIDs[string(it.Kind)+it.ID] {
			p.Deleted = append(p.Deleted, it.change())
		}
	}
	if p.Kept > 0 {
		p.record.Slots = old.Slots
	}
	return p
}

func freeKey(base string, taken map[string]bool, repeats map[string]int) string {
	key := base
	for taken[key] {
		repeats[base]++
		key = base + "~" + strconv.Itoa(repeats[base]+1)
	}
	taken[key] = true
	return key
}

// compareSettings finds those that changed. A run that names no translator accepts the earlier one's
// work, so that a check needs none.
func (p *plan) compareSettings(old *record) {
	changed := map[string]bool{}
	for _, settings := range []map[string]string{old.Settings, p.record.Settings} {
		for name := range settings {
			if old.Settings[name] != p.record.Settings[name] {
				changed[name] = true
			}
		}
	}
	for name, value := range p.record.Engine {
		if old.Engine[name] != value {
			changed[name] = true
		}
	}
	if old.From != p.record.From {
		changed["from"] = true
	}
	if p.Settings = slices.Sorted(maps.Keys(changed)); len(changed) == 0 {
		for _, name := range slices.Sorted(maps.Keys(old.Engine)) {
			if p.record.Engine[name] == "" {
				p.unnamed = append(p.unnamed, name+" "+old.Engine[name])
			}
		}
		p.record.Engine = old.Engine
	}
}
