package files

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
)

// maxXMLDepth is the deepest nesting of elements that is read.
const maxXMLDepth = 100

// XMLFormat is a kind of XML file. No DTD is read and no declared entity is expanded.
type XMLFormat struct {
	Name   string
	Roots  []string // what its outer element may be called
	Remedy string   // how the user gets a good file
}

// Walk calls visit with each token of source, which errors call name. open names the elements
// around the token, outermost first; a tag is not inside its own element.
func (f XMLFormat) Walk(name string, source io.Reader, visit func(token xml.Token, open []string, place Place) error) error {
	decoder := xml.NewDecoder(source)
	// The text is already UTF-8, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	var open []string
	for rooted := false; ; {
		line, _ := decoder.InputPos()
		place := Place{name, line}
		token, err := decoder.Token()
		switch {
		case err == io.EOF && rooted:
			return nil
		case err != nil:
			return f.explain(name, err)
		}
		start, starts := token.(xml.StartElement)
		switch _, ends := token.(xml.EndElement); {
		case ends:
			open = open[:len(open)-1]
		case starts && len(open) == 0 && !slices.Contains(f.Roots, start.Name.Local):
			return place.Errorf(f.Remedy, "not %s: the outer element is <%s>", f.Name, start.Name.Local)
		case starts && len(open) >= maxXMLDepth:
			return place.Errorf(f.Remedy, "elements are nested deeper than the limit of %d", maxXMLDepth)
		}
		if err := visit(token, open, place); err != nil {
			return err
		}
		if starts {
			open, rooted = append(open, start.Name.Local), true
		}
	}
}

func (f XMLFormat) explain(name string, err error) error {
	var syntax *xml.SyntaxError
	switch {
	case err == io.EOF:
		return Place{Path: name}.Errorf(f.Remedy, "not %s: there is no <%s> element", f.Name, f.Roots[0])
	case !errors.As(err, &syntax):
		return Explain(name, err)
	}
	remedy := f.Remedy
	switch {
	case strings.Contains(syntax.Msg, "entity"):
		remedy = "declared entities are never expanded, so write the character itself, or &amp; for &"
	case strings.Contains(syntax.Msg, "UTF-8"):
		remedy = saveAsUTF8
	}
	return Place{name, syntax.Line}.Errorf(remedy, "not well-formed XML: %s", syntax.Msg)
}

// XMLAttribute returns the first value that an element gives an attribute, in any namespace, or "".
func XMLAttribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name && attribute.Value != "" {
			return attribute.Value
		}
	}
	return ""
}
