package align

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// everyPath is the plain version of inferHMM: it adds up each way to explain the steps.
func everyPath(l *lattice, w *jumps) (posteriors []float64, counts [len(jumps{})]float64) {
	bucket := func(jump int) int { return max(-reach, min(reach, jump)) + reach }
	weight := func(jump int) float64 {
		return float64(w[bucket(jump)])*math.Pow(tailDecay, max(0, math.Abs(float64(jump))-reach)) + anyJump
	}
	move := func(from, to int) float64 {
		var total float64
		for other := range l.states + 1 {
			total += weight(other - from)
		}
		return (1 - nullPrior) * weight(to-from) / total
	}
	posteriors = make([]float64, len(l.cells))
	// walk returns the probability of all the paths that go on from one of probability p.
	var walk func(step, position int, p float64) float64
	walk = func(step, position int, p float64) float64 {
		if step == l.steps {
			return p * move(position, l.states)
		}
		total := walk(step+1, position, p*nullPrior*float64(l.null[step]))
		for state := range l.states {
			cell := step*l.states + state
			through := walk(step+1, state, p*move(position, state)*float64(l.cells[cell]))
			posteriors[cell] += through
			counts[bucket(state-position)] += through
			total += through
		}
		return total
	}
	total := walk(0, -1, 1)
	for cell := range posteriors {
		posteriors[cell] /= total
	}
	for n := range counts {
		counts[n] /= total
	}
	return posteriors, counts
}

func TestForwardBackwardEqualsTheSumOverPaths(t *testing.T) {
	var l lattice // reused, as in training
	rapid.Check(t, func(t *rapid.T) {
		l.resize(rapid.IntRange(1, 9).Draw(t, "states"), rapid.IntRange(1, 3).Draw(t, "steps"))
		var w, counts jumps
		for _, values := range [][]float32{l.cells, l.null, w[:]} {
			copy(values, rapid.SliceOfN(rapid.Float32Range(0.01, 1), len(values), len(values)).Draw(t, "values"))
		}
		wantCells, wantCounts := everyPath(&l, &w)
		l.inferHMM(&w, &counts)
		near := func(got float32, want float64) bool { return math.Abs(float64(got)-want) < 1e-3 }
		if !slices.EqualFunc(l.cells, wantCells, near) || !slices.EqualFunc(counts[:], wantCounts[:], near) {
			t.Fatalf("got %v and %v, want %v and %v", l.cells, counts, wantCells, wantCounts)
		}
	})
}
