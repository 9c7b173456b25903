// Training solves each class's machine (squared hinge loss) by coordinate descent on its dual,
// after Hsieh et al. 2008. Classes are independent, so threads cannot change the result.

package intent

import (
	"math"
	"math/rand/v2"
	"slices"

	"calque/internal/feature"
	"calque/internal/parallel"
	"calque/nlu"
	"calque/text"
)

const (
	penalty        = 1.0 // the machines' C
	smallestWeight = 0.05
	tolerance      = 0.1
	maxPasses      = 50
	folds          = 5
	enoughHeld     = 1000 // held-out examples that fix the sharpness well enough
	usualSharpness = 5
)

// Example is an utterance and its class.
type Example struct {
	Words []text.Token
	Class string
	// Family is shared by copies, and by translations of one source. They are held out together.
	Family feature.Key
}

// NewExample returns the example of an utterance, whose words are given.
func NewExample(u nlu.Utterance, words []text.Token) Example {
	if u.Source != "" {
		return Example{words, u.Intent, bias.WithText(u.Source)}
	}
	return Example{words, u.Intent, feature.Phrase(words)}
}

// Train learns from at least one example.
func Train(examples []Example) *Classifier {
	c := new(Classifier)
	for _, e := range examples {
		c.Classes = append(c.Classes, e.Class)
	}
	slices.Sort(c.Classes)
	c.Classes = slices.Clone(slices.Compact(c.Classes))
	c.countFeatures(examples)

	all := make([]sample, len(examples))
	var s scratch
	for i, e := range examples {
		all[i] = sample{slices.Clone(c.vectorize(e.Words, &s)), c.Class(e.Class), int(e.Family % folds)}
	}
	c.Sharpness = c.fitSharpness(all)
	c.fit(all)
	return c
}

type sample struct {
	vector      []entry
	class, fold int
}

func (c *Classifier) countFeatures(examples []Example) {
	c.Features.Add(bias)
	counts, lastSeen := []int{0}, []int{0}
	var keys []feature.Key
	for i, e := range examples {
		keys = appendKeys(keys[:0], e.Words)
		for _, key := range keys {
			id := c.Features.Add(key)
			if int(id) == len(counts) {
				counts, lastSeen = append(counts, 0), append(lastSeen, -1)
			}
			if lastSeen[id] != i {
				counts[id], lastSeen[id] = counts[id]+1, i
			}
		}
	}
	for _, count := range counts {
		c.Rarity = append(c.Rarity, float32(1+math.Log(float64(1+len(examples))/float64(1+count))))
	}
}

// fitSharpness maximises the likelihood of held-out examples, with a prior for when they are few.
func (c *Classifier) fitSharpness(all []sample) float64 {
	var margins [][]float32
	var classes []int
	for fold := 0; fold < folds && len(classes) < enoughHeld; fold++ {
		c.fit(slices.DeleteFunc(slices.Clone(all), func(s sample) bool { return s.fold == fold }))
		for _, s := range all {
			if s.fold == fold {
				margins, classes = append(margins, c.margins(s.vector)), append(classes, s.class)
			}
		}
	}
	return feature.Minimize(1, 20, func(sharpness float64) float64 {
		loss := (sharpness - usualSharpness) * (sharpness - usualSharpness) / 2
		for i, class := range classes {
			loss -= math.Log(softmax(margins[i], sharpness)[class])
		}
		return loss
	})
}

func (c *Classifier) fit(samples []sample) {
	byClass := make([][]entry, len(c.Classes))
	parallel.For(len(c.Classes), func(_, class int) {
		for id, weight := range separate(samples, class, len(c.Rarity)) {
			if max(weight, -weight) >= smallestWeight {
				byClass[class] = append(byClass[class], entry{int32(id), weight})
			}
		}
	})
	c.Rows = make([]int32, len(c.Rarity)+1)
	for _, weights := range byClass {
		for _, e := range weights {
			c.Rows[e.feature+1]++
		}
	}
	for id := range c.Rarity {
		c.Rows[id+1] += c.Rows[id]
	}
	next, total := slices.Clone(c.Rows), c.Rows[len(c.Rarity)]
	c.Columns, c.Weights = make([]int32, total), make([]float32, total)
	for class, weights := range byClass {
		for _, e := range weights {
			c.Columns[next[e.feature]], c.Weights[next[e.feature]] = int32(class), e.value
			next[e.feature]++
		}
	}
}

// separate returns the weights that tell one class from the rest.
func separate(samples []sample, class, features int) []float32 {
	weights, duals := make([]float32, features), make([]float32, len(samples))
	random := rand.New(rand.NewPCG(1, uint64(class)))
	const ridge = 1 / (2 * penalty)
	const curvature = 1 + biasValue*biasValue + ridge
	active := random.Perm(len(samples))
	for range maxPasses {
		whole, worst, kept := len(active) == len(samples), float32(0), active[:0]
		for _, i := range active {
			var margin float32
			for _, e := range samples[i].vector {
				margin += weights[e.feature] * e.value
			}
			sign := float32(-1)
			if samples[i].class == class {
				sign = 1
			}
			gradient := sign*margin - 1 + ridge*duals[i]
			// An example well clear of the margin rests until the others have settled.
			if duals[i] > 0 || gradient < 2*tolerance {
				kept = append(kept, i)
			}
			if change := max(-gradient/curvature, -duals[i]); change != 0 {
				duals[i] += change
				worst = max(worst, change*curvature, -change*curvature)
				for _, e := range samples[i].vector {
					weights[e.feature] += sign * change * e.value
				}
			}
		}
		active = kept
		random.Shuffle(len(active), func(i, j int) { active[i], active[j] = active[j], active[i] })
		if worst < tolerance {
			if whole {
				break
			}
			active = random.Perm(len(samples))
		}
	}
	return weights
}
