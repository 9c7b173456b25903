// Scoring the whole vocabulary would be half of each step's work. So a cheap screen, which is the
// output matrix in int8 and usually at a quarter of its rank, draws up a shortlist for each row, and
// only the shortlist is scored exactly. Probabilities are normalised over the shortlist.

package neural

import (
	"math"
	"slices"

	"calque/internal/kernel"
)

const (
	shortlistLength = 64
	// screenColumns is how much of the vocabulary is screened at once, to stay in the cache.
	screenColumns = 16 * kernel.ColumnStep
)

type outputLayer struct {
	scale   float32 // on the decoder's state
	weights kernel.Halves
	bias    []float32
	// The screen reads projection((state - center) × spread), or with no projection the state.
	center, spread []float32
	projection     *linear
	screen         linear
}

// shortlist keeps the best of a stream of tokens, sifting them whenever it has twice too many.
type shortlist struct {
	choices   []choice
	threshold float32
}

// predict sets each node's choices, from the decoder's last states.
func (w *worker) predict(nodes []*node, states *kernel.Matrix) {
	for row := range nodes {
		scale(states.Row(row), w.output.scale)
	}
	for len(w.shortlists) < len(nodes) {
		w.shortlists = append(w.shortlists, shortlist{})
	}
	if w.output.screen.floats != nil {
		w.predictExactly(nodes, states)
		return
	}
	w.screenStates(states)
	for row, n := range nodes {
		list := &w.shortlists[row]
		w.indices = w.indices[:0]
		for _, c := range list.choices {
			w.indices = append(w.indices, c.token)
		}
		w.indices = appendNew(w.indices, n.wanted)
		if w.SharedVocabulary {
			// The screen knows rare words least, and those are mostly copied.
			w.indices = appendNew(w.indices, n.sentence.source)
		}
		w.scores = grow(w.scores, len(w.indices))
		w.output.weights.Dots(w.scores, states.Row(row), w.indices)
		list.choices = list.choices[:0]
		for i, token := range w.indices {
			w.scores[i] += w.output.bias[token]
			list.choices = append(list.choices, choice{token, w.scores[i]})
		}
		n.choices = normalize(list.choices, w.scores)
		if w.probe != nil {
			w.probe.keepState(states.Row(row), n.choices)
		}
	}
}

func appendNew(list, tokens []int32) []int32 {
	for _, token := range tokens {
		if !slices.Contains(list, token) {
			list = append(list, token)
		}
	}
	return list
}

// screenStates fills a shortlist for each row.
func (w *worker) screenStates(states *kernel.Matrix) {
	o, lists := &w.output, w.shortlists[:states.Rows]
	if o.projection != nil {
		w.mixed.Resize(states.Rows, w.Width)
		for row := range lists {
			whitened := w.mixed.Row(row)
			for i, value := range states.Row(row) {
				whitened[i] = (value - o.center[i]) * o.spread[i]
			}
		}
		o.projection.apply(&w.projected, &w.mixed, &w.quantized, kernel.Store)
		states = &w.projected
	}
	w.quantized.Quantize(states)
	for row := range lists {
		lists[row] = shortlist{lists[row].choices[:0], -math.MaxFloat32}
	}
	w.indices = grow(w.indices, screenColumns)
	for first := 0; first < w.DecoderVocabulary; first += screenColumns {
		w.hidden.Resize(len(lists), min(screenColumns, w.DecoderVocabulary-first))
		kernel.Multiply(&w.hidden, &w.quantized, &o.screen.packed, first, kernel.Store)
		for row := range lists {
			list, scores := &lists[row], w.hidden.Row(row)
			for _, column := range kernel.Above(w.indices, scores, list.threshold) {
				if score := scores[column]; score > list.threshold {
					if list.choices = append(list.choices, choice{int32(first) + column, score}); len(list.choices) == 2*shortlistLength {
						list.sift()
					}
				}
			}
		}
	}
	for row := range lists {
		lists[row].sift()
	}
}

// sift keeps the shortlistLength best choices, by Hoare's selection.
func (l *shortlist) sift() {
	c, last := l.choices, shortlistLength-1
	if len(c) <= shortlistLength {
		return
	}
	for low, high := 0, len(c)-1; low < high; {
		pivot, i, j := c[last].logProb, low, high
		for i <= j {
			for c[i].logProb > pivot {
				i++
			}
			for c[j].logProb < pivot {
				j--
			}
			if i <= j {
				c[i], c[j] = c[j], c[i]
				i, j = i+1, j-1
			}
		}
		if j < last {
			low = i
		}
		if last < i {
			high = j
		}
	}
	l.choices, l.threshold = c[:shortlistLength], c[last].logProb
}

// predictExactly gives each node the whole vocabulary.
func (w *worker) predictExactly(nodes []*node, states *kernel.Matrix) {
	w.output.screen.apply(&w.hidden, states, nil, kernel.Store)
	for row, n := range nodes {
		list, logits := &w.shortlists[row], w.hidden.Row(row)
		list.choices = list.choices[:0]
		for token, logit := range logits {
			list.choices = append(list.choices, choice{int32(token), logit})
		}
		n.choices = normalize(list.choices, logits)
	}
}

// normalize turns the choices' logits into log-probabilities. It spoils logits, which is a copy of them.
func normalize(choices []choice, logits []float32) []choice {
	greatest := kernel.Max(logits)
	total := greatest + float32(math.Log(float64(kernel.Exp(logits, logits, greatest))))
	for i := range choices {
		choices[i].logProb -= total
	}
	return choices
}
