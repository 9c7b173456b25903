package kernel

import "math"

// split returns the length of x that the assembly routines can take.
func split(x []float32) int { return len(x) &^ (vectorWidth - 1) }

// Normalize is layer normalisation, or with centered false its root-mean-square form.
func Normalize(out, x, gain, bias []float32, epsilon float32, centered bool) {
	routines := &active
	if split(x) != len(x) {
		routines = &plain
	}
	sum, squares := routines.moments(x)
	mean, variance := float32(0), squares/float32(len(x))
	if centered {
		mean = sum / float32(len(x))
		variance = max(variance-mean*mean, 0)
	}
	routines.rescale(out[:len(x)], x, gain[:len(x)], bias[:len(x)], mean, 1/sqrt(variance+epsilon))
}

// Max returns the greatest value of x.
func Max(x []float32) float32 {
	n := split(x)
	greatest := maximumPlain(x[n:])
	if n > 0 {
		greatest = max(greatest, active.maximum(x[:n]))
	}
	return greatest
}

// Exp sets out to e^(x - shift), and returns its sum. No value of x may be above shift.
func Exp(out, x []float32, shift float32) float32 {
	n := split(x)
	sum := expPlain(out[n:], x[n:], shift)
	if n > 0 {
		sum += active.exp(out[:n], x[:n], shift)
	}
	return sum
}

// Swish replaces each x by x / (1 + e^-x).
func Swish(x []float32) {
	n := split(x)
	swishPlain(x[n:])
	if n > 0 {
		active.swish(x[:n])
	}
}

// Above writes the positions of the values of x that are above threshold, in order, and returns them.
// indices is as long as x.
func Above(indices []int32, x []float32, threshold float32) []int32 {
	indices = indices[:len(x)]
	if len(x) == 0 || split(x) != len(x) {
		return indices[:abovePlain(indices, x, threshold)]
	}
	return indices[:active.above(indices, x, threshold)]
}

// HeadDots sets scores[row][head] to the product of that head's part of query with the same part
// of the row. A row is len(query) values that start offset values after its pointer.
func HeadDots(scores, query []float32, rows []*float32, offset, heads int) {
	headRoutines(query, rows, heads).headDots(scores[:len(rows)*heads], query, rows, offset, heads)
}

// HeadMix sets each head's part of out to the sum of that part of the rows, times weights[row][head].
func HeadMix(out, weights []float32, rows []*float32, offset, heads int) {
	headRoutines(out, rows, heads).headMix(out, weights[:len(rows)*heads], rows, offset, heads)
}

func headRoutines(vector []float32, rows []*float32, heads int) *set {
	if len(rows) == 0 || len(vector)%(heads*wideStep) != 0 {
		return &plain
	}
	return &active
}

// HeadSoftmax turns scores[row][head] into weights that sum to 1 for each head.
// scratch holds one value a head.
func HeadSoftmax(scores, scratch []float32) {
	heads := len(scratch)
	copy(scratch, scores)
	for row := scores[heads:]; len(row) > 0; row = row[heads:] {
		for head, score := range row[:heads] {
			scratch[head] = max(scratch[head], score)
		}
	}
	for row := scores; len(row) > 0; row = row[heads:] {
		for head, greatest := range scratch {
			row[head] -= greatest
		}
	}
	Exp(scores, scores, 0)
	clear(scratch)
	for row := scores; len(row) > 0; row = row[heads:] {
		for head, weight := range row[:heads] {
			scratch[head] += weight
		}
	}
	for head, sum := range scratch {
		scratch[head] = 1 / sum
	}
	for row := scores; len(row) > 0; row = row[heads:] {
		for head, factor := range scratch {
			row[head] *= factor
		}
	}
}

func abs(x float32) float32  { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
