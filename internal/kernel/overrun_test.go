//go:build linux || darwin

package kernel

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// fence copies arguments next to pages that cannot be touched, so that a routine crashes if it
// reads or writes outside them.
type fence struct {
	t     *testing.T
	after bool // whether a copy ends at such a page, or starts at one
}

func fenced[T any](f fence, values []T) []T {
	page, size := os.Getpagesize(), len(values)*int(unsafe.Sizeof(values[0]))
	memory, err := unix.Mmap(-1, 0, roundUp(size, page)+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { unix.Munmap(memory) })
	open := memory[page : len(memory)-page]
	if err := unix.Mprotect(open, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		f.t.Fatal(err)
	}
	if f.after {
		open = open[len(open)-size:]
	}
	placed := unsafe.Slice((*T)(unsafe.Pointer(&open[0])), len(values))
	copy(placed, values)
	return placed
}

// sameWhenFenced is sameAsPlain with a fence before every argument, and then after.
func sameWhenFenced(t *testing.T, tolerance float64, compute func(f fence, random *rand.Rand) []float32) {
	sameAsPlain(t, tolerance, func(random *rand.Rand) []float32 {
		return slices.Concat(compute(fence{t, false}, random), compute(fence{t, true}, random))
	})
}

// The values between the rows of out are compared too, so they must be left alone.
func TestMultiplyStaysInBounds(t *testing.T) {
	sameWhenFenced(t, 1e-5, func(f fence, random *rand.Rand) (results []float32) {
		for _, shape := range [][2]int{{1, 1}, {1, 3}, {3, 2}} {
			rows, inputs := shape[0]*tileRows, shape[1]*blockInputs
			w := View(Pack(gaussian(random, ColumnStep*inputs, 0.1), gaussian(random, ColumnStep, 1), inputs), inputs, ColumnStep)
			w.panels, w.scales, w.biases, w.offsets = fenced(f, w.panels), fenced(f, w.scales), fenced(f, w.biases), fenced(f, w.offsets)
			a := Activations{rows: rows, blocks: shape[1], scales: fenced(f, gaussian(random, rows, 0.1))}
			a.tiles = fenced(f, make([]byte, rows*inputs))
			for i := range a.tiles {
				a.tiles[i] = byte(128 - 30 + random.IntN(61)) // within activationNorm
			}
			for _, finish := range []Finish{Store, Rectify, Add} {
				var out Matrix
				out.Resize(rows, ColumnStep)
				out.values = fenced(f, gaussian(random, (rows-1)*out.stride+ColumnStep, 1))
				Multiply(&out, &a, &w, 0, finish)
				results = append(results, out.values...)
			}
		}
		return results
	})
}

// Halves of whole numbers are ties for rounding, and their squares sum exactly in any order.
// The peak visits every place in a row.
func TestQuantizingStaysInBounds(t *testing.T) {
	sameWhenFenced(t, 0, func(f fence, random *rand.Rand) (results []float32) {
		for _, blocks := range []int{1, 3} {
			row := fenced(f, make([]float32, blocks*blockInputs))
			tile := fenced(f, make([]byte, (blocks-1)*tileBlock+blockInputs))
			for place := range row {
				for i := range row {
					row[i] = float32(random.IntN(41) - 20)
				}
				row[place] = float32(254 - 508*random.IntN(2))
				peak, groupSquares := active.measure(row)
				results = append(results, peak, groupSquares)
			}
			active.quantize(tile, row, 0.5)
			for _, value := range tile {
				results = append(results, float32(value))
			}
		}
		return results
	})
}

func TestVectorRoutinesStayInBounds(t *testing.T) {
	sameWhenFenced(t, 2e-5, func(f fence, random *rand.Rand) (results []float32) {
		for _, length := range []int{vectorWidth, 3 * vectorWidth} {
			vector := func() []float32 { return fenced(f, gaussian(random, length, 3)) }
			x, out := vector(), vector()
			results = slices.Concat(results, []float32{Exp(out, x, Max(x))}, out)
			Normalize(out, x, vector(), vector(), 1e-5, true)
			Swish(x)
			results = slices.Concat(results, out, x)

			// Max finds a negative peak in any place, and Above takes neither an equal value nor NaN.
			indices := fenced(f, make([]int32, length))
			for place := range x {
				copy(x, slices.Repeat([]float32{-2}, length))
				x[place] = -1
				results = append(results, Max(x))
				x[(place+5)%length] = float32(math.NaN())
				for _, threshold := range []float32{-3, -2, -1} {
					found := Above(indices, x, threshold)
					results = append(results, float32(len(found)))
					for _, index := range found {
						results = append(results, float32(index))
					}
				}
			}
			results = append(results, float32(len(Above(indices, vector(), -99))))
		}
		return results
	})
}

func TestRowRoutinesStayInBounds(t *testing.T) {
	sameWhenFenced(t, 1e-4, func(f fence, random *rand.Rand) (results []float32) {
		vector := func(length int) []float32 { return fenced(f, gaussian(random, length, 1)) }
		for _, shape := range [][3]int{{1, wideStep, 1}, {1, 3 * wideStep, 2}, {2, 2 * wideStep, 5}} {
			heads, width, count := shape[0], shape[0]*shape[1], shape[2]
			rows, indices := make([]*float32, count), make([]int32, count)
			for i := range rows {
				rows[i], indices[i] = &vector(width)[0], int32(count-1-i)
			}
			rows, indices = fenced(f, rows), fenced(f, indices)
			scores, out := vector(count*heads), vector(width)
			HeadDots(scores, vector(width), rows, 0, heads)
			HeadMix(out, vector(count*heads), rows, 0, heads)
			results = slices.Concat(results, scores, out)

			table, dots := ViewHalves(fenced(f, PackHalves(gaussian(random, count*width, 1))), width), vector(count)
			table.Dots(dots, vector(width), indices)
			table.AddRows(out, vector(count), indices)
			results = slices.Concat(results, dots, out)
		}
		return results
	})
}
