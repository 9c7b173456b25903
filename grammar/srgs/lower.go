// Lowering turns linked rules into the tree of package grammar. Each expansion that must show in
// a derivation becomes a concept whose value is its number, so a parse gives what the specification
// calls the logical parse structure.

package srgs

import (
	"math"
	"strconv"

	"calque/grammar"
)

const (
	// referenceCost breaks ties for the parse with fewer rules, and bounds one that reads no words.
	referenceCost = 1e-3
	maxWeightCost = 25 // of a weight or a probability of 0
)

type lowering struct {
	grammar *grammar.Grammar
	marked  []*Expansion
	marks   func(*Expansion) (shown, isConcept bool)
	names   map[*Rule]string
	queue   []*Rule
	// repeated uses rules a second time, since Compile copies one that is used once into each
	// round of a repeat.
	repeated *grammar.Node
	induced  bool // whether the rule at hand comes from Export
}

// entries returns references to the rules that cover an utterance: the root, or else the public ones.
func (d *Document) entries() (entries []*Expansion) {
	for _, r := range d.Rules {
		if r.Name == d.Root || d.Root == "" && r.Public {
			entries = append(entries, &Expansion{Kind: Reference, Text: "#" + r.Name, target: r})
		}
	}
	return entries
}

func (d *Document) lower(marks func(*Expansion) (shown, isConcept bool)) (*lowering, error) {
	entries := d.entries()
	if d.Mode == "dtmf" {
		return nil, d.at(0).Errorf("use a voice grammar", "a DTMF grammar matches keys, and Calque parses words")
	} else if len(entries) == 0 {
		return nil, d.at(0).Errorf("declare a root", "the grammar has no root rule and no public one")
	}
	l := &lowering{
		grammar: &grammar.Grammar{Root: "entries", Rules: map[string]*grammar.Node{}},
		marks:   marks, names: map[*Rule]string{}, repeated: grammar.Choice(),
	}
	if err := l.restoreCues(d); err != nil {
		return nil, err
	}
	l.grammar.Rules["entries"] = l.node(&Expansion{Kind: Choice, Children: entries}, false)
	l.grammar.Rules["repeated"] = l.repeated
	for i := 0; i < len(l.queue); i++ {
		r := l.queue[i]
		l.induced = r.document.isInduced()
		l.grammar.Rules[l.names[r]] = l.node(r.Body, false)
	}
	return l, nil
}

func (l *lowering) expansionOf(m grammar.Match) *Expansion {
	i, _ := strconv.Atoi(m.Value)
	return l.marked[i]
}

func (l *lowering) node(e *Expansion, inRepeat bool) *grammar.Node {
	n := grammar.Sequence()
	switch e.Kind {
	case Token:
		n = grammar.Words(e.Text)
	case Reference:
		n = l.reference(e.target, inRepeat)
	case Special:
		n = l.special(e.Text)
	case Sequence:
		for _, part := range e.Children {
			n.Children = append(n.Children, l.node(part, inRepeat))
		}
	case Choice:
		n = l.choice(e, inRepeat)
	case Repeat:
		n = l.repeat(e, inRepeat)
	}
	shown, isConcept := l.marks(e)
	if !shown {
		return n
	}
	tag := grammar.Tag{Value: strconv.Itoa(len(l.marked))}
	if l.marked = append(l.marked, e); isConcept {
		tag.Label = "concept" // at equal cost, the search prefers more labels
	}
	return grammar.Concept(tag, n)
}

func (l *lowering) reference(r *Rule, inRepeat bool) *grammar.Node {
	if l.names[r] == "" {
		l.names[r], l.queue = "#"+strconv.Itoa(len(l.queue)), append(l.queue, r)
	}
	n := grammar.Ref(l.names[r])
	if inRepeat {
		l.repeated.Children = append(l.repeated.Children, n)
	}
	if l.induced {
		return n
	}
	return n.Costing(referenceCost)
}

func (l *lowering) special(name string) *grammar.Node {
	switch {
	case name == "NULL":
		return grammar.Sequence()
	case name == "VOID":
		return grammar.Choice()
	case l.induced:
		return grammar.Wildcard()
	}
	return grammar.Robust()
}

func (l *lowering) choice(e *Expansion, inRepeat bool) *grammar.Node {
	heaviest := 0.0
	for _, alternative := range e.Children {
		heaviest = max(heaviest, number(alternative.Weight))
	}
	n := grammar.Choice()
	for _, alternative := range e.Children {
		inner, cost := l.node(alternative, inRepeat), 0.0
		if weight := number(alternative.Weight); l.induced && alternative.Weight != "" {
			cost = alternative.skipCost() - math.Log(max(weight, math.SmallestNonzeroFloat64))
		} else if !l.induced && weight < heaviest {
			cost = costOf(weight / heaviest)
		}
		n.Children = append(n.Children, inner.Costing(inner.Cost+cost))
	}
	return n
}

func costOf(probability float64) float64 { return min(-math.Log(probability), maxWeightCost) }

func (l *lowering) repeat(e *Expansion, inRepeat bool) *grammar.Node {
	inner := e.Children[0]
	body := l.node(inner, inRepeat || e.copies() > 1)
	if !inner.contains(func(x *Expansion) bool { return x.Kind == Token || x.Kind == Reference || x.Text == "GARBAGE" }) && e.Max != 0 {
		return grammar.Repeat(body, min(e.Min, 1), 1) // any number of tags is one tag (section 2.5)
	}
	if e.Probability == "" {
		return grammar.Repeat(body, e.Min, e.Max)
	}
	again, stop := costOf(number(e.Probability)), grammar.Sequence().Costing(costOf(1-number(e.Probability)))
	rest := grammar.Sequence()
	if e.Max == grammar.Unbounded {
		rest = grammar.Sequence(grammar.Repeat(body.Costing(body.Cost+again), 0, e.Max), stop)
	}
	for range e.Max - e.Min {
		rest = grammar.Choice(stop, grammar.Sequence(body, rest).Costing(again))
	}
	if e.Min == 0 {
		return rest
	}
	return grammar.Sequence(grammar.Repeat(body, e.Min, e.Min), rest)
}
