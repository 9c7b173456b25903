package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachSet runs a test with each set of routines that this processor has.
func eachSet(t *testing.T, test func(t *testing.T)) {
	defer func(old set) { active = old }(active)
	for _, active = range append(supported(), plain) {
		t.Run(active.name, test)
	}
}

// sameAsPlain checks that compute gives the same values with every set.
func sameAsPlain(t *testing.T, tolerance float64, compute func(random *rand.Rand) []float32) {
	old := active
	active = plain
	want := compute(rand.New(rand.NewPCG(1, 2)))
	active = old
	eachSet(t, func(t *testing.T) { checkClose(t, compute(rand.New(rand.NewPCG(1, 2))), want, tolerance) })
}

func checkClose(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("value %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func gaussian(random *rand.Rand, count int, spread float64) []float32 {
	x := make([]float32, count)
	for i := range x {
		x[i] = float32(random.NormFloat64() * spread)
	}
	return x
}

func matrixOf(values []float32, columns int) *Matrix {
	var m Matrix
	m.Resize(len(values)/columns, columns)
	for i := range m.Rows {
		copy(m.Row(i), values[i*columns:])
	}
	return &m
}

func product(x, weights, bias, old []float32, inputs int, finish Finish) []float32 {
	columns := len(weights) / inputs
	w := View(Pack(weights, bias, inputs), inputs, columns)
	var a Activations
	a.Quantize(matrixOf(x, inputs))
	out := matrixOf(old, columns)
	Multiply(out, &a, &w, 0, finish)
	var results []float32
	for i := range out.Rows {
		results = append(results, out.Row(i)...)
	}
	return results
}

func TestMultiplyIsCloseToTheFloatProduct(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		for _, shape := range [][3]int{{1, 48, 5}, {6, 64, 32}, {13, 512, 70}} {
			rows, inputs, columns := shape[0], shape[1], shape[2]
			x, weights := gaussian(random, rows*inputs, 1), gaussian(random, columns*inputs, 1/math.Sqrt(float64(inputs)))
			bias, old := gaussian(random, columns, 1), gaussian(random, rows*columns, 1)
			for _, finish := range []Finish{Store, Rectify, Add} {
				want := make([]float32, rows*columns)
				for i := range want {
					want[i] = bias[i%columns]
					for k := range inputs {
						want[i] += x[i/columns*inputs+k] * weights[i%columns*inputs+k]
					}
					want[i] = map[Finish]float32{Store: want[i], Rectify: max(want[i], 0), Add: want[i] + old[i]}[finish]
				}
				checkClose(t, product(x, weights, bias, old, inputs, finish), want, 0.08)
			}
		}
	})
}

// A row times itself, or its opposite, gives the largest sums that the scaling allows.
func TestMultiplyNeverOverflows(t *testing.T) {
	sameAsPlain(t, 1e-5, func(random *rand.Rand) []float32 {
		const inputs = 128
		var x []float32
		for _, filled := range []int{0, 1, 2, 3, 5, 9, 64, inputs} {
			for _, sign := range []float32{1, -1} {
				x = append(append(x, slices.Repeat([]float32{sign}, filled)...), make([]float32, inputs-filled)...)
			}
		}
		for range 20 * inputs {
			x = append(x, float32(random.IntN(17)-8)) // whole numbers sum exactly in any order
		}
		rows := len(x) / inputs
		return product(x, x, nil, make([]float32, rows*rows), inputs, Store)
	})
}

func TestVectorRoutines(t *testing.T) {
	sameAsPlain(t, 2e-5, func(random *rand.Rand) (results []float32) {
		for _, length := range []int{3, 16, 50, 512} {
			x, out := gaussian(random, length, 30), make([]float32, length)
			results = append(results, Max(x), Exp(out, x, Max(x)))
			results = append(results, out...)
			for _, centered := range []bool{false, true} {
				Normalize(out, x, gaussian(random, length, 1), gaussian(random, length, 1), 1e-5, centered)
				results = append(results, out...)
			}
			Swish(x)
			results = append(results, x...)
		}
		return results
	})
}

func TestAttentionRoutines(t *testing.T) {
	sameAsPlain(t, 2e-5, func(random *rand.Rand) (results []float32) {
		for _, shape := range [][3]int{{1, 64, 1}, {8, 64, 7}, {3, 128, 4}, {6, 64, 21}, {4, 16, 3}} {
			heads, width, offset := shape[0], shape[0]*shape[1], 24
			rows := make([]*float32, shape[2])
			for i := range rows {
				rows[i] = &gaussian(random, offset+width, 1)[0]
			}
			scores, out := make([]float32, len(rows)*heads), gaussian(random, width, 1)
			HeadDots(scores, gaussian(random, width, 0.3), rows, offset, heads)
			results = append(results, scores...)
			HeadSoftmax(scores, make([]float32, heads))
			HeadMix(out, scores, rows, offset, heads)
			results = slices.Concat(results, scores, out)
		}
		return results
	})
}

func TestHalfRoutines(t *testing.T) {
	sameAsPlain(t, 1e-4, func(random *rand.Rand) (results []float32) {
		for _, shape := range [][2]int{{48, 20}, {64, 16}, {512, 160}} {
			width, rows := shape[0], shape[1]
			table := ViewHalves(PackHalves(gaussian(random, width*rows, 1)), width)
			weights, x := gaussian(random, rows, 1), gaussian(random, width, 0.1)
			for _, threshold := range []float32{-9, 0.5, 9} {
				indices := Above(make([]int32, rows), weights, threshold)
				dots := make([]float32, len(indices))
				table.Dots(dots, x, indices)
				table.AddRows(x, weights, indices)
				results = slices.Concat(results, []float32{float32(len(indices))}, dots, x)
			}
		}
		return results
	})
}

func TestSoftmaxByHand(t *testing.T) {
	scores := []float32{0, 500, float32(math.Log(3)), 500}
	HeadSoftmax(scores, make([]float32, 2))
	checkClose(t, scores, []float32{0.25, 0.5, 0.75, 0.5}, 1e-6)
}

func BenchmarkMultiply(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][3]int{{96, 512, 2048}, {96, 2048, 512}} {
		rows, inputs, columns := shape[0], shape[1], shape[2]
		b.Run(fmt.Sprint(shape), func(b *testing.B) {
			w := View(Pack(gaussian(random, inputs*columns, 1), nil, inputs), inputs, columns)
			var a Activations
			a.Quantize(matrixOf(gaussian(random, rows*inputs, 1), inputs))
			out := matrixOf(make([]float32, rows*columns), columns)
			for b.Loop() {
				Multiply(out, &a, &w, 0, Store)
			}
			b.ReportMetric(2*float64(b.N*rows*inputs*columns)/1e9/b.Elapsed().Seconds(), "GOP/s")
		})
	}
}
