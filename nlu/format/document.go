package format

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"
	"strconv"
	"strings"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/text"
)

// Options tell Load how to read. The zero value detects the format.
type Options struct {
	Format string    // a format's name
	Stdin  io.Reader // what the path "-" reads, if not the process's standard input
}

// Document is an export as it was read, with all its languages. It never changes.
type Document struct {
	Format    *Format
	tree      *adapter.Tree
	languages []string
}

// Load opens a file, a folder, a zip or a .gz.
func Load(path string, options Options) (*Document, error) {
	var tree *adapter.Tree
	var err error
	if path == "-" && options.Stdin != nil {
		tree, err = adapter.ReadTree("standard input", options.Stdin)
	} else {
		tree, err = adapter.LoadTree(path)
	}
	if err != nil {
		return nil, err
	}
	return Open(tree, options.Format)
}

// Open is Load for files that are in memory. An empty name detects the format.
func Open(tree *adapter.Tree, name string) (doc *Document, err error) {
	if head := strings.TrimSpace(tree.LoneHead()); strings.Contains(head, "\r") && !strings.Contains(head, "\n") {
		return nil, files.Place{Path: tree.Path}.Errorf("save it with LF or CRLF line endings", "its lines end in a bare CR")
	}
	doc = &Document{tree: tree}
	if name == "" {
		doc.Format, err = detect(tree)
	} else {
		doc.Format, err = Named(name)
	}
	if err == nil && doc.Format.Languages != nil {
		doc.languages, err = doc.Format.Languages(tree)
	}
	if err != nil {
		return nil, err
	}
	return doc, nil
}

// Read returns one language of the dataset at path, as Document.Dataset does.
func Read(path, lang string) (*nlu.Dataset, error) {
	doc, err := Load(path, Options{})
	if err != nil {
		return nil, err
	}
	return doc.Dataset(lang)
}

// Files returns a copy of the document's files.
func (d *Document) Files() *adapter.Tree { return d.tree.Clone() }

// Languages returns the document's BCP 47 tags, its default first, or none if it does not say.
func (d *Document) Languages() []string { return slices.Clone(d.languages) }

// Language returns the document's tag that lang stands for, if any: itself, or else en-US for en,
// or en for en-US. Another region never matches.
func (d *Document) Language(lang string) (tag string, found bool) {
	for _, matches := range []func(string) bool{
		func(tag string) bool { return strings.EqualFold(tag, lang) },
		func(tag string) bool { return text.BaseLanguage(tag) == lang || tag == text.BaseLanguage(lang) },
	} {
		if i := slices.IndexFunc(d.languages, matches); i >= 0 {
			return d.languages[i], true
		}
	}
	return "", false
}

// Dataset returns a fresh copy of one language, or of the default one if lang is "". A document
// that does not say its language is taken to be in lang. Each utterance has passed Check, and has
// a Place and an ID that is unique and stays the same when other examples come and go.
func (d *Document) Dataset(lang string) (*nlu.Dataset, error) {
	tag, found := d.Language(lang)
	if len(d.languages) > 0 && !found {
		if lang != "" {
			return nil, files.Place{Path: d.tree.Path}.Errorf("name one that it has: "+strings.Join(d.languages, ", "), "has no language %s", lang)
		}
		tag = d.languages[0]
	}
	data, err := d.Format.Read(d.tree, tag)
	if err != nil {
		return nil, err
	}
	data.Lang = cmp.Or(tag, lang)
	for i := range data.Utterances {
		if err := data.Utterances[i].Check(); err != nil {
			return nil, err
		}
	}
	assignIDs(data.Utterances)
	return data, nil
}

// assignIDs names an example without an ID after its intent and text, and numbers the repeats of
// an ID: 7, 7~2, 7~3.
func assignIDs(utterances []nlu.Utterance) {
	uses := make(map[string]int, len(utterances))
	for i := range utterances {
		u := &utterances[i]
		if u.ID == "" {
			sum := sha256.Sum256([]byte(u.Intent + "\x00" + u.Text))
			u.ID = hex.EncodeToString(sum[:5])
		}
		for base := u.ID; uses[u.ID] > 0; {
			uses[base]++
			u.ID = base + "~" + strconv.Itoa(uses[base])
		}
		uses[u.ID]++
	}
}

// Port returns a new document in the same format that holds ported, whose Lang is the target and
// whose examples name their Source in the language from. An export of several languages gains
// one, and keeps what it had in it. Any other becomes the target language's.
func (d *Document) Port(from string, ported *nlu.Dataset) (*Document, []Loss, error) {
	if d.Format.Port == nil {
		return Create(d.Format, ported)
	}
	source, err := d.Dataset(from)
	if err != nil {
		return nil, nil, err
	}
	fitted, losses := d.Format.Holds.FitWords(ported)
	if tag, found := d.Language(ported.Lang); found {
		fitted.Lang = tag
	}
	tree := d.tree.Clone()
	more, err := d.Format.Port(tree, source, fitted)
	if err != nil {
		return nil, nil, err
	}
	doc, err := Open(tree, d.Format.Name)
	return doc, append(losses, more...), err
}

// Create returns a document that holds data, and what its format could not hold.
func Create(f *Format, data *nlu.Dataset) (*Document, []Loss, error) {
	if f.Create == nil {
		return nil, nil, notCreated(f)
	}
	fitted, losses := f.Holds.Fit(data)
	fitted.Lang = cmp.Or(fitted.Lang, "en")
	tree, more, err := f.Create(fitted)
	if err != nil {
		return nil, nil, err
	}
	doc, err := Open(tree, f.Name)
	return doc, append(losses, more...), err
}
