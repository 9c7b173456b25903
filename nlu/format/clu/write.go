package clu

import (
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

const maxUtteranceLength = 500

var locales = platform.Locales(strings.Fields(`af am ar as az be bg bn br bs ca cs cy da de el en-US en-GB eo es et eu fa fi fr fy ga gd
	gl gu ha he hi hr hu hy id it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nb ne nl or pa pl ps pt-BR pt-PT ro ru sa
	sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh-Hans zh-Hant zu`))

func port(tree *adapter.Tree, source, ported *nlu.Dataset) ([]adapter.Loss, error) {
	p := open(tree)
	lang, losses := ported.Lang, []adapter.Loss(nil)
	if len(p.inLanguage(p.utterances.Items(), lang)) == 0 {
		lang, losses = locales.Pick(lang)
	}
	// A translation goes in its source's set, or else training would see the test's sentences.
	sets := map[string]string{}
	for i, item := range p.inLanguage(p.utterances.Items(), source.Lang) {
		sets[source.Utterances[i].ID] = item.Get("dataset").Text()
	}
	losses = append(losses, p.fill(lang, ported, sets)...)
	if p.Err != nil {
		return nil, p.Err
	}
	for _, entity := range p.assets.Get("entities").Items() {
		expressions := entity.Get("regex", "expressions")
		if len(p.inLanguage(expressions.Items(), lang)) == 0 {
			for _, expression := range p.inLanguage(expressions.Items(), source.Lang) {
				expressions.Append(expression.Clone().Set("language", strings.ToLower(lang)))
			}
		}
	}
	if metadata := p.root.Get("metadata"); metadata != nil && !metadata.Get("multilingual").True() {
		metadata.Set("multilingual", true)
		losses = append(losses, platform.Note(metadata.Get("projectName").Text(), "the project is now multilingual, which needs advanced training")...)
	}
	platform.PutLone(tree, p.root)
	return losses, nil
}

// fill adds utterances and synonyms to those that the language has. Sets is by source ID.
func (p *project) fill(lang string, data *nlu.Dataset, sets map[string]string) []adapter.Loss {
	kept := p.read(lang)
	if p.Err != nil {
		return nil
	}
	declared := map[[2]string]bool{}
	for _, key := range []string{"intents", "entities"} {
		for _, item := range p.assets.Get(key).Items() {
			declared[[2]string{key, item.Get("category").Text()}] = true
		}
	}
	clash := platform.OneIntentEach(kept.Utterances)
	admitted, losses := platform.Admit(platform.BestFirst(data.Utterances), kept.Utterances, maxUtteranceLength, func(u nlu.Utterance) string {
		switch {
		case p.assets == nil:
		case !declared[[2]string{"intents", u.Intent}] && u.Intent != "None":
			return platform.UnknownIntent
		case slices.ContainsFunc(u.Spans, func(s nlu.Span) bool { return !declared[[2]string{"entities", s.Label}] }):
			return platform.UnknownSlot
		}
		return clash(u)
	})
	depth := 3 // of an utterance in a project
	if p.assets == nil {
		depth = 1
	}
	for _, u := range admitted {
		labels := jsontree.NewArray()
		for s := range nlu.Walk(u.Spans) {
			labels.Append(jsontree.NewObject("category", s.Label, "offset", platform.Length(u.Text[:s.Start]), "length", platform.Length(u.Verbatim(*s))))
		}
		item := jsontree.NewObject("text", u.Text, "language", strings.ToLower(lang), "intent", u.Intent, "entities", labels)
		if sets[u.Source] != "" {
			item.Set("dataset", sets[u.Source])
		}
		p.utterances.Append(item.Frozen(depth))
	}
	lists, more := platform.PortLists(data, kept.Lists, func(_, slot string) string { return slot })
	for _, entity := range p.assets.Get("entities").Items() {
		if sublists := entity.Get("list", "sublists"); sublists.Kind() == jsontree.Array {
			p.entrySyntax(lang).WriteList(sublists, lists[entity.Get("category").Text()])
		}
	}
	return append(losses, more...)
}

var (
	validName = platform.Names(`[:$&%*()+~#/?\x00-\x1f]+`, 50)
	design    = platform.Design{Platform: "clu", Intent: validName, Slot: validName, Type: validName, Learns: true}
)

func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	plan := design.Plan(data)
	lang, losses := locales.Pick(data.Lang)
	code := strings.ToLower(lang)
	intents, entities := jsontree.NewArray(), jsontree.NewArray()
	if !slices.Contains(plan.Intents, "None") {
		plan.Intents = append(plan.Intents, "None")
	}
	for _, name := range plan.Intents {
		intents.Append(jsontree.NewObject("category", name))
	}
	entity := func(name string) *jsontree.Node {
		if platform.Find(entities, "category", name) == nil {
			entities.Append(jsontree.NewObject("category", name, "compositionSetting", "combineComponents"))
		}
		return platform.Find(entities, "category", name)
	}
	for _, slot := range plan.Slots {
		if node := entity(slot); plan.BuiltIn[plan.Types[slot]] {
			node.Set("prebuilts", jsontree.NewArray(jsontree.NewObject("category", plan.Types[slot])))
		}
	}
	// A list is part of an entity, so each slot that draws on one gets a copy.
	var lists []nlu.List
	for _, list := range plan.Lists {
		if len(list.Labels) == 0 {
			list.Labels = []string{list.Name}
		}
		for _, label := range list.Labels {
			entity(label).Set("list", jsontree.NewObject("sublists", jsontree.NewArray()))
			lists = append(lists, nlu.List{Name: label, Entries: list.Entries})
		}
	}
	data.Lists = lists
	for _, regex := range data.Regexes {
		node := entity(validName(regex.Name))
		if node.Get("regex") == nil {
			node.Set("regex", jsontree.NewObject())
		}
		for _, pattern := range regex.Patterns {
			platform.ListAt(node.Get("regex"), "expressions").Append(jsontree.NewObject("regexKey", pattern, "language", code, "regexPattern", pattern))
		}
	}
	p := &project{primary: lang, tags: map[string]string{}, utterances: jsontree.NewArray()}
	p.assets = jsontree.NewObject("projectKind", "Conversation", "intents", intents, "entities", entities, "utterances", p.utterances)
	losses = slices.Concat(plan.Losses, losses, p.fill(lang, data, nil))
	metadata := jsontree.NewObject("projectKind", "Conversation", "projectName", "Assistant", "multilingual", false, "description", "",
		"language", code, "settings", jsontree.NewObject("confidenceThreshold", 0))
	root := jsontree.NewObject("projectFileVersion", "2023-04-01", "stringIndexType", offsetUnit, "metadata", metadata, "assets", p.assets)
	return adapter.NewFile("project.json", root.Bytes()), losses, p.Err
}
