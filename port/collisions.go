package port

import (
	"cmp"
	"maps"
	"slices"

	"calque/nlu"
	"calque/text"
)

// Collision is a target string that several intents, or several values of one slot, now share.
type Collision struct {
	Text    string   `json:"text"`
	Slot    string   `json:"slot,omitempty"`
	Intents []string `json:"intents,omitempty"`
	Values  []string `json:"values,omitempty"`
}

// meanings holds, for each string, what it means and the source strings that gave it that meaning.
type meanings map[valueKey]*meaning

type meaning struct {
	text    string
	senses  []string
	sources map[string][]string // the senses that each source string gave
}

func (m meanings) add(key valueKey, written, sense, source string) {
	if m[key] == nil {
		m[key] = &meaning{text: written, sources: map[string][]string{}}
	}
	with := func(senses []string) []string {
		if slices.ContainsFunc(senses, func(s string) bool { return text.Key(s) == text.Key(sense) }) {
			return senses
		}
		return append(senses, sense)
	}
	m[key].senses, m[key].sources[source] = with(m[key].senses), with(m[key].sources[source])
}

// shared returns the strings with several senses, less those whose senses one source string had already.
func (m meanings) shared(describe func(key valueKey, m *meaning) Collision) (found []Collision) {
	for _, key := range slices.SortedFunc(maps.Keys(m), compareKeys) {
		hasAll := func(senses []string) bool { return len(senses) == len(m[key].senses) }
		if !slices.ContainsFunc(slices.Collect(maps.Values(m[key].sources)), hasAll) {
			slices.Sort(m[key].senses)
			found = append(found, describe(key, m[key]))
		}
	}
	return found
}

func compareKeys(a, b valueKey) int {
	return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.label, b.label))
}

// Collisions returns what the port of source has made ambiguous.
func Collisions(source, ported *nlu.Dataset, ontology *nlu.Ontology) []Collision {
	sourceKeys := map[string]string{}
	for _, u := range source.Utterances {
		sourceKeys[u.ID] = identityOf(u)
	}
	intents, values := meanings{}, meanings{}
	for _, u := range ported.Utterances {
		intents.add(valueKey{key: identityOf(u)}, u.Text, u.Intent, sourceKeys[u.Source])
		for span := range nlu.Walk(u.Spans) {
			if concept := ontology.Concepts[span.Label]; concept != nil && concept.Closed && !u.Pattern {
				sense := cmp.Or(span.Value, u.Verbatim(*span))
				values.add(valueKey{span.Label, text.Key(u.Verbatim(*span))}, u.Verbatim(*span), sense, sense)
			}
		}
	}
	for i, list := range ported.Lists {
		for k, entry := range list.Entries {
			listed := source.Lists[i].Entries
			label := labelOf(ontology, list, entry)
			if k < len(listed) {
				label = labelOf(ontology, list, listed[k])
			}
			for _, form := range entry.Forms {
				values.add(valueKey{label, text.Key(form)}, form, cmp.Or(entry.Value, form), cmp.Or(entry.Value, form))
			}
		}
	}
	return slices.Concat(
		intents.shared(func(_ valueKey, m *meaning) Collision { return Collision{Text: m.text, Intents: m.senses} }),
		values.shared(func(key valueKey, m *meaning) Collision {
			return Collision{Text: m.text, Slot: key.label, Values: m.senses}
		}),
	)
}
