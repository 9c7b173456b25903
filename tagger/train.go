// Training maximises the likelihood by AdaGrad, a region at a time in a seeded order, while hiding
// features at random so that none is relied on alone, and averages the late weights.
// A second model, trained at the same time on
// four fifths of the data, measures on the rest how far the scores can be trusted.

package tagger

import (
	"math"
	"math/rand/v2"
	"slices"

	"calque/internal/feature"
	"calque/internal/parallel"
	"calque/nlu"
	"calque/nlu/intent"
)

// Set on development data.
const (
	rate         = 0.12
	leastEpochs  = 6
	damping      = 0.1
	dropout      = 0.3 // of a common feature; a rare one is hidden more often, as new words will be
	hitDropout   = 0.4
	leastUpdates = 8000
	spanPrior    = -3
	trustPrior   = 0.5
)

const (
	folds         = 5
	mostHeld      = 1000
	leastWeight   = 0.05
	leastGradient = 1e-3
)

// Train learns from a dataset that holds at least one example.
func Train(data *nlu.Dataset) *Tagger {
	examples := newExamples(data)
	classified := make([]intent.Example, len(examples))
	for i, e := range examples {
		classified[i] = e.Example
	}
	t := &Tagger{Intents: intent.Train(classified)}
	lessons := t.prepare(data, examples)
	parallel.For(2, func(_, job int) {
		if job == 0 {
			t.Weights = t.fit(lessons)
		} else {
			t.Sharpness = t.fitSharpness(lessons)
		}
	})
	t.prune()
	return t
}

// prune drops the weights that are too small to matter, and the features that are left with none.
// Parsing is bound by memory, so a smaller model is a faster one.
func (t *Tagger) prune() {
	var features feature.Index
	var columns []int32
	var weights []float32
	rows := []int32{0}
	for id, key := range t.Features.Keys {
		for at := t.Rows[id]; at < t.Rows[id+1]; at++ {
			if w := t.Weights[parts*at:][:parts]; max(slices.Max(w), -slices.Min(w)) >= leastWeight {
				columns, weights = append(columns, t.Columns[at]), append(weights, w...)
			}
		}
		if end := int32(len(columns)); end > rows[len(rows)-1] {
			features.Add(key)
			rows = append(rows, end)
		}
	}
	t.Weights = append(weights, t.Weights[t.layout().traits:]...)
	t.Features, t.Rows, t.Columns = features, rows, columns
}

// fitSharpness maximises the likelihood of held-out lessons, with a prior for when they are few.
func (t *Tagger) fitSharpness(lessons []lesson) float32 {
	var kept, held []lesson
	for _, l := range lessons {
		if l.family%folds == 0 {
			held = append(held, l)
		} else {
			kept = append(kept, l)
		}
	}
	l := newLattice(t, t.fit(kept))
	return float32(feature.Minimize(0.3, 2, func(sharpness float64) float64 {
		loss := 20 * (sharpness - 1) * (sharpness - 1)
		for i := 0; i < len(held); i += 1 + len(held)/mostHeld {
			r := held[i].region
			l.scoreWords(r.sentence, r.first, r.end)
			l.build(r, float32(sharpness))
			loss += l.logSum - l.goldScore()
		}
		return loss
	}))
}

func (l *lattice) goldScore() (score float64) {
	var state int32
	for _, e := range l.edges {
		if slices.Contains(l.gold, e.segment) {
			score, state = score+float64(e.score+into(l, l.steps, &e)[state]), e.state
		}
	}
	return score
}

type learner struct {
	*lattice
	random *rand.Rand
	hiding []float32 // by feature: the probability of hiding it
	seen   sentence  // the lesson's, with some features hidden

	wordGradients [][parts]float32 // like lattice.sums
	gradients     []float32        // of the weights from layout.traits on
	touched       []int

	history  []history // by weight
	progress float32   // through the second half of training, from 0 to 1
}

type history struct {
	squares float32 // of the gradients
	lead    float32 // of the weight over its average in the second half of training
}

func (t *Tagger) fit(lessons []lesson) []float32 {
	y := t.layout()
	l := learner{
		lattice: newLattice(t, make([]float32, y.size)), random: rand.New(rand.NewPCG(1, 1)),
		history: make([]history, y.size), gradients: make([]float32, y.size-y.traits),
	}
	for _, uses := range t.countFeatures(lessons) {
		l.hiding = append(l.hiding, dropout+(1-dropout)/float32(1+uses))
	}
	// A small dataset says little of these, so they start where large ones take them.
	for length := range lengthLevels {
		l.weights[y.trait(-1)+byLength+length] = spanPrior
	}
	for trust := range trustLevels {
		l.weights[y.trait(-1)+byTrust+trust] = trustPrior * float32(trust+1)
		l.weights[y.trait(-1)+byTrust+trustLevels+trust] = 2 * trustPrior * float32(trust+1)
	}
	epochs := max(leastEpochs, min(leastUpdates/(len(lessons)+1), 100))
	for epoch := range epochs {
		for done, i := range l.random.Perm(len(lessons)) {
			l.progress = max(0, 2*float32(epoch*len(lessons)+done)/float32(epochs*len(lessons))-1)
			l.learn(lessons[i].region)
		}
	}
	for i := range l.weights {
		if l.weights[i] -= l.history[i].lead; i < y.traits {
			l.weights[i] *= 1 - dropout // each feature is now always there
		}
	}
	return l.weights
}

func (l *learner) learn(r region) {
	l.hide(r)
	r.sentence = &l.seen
	l.scoreWords(r.sentence, r.first, r.end)
	l.build(r, 1)
	l.findGradients()
	for _, at := range l.touched {
		if gradient := &l.gradients[at-l.traits]; *gradient != 0 {
			l.update(at, *gradient)
			*gradient = 0
		}
	}
	for i, features := range r.features[r.first:r.end] {
		gradients := l.wordGradients[i*l.columns : (i+1)*l.columns]
		for _, id := range features {
			for at := l.Rows[id]; at < l.Rows[id+1]; at++ {
				if gradient := &gradients[l.Columns[at]]; *gradient != [parts]float32{} {
					for part, g := range gradient {
						l.update(parts*int(at)+part, g)
					}
				}
			}
		}
	}
}

func (l *learner) hide(r region) {
	for len(l.seen.features) < r.end {
		l.seen.features = append(l.seen.features, nil)
	}
	for i := r.first; i < r.end; i++ {
		l.seen.features[i] = slices.DeleteFunc(append(l.seen.features[i][:0], r.features[i]...),
			func(id int32) bool { return l.random.Float32() < l.hiding[id] })
	}
	l.seen.hits = slices.DeleteFunc(append(l.seen.hits[:0], r.hits...), func(hit) bool { return l.random.Float64() < hitDropout })
}

// findGradients subtracts what the model expects of each weight from what the gold segments hold.
func (l *learner) findGradients() {
	l.wordGradients, l.touched = zeroed(l.wordGradients, len(l.sums)), l.touched[:0]
	before := int32(-1)
	for _, s := range l.gold {
		l.add(l.transition(before, s.slot), 1)
		before = s.slot
	}
	for _, e := range l.edges {
		gradient := float32(-e.marginal)
		if slices.Contains(l.gold, e.segment) {
			gradient++
		} else if e.marginal < leastGradient {
			continue
		}
		steps := into(l.lattice, l.stepWeights, &e)
		for state, sum := range l.at(l.forward, e.first) {
			l.add(l.transition(l.states[state], e.slot), float32(-sum*steps[state]*e.weight))
		}
		l.add(l.layout.scope(l.region.scope, e.slot), gradient)
		length, place := l.traitsOf(int(e.first), int(e.end))
		for _, traits := range []int{l.trait(-1), l.trait(e.slot)} {
			l.add(traits+length, gradient)
			if place >= 0 {
				l.add(traits+place, gradient)
			}
			if e.trust >= 0 {
				l.add(traits+byTrust+int(e.trust), gradient)
			}
		}
		first, last := int(e.first)-l.first, int(e.end)-l.first-1
		for _, column := range l.Slots[e.slot].Columns {
			byWord := l.wordGradients[column:]
			byWord[first*l.columns][begins] += gradient
			byWord[last*l.columns][ends] += gradient
			for i := first; i <= last; i++ {
				byWord[i*l.columns][inside] += gradient
			}
		}
	}
}

func (l *learner) add(at int, gradient float32) {
	if l.gradients[at-l.traits] == 0 {
		l.touched = append(l.touched, at)
	}
	l.gradients[at-l.traits] += gradient
}

func (l *learner) update(at int, gradient float32) {
	h := &l.history[at]
	h.squares += gradient * gradient
	change := rate * gradient / float32(math.Sqrt(float64(h.squares+damping)))
	l.weights[at] += change
	h.lead += l.progress * change
}
