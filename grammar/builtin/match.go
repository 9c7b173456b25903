// Matching is top-down and keeps every reading. A pattern is only tried at a word that can start
// it, and a rule only once at each word, so most of a sentence costs one lookup a word. Rules do not
// recurse, which makes the time linear in the text's length.

package builtin

import (
	"math"
	"slices"
	"strconv"
)

// state is a reading so far.
type state struct {
	end    int // the next token
	number float64
	slots  []slot // shared, so never appended to
}

type matcher struct {
	*language
	tokens []token
	known  map[attempt][]state
	stack  []state // the readings of the patterns under way
}

type attempt struct {
	rule *node
	at   int
}

func (l *language) matcher(s string) *matcher { return &matcher{language: l, tokens: l.lex(s)} }

func (n *node) mayStartWith(word wordID) bool { return n.starts.Bit(int(word)) == 1 }

func (m *matcher) wordAt(i int) wordID {
	if i < len(m.tokens) {
		return m.tokens[i].word
	}
	return unknownWord
}

func (m *matcher) isInner(i int) bool { return i < len(m.tokens) && m.tokens[i].inner }

// whole returns the readings of a named rule that start at a token and cut no word or number.
func (m *matcher) whole(name string, at int) (readings []state) {
	if m.wordAt(at) == unknownWord || m.isInner(at) {
		return nil
	}
	if rule := m.rules[name]; rule != nil && rule.mayStartWith(m.wordAt(at)) {
		for _, s := range m.readings(rule, at) {
			if s.end > at && !m.isInner(s.end) {
				readings = append(readings, s)
			}
		}
	}
	return readings
}

func (m *matcher) readings(rule *node, at int) []state {
	found, tried := m.known[attempt{rule, at}]
	if !tried {
		base := len(m.stack)
		m.push(rule, state{end: at})
		for _, s := range m.stack[base:] {
			if !slices.ContainsFunc(found, s.equals) {
				found = append(found, s)
			}
		}
		if m.stack = m.stack[:base]; m.known == nil {
			m.known = make(map[attempt][]state, 32)
		}
		m.known[attempt{rule, at}] = found
	}
	return found
}

func (s state) equals(t state) bool {
	return s.end == t.end && s.number == t.number && slices.Equal(s.slots, t.slots)
}

// push adds to the stack each way in which n continues s, in the order of the alternatives.
func (m *matcher) push(n *node, s state) {
	word := m.wordAt(s.end)
	if !n.empty && !n.mayStartWith(word) {
		return
	}
	switch n.op {
	case opWord:
		m.stack = append(m.stack, state{s.end + 1, s.number, s.slots})
	case opSet:
		m.stack = append(m.stack, s.then(state{s.end, n.number, n.slots}))
	case opDigits:
		if digits := m.tokens[s.end].norm; n.width == 0 || n.width == len(digits) {
			number, _ := strconv.ParseFloat(digits, 64)
			m.stack = append(m.stack, s.then(state{end: s.end + 1, number: number}))
		}
	case opNumeral:
		for _, numeral := range m.numerals(s.end) {
			m.stack = append(m.stack, s.then(numeral))
		}
	case opChoice:
		for _, option := range n.children {
			if option.empty || option.mayStartWith(word) {
				m.push(option, s)
			}
		}
	case opSequence:
		base := len(m.stack)
		m.stack = append(m.stack, s)
		for _, part := range n.children {
			top := len(m.stack)
			for i := base; i < top; i++ {
				m.push(part, m.stack[i])
			}
			m.stack = append(m.stack[:base], m.stack[top:]...)
		}
	case opCall:
		for _, inner := range m.readings(n.children[0], s.end) {
			if n.ranged && (inner.number < n.low || inner.number > n.high || inner.number != math.Trunc(inner.number)) {
				continue
			}
			if inner.number *= n.number; n.into != fNumber {
				inner = inner.then(state{end: inner.end, slots: []slot{{n.into, inner.number}}})
				inner.number = 0
			}
			m.stack = append(m.stack, s.then(inner))
		}
	}
}

func (s state) then(next state) state {
	next.number += s.number
	if len(next.slots) == 0 {
		next.slots = s.slots
	} else if len(s.slots) > 0 {
		next.slots = slices.Concat(s.slots, next.slots)
	}
	return next
}

// reading is a value as it was said, before any reference time applies.
type reading struct {
	kind Kind
	frame
}

// mention is a run of tokens with all its readings, the likeliest first.
type mention struct {
	first, end int
	readings   []reading
}

// mentions returns the values of the given kinds that do not overlap. It favours long ones, by
// maximising the sum of their squared lengths, and then late ones: at [5 minutes], not [at 5].
func (m *matcher) mentions(kinds []Kind) (found []mention) {
	type step struct{ score, end int } // the best from a token on; end is 0 to skip it
	steps := make([]step, len(m.tokens)+1)
	for at := len(m.tokens) - 1; at >= 0; at-- {
		steps[at].score = steps[at+1].score
		if m.wordAt(at) == unknownWord || m.continuesName(at) {
			continue
		}
		for _, kind := range kinds {
			for _, s := range m.whole(string(kind), at) {
				if score := (s.end-at)*(s.end-at) + steps[s.end].score; score > steps[at].score && s.frame().isPossible() {
					steps[at] = step{score, s.end}
				}
			}
		}
	}
	for at := 0; at < len(m.tokens); at = max(at+1, steps[at].end) {
		if steps[at].end == 0 {
			continue
		}
		best := mention{first: at, end: steps[at].end}
		for _, kind := range kinds {
			for _, s := range m.whole(string(kind), at) {
				if s.end == best.end && s.frame().isPossible() {
					best.readings = append(best.readings, reading{kind, *s.frame()})
				}
			}
		}
		found = append(found, best)
	}
	return found
}

// continuesName reports whether a token is the 3 of mp3, or a hyphen that is no minus sign: 5-6.
func (m *matcher) continuesName(at int) bool {
	if at == 0 || m.tokens[at-1].end != m.tokens[at].start {
		return false
	}
	before, t := m.tokens[at-1], m.tokens[at]
	return !before.isBreak && (t.norm == "-" || t.word == digitRun && before.word == unknownWord)
}

// covered returns, for each token, the furthest end of a match of the rule that starts no later.
func (m *matcher) covered(rule string) []int {
	ends, furthest := make([]int, len(m.tokens)), 0
	for at := range m.tokens {
		for _, s := range m.whole(rule, at) {
			furthest = max(furthest, s.end)
		}
		ends[at] = furthest
	}
	return ends
}
