// A grammar compiles to a recursive transition network: one automaton a rule, whose arcs read a
// word, call a rule, or open or close a concept.
//
// Three things keep rules that cannot match from costing time:
//   - Each automaton is a trie. Costs and tags are placed as late as possible, and small choices
//     are multiplied out, so that alternatives share their common beginnings.
//   - A rule that is used once is compiled in place, and so joins the trie of its user.
//   - Arcs are indexed by the words that can come next, so the parser never sees the others.

package grammar

import (
	"cmp"
	"fmt"
	"slices"

	"calque/text"
)

const (
	// MaxSize is the most nodes and states that a grammar may have once its repeats are unrolled.
	MaxSize = 20_000_000

	maxOpenPaths = 8  // paths through a sequence that stay apart in the trie
	maxLookahead = 64 // an arc that more words can follow is always tried
	// repeatCost makes one long piece win over several short ones of the same cost.
	repeatCost = 1e-3
)

type action uint8

const (
	pass action = iota
	readWord
	readAny
	callRule
	openConcept
	closeConcept
	endRule
)

type arc struct {
	cost   float64
	to     int32
	symbol int32 // a word, a rule or a tag, by action
	action action
}

type rule struct {
	start, end int32
	cue        int // its class in Grammar.Cues, or -1
}

type state struct {
	arcs    []arc // those that are tried whatever the next word
	rank    int32 // below those of the states that it leads to without a word, cycles aside
	indexed bool  // whether Parser.arcsByWord holds more
}

// path is the end of a way through the nodes compiled so far, with the cost that it still owes.
type path struct {
	state int32
	cost  float64
}

type trieEdge struct {
	from, symbol int32
	action       action
}

type compiler struct {
	*Parser
	grammar *Grammar
	uses    map[string]int
	ruleIDs map[string]int32
	tagIDs  map[Tag]int32
	trie    map[trieEdge]int32
	joins   map[string]int32
	size    int
	err     error
}

// Compile checks the rules that the root reaches, and returns their parser.
func Compile(g *Grammar) (*Parser, error) {
	c := compiler{
		Parser:  &Parser{cues: g.Cues, words: map[string]int32{}, arcsByWord: map[uint64][]arc{}},
		grammar: g, uses: map[string]int{g.Root: 1}, ruleIDs: map[string]int32{}, tagIDs: map[Tag]int32{},
		trie: map[trieEdge]int32{}, joins: map[string]int32{},
	}
	for _, body := range g.Rules {
		c.countUses(body)
	}
	c.rule(g.Root)
	if c.err != nil {
		return nil, c.err
	}
	c.rank()
	c.index()
	return c.Parser, nil
}

func (c *compiler) countUses(n *Node) {
	if n.Kind == KindRef {
		c.uses[n.Text]++
	}
	for _, child := range n.Children {
		c.countUses(child)
	}
}

func (c *compiler) fail(format string, args ...any) {
	c.err = cmp.Or(c.err, fmt.Errorf(format, args...))
}

func (c *compiler) cue(name string) int {
	if c.cues == nil {
		return -1
	}
	return c.cues.Class(name)
}

func (c *compiler) rule(name string) int32 {
	if id, done := c.ruleIDs[name]; done {
		return id
	}
	body := c.grammar.Rules[name]
	if body == nil {
		c.fail("%w", undefinedRule(name))
		return 0
	}
	id := int32(len(c.rules))
	c.ruleIDs[name] = id
	start, end := c.newState(), c.newState()
	c.rules = append(c.rules, rule{start, end, c.cue(name)})
	c.link(c.node(body, []path{{state: start}}), end)
	c.states[end].arcs = []arc{{action: endRule, symbol: id}}
	return id
}

// node extends each path through n. It never changes the slice that it is given.
func (c *compiler) node(n *Node, paths []path) []path {
	if c.size++; c.size > MaxSize {
		c.fail("the grammar unrolls past the limit of %d nodes; lower its repeat counts", MaxSize)
	}
	if !(n.Cost >= 0) {
		c.fail("a cost is %v; use 0 or more", n.Cost)
	}
	if c.err != nil || len(paths) == 0 {
		return nil
	}
	if len(paths) > maxOpenPaths {
		paths = c.join(paths)
	}
	if n.Cost > 0 {
		paths = charge(paths, n.Cost)
	}
	switch n.Kind {
	case KindWords:
		for _, word := range text.Words(n.Text) {
			paths = c.step(paths, readWord, intern(c.words, word.Norm))
		}
	case KindSequence:
		for _, part := range n.Children {
			paths = c.node(part, paths)
		}
	case KindChoice:
		if len(paths) > 1 && len(n.Children) > maxOpenPaths {
			paths = c.join(paths)
		}
		var ends []path
		for _, alternative := range n.Children {
			ends = append(ends, c.node(alternative, paths)...)
		}
		return ends
	case KindRepeat:
		return c.repeat(n, paths)
	case KindRef:
		// A cycle that the root reaches holds a rule that is used twice, so this ends.
		if body := c.grammar.Rules[n.Text]; body != nil && c.uses[n.Text] == 1 && c.cue(n.Text) < 0 {
			return c.node(body, paths)
		}
		return c.step(paths, callRule, c.rule(n.Text))
	case KindConcept:
		tag := intern(c.tagIDs, *n.Tag)
		if int(tag) == len(c.tags) {
			c.tags = append(c.tags, *n.Tag)
		}
		paths = c.node(n.Children[0], c.step(paths, openConcept, 0))
		if len(paths) > maxOpenPaths {
			paths = c.join(paths)
		}
		return c.step(paths, closeConcept, tag)
	case KindWildcard:
		return c.step(paths, readAny, 0)
	}
	return paths
}

func (c *compiler) repeat(n *Node, paths []path) []path {
	if n.Min < 0 || n.Max != Unbounded && n.Max < n.Min {
		c.fail("a repeat goes from %d to %d times; put the smaller count first", n.Min, n.Max)
	}
	body := n.Children[0]
	for i := 0; i < n.Min && len(paths) > 0; i++ {
		paths = c.node(body, paths)
	}
	if n.Max == Unbounded {
		loop := c.newState()
		c.link(paths, loop)
		paths = []path{{state: loop}}
		c.link(charge(c.node(body, paths), repeatCost), loop)
		return paths
	}
	ends := slices.Clone(paths)
	for i := n.Min; i < n.Max && len(paths) > 0; i++ {
		paths = c.node(body, paths)
		ends = append(ends, paths...)
	}
	return ends
}

func (c *compiler) step(paths []path, act action, symbol int32) []path {
	next := make([]path, len(paths))
	for i, p := range paths {
		edge := trieEdge{p.state, symbol, act}
		to, shared := c.trie[edge]
		if !shared {
			to = c.newState()
			c.trie[edge] = to
			c.states[p.state].arcs = append(c.states[p.state].arcs, arc{to: to, symbol: symbol, action: act})
		}
		next[i] = path{to, p.cost}
	}
	return next
}

// join merges paths into one state, which the alternatives that begin alike still share.
func (c *compiler) join(paths []path) []path {
	key := fmt.Sprint(paths)
	to, shared := c.joins[key]
	if !shared {
		to = c.newState()
		c.joins[key] = to
		c.link(paths, to)
	}
	return []path{{state: to}}
}

func (c *compiler) link(paths []path, to int32) {
	for _, p := range paths {
		c.states[p.state].arcs = append(c.states[p.state].arcs, arc{cost: p.cost, to: to})
	}
}

func (c *compiler) newState() int32 {
	c.size++
	c.states = append(c.states, state{})
	return int32(len(c.states) - 1)
}

func charge(paths []path, cost float64) []path {
	paths = slices.Clone(paths)
	for i := range paths {
		paths[i].cost += cost
	}
	return paths
}

func intern[K comparable](ids map[K]int32, key K) int32 {
	id, known := ids[key]
	if !known {
		id = int32(len(ids))
		ids[key] = id
	}
	return id
}

func pair(a, b int32) uint64 { return uint64(uint32(a))<<32 | uint64(uint32(b)) }
