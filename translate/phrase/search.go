// The search builds translations from left to right, with one stack of hypotheses for each number of
// source units covered. Each hypothesis offers each stretch that it may translate next to the stack
// that would result, ranked by an estimate that needs no language model. A stack scores only its best
// offers exactly, and each that it takes brings up the stretch's next option, as in cube pruning
// (Huang and Chiang 2007). Hypotheses that no later word can tell apart are merged, into a lattice.

package phrase

import (
	"cmp"
	"math/bits"
	"slices"

	"calque/ngram"
)

const (
	// distortionLimit is how many source units a phrase may jump.
	distortionLimit = 6
	// defaultBeam is how many hypotheses a stack keeps, and offersPerBeam how many offers it scores for each.
	defaultBeam, offersPerBeam = 30, 8
	// beamWidth is how far behind the best of its stack a hypothesis may be, in units of the language models' weight.
	beamWidth = 10
	// optimism is how much better than its estimate an offer is allowed to turn out, in the same units.
	optimism = 2
)

// coverage is the set of translated units: all those before gap, and those that the bits mark from there.
type coverage struct {
	gap  int32
	bits uint32
}

func (c coverage) has(i int) bool { return i < int(c.gap) || c.bits>>(i-int(c.gap))&1 == 1 }

func (c coverage) with(start, end int) coverage {
	if start == int(c.gap) {
		c = coverage{int32(end), c.bits >> (end - start)}
	} else {
		c.bits |= (1<<(end-start) - 1) << (start - int(c.gap))
	}
	done := bits.TrailingZeros32(^c.bits)
	return coverage{c.gap + int32(done), c.bits >> done}
}

type hypothesis struct {
	option     *option // nil at the start of the sentence
	previous   int32
	start, end int32 // of the option's stretch
	covered    coverage
	score      float32
	future     float32 // an estimate for the units that are left
	// merged is the next of the hypotheses that were merged with this one, or 0.
	merged int32
	states [2]ngram.State
	// wordScores are the language models' for this option alone.
	wordScores [2]float32
}

// offer is an option for the stretch from start to end, after a hypothesis.
type offer struct {
	estimate   float32
	future     float32
	previous   int32
	start, end int32
	rank       int32
}

// decoder translates one sentence at a time, and reuses its memory.
type decoder struct {
	*model
	cache      map[string]lookedUp
	cacheSize  int
	hypotheses []hypothesis
	offers     [][]offer // by stack
	spare      [][]offer
	stack      []int32
	byState    map[uint64]int32 // a position in stack
	// futures[start][length] is the best estimate for a short stretch, and tails[start] for all from there on.
	futures [][distortionLimit + 1]float32
	tails   []float32
	lattice lattice
}

func newDecoder(m *model) *decoder {
	return &decoder{model: m, cache: map[string]lookedUp{}, byState: map[uint64]int32{}}
}

const impossible = -1e30

func (d *decoder) estimateFutures(s *sentence) {
	n := len(s.units)
	d.futures, d.tails = lengthened(d.futures[:0], n+1), lengthened(d.tails[:0], n+1)
	for start := n - 1; start >= 0; start-- {
		d.tails[start] = impossible
		for length := 1; length <= distortionLimit; length++ {
			d.futures[start][length] = impossible
		}
		for last, options := range s.options[start] {
			if len(options) == 0 {
				continue
			}
			end := start + last + 1
			d.tails[start] = max(d.tails[start], options[0].estimate+d.tails[end])
			for length := last + 1; length <= min(distortionLimit, n-start); length++ {
				d.futures[start][length] = max(d.futures[start][length], options[0].estimate+d.futures[end][start+length-end])
			}
		}
	}
}

// future estimates the score of the units that are left, and of the jump back to the first of them.
func (d *decoder) future(c coverage, end int) float32 {
	at, sum := int(c.gap), float32(0)
	if c.bits != 0 {
		sum = d.Weights[distortion] * float32(end-at)
	}
	for rest := c.bits; rest != 0; {
		gap := bits.TrailingZeros32(rest)
		done := bits.TrailingZeros32(^(rest >> gap))
		sum, at, rest = sum+d.futures[at][gap], at+gap+done, rest>>(gap+done)
	}
	return sum + d.tails[at]
}

// search returns the best complete hypothesis, with which all the others are merged.
func (d *decoder) search(s *sentence, beam int) int32 {
	d.estimateFutures(s)
	d.offers = lengthened(d.offers[:0], len(s.units)+1)
	d.hypotheses = append(d.hypotheses[:0], hypothesis{states: [2]ngram.State{d.languageModels[0].Start(), d.languageModels[1].Start()}})
	d.stack = append(d.stack[:0], 0)
	for covered := range s.units {
		for _, h := range d.stack {
			d.makeOffers(s, h, covered)
		}
		d.fillStack(s, covered+1, beam)
	}
	return d.stack[0]
}

func (d *decoder) makeOffers(s *sentence, index int32, covered int) {
	h := &d.hypotheses[index]
	gap := int(h.covered.gap)
	for start := gap; start < min(len(s.units), gap+distortionLimit); start++ {
		for last, options := range s.options[start] {
			end := start + last + 1
			// It must stay possible to jump back to the gap.
			if h.covered.has(end-1) || start > gap && end-gap > distortionLimit {
				break
			}
			if len(options) == 0 {
				continue
			}
			future := d.future(h.covered.with(start, end), end)
			stack := &d.offers[covered+last+1]
			if *stack == nil && len(d.spare) > 0 {
				*stack, d.spare = d.spare[len(d.spare)-1], d.spare[:len(d.spare)-1]
			}
			estimate := h.score + d.placementScore(s, h, start, end, options[0]) + options[0].estimate + future
			*stack = append(*stack, offer{estimate, future, index, int32(start), int32(end), 0})
		}
	}
}

// placement is what it costs to put an option after a hypothesis, besides the language models.
type placement struct {
	orientation                 int
	toPrevious, toNext          float32
	jump, missedSwap, wrongSwap float32
}

func place(s *sentence, h *hypothesis, start, end int, o *option) (p placement) {
	switch {
	case start == int(h.end):
		p.orientation = monotone
	case end == int(h.start):
		p.orientation = swapped
	default:
		p.orientation = apart
	}
	p.toPrevious, p.jump = o.orientations[p.orientation], float32(max(start-int(h.end), int(h.end)-start))
	if h.option != nil {
		p.toNext = h.option.orientations[orientations+p.orientation]
	}
	if !h.covered.has(start-1) && s.swapOdds[start-1] < 0 {
		p.wrongSwap = -s.swapOdds[start-1]
	}
	if end < len(s.units) && !h.covered.has(end) && s.swapOdds[end-1] > 0 {
		p.missedSwap = s.swapOdds[end-1]
	}
	return p
}

func (d *decoder) placementScore(s *sentence, h *hypothesis, start, end int, o *option) float32 {
	p, w := place(s, h, start, end, o), &d.Weights
	return w[toPrevious+p.orientation]*p.toPrevious + w[toNext+p.orientation]*p.toNext +
		w[distortion]*p.jump + w[missedSwap]*p.missedSwap + w[wrongSwap]*p.wrongSwap
}

// fillStack takes the best offers that cover a number of units, and leaves the best results in d.stack.
func (d *decoder) fillStack(s *sentence, covered, beam int) {
	offers, isLast := d.offers[covered], covered == len(s.units)
	for n := len(offers)/2 - 1; n >= 0; n-- {
		sink(offers, n)
	}
	clear(d.byState)
	d.stack = d.stack[:0]
	scale := max(d.Weights[wordModel]+d.Weights[classModel], 0.1)
	floor := float32(impossible)
	for left := beam * offersPerBeam; left > 0 && len(offers) > 0 && offers[0].estimate+optimism*scale > floor; left-- {
		top := &offers[0]
		options := s.options[top.start][top.end-top.start-1]
		if h := d.extend(s, top, options[top.rank], isLast); h.score+h.future > floor {
			floor = max(floor, h.score+h.future-beamWidth*scale)
			d.admit(isLast)
		} else {
			d.hypotheses = d.hypotheses[:len(d.hypotheses)-1]
		}
		if top.rank++; int(top.rank) < len(options) {
			top.estimate += options[top.rank].estimate - options[top.rank-1].estimate
		} else {
			*top, offers = offers[len(offers)-1], offers[:len(offers)-1]
		}
		sink(offers, 0)
	}
	if offers != nil {
		d.spare = append(d.spare, offers[:0])
	}
	total := func(index int32) float32 { return d.hypotheses[index].score + d.hypotheses[index].future }
	d.stack = slices.DeleteFunc(d.stack, func(index int32) bool { return total(index) < floor })
	slices.SortFunc(d.stack, func(a, b int32) int { return cmp.Or(cmp.Compare(total(b), total(a)), int(a-b)) })
	d.stack = d.stack[:min(len(d.stack), beam)]
}

// sink restores a heap whose best offer is first.
func sink(offers []offer, at int) {
	for child := 2*at + 1; child < len(offers); at, child = child, 2*child+1 {
		if child+1 < len(offers) && offers[child+1].estimate > offers[child].estimate {
			child++
		}
		if offers[at].estimate >= offers[child].estimate {
			return
		}
		offers[at], offers[child] = offers[child], offers[at]
	}
}

var sentenceEnd = []ngram.Word{ngram.End}

// extend appends the hypothesis that an offer leads to.
func (d *decoder) extend(s *sentence, f *offer, o *option, isLast bool) *hypothesis {
	d.hypotheses = append(d.hypotheses, d.hypotheses[f.previous])
	h := &d.hypotheses[len(d.hypotheses)-1]
	start, end := int(f.start), int(f.end)
	h.score += o.score + d.placementScore(s, h, start, end, o)
	h.option, h.previous, h.start, h.end, h.covered, h.future, h.merged = o, f.previous, f.start, f.end, h.covered.with(start, end), f.future, 0
	for n, m := range d.languageModels {
		if h.wordScores[n] = advance(m, &h.states[n], o.words[n]); isLast {
			h.wordScores[n] += advance(m, &h.states[n], sentenceEnd)
		}
		h.score += d.Weights[wordModel+n] * h.wordScores[n]
	}
	return h
}

// admit puts the newest hypothesis on the stack, or merges it with its like.
func (d *decoder) admit(isLast bool) {
	index := int32(len(d.hypotheses) - 1)
	h := &d.hypotheses[index]
	var key uint64
	if !isLast {
		key = mix(mix(h.states[0].Hash(), h.states[1].Hash()), uint64(h.covered.gap)<<32|uint64(h.covered.bits))
		key = mix(key, uint64(h.end))
		// Where the last phrase starts matters only if the unit before it is still to come.
		if !h.covered.has(int(h.start) - 1) {
			key = mix(key, uint64(h.start))
		}
	}
	position, found := d.byState[key]
	if !found {
		d.byState[key], d.stack = int32(len(d.stack)), append(d.stack, index)
	} else if rival := &d.hypotheses[d.stack[position]]; h.score > rival.score {
		h.merged, d.stack[position] = d.stack[position], index
	} else {
		h.merged, rival.merged = rival.merged, index
	}
}
