// Package dialogflow reads and writes the exports of Dialogflow ES and CX, a folder or a zip.
//
// Both editions have agent.json, which lists the languages, and a file for each intent and entity
// type, beside which lie its training phrases or entries, a file a language. A phrase is a list
// of parts, so there are no offsets. Messages of all languages share a list, each with its code.
package dialogflow

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

const agentFile = "agent.json"

// edition is what differs between ES and CX.
type edition struct {
	defaultKey, supportedKey string // in agent.json
	nameKey                  string // of an intent or an entity type
	phrasesKey, entriesKey   string // of the list in a language's file; "" if the file is the list
	languageKey              string // of a message
	entriesHaveLanguage      bool

	intentFile, entityFile, messageFile *regexp.Regexp
	// phrasesFile and entriesFile name the file that goes with an intent's or an entity type's.
	phrasesFile, entriesFile func(file, code string) string

	parameters func(r *platform.Reader, intent *jsontree.Node) []parameter
	readPhrase func(r *platform.Reader, in *intent, phrase *jsontree.Node, b *platform.Builder)
	newPhrase  func(in *intent, u nlu.Utterance, code string) *jsontree.Node
	kindOf     func(entity *jsontree.Node) entityKind
	makeMap    func(entity *jsontree.Node)
	// skeleton writes an agent without phrases or entries.
	skeleton func(plan *platform.Plan, code string) *adapter.Tree
}

type entityKind uint8

const (
	mapKind  entityKind = iota // values with synonyms
	listKind                   // values alone
	regexpKind
)

type parameter struct{ name, entityType string }

type intent struct {
	name, file string
	types      map[string]string // by parameter, without the @
}

// agent is an export that is being read or written.
type agent struct {
	*edition
	platform.Reader
}

func (e *edition) format(name string, detect func(*adapter.Tree) bool) *adapter.Format {
	open := func(tree *adapter.Tree) *agent { return &agent{e, platform.Reader{Tree: tree}} }
	return &adapter.Format{
		Name:   name,
		Layout: adapter.Folder,
		Holds:  adapter.Holds{Languages: true, Intents: true, Values: true, Roles: true, Words: true, Lists: true, Regexes: true, Prompts: true},
		Detect: detect,
		Languages: func(tree *adapter.Tree) (tags []string, err error) {
			a := open(tree)
			for _, code := range a.codes() {
				if tag := a.Tag(code); !slices.Contains(tags, tag) {
					tags = append(tags, tag)
				}
			}
			return tags, a.Err
		},
		Read: func(tree *adapter.Tree, lang string) (*nlu.Dataset, error) {
			a := open(tree)
			data, _ := a.read(a.code(lang))
			return data, a.Err
		},
		Port: func(tree *adapter.Tree, source, ported *nlu.Dataset) ([]adapter.Loss, error) {
			a := open(tree)
			losses := a.port(source.Lang, ported)
			return losses, a.Err
		},
		Create: func(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
			a := open(nil)
			losses := a.create(data)
			return a.Tree, losses, a.Err
		},
	}
}

// codes returns the agent's languages, its default first.
func (a *agent) codes() []*jsontree.Node {
	root := a.File(agentFile, jsontree.Object)
	a.Text(root, a.defaultKey)
	return append([]*jsontree.Node{root.Get(a.defaultKey)}, a.List(root, a.supportedKey, jsontree.String)...)
}

// code returns a language as the agent spells it, or "" if the agent lacks it.
func (a *agent) code(tag string) string {
	for _, code := range a.codes() {
		if a.Tag(code) == tag {
			return code.Text()
		}
	}
	return ""
}

var languageFile = regexp.MustCompile(`_(usersays|entries)_[A-Za-z0-9-]+\.json$`)

// files returns the names that match, but for those of one language's phrases or entries.
func (a *agent) files(pattern *regexp.Regexp) []string {
	return slices.DeleteFunc(a.Tree.Names(), func(name string) bool {
		return !pattern.MatchString(name) || languageFile.MatchString(name)
	})
}

// listFile is the file of one language's phrases or entries.
type listFile struct {
	name       string
	root, list *jsontree.Node
}

// list reads such a file, or starts one. Its name has the code as given, or else in lower case.
func (a *agent) list(nameOf func(file, code string) string, file, code, key string) listFile {
	f := listFile{name: nameOf(file, code)}
	if !a.Tree.Has(f.name) {
		f.name = nameOf(file, strings.ToLower(code))
	}
	kind := jsontree.Object
	if f.root = jsontree.NewObject(); key == "" {
		f.root, kind = jsontree.NewArray(), jsontree.Array
	}
	if a.Tree.Has(f.name) {
		f.root = a.File(f.name, kind)
	}
	if f.list = f.root; key != "" {
		a.Objects(f.root, key)
		f.list = platform.ListAt(f.root, key)
	}
	a.Items(f.list, jsontree.Object)
	return f
}

func (a *agent) save(f listFile) {
	if len(f.list.Items()) > 0 {
		a.Tree.Put(f.name, f.root.Bytes())
	}
}

// entrySyntax is that of a value, which is matched only through its synonyms.
func (a *agent) entrySyntax(code string) platform.EntrySyntax {
	return platform.EntrySyntax{
		Read: func(r *platform.Reader, item *jsontree.Node) nlu.Entry {
			entry := nlu.Entry{Value: r.Text(item, "value"), Forms: r.Strings(item, "synonyms")}
			if len(entry.Forms) == 0 {
				entry.Forms = []string{entry.Value}
			}
			return entry
		},
		New: func(value string) *jsontree.Node {
			item := jsontree.NewObject("value", value, "synonyms", []string{value})
			if a.entriesHaveLanguage {
				item.Set(a.languageKey, code)
			}
			return item
		},
		SetForms: func(item *jsontree.Node, entry nlu.Entry) { item.Set("synonyms", entry.Forms) },
	}
}

// reference is an entity type named in a template or a composite entity: @sys.geo-city:origin.
var reference = regexp.MustCompile(`\B@([A-Za-z](?:[\w.-]*\w)?)(?::([\w-]+))?`)

func isComposite(list nlu.List) bool {
	return slices.ContainsFunc(list.Entries, func(e nlu.Entry) bool { return slices.ContainsFunc(e.Forms, reference.MatchString) })
}

// read returns one language, and the intents with the types of all their parameters.
func (a *agent) read(code string) (*nlu.Dataset, []*intent) {
	data := &nlu.Dataset{}
	for _, file := range a.files(a.entityFile) {
		root := a.File(file, jsontree.Object)
		a.refuseInline(root, "entries")
		list := a.entrySyntax(code).ReadList(&a.Reader, a.Text(root, a.nameKey), a.list(a.entriesFile, file, code, a.entriesKey).list.Items())
		if a.kindOf(root) == regexpKind {
			regex := nlu.Regex{Name: list.Name}
			for _, entry := range list.Entries {
				regex.Patterns = append(regex.Patterns, entry.Value)
			}
			data.Regexes = append(data.Regexes, regex)
		} else if !isComposite(list) {
			data.Lists = append(data.Lists, list)
		}
	}
	slots := platform.NewSlots(code, data.Lists)
	var intents []*intent
	for _, file := range a.files(a.intentFile) {
		root := a.File(file, jsontree.Object)
		a.refuseInline(root, "userSays")
		in := &intent{a.Text(root, a.nameKey), file, map[string]string{}}
		for _, p := range a.parameters(&a.Reader, root) {
			in.types[p.name] = strings.TrimPrefix(p.entityType, "@")
			slots.Declare(p.name, in.types[p.name])
		}
		for _, phrase := range a.list(a.phrasesFile, file, code, a.phrasesKey).list.Items() {
			b := slots.Builder()
			a.readPhrase(&a.Reader, in, phrase, b)
			u := b.Utterance(in.name)
			u.Place = phrase.Place()
			data.Utterances = append(data.Utterances, u)
		}
		intents = append(intents, in)
	}
	data.Lists = slots.Lists()
	for _, file := range a.files(a.messageFile) {
		count := 0
		a.eachMessageList(a.File(file, jsontree.Object), func(list *jsontree.Node) {
			for _, message := range a.messagesIn(list, code) {
				for _, node := range spoken(message) {
					count++
					data.Prompts = append(data.Prompts, nlu.Prompt{ID: promptID(file, count), Text: node.Text(), Place: node.Place()})
				}
			}
		})
	}
	return data, intents
}

// refuseInline stops at the export format of before agents had several languages.
func (a *agent) refuseInline(root *jsontree.Node, key string) {
	if len(root.Get(key).Items()) > 0 {
		a.Fail(root.Get(key).Place().Errorf("restore the agent in Dialogflow, and export it again", "%q is from an old export format, without languages", key))
	}
}

func promptID(file string, number int) string {
	return fmt.Sprint(strings.TrimSuffix(file, ".json"), "#", number)
}

// languageOf returns the code of a message, which a conditional case holds one level down.
func (a *agent) languageOf(item *jsontree.Node) string {
	return cmp.Or(item.Get(a.languageKey), item.Get("message", a.languageKey)).Text()
}

// isOpaque reports whether a member holds the user's own JSON.
func isOpaque(n *jsontree.Node) bool {
	return n.Key() == "payload" || n.Key() == "metadata" || n.Key() == "setParameterActions"
}

// eachMessageList visits the outermost lists whose items have a language.
func (a *agent) eachMessageList(n *jsontree.Node, visit func(list *jsontree.Node)) {
	if slices.ContainsFunc(n.Items(), func(item *jsontree.Node) bool { return a.languageOf(item) != "" }) {
		visit(n)
		return
	}
	for _, child := range slices.Concat(n.Items(), n.Members()) {
		if !isOpaque(child) {
			a.eachMessageList(child, visit)
		}
	}
}

func (a *agent) messagesIn(list *jsontree.Node, code string) []*jsontree.Node {
	return slices.DeleteFunc(slices.Clone(list.Items()), func(item *jsontree.Node) bool { return !strings.EqualFold(a.languageOf(item), code) })
}

// spokenKeys hold what a user hears or reads, in a plain message, a card, a list or a chip.
var spokenKeys = []string{
	"speech", "text", "ssml", "textToSpeech", "displayText", "title", "subtitle", "formattedText", "description",
	"replies", "destinationName", "accessibilityText", "footer", "header", "value",
}

// spoken returns the strings of a message that are not blank.
func spoken(message *jsontree.Node) (nodes []*jsontree.Node) {
	var visit func(n *jsontree.Node, key string)
	visit = func(n *jsontree.Node, key string) {
		if n.Kind() == jsontree.String && slices.Contains(spokenKeys, key) && strings.TrimSpace(n.Text()) != "" {
			nodes = append(nodes, n)
		}
		for _, item := range n.Items() {
			visit(item, key)
		}
		for _, member := range n.Members() {
			if !isOpaque(member) {
				visit(member, member.Key())
			}
		}
	}
	visit(message, "")
	return nodes
}
