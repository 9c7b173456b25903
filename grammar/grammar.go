// Package grammar holds weighted context-free grammars over words. One tree is induced from
// examples or written by hand, recognises utterances (Compile), and lists them (Expand).
package grammar

import "calque/nlu/intent"

// Grammar is a set of named rules.
type Grammar struct {
	Root  string // the rule that must cover a whole utterance
	Rules map[string]*Node
	// Cues, if set, is a classifier whose classes are rule names. Of those rules, only the few
	// that it ranks first are tried on an utterance, at the cost of their improbability.
	Cues *intent.Classifier
}

// Kind is the type of a node.
type Kind uint8

// The kinds of node. Each has a constructor below, which says what it matches.
const (
	KindWords Kind = iota
	KindSequence
	KindChoice
	KindRepeat
	KindRef
	KindConcept
	KindWildcard
)

// Unbounded is the Max of a repeat with no upper limit.
const Unbounded = -1

// WildcardCost is the cost of a word that a robust grammar skips.
const WildcardCost = 30

// Node is an expression. Nodes may be shared, but cycles go through rule references.
type Node struct {
	Kind     Kind
	Text     string  // the words as written, or the name of a rule
	Children []*Node // a repeat and a concept have exactly one
	Min, Max int     // of a repeat
	Tag      *Tag    // of a concept
	// Cost is paid each time that the node matches, and the cheapest parse wins. It is minus the
	// natural logarithm of a weight in (0, 1], so it is never negative.
	Cost float64
}

// Tag is what a concept means. With a Label, the concept is a span. Without one, it gives its Value
// to the span around it, or its Intent to the utterance.
type Tag struct {
	Label, Role, Group, Value string
	Intent                    string
	Inherits                  bool // a span with no value takes that of its last child that has one: LOCATION=AIRPORT
}

// Words matches the words of s, whatever their case, punctuation and Unicode form.
func Words(s string) *Node { return &Node{Kind: KindWords, Text: s} }

// Sequence matches its parts in order. With none, it matches the empty text.
func Sequence(parts ...*Node) *Node { return &Node{Kind: KindSequence, Children: parts} }

// Choice matches one of its alternatives. With none, it never matches.
func Choice(alternatives ...*Node) *Node { return &Node{Kind: KindChoice, Children: alternatives} }

// Repeat matches body from least to most times; most may be Unbounded.
func Repeat(body *Node, least, most int) *Node {
	return &Node{Kind: KindRepeat, Children: []*Node{body}, Min: least, Max: most}
}

// Ref matches the named rule. Recursion is allowed, on the left too.
func Ref(rule string) *Node { return &Node{Kind: KindRef, Text: rule} }

// Concept matches body, and gives its words a meaning.
func Concept(tag Tag, body *Node) *Node {
	return &Node{Kind: KindConcept, Children: []*Node{body}, Tag: &tag}
}

// Wildcard matches any one word.
func Wildcard() *Node { return &Node{Kind: KindWildcard} }

// Robust matches any text: a run of the given pieces and of very unlikely skipped words.
func Robust(pieces ...*Node) *Node {
	return Repeat(Choice(append([]*Node{Wildcard().Costing(WildcardCost)}, pieces...)...), 0, Unbounded)
}

// Costing returns a copy of n with the given cost, or with none if that is negative.
func (n *Node) Costing(cost float64) *Node {
	weighted := *n
	weighted.Cost = max(cost, 0)
	return &weighted
}
