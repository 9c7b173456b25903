package srgs

import (
	"bytes"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format"
	"calque/nlu/format/adapter"
	"calque/text"
)

func init() { format.Register(XML, ABNF) }

// XML and ABNF are the two forms as dataset formats.
var (
	XML  = newFormat("srgs-xml", "srgs-abnf", ".grxml", xmlStart, true)
	ABNF = newFormat("srgs-abnf", "srgs-xml", ".gram", abnfStart, false)

	xmlStart  = regexp.MustCompile(`(?s)^\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*<(?:!DOCTYPE\s+|\w+:)?grammar\b`)
	abnfStart = regexp.MustCompile(`^\s*#ABNF`)
)

// Detect reports whether a file is a grammar, by its name or by how its content begins.
func Detect(path string, content []byte) bool {
	head, _ := io.ReadAll(io.LimitReader(files.Decode(bytes.NewReader(content)), 64<<10))
	_, named := FormOf(path)
	return named || xmlStart.Match(head) || abnfStart.Match(head)
}

// FormOf returns the form that a file's name asks for, if it asks for one.
func FormOf(path string) (isXML, named bool) {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	isXML = slices.Contains(XML.Extensions, extension)
	return isXML, isXML || slices.Contains(ABNF.Extensions, extension)
}

func newFormat(name, twin, extension string, start *regexp.Regexp, isXML bool) *adapter.Format {
	return &adapter.Format{
		Name: name, Extensions: []string{extension}, Twin: twin,
		Holds: adapter.Holds{Intents: true, Values: true, Roles: true, Groups: true, Words: true, Lists: true},
		Detect: func(tree *adapter.Tree) bool {
			head := tree.LoneHead()
			return start.MatchString(head) || tree.HasExtension(extension) && head != "" && !xmlStart.MatchString(head) && !abnfStart.MatchString(head)
		},
		Languages: languages,
		Read: func(tree *adapter.Tree, _ string) (*nlu.Dataset, error) {
			p, err := planOf(tree)
			if err != nil {
				return nil, err
			}
			return p.dataset, nil
		},
		Port: func(tree *adapter.Tree, source, ported *nlu.Dataset) ([]adapter.Loss, error) {
			p, err := planOf(tree)
			if err != nil {
				return nil, err
			}
			d, losses := p.port(source, ported)
			return losses, store(tree, d)
		},
		FromTwin: func(tree *adapter.Tree) error {
			d, err := parseTree(tree)
			if err != nil {
				return err
			}
			d.IsXML = isXML
			return store(tree, d)
		},
	}
}

func parseTree(tree *adapter.Tree) (*Document, error) {
	name, lone := tree.Lone()
	if !lone {
		return nil, files.Place{Path: tree.Path}.Errorf("name one file", "holds several files, but a grammar is a single one")
	}
	content, err := tree.Bytes(name)
	if err != nil {
		return nil, err
	}
	return Parse(tree.Path, content)
}

func languages(tree *adapter.Tree) ([]string, error) {
	d, err := parseTree(tree)
	if err != nil || d.Mode == "dtmf" {
		return nil, err
	}
	tag, err := text.ParseTag(d.Lang)
	return []string{tag}, err
}

func planOf(tree *adapter.Tree) (*plan, error) {
	d, err := parseTree(tree)
	if err == nil {
		err = d.link(true)
	}
	if err != nil {
		return nil, err
	}
	return newPlan(d)
}

func store(tree *adapter.Tree, d *Document) error {
	content, err := d.Bytes()
	name, _ := tree.Lone()
	tree.Put(name, content)
	return err
}
