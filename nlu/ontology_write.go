// The ontology file is written in sorted order, one value a line and with no counts, so that two
// versions of it differ only where the application does.

package nlu

import (
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const ontologyHeader = `# The concepts of an application. Edit this file, and give it to port or train with --ontology.
# Whatever you leave out is inferred from the data.
#
#   closed      true if the back end expects one of the values, in any language
#   translate   false for words that a port must copy, such as brand names
#   kind        a built-in grammar: %s
#   roles       the parts that the concept may play, such as origin
#   promotions  the concepts that may wrap this one, which parse --expect follows
#   values      a form that stands for itself, or a canonical value and its forms

concepts:`

// plainYAML matches the texts that no version of YAML takes for anything else, even in brackets,
// but for the few words of specialYAML.
var (
	plainYAML   = regexp.MustCompile(`^\pL(?:[\pL\pM\pN _./'’-]*[\pL\pM\pN_.])?$`)
	specialYAML = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// maxYAMLKey is the length past which YAML needs a key to be marked with a question mark.
const maxYAMLKey = 1000

// WriteYAML writes the file that ReadOntology reads. Of an open concept's forms, it lists only
// those with a canonical value.
func (o *Ontology) WriteYAML(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, ontologyHeader, kindNames())
	for _, label := range slices.Sorted(maps.Keys(o.Concepts)) {
		c := o.Concepts[label]
		fmt.Fprintf(&b, "\n  %s\n    closed: %t\n    translate: %t\n", yamlKey(label, "  "), c.Closed, !c.Verbatim)
		if c.Kind != "" {
			fmt.Fprintf(&b, "    kind: %s\n", c.Kind)
		}
		if len(c.Roles) > 0 {
			fmt.Fprintf(&b, "    roles: %s\n", yamlList(c.Roles))
		}
		if len(c.Promotions) > 0 {
			fmt.Fprintf(&b, "    promotions: %s\n", yamlList(c.Promotions))
		}
		byValue := map[string][]string{}
		for _, form := range c.Forms {
			if form.Text != "" && (c.Closed || form.Value != "") {
				byValue[form.Value] = append(byValue[form.Value], form.Text)
			}
		}
		writeValues(&b, "    values:\n", "      ", byValue)
	}
	byValue := map[string][]string{}
	owners := o.owners()
	for key, value := range o.Synonyms {
		if key != "" && !slices.ContainsFunc(owners[key], func(c *Concept) bool { return c.Forms[key].Value != "" }) {
			byValue[value] = append(byValue[value], key)
		}
	}
	writeValues(&b, "\nsynonyms:\n", "  ", byValue)
	_, err := io.WriteString(w, b.String())
	return err
}

// writeValues lists forms by their canonical value, which is "" for those that have none.
func writeValues(b *strings.Builder, heading, indent string, byValue map[string][]string) {
	if len(byValue) > 0 {
		b.WriteString(heading)
	}
	for _, value := range slices.Sorted(maps.Keys(byValue)) {
		forms := slices.Sorted(slices.Values(byValue[value]))
		if value != "" {
			fmt.Fprintf(b, "%s- %s %s\n", indent, yamlKey(value, indent+"  "), yamlList(forms))
			continue
		}
		for _, form := range forms {
			fmt.Fprintf(b, "%s- %s\n", indent, yamlText(form))
		}
	}
}

func yamlKey(key, indent string) string {
	if key = yamlText(key); len(key) > maxYAMLKey {
		return "? " + key + "\n" + indent + ":"
	}
	return key + ":"
}

func yamlList(texts []string) string {
	items := make([]string, len(texts))
	for i, s := range texts {
		items[i] = yamlText(s)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func yamlText(s string) string {
	if plainYAML.MatchString(s) && !specialYAML.MatchString(s) {
		return s
	}
	return strconv.QuoteToGraphic(s)
}
