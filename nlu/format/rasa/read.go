// Package rasa reads and writes Rasa's YAML training data: one file, a data folder or a project.
//
// The items under nlu: give examples, synonyms, lookup tables and regexes, and the texts and
// titles under responses: give prompts. Everything else passes through a port untouched.
package rasa

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format/adapter"
)

// Format is Rasa's YAML.
var Format = &adapter.Format{
	Name:       "rasa",
	Extensions: []string{".yml", ".yaml"},
	Layout:     adapter.FileOrFolder,
	Holds: adapter.Holds{
		Intents: true, Stacked: true, InWord: true, Values: true, Roles: true, Groups: true, Words: true,
		Lists: true, Regexes: true, Prompts: true, Extra: true,
	},
	Detect: detect,
	Read:   read,
	Port:   port,
	Create: create,
}

// The keys of an utterance's Extra that hold Rasa's metadata.
const (
	exampleMetadata = "metadata"
	intentMetadata  = "intent_metadata"
)

var dataKey = regexp.MustCompile(`(?m)^["']?(?:nlu|responses)["']? *:`)

func isYAML(name string) bool {
	return slices.Contains([]string{".yml", ".yaml"}, strings.ToLower(path.Ext(name)))
}

func detect(tree *adapter.Tree) bool {
	if name, lone := tree.Lone(); lone && !isYAML(name) {
		return dataKey.MatchString(tree.Head(name))
	}
	return len(dataFiles(tree)) > 0
}

// dataFiles returns the files with examples or responses. In a project those are in data and the
// domain; the ones elsewhere are tests and results.
func dataFiles(tree *adapter.Tree) []string {
	names := slices.DeleteFunc(tree.Names(), func(name string) bool {
		if !isYAML(name) {
			return true
		}
		text, err := tree.Text(name)
		return err == nil && !hasDataKey(text)
	})
	inData := func(name string) bool { return strings.HasPrefix(name, "data/") }
	if slices.ContainsFunc(names, inData) {
		return slices.DeleteFunc(names, func(name string) bool { return !inData(name) && !strings.HasPrefix(name, "domain") })
	}
	return names
}

func hasDataKey(text string) bool {
	for line := range strings.Lines(text) {
		if line[0] != ' ' && dataKey.MatchString(line) {
			return true
		}
	}
	return false
}

// project is a dataset, with the place in the YAML of each of its parts.
type project struct {
	data    nlu.Dataset
	files   []*dataFile
	prompts map[string]bool // the IDs in use
}

// dataFile lists its parts in the order of the dataset's.
type dataFile struct {
	*yamlFile
	name    string
	intents []*yaml.Node // the examples: of each intent
	lists   []*yaml.Node // the item of each synonym and lookup table
	prompts []*yaml.Node
}

func read(tree *adapter.Tree, _ string) (*nlu.Dataset, error) {
	p, err := load(tree)
	if err != nil {
		return nil, err
	}
	data := p.data // a copy, so that the YAML trees can be freed
	return &data, nil
}

func load(tree *adapter.Tree) (*project, error) {
	names := tree.Names()
	if _, lone := tree.Lone(); !lone {
		if names = dataFiles(tree); len(names) == 0 {
			return nil, files.Place{Path: tree.Path}.Errorf("name a Rasa project or its data folder", "no YAML file has nlu: or responses:")
		}
	}
	p := &project{prompts: map[string]bool{}}
	for _, name := range names {
		parsed, err := readYAML(tree, name)
		if err != nil {
			return nil, err
		}
		f := &dataFile{yamlFile: parsed, name: name}
		p.files = append(p.files, f)
		if err := p.readFile(f); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func readYAML(tree *adapter.Tree, name string) (*yamlFile, error) {
	text, err := tree.Text(name)
	if err != nil {
		return nil, err
	}
	return parseYAML(tree.Place(name, 0).Path, text)
}

func (p *project) readFile(f *dataFile) error {
	if err := f.checkKeys(f.root); err != nil {
		return err
	}
	section := get(f.root, "nlu")
	if !isNull(section) && section.Kind != yaml.SequenceNode {
		return f.place(section).Errorf("start each item with a dash: - intent: greet", "nlu: is not a list")
	}
	for _, item := range items(section) {
		if err := p.readItem(f, item); err != nil {
			return err
		}
	}
	if responses := get(f.root, "responses"); responses != nil && responses.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(responses.Content, 2) {
			p.readPrompts(f, pair[0].Value, pair[1])
		}
	}
	return nil
}

func (p *project) readItem(f *dataFile, item *yaml.Node) error {
	if item.Kind != yaml.MappingNode {
		return f.place(item).Errorf("write it out as - intent: name, with its examples: below", "this item of nlu: has no keys")
	}
	if err := f.checkKeys(item); err != nil {
		return err
	}
	examples := get(item, "examples")
	for _, kind := range []string{"intent", "synonym", "regex", "lookup"} {
		name := resolve(get(item, kind))
		switch {
		case name == nil:
			continue
		case name.Value == "":
			return f.place(item).Errorf("give it one", "the %s has no name", kind)
		case isNull(examples):
			return nil
		case kind == "intent":
			return p.readIntent(f, name.Value, examples, get(item, "metadata"))
		}
		return p.readList(f, kind, name.Value, item)
	}
	if examples != nil {
		return f.place(item).Errorf("add intent:, synonym:, regex: or lookup:", "these examples belong to nothing")
	}
	return nil
}

// example is one example as written. In a list of them it has the nodes of its item and its text.
type example struct {
	text       string
	place      files.Place
	item, node *yaml.Node
}

// blockLines cuts a block of examples into lines, as Python's splitlines does.
func blockLines(block *yaml.Node) []string {
	return strings.Split(strings.Map(func(r rune) rune {
		if strings.ContainsRune("\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029", r) {
			return '\n'
		}
		return r
	}, resolve(block).Value), "\n")
}

func (f *dataFile) blockExamples(block *yaml.Node) (examples []example, err error) {
	place := f.place(block)
	if resolve(block).Kind != yaml.ScalarNode {
		return nil, place.Errorf("put | after examples:", "the examples are not a block of text")
	}
	for _, line := range blockLines(block) {
		if block.Style&yaml.LiteralStyle != 0 {
			place.Line++
		}
		if text, ok := strings.CutPrefix(line, "-"); ok {
			examples = append(examples, example{text: strings.Trim(text, padding), place: place})
		} else if rest := strings.TrimSpace(line); rest != "" && rest[0] != '#' {
			return nil, place.Errorf("start it with a dash in line with the others, or with # to make it a comment", "Rasa would skip the line %.60q", line)
		}
	}
	return examples, nil
}

func (f *dataFile) intentExamples(list *yaml.Node) (examples []example, err error) {
	if list.Kind != yaml.SequenceNode {
		return f.blockExamples(list)
	}
	for _, item := range list.Content {
		text := get(item, "text")
		if text == nil || resolve(text).Kind != yaml.ScalarNode {
			return nil, f.place(item).Errorf("put | after examples:, or write - text: before the example", "an example in a list has no text:")
		}
		examples = append(examples, example{strings.Trim(resolve(text).Value, padding), f.place(text), item, text})
	}
	return examples, nil
}

func (p *project) readIntent(f *dataFile, intent string, list, metadata *yaml.Node) error {
	examples, err := f.intentExamples(list)
	if err != nil {
		return err
	}
	f.intents = append(f.intents, list)
	var shared json.RawMessage
	if metadata != nil {
		if shared, err = f.toJSON(metadata); err != nil {
			return err
		}
	}
	for _, e := range examples {
		u, err := parseExample(e.place, e.text)
		if err != nil {
			return err
		}
		extra := nlu.JSONFields{}
		if shared != nil {
			extra[intentMetadata] = shared
		}
		if own := get(e.item, "metadata"); own != nil {
			if extra[exampleMetadata], err = f.toJSON(own); err != nil {
				return err
			}
		}
		u.Intent, u.Extra = intent, extra.Rest()
		p.data.Utterances = append(p.data.Utterances, u)
	}
	return nil
}

func (p *project) readList(f *dataFile, kind, name string, item *yaml.Node) error {
	block := get(item, "examples")
	examples, err := f.blockExamples(block)
	if err != nil || len(examples) == 0 {
		return err
	}
	var forms []string
	for _, e := range examples {
		forms = append(forms, e.text)
	}
	list := nlu.List{Name: name}
	switch kind {
	case "regex":
		p.data.Regexes = append(p.data.Regexes, nlu.Regex{Name: name, Patterns: forms})
		return nil
	case "synonym":
		// A user may say the value itself, unless it is an identifier.
		if !strings.Contains(name, "_") && !slices.Contains(forms, name) {
			forms = slices.Insert(forms, 0, name)
		}
		list.Entries = []nlu.Entry{{Value: name, Forms: forms}}
	case "lookup":
		list.Labels = []string{name}
		for _, form := range forms {
			list.Entries = append(list.Entries, nlu.Entry{Forms: []string{form}})
		}
	}
	p.data.Lists, f.lists = append(p.data.Lists, list), append(f.lists, item)
	return nil
}

// readPrompts reads a response's variations, or the buttons or cards of one. A prompt's ID is its
// path: utter_greet[0].buttons[1].title.
func (p *project) readPrompts(f *dataFile, id string, list *yaml.Node) {
	for i, item := range items(list) {
		for _, key := range []string{"text", "title", "subtitle", "payload"} {
			text := get(item, key)
			if text == nil || text.Kind != yaml.ScalarNode || strings.TrimSpace(text.Value) == "" || key == "payload" && !isSpoken(text.Value) {
				continue
			}
			prompt := nlu.Prompt{ID: fmt.Sprintf("%s[%d].%s", id, i, key), Text: text.Value, Place: f.place(text)}
			if p.prompts[prompt.ID] {
				prompt.ID += fmt.Sprintf("~%d", len(p.prompts))
			}
			p.prompts[prompt.ID] = true
			p.data.Prompts, f.prompts = append(p.data.Prompts, prompt), append(f.prompts, text)
		}
		for _, key := range []string{"buttons", "quick_replies", "elements"} {
			p.readPrompts(f, fmt.Sprintf("%s[%d].%s", id, i, key), get(item, key))
		}
	}
}

// isSpoken reports whether a button's payload is words that the parser will get, as if the user
// had typed them, and not an /intent, an address or an IDENTIFIER.
func isSpoken(payload string) bool {
	return !strings.ContainsAny(payload, "/_=") && strings.ContainsFunc(payload, func(r rune) bool { return unicode.IsLetter(r) && !unicode.IsUpper(r) })
}
