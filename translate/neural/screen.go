// The screen is the low-rank output matrix that loses least on states like those of calibration.
// With W the centred output matrix and R Rᵀ the states' covariance, it keeps the top eigenvectors U of
// Rᵀ Wᵀ W R: logits are then about (W R U)(Uᵀ R⁻¹ (state - mean)) + W mean. The covariance is shrunk
// halfway to its diagonal, since a few dozen sentences show only some of what a model can say.

package neural

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"calque/internal/kernel"
)

const (
	centerArray, spreadArray     = "screen.center", "screen.spread"
	projectionArray, screenArray = "screen.projection", "screen.words"

	minScreenRank = 128
	// minScreenRecall is how often a screen must shortlist the best token of states it was not fitted to.
	minScreenRecall = 0.99
	// gramSample is how many words of the vocabulary are enough to estimate Wᵀ W.
	gramSample = 6000
)

// fitScreen gives b the lowest rank of screen that is good enough, if there is one.
func (b *builder) fitScreen(seen *probe) {
	if b.Width < 2*minScreenRank || len(seen.states) < b.Width {
		return
	}
	fitted, tested := mat.NewDense(len(seen.states), b.Width, nil), &probe{}
	rows := 0
	for i, state := range seen.states {
		if i%4 == 0 {
			tested.keepState(state, []choice{{token: seen.bestTokens[i]}})
			continue
		}
		for j, value := range state {
			fitted.Set(rows, j, float64(value))
		}
		rows++
	}
	words := blas32.General{Rows: b.DecoderVocabulary, Cols: b.Width, Stride: b.Width, Data: b.tensor(b.outputName(), b.DecoderVocabulary*b.Width)}
	basis := newScreenBasis(fitted.Slice(0, rows, 0, b.Width).(*mat.Dense), words, b.outputBias())
	for rank := max(b.Width/4, minScreenRank); basis != nil && rank <= b.Width/2; rank *= 2 {
		b.tuning.Rank = rank
		basis.store(b.arrays, rank)
		if n, err := b.network(); err == nil && n.screenRecall(tested) >= minScreenRecall {
			return
		}
	}
	b.tuning.Rank = 0
}

type screenBasis struct {
	center, spread, bias []float32
	words                blas32.General // centred
	toState, fromState   mat.Dense      // R U and R⁻ᵀ U, with the strongest direction last
	strengths            []float64
}

// newScreenBasis centres words in place. It returns nil if the states are degenerate.
func newScreenBasis(states *mat.Dense, words blas32.General, bias []float32) *screenBasis {
	width := words.Cols
	s := &screenBasis{words: words, bias: slices.Clone(bias)}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, states, nil)
	for i := range width {
		for j := range i {
			covariance.SetSym(i, j, covariance.At(i, j)/2)
		}
		covariance.SetSym(i, i, covariance.At(i, i)+1e-12)
		s.center = append(s.center, float32(stat.Mean(mat.Col(nil, i, states), nil)))
		s.spread = append(s.spread, float32(1/math.Sqrt(covariance.At(i, i))))
	}
	mean := make([]float32, width)
	for word := range slices.Chunk(words.Data, width) {
		addTo(mean, word)
	}
	scale(mean, -1/float32(words.Rows))
	for word := range slices.Chunk(words.Data, width) {
		addTo(word, mean)
	}
	vector := func(x []float32) blas32.Vector { return blas32.Vector{N: len(x), Inc: 1, Data: x} }
	blas32.Gemv(blas.NoTrans, 1, words, vector(s.center), 1, vector(s.bias))

	step := max(words.Rows/gramSample, 1)
	sample := mat.NewDense(words.Rows/step, width, nil)
	sample.Apply(func(i, j int, _ float64) float64 { return float64(words.Data[i*step*width+j]) }, sample)
	var cholesky mat.Cholesky
	if !cholesky.Factorize(&covariance) {
		return nil
	}
	var root mat.TriDense
	var gram, directions mat.Dense
	var eigen mat.EigenSym
	cholesky.LTo(&root)
	gram.Product(root.T(), sample.T(), sample, &root)
	if !eigen.Factorize(mat.NewSymDense(width, gram.RawMatrix().Data), true) {
		return nil
	}
	eigen.VectorsTo(&directions)
	s.strengths = eigen.Values(nil)
	s.toState.Mul(&root, &directions)
	if s.fromState.Solve(root.T(), &directions) != nil {
		return nil
	}
	return s
}

func (s *screenBasis) store(arrays map[string][]byte, rank int) {
	width := s.words.Cols
	projection, expansion := make([]float32, rank*width), make([]float32, rank*width)
	for r := range rank {
		// Each factor takes half of a direction's strength, so that both quantise well.
		direction := width - 1 - r
		balance := math.Pow(max(s.strengths[direction]/s.strengths[width-1], 1e-12), 0.25)
		for i := range width {
			projection[r*width+i] = float32(s.fromState.At(i, direction)*balance) / s.spread[i]
			expansion[r*width+i] = float32(s.toState.At(i, direction) / balance)
		}
	}
	screen := blas32.General{Rows: s.words.Rows, Cols: rank, Stride: rank, Data: make([]float32, s.words.Rows*rank)}
	blas32.Gemm(blas.NoTrans, blas.Trans, 1, s.words, blas32.General{Rows: rank, Cols: width, Stride: width, Data: expansion}, 0, screen)
	arrays[centerArray], arrays[spreadArray] = kernel.Bytes(s.center), kernel.Bytes(s.spread)
	arrays[projectionArray], arrays[screenArray] = kernel.Pack(projection, nil, width), kernel.Pack(screen.Data, s.bias, rank)
}

func (n *network) screenRecall(tested *probe) float64 {
	w := &worker{network: n, shortlists: make([]shortlist, len(tested.states))}
	w.x.Resize(len(tested.states), n.Width)
	for row, state := range tested.states {
		copy(w.x.Row(row), state)
	}
	w.screenStates(&w.x)
	found := 0
	for row, list := range w.shortlists {
		if slices.ContainsFunc(list.choices, func(c choice) bool { return c.token == tested.bestTokens[row] }) {
			found++
		}
	}
	return float64(found) / float64(len(tested.states))
}
