// Package snips reads and writes a Snips NLU dataset: one JSON file in one language, with intents
// and entities by name. An utterance is a list of chunks, each with its slot and entity if any.
package snips

import (
	"math"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

// Format is a Snips NLU dataset.
var Format = &adapter.Format{
	Name:  "snips",
	Holds: adapter.Holds{Intents: true, Values: true, Roles: true, Words: true, Lists: true},
	Detect: func(tree *adapter.Tree) bool {
		return platform.LoneMentions(tree, "slot_name", "automatically_extensible") ||
			platform.LoneMentions(tree, "utterances") && platform.LoneMentions(tree, "data") && !platform.LoneMentions(tree, "intent")
	},
	Languages: platform.OneLanguage("language"),
	Read:      read,
	Port:      port,
	Create:    create,
}

const builtInPrefix = "snips/"

var (
	locales     = platform.Locales{"de", "en", "es", "fr", "it", "ja", "ko", "pt-PT", "pt-BR"}
	entrySyntax = platform.ValueAndSynonyms("value", "synonyms")
	design      = platform.Design{Platform: "snips", Intent: platform.AnyName, Slot: platform.AnyName, Type: platform.Names("^"+builtInPrefix, math.MaxInt)}
)

// entities holds the entity of each intent's slots.
type entities map[[2]string]string

func (e entities) of(intent, slot string) string { return e[[2]string{intent, slot}] }

// members returns the members of an object, each of which must be an object.
func members(r *platform.Reader, root *jsontree.Node, key string) []*jsontree.Node {
	parent := r.Object(root, key)
	for _, member := range parent.Members() {
		if member.Kind() != jsontree.Object {
			r.Fail(member.Place().Errorf("make it an object", "%q is %s", member.Key(), member.Kind()))
		}
	}
	return parent.Members()
}

func read(tree *adapter.Tree, lang string) (*nlu.Dataset, error) {
	r := &platform.Reader{Tree: tree}
	data, _ := parse(r, r.LoneFile(jsontree.Object), lang)
	return data, r.Err
}

func parse(r *platform.Reader, root *jsontree.Node, lang string) (*nlu.Dataset, entities) {
	data, types := &nlu.Dataset{}, entities{}
	for _, entity := range members(r, root, "entities") {
		if strings.HasPrefix(entity.Key(), builtInPrefix) {
			continue
		}
		list := entrySyntax.ReadList(r, entity.Key(), r.Objects(entity, "data"))
		for i, entry := range list.Entries {
			if ignoresSynonyms(entity) {
				list.Entries[i] = platform.EntryOf(entry.Value, nil)
			}
		}
		data.Lists = append(data.Lists, list)
	}
	slots := platform.NewSlots(lang, data.Lists)
	for _, intent := range members(r, root, "intents") {
		for _, item := range r.Objects(intent, "utterances") {
			_, err := item.Expect("data", jsontree.Array)
			r.Fail(err)
			b := slots.Builder()
			for _, chunk := range r.Objects(item, "data") {
				slot, entity := "", ""
				if chunk.Get("slot_name") != nil || chunk.Get("entity") != nil {
					slot, entity = r.Text(chunk, "slot_name"), r.Text(chunk, "entity")
					types[[2]string{intent.Key(), slot}] = entity
				}
				b.Span(r.Text(chunk, "text"), slot, entity)
			}
			u := b.Utterance(intent.Key())
			u.Place = item.Place()
			data.Utterances = append(data.Utterances, u)
		}
	}
	data.Lists = slots.Lists()
	return data, types
}

func ignoresSynonyms(entity *jsontree.Node) bool { return entity.Get("use_synonyms").Text() == "false" }

func port(tree *adapter.Tree, source, ported *nlu.Dataset) ([]adapter.Loss, error) {
	r := &platform.Reader{Tree: tree}
	root := r.LoneFile(jsontree.Object)
	_, types := parse(r, root, source.Lang)
	if r.Err != nil {
		return nil, r.Err
	}
	losses := fill(root, ported, types.of)
	platform.PutLone(tree, root)
	return losses, nil
}

// fill replaces the language, the utterances and the synonyms.
func fill(root *jsontree.Node, data *nlu.Dataset, typeOf platform.TypeOf) []adapter.Loss {
	tag, losses := locales.Pick(data.Lang)
	root.Set("language", strings.ToLower(strings.ReplaceAll(tag, "-", "_")))
	lists := map[string]*jsontree.Node{}
	for _, intent := range root.Get("intents").Members() {
		lists[intent.Key()] = intent.Set("utterances", jsontree.NewArray()).Get("utterances")
	}
	for _, u := range data.Utterances {
		switch {
		case lists[u.Intent] == nil:
			losses = append(losses, adapter.LeftOut(u, platform.UnknownIntent))
		case slices.ContainsFunc(u.Spans, func(s nlu.Span) bool { return typeOf(u.Intent, s.Label) == "" }):
			losses = append(losses, adapter.LeftOut(u, platform.UnknownSlot))
		default:
			lists[u.Intent].Append(newUtterance(u, typeOf).Frozen(4))
		}
	}
	values, more := platform.PortLists(data, nil, typeOf)
	for _, entity := range root.Get("entities").Members() {
		list := values[entity.Key()]
		if ignoresSynonyms(entity) && platform.HasSynonyms(list) {
			entity.Set("use_synonyms", true)
			more = append(more, platform.Note(list.Name, platform.SynonymsTurnedOn)...)
		}
		if len(list.Entries) > 0 {
			entrySyntax.WriteList(platform.ListAt(entity, "data"), list)
		}
	}
	return append(losses, more...)
}

func newUtterance(u nlu.Utterance, typeOf platform.TypeOf) *jsontree.Node {
	chunks := jsontree.NewArray()
	for words, span := range platform.Parts(u) {
		if span == nil {
			chunks.Append(jsontree.NewObject("text", words))
		} else {
			chunks.Append(jsontree.NewObject("entity", typeOf(u.Intent, span.Label), "slot_name", span.Label, "text", words))
		}
	}
	return jsontree.NewObject("data", chunks)
}

func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	plan := design.Plan(data)
	intents, types := jsontree.NewObject(), jsontree.NewObject()
	for _, name := range plan.Intents {
		intents.Set(name, jsontree.NewObject())
	}
	for _, list := range plan.Lists {
		types.Set(list.Name, jsontree.NewObject("automatically_extensible", true, "data", jsontree.NewArray(), "matching_strictness", 1.0, "use_synonyms", true))
	}
	for _, slot := range plan.Slots {
		if name := plan.Types[slot]; plan.BuiltIn[name] {
			types.Set(name, jsontree.NewObject())
		}
	}
	root := jsontree.NewObject("entities", types, "intents", intents)
	losses := append(plan.Losses, fill(root, data, plan.TypeOf)...)
	return adapter.NewFile("dataset.json", root.Bytes()), losses, nil
}
