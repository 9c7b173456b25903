// The ranker learns from lists of candidates for words that were held out of the dictionary. It is a
// linear model, with a small hidden layer beside it if there are examples enough. Its loss has two
// parts: the right candidates should take the softmax over their list, and each score should be the
// log odds that its candidate is right.

package lexicon

import (
	"math"
	"math/rand/v2"
	"slices"
)

// example is the candidates of one word.
type example struct {
	features [][]float32
	right    []bool
}

// ranker's parameters are, for n features: n weights and a bias, then for each hidden unit n weights,
// a bias and the weight of its output.
type ranker struct {
	inputs, hidden int
	parameters     []float32
}

// newRanker returns a ranker that scores as the linear weights do. The last of them is the bias.
func newRanker(linear []float32, hidden int) *ranker {
	r := &ranker{len(linear) - 1, hidden, slices.Clone(linear)}
	random := rand.New(rand.NewPCG(3, 4))
	for range hidden {
		for range r.inputs {
			r.parameters = append(r.parameters, 0.2*float32(random.NormFloat64()))
		}
		r.parameters = append(r.parameters, 0, 0)
	}
	return r
}

func (r *ranker) unit(parameters []float32, n int) []float32 {
	return parameters[r.inputs+1+n*(r.inputs+2):][:r.inputs+2]
}

// score returns log odds. It leaves the outputs of the hidden units in active, unless that is nil.
func (r *ranker) score(features, active []float32) float32 {
	score := dot(features, r.parameters) + r.parameters[r.inputs]
	for n := range r.hidden {
		unit := r.unit(r.parameters, n)
		output := max(0, dot(features, unit)+unit[r.inputs])
		if score += output * unit[r.inputs+1]; active != nil {
			active[n] = output
		}
	}
	return score
}

// schedule says how to train. The parameters are pulled towards where they started, so that a few
// examples change little.
type schedule struct {
	epochs     int
	rate, pull float32
}

// train runs Adam, with a falling rate.
func (r *ranker) train(examples []example, s schedule) {
	const batch = 16
	size, steps := len(r.parameters), s.epochs*((len(examples)+batch-1)/batch)
	start, gradient, mean, square := slices.Clone(r.parameters), make([]float32, size), make([]float32, size), make([]float32, size)
	random, step := rand.New(rand.NewPCG(5, 6)), 0
	for range s.epochs {
		for part := range slices.Chunk(random.Perm(len(examples)), batch) {
			for n := range gradient {
				gradient[n] = s.pull * float32(len(part)) / float32(len(examples)) * (r.parameters[n] - start[n])
			}
			for _, n := range part {
				r.addGradient(gradient, examples[n])
			}
			step++
			length := s.rate * (1 - float32(step-1)/float32(steps)) * float32(math.Sqrt(1-math.Pow(0.99, float64(step)))/(1-math.Pow(0.9, float64(step))))
			for n, g := range gradient {
				mean[n], square[n] = 0.9*mean[n]+0.1*g, 0.99*square[n]+0.01*g*g
				r.parameters[n] -= length * mean[n] / (sqrt(square[n]) + 1e-6)
			}
		}
	}
}

func (r *ranker) addGradient(gradient []float32, e example) {
	odds, active := make([]float32, len(e.features)), make([]float32, len(e.features)*r.hidden)
	var all, right float32
	for n, features := range e.features {
		odds[n] = exp(min(30, max(-30, r.score(features, active[n*r.hidden:]))))
		if all += odds[n]; e.right[n] {
			right += odds[n]
		}
	}
	for n, features := range e.features {
		slope := odds[n] / (1 + odds[n])
		if right > 0 {
			slope += odds[n] / all
		}
		if e.right[n] {
			slope -= 1 + odds[n]/right
		}
		if abs(slope) < 1e-3 {
			continue
		}
		addScaled(gradient, features, slope)
		gradient[r.inputs] += slope
		for k, output := range active[n*r.hidden:][:r.hidden] {
			if output > 0 {
				unit, inner := r.unit(gradient, k), slope*r.unit(r.parameters, k)[r.inputs+1]
				addScaled(unit, features, inner)
				unit[r.inputs] += inner
				unit[r.inputs+1] += slope * output
			}
		}
	}
}
