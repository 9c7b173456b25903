// Two passes over the compiled network prepare it for the search.

package grammar

import (
	"maps"
	"slices"
)

// rank sorts the states topologically, so that parses of equal cost all reach a state before the
// search picks among them.
func (c *compiler) rank() {
	sources := make([][]int32, len(c.states))
	for s := range c.states {
		for _, a := range c.states[s].arcs {
			switch a.action {
			case pass, openConcept, closeConcept:
				sources[a.to] = append(sources[a.to], int32(s))
			case callRule:
				sources[a.to] = append(sources[a.to], c.rules[a.symbol].end)
			}
		}
	}
	var last int32
	var visit func(s int32)
	visit = func(s int32) {
		if c.states[s].rank != 0 {
			return
		}
		c.states[s].rank = none
		for _, source := range sources[s] {
			visit(source)
		}
		last++
		c.states[s].rank = last
	}
	for s := range c.states {
		visit(int32(s))
	}
}

// index files each arc under the words that can follow it, where those are few.
func (c *compiler) index() {
	ahead := lookahead{c.Parser, make([][]int32, len(c.states)), make([]bool, len(c.states))}
	always := make([][]arc, len(c.states))
	for s := range c.states {
		for _, a := range c.states[s].arcs {
			words := ahead.ofArc(a)
			if words == nil || len(words) > 1 && len(c.states[s].arcs) == 1 {
				always[s] = append(always[s], a)
				continue
			}
			c.states[s].indexed = true
			for _, word := range words {
				key := pair(int32(s), word)
				c.arcsByWord[key] = append(c.arcsByWord[key], a)
			}
		}
	}
	for s := range c.states {
		c.states[s].arcs = always[s]
	}
}

// lookahead finds the words that can be read next. Nil stands for any word, or the end.
type lookahead struct {
	*Parser
	byState [][]int32
	visited []bool
}

func (l lookahead) ofArc(a arc) []int32 {
	switch a.action {
	case readWord:
		return []int32{a.symbol}
	case readAny, endRule:
		return nil
	case callRule:
		return l.ofState(l.rules[a.symbol].start)
	}
	return l.ofState(a.to)
}

func (l lookahead) ofState(s int32) []int32 {
	if l.visited[s] {
		return l.byState[s]
	}
	l.visited[s] = true
	union := map[int32]bool{}
	for _, a := range l.states[s].arcs {
		words := l.ofArc(a)
		for _, word := range words {
			union[word] = true
		}
		if words == nil || len(union) > maxLookahead {
			return nil
		}
	}
	l.byState[s] = slices.Collect(maps.Keys(union))
	return l.byState[s]
}
