package dialogflow

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

// Dialogflow's limits.
const (
	maxPhraseLength = 768
	maxPhrases      = 2000 // of an intent in one language
	maxSynonyms     = 200  // of a value
)

var locales = platform.Locales(strings.Fields(`af am az be bg bn bn-BD bn-IN bs ca ceb co cs cy da de el en en-AU en-CA en-GB en-IN
	en-US eo es es-419 es-ES et eu fi fil fr fr-CA fr-FR fy ga gd gl gu ha hi hmn hr ht hu hy id ig is it ja jv ka kk km kn ko ku ky
	la lb lt lv mg mi mk ml mn mr ms mt ne nl no ny or pa pl pt pt-BR ro ru rw si sk sl sm sn so sq sr st su sv sw ta te tg th tk tr
	tt uk uz vi xh yo zh-CN zh-HK zh-TW zu`))

func (a *agent) port(from string, ported *nlu.Dataset) []adapter.Loss {
	tag, losses := ported.Lang, []adapter.Loss(nil)
	if a.code(tag) == "" {
		tag, losses = locales.Pick(tag)
	}
	if a.code(tag) == "" {
		root := a.File(agentFile, jsontree.Object)
		platform.ListAt(root, a.supportedKey).Append(strings.ToLower(tag))
		a.Tree.Put(agentFile, root.Bytes())
	}
	from, to := a.code(from), a.code(tag)
	return slices.Concat(losses, a.fill(from, to, ported), a.portMessages(from, to, ported.Prompts))
}

// fill adds phrases and entries to those that the language to has.
func (a *agent) fill(from, to string, data *nlu.Dataset) []adapter.Loss {
	_, intents := a.read(from)
	kept, _ := a.read(to)
	byName, count := map[string]*intent{}, map[string]int{}
	for _, in := range intents {
		byName[in.name] = in
	}
	for _, u := range kept.Utterances {
		count[u.Intent]++
	}
	admitted, losses := platform.Admit(platform.BestFirst(data.Utterances), kept.Utterances, maxPhraseLength, func(u nlu.Utterance) string {
		in := byName[u.Intent]
		switch {
		case in == nil:
			return platform.UnknownIntent
		case slices.ContainsFunc(u.Spans, func(s nlu.Span) bool { _, found := in.types[s.Label]; return !found }):
			return platform.UnknownSlot
		case count[u.Intent] >= maxPhrases:
			return fmt.Sprintf("its intent has reached the platform's limit of %d phrases", maxPhrases)
		}
		count[u.Intent]++
		return ""
	})
	names, groups := adapter.GroupBy(admitted, adapter.Intent)
	for _, name := range names {
		phrases := a.list(a.phrasesFile, byName[name].file, to, a.phrasesKey)
		for _, u := range groups[name] {
			phrases.list.Append(a.newPhrase(byName[name], u, to))
		}
		a.save(phrases)
	}
	lists, more := platform.PortLists(data, kept.Lists, func(name, slot string) string {
		if in := byName[name]; in != nil {
			return in.types[slot]
		}
		return ""
	})
	losses = append(losses, more...)
	for _, file := range a.files(a.entityFile) {
		losses = append(losses, a.fillEntity(file, from, to, lists)...)
	}
	return losses
}

// fillEntity starts from a copy of the source's entries, if the target has none.
func (a *agent) fillEntity(file, from, to string, lists map[string]nlu.List) (losses []adapter.Loss) {
	root := a.File(file, jsontree.Object)
	name, entries := root.Get(a.nameKey).Text(), a.list(a.entriesFile, file, to, a.entriesKey)
	if len(entries.list.Items()) == 0 {
		entries.root.Replace(a.list(a.entriesFile, file, from, a.entriesKey).root)
		if a.entriesKey != "" {
			entries.list = entries.root.Get(a.entriesKey)
		}
		a.relabel(entries.root, to)
	}
	list, isList := lists[name]
	if !isList && a.kindOf(root) != regexpKind {
		losses = platform.Note(name, "a composite entity is copied, with any words of its own in the source language")
	}
	list.Entries = slices.Clone(list.Entries)
	for i, entry := range list.Entries {
		if len(entry.Forms) > maxSynonyms {
			list.Entries[i].Forms = entry.Forms[:maxSynonyms]
			losses = append(losses, platform.Note(name, fmt.Sprintf("synonyms past the limit of %d for a value are dropped", maxSynonyms))...)
		}
		if a.kindOf(root) == listKind && slices.ContainsFunc(entry.Forms, func(form string) bool { return form != entry.Value }) {
			a.makeMap(root)
			a.Tree.Put(file, root.Bytes())
			losses = append(losses, platform.Note(name, platform.SynonymsTurnedOn)...)
		}
	}
	a.entrySyntax(to).WriteList(entries.list, list)
	a.save(entries)
	return losses
}

// relabel changes the language of a message or a file of entries.
func (a *agent) relabel(n *jsontree.Node, code string) {
	if n.Key() == a.languageKey {
		n.Replace(code)
	}
	for _, child := range slices.Concat(n.Items(), n.Members()) {
		if !isOpaque(child) {
			a.relabel(child, code)
		}
	}
}

// portMessages adds the port of each message to its list, unless that has the language already.
func (a *agent) portMessages(from, to string, prompts []nlu.Prompt) (losses []adapter.Loss) {
	texts := platform.PromptTexts(prompts)
	for _, file := range a.files(a.messageFile) {
		root, count, changed := a.File(file, jsontree.Object), 0, false
		a.eachMessageList(root, func(list *jsontree.Node) {
			isNew := !slices.ContainsFunc(a.messagesIn(list, to), hasContent)
			for _, message := range a.messagesIn(list, from) {
				message = message.Clone()
				for _, node := range spoken(message) {
					if count++; texts[promptID(file, count)] != "" {
						node.Replace(texts[promptID(file, count)])
					}
				}
				if !isNew {
					continue
				}
				if message.Get("payload") != nil {
					losses = append(losses, platform.Note(file, "a custom payload is copied in the source language")...)
				}
				a.relabel(message, to)
				list.Append(message)
				changed = true
			}
		})
		if changed {
			a.Tree.Put(file, root.Bytes())
		}
	}
	return losses
}

// hasContent tells a message from the empty one that the console adds for each language.
func hasContent(message *jsontree.Node) bool {
	isText := message.Get("speech") != nil || message.Get("text") != nil || message.Get("type").Text() == "0"
	return !isText || len(spoken(message)) > 0
}

var (
	entityName = platform.Names(`[^A-Za-z0-9_-]+|^[^A-Za-z]+`, 128)
	design     = platform.Design{Platform: "dialogflow", Intent: platform.Names(`[\x00-\x1f]`, 100), Slot: entityName, Type: entityName}
	// unsafeInFile also covers what would make a file look like one of phrases or entries.
	unsafeInFile = regexp.MustCompile(`^\.|[/\\:*?"<>|%]|_(usersays|entries)_`)
)

// fileName escapes a name, so that distinct names have distinct files.
func fileName(name string) string {
	return unsafeInFile.ReplaceAllStringFunc(name, func(s string) string { return fmt.Sprintf("%%%02X", s[0]) + url.PathEscape(s[1:]) })
}

func (a *agent) create(data *nlu.Dataset) []adapter.Loss {
	plan := design.Plan(data)
	tag, losses := locales.Pick(data.Lang)
	code := strings.ToLower(tag)
	data.Regexes = slices.Clone(data.Regexes)
	taken := map[string]bool{}
	for _, list := range data.Lists {
		taken[strings.ToLower(list.Name)] = true
	}
	for i, regex := range data.Regexes {
		name := entityName(regex.Name)
		for taken[strings.ToLower(name)] {
			name += "_pattern"
		}
		if name != regex.Name {
			losses = append(losses, platform.Note(regex.Name+" → "+name, platform.Renamed)...)
		}
		data.Regexes[i].Name, taken[strings.ToLower(name)] = name, true
	}
	a.Tree = a.skeleton(plan, code)
	for _, file := range a.files(a.entityFile) {
		name := a.File(file, jsontree.Object).Get(a.nameKey).Text()
		if i := slices.IndexFunc(data.Regexes, func(r nlu.Regex) bool { return r.Name == name }); i >= 0 {
			entries := a.list(a.entriesFile, file, code, a.entriesKey)
			for _, pattern := range data.Regexes[i].Patterns {
				entries.list.Append(a.entrySyntax(code).New(pattern))
			}
			a.save(entries)
		}
	}
	return slices.Concat(plan.Losses, losses, a.fill(code, code, data))
}
