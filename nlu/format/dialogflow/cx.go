// A CX export in the JSON package format:
//
//	agent.json
//	intents/NAME/NAME.json, intents/NAME/trainingPhrases/en.json
//	entityTypes/NAME/NAME.json, entityTypes/NAME/entities/en.json
//	flows/, agentTransitionRouteGroups/    pages and routes, with the messages

package dialogflow

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

// CX is a Dialogflow CX agent.
var CX = (&edition{
	defaultKey:          "defaultLanguageCode",
	supportedKey:        "supportedLanguageCodes",
	nameKey:             "displayName",
	phrasesKey:          "trainingPhrases",
	entriesKey:          "entities",
	languageKey:         "languageCode",
	entriesHaveLanguage: true,
	intentFile:          regexp.MustCompile(`^intents/[^/]+/[^/]+\.json$`),
	entityFile:          regexp.MustCompile(`^entityTypes/[^/]+/[^/]+\.json$`),
	messageFile:         regexp.MustCompile(`^(flows|agentTransitionRouteGroups)/.*\.json$`),
	phrasesFile:         func(file, code string) string { return path.Dir(file) + "/trainingPhrases/" + code + ".json" },
	entriesFile:         func(file, code string) string { return path.Dir(file) + "/entities/" + code + ".json" },
	parameters:          cxParameters,
	readPhrase:          readCXPhrase,
	newPhrase:           newCXPhrase,
	kindOf: func(entity *jsontree.Node) entityKind {
		return map[string]entityKind{"KIND_LIST": listKind, "KIND_REGEXP": regexpKind}[entity.Get("kind").Text()]
	},
	makeMap:  func(entity *jsontree.Node) { entity.Set("kind", "KIND_MAP") },
	skeleton: cxSkeleton,
}).format("dialogflow-cx", func(tree *adapter.Tree) bool { return isAgent(tree) && isCX(tree) })

func isCX(tree *adapter.Tree) bool {
	return platform.Mentions(tree, agentFile, "defaultLanguageCode") ||
		slices.ContainsFunc(tree.Names(), func(name string) bool { return strings.HasPrefix(name, "flows/") })
}

func cxParameters(r *platform.Reader, intent *jsontree.Node) (parameters []parameter) {
	for _, p := range r.Objects(intent, "parameters") {
		parameters = append(parameters, parameter{r.Text(p, "id"), r.Text(p, "entityType")})
	}
	return parameters
}

func readCXPhrase(r *platform.Reader, in *intent, phrase *jsontree.Node, b *platform.Builder) {
	_, err := phrase.Expect("parts", jsontree.Array)
	r.Fail(err)
	for _, part := range r.Objects(phrase, "parts") {
		words, err := part.Optional("text", jsontree.String) // an empty string is not exported
		r.Fail(err)
		id := part.Get("parameterId").Text()
		if _, declared := in.types[id]; !declared && id != "" {
			in.types[id] = ""
		}
		b.Span(words.Text(), id, in.types[id])
	}
}

func newCXPhrase(_ *intent, u nlu.Utterance, code string) *jsontree.Node {
	parts := jsontree.NewArray()
	for words, span := range platform.Parts(u) {
		part := jsontree.NewObject("text", words)
		if span != nil {
			part.Set("parameterId", span.Label)
		}
		parts.Append(part)
	}
	return jsontree.NewObject("parts", parts, "repeatCount", 1, "languageCode", code)
}

// Every agent has these, under fixed ids.
const (
	startFlow      = "Default Start Flow"
	welcomeIntent  = "Default Welcome Intent"
	negativeIntent = "Default Negative Intent"
	firstID        = "00000000-0000-0000-0000-000000000000"
	secondID       = "00000000-0000-0000-0000-000000000001"
)

func cxSkeleton(plan *platform.Plan, code string) *adapter.Tree {
	tree := &adapter.Tree{}
	put := func(folder, name string, pairs ...any) {
		root := jsontree.NewObject(append([]any{"name", platform.UUID(folder, name), "displayName", name}, pairs...)...)
		tree.Put(path.Join(folder, fileName(name), fileName(name)+".json"), root.Bytes())
	}
	tree.Put(agentFile, jsontree.NewObject("defaultLanguageCode", code, "timeZone", "Europe/London", "startFlow", startFlow).Bytes())
	routes := jsontree.NewArray()
	for _, name := range append([]string{welcomeIntent, negativeIntent}, plan.Intents...) {
		parameters := jsontree.NewArray()
		for _, slot := range plan.SlotsOf[name] {
			parameters.Append(jsontree.NewObject("id", slot, "entityType", "@"+plan.Types[slot], "isList", plan.Repeats[[2]string{name, slot}]))
		}
		fixed := map[string][]any{welcomeIntent: {"name", firstID}, negativeIntent: {"name", secondID, "isFallback", true}}[name]
		put("intents", name, append([]any{"parameters", parameters, "priority", 500000}, fixed...)...)
		if name != negativeIntent && platform.Find(routes, "intent", name) == nil {
			routes.Append(jsontree.NewObject("intent", name, "triggerFulfillment", jsontree.NewObject(), "name", platform.UUID("route", name)))
		}
	}
	put("flows", startFlow, "name", firstID, "transitionRoutes", routes)
	for _, list := range plan.Lists {
		if platform.HasSynonyms(list) {
			put("entityTypes", list.Name, "kind", "KIND_MAP")
		} else {
			put("entityTypes", list.Name, "kind", "KIND_MAP", "autoExpansionMode", "AUTO_EXPANSION_MODE_DEFAULT")
		}
	}
	for _, regex := range plan.Regexes {
		put("entityTypes", regex.Name, "kind", "KIND_REGEXP")
	}
	return tree
}
