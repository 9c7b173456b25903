package selection

import (
	"math"
	"sort"
)

// maxCopies keeps a tiny Δ from filling the disk.
const maxCopies = 100

// Histogram counts the pairs at each level.
type Histogram [math.MaxUint16 + 1]int64

// Add counts the levels of a shard.
func (h *Histogram) Add(levels []Level) {
	for _, level := range levels {
		h[level]++
	}
}

// Rule says how often a pair is written.
type Rule struct {
	// Delta is the least 10^score of a pair that is kept.
	Delta float64
	// Repeat writes a pair once for each whole Delta in its 10^score, as the thesis does.
	Repeat bool
}

// Copies returns how often a pair of some level is written.
func (r Rule) Copies(level Level) int {
	steps := math.Pow(10, level.score()) / r.Delta
	switch {
	case level == 0 || steps < 1:
		return 0
	case r.Repeat:
		return int(min(steps, maxCopies))
	}
	return 1
}

// Written returns how many lines a rule gives, and from how many pairs.
func (h *Histogram) Written(rule Rule) (lines, pairs int64) {
	for level, count := range h {
		if count > 0 {
			copies := int64(rule.Copies(Level(level)))
			lines, pairs = lines+copies*count, pairs+min(copies, 1)*count
		}
	}
	return lines, pairs
}

// RuleFor returns the strictest rule that writes at least a share of the pairs that have two sides.
// Pairs of one level go together.
func (h *Histogram) RuleFor(share float64, repeat bool) Rule {
	at := func(level int) Rule { return Rule{math.Pow(10, Level(level).score()), repeat} }
	_, usable := h.Written(at(1))
	tooStrict := sort.Search(len(h), func(level int) bool {
		lines, _ := h.Written(at(level))
		return float64(lines) < share*float64(usable)
	})
	return at(max(tooStrict-1, 1))
}
