// Package clu reads and writes a project of Azure's conversational language understanding, or a
// file of its utterances alone. One JSON file holds every language: each utterance, list of
// synonyms and regex names its own, or else has the project's. Offsets count UTF-16 code units.
package clu

import (
	"cmp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

// Format is a CLU project.
var Format = &adapter.Format{
	Name:      "clu",
	Holds:     adapter.Holds{Languages: true, Intents: true, Values: true, Roles: true, Words: true, Lists: true, Regexes: true},
	Detect:    detect,
	Languages: languages,
	Read:      read,
	Port:      port,
	Create:    create,
}

const offsetUnit = "Utf16CodeUnit"

func detect(tree *adapter.Tree) bool {
	if head := tree.LoneHead(); strings.HasPrefix(head, "[") {
		has := func(key string) bool { return strings.Contains(head, `"`+key+`"`) }
		return has("intent") && has("text") && (has("language") || has("category"))
	}
	return platform.LoneMentions(tree, "projectFileVersion", "projectKind")
}

// project is a file that is being read or written.
type project struct {
	platform.Reader
	root       *jsontree.Node
	assets     *jsontree.Node // nil in a file of utterances
	utterances *jsontree.Node
	primary    string
	tags       map[string]string // by code
}

func open(tree *adapter.Tree) *project {
	p := &project{Reader: platform.Reader{Tree: tree}, tags: map[string]string{}}
	p.root = p.LoneFile(jsontree.Object, jsontree.Array)
	if p.utterances = p.root; p.root.Kind() == jsontree.Array {
		p.primary = "en-US"
		if items := p.Items(p.root, jsontree.Object); len(items) > 0 {
			p.primary = p.languageOf(items[0])
		}
		return p
	}
	p.primary, p.assets = p.TagAt(p.Object(p.root, "metadata"), "language"), p.Object(p.root, "assets")
	if unit := p.root.Get("stringIndexType"); unit != nil && !strings.EqualFold(unit.Text(), offsetUnit) {
		p.Fail(unit.Place().Errorf("export it with "+offsetUnit, "its offsets count %s", unit.Raw()))
	}
	p.Objects(p.assets, "utterances")
	p.utterances = platform.ListAt(p.assets, "utterances")
	return p
}

// languageOf returns the tag of an utterance, a list of synonyms or a regex.
func (p *project) languageOf(item *jsontree.Node) string {
	code := item.Get("language").Text()
	if code != "" && p.tags[code] == "" {
		p.tags[code] = p.Tag(item.Get("language"))
	}
	return cmp.Or(p.tags[code], p.primary)
}

func (p *project) inLanguage(items []*jsontree.Node, lang string) []*jsontree.Node {
	return slices.DeleteFunc(slices.Clone(items), func(item *jsontree.Node) bool { return p.languageOf(item) != lang })
}

func languages(tree *adapter.Tree) ([]string, error) {
	p := open(tree)
	tags := []string{p.primary}
	for _, item := range p.utterances.Items() {
		if tag := p.languageOf(item); !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags, p.Err
}

// entrySyntax is that of a list's key, with its synonyms in one language.
func (p *project) entrySyntax(lang string) platform.EntrySyntax {
	return platform.EntrySyntax{
		Read: func(r *platform.Reader, item *jsontree.Node) nlu.Entry {
			entry := nlu.Entry{Value: r.Text(item, "listKey")}
			for _, synonyms := range p.inLanguage(r.Objects(item, "synonyms"), lang) {
				entry.Forms = append(entry.Forms, r.Strings(synonyms, "values")...)
			}
			return entry
		},
		New: func(value string) *jsontree.Node { return jsontree.NewObject("listKey", value) },
		SetForms: func(item *jsontree.Node, entry nlu.Entry) {
			synonyms := platform.ListAt(item, "synonyms")
			if own := p.inLanguage(synonyms.Items(), lang); len(own) > 0 {
				own[0].Set("values", entry.Forms)
			} else {
				synonyms.Append(jsontree.NewObject("language", strings.ToLower(lang), "values", entry.Forms))
			}
		},
	}
}

func read(tree *adapter.Tree, lang string) (*nlu.Dataset, error) {
	p := open(tree)
	return p.read(lang), p.Err
}

func (p *project) read(lang string) *nlu.Dataset {
	data, types := &nlu.Dataset{}, map[string]string{}
	var names []string
	for _, entity := range p.Objects(p.assets, "entities") {
		name := p.Text(entity, "category")
		names = append(names, name)
		if prebuilts := p.Objects(entity, "prebuilts"); len(prebuilts) > 0 {
			types[name] = p.Text(prebuilts[0], "category")
		}
		if sublists := p.Objects(entity.Get("list"), "sublists"); len(sublists) > 0 {
			data.Lists, types[name] = append(data.Lists, p.entrySyntax(lang).ReadList(&p.Reader, name, sublists)), name
		}
		regex := nlu.Regex{Name: name}
		for _, expression := range p.inLanguage(p.Objects(entity.Get("regex"), "expressions"), lang) {
			regex.Patterns = append(regex.Patterns, p.Text(expression, "regexPattern"))
		}
		if regex.Patterns != nil {
			data.Regexes = append(data.Regexes, regex)
		}
	}
	slots := platform.NewSlots(lang, data.Lists)
	for _, name := range names {
		slots.Declare(name, types[name])
	}
	data.Lists = slots.Lists()
	items := p.inLanguage(p.utterances.Items(), lang)
	data.Utterances = make([]nlu.Utterance, 0, len(items))
	for _, item := range items {
		u := nlu.Utterance{Text: p.Text(item, "text"), Intent: p.Text(item, "intent"), Place: item.Place()}
		for _, label := range p.Objects(item, "entities") {
			name, offset := p.Text(label, "category"), p.Int(label, "offset")
			p.RequireDefined(label, name, p.assets == nil || slices.Contains(names, name))
			u.Spans = append(u.Spans, slots.SpanAt(u.Text, offset, offset+p.Int(label, "length"), name, types[name]))
		}
		u.Spans = platform.Nest(u.Spans)
		data.Utterances = append(data.Utterances, u)
	}
	return data
}
