// The XML form is written with a line for each alternative.

package srgs

import (
	"bytes"
	"strings"
	"unicode"
)

var (
	textEscaper      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	attributeEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\n", "&#10;", "\t", "&#9;")
)

type xmlWriter struct{ bytes.Buffer }

func (d *Document) writeXML() []byte {
	var w xmlWriter
	w.WriteString(`<?xml version="1.0" encoding="UTF-8"?>` + "\n")
	attributes := []string{"xmlns", namespace}
	for _, declared := range d.namespaces {
		attributes = append(attributes, "xmlns:"+declared[0], declared[1])
	}
	w.open("grammar", ">", append(attributes,
		"version", "1.0", "xml:lang", d.Lang, "mode", d.Mode, "root", d.Root, "tag-format", d.TagFormat, "xml:base", d.Base)...)
	for _, lexicon := range d.Lexicons {
		w.newline(1).open("lexicon", "/>", "uri", lexicon.URI, "type", lexicon.Type)
	}
	for _, m := range d.Meta {
		key := "name"
		if m.HTTP {
			key = "http-equiv"
		}
		w.newline(1).open("meta", ` content="`+escape(attributeEscaper, m.Content)+`"/>`, key, m.Name)
	}
	for _, metadata := range d.Metadata {
		w.newline(1).WriteString(metadata)
	}
	for _, tag := range d.Tags {
		w.newline(1).leaf("tag", tag)
	}
	for _, r := range d.Rules {
		scope := ""
		if r.Public {
			scope = "public"
		}
		w.newline(0).newline(1).open("rule", ">", "id", r.Name, "scope", scope)
		for _, example := range r.Examples {
			w.newline(2).leaf("example", example)
		}
		if r.Body.Kind == Sequence && len(r.Body.Children) == 0 {
			w.newline(2).item(r.Body, 2)
		} else {
			w.newline(2).content(r.Body, 2)
		}
		w.newline(1).WriteString("</rule>")
	}
	w.WriteString("\n</grammar>\n")
	return w.Bytes()
}

// escape also blanks the characters that XML cannot hold in any way.
func escape(escaper *strings.Replacer, s string) string {
	return escaper.Replace(strings.Map(func(c rune) rune {
		if c < ' ' && c != '\n' && c != '\t' || c == 0xFFFE || c == 0xFFFF {
			return unicode.ReplacementChar
		}
		return c
	}, s))
}

func (w *xmlWriter) newline(depth int) *xmlWriter {
	w.WriteString("\n" + strings.Repeat("  ", depth))
	return w
}

// open writes a start tag with those of the name and value pairs that have a value.
func (w *xmlWriter) open(name, ending string, attributes ...string) {
	w.WriteString("<" + name)
	for i := 0; i < len(attributes); i += 2 {
		if attributes[i+1] != "" {
			w.WriteString(" " + attributes[i] + `="` + escape(attributeEscaper, attributes[i+1]) + `"`)
		}
	}
	w.WriteString(ending)
}

func (w *xmlWriter) leaf(name, content string, attributes ...string) {
	w.open(name, ">"+escape(textEscaper, content)+"</"+name+">", attributes...)
}

// content writes e as all that a rule or an item holds.
func (w *xmlWriter) content(e *Expansion, depth int) {
	if e.Kind != Sequence || e.Lang != "" {
		w.part(e, depth)
		return
	}
	for i, part := range e.Children {
		if i > 0 {
			w.WriteByte(' ')
		}
		w.part(part, depth)
	}
}

func (w *xmlWriter) part(e *Expansion, depth int) {
	switch {
	case e.Kind == Token && e.Lang == "" && !strings.ContainsAny(e.Text, ` "`):
		w.WriteString(escape(textEscaper, e.Text))
	case e.Kind == Token:
		w.leaf("token", e.Text, "xml:lang", e.Lang)
	case e.Kind == Choice:
		w.open("one-of", ">", "xml:lang", e.Lang)
		for _, alternative := range e.Children {
			w.newline(depth+1).item(alternative, depth+1, "weight", alternative.Weight)
		}
		w.newline(depth).WriteString("</one-of>")
	case e.Kind == Sequence || e.Kind == Repeat || e.Lang != "":
		w.item(e, depth)
	case e.Kind == Tag:
		w.leaf("tag", e.Text)
	case e.Kind == Special:
		w.open("ruleref", "/>", "special", e.Text)
	default:
		w.open("ruleref", "/>", "uri", e.Text, "type", e.Type)
	}
}

func (w *xmlWriter) item(e *Expansion, depth int, attributes ...string) {
	if e.Kind == Repeat && e.Lang == "" {
		e, attributes = e.Children[0], append(attributes, "repeat", e.counts(), "repeat-prob", e.Probability)
	}
	plain := *e
	plain.Lang = ""
	w.open("item", ">", append(attributes, "xml:lang", e.Lang)...)
	w.content(&plain, depth)
	w.WriteString("</item>")
}
