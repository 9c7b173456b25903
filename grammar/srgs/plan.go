// To be ported, each rule is expanded on its own into templates: words, tags and slots. A slot is a
// reference, or a piece of the rule that is ported apart: a loop, a weighted choice, words with a
// value, or a part that would multiply the templates past maxProduct. Every alternative is thus in
// some template, and the port can say all that the source could, however large its language is.

package srgs

import (
	"cmp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/text"
)

// maxProduct is the most templates that one sequence gives.
const maxProduct = 64

// unit is a rule or a piece of one.
type unit struct {
	rule      *Rule
	body      *Expansion
	label     string
	templates []*template
	plain     []*template // those that are only words and tags
	inContext bool        // whether it fills a slot of a template that is translated
	sample    *string
}

type template struct {
	*unit
	atoms       []*Expansion
	alternative *Expansion // of the unit's body

	example      nlu.Utterance
	slots        []slot // one for each span of the example, unless it is plain
	translations []nlu.Utterance
	overheard    []nlu.Utterance // its translations as the sample in other templates
}

type slot struct {
	atom   int
	filler *template // if a plain one gave the sample
}

type plan struct {
	*Document
	byBody   map[*Expansion]*unit
	units    []*unit // those to port
	isRead   map[*Rule]bool
	dataset  *nlu.Dataset
	examples []*template     // by utterance of the dataset
	forms    [][][]*template // by list and entry
}

func newPlan(d *Document) (*plan, error) {
	p := &plan{Document: d, byBody: map[*Expansion]*unit{}, isRead: map[*Rule]bool{}, dataset: &nlu.Dataset{}}
	if d.isInduced() {
		return nil, d.at(0).Errorf("use the examples that it was trained on", "an induced grammar holds no examples")
	} else if d.Mode == "dtmf" {
		return p, nil
	}
	for _, r := range d.Rules {
		p.units = append(p.units, p.unitFor(r.Body, r))
	}
	listed, total := map[*unit]bool{}, 0
	for i := 0; i < len(p.units); i++ {
		u := p.units[i]
		if total += len(u.templates); total > MaxPhrases {
			return nil, d.at(u.rule.Line).Errorf("split the grammar", "the rules expand past the limit of %d phrases", MaxPhrases)
		}
		for _, t := range u.templates {
			for _, atom := range t.atoms {
				if !p.isPiece(atom) {
					continue
				} else if piece := p.unitOf(atom, u.rule); !listed[piece] {
					listed[piece], p.units = true, append(p.units, piece)
				}
			}
		}
	}
	p.findReadRules()
	for _, u := range p.units {
		for _, t := range u.templates {
			p.fill(t)
		}
	}
	for _, u := range p.units {
		p.publish(u)
	}
	return p, nil
}

func (p *plan) isForeign(e *Expansion) bool {
	return e.Lang != "" && text.BaseLanguage(e.Lang) != text.BaseLanguage(p.Lang)
}

func (p *plan) isPiece(atom *Expansion) bool { return atom.Kind >= Sequence && !p.isForeign(atom) }

// unitOf returns what a slot stands for, or nil for any other atom and for a remote grammar.
func (p *plan) unitOf(atom *Expansion, in *Rule) *unit {
	switch {
	case atom.target != nil:
		return p.unitFor(atom.target.Body, atom.target)
	case atom.Kind != Reference && p.isForeign(atom):
		plain := *atom
		plain.Lang = ""
		return p.unitFor(&plain, in)
	case atom.Kind == Repeat:
		return p.unitFor(atom.Children[0], in)
	case atom.Kind >= Sequence:
		return p.unitFor(atom, in)
	}
	return nil
}

func (p *plan) unitFor(body *Expansion, in *Rule) *unit {
	if u := p.byBody[body]; u != nil {
		return u
	}
	u := &unit{rule: in, body: body, label: in.Name}
	if body != in.Body {
		field, _ := in.document.literal(body)
		u.label = cmp.Or(field, in.Name+"_part")
	}
	alternatives := []*Expansion{body}
	if body.Kind == Choice && !p.isForeign(body) {
		alternatives = body.Children
	}
	for _, alternative := range alternatives {
		for _, atoms := range p.paths(alternative, in, true) {
			t := &template{unit: u, atoms: atoms, alternative: alternative}
			if u.templates = append(u.templates, t); p.isPlain(t) {
				u.plain = append(u.plain, t)
			}
		}
	}
	p.byBody[body] = u
	return u
}

func (p *plan) isWord(atom *Expansion) bool { return atom.Kind == Token && !p.isForeign(atom) }

func (p *plan) isPlain(t *template) bool {
	return slices.ContainsFunc(t.atoms, p.isWord) &&
		!slices.ContainsFunc(t.atoms, func(atom *Expansion) bool { return !p.isWord(atom) && atom.Kind != Tag && atom.Kind != Special })
}

func isWeighted(e *Expansion) bool {
	return slices.ContainsFunc(e.Children, func(alternative *Expansion) bool { return alternative.Weight != "" })
}

// paths returns the ways through e. An outermost item with a value is no piece of its own.
func (p *plan) paths(e *Expansion, in *Rule, outermost bool) (paths [][]*Expansion) {
	whole := [][]*Expansion{{e}}
	switch {
	case e.Kind == Special && e.Text == "NULL":
		return [][]*Expansion{nil}
	case e.Kind < Sequence, p.isForeign(e), isWeighted(e), e.Kind == Repeat && (e.Max != 1 || e.Probability != ""):
		return whole
	case e.Kind == Repeat && e.Min == 0:
		return append(p.paths(e.Children[0], in, false), nil)
	case e.Kind == Repeat:
		return p.paths(e.Children[0], in, outermost)
	}
	if !outermost && e.has(Token) && !e.has(Reference) {
		if _, value := in.document.literal(e); value != "" {
			return whole
		}
	}
	if e.Kind == Choice {
		for _, alternative := range e.Children {
			paths = append(paths, p.paths(alternative, in, outermost)...)
		}
		return paths
	}
	paths = [][]*Expansion{nil}
	for _, part := range e.Children {
		ways := p.paths(part, in, false)
		if len(paths)*len(ways) > maxProduct {
			ways = [][]*Expansion{{part}}
		}
		var longer [][]*Expansion
		for _, path := range paths {
			for _, way := range ways {
				if len(ways) > 1 {
					path = slices.Clip(path)
				}
				longer = append(longer, append(path, way...))
			}
		}
		paths = longer
	}
	return paths
}

// assignments visits the statements of the readable tags in parts, with the field that each sets.
func (d *Document) assignments(parts []*Expansion, visit func(field string, st statement)) {
	for e := range (&Expansion{Kind: Sequence, Children: parts}).all() {
		if e.Kind != Tag {
			continue
		} else if statements, ok := d.script(e.Text); ok {
			for _, st := range statements {
				visit(st.target.text+strings.Join(st.target.fields, "."), st)
			}
		}
	}
}

func (st statement) isLiteral() bool { return len(st.terms) == 1 && st.terms[0].source <= fromNumber }

// literal returns the last literal, other than an intent, that the tags in parts give.
func (d *Document) literal(parts ...*Expansion) (field, value string) {
	d.assignments(parts, func(to string, st statement) {
		if st.isLiteral() && to != intentField {
			field, value = to, st.terms[0].text
		}
	})
	return field, value
}

// mayRead reports whether a tag may use the result of a slot.
func mayRead(tag, slot *Expansion) bool {
	return tag.Kind == Tag && slot.contains(func(e *Expansion) bool {
		return e.Kind == Reference && (strings.Contains(tag.Text, latest) || strings.Contains(tag.Text, "$$")) || namesTarget(tag, e)
	})
}

func namesTarget(tag, reference *Expansion) bool {
	if reference.target == nil {
		return false
	}
	name := reference.target.Name
	return strings.Contains(tag.Text, "."+name) || strings.Contains(tag.Text, "$"+name) || strings.Contains(tag.Text, "="+name)
}

// findReadRules marks the rules whose result may reach the back end.
func (p *plan) findReadRules() {
	passesOn := map[*Rule][]*Expansion{} // the references whose result a rule takes by default
	var mark func(e *Expansion)
	mark = func(e *Expansion) {
		for reference := range e.all() {
			if r := reference.target; r != nil && !p.isRead[r] {
				p.isRead[r] = true
				mark(&Expansion{Children: passesOn[r]})
			}
		}
	}
	read := p.entries()
	for _, u := range p.units {
		for _, t := range u.templates {
			var references []*Expansion
			for _, atom := range t.atoms {
				for i, reference := range references {
					if atom.contains(func(e *Expansion) bool {
						return i == len(references)-1 && mayRead(e, reference) ||
							e.Kind == Tag && reference.contains(func(r *Expansion) bool { return namesTarget(e, r) })
					}) {
						read = append(read, reference)
					}
				}
				if atom.has(Reference) {
					references = append(references[max(len(references)-maxProduct, 0):], atom)
				}
			}
			if len(references) > 0 && u.body == u.rule.Body && !t.whole().has(Tag) {
				passesOn[u.rule] = append(passesOn[u.rule], references[len(references)-1])
			}
		}
	}
	for _, r := range p.Rules {
		if r.Public {
			read = append(read, &Expansion{target: r})
		}
	}
	mark(&Expansion{Children: read})
}

func (t *template) whole() *Expansion { return &Expansion{Kind: Sequence, Children: t.atoms} }

// returnsWords reports whether the back end gets the very words that match a template.
func (p *plan) returnsWords(t *template) bool {
	return t.body == t.rule.Body && p.isRead[t.rule] && !t.whole().has(Tag, Reference)
}
