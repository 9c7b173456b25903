// ABNF has no escapes: a text is written between the delimiters that it does not hold.

package srgs

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
)

var bareToken = regexp.MustCompile(`^[\pL\pM\pN_.:-]+$`)

type abnfWriter struct {
	bytes.Buffer
	*Document
	line int // in the file that was read
	err  error
}

func (d *Document) writeABNF() ([]byte, error) {
	w := abnfWriter{Document: d}
	w.put("#ABNF 1.0 UTF-8;\n")
	for _, field := range [][2]string{{"language ", d.Lang}, {"mode ", d.Mode}, {"root $", d.Root}} {
		if field[1] != "" {
			w.put(field[0], field[1], ";\n")
		}
	}
	for _, field := range [][2]string{{"tag-format ", d.TagFormat}, {"base ", d.Base}} {
		if field[1] != "" {
			w.put(field[0], w.uri(field[1], ""), ";\n")
		}
	}
	for _, lexicon := range d.Lexicons {
		w.put("lexicon ", w.uri(lexicon.URI, lexicon.Type), ";\n")
	}
	for _, m := range d.Meta {
		keyword := "meta "
		if m.HTTP {
			keyword = "http-equiv "
		}
		w.put(keyword, w.quote(m.Name), " is ", w.quote(m.Content), ";\n")
	}
	for _, tag := range d.Tags {
		w.put(w.tag(tag), ";\n")
	}
	for _, r := range d.Rules {
		w.rule(r)
	}
	return w.Buffer.Bytes(), w.err
}

func (w *abnfWriter) put(pieces ...string) {
	for _, piece := range pieces {
		w.WriteString(piece)
	}
}

func (w *abnfWriter) enclose(opening, inside, closing string) string {
	if strings.Index(inside+closing, closing) < len(inside) {
		w.err = cmp.Or(w.err, w.at(w.line).Errorf("write the XML form", "ABNF cannot hold %s inside %q", closing, inside))
	}
	return opening + inside + closing
}

func (w *abnfWriter) quote(s string) string {
	if strings.Contains(s, `"`) {
		return w.enclose("'", s, "'")
	}
	return w.enclose(`"`, s, `"`)
}

func (w *abnfWriter) tag(s string) string {
	if strings.ContainsAny(s, "{}") {
		return w.enclose("{!{", s, "}!}")
	}
	return "{" + s + "}"
}

func (w *abnfWriter) uri(uri, mediaType string) string {
	if mediaType == "" {
		return w.enclose("<", uri, ">")
	}
	return w.enclose("<", uri, ">") + w.enclose("~<", mediaType, ">")
}

func (w *abnfWriter) rule(r *Rule) {
	w.put("\n")
	for _, example := range r.Examples {
		w.put(w.enclose("/** @example ", example+" ", "*/"), "\n")
	}
	if r.Public {
		w.put("public ")
	}
	w.put("$", r.Name, " = ")
	w.alternatives(r.Body, "\n  ")
	w.put(";\n")
}

// alternatives writes e where it needs no brackets. The outermost choice takes a line for each.
func (w *abnfWriter) alternatives(e *Expansion, space string) {
	if e.Kind != Choice || e.Lang != "" {
		w.sequence(e)
		return
	}
	for i, alternative := range e.Children {
		if i > 0 {
			w.put(space, "| ")
		}
		if alternative.Weight != "" {
			w.put("/", alternative.Weight, "/ ")
		}
		w.sequence(alternative)
	}
}

func (w *abnfWriter) sequence(e *Expansion) {
	if e.Kind != Sequence || e.Lang != "" || len(e.Children) == 0 {
		w.item(e)
		return
	}
	for i, part := range e.Children {
		if i > 0 {
			w.put(" ")
		}
		w.item(part)
	}
}

func (w *abnfWriter) item(e *Expansion) {
	w.line = e.Line
	switch {
	case e.Lang != "":
		plain := *e
		if plain.Lang = ""; e.Kind == Token {
			w.item(&plain)
		} else {
			w.bracket("(", &plain, ")")
		}
		w.put("!", e.Lang)
	case e.Kind == Token && bareToken.MatchString(e.Text):
		w.put(e.Text)
	case e.Kind == Token:
		w.put(w.enclose(`"`, e.Text, `"`))
	case e.Kind == Tag:
		w.put(w.tag(e.Text))
	case e.Kind == Special, e.Kind == Reference && e.Type == "" && strings.HasPrefix(e.Text, "#"):
		w.put("$", strings.TrimPrefix(e.Text, "#"))
	case e.Kind == Reference:
		w.put("$", w.uri(e.Text, e.Type))
	case e.Kind != Repeat:
		w.bracket("(", e, ")")
	case e.counts() == "0-1" && e.Probability == "":
		w.bracket("[", e.Children[0], "]")
	default:
		if body := e.Children[0]; body.Kind == Repeat || body.Lang != "" {
			w.bracket("(", body, ")")
		} else {
			w.item(body)
		}
		if w.put("<", e.counts()); e.Probability != "" {
			w.put(" /", e.Probability, "/")
		}
		w.put(">")
	}
}

func (w *abnfWriter) bracket(opening string, e *Expansion, closing string) {
	if w.put(opening); e.Kind != Sequence || len(e.Children) > 0 || e.Lang != "" {
		w.alternatives(e, " ")
	}
	w.put(closing)
}
