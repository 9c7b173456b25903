// A parser finds the derivation, runs its tags, and reads the root's result as an utterance: the
// field "intent" is the intent, and each other field a span over the words that gave its value.

package srgs

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"calque/grammar"
	"calque/nlu"
	"calque/text"
)

// Parser finds the intent and the concepts of a text. It is safe for concurrent use.
type Parser struct {
	*lowering
	document *Document
	search   *grammar.Parser
	scripts  map[*Expansion][]statement
	concepts map[string]bool // the bare names that tags assign
}

// Open returns the parser of a grammar file.
func Open(path string) (*Parser, error) {
	d, err := Load(path)
	if err != nil {
		return nil, err
	}
	return NewParser(d)
}

// Lang returns the grammar's language, in its usual spelling.
func (p *Parser) Lang() string {
	tag, _ := text.ParseTag(p.document.Lang)
	return tag
}

// NewParser compiles a loaded document. It fails on a tag that needs a script engine.
func NewParser(d *Document) (*Parser, error) {
	p := &Parser{document: d, scripts: map[*Expansion][]statement{}, concepts: map[string]bool{}}
	err := p.readTags()
	if err == nil {
		p.lowering, err = d.lower(p.marks)
	}
	if err != nil {
		return nil, err
	}
	if p.search, err = grammar.Compile(p.grammar); err != nil {
		return nil, d.at(0).Errorf("", "%v", err)
	}
	return p, nil
}

// reachable returns the rules that the entries lead to.
func (d *Document) reachable() (rules []*Rule) {
	seen := map[*Rule]bool{nil: true}
	add := func(in *Expansion) {
		for e := range in.all() {
			if !seen[e.target] {
				seen[e.target], rules = true, append(rules, e.target)
			}
		}
	}
	add(&Expansion{Children: d.entries()})
	for i := 0; i < len(rules); i++ {
		add(rules[i].Body)
	}
	return rules
}

func (p *Parser) readTags() error {
	type tagIn struct {
		*Expansion
		document *Document
	}
	var tags []tagIn
	ruleNames, unread := map[string]bool{}, map[*Expansion]bool{}
	for _, r := range p.document.reachable() {
		ruleNames[r.Name] = true
		for e := range r.Body.all() {
			if e.Kind != Tag {
				continue
			}
			statements, ok := r.document.script(e.Text)
			p.scripts[e], unread[e], tags = statements, !ok, append(tags, tagIn{e, r.document})
			for _, st := range statements {
				if st.target.source == fromConcept {
					p.concepts[st.target.text] = true
				}
			}
		}
	}
	isVariable := func(t term) bool { return t.source == fromConcept && !p.concepts[t.text] && !ruleNames[t.text] }
	for _, tag := range tags {
		if unread[tag.Expansion] || slices.ContainsFunc(p.scripts[tag.Expansion], func(st statement) bool { return slices.ContainsFunc(st.terms, isVariable) }) {
			return tag.document.at(tag.Line).Errorf(`write it as a literal, out="x", out.slot="x", out.slot=rules.name or SLOT=OTHER`,
				"the tag %.80q needs a script engine, which Calque does not have", strings.TrimSpace(tag.Text))
		}
	}
	return nil
}

// marks shows references and tags in derivations, and the items whose words a tag's value covers.
func (p *Parser) marks(e *Expansion) (shown, isConcept bool) {
	switch e.Kind {
	case Sequence:
		return slices.ContainsFunc(e.Children, func(part *Expansion) bool { return slices.ContainsFunc(p.scripts[part], coversItem) }), false
	case Tag:
		return true, slices.ContainsFunc(p.scripts[e], func(st statement) bool { return st.call == addConcept })
	}
	return e.Kind == Reference, false
}

func coversItem(st statement) bool {
	fields := st.target.fields
	return st.call == "" && !(len(fields) == 1 && (fields[0] == intentField || fields[0] == valueField))
}

// Parse returns up to n distinct parses, the best first, or none if the grammar does not cover s.
func (p *Parser) Parse(s string, n int) ([]nlu.Utterance, error) {
	derivations, err := p.search.Derive(s, 2*n-1) // some differ only in rules that mean nothing
	var parses []nlu.Utterance
	for _, d := range derivations {
		u, failure := p.utterance(s, d.Matches[0])
		if failure != nil {
			return nil, failure
		}
		u.Confidence = max(derivations[0].Known*math.Exp(derivations[0].Cost-d.Cost), math.SmallestNonzeroFloat32)
		repeats := func(better nlu.Utterance) bool { return better.Intent == u.Intent && better.String() == u.String() }
		if len(parses) < n && !slices.ContainsFunc(parses, repeats) {
			parses = append(parses, u)
		}
	}
	return parses, err
}

func (p *Parser) utterance(s string, root grammar.Match) (nlu.Utterance, error) {
	u := nlu.Utterance{Text: s}
	if len(p.scripts) == 0 && !p.document.isInduced() {
		u.Spans = p.ruleSpans(root.Children, 1)
		return u, nil
	}
	run := interpreter{Parser: p, text: s}
	result := run.rule(root)
	spans := run.spans(result.fields, 1)
	if intent, found := result.field(intentField); found {
		u.Intent = intent.canonical()
	}
	if result.canonical() != "" && !result.spoken && result.start < result.end {
		spans = append(spans, nlu.Span{Start: result.start, End: result.end, Label: p.expansionOf(root).target.Name, Value: result.canonical()})
	}
	u.Spans = nest(spans, 1)
	for span := range nlu.Walk(u.Spans) {
		if span.Value == u.Verbatim(*span) {
			span.Value = ""
		}
	}
	return u, run.err
}

// ruleSpans is the meaning of a grammar with no tags: which rule took which words.
func (p *Parser) ruleSpans(matches []grammar.Match, depth int) (spans []nlu.Span) {
	for _, m := range matches {
		if m.Start < m.End && depth <= nlu.MaxSpanDepth {
			spans = append(spans, nlu.Span{Start: m.Start, End: m.End, Label: p.expansionOf(m).target.Name, Children: p.ruleSpans(m.Children, depth+1)})
		}
	}
	return spans
}

// nest makes a tree of spans, given in the order of their tags. Of two over the same words, the
// later is the parent. One that crosses another is dropped.
func nest(spans []nlu.Span, depth int) (tree []nlu.Span) {
	if depth > nlu.MaxSpanDepth {
		return nil
	}
	slices.Reverse(spans)
	slices.SortStableFunc(spans, func(a, b nlu.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	for _, s := range spans {
		if last := len(tree) - 1; last < 0 || s.Start >= tree[last].End {
			tree = append(tree, s)
		} else if s.End <= tree[last].End {
			tree[last].Children = append([]nlu.Span{s}, tree[last].Children...)
		}
	}
	for i, s := range tree {
		tree[i].Children = nest(slices.DeleteFunc(s.Children, func(c nlu.Span) bool { return c.Start < s.Start || c.End > s.End }), depth+1)
	}
	return tree
}

// Values returns the phrases of the grammar, with the result of each, as a list for a label.
func (p *Parser) Values(label string) (nlu.List, error) {
	list, place := nlu.List{Name: label, Labels: []string{label}}, p.document.at(0)
	phrases, err := p.grammar.Expand(p.grammar.Root, MaxPhrases+1)
	if err != nil {
		return list, place.Errorf("", "%v", err)
	} else if len(phrases) > MaxPhrases {
		return list, place.Errorf("list the values in a smaller grammar", "the grammar has more than the limit of %d phrases", MaxPhrases)
	}
	for _, phrase := range phrases {
		derivations, err := p.search.Derive(phrase.Text, 1)
		if err != nil {
			return list, place.Errorf("", "%v", err)
		} else if len(derivations) == 0 || phrase.Text == "" {
			continue
		}
		run := interpreter{Parser: p, text: phrase.Text}
		result := run.rule(derivations[0].Matches[0])
		if run.err != nil {
			return list, run.err
		}
		for result.canonical() == "" && len(result.fields) > 0 {
			result = result.fields[len(result.fields)-1].value
		}
		list.Entries = append(list.Entries, nlu.Entry{Value: result.canonical(), Forms: []string{phrase.Text}})
	}
	if len(list.Entries) == 0 {
		return list, place.Errorf("add some", "the grammar has no phrase")
	}
	return list, nil
}
