// Package lex reads and writes the export of an Amazon Lex V2 bot, a folder or a zip:
//
//	Manifest.json
//	BOT/Bot.json
//	BOT/BotLocales/en_US/BotLocale.json
//	BOT/BotLocales/en_US/Intents/INTENT/Intent.json
//	BOT/BotLocales/en_US/Intents/INTENT/Slots/SLOT/Slot.json
//	BOT/BotLocales/en_US/SlotTypes/TYPE/SlotType.json
//
// Each locale is a whole bot, so a port copies the source's files that the target lacks.
package lex

import (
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
	"calque/text"
)

// Format is a Lex V2 bot.
var Format = &adapter.Format{
	Name:      "lex",
	Layout:    adapter.Folder,
	Holds:     amazon.Holds,
	Detect:    func(tree *adapter.Tree) bool { return len(localeFolders(tree)) > 0 },
	Languages: languages,
	Read:      read,
	Port:      port,
	Create:    create,
}

var dialect = &amazon.Dialect{
	SamplesKey: "sampleUtterances",
	SampleKey:  "utterance",
	ValuesKey:  "slotTypeValues",
	Entry: platform.EntrySyntax{
		Read: func(r *platform.Reader, item *jsontree.Node) nlu.Entry {
			var synonyms []string
			for _, synonym := range r.Objects(item, "synonyms") {
				synonyms = append(synonyms, r.Text(synonym, "value"))
			}
			return platform.EntryOf(r.Text(r.Object(item, "sampleValue"), "value"), synonyms)
		},
		New: func(value string) *jsontree.Node {
			return jsontree.NewObject("sampleValue", jsontree.NewObject("value", value), "synonyms", nil)
		},
		SetForms: func(item *jsontree.Node, entry nlu.Entry) {
			item.Set("synonyms", nil) // Lex refuses an empty list
			for _, synonym := range platform.Synonyms(entry) {
				platform.ListAt(item, "synonyms").Append(jsontree.NewObject("value", synonym))
			}
		},
	},
	Digits:         true,
	Punctuation:    ".,?",
	BarredType:     "AMAZON.FreeFormInput",
	MaxLength:      500,
	MaxPerIntent:   1500,
	MaxPerSlot:     10,
	MaxValueLength: 140,
	MaxPerType:     10_000,
}

var localePath = regexp.MustCompile(`^((?:.*/)?BotLocales/([^/]+)/)(?:BotLocale\.json|Intents/)`)

// localeFolders returns the folder of each locale, with a final slash, by BCP 47 tag.
func localeFolders(tree *adapter.Tree) map[string]string {
	folders := map[string]string{}
	for _, name := range tree.Names() {
		if match := localePath.FindStringSubmatch(name); match != nil {
			if tag, err := text.ParseTag(match[2]); err == nil && folders[tag] == "" {
				folders[tag] = match[1]
			}
		}
	}
	return folders
}

func languages(tree *adapter.Tree) ([]string, error) {
	folders := localeFolders(tree)
	if len(folders) == 0 {
		return nil, tree.Place("", 0).Errorf("export the bot in the LexJson format", "has no BotLocales folder")
	}
	return locales.Sort(slices.Collect(maps.Keys(folders))), nil
}

// locale is the JSON files of one locale, by their path inside its folder.
type locale map[string]*jsontree.Node

func load(r *platform.Reader, folder string) locale {
	l := locale{}
	for _, name := range r.Tree.Names() {
		inner, inside := strings.CutPrefix(name, folder)
		if inside && slices.Contains([]string{"BotLocale.json", "Intent.json", "Slot.json", "SlotType.json"}, path.Base(inner)) {
			l[inner] = r.File(name, jsontree.Object)
		}
	}
	return l
}

func (l locale) names() []string { return slices.Sorted(maps.Keys(l)) }

func (l locale) save(tree *adapter.Tree, folder string) {
	for name, root := range l {
		tree.Put(folder+name, root.Bytes())
	}
}

func (l locale) model(r *platform.Reader) (model amazon.Model) {
	intentAt := map[string]int{}
	for _, name := range l.names() { // an intent's file sorts before its slots'
		root, folder := l[name], path.Dir(name)
		switch path.Base(name) {
		case "Intent.json":
			intentAt[folder] = len(model.Intents)
			model.Intents = append(model.Intents, amazon.Intent{Name: r.Text(root, "name"), Node: root})
		case "Slot.json":
			i, found := intentAt[path.Dir(path.Dir(folder))]
			if !found {
				r.Fail(root.Place().Errorf("export the bot again", "the slot's intent has no Intent.json"))
				continue
			}
			slot := amazon.Slot{Name: r.Text(root, "name"), Type: r.Text(root, "slotTypeName"), Node: r.Object(root, "valueElicitationSetting")}
			model.Intents[i].Slots = append(model.Intents[i].Slots, slot)
		case "SlotType.json":
			model.Types = append(model.Types, amazon.Type{Name: r.Text(root, "name"), Node: root})
		}
		for i, node := range spoken(root) {
			model.Prompts = append(model.Prompts, amazon.Prompt{ID: fmt.Sprint(folder, "#", i+1), Node: node})
		}
	}
	return model
}

// spoken returns the strings of every message, wherever it is used. A button's value goes to the
// bot, and a custom payload to the client, so neither is among them.
func spoken(root *jsontree.Node) (nodes []*jsontree.Node) {
	root.Walk(func(n *jsontree.Node) {
		switch n.Key() {
		case "plainTextMessage", "ssmlMessage":
			nodes = append(nodes, n.Get("value"))
		case "imageResponseCard":
			nodes = append(nodes, n.Get("title"), n.Get("subtitle"))
			for _, button := range slices.Concat(n.Get("buttonsList").Items(), n.Get("buttons").Items()) {
				nodes = append(nodes, button.Get("text"))
			}
		}
	})
	return slices.DeleteFunc(nodes, func(n *jsontree.Node) bool { return n.Kind() != jsontree.String })
}

func read(tree *adapter.Tree, lang string) (*nlu.Dataset, error) {
	r := &platform.Reader{Tree: tree}
	model := load(r, localeFolders(tree)[lang]).model(r)
	data := dialect.Read(r, model, lang)
	for _, t := range model.Types {
		if pattern := t.Node.Get("valueSelectionSetting", "regexFilter", "pattern").Text(); pattern != "" {
			data.Regexes = append(data.Regexes, nlu.Regex{Name: t.Name, Patterns: []string{pattern}})
		}
	}
	return data, r.Err
}
