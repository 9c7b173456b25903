// Expanding walks the tree depth first, passing each node what remains to be said after it.

package grammar

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"calque/nlu"
	"calque/text"
)

// maxReentries is how often a rule may be expanded inside itself, and how many more times than
// its minimum an unbounded repeat is.
const maxReentries = 2

type expander struct {
	grammar *Grammar
	said    []*Node // words, concepts where they open, and nil where they close
	depth   map[string]int
	steps   int
	err     error
}

// Expand returns the first utterances of a rule, up to limit, in the order of its alternatives.
// Wildcards say nothing, and loops and recursion stop after two more rounds.
func (g *Grammar) Expand(rule string, limit int) ([]nlu.Utterance, error) {
	var utterances []nlu.Utterance
	e := expander{grammar: g, depth: map[string]int{}}
	if limit > 0 {
		e.expand(Ref(rule), func() bool {
			utterances, e.steps = append(utterances, e.utterance()), 0
			return len(utterances) < limit
		})
	}
	return utterances, e.err
}

// expand calls rest after each way to say n, until that returns false.
func (e *expander) expand(n *Node, rest func() bool) bool {
	if e.steps++; e.steps > maxExpansionSteps {
		e.err = fmt.Errorf("one utterance takes more than the limit of %d steps to expand; lower the repeat counts", maxExpansionSteps)
		return false
	}
	switch n.Kind {
	case KindWords:
		return e.say(n, rest)
	case KindSequence:
		return e.sequence(n.Children, rest)
	case KindChoice:
		return !slices.ContainsFunc(n.Children, func(alternative *Node) bool { return !e.expand(alternative, rest) })
	case KindRepeat:
		return e.repeat(n, 0, rest)
	case KindRef:
		return e.ref(n.Text, rest)
	case KindConcept:
		return e.say(n, func() bool { return e.expand(n.Children[0], func() bool { return e.say(nil, rest) }) })
	}
	return rest()
}

const maxExpansionSteps = 500_000

func (e *expander) say(n *Node, rest func() bool) bool {
	e.said = append(e.said, n)
	more := rest()
	e.said = e.said[:len(e.said)-1]
	return more
}

func (e *expander) sequence(parts []*Node, rest func() bool) bool {
	if len(parts) == 0 {
		return rest()
	}
	return e.expand(parts[0], func() bool { return e.sequence(parts[1:], rest) })
}

func (e *expander) repeat(n *Node, done int, rest func() bool) bool {
	if done >= n.Min && !rest() {
		return false
	}
	if done == n.Max || n.Max == Unbounded && done == n.Min+maxReentries {
		return true
	}
	return e.expand(n.Children[0], func() bool { return e.repeat(n, done+1, rest) })
}

func (e *expander) ref(name string, rest func() bool) bool {
	body := e.grammar.Rules[name]
	if body == nil {
		e.err = undefinedRule(name)
		return false
	}
	if e.depth[name] > maxReentries {
		return true
	}
	e.depth[name]++
	defer func() { e.depth[name]-- }()
	return e.expand(body, func() bool {
		e.depth[name]--
		defer func() { e.depth[name]++ }()
		return rest()
	})
}

func (e *expander) utterance() nlu.Utterance {
	var written []byte
	open := []Match{{}}
	for _, n := range e.said {
		switch last := len(open) - 1; {
		case n == nil:
			open[last].End = len(written)
			open[last-1].Children = append(open[last-1].Children, open[last])
			open = open[:last]
		case n.Kind == KindConcept:
			open = append(open, Match{Tag: *n.Tag, Start: len(written)})
		case needsSpace(written, n.Text):
			for i := range open {
				if open[i].Start == len(written) {
					open[i].Start++
				}
			}
			written = append(append(written, ' '), n.Text...)
		default:
			written = append(written, n.Text...)
		}
	}
	return annotate(string(written), open[0].Children)
}

func needsSpace(before []byte, after string) bool {
	last, _ := utf8.DecodeLastRune(before)
	first, _ := utf8.DecodeRuneInString(after)
	return len(before) > 0 && after != "" && !text.IsApostrophe(last) && !text.IsUnspaced(last) && !text.IsUnspaced(first)
}

func undefinedRule(name string) error {
	return fmt.Errorf("rule %q is used but not defined; define it, or correct the name", name)
}
