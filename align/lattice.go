// A lattice is one pair seen in one direction: each word of one side (a step) comes from one word
// of the other (a state), or from none.
//
// In the hidden Markov model, a step's state depends on the jump from the last state used. The
// first jump starts before the first word and the last one ends after the last word. A step that
// comes from no word leaves the position as it was. Short jumps have a weight each, and longer ones
// decay geometrically. Summing over all jumps is then a short convolution and two running sums, so
// forward-backward costs states × steps and not states² × steps.

package align

import "slices"

const (
	// reach is the shortest jump, either way, that belongs to a geometric tail.
	reach = 4
	// anyJump is added to the weight of every jump, so that no path underflows to zero.
	anyJump   = 1e-6
	tailDecay = 0.8  // what each further word of a long jump multiplies its weight by
	nullPrior = 0.15 // the probability that a step comes from no word
)

// jumps holds the weight of each jump from -reach to reach. The two ends head the tails.
type jumps [2*reach + 1]float32

// spread sets to[k] to the sum over i of from[i] × the weight of the jump k-i, where total is the
// sum of from. from has reach more zeros at each end than to has.
func (w *jumps) spread(to, from []float32, total float32) {
	var tail float32
	floor := total * anyJump
	for k := range to {
		x := (*[2*reach + 1]float32)(from[k:])
		tail = tail*tailDecay + x[0]
		to[k] = (w[8]*tail + w[7]*x[1]) + (w[6]*x[2] + w[5]*x[3]) + ((w[4]*x[4] + w[3]*x[5]) + (w[2]*x[6] + w[1]*x[7])) + floor
	}
	tail = 0
	for k := len(to) - 1 - reach; k >= 0; k-- {
		tail = tail*tailDecay + from[k+2*reach]
		to[k] += w[0] * tail
	}
}

// mirrored returns the weights of the same jumps taken backwards.
func (w jumps) mirrored() *jumps {
	slices.Reverse(w[:])
	return &w
}

// lattice is scratch memory that is reused from pair to pair.
type lattice struct {
	states, steps int
	// cells[step*states+state] is p(step's word | state's word), and null[step] is p(step's word |
	// none). Inference replaces the cells with the posterior probabilities of the links.
	cells, null []float32

	// The rest is indexed by position: 0 is before the first state, and states+1 after the last.
	before  []float32 // for each step, the probability of each position before it
	arrive  []float32 // for each step, the probability of jumping to each position
	vectors []float32
}

func (l *lattice) resize(states, steps int) {
	l.states, l.steps = states, steps
	l.cells, l.null = sized(l.cells, states*steps), sized(l.null, steps)
}

func sized(buffer []float32, size int) []float32 { return slices.Grow(buffer[:0], size)[:size] }

// inferModel1 finds the posteriors when steps are independent, with a mild liking for the diagonal.
func (l *lattice) inferModel1() {
	stride := 1 / float32(l.states)
	for step, null := range l.null {
		row := l.cells[step*l.states:][:l.states]
		offset := stride/2 - (float32(step)+0.5)/float32(l.steps)
		var total, priors float32
		for i := range row {
			near := 1 - offset*offset
			near *= near
			near *= near
			prior := 1 + near*near // 2 on the diagonal, and about 1 from half a sentence away
			row[i] *= prior
			total += row[i]
			priors += prior
			offset += stride
		}
		scale(row, 1/(total+priors*null*nullPrior/(1-nullPrior)))
	}
}

// inferHMM finds the posteriors by forward-backward. It adds the expected number of each jump to
// counts, unless that is nil.
func (l *lattice) inferHMM(w *jumps, counts *jumps) {
	states, width := l.states, l.states+2
	l.before, l.arrive = sized(l.before, (l.steps+1)*width), sized(l.arrive, l.steps*width)
	l.vectors = sized(l.vectors, 4*width+2*reach)
	clear(l.vectors)
	leave, after, onward := l.vectors[:width], l.vectors[width:][:width], l.vectors[2*width:][:width]
	padded := l.vectors[3*width:]
	input := padded[reach:][:width]
	back := w.mirrored()

	// leave[i] scales the jumps from i so that they sum to 1-nullPrior.
	for i := 1; i < width; i++ {
		input[i] = 1
	}
	back.spread(leave, padded, float32(width-1))
	for i := range leave {
		leave[i] = (1 - nullPrior) / leave[i]
	}

	clear(l.before[:width])
	l.before[0] = 1
	for step, null := range l.null {
		before, next := l.before[step*width:][:width], l.before[(step+1)*width:][:width]
		arrive, row := l.arrive[step*width:][:width], l.cells[step*states:][:states]
		var total float32
		for i, p := range before {
			input[i] = p * leave[i]
			total += input[i]
		}
		w.spread(arrive, padded, total)
		stay := null * nullPrior
		next[0], next[width-1] = before[0]*stay, 0
		total = next[0]
		for i, emit := range row {
			next[i+1] = arrive[i+1]*emit + before[i+1]*stay
			total += next[i+1]
		}
		scale(next, 1/total)
	}

	// after[i] is proportional to the probability of the remaining steps, from position i.
	clear(input)
	input[width-1] = 1
	back.spread(after, padded, 1)
	for i := range after {
		after[i] *= leave[i]
	}
	input[width-1] = 0
	for step := l.steps - 1; step >= 0; step-- {
		before, arrive := l.before[step*width:][:width], l.arrive[step*width:][:width]
		row := l.cells[step*states:][:states]
		stay := l.null[step] * nullPrior
		var total float32
		for i, emit := range row {
			input[i+1] = emit * after[i+1]
			total += input[i+1]
		}
		back.spread(onward, padded, total)
		total = 0
		for i, p := range before {
			after[i] = onward[i]*leave[i] + after[i]*stay
			total += p * after[i]
		}
		share := 1 / total
		for i := range row {
			row[i] = arrive[i+1] * input[i+1] * share
		}
		scale(after, share)
		if counts != nil {
			w.count(counts, before, leave, padded, share)
		}
	}
}

// count adds one step's expected jumps to counts. padded weighs each arrival, as in spread.
func (w *jumps) count(counts *jumps, before, leave, padded []float32, share float32) {
	var sums jumps
	var left, right float32
	for i, p := range before {
		p *= leave[i]
		left = left*tailDecay + padded[i]
		sums[0] += p * left
		for d := 1; d < 2*reach; d++ {
			sums[d] += p * padded[i+d]
		}
		k := len(before) - 1 - i
		right = right*tailDecay + padded[k+2*reach]
		sums[2*reach] += before[k] * leave[k] * right
	}
	for d, sum := range sums {
		counts[d] += sum * w[d] * share
	}
}

func scale(values []float32, factor float32) {
	for i := range values {
		values[i] *= factor
	}
}
