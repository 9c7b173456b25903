// Package luis reads and writes the JSON of a LUIS application, which has one language.
//
// A label's startPos and endPos count UTF-16 code units, and endPos is inclusive. From schema 7
// on, a label holds its children. Before it, labels are listed flat, and only the entities'
// definitions say which of two on the same words is the parent.
package luis

import (
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

// Format is a LUIS application.
var Format = &adapter.Format{
	Name:      "luis",
	Holds:     adapter.Holds{Intents: true, Nested: true, Values: true, Roles: true, Words: true, Lists: true, Regexes: true},
	Detect:    func(tree *adapter.Tree) bool { return platform.LoneMentions(tree, "luis_schema_version") },
	Languages: platform.OneLanguage("culture"),
	Read:      read,
	Port:      port,
	Create:    create,
}

var entrySyntax = platform.ValueAndSynonyms("canonicalForm", "list")

// application is a file that is being read or written.
type application struct {
	platform.Reader
	root   *jsontree.Node
	labels []string          // every entity and child, in order
	depth  map[string]int    // of each in the definitions
	types  map[string]string // the list or prebuilt entity that each draws on
}

func open(r platform.Reader, root *jsontree.Node) *application {
	a := &application{Reader: r, root: root, depth: map[string]int{}, types: map[string]string{}}
	for _, key := range []string{"closedLists", "prebuiltEntities"} {
		for _, entity := range a.Objects(root, key) {
			name := a.Text(entity, "name")
			a.types[name] = name
		}
	}
	for _, key := range []string{"composites", "entities", "hierarchicals", "closedLists", "prebuiltEntities", "regex_entities", "patternAnyEntities"} {
		for _, entity := range a.Objects(root, key) {
			a.define(entity, 1)
			if key == "composites" {
				a.depth[entity.Get("name").Text()] = 0
			}
		}
	}
	return a
}

func (a *application) define(entity *jsontree.Node, depth int) {
	name := a.Text(entity, "name")
	a.labels, a.depth[name] = append(a.labels, name), depth
	sources := []string{entity.Get("instanceOf").Text()}
	for _, feature := range entity.Get("features").Items() {
		sources = append(sources, feature.Get("modelName").Text())
	}
	for _, source := range sources {
		if a.types[name] == "" && a.types[source] == source {
			a.types[name] = source
		}
	}
	for _, child := range entity.Get("children").Items() {
		if child.Kind() == jsontree.Object {
			a.define(child, depth+1)
		} else {
			a.depth[name+"::"+child.Text()] = depth + 1
		}
	}
}

// phraseLists returns them under the key of either old or new schemas.
func (a *application) phraseLists() []*jsontree.Node {
	return slices.Concat(a.Objects(a.root, "model_features"), a.Objects(a.root, "phraselists"))
}

func load(tree *adapter.Tree) *application {
	r := platform.Reader{Tree: tree}
	root := r.LoneFile(jsontree.Object)
	return open(r, root)
}

func read(tree *adapter.Tree, lang string) (*nlu.Dataset, error) {
	a, data := load(tree), &nlu.Dataset{}
	for _, entity := range a.Objects(a.root, "closedLists") {
		data.Lists = append(data.Lists, entrySyntax.ReadList(&a.Reader, a.Text(entity, "name"), a.Objects(entity, "subLists")))
	}
	for _, entity := range a.Objects(a.root, "regex_entities") {
		data.Regexes = append(data.Regexes, nlu.Regex{Name: a.Text(entity, "name"), Patterns: []string{a.Text(entity, "regexPattern")}})
	}
	slots := platform.NewSlots(lang, data.Lists)
	for _, label := range a.labels {
		slots.Declare(label, a.types[label])
	}
	for _, item := range a.Objects(a.root, "utterances") {
		u := nlu.Utterance{Text: a.Text(item, "text"), Intent: a.Text(item, "intent"), Place: item.Place()}
		u.Spans = a.spans(slots, u.Text, a.Objects(item, "entities"))
		data.Utterances = append(data.Utterances, u)
	}
	data.Utterances = append(data.Utterances, a.readPatterns(slots, data.Utterances)...)
	data.Lists = slots.Lists()
	for _, phrases := range a.phraseLists() {
		list := nlu.List{Name: a.Text(phrases, "name") + phraseListSuffix}
		for word := range strings.SplitSeq(a.Text(phrases, "words"), ",") {
			if word = strings.TrimSpace(word); word != "" {
				list.Entries = append(list.Entries, nlu.Entry{Forms: []string{word}})
			}
		}
		data.Lists = append(data.Lists, list)
	}
	return data, a.Err
}

// phraseListSuffix tells a phrase list from an entity of the same name.
const phraseListSuffix = "_phrases"

func (a *application) spans(slots *platform.Slots, text string, labels []*jsontree.Node) (spans []nlu.Span) {
	for _, label := range labels {
		name := a.Text(label, "entity")
		_, defined := a.depth[name]
		a.RequireDefined(label, name, defined)
		s := slots.SpanAt(text, a.Int(label, "startPos"), a.Int(label, "endPos")+1, name, a.types[name])
		s.Role, s.Children = label.Get("role").Text(), a.spans(slots, text, a.Objects(label, "children"))
		spans = append(spans, s)
	}
	slices.SortStableFunc(spans, func(x, y nlu.Span) int { return a.depth[x.Label] - a.depth[y.Label] })
	return platform.Nest(spans)
}
