package luis

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

const maxUtteranceLength = 500

var locales = platform.Locales(strings.Fields(
	"en-US en-GB ar-AR de-DE es-ES es-MX fr-FR fr-CA gu-IN hi-IN it-IT ja-JP ko-KR mr-IN nl-NL pt-BR ta-IN te-IN tr-TR zh-CN"))

// englishOnly are prebuilt entities that most cultures lack.
var englishOnly = []string{"geographyV2", "ordinalV2", "personName"}

func port(tree *adapter.Tree, source, ported *nlu.Dataset) ([]adapter.Loss, error) {
	a := load(tree)
	if a.Err != nil {
		return nil, a.Err
	}
	losses := a.fill(source, ported)
	for _, phrases := range a.phraseLists() {
		name := phrases.Get("name").Text() + phraseListSuffix
		if i := slices.IndexFunc(ported.Lists, func(list nlu.List) bool { return list.Name == name }); i >= 0 {
			phrases.Set("words", joinPhrases(ported.Lists[i]))
		}
	}
	if a.root.Get("tokenizerVersion") != nil {
		a.root.Set("tokenizerVersion", "1.0.0") // the one version that every culture has
	}
	a.root.Walk(func(n *jsontree.Node) {
		switch name := n.Get("name").Text(); {
		case n.Get("inherits").Kind() == jsontree.Object:
			losses = append(losses, platform.Note(name, "an intent or entity comes from a prebuilt domain, which the new culture may lack")...)
		case slices.Contains(englishOnly, name) && a.types[name] == name:
			losses = append(losses, platform.Note(name, "the new culture may lack a prebuilt entity")...)
		case len(n.Get("explicitList").Items()) > 0:
			losses = append(losses, platform.Note(name, "the explicit list of a Pattern.any entity is kept in the source language")...)
		}
	})
	platform.PutLone(tree, a.root)
	return losses, nil
}

func joinPhrases(list nlu.List) string {
	var phrases []string
	seen := map[string]bool{"": true}
	for _, entry := range list.Entries {
		for _, form := range entry.Forms {
			if phrase := strings.Join(strings.Fields(strings.ReplaceAll(form, ",", " ")), " "); !seen[phrase] {
				seen[phrase], phrases = true, append(phrases, phrase)
			}
		}
	}
	return strings.Join(phrases, ",")
}

// fill replaces the culture, the utterances, the patterns and the synonyms.
func (a *application) fill(source, data *nlu.Dataset) []adapter.Loss {
	tag, losses := locales.PickRegional(data.Lang)
	a.root.Set("culture", strings.ToLower(tag))
	intents := map[string]bool{"None": true}
	for _, intent := range a.root.Get("intents").Items() {
		intents[intent.Get("name").Text()] = true
	}
	var examples []nlu.Utterance
	patterns, seen, positions := jsontree.NewArray(), map[string]string{}, platform.Positions(source.Utterances)
	for _, u := range platform.BestFirst(data.Utterances) {
		reason := a.undefined(u, intents)
		if reason == "" && (!u.Pattern || len(u.Spans) == 0) {
			examples = append(examples, u)
			continue
		}
		origin, pattern := u, ""
		if i, found := positions[u.Source]; found {
			origin = source.Utterances[i]
		}
		if reason == "" {
			pattern, reason = spellPattern(u, origin, tag)
		}
		key := u.Template().String()
		switch intent, taken := seen[key]; {
		case reason == "" && !taken:
			seen[key] = u.Intent
			patterns.Append(jsontree.NewObject("pattern", pattern, "intent", u.Intent))
		case reason == "" && intent != u.Intent:
			losses = append(losses, adapter.LeftOut(u, "another intent has the same pattern"))
		default:
			losses = append(losses, adapter.LeftOut(u, cmp.Or(reason, adapter.Repeated)))
		}
	}
	examples, refused := platform.Admit(examples, nil, maxUtteranceLength, platform.OneIntentEach(nil))
	major, _, _ := strings.Cut(a.root.Get("luis_schema_version").Text(), ".")
	version, _ := strconv.Atoi(major)
	utterances := jsontree.NewArray()
	for _, u := range examples {
		utterances.Append(jsontree.NewObject("text", u.Text, "intent", u.Intent, "entities", newLabels(u, u.Spans, version >= 7)).Frozen(2))
	}
	if a.root.Set("utterances", utterances); a.root.Get("patterns") != nil || len(seen) > 0 {
		a.root.Set("patterns", patterns)
	}
	lists, more := platform.PortLists(&nlu.Dataset{Utterances: data.Utterances, Lists: slices.DeleteFunc(slices.Clone(data.Lists), func(list nlu.List) bool {
		return a.types[list.Name] == ""
	})}, nil, func(_, slot string) string { return a.types[slot] })
	for _, entity := range a.root.Get("closedLists").Items() {
		entrySyntax.WriteList(platform.ListAt(entity, "subLists"), lists[entity.Get("name").Text()])
	}
	return slices.Concat(losses, refused, more)
}

// undefined returns the reason why the application cannot take an example, or "".
func (a *application) undefined(u nlu.Utterance, intents map[string]bool) string {
	if !intents[u.Intent] {
		return platform.UnknownIntent
	}
	for s := range nlu.Walk(u.Spans) {
		if _, defined := a.depth[s.Label]; !defined {
			return platform.UnknownSlot
		}
	}
	return ""
}

func newLabels(u nlu.Utterance, spans []nlu.Span, nested bool) *jsontree.Node {
	labels := jsontree.NewArray()
	for _, s := range spans {
		label := jsontree.NewObject("entity", s.Label)
		if s.Role != "" {
			label.Set("role", s.Role)
		}
		labels.Append(label.Set("startPos", platform.Length(u.Text[:s.Start])).Set("endPos", platform.Length(u.Text[:s.End])-1))
		if children := newLabels(u, s.Children, nested); nested {
			label.Set("children", children)
		} else {
			labels.Replace(append(labels.Items(), children.Items()...))
		}
	}
	return labels
}
