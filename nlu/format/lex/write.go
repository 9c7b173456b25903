package lex

import (
	"encoding/base32"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

var locales = platform.Locales(strings.Fields(`en-US en-GB en-AU en-IN en-ZA ar-AE ca-ES de-DE de-AT es-ES es-US es-419
	fi-FI fr-FR fr-CA hi-IN it-IT ja-JP ko-KR nl-NL no-NO pl-PL pt-BR pt-PT sv-SE zh-CN zh-HK`))

// voices holds a neural Amazon Polly voice for each locale.
var voices = map[string]string{
	"en-US": "Joanna", "en-GB": "Amy", "en-AU": "Olivia", "en-IN": "Kajal", "en-ZA": "Ayanda", "ar-AE": "Hala",
	"ca-ES": "Arlet", "de-DE": "Vicki", "de-AT": "Hannah", "es-ES": "Lucia", "es-US": "Lupe", "es-419": "Mia",
	"fi-FI": "Suvi", "fr-FR": "Lea", "fr-CA": "Gabrielle", "hi-IN": "Kajal", "it-IT": "Bianca", "ja-JP": "Takumi",
	"ko-KR": "Seoyeon", "nl-NL": "Laura", "no-NO": "Ida", "pl-PL": "Ola", "pt-BR": "Camila", "pt-PT": "Ines",
	"sv-SE": "Elin", "zh-CN": "Zhiyu", "zh-HK": "Hiujin",
}

const fallbackID = "FALLBCKINT"

func localeID(tag string) string { return strings.ReplaceAll(tag, "-", "_") }

// localeName returns a name such as French (France).
func localeName(tag string) string {
	base, _ := language.Make(tag).Base()
	region, _ := language.Make(tag).Region()
	return display.English.Languages().Name(base) + " (" + display.English.Regions().Name(region) + ")"
}

// identifier returns ten capitals and digits that depend only on the names.
func identifier(names ...string) string {
	digest := platform.Digest(names...)
	return base32.StdEncoding.EncodeToString(digest[:])[:10]
}

func port(tree *adapter.Tree, source, ported *nlu.Dataset) ([]adapter.Loss, error) {
	r := &platform.Reader{Tree: tree}
	tag, losses := locales.PickRegional(ported.Lang)
	from := localeFolders(tree)[source.Lang]
	to := path.Join(from, "..", localeID(tag)) + "/"
	copies, target := load(r, from), load(r, to)
	kept := dialect.Read(r, target.model(r), tag)
	renumber(copies, target, tag)
	for _, name := range copies.names() {
		if target[name] == nil {
			target[name] = copies[name]
			losses = append(losses, adapt(name, copies[name], tag)...)
			prioritise(target, name)
		}
	}
	for _, name := range tree.Names() {
		if inner, inside := strings.CutPrefix(name, from); inside && copies[inner] == nil && !tree.Has(to+inner) {
			losses = append(losses, carryOver(r, name, to+inner)...)
		}
	}
	model := target.model(r)
	if r.Err != nil {
		return nil, r.Err
	}
	losses = append(losses, dialect.Fill(model, source, kept, ported)...)
	target.save(tree, to)
	return losses, nil
}

// carryOver copies a file that Calque does not read, unless it is the source language's vocabulary.
func carryOver(r *platform.Reader, from, to string) []adapter.Loss {
	if strings.Contains(from, "CustomVocabulary") {
		return platform.Note(from, "a custom vocabulary is for one language, and is not copied")
	}
	content, err := r.Tree.Bytes(from)
	r.Fail(err)
	r.Tree.Put(to, content)
	return nil
}

// renumber gives the copies identifiers of their own, or those of their twins in the target, and
// mends the references to them.
func renumber(copies, target locale, tag string) {
	fresh := map[string]string{}
	for _, name := range copies.names() {
		old := copies[name].Get("identifier").Text()
		if twin := target[name].Get("identifier").Text(); twin != "" {
			fresh[old] = twin
		} else if old != fallbackID {
			fresh[old] = identifier(tag, name)
		}
	}
	for _, root := range copies {
		root.Walk(func(n *jsontree.Node) {
			if (n.Key() == "identifier" || strings.HasSuffix(n.Key(), "Id")) && n.Text() != "" && fresh[n.Text()] != "" {
				n.Replace(fresh[n.Text()])
			}
		})
	}
}

// prioritise puts a slot last among its intent's priorities, if it is not there.
func prioritise(l locale, name string) {
	intent := l[path.Join(name, "../../../Intent.json")]
	slot := l[name].Get("name").Text()
	if path.Base(name) != "Slot.json" || intent == nil || platform.Find(intent.Get("slotPriorities"), "slotName", slot) != nil {
		return
	}
	priorities, last := platform.ListAt(intent, "slotPriorities"), 0
	for _, item := range priorities.Items() {
		priority, _ := item.Get("priority").Int()
		last = max(last, priority)
	}
	priorities.Append(jsontree.NewObject("priority", last+1, "slotName", slot))
}

// adapt fits a copied file to its locale, and notes what stays in the source language.
func adapt(name string, root *jsontree.Node, tag string) (losses []adapter.Loss) {
	note := func(reason string) { losses = append(losses, platform.Note(path.Dir(name), reason)...) }
	if name == "BotLocale.json" {
		root.Set("name", localeName(tag)).Set("identifier", localeID(tag))
		if root.Get("voiceSettings").Kind() != jsontree.Object {
			return nil
		}
		if root.Set("voiceSettings", nil); voices[tag] == "" {
			return platform.Note(tag, "the new locale has no voice; choose one")
		}
		root.Set("voiceSettings", jsontree.NewObject("voiceId", voices[tag], "engine", "neural"))
		return platform.Note(voices[tag], "the new locale gets a voice that speaks its language")
	}
	strategy := root.Get("valueSelectionSetting", "resolutionStrategy").Text()
	if (strategy == "ORIGINAL_VALUE" || strategy == "OriginalValue") && len(root.Get("slotTypeValues").Items()) > 0 {
		note("a slot type returns the words as spoken; the back end finds the canonical value in resolvedValues")
	}
	root.Walk(func(n *jsontree.Node) {
		switch key := n.Key(); {
		case n.Kind() == jsontree.Null:
		case key == "customPayload", key == "buttonsList", key == "buttons":
			note("custom payloads and the values of buttons are kept in the source language")
		case key == "externalSourceSetting":
			note("a slot type's grammar is kept in the source language")
		}
	})
	return losses
}

var (
	validName = platform.Names(`[^0-9A-Za-z_-]+|[_-]{2,}|^[_-]`, 100)
	design    = platform.Design{Platform: "lex", Intent: lexName, Slot: lexName, Type: lexName, Patterns: true}
)

// lexName applies the rule twice, since a replaced character may come to touch a separator.
func lexName(name string) string { return validName(validName(name)) }

func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	const bot = "Assistant"
	plan := design.Plan(data)
	tag, losses := locales.PickRegional(data.Lang)
	l := locale{"BotLocale.json": jsontree.NewObject("name", localeName(tag), "identifier", localeID(tag), "nluConfidenceThreshold", 0.4)}
	add := func(folder, file string, pairs ...any) {
		name := folder + "/" + file
		l[name] = jsontree.NewObject(append([]any{"name", path.Base(folder), "identifier", identifier(tag, name)}, pairs...)...)
		prioritise(l, name)
	}
	for _, intent := range plan.Intents {
		add("Intents/"+intent, "Intent.json", "sampleUtterances", nil, "slotPriorities", jsontree.NewArray())
		for _, slot := range plan.SlotsOf[intent] {
			add("Intents/"+intent+"/Slots/"+slot, "Slot.json", "slotTypeName", plan.Types[slot],
				"valueElicitationSetting", jsontree.NewObject("slotConstraint", "Optional"))
		}
	}
	fallback := "FallbackIntent"
	for slices.Contains(plan.Intents, fallback) {
		fallback = "Other" + fallback
	}
	add("Intents/"+fallback, "Intent.json", "identifier", fallbackID, "parentIntentSignature", "AMAZON.FallbackIntent")
	for _, list := range plan.Lists {
		// Only a type with synonyms is restricted to its values.
		strategy := "ORIGINAL_VALUE"
		if platform.HasSynonyms(list) {
			strategy = "TOP_RESOLUTION"
		}
		if len(list.Entries) > 0 {
			add("SlotTypes/"+list.Name, "SlotType.json", "valueSelectionSetting", jsontree.NewObject("resolutionStrategy", strategy))
		}
	}
	losses = slices.Concat(plan.Losses, losses, dialect.Fill(l.model(&platform.Reader{}), &nlu.Dataset{}, &nlu.Dataset{}, data))
	tree := &adapter.Tree{}
	l.save(tree, bot+"/BotLocales/"+localeID(tag)+"/")
	tree.Put("Manifest.json", jsontree.NewObject("metaData",
		jsontree.NewObject("schemaVersion", "1", "fileFormat", "LexJson", "resourceType", "BOT")).Bytes())
	tree.Put(bot+"/Bot.json", jsontree.NewObject("name", bot, "version", "DRAFT", "identifier", identifier(bot),
		"dataPrivacy", jsontree.NewObject("childDirected", false), "idleSessionTTLInSeconds", 300).Bytes())
	return tree, losses, nil
}
