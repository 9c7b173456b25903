// The little linear algebra that mining needs. Large products read their right side in half
// precision, through package kernel, and each row of a result is computed by one goroutine, so
// results do not depend on the number of cores.

package lexicon

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"calque/internal/kernel"
	"calque/internal/parallel"
)

// matrix is dense, by rows. It is quickest with a width that is a multiple of 64.
type matrix struct {
	width  int
	values []float32
}

func newMatrix(rows, width int) matrix { return matrix{width, make([]float32, rows*width)} }

func (m matrix) rows() int            { return len(m.values) / m.width }
func (m matrix) row(n int) []float32  { return m.values[n*m.width:][:m.width] }
func (m matrix) head(rows int) matrix { return matrix{m.width, m.values[:rows*m.width]} }

func (m matrix) halves() kernel.Halves {
	return kernel.ViewHalves(kernel.PackHalves(m.values), m.width)
}

// upTo returns 0, 1 … count-1.
func upTo(count int) []int32 {
	all := make([]int32, count)
	for n := range all {
		all[n] = int32(n)
	}
	return all
}

// sparseTimes returns rows × m.
func sparseTimes(rows [][]scored, m matrix) matrix {
	out, right := newMatrix(len(rows), m.width), m.halves()
	weights, used := parallel.PerWorker(func() []float32 { return make([]float32, m.rows()) }), make([][]int32, parallel.Workers())
	parallel.Blocks(len(rows), 64, func(worker, from, to int) {
		for n := from; n < to; n++ {
			ids := used[worker][:0]
			for _, cell := range rows[n] {
				weights[worker][cell.id], ids = cell.value, append(ids, cell.id)
			}
			right.AddRows(out.row(n), weights[worker], ids)
			used[worker] = ids
		}
	})
	return out
}

// times returns m × small, with columns of zeros added up to the given width.
func (m matrix) times(small mat.Matrix, width int) matrix {
	_, columns := small.Dims()
	right := newMatrix(m.width, width)
	for i := range m.width {
		for k := range min(columns, width) {
			right.row(i)[k] = float32(small.At(i, k))
		}
	}
	out, halves, all := newMatrix(m.rows(), width), right.halves(), upTo(m.width)
	parallel.Blocks(m.rows(), 256, func(_, from, to int) {
		for n := from; n < to; n++ {
			halves.AddRows(out.row(n), m.row(n), all)
		}
	})
	return out
}

// cross returns aᵀ × b.
func cross(a, b matrix) *mat.Dense {
	const block = 128 // rows of b that stay in the cache
	sums, right, all := newMatrix(a.width, b.width), kernel.PackHalves(b.values), upTo(block)
	parallel.Blocks(a.width, 32, func(_, from, to int) {
		column := make([]float32, block)
		for first := 0; first < a.rows(); first += block {
			size := min(block, a.rows()-first)
			part := kernel.ViewHalves(right[2*first*b.width:][:2*size*b.width], b.width)
			for i := from; i < to; i++ {
				for n := range size {
					column[n] = a.values[(first+n)*a.width+i]
				}
				part.AddRows(sums.row(i), column, all[:size])
			}
		}
	})
	values := make([]float64, len(sums.values))
	for n, value := range sums.values {
		values[n] = float64(value)
	}
	return mat.NewDense(a.width, b.width, values)
}

// eigen returns the eigenvectors of a symmetric matrix as columns, by falling eigenvalue, each
// multiplied by the scale of its eigenvalue. Those of negligible value are zero.
func eigen(symmetric *mat.Dense, scale func(value float64) float64) *mat.Dense {
	size, _ := symmetric.Dims()
	out := mat.NewDense(size, size, nil)
	var parts mat.EigenSym
	if !parts.Factorize(mat.NewSymDense(size, symmetric.RawMatrix().Data), true) {
		return out
	}
	var vectors mat.Dense
	parts.VectorsTo(&vectors)
	values := parts.Values(nil)
	for k, value := range values {
		if greatest := values[size-1]; value > 1e-6*greatest && greatest > 0 {
			factor := scale(value)
			for i := range size {
				out.Set(i, size-1-k, factor*vectors.At(i, k))
			}
		}
	}
	return out
}

// whitener returns W such that Wᵀ (gram + ridge × its mean eigenvalue) W is the identity.
func whitener(gram *mat.Dense, ridge float64) mat.Matrix {
	size, _ := gram.Dims()
	var factors mat.Cholesky
	// Rounding can leave a singular matrix short of positive, which a greater ridge mends.
	for shift := ridge*mat.Trace(gram)/float64(size) + 1e-6; ; shift *= 4 {
		for i := range size {
			gram.Set(i, i, gram.At(i, i)+shift)
		}
		if factors.Factorize(mat.NewSymDense(size, gram.RawMatrix().Data)) || math.IsNaN(shift) || math.IsInf(shift, 0) {
			break
		}
	}
	var inverse mat.TriDense
	_ = inverse.InverseTri(factors.RawU()) // the error only warns of a poor condition
	return mat.DenseCopyOf(&inverse)
}

func product(factors ...mat.Matrix) *mat.Dense {
	var out mat.Dense
	out.Product(factors...)
	return &out
}

func dot(a, b []float32) float32 {
	var sums [4]float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		sums[0] += a[0] * b[0]
		sums[1] += a[1] * b[1]
		sums[2] += a[2] * b[2]
		sums[3] += a[3] * b[3]
	}
	for n := range a {
		sums[0] += a[n] * b[n]
	}
	return sums[0] + sums[1] + sums[2] + sums[3]
}

// addScaled adds factor × x to sum.
func addScaled(sum, x []float32, factor float32) {
	sum = sum[:len(x)]
	for n, value := range x {
		sum[n] += factor * value
	}
}

// toUnit scales a vector to length 1, unless it is zero.
func toUnit(vector []float32) {
	if length := sqrt(dot(vector, vector)); length > 0 {
		for n := range vector {
			vector[n] /= length
		}
	}
}

func (m matrix) toUnitRows() matrix {
	for n := range m.rows() {
		toUnit(m.row(n))
	}
	return m
}

func (m matrix) centered() matrix {
	mean := make([]float32, m.width)
	for n := range m.rows() {
		addScaled(mean, m.row(n), 1/float32(m.rows()))
	}
	for n := range m.rows() {
		addScaled(m.row(n), mean, -1)
	}
	return m
}

// nearest returns, for each row of queries, the limit rows of keys with the highest product plus
// bias, which may be nil. The products are rounded as package kernel's int8 product rounds them.
func nearest(queries, keys matrix, bias []float32, limit int) [][]scored {
	const queryBlock, keyBlock = 96, 512
	found := make([][]scored, queries.rows())
	if keys.rows() == 0 {
		return found
	}
	weights := kernel.View(kernel.Pack(keys.values, bias, keys.width), keys.width, keys.rows())
	type scratch struct {
		in, out   kernel.Matrix
		quantized kernel.Activations
		above     [keyBlock]int32
	}
	all := make([]scratch, parallel.Workers())
	parallel.Blocks(queries.rows(), queryBlock, func(worker, from, to int) {
		s := &all[worker]
		s.in.Resize(to-from, queries.width)
		for n := from; n < to; n++ {
			copy(s.in.Row(n-from), queries.row(n))
			found[n] = make([]scored, 0, limit)
		}
		s.quantized.Quantize(&s.in)
		for first := 0; first < keys.rows(); first += keyBlock {
			s.out.Resize(to-from, min(keyBlock, keys.rows()-first))
			kernel.Multiply(&s.out, &s.quantized, &weights, first, kernel.Store)
			for n := from; n < to; n++ {
				row, floor := s.out.Row(n-from), float32(-math.MaxFloat32)
				if len(found[n]) == limit {
					floor = found[n][limit-1].value
				}
				for _, column := range kernel.Above(s.above[:], row, floor) {
					found[n] = offer(found[n], limit, scored{int32(first) + column, row[column]})
				}
			}
		}
	})
	return found
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func log[Number int | float32](x Number) float32 { return float32(math.Log(float64(x))) }

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

func abs(x float32) float32 { return max(x, -x) }

func sigmoid(x float32) float32 { return 1 / (1 + exp(-x)) }
