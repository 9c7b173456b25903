package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Every assembly product rounds in the same places, so this one gives the bits of them all.
func TestAssemblyProductsHaveTheSameBits(t *testing.T) {
	const rows, inputs, columns = 13, 192, 70
	random := rand.New(rand.NewPCG(5, 6))
	x, weights := gaussian(random, rows*inputs, 1), gaussian(random, columns*inputs, 1)
	bias, old := gaussian(random, columns, 1), gaussian(random, rows*columns, 1)
	var a Activations
	w := View(Pack(weights, bias, inputs), inputs, columns)
	eachSet(t, func(t *testing.T) {
		if active.name == plain.name {
			t.Skip("the compiler chooses whether to fuse a multiplication and an addition")
		}
		a.Quantize(matrixOf(x, inputs))
		for _, finish := range []Finish{Store, Rectify, Add} {
			got, want := matrixOf(old, columns), matrixOf(old, columns)
			Multiply(got, &a, &w, 0, finish)
			fusedProduct(want, &a, &w, finish)
			for i := range rows {
				if !slices.Equal(Bytes(got.Row(i)), Bytes(want.Row(i))) {
					t.Fatalf("finish %d: row %d is %v, want %v", finish, i, got.Row(i), want.Row(i))
				}
			}
		}
	})
}

func fusedProduct(out *Matrix, a *Activations, w *Weights, finish Finish) {
	for row := range out.Rows {
		for column, old := range out.Row(row) {
			var sum int32
			for i := range w.Inputs {
				block, k := i/blockInputs, i%blockInputs
				input := a.tiles[(row/tileRows*a.blocks+block)*tileBlock+row%tileRows*blockInputs+k]
				sum += (int32(input) - 128) * int32(int8(w.block(column, block)[64+k/4*64+k%4]))
			}
			scaled := float32(float32(sum) * a.scales[row])
			result := float32(math.FMA(float64(scaled), float64(w.scales[column]), float64(w.biases[column])))
			out.Row(row)[column] = [...]float32{Store: result, Rectify: max(result, 0), Add: result + old}[finish]
		}
	}
}
