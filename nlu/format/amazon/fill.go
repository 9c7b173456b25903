// Filling a model replaces its samples, synonyms and prompts by their ports, and leaves what the
// export already had in that locale.

package amazon

import (
	"fmt"
	"slices"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
	"calque/text"
)

// holder names an intent, or one of its slots.
type holder struct{ intent, slot string }

type filler struct {
	*Dialect
	intents map[string]Intent
	kept    map[holder]int // how many samples the export had
	added   map[holder][]string
	seen    map[holder]map[string]bool
	claims  map[string]string // the template that each sample of an intent came from
	losses  []adapter.Loss
}

// Fill writes ported into model, which is a copy of source's, joined to what the export already
// had in the locale. Kept is the latter, as Read gave it.
func (d *Dialect) Fill(model Model, source, kept, ported *nlu.Dataset) []adapter.Loss {
	f := &filler{Dialect: d, intents: map[string]Intent{}, kept: map[holder]int{}, added: map[holder][]string{},
		seen: map[holder]map[string]bool{}, claims: map[string]string{}}
	for _, intent := range model.Intents {
		f.intents[intent.Name] = intent
	}
	for _, u := range kept.Utterances {
		h := holder{u.Intent, answered(u)}
		f.kept[h]++
		if samples, _ := d.spell(u, ported.Lang); samples != nil {
			f.register(h, samples[0], "")
		}
	}
	positions := platform.Positions(source.Utterances)
	for _, u := range platform.BestFirst(ported.Utterances) {
		origin := u
		if at, found := positions[u.Source]; found {
			origin = source.Utterances[at]
		}
		if reason := f.place(u, origin, ported.Lang); reason != "" {
			f.losses = append(f.losses, adapter.LeftOut(u, reason))
		}
	}
	for _, intent := range model.Intents {
		for _, slot := range intent.holders() {
			f.writeSamples(holder{intent.Name, slot.Name}, slot.Node)
		}
	}
	f.writeTypes(model.Types, kept, ported)
	writePrompts(model.Prompts, kept, ported)
	return f.losses
}

// place adds the samples of an example, or returns the reason why it adds none.
func (f *filler) place(u, origin nlu.Utterance, lang string) string {
	intent, found := f.intents[u.Intent]
	if !found {
		return platform.UnknownIntent
	}
	h, limit := holder{u.Intent, answered(origin)}, f.MaxPerSlot
	if !slices.ContainsFunc(intent.Slots, func(s Slot) bool { return s.Name == h.slot }) {
		h.slot, limit = "", f.MaxPerIntent
	}
	if reason := f.slotProblem(u, intent, h.slot); reason != "" {
		return reason
	}
	samples, reason := f.spell(u, lang)
	before := len(f.added[h])
	for _, sample := range samples {
		if limit > 0 && f.kept[h]+len(f.added[h]) >= limit {
			reason = fmt.Sprintf("its intent or slot has reached the platform's limit of %d samples", limit)
		} else if reason = f.register(h, sample, origin.Template().String()); reason == "" {
			f.added[h] = append(f.added[h], sample)
		}
	}
	if len(f.added[h]) > before {
		return ""
	}
	return reason
}

// register refuses a repeat. Two intents may share a sample only if they did in the source, where
// contexts or the dialogue tell them apart.
func (f *filler) register(h holder, sample, sourceTemplate string) (reason string) {
	key := sampleKey(sample)
	if f.seen[h][key] {
		return adapter.Repeated
	}
	if h.slot == "" {
		first, taken := f.claims[key]
		if taken && first != sourceTemplate {
			return "another intent has the same sample"
		}
		f.claims[key] = sourceTemplate
	}
	if f.seen[h] == nil {
		f.seen[h] = map[string]bool{}
	}
	f.seen[h][key] = true
	return ""
}

// sampleKey is equal for samples that sound the same.
func sampleKey(sample string) string {
	return text.Join(slices.DeleteFunc(text.Tokenize(sample), func(t text.Token) bool {
		return t.Kind == text.Punct && t.Norm != "{" && t.Norm != "}"
	}))
}

func (f *filler) writeSamples(h holder, node *jsontree.Node) {
	had := len(node.Get(f.SamplesKey).Items())
	switch {
	case len(f.added[h]) == 0 && (f.kept[h] > 0 || had == 0 || node == nil):
		return
	case len(f.added[h]) == 0 && h.slot == "":
		f.losses = append(f.losses, platform.Note(h.intent, "no sample of an intent could be ported, so it keeps the source's, as the platform needs one")...)
		return
	case f.kept[h] == 0:
		node.Set(f.SamplesKey, jsontree.NewArray())
	}
	list := platform.ListAt(node, f.SamplesKey)
	for _, sample := range f.added[h] {
		if f.SampleKey == "" {
			list.Append(sample)
		} else {
			list.Append(jsontree.NewObject(f.SampleKey, sample))
		}
	}
}

func (f *filler) writeTypes(types []Type, kept, ported *nlu.Dataset) {
	lists, losses := platform.PortLists(ported, kept.Lists, func(intent, slot string) string { return f.intents[intent].typeOf(slot) })
	f.losses = append(f.losses, losses...)
	for _, t := range types {
		if list := f.withinLimits(lists[t.Name]); len(list.Entries) > 0 {
			f.Entry.WriteList(platform.ListAt(t.Node, f.ValuesKey), list)
		}
	}
}

// withinLimits drops values and synonyms that are too long, and synonyms before values if there
// are too many.
func (f *filler) withinLimits(list nlu.List) nlu.List {
	room, fitted := f.MaxPerType, nlu.List{}
	fits := func(form string) bool {
		reason := ""
		if platform.Length(form) > f.MaxValueLength {
			reason = fmt.Sprintf("a value or synonym of more than %d characters is dropped", f.MaxValueLength)
		} else if room--; room < 0 {
			reason = fmt.Sprintf("values and synonyms past the limit of %d in a slot type are dropped", f.MaxPerType)
		}
		if reason != "" {
			f.losses = append(f.losses, platform.Note(list.Name, reason)...)
		}
		return reason == ""
	}
	for _, entry := range list.Entries {
		if fits(entry.Value) {
			fitted.Entries = append(fitted.Entries, entry)
		}
	}
	for i, entry := range fitted.Entries {
		synonyms := slices.DeleteFunc(platform.Synonyms(entry), func(form string) bool { return !fits(form) })
		fitted.Entries[i] = platform.EntryOf(entry.Value, synonyms)
	}
	return fitted
}

func writePrompts(prompts []Prompt, kept, ported *nlu.Dataset) {
	texts := platform.PromptTexts(slices.Concat(ported.Prompts, kept.Prompts))
	for _, prompt := range prompts {
		if said := texts[prompt.ID]; said != "" && said != prompt.Node.Text() {
			prompt.Node.Replace(said)
		}
	}
}
