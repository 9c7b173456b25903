// The XML form. Package xml reads no DTD and knows only the five predefined entities, so nothing
// outside the file is opened or expanded. Elements and attributes of other namespaces are skipped,
// as section 5.4 of the specification allows.

package srgs

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
)

const (
	namespace    = "http://www.w3.org/2001/06/grammar"
	xmlNamespace = "http://www.w3.org/XML/1998/namespace"
)

var tokenPattern = regexp.MustCompile(`"[^"]*"?|[^\s\pZ"]+`)

type xmlReader struct {
	*Document
	source  string
	decoder *xml.Decoder
	line    int   // where the last token began
	offset  int64 // likewise
}

// element is a start tag, with its attributes in SRGS's and XML's own namespaces.
type element struct {
	name       string
	attributes map[string]string
	line       int
}

func (d *Document) readXML(source string) error {
	r := xmlReader{Document: d, source: source, decoder: xml.NewDecoder(strings.NewReader(source))}
	r.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for found := false; ; {
		token, err := r.next()
		if err == io.EOF && !found {
			return d.at(1).Errorf("add one", "there is no <grammar> element")
		} else if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if start, ok := token.(xml.StartElement); ok {
			if found || start.Name != (xml.Name{Space: namespace, Local: "grammar"}) {
				return d.at(r.line).Errorf(`put everything in one <grammar xmlns="`+namespace+`">`, "<%s> is not an SRGS grammar", start.Name.Local)
			}
			if err := r.grammar(start); err != nil {
				return err
			}
			found = true
		}
	}
}

func (r *xmlReader) next() (xml.Token, error) {
	r.line, _ = r.decoder.InputPos()
	r.offset = r.decoder.InputOffset()
	token, err := r.decoder.Token()
	if _, isComment := token.(xml.Comment); isComment {
		r.unkept = true
	}
	return token, r.explain(err)
}

func (r *xmlReader) explain(err error) error {
	if err == nil || err == io.EOF {
		return err
	}
	problem, remedy := err.Error(), "correct it"
	if syntax := new(xml.SyntaxError); errors.As(err, &syntax) {
		problem = syntax.Msg
	}
	if strings.Contains(problem, "entity") {
		remedy = "write & as &amp;, and write out the text of other entities, which Calque never expands"
	} else if strings.Contains(problem, "UTF-8") {
		remedy = "save the file as UTF-8, or declare its encoding on the first line"
	}
	line, _ := r.decoder.InputPos()
	return r.at(line).Errorf(remedy, "the XML is damaged: %s", problem)
}

func (r *xmlReader) element(start xml.StartElement) element {
	e := element{start.Name.Local, map[string]string{}, r.line}
	for _, a := range start.Attr {
		if a.Name.Space == "" || a.Name.Space == xmlNamespace {
			e.attributes[a.Name.Local] = a.Value
		} else if a.Name.Space != "xmlns" && a.Name.Local != "schemaLocation" {
			r.unkept = true
		}
	}
	return e
}

// content reads to the end of the open element. Without onText, only space may stand in it.
func (r *xmlReader) content(onElement func(element) error, onText func(string) error) error {
	var pending []byte // a comment or a CDATA section does not end a run of text
	for line := 0; ; {
		token, err := r.next()
		if err != nil {
			return err
		}
		start, opens := token.(xml.StartElement)
		_, closes := token.(xml.EndElement)
		if data, ok := token.(xml.CharData); ok {
			pending, line = append(pending, data...), cmp.Or(line, r.line)
		}
		if !opens && !closes {
			continue
		}
		inner := r.element(start)
		if r.line = line; onText != nil {
			err = onText(string(pending))
		} else if words := bytes.TrimSpace(pending); len(words) > 0 {
			line += bytes.Count(pending[:bytes.Index(pending, words)], []byte("\n"))
			err = r.at(line).Errorf("put it in a <rule> or an <item>", "the text %.40q is out of place", words)
		}
		if err != nil || closes {
			return err
		}
		if pending, line = nil, 0; start.Name.Space == namespace {
			err = onElement(inner)
		} else {
			r.unkept, err = true, r.explain(r.decoder.Skip())
		}
		if err != nil {
			return err
		}
	}
}

func (r *xmlReader) misplaced(e element) error {
	return r.at(e.line).Errorf("move it, or correct its name", "<%s> cannot stand here", e.name)
}

func (r *xmlReader) text() (content string, err error) {
	err = r.content(r.misplaced, func(s string) error { content += s; return nil })
	return content, err
}

func (r *xmlReader) grammar(start xml.StartElement) error {
	a := r.element(start).attributes
	if a["version"] != "1.0" {
		return r.at(r.line).Errorf(`give <grammar> version="1.0"`, "the SRGS version is missing or unknown")
	}
	r.Lang, r.Mode, r.Root, r.TagFormat, r.Base, r.rootLine = a["lang"], a["mode"], a["root"], a["tag-format"], a["base"], r.line
	for _, attribute := range start.Attr {
		if attribute.Name.Space == "xmlns" {
			r.namespaces = append(r.namespaces, [2]string{attribute.Name.Local, attribute.Value})
		}
	}
	return r.content(func(e element) error {
		switch a := e.attributes; e.name {
		case "rule":
			return r.rule(e)
		case "tag":
			script, err := r.text()
			r.Tags = append(r.Tags, script)
			return err
		case "metadata":
			from, err := r.offset, r.decoder.Skip()
			r.Metadata = append(r.Metadata, r.source[from:r.decoder.InputOffset()])
			return r.explain(err)
		case "lexicon":
			r.Lexicons = append(r.Lexicons, Lexicon{a["uri"], a["type"]})
		case "meta":
			r.Meta = append(r.Meta, Meta{cmp.Or(a["http-equiv"], a["name"]), a["content"], a["http-equiv"] != ""})
		default:
			return r.misplaced(e)
		}
		return r.content(r.misplaced, nil)
	}, nil)
}

func (r *xmlReader) rule(e element) error {
	scope := e.attributes["scope"]
	if scope != "" && scope != "public" && scope != "private" {
		return r.at(e.line).Errorf("use public or private", "the scope %q is unknown", scope)
	}
	rule := &Rule{Name: e.attributes["id"], Public: scope == "public", Line: e.line}
	parts, err := r.parts(rule, 0)
	if err == nil && len(parts) == 0 {
		err = r.at(e.line).Errorf(`put words in it, or <ruleref special="NULL"/>`, "rule %s is empty", rule.Name)
	}
	rule.Body, r.Rules = group(Sequence, e.line, parts), append(r.Rules, rule)
	return err
}

// parts reads the content of a rule or, if that is nil, of an item.
func (r *xmlReader) parts(rule *Rule, depth int) (parts []*Expansion, err error) {
	err = r.content(func(e element) error {
		if e.name == "example" && rule != nil {
			example, err := r.text()
			rule.Examples = append(rule.Examples, strings.Join(strings.Fields(example), " "))
			return err
		}
		part, err := r.expansion(e, depth)
		if err == nil {
			part.Weight, parts = "", append(parts, part) // a weight counts only among alternatives
		}
		return err
	}, func(run string) error {
		line, counted := r.line, 0
		for _, m := range tokenPattern.FindAllStringIndex(run, -1) {
			line, counted = line+strings.Count(run[counted:m[0]], "\n"), m[0]
			written := run[m[0]:m[1]]
			if strings.Count(written, `"`) == 1 {
				return r.at(line).Errorf("close it", "a double quote is never closed")
			}
			token, err := r.token(line, strings.Trim(written, `"`))
			if err != nil {
				return err
			}
			parts = append(parts, token)
		}
		return nil
	})
	return parts, err
}

func (r *xmlReader) expansion(e element, depth int) (x *Expansion, err error) {
	if depth > MaxDepth {
		return nil, r.tooDeep(e.line)
	}
	switch e.name {
	case "item":
		return r.item(e, depth)
	case "one-of":
		x, err = r.oneOf(e, depth)
	case "ruleref":
		x, err = r.reference(e)
	case "tag":
		x = &Expansion{Kind: Tag, Line: e.line}
		x.Text, err = r.text()
	case "token":
		var words string
		if words, err = r.text(); err == nil {
			x, err = r.token(e.line, words)
		}
	default:
		err = r.misplaced(e)
	}
	if err != nil {
		return nil, err
	}
	return x.in(e.attributes["lang"]), nil
}

func (r *xmlReader) item(e element, depth int) (*Expansion, error) {
	parts, err := r.parts(nil, depth+1)
	if err != nil {
		return nil, err
	}
	x := group(Sequence, e.line, parts).in(e.attributes["lang"])
	if counts, repeats := e.attributes["repeat"]; repeats {
		if x, err = r.repeat(e.line, x, counts, e.attributes["repeat-prob"]); err != nil {
			return nil, err
		}
	}
	x.Weight = strings.TrimSpace(e.attributes["weight"])
	return x, nil
}

func (r *xmlReader) oneOf(e element, depth int) (*Expansion, error) {
	var alternatives []*Expansion
	err := r.content(func(inner element) error {
		if inner.name != "item" {
			return r.at(inner.line).Errorf("put it in an <item>", "<%s> cannot stand in <one-of>", inner.name)
		}
		alternative, err := r.item(inner, depth)
		alternatives = append(alternatives, alternative)
		return err
	}, nil)
	if err != nil {
		return nil, err
	}
	if len(alternatives) == 0 {
		return nil, r.at(e.line).Errorf("put an <item> in it", "<one-of> is empty")
	}
	return group(Choice, e.line, alternatives), nil
}

func (r *xmlReader) reference(e element) (*Expansion, error) {
	uri, special := e.attributes["uri"], e.attributes["special"]
	x := &Expansion{Kind: Reference, Text: uri, Type: e.attributes["type"], Line: e.line}
	if uri == "" && isSpecial(special) {
		x.Kind, x.Text, x.Type = Special, special, ""
	} else if uri == "" || special != "" {
		return nil, r.at(e.line).Errorf(`give it either uri="#name" or special="NULL", "VOID" or "GARBAGE"`, "<ruleref> names no one rule")
	}
	return x, r.content(r.misplaced, nil)
}
