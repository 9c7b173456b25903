// Package kernel holds the arithmetic of the neural translator. Each routine has a plain Go
// version, which defines it, and assembly versions that tests hold equal to that one.
package kernel

import (
	"os"
	"unsafe"
)

// set is one implementation of every routine. Assembly routines take lengths that are positive
// multiples of vectorWidth; the exported functions give any remainder to the plain ones.
type set struct {
	name     string
	multiply func(job *panelJob)
	measure  func(row []float32) (peak, groupSquares float32)
	quantize func(tile []byte, row []float32, factor float32)
	moments  func(x []float32) (sum, squares float32)
	rescale  func(out, x, gain, bias []float32, shift, factor float32)
	maximum  func(x []float32) float32
	exp      func(out, x []float32, shift float32) (sum float32)
	swish    func(x []float32)
	headDots func(scores, query []float32, rows []*float32, offset, heads int)
	headMix  func(out, weights []float32, rows []*float32, offset, heads int)
	above    func(indices []int32, x []float32, threshold float32) (count int)
	halfDots func(out, x []float32, table []uint16, indices []int32)
	halfMix  func(out, weights []float32, table []uint16, indices []int32)
}

const (
	vectorWidth = 16
	// wideStep replaces vectorWidth for the width of a head and of a half-precision row.
	wideStep = 64
)

// active is the fastest set that this processor runs, or the one that CALQUE_KERNEL names.
var active = choose(os.Getenv("CALQUE_KERNEL"))

func choose(name string) set {
	sets := append(supported(), plain)
	for _, s := range sets {
		if s.name == name {
			return s
		}
	}
	return sets[0]
}

// Name says which routines are in use.
func Name() string { return active.name }

// Floats views little-endian bytes as float32 values, without copying.
func Floats(b []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/4)
}

// Bytes is the inverse of Floats.
func Bytes(x []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), len(x)*4)
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }
