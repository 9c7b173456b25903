// Tuning decodes the development set, adds the n best translations to a pool, and climbs the BLEU of
// the pool's expected n-gram counts, when each sentence's translations are weighed by the softmax of
// their scores (Rosti et al. 2010). That is smooth, so it needs no random restarts and varies little.
// A penalty on leaving the default weights keeps a small set from being fitted too closely.

package phrase

import (
	"context"
	"math"
	"slices"
	"strings"

	"calque/bitext"
	"calque/internal/parallel"
	"calque/translate/metric"
)

const (
	tuningRounds = 4
	tuningNBest  = 60
	climbSteps   = 60
	climbRate    = 0.03
	// sharpness scales the scores within the softmax, so that the best translation has most of the weight.
	sharpness = 3
	// stiffness weighs the squared distance from the default weights, against log BLEU times the number of sentences.
	stiffness = 3
)

type pooled struct {
	features vector
	stats    metric.BLEUStats
}

// tune sets the model's weights, and returns the BLEU that they reach.
func (m *model) tune(ctx context.Context, pairs []bitext.Pair, progress func(string, int, int)) (float64, error) {
	pools := make([][]pooled, len(pairs))
	for round := 0; ; round++ {
		progress("Tuning", round, tuningRounds+1)
		isLast := round == tuningRounds
		decoders, firsts := make([]*decoder, parallel.Workers()), make([]metric.BLEUStats, len(pairs))
		parallel.For(len(pairs), func(worker, n int) {
			if decoders[worker] == nil {
				decoders[worker] = newDecoder(m)
			}
			if ctx.Err() == nil {
				pools[n], firsts[n] = decoders[worker].addToPool(pools[n], pairs[n], isLast)
			}
		})
		if isLast || ctx.Err() != nil {
			var total metric.BLEUStats
			for _, stats := range firsts {
				total.Add(stats)
			}
			return total.Score(), ctx.Err()
		}
		m.Weights = climb(pools, m.Weights)
	}
}

// addToPool also returns the statistics of the best translation.
func (d *decoder) addToPool(pool []pooled, pair bitext.Pair, onlyBest bool) (_ []pooled, first metric.BLEUStats) {
	var reference, words []string
	for _, u := range cut(pair.Target, d.to) {
		reference = append(reference, strings.ToLower(written(pair.Target, u)))
	}
	s, count := d.newSentence(pair.Source), 0
	for result := range d.derivations(s, defaultBeam) {
		features := d.features(s, result)
		at := slices.IndexFunc(pool, func(p pooled) bool { return p.features == features })
		if at < 0 {
			words = words[:0]
			for _, w := range d.outputWords(s, result) {
				words = append(words, strings.ToLower(w.text))
			}
			at, pool = len(pool), append(pool, pooled{features, metric.CountTokens(words, reference)})
		}
		if count++; count == 1 {
			first = pool[at].stats
		}
		if count == tuningNBest || onlyBest {
			break
		}
	}
	return pool, first
}

// climb is gradient ascent by Adam.
func climb(pools [][]pooled, weights vector) vector {
	var mean, square vector
	for step := 1; step <= climbSteps; step++ {
		gradient := expectedBLEUGradient(pools, &weights)
		for n, g := range gradient {
			g -= 2 * stiffness * (weights[n] - defaultWeights[n]) / float32(len(pools))
			mean[n], square[n] = 0.8*mean[n]+0.2*g, 0.99*square[n]+0.01*g*g
			size := math.Sqrt(float64(square[n])/(1-math.Pow(0.99, float64(step)))) + 1e-9
			weights[n] += climbRate * (1 - float32(step-1)/climbSteps) * mean[n] / float32(size)
		}
	}
	return weights
}

// expectedBLEUGradient returns the gradient of log BLEU.
func expectedBLEUGradient(pools [][]pooled, weights *vector) (gradient vector) {
	type expectation struct {
		matched, proposed [len(metric.BLEUStats{})]float32
	}
	shares, expected := make([][]float32, len(pools)), make([]expectation, len(pools))
	parallel.For(len(pools), func(_, n int) {
		shares[n] = softmax(pools[n], weights)
		for k, share := range shares[n] {
			for order, counts := range &pools[n][k].stats {
				expected[n].matched[order] += share * float32(counts.Matched)
				expected[n].proposed[order] += share * float32(counts.Hypothesis)
			}
		}
	})
	var total, slope expectation
	var referenceLength float32
	for n, e := range expected {
		for order := range e.matched {
			total.matched[order] += e.matched[order]
			total.proposed[order] += e.proposed[order]
		}
		referenceLength += float32(pools[n][0].stats[0].Reference)
	}
	for order := range slope.matched {
		slope.matched[order], slope.proposed[order] = 0.25/(total.matched[order]+1), -0.25/(total.proposed[order]+1)
	}
	// The brevity penalty, with its corner rounded.
	length := total.proposed[0]
	slope.proposed[0] += referenceLength / length / length / float32(1+math.Exp(300*float64(1-referenceLength/length)))
	gradients := make([]vector, len(pools))
	parallel.For(len(pools), func(_, n int) {
		for k, share := range shares[n] {
			if share < 1e-4 {
				continue
			}
			var gain float32
			for order, counts := range &pools[n][k].stats {
				gain += slope.matched[order]*(float32(counts.Matched)-expected[n].matched[order]) +
					slope.proposed[order]*(float32(counts.Hypothesis)-expected[n].proposed[order])
			}
			gradients[n].add(&pools[n][k].features, sharpness*share*gain)
		}
	})
	for n := range gradients {
		gradient.add(&gradients[n], 1)
	}
	return gradient
}

func softmax(pool []pooled, weights *vector) []float32 {
	shares := make([]float32, len(pool))
	for k := range pool {
		shares[k] = sharpness * pool[k].features.dot(weights)
	}
	best, total := slices.Max(shares), float32(0)
	for k := range shares {
		shares[k] = float32(math.Exp(float64(shares[k] - best)))
		total += shares[k]
	}
	for k := range shares {
		shares[k] /= total
	}
	return shares
}
