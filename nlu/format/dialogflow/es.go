// An ES export:
//
//	agent.json, package.json
//	intents/NAME.json, intents/NAME_usersays_en.json
//	entities/NAME.json, entities/NAME_entries_en.json

package dialogflow

import (
	"cmp"
	"regexp"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

// ES is a Dialogflow ES agent.
var ES = (&edition{
	defaultKey:   "language",
	supportedKey: "supportedLanguages",
	nameKey:      "name",
	languageKey:  "lang",
	intentFile:   esIntentFile,
	messageFile:  esIntentFile,
	entityFile:   regexp.MustCompile(`^entities/[^/]+\.json$`),
	phrasesFile: func(file, code string) string {
		return strings.TrimSuffix(file, ".json") + "_usersays_" + code + ".json"
	},
	entriesFile: func(file, code string) string {
		return strings.TrimSuffix(file, ".json") + "_entries_" + code + ".json"
	},
	parameters: esParameters,
	readPhrase: readESPhrase,
	newPhrase:  newESPhrase,
	kindOf:     esKind,
	makeMap:    func(entity *jsontree.Node) { entity.Set("isEnum", false) },
	skeleton:   esSkeleton,
}).format("dialogflow-es", func(tree *adapter.Tree) bool { return isAgent(tree) && !isCX(tree) })

var esIntentFile = regexp.MustCompile(`^intents/[^/]+\.json$`)

func isAgent(tree *adapter.Tree) bool {
	_, lone := tree.Lone()
	return !lone && tree.Has(agentFile)
}

func esKind(entity *jsontree.Node) entityKind {
	switch {
	case entity.Get("isRegexp").True():
		return regexpKind
	case entity.Get("isEnum").True():
		return listKind
	}
	return mapKind
}

func esParameters(r *platform.Reader, intent *jsontree.Node) (parameters []parameter) {
	for _, response := range r.Objects(intent, "responses") {
		for _, p := range r.Objects(response, "parameters") {
			if p.Get("dataType").Text() != "" {
				parameters = append(parameters, parameter{p.Get("name").Text(), p.Get("dataType").Text()})
			}
		}
	}
	return parameters
}

// readESPhrase takes a part without an alias, such as one marked @sys.ignore, for plain text.
func readESPhrase(r *platform.Reader, in *intent, phrase *jsontree.Node, b *platform.Builder) {
	typeOf := func(alias, entityType string) string {
		if _, declared := in.types[alias]; !declared && alias != "" {
			in.types[alias] = entityType
		}
		return cmp.Or(entityType, in.types[alias])
	}
	_, err := phrase.Expect("data", jsontree.Array)
	r.Fail(err)
	for _, part := range r.Objects(phrase, "data") {
		words, alias := r.Text(part, "text"), part.Get("alias").Text()
		if !phrase.Get("isTemplate").True() {
			b.Span(words, alias, typeOf(alias, strings.TrimPrefix(part.Get("meta").Text(), "@")))
			continue
		}
		done := 0
		for _, match := range reference.FindAllStringIndex(words, -1) {
			entityType, alias, _ := strings.Cut(words[match[0]+1:match[1]], ":")
			alias = cmp.Or(alias, entityType)
			b.Text(words[done:match[0]])
			b.Slot(alias, "", typeOf(alias, entityType))
			done = match[1]
		}
		b.Text(words[done:])
	}
}

func newESPhrase(in *intent, u nlu.Utterance, code string) *jsontree.Node {
	data := jsontree.NewArray()
	if u.Pattern {
		data.Append(jsontree.NewObject("text", template(in, u), "userDefined", false))
	} else {
		for words, span := range platform.Parts(u) {
			part := jsontree.NewObject("text", words)
			if span != nil {
				part.Set("alias", span.Label).Set("meta", "@"+in.types[span.Label])
			}
			data.Append(part.Set("userDefined", span != nil))
		}
	}
	return jsontree.NewObject("id", platform.UUID(code, in.name, u.Text), "data", data, "isTemplate", u.Pattern, "count", 0)
}

var (
	endsInName   = regexp.MustCompile(`\w$`)
	startsInName = regexp.MustCompile(`^[\w@-]`)
)

// template writes slots as references, with a space only where one would run into a word.
func template(in *intent, u nlu.Utterance) (text string) {
	for words, span := range platform.Parts(u) {
		if span != nil {
			if words = "@" + in.types[span.Label]; span.Label != in.types[span.Label] || !strings.Contains(span.Label, ".") {
				words += ":" + span.Label
			}
		}
		if endsInName.MatchString(text) && startsInName.MatchString(words) {
			text += " "
		}
		text += words
	}
	return text
}

func esSkeleton(plan *platform.Plan, code string) *adapter.Tree {
	tree := &adapter.Tree{}
	tree.Put("package.json", jsontree.NewObject("version", "1.0.0").Bytes())
	tree.Put(agentFile, jsontree.NewObject("description", "", "language", code, "defaultTimezone", "Europe/London", "isPrivate", true,
		"mlMinConfidence", 0.3, "supportedLanguages", jsontree.NewArray(), "onePlatformApiVersion", "v2").Bytes())
	for _, name := range plan.Intents {
		parameters := jsontree.NewArray()
		for _, slot := range plan.SlotsOf[name] {
			parameters.Append(jsontree.NewObject("id", platform.UUID("parameter", name, slot), "name", slot, "required", false,
				"dataType", "@"+plan.Types[slot], "value", "$"+slot, "isList", plan.Repeats[[2]string{name, slot}]))
		}
		response := jsontree.NewObject("resetContexts", false, "affectedContexts", jsontree.NewArray(), "parameters", parameters, "messages", jsontree.NewArray())
		tree.Put("intents/"+fileName(name)+".json", jsontree.NewObject("id", platform.UUID("intent", name), "name", name, "auto", true,
			"contexts", jsontree.NewArray(), "responses", jsontree.NewArray(response), "priority", 500000,
			"webhookUsed", false, "webhookForSlotFilling", false, "fallbackIntent", false, "events", jsontree.NewArray()).Bytes())
	}
	putEntity := func(name string, isRegexp, expands bool) {
		tree.Put("entities/"+fileName(name)+".json", jsontree.NewObject("id", platform.UUID("entity", name), "name", name,
			"isOverridable", true, "isEnum", false, "isRegexp", isRegexp, "automatedExpansion", expands).Bytes())
	}
	for _, list := range plan.Lists {
		putEntity(list.Name, false, !platform.HasSynonyms(list))
	}
	for _, regex := range plan.Regexes {
		putEntity(regex.Name, true, false)
	}
	return tree
}
