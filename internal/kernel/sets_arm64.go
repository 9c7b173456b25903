package kernel

import "math"

// supported returns the sets that this processor runs, the fastest first. Every arm64 has NEON.
func supported() []set {
	neon := set{
		name:     "neon",
		multiply: func(job *panelJob) { multiplyNEON(job, false) }, measure: measureNEON, quantize: quantizeNEON,
		moments: momentsNEON, rescale: rescaleNEON, maximum: maximumNEON, exp: expNEON, swish: swishNEON,
		headDots: headDotsNEON, headMix: headMixNEON,
		above: aboveNEON, halfDots: halfDotsNEON, halfMix: halfMixNEON,
	}
	if !hasDotProduct() {
		return []set{neon}
	}
	dot := neon
	dot.name, dot.multiply = "neon-dot", func(job *panelJob) { multiplyNEON(job, true) }
	return []set{dot, neon}
}

const ln2 = math.Ln2

// expTable holds the constants of e^x for the assembly: two for the exponent, then the series of 2^f.
//
//lint:ignore U1000 the assembly reads it
var expTable = [8]float32{
	-expLimit, 1 / ln2,
	ln2 * ln2 * ln2 * ln2 * ln2 / 120, ln2 * ln2 * ln2 * ln2 / 24, ln2 * ln2 * ln2 / 6, ln2 * ln2 / 2, ln2, 1,
}

//go:noescape
func multiplyNEON(job *panelJob, dot bool)

//go:noescape
func measureNEON(row []float32) (peak, groupSquares float32)

//go:noescape
func quantizeNEON(tile []byte, row []float32, factor float32)

//go:noescape
func momentsNEON(x []float32) (sum, squares float32)

//go:noescape
func rescaleNEON(out, x, gain, bias []float32, shift, factor float32)

//go:noescape
func maximumNEON(x []float32) float32

//go:noescape
func expNEON(out, x []float32, shift float32) (sum float32)

//go:noescape
func swishNEON(x []float32)

//go:noescape
func headDotsNEON(scores, query []float32, rows []*float32, offset, heads int)

//go:noescape
func headMixNEON(out, weights []float32, rows []*float32, offset, heads int)

//go:noescape
func aboveNEON(indices []int32, x []float32, threshold float32) (count int)

//go:noescape
func halfDotsNEON(out, x []float32, table []uint16, indices []int32)

//go:noescape
func halfMixNEON(out, weights []float32, table []uint16, indices []int32)
