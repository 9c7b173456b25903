// An ontology file is YAML, in which every key may be left out:
//
//	concepts:
//	  AIRPORT:
//	    closed: true
//	    translate: false
//	    kind: none
//	    roles: [origin]
//	    promotions: [LOCATION]
//	    values:
//	      - Orly                    a form that stands for itself
//	      - YUL: [dorval, trudeau]  a canonical value and its forms
//	synonyms:                       values that belong to no concept
//	  - savings: [pink pig]
//
// Scalars are read as typed, so yes and 007 stay strings. The reader follows this fixed shape and
// refuses aliases, so its work is linear in the file's size.

package nlu

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"calque/internal/files"
	"calque/text"
)

// MaxOntologyBytes is the size of the largest ontology file.
const MaxOntologyBytes = 32 << 20

const noKind = "none"

var yamlErrorLine = regexp.MustCompile(`^(?s)(?:yaml: )?(?:line (\d+): )?(.*)`)

// OntologyFile is what a user's file says. Ontology.Overlay applies it.
type OntologyFile struct {
	concepts []conceptEdit
	synonyms map[string]Form
}

// conceptEdit is one concept of a file. A nil field was left out.
type conceptEdit struct {
	label             string
	place             files.Place
	closed, translate *bool
	kind              *ValueKind
	roles, promotions []string
	forms             map[string]Form
}

// ReadOntology reads an ontology file, which may be partial.
func ReadOntology(path string) (*OntologyFile, error) {
	content, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	return parseOntology(path, content)
}

// Overlay lays a user's file over o. Each setting that the file gives replaces the inferred one,
// and its values join the known ones. The warnings name the concepts that neither the data nor a
// promotion uses, which may be misspelled. A nil file changes nothing.
func (o *Ontology) Overlay(file *OntologyFile) (warnings []error) {
	if file == nil {
		return nil
	}
	promoted := map[string]bool{}
	for _, edit := range file.concepts {
		for _, label := range edit.promotions {
			promoted[label] = true
		}
	}
	for _, edit := range file.concepts {
		if o.Concepts[edit.label] == nil && !promoted[edit.label] {
			warnings = append(warnings, edit.place.Errorf("check its spelling", "the data has no concept %q", edit.label))
		}
	}
	for label := range promoted {
		o.concept(label)
	}
	o.addSynonyms(file.synonyms)
	for _, edit := range file.concepts {
		edit.apply(o.concept(edit.label))
	}
	return warnings
}

// addSynonyms also gives each new synonym to the concepts that know its form or its value.
func (o *Ontology) addSynonyms(synonyms map[string]Form) {
	if len(synonyms) == 0 {
		return
	}
	owners := o.owners()
	for key, synonym := range synonyms {
		if o.Synonyms[key] == synonym.Value {
			continue
		}
		o.Synonyms[key] = synonym.Value
		for _, concept := range slices.Concat(owners[key], owners[text.Key(synonym.Value)]) {
			concept.setForm(key, synonym)
		}
	}
}

func (e conceptEdit) apply(c *Concept) {
	if e.closed != nil {
		c.Closed = *e.closed
	}
	if e.translate != nil {
		c.Verbatim = !*e.translate
	}
	if e.kind != nil {
		c.Kind = *e.kind
	}
	if e.roles != nil {
		c.Roles = slices.Clone(e.roles)
	}
	if e.promotions != nil {
		c.Promotions = slices.Clone(e.promotions)
	}
	for key, form := range e.forms {
		c.setForm(key, form)
	}
}

func (c *Concept) setForm(key string, form Form) {
	form.Count = c.Forms[key].Count
	c.Forms[key] = form
}

// ontologyReader keeps the first error, and then reads every node as empty.
type ontologyReader struct {
	path string
	err  error
}

func parseOntology(path string, content []byte) (*OntologyFile, error) {
	if len(content) > MaxOntologyBytes {
		return nil, files.Place{Path: path}.Errorf("keep only what you changed", "larger than the limit of %d MB", MaxOntologyBytes>>20)
	}
	r, file := ontologyReader{path: path}, new(OntologyFile)
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	var document, second yaml.Node
	err := decoder.Decode(&document)
	if err == nil {
		err = decoder.Decode(&second)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		parts := yamlErrorLine.FindStringSubmatch(err.Error())
		line, _ := strconv.Atoi(parts[1])
		return nil, files.Place{Path: path, Line: line}.Errorf("check the indentation and quotes", "not valid YAML (%s)", parts[2])
	}
	if len(second.Content) > 0 && !isBlank(second.Content[0]) {
		r.fail(&second, "remove the --- line", "a second YAML document starts")
	}
	if len(document.Content) == 0 {
		return nil, files.Place{Path: path}.Errorf("write one with calque ontology", "the ontology is empty")
	}
	for pair := range r.pairs(document.Content[0], "keys such as concepts:") {
		switch key, value := pair[0], pair[1]; key.Value {
		case "concepts":
			for pair := range r.pairs(value, "a label and a colon for each concept") {
				file.concepts = append(file.concepts, r.concept(pair[0], pair[1]))
			}
		case "synonyms":
			file.synonyms = r.values(value)
		default:
			r.fail(key, "use concepts or synonyms", "unknown key %q", key.Value)
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	return file, nil
}

func (r *ontologyReader) concept(label, settings *yaml.Node) conceptEdit {
	edit := conceptEdit{label: label.Value, place: files.Place{Path: r.path, Line: label.Line}}
	for pair := range r.pairs(settings, "settings such as closed: true") {
		switch key, value := pair[0], pair[1]; key.Value {
		case "closed":
			edit.closed = r.flag(value)
		case "translate":
			edit.translate = r.flag(value)
		case "kind":
			edit.kind = r.kind(value)
		case "roles":
			edit.roles = r.names(value)
		case "promotions":
			edit.promotions = r.names(value)
		case "values":
			edit.forms = r.values(value)
		default:
			r.fail(key, "use closed, translate, kind, roles, promotions or values", "unknown key %q in the concept %q", key.Value, label.Value)
		}
	}
	return edit
}

func (r *ontologyReader) values(list *yaml.Node) map[string]Form {
	forms := map[string]Form{}
	add := func(n *yaml.Node, value string) {
		form := Form{Text: r.scalar(n), Value: value}
		key := text.Key(form.Text)
		if old, listed := forms[key]; listed && old.Value != value {
			r.fail(n, "keep it under one value", "the form %q is listed twice", form.Text)
		} else if !listed {
			forms[key] = form
		}
	}
	for _, item := range r.items(list) {
		if item.Kind != yaml.MappingNode {
			add(item, "")
			continue
		}
		for pair := range r.pairs(item, "a value and its forms") {
			value, listed := pair[0], r.items(pair[1])
			if len(listed) == 0 {
				add(value, value.Value)
			}
			for _, form := range listed {
				add(form, value.Value)
			}
		}
	}
	return forms
}

func (r *ontologyReader) names(list *yaml.Node) []string {
	names := []string{}
	for _, item := range r.items(list) {
		names = append(names, r.scalar(item))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *ontologyReader) kind(n *yaml.Node) *ValueKind {
	kind := ValueKind(text.Normalize(r.scalar(n)))
	if kind == noKind {
		kind = ""
	} else if !slices.Contains(ValueKinds, kind) {
		r.fail(n, "use "+kindNames(), "unknown kind %q", kind)
	}
	return &kind
}

func kindNames() string {
	var names strings.Builder
	for _, kind := range ValueKinds {
		fmt.Fprintf(&names, "%s, ", kind)
	}
	return names.String() + "or " + noKind
}

func (r *ontologyReader) flag(n *yaml.Node) *bool {
	word := strings.ToLower(r.scalar(n))
	set := word == "true" || word == "yes"
	if !set && word != "false" && word != "no" {
		r.fail(n, "use true or false", "%q is not a truth value", n.Value)
	}
	return &set
}

// pairs yields the keys and values of a mapping, whose keys must be distinct texts.
func (r *ontologyReader) pairs(n *yaml.Node, wanted string) iter.Seq[[]*yaml.Node] {
	var content []*yaml.Node
	if !isBlank(n) && r.is(n, yaml.MappingNode, wanted) {
		content = n.Content
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(content, 2) {
		if seen[r.scalar(pair[0])] {
			r.fail(pair[0], "merge the two", "the key %q is repeated", pair[0].Value)
		}
		seen[pair[0].Value] = true
	}
	return slices.Chunk(content, 2)
}

// items returns the items of a list. A lone text is a list of one.
func (r *ontologyReader) items(n *yaml.Node) []*yaml.Node {
	switch {
	case isBlank(n):
		return nil
	case n.Kind == yaml.ScalarNode:
		return []*yaml.Node{n}
	case r.is(n, yaml.SequenceNode, "a list, with a dash before each item"):
		return n.Content
	}
	return nil
}

func (r *ontologyReader) scalar(n *yaml.Node) string {
	if r.is(n, yaml.ScalarNode, "a text, in quotes if it holds brackets or a colon") && n.Value == "" {
		r.fail(n, "fill it in or remove it", "a text is missing")
	}
	return n.Value
}

func (r *ontologyReader) is(n *yaml.Node, kind yaml.Kind, wanted string) bool {
	if n.Kind == yaml.AliasNode {
		r.fail(n, "write its content out, or quote the text", "the alias *%s is not allowed", n.Value)
	} else if n.Kind != kind {
		r.fail(n, "write "+wanted, "this does not fit an ontology")
	}
	return r.err == nil
}

func (r *ontologyReader) fail(n *yaml.Node, remedy, problem string, args ...any) {
	if r.err == nil {
		r.err = files.Place{Path: r.path, Line: n.Line}.Errorf(remedy, problem, args...)
	}
}

func isBlank(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Value == "" }
