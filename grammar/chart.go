// The search is Earley's algorithm with costs, over the compiled network.
//
// An item is a state, the word at which its rule began, and the cheapest known way there. At each
// word, items leave a queue from the latest beginning to the earliest, then from the cheapest, so
// that a rule is finished before its caller moves on (Knuth's order). For n parses, each state and
// beginning is expanded up to n times, once for each distinct set of concepts.
//
// Time is linear in the utterance's length when every rule but the outermost loop matches a
// bounded number of words, as in a flat induced grammar. It is cubic at worst.

package grammar

import (
	"fmt"
	"math"
	"slices"
)

// MaxSteps is the most work that one utterance may take.
const MaxSteps = 4_000_000

// costUnit makes costs whole numbers, whose sums tie exactly whatever their order.
const costUnit = 1 << 20

const none = -1

type item struct {
	cost     int64
	meaning  uint64 // a sum of hashes of the concepts' edges
	state    int32
	origin   int32 // the word at which the rule began
	position int32
	previous int32 // the item before this one in its rule
	symbol   int32 // the tag that was closed, or the last item of the rule that was called
	concepts int32
	sibling  int32 // the item expanded before this one at the same state and origin
	action   action
}

// caller is an item that waits for a rule to end.
type caller struct {
	cost           int64
	item, to, next int32
}

type chart struct {
	*Parser
	wanted    int
	ruleCosts []float64 // by cue class; +Inf bars a rule
	items     []item
	queue     []int32 // a binary heap
	scanned   []int32 // the items of the next position
	expanded  map[uint64]int32
	callers   []caller
	waiting   map[uint64]int32  // by position and rule, the last caller
	empty     map[int32][]int32 // by rule, the items that ended it without reading a word
	steps     int
	wordMarks [][]int32 // see phrase.go
}

// search returns the items that end the cheapest parses of words, the best first.
func (c *chart) search(words []int32) ([]int32, error) {
	c.items, c.callers, c.queue, c.steps = c.items[:0], c.callers[:0], c.queue[:0], 0
	c.waiting = emptied(c.waiting)
	c.scanned = append(c.scanned[:0], c.add(item{state: c.rules[0].start, previous: none}))
	c.waiting[pair(0, 0)] = none
	var complete []int32
	for position := 0; position <= len(words) && len(c.scanned) > 0; position++ {
		c.expanded, c.empty = emptied(c.expanded), emptied(c.empty)
		for _, id := range c.scanned {
			c.push(id)
		}
		c.scanned = c.scanned[:0]
		for len(c.queue) > 0 {
			if c.steps > MaxSteps {
				return nil, fmt.Errorf("parsing %d words takes more than the limit of %d steps; split the text, or ask for fewer parses", len(words), MaxSteps)
			}
			id := c.pop()
			if !c.admit(id) {
				continue
			}
			it := c.items[id]
			atEnd := position == len(words)
			for _, a := range c.states[it.state].arcs {
				if atEnd && a.action == endRule && a.symbol == 0 && it.origin == 0 {
					complete = append(complete, id)
				}
				if !atEnd || a.action != readAny {
					c.follow(id, a)
				}
			}
			if !atEnd && c.states[it.state].indexed {
				for _, a := range c.arcsByWord[pair(it.state, words[position])] {
					c.follow(id, a)
				}
				c.followMarks(id, position)
			}
		}
	}
	return complete, nil
}

// emptied drops a map that a long utterance grew, since clearing it would slow all the next ones.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil || len(m) > 4096 {
		return map[K]V{}
	}
	clear(m)
	return m
}

// admit reports whether an item is among the best few, by meaning, of its state and origin.
func (c *chart) admit(id int32) bool {
	it := &c.items[id]
	key := pair(it.state, it.origin)
	it.sibling = none
	if last, seen := c.expanded[key]; seen {
		it.sibling = last
	}
	for rank, other := 1, it.sibling; other != none; rank, other = rank+1, c.items[other].sibling {
		if rank == c.wanted || c.items[other].meaning == it.meaning {
			return false
		}
	}
	c.expanded[key] = id
	return true
}

func (c *chart) follow(id int32, a arc) {
	next := c.items[id]
	next.state, next.previous, next.action, next.symbol = a.to, id, a.action, a.symbol
	next.cost += int64(a.cost * costUnit)
	switch a.action {
	case readWord, readAny:
		next.position++
		c.scanned = append(c.scanned, c.add(next))
	case callRule:
		c.call(id, a)
	case endRule:
		if next.origin == next.position {
			c.empty[a.symbol] = append(c.empty[a.symbol], id)
		}
		for w := c.waiting[pair(next.origin, a.symbol)]; w != none; w = c.callers[w].next {
			c.resume(c.callers[w], id)
		}
	case closeConcept:
		next.meaning += scramble(pair(a.symbol+1, next.position))
		if c.tags[a.symbol].Label != "" {
			next.concepts++
		}
		c.push(c.add(next))
	case openConcept:
		next.meaning += scramble(pair(none, next.position))
		fallthrough
	case pass:
		c.push(c.add(next))
	}
}

func (c *chart) call(id int32, a arc) {
	callee, position := c.rules[a.symbol], c.items[id].position
	waiter := caller{item: id, to: a.to, next: none}
	if callee.cue >= 0 {
		if math.IsInf(c.ruleCosts[callee.cue], 1) {
			return
		}
		waiter.cost = int64(c.ruleCosts[callee.cue] * costUnit)
	}
	key := pair(position, a.symbol)
	if last, started := c.waiting[key]; started {
		waiter.next = last
	} else {
		c.push(c.add(item{state: callee.start, origin: position, position: position, previous: none}))
	}
	c.waiting[key] = int32(len(c.callers))
	c.callers = append(c.callers, waiter)
	for _, end := range c.empty[a.symbol] {
		c.resume(waiter, end)
	}
}

func (c *chart) resume(waiter caller, end int32) {
	before, inner := &c.items[waiter.item], &c.items[end]
	c.push(c.add(item{
		cost: before.cost + waiter.cost + inner.cost, meaning: before.meaning + inner.meaning,
		state: waiter.to, origin: before.origin, position: inner.position,
		previous: waiter.item, symbol: end, concepts: before.concepts + inner.concepts, action: callRule,
	}))
}

func (c *chart) add(it item) int32 {
	c.steps++
	c.items = append(c.items, it)
	return int32(len(c.items) - 1)
}

// before orders the queue. At equal cost, more concepts win: that prefers the higher ones.
func (c *chart) before(i, j int32) bool {
	a, b := &c.items[i], &c.items[j]
	switch {
	case a.origin != b.origin:
		return a.origin > b.origin
	case a.cost != b.cost:
		return a.cost < b.cost
	case a.state != b.state:
		return c.states[a.state].rank < c.states[b.state].rank
	case a.concepts != b.concepts:
		return a.concepts > b.concepts
	}
	return i < j
}

// push and pop are container/heap without its interface calls and allocations.
func (c *chart) push(id int32) {
	q := append(c.queue, id)
	for i := len(q) - 1; i > 0 && c.before(q[i], q[(i-1)/2]); i = (i - 1) / 2 {
		q[i], q[(i-1)/2] = q[(i-1)/2], q[i]
	}
	c.queue = q
}

func (c *chart) pop() int32 {
	first, last := c.queue[0], len(c.queue)-1
	c.queue[0] = c.queue[last]
	q := c.queue[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && c.before(q[child+1], q[child]) {
			child++
		}
		if !c.before(q[child], q[i]) {
			break
		}
		q[i], q[child] = q[child], q[i]
	}
	c.queue = q
	return first
}

// trail returns the items that lead to last, those of called rules included, in reading order.
func (c *chart) trail(last int32) []item {
	var trail []item
	for stack := []int32{last}; len(stack) > 0; {
		it := c.items[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		if it.previous != none {
			stack = append(stack, it.previous)
		}
		if it.action == callRule {
			stack = append(stack, it.symbol)
		} else if it.action != pass {
			trail = append(trail, it)
		}
	}
	slices.Reverse(trail)
	return trail
}

// scramble is the SplitMix64 finaliser.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
