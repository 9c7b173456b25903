package kernel

import "golang.org/x/sys/cpu"

// supported returns the sets that this processor runs, the fastest first.
func supported() []set {
	// Every processor with AVX2 and FMA also converts half-precision values (F16C).
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := set{
		name:     "avx2",
		multiply: multiplyAVX2, measure: measureAVX2, quantize: quantizeAVX2,
		moments: momentsAVX2, rescale: rescaleAVX2, maximum: maximumAVX2, exp: expAVX2, swish: swishAVX2,
		headDots: headDotsAVX2, headMix: headMixAVX2,
		above: aboveAVX2, halfDots: halfDotsAVX2, halfMix: halfMixAVX2,
	}
	// These are false unless the operating system also saves the 512-bit registers.
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512BW || !cpu.X86.HasAVX512VL || !cpu.X86.HasAVX512VNNI {
		return []set{avx2}
	}
	vnni := avx2
	vnni.name, vnni.multiply = "vnni", multiplyVNNI
	return []set{vnni, avx2}
}

//go:noescape
func multiplyVNNI(job *panelJob)

//go:noescape
func multiplyAVX2(job *panelJob)

//go:noescape
func measureAVX2(row []float32) (peak, groupSquares float32)

//go:noescape
func quantizeAVX2(tile []byte, row []float32, factor float32)

//go:noescape
func momentsAVX2(x []float32) (sum, squares float32)

//go:noescape
func rescaleAVX2(out, x, gain, bias []float32, shift, factor float32)

//go:noescape
func maximumAVX2(x []float32) float32

//go:noescape
func expAVX2(out, x []float32, shift float32) (sum float32)

//go:noescape
func swishAVX2(x []float32)

//go:noescape
func headDotsAVX2(scores, query []float32, rows []*float32, offset, heads int)

//go:noescape
func headMixAVX2(out, weights []float32, rows []*float32, offset, heads int)

//go:noescape
func aboveAVX2(indices []int32, x []float32, threshold float32) (count int)

//go:noescape
func halfDotsAVX2(out, x []float32, table []uint16, indices []int32)

//go:noescape
func halfMixAVX2(out, weights []float32, table []uint16, indices []int32)
