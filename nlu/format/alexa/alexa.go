// Package alexa reads and writes the interaction model of an Alexa skill: one JSON file a locale,
// alone or in a skill's folder. Only the file's name, such as en-US.json, says its locale.
package alexa

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/amazon"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

// Format is an Alexa interaction model.
var Format = &adapter.Format{
	Name:      "alexa",
	Layout:    adapter.FileOrFolder,
	Holds:     amazon.Holds,
	Detect:    func(tree *adapter.Tree) bool { return len(modelFiles(tree)) > 0 },
	Languages: languages,
	Read:      read,
	Port:      port,
	Create:    create,
}

var locales = platform.Locales(strings.Fields(
	"en-US en-GB en-AU en-CA en-IN ar-SA de-DE es-ES es-MX es-US fr-FR fr-CA hi-IN it-IT ja-JP nl-NL pt-BR"))

var (
	localeFile = regexp.MustCompile(`^([a-z]{2}-[A-Z]{2})\.json$`)
	entryName  = platform.ValueAndSynonyms("value", "synonyms")
)

var dialect = &amazon.Dialect{
	SamplesKey: "samples",
	ValuesKey:  "values",
	Entry: platform.EntrySyntax{
		Read: func(r *platform.Reader, item *jsontree.Node) nlu.Entry {
			return entryName.Read(r, r.Object(item, "name"))
		},
		New: func(value string) *jsontree.Node {
			return jsontree.NewObject("name", jsontree.NewObject("value", value))
		},
		SetForms: func(item *jsontree.Node, entry nlu.Entry) { entryName.SetForms(item.Get("name"), entry) },
	},
	PhraseType:     "AMAZON.SearchQuery",
	MaxValueLength: 140,
	MaxPerType:     50_000,
}

// modelFiles returns the models by locale, which is "" for a lone file whose name does not say.
func modelFiles(tree *adapter.Tree) map[string]string {
	_, lone := tree.Lone()
	found := map[string]string{}
	for _, name := range tree.Names() {
		locale := ""
		if match := localeFile.FindStringSubmatch(path.Base(name)); match != nil {
			locale = match[1]
		}
		if (lone || locale != "") && found[locale] == "" && platform.Mentions(tree, name, "languageModel") {
			found[locale] = name
		}
	}
	return found
}

func languages(tree *adapter.Tree) ([]string, error) {
	found := modelFiles(tree)
	delete(found, "")
	return locales.Sort(slices.Collect(maps.Keys(found))), nil
}

// open returns the file of a language, and its root.
func open(r *platform.Reader, lang string) (string, *jsontree.Node) {
	name, lone := r.Tree.Lone()
	if !lone {
		if name = modelFiles(r.Tree)[lang]; name == "" {
			r.Fail(r.Tree.Place("", 0).Errorf("name each model after its locale, as in en-US.json", "holds no interaction model"))
		}
	}
	return name, r.File(name, jsontree.Object)
}

// body returns the object around languageModel. The console's older exports have no wrapper.
func body(root *jsontree.Node) *jsontree.Node { return cmp.Or(root.Get("interactionModel"), root) }

func modelOf(r *platform.Reader, root *jsontree.Node) (model amazon.Model) {
	language := r.Object(body(root), "languageModel")
	for _, node := range r.Objects(language, "intents") {
		intent := amazon.Intent{Name: r.Text(node, "name"), Node: node}
		for _, slot := range r.Objects(node, "slots") {
			intent.Slots = append(intent.Slots, amazon.Slot{Name: r.Text(slot, "name"), Type: r.Text(slot, "type"), Node: slot})
		}
		model.Intents = append(model.Intents, intent)
	}
	for _, node := range r.Objects(language, "types") {
		model.Types = append(model.Types, amazon.Type{Name: r.Text(node, "name"), Node: node})
	}
	for _, prompt := range r.Objects(body(root), "prompts") {
		for i, variation := range r.Objects(prompt, "variations") {
			r.Text(variation, "value")
			model.Prompts = append(model.Prompts, amazon.Prompt{ID: fmt.Sprint(r.Text(prompt, "id"), "#", i+1), Node: variation.Get("value")})
		}
	}
	return model
}

func read(tree *adapter.Tree, lang string) (*nlu.Dataset, error) {
	r := &platform.Reader{Tree: tree}
	_, root := open(r, lang)
	return dialect.Read(r, modelOf(r, root), lang), r.Err
}

func port(tree *adapter.Tree, source, ported *nlu.Dataset) ([]adapter.Loss, error) {
	r := &platform.Reader{Tree: tree}
	name, root := open(r, source.Lang)
	locale, losses := locales.PickRegional(ported.Lang)
	name = path.Join(path.Dir(name), locale+".json")
	kept := &nlu.Dataset{}
	_, lone := tree.Lone()
	if existing := modelFiles(tree)[locale]; existing != "" && !lone {
		target := r.File(existing, jsontree.Object)
		if kept = dialect.Read(r, modelOf(r, target), locale); r.Err == nil {
			graft(body(target), body(root))
		}
		name, root = existing, target
	} else {
		losses = append(losses, notes(root)...)
	}
	model := modelOf(r, root)
	if r.Err != nil {
		return nil, r.Err
	}
	losses = append(losses, dialect.Fill(model, source, kept, ported)...)
	if lone {
		*tree = *adapter.NewFile(name, root.Bytes())
	} else {
		tree.Put(name, root.Bytes())
	}
	return append(losses, unpublished(tree, locale)...), nil
}

// graft gives target the intents, slots, types, dialogues and prompts that only source has.
func graft(target, source *jsontree.Node) {
	for _, key := range []string{"languageModel", "dialog"} {
		if target.Get(key).Kind() == jsontree.Object {
			graft(target.Get(key), source.Get(key))
		} else if source.Get(key) != nil {
			target.Set(key, source.Get(key))
		}
	}
	for _, list := range [][2]string{{"intents", "name"}, {"slots", "name"}, {"types", "name"}, {"prompts", "id"}} {
		key, nameKey := list[0], list[1]
		for _, item := range source.Get(key).Items() {
			if twin := platform.Find(target.Get(key), nameKey, item.Get(nameKey).Text()); twin.Kind() == jsontree.Object {
				graft(twin, item)
			} else {
				platform.ListAt(target, key).Append(item)
			}
		}
	}
}

var nationalType = regexp.MustCompile(`^AMAZON\.(US|GB|DE|AT|EUROPE)_`)

// notes lists what a new locale takes from the source unchanged, and may not suit it.
func notes(root *jsontree.Node) (losses []adapter.Loss) {
	language := body(root).Get("languageModel")
	if name := language.Get("invocationName").Text(); name != "" {
		losses = platform.Note(name, "the invocation name is kept; choose one that speakers of the new language can say")
	}
	for _, t := range language.Get("types").Items() {
		losses = append(losses, platform.Note(t.Get("name").Text(), "a slot's value is the words as spoken; the back end finds the canonical one in its resolutions")...)
	}
	body(root).Walk(func(n *jsontree.Node) {
		switch kind := n.Get("type").Text(); {
		case nationalType.MatchString(kind):
			losses = append(losses, platform.Note(kind, "a built-in slot type is for one country, and the new locale may lack it")...)
		case kind == "isInSet" || kind == "isNotInSet":
			losses = append(losses, platform.Note(n.Get("prompt").Text(), "the values of a slot validation are kept in the source language")...)
		}
	})
	return losses
}

// unpublished notes a skill manifest that does not list the locale.
func unpublished(tree *adapter.Tree, locale string) []adapter.Loss {
	for _, name := range tree.Names() {
		if path.Base(name) == "skill.json" && !platform.Mentions(tree, name, locale) {
			return platform.Note(name, "the skill's manifest needs a store listing for the new locale")
		}
	}
	return nil
}
