// A lattice holds the segments that a region of words may contain, as edges between positions.
//
// A segment's score is relative to leaving its words outside any span. It sums the weights of its
// first word as a beginning, of each word as an inside and of its last word as an end, and those
// of its length, its scope and its being a known value. A labelling adds a weight for each slot
// given the slot before it, however far that is. Since the outside scores 0, a segment far below
// that cannot matter and gets no edge, which leaves few.

package tagger

import (
	"math"
	"slices"
)

// MaxSpanWords is the length of the longest span that a tagger finds.
const MaxSpanWords = 100

const (
	leastScore   = -6
	mostScore    = 500 // keeps exponentials finite
	lengthLevels = 6
)

// The three weights of a feature in a column.
const (
	begins = iota
	inside
	ends
	parts
)

// The weights that each slot has of its own, and once more for all slots together.
const (
	byLength  = 0
	byTrust   = byLength + lengthLevels
	atStart   = byTrust + 2*trustLevels // for one word, then for several
	atEnd     = atStart + 1
	fillsAll  = atEnd + 1
	traitSize = fillsAll + 1
)

// layout gives the places in Tagger.Weights. Those of the features come first, by row and column.
type layout struct{ slots, traits, scopes, transitions, size int }

func (t *Tagger) layout() layout {
	y := layout{slots: len(t.Slots), traits: parts * len(t.Columns)}
	y.scopes = y.traits + (y.slots+1)*traitSize
	y.transitions = y.scopes + len(t.Scopes)*y.slots
	y.size = y.transitions + (y.slots+1)*y.slots
	return y
}

// trait and transition take -1 for all slots together, and for no slot before.
func (y layout) trait(slot int32) int            { return y.traits + int(slot+1)*traitSize }
func (y layout) scope(scope int, slot int32) int { return y.scopes + scope*y.slots + int(slot) }
func (y layout) transition(before, slot int32) int {
	return y.transitions + int(before+1)*y.slots + int(slot)
}

type segment struct{ first, end, slot int32 }

// region is a run of words to fill with the slots of a scope.
type region struct {
	*sentence
	scope, first, end int
	gold              []segment // in training
}

type edge struct {
	segment
	state    int32 // its slot's place in lattice.states
	trust    int32 // of the known value that it is, or -1
	score    float32
	weight   float64 // the exponential of the score, scaled as the forward sums are
	marginal float64
}

type lattice struct {
	*Tagger
	layout
	region
	weights []float32
	columns int
	sums    [][parts]float32 // by word of the region and column
	edges   []edge           // in order of their end
	states  []int32          // the last slot so far: -1, then each that has an edge
	logSum  float64          // of the weights of all labellings

	slotSums          [][parts]float32
	steps             []float32 // by state entered and state left: the transition's score
	stepWeights       []float64
	forward, backward []float64 // by position and state
	logScales         []float64 // by position
	trails            []trail
	alive             []int32
	spare, likely     []edge
	places            []int
}

func newLattice(t *Tagger, weights []float32) *lattice {
	l := &lattice{Tagger: t, layout: t.layout(), weights: weights}
	for _, slot := range t.Slots {
		l.columns = max(l.columns, int(slices.Max(slot.Columns))+1)
	}
	return l
}

func zeroed[T any](s []T, length int) []T {
	s = slices.Grow(s[:0], length)[:length]
	clear(s)
	return s
}

// scoreWords sums each word's weights, which every scope over the same words then uses.
func (l *lattice) scoreWords(s *sentence, first, end int) {
	l.sums = zeroed(l.sums, (end-first)*l.columns)
	for i, features := range s.features[first:end] {
		sums := l.sums[i*l.columns : (i+1)*l.columns]
		for _, id := range features {
			start, stop := l.Rows[id], l.Rows[id+1]
			weights := l.weights[parts*start : parts*stop]
			for c, column := range l.Columns[start:stop] {
				sum, w := &sums[column], weights[parts*c:parts*c+parts]
				sum[begins] += w[begins]
				sum[inside] += w[inside]
				sum[ends] += w[ends]
			}
		}
	}
}

// traitsOf returns the traits of a segment for its length and for its place, which may be -1.
func (r *region) traitsOf(first, end int) (length, place int) {
	place = -1
	switch {
	case first == r.first && end == r.end:
		place = fillsAll
	case first == r.first:
		place = atStart
	case end == r.end:
		place = atEnd
	}
	return byLength + min(end-first, lengthLevels) - 1, place
}

// build finds the edges of a region whose words are scored, and their probabilities.
func (l *lattice) build(r region, sharpness float32) {
	l.region, l.edges, l.states = r, l.edges[:0], append(l.states[:0], -1)
	for _, slot := range l.Scopes[r.scope] {
		before := len(l.edges)
		if l.addEdges(slot, sharpness); len(l.edges) > before {
			l.states = append(l.states, slot)
		}
	}
	l.sortEdges()
	l.steps, l.stepWeights = l.steps[:0], l.stepWeights[:0]
	for _, slot := range l.states[1:] {
		for _, before := range l.states {
			score := sharpness * l.weights[l.transition(before, slot)]
			l.steps, l.stepWeights = append(l.steps, score), append(l.stepWeights, math.Exp(float64(score)))
		}
	}
	l.sumForward()
	l.sumBackward()
}

// sortEdges is a counting sort by end.
func (l *lattice) sortEdges() {
	l.places = zeroed(l.places, l.end-l.first+1)
	for i := range l.edges {
		l.places[int(l.edges[i].end)-l.first]++
	}
	for i := 1; i < len(l.places); i++ {
		l.places[i] += l.places[i-1]
	}
	l.spare = zeroed(l.spare, len(l.edges))
	for _, e := range l.edges {
		place := &l.places[int(e.end)-l.first-1]
		l.spare[*place] = e
		*place++
	}
	l.edges, l.spare = l.spare, l.edges
}

func (l *lattice) addEdges(id int32, sharpness float32) {
	slot := &l.Slots[id]
	l.slotSums = zeroed(l.slotSums, l.end-l.first)
	for i := range l.slotSums {
		var begin, in, end float32
		for _, column := range slot.Columns {
			sum := &l.sums[i*l.columns+int(column)]
			begin, in, end = begin+sum[begins], in+sum[inside], end+sum[ends]
		}
		l.slotSums[i] = [parts]float32{begin, in, end}
	}
	var traits [traitSize]float32
	for i := range traits {
		traits[i] = l.weights[l.trait(id)+i] + l.weights[l.trait(-1)+i]
	}
	base, hits, gold := l.weights[l.layout.scope(l.region.scope, id)], l.hits, l.gold
	from, _ := slices.BinarySearchFunc(hits, l.first, func(h hit, first int) int { return int(h.first) - first })
	hits = hits[from:]
	for first := l.first; first < l.end; first++ {
		sums := l.slotSums[first-l.first:]
		opening := base + sums[0][begins]
		for i := range min(len(sums), slot.Longest) {
			opening += sums[i][inside]
			seg, trust := segment{int32(first), int32(first + i + 1), id}, int32(-1)
			length, place := l.traitsOf(first, first+i+1)
			score := opening + sums[i][ends] + traits[length]
			if place >= 0 {
				score += traits[place]
			}
			for ; len(hits) > 0 && (hits[0].first < seg.first || hits[0].first == seg.first && hits[0].end <= seg.end); hits = hits[1:] {
				if h := &hits[0]; h.label == slot.LabelID && h.first == seg.first && h.end == seg.end {
					trust = h.trust + trustLevels*int32(min(i, 1))
					score += traits[byTrust+trust]
				}
			}
			if score > leastScore || slices.Contains(gold, seg) {
				l.edges = append(l.edges, edge{segment: seg, state: int32(len(l.states)), trust: trust, score: min(sharpness*score, mostScore)})
			}
		}
	}
}
