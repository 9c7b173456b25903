// Inference over a lattice: the forward-backward algorithm for probabilities, and Viterbi's for the
// best labellings. A state is the last slot so far.

package tagger

import (
	"cmp"
	"math"
	"slices"
)

// at returns the sums of a position, by state.
func (l *lattice) at(sums []float64, position int32) []float64 {
	return sums[(int(position)-l.first)*len(l.states):][:len(l.states)]
}

// into returns the weights of the transitions into an edge, by state left.
func into[T any](l *lattice, steps []T, e *edge) []T {
	return steps[int(e.state-1)*len(l.states):][:len(l.states)]
}

// sumForward scales each position's sums to 1, so that long texts do not overflow.
func (l *lattice) sumForward() {
	positions := l.end - l.first + 1
	l.forward, l.logScales = zeroed(l.forward, positions*len(l.states)), zeroed(l.logScales, positions)
	l.forward[0] = 1
	edges := l.edges
	for i := 1; i < positions; i++ {
		position := int32(l.first + i)
		sums, total := l.at(l.forward, position), 1.0
		copy(sums, l.at(l.forward, position-1))
		for ; len(edges) > 0 && edges[0].end == position; edges = edges[1:] {
			e := &edges[0]
			e.weight = math.Exp(float64(e.score) - l.logScales[i-1] + l.logScales[int(e.first)-l.first])
			steps := into(l, l.stepWeights, e)
			for state, sum := range l.at(l.forward, e.first) {
				e.marginal += sum * steps[state] * e.weight
			}
			sums[e.state] += e.marginal
			total += e.marginal
		}
		for state := range sums {
			sums[state] /= total
		}
		l.logScales[i] = l.logScales[i-1] + math.Log(total)
	}
	l.logSum = l.logScales[positions-1]
}

// sumBackward completes each edge's marginal, and its weight with all that follows it.
func (l *lattice) sumBackward() {
	l.backward = zeroed(l.backward, len(l.forward))
	for state := range l.states {
		l.at(l.backward, int32(l.end))[state] = 1
	}
	next := len(l.edges) - 1
	for i := l.end - l.first; i > 0; i-- {
		position, scale := int32(l.first+i), math.Exp(l.logScales[i-1]-l.logScales[i])
		sums, before := l.at(l.backward, position), l.at(l.backward, position-1)
		for state, sum := range sums {
			before[state] += sum * scale
		}
		for ; next >= 0 && l.edges[next].end == position; next-- {
			e := &l.edges[next]
			e.weight *= sums[e.state] * scale
			e.marginal *= sums[e.state] * scale
			start := l.at(l.backward, e.first)
			for state, step := range into(l, l.stepWeights, e) {
				start[state] += step * e.weight
			}
		}
	}
}

type labelling struct {
	segments    []segment
	probability float64
}

// trail is a labelling so far: its last edge, and the trail before that.
type trail struct {
	score                float64
	state, edge, earlier int32
}

// best returns the n likeliest labellings. Each position keeps the n best trails of each state.
func (l *lattice) best(n int) []labelling {
	l.trails = append(l.trails[:0], trail{edge: -1})
	byState := make([][]int32, len(l.states)) // the best trails so far, in order
	byState[0] = []int32{0}
	l.alive, l.places = append(l.alive[:0], 0), append(l.places[:0], 0, 1) // all of them, by position
	next := 0
	for position := l.first + 1; position <= l.end; position++ {
		for ; next < len(l.edges) && int(l.edges[next].end) == position; next++ {
			e := &l.edges[next]
			if n == 1 && e.marginal < leastMarginal {
				continue
			}
			from := l.places[int(e.first)-l.first:]
			for _, earlier := range l.alive[from[0]:from[1]] {
				before := l.trails[earlier]
				score := before.score + float64(e.score+into(l, l.steps, e)[before.state])
				byState[e.state] = l.offer(byState[e.state], n, trail{score, e.state, int32(next), earlier})
			}
		}
		for _, ids := range byState {
			l.alive = append(l.alive, ids...)
		}
		l.places = append(l.places, len(l.alive))
	}
	last := l.alive[l.places[l.end-l.first]:]
	slices.SortStableFunc(last, func(a, b int32) int { return cmp.Compare(l.trails[b].score, l.trails[a].score) })
	labellings := make([]labelling, min(n, len(last)))
	for i := range labellings {
		labellings[i].probability = math.Exp(l.trails[last[i]].score - l.logSum)
		for t := l.trails[last[i]]; t.edge >= 0; t = l.trails[t.earlier] {
			labellings[i].segments = append(labellings[i].segments, l.edges[t.edge].segment)
		}
		slices.Reverse(labellings[i].segments)
	}
	return labellings
}

// offer puts a trail among the best ones, if it is good enough.
func (l *lattice) offer(best []int32, n int, t trail) []int32 {
	at := len(best)
	for at > 0 && l.trails[best[at-1]].score < t.score {
		at--
	}
	if at == n {
		return best
	}
	l.trails = append(l.trails, t)
	return slices.Insert(best[:min(len(best), n-1)], at, int32(len(l.trails)-1))
}
