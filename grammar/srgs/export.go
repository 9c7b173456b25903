// Export writes an induced grammar as SRGS with SISR tags, whose result on any platform is
//
//	{intent: "fly", concepts: [{label: "city", role: "to", text: "Nice", value: "NCE", concepts: []}]}
//
// A weight is the odds of its alternative against skipping its words. Two meta properties let Calque
// load the file as the model that it was: one marks it as induced, so that weights compare across
// choices and GARBAGE is one word, and one holds the intent classifier, which SRGS cannot express.

package srgs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/gob"
	"errors"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"calque/grammar"
	"calque/nlu/intent"
	"calque/text"
)

const (
	inducedMeta = "calque.induced"
	cuesMeta    = "calque.classifier"

	addConcept = "addConcept"
	merge      = "merge"
	functions  = `
function addConcept(out, inner, text, label, role, group) {
  var concept = {label: label, role: role, group: group, text: text, value: inner._value, concepts: inner.concepts};
  out.concepts = (out.concepts || []).concat([concept]);
}
function merge(out, inner) {
  if (inner.intent) out.intent = inner.intent;
  if (inner._value) out._value = inner._value;
  if (inner.concepts) out.concepts = (out.concepts || []).concat(inner.concepts);
}
`
	weightDigits = 10
)

var notInName = regexp.MustCompile(`[^\pL\pN_]+`)

// cues is an intent classifier, with the rule that each of its classes names.
type cues struct {
	Classifier *intent.Classifier
	Rules      []string
}

type exporter struct {
	*Document
	grammar    *grammar.Grammar
	names      map[string]string // of the grammar's rules, in the document
	taken      map[string]int
	meaningful map[string]bool
	err        error
}

// Export returns a document that parses as an induced grammar does.
func Export(g *grammar.Grammar, lang string) (*Document, error) {
	x := exporter{
		Document: &Document{Lang: lang, Mode: "voice", TagFormat: scriptFormat, Tags: []string{functions}, Meta: []Meta{{Name: inducedMeta, Content: "1"}}},
		grammar:  g, names: map[string]string{}, taken: map[string]int{"NULL": 1, "VOID": 1, "GARBAGE": 1}, meaningful: map[string]bool{},
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(g.Rules)), func(name string) bool { return name == g.Root })
	order := append([]string{g.Root}, others...)
	for _, name := range order {
		x.names[name] = x.newRule(name).Name
	}
	for i, name := range order {
		body := x.part(g.Rules[name])
		x.Rules[i].Body = body
	}
	x.Root, x.Rules[0].Public = x.names[g.Root], true
	if g.Cues != nil {
		x.storeCues()
	}
	if x.err != nil {
		return nil, x.err
	}
	return x.Document, x.check()
}

func (x *exporter) newRule(wanted string) *Rule {
	base := notInName.ReplaceAllString(wanted, "_")
	if !ruleName.MatchString(base) {
		base = "_" + base
	}
	name := base
	for x.taken[name] > 0 {
		x.taken[base]++
		name = base + "_" + strconv.Itoa(x.taken[base])
	}
	x.taken[name], x.Rules = 1, append(x.Rules, &Rule{Name: name})
	return x.Rules[len(x.Rules)-1]
}

// part is an alternative on its own: only a choice can hold a weight.
func (x *exporter) part(n *grammar.Node) *Expansion {
	return group(Choice, 0, []*Expansion{x.alternative(n)})
}

func (x *exporter) alternative(n *grammar.Node) *Expansion {
	e := x.expansion(n)
	if n.Cost > 0 {
		e.Weight = formatNumber(number(strconv.FormatFloat(math.Exp(e.skipCost()-n.Cost), 'g', weightDigits, 64)))
	}
	return e
}

// skipCost is the cost of skipping the words that e holds outside choices, repeats and rules.
func (e *Expansion) skipCost() (cost float64) {
	switch {
	case e.Kind == Token:
		return float64(len(text.Words(e.Text))) * grammar.WildcardCost
	case e.Kind == Special && e.Text == "GARBAGE":
		return grammar.WildcardCost
	case e.Kind == Sequence:
		for _, part := range e.Children {
			cost += part.skipCost()
		}
	}
	return cost
}

func (x *exporter) expansion(n *grammar.Node) *Expansion {
	var parts []*Expansion
	switch n.Kind {
	case grammar.KindWords:
		parts = tokens(n.Text)
	case grammar.KindSequence:
		for _, child := range n.Children {
			parts = append(parts, x.part(child))
		}
	case grammar.KindChoice:
		if len(n.Children) == 0 {
			return &Expansion{Kind: Special, Text: "VOID"}
		}
		for _, child := range n.Children {
			parts = append(parts, x.alternative(child))
		}
		return group(Choice, 0, parts)
	case grammar.KindRepeat:
		return &Expansion{Kind: Repeat, Children: []*Expansion{x.part(n.Children[0])}, Min: n.Min, Max: n.Max}
	case grammar.KindWildcard:
		return &Expansion{Kind: Special, Text: "GARBAGE"}
	case grammar.KindRef:
		if parts = []*Expansion{referenceTo(x.names[n.Text])}; x.means(n) {
			parts = append(parts, tag(merge+"(out, rules.latest())"))
		}
	case grammar.KindConcept:
		parts = x.concept(*n.Tag, n.Children[0])
	}
	return sequence(parts...)
}

func (x *exporter) concept(t grammar.Tag, body *grammar.Node) (parts []*Expansion) {
	if t.Inherits {
		x.err = errors.New("a concept that inherits its value cannot be exported; save a model file instead")
	}
	if t.Label == "" {
		if parts = append(parts, x.part(body)); t.Value != "" {
			parts = append(parts, tag("out."+valueField+"="+quote(t.Value)))
		}
	} else {
		name := x.names[body.Text]
		if body.Kind != grammar.KindRef || body.Cost > 0 || t.Value != "" {
			r := x.newRule("words." + t.Label)
			r.Body, name = sequence(x.concept(grammar.Tag{Value: t.Value}, body)...), r.Name
		}
		arguments := quote(t.Label) + ", " + quote(t.Role) + ", " + quote(t.Group)
		for strings.HasSuffix(arguments, `, ""`) {
			arguments = strings.TrimSuffix(arguments, `, ""`)
		}
		parts = append(parts, referenceTo(name), tag(addConcept+"(out, rules.latest(), meta.latest().text, "+arguments+")"))
	}
	if t.Intent != "" {
		parts = append(parts, tag("out."+intentField+"="+quote(t.Intent)))
	}
	return parts
}

// means reports whether a node may hold a concept. A recursive rule is taken to.
func (x *exporter) means(n *grammar.Node) bool {
	if body := x.grammar.Rules[n.Text]; n.Kind == grammar.KindRef && body != nil {
		if _, known := x.meaningful[n.Text]; !known {
			x.meaningful[n.Text] = true
			x.meaningful[n.Text] = x.means(body)
		}
		return x.meaningful[n.Text]
	}
	return n.Kind == grammar.KindConcept || slices.ContainsFunc(n.Children, x.means)
}

func referenceTo(rule string) *Expansion { return &Expansion{Kind: Reference, Text: "#" + rule} }

func tag(script string) *Expansion { return &Expansion{Kind: Tag, Text: script} }

// sequence joins parts, and opens those that are sequences themselves.
func sequence(parts ...*Expansion) *Expansion {
	var flat []*Expansion
	for _, part := range parts {
		if part.Kind == Sequence && part.Lang == "" {
			flat = append(flat, part.Children...)
		} else {
			flat = append(flat, part)
		}
	}
	return group(Sequence, 0, flat)
}

// tokens cuts a text at its spaces, and drops the punctuation that nobody says.
func tokens(s string) (cut []*Expansion) {
	for _, word := range strings.FieldsFunc(s, func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) || c == '"' }) {
		if inner := text.Words(word); len(inner) > 0 {
			start, end := inner[0].Start, inner[len(inner)-1].End
			if rest := []rune(word[end:]); len(rest) == 1 && text.IsApostrophe(rest[0]) {
				end = len(word) // l' before a reference
			}
			cut = append(cut, &Expansion{Kind: Token, Text: word[start:end]})
		}
	}
	return cut
}

func (d *Document) isInduced() bool { return d.meta(inducedMeta) != "" }

func (x *exporter) storeCues() {
	stored := cues{Classifier: x.grammar.Cues}
	for _, class := range stored.Classifier.Classes {
		stored.Rules = append(stored.Rules, x.names[class])
	}
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	x.err = errors.Join(x.err, gob.NewEncoder(compressor).Encode(stored), compressor.Close())
	x.Meta = append(x.Meta, Meta{Name: cuesMeta, Content: base64.StdEncoding.EncodeToString(packed.Bytes())})
}

func (l *lowering) restoreCues(d *Document) error {
	packed := d.meta(cuesMeta)
	if packed == "" {
		return nil
	}
	var stored cues
	var payload []byte
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err == nil {
		payload, err = io.ReadAll(io.LimitReader(unpacked, 4*MaxBytes))
	}
	if err != nil || gob.NewDecoder(bytes.NewReader(payload)).Decode(&stored) != nil ||
		stored.Classifier == nil || len(stored.Rules) != len(stored.Classifier.Classes) {
		return d.at(0).Errorf("export the grammar again, or delete that meta", "the meta %s is damaged", cuesMeta)
	}
	l.grammar.Cues = stored.Classifier
	for i, name := range stored.Rules {
		if r := d.byName[name]; r != nil {
			l.names[r], l.queue = stored.Classifier.Classes[i], append(l.queue, r)
		}
	}
	return nil
}
