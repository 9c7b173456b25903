// Context vectors. A word's sparse vectors hold its positive pointwise mutual information with each
// context. Two dense vectors are cut from them by a randomised singular value decomposition: one
// from the words around it, which tells its subject, and one from its two neighbours, which tells
// its part of speech. Canonical correlation analysis on the dictionary's pairs then finds the space
// that the two languages share. There, a word that is near everything (a hub) is marked down by the
// mean cosine of its nearest neighbours (CSLS, Conneau et al. 2018).

package lexicon

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"calque/internal/parallel"
)

// These limits keep the work linear in the size of the corpus.
const (
	mostRows     = 40_000 // words that have dense vectors
	mostFitted   = 12_000 // words that the decomposition is fitted to, and that hubs are judged by
	mostContexts = 15_000 // in each table
	mostCells    = 700    // in a sparse vector
)

const powerIterations = 2

// vectors is the context vectors of one side.
type vectors struct {
	*index
	window, near [][]scored // by stem, of length 1; the contexts are stems
	stems        []int32    // those that have a dense vector, commonest first
	rowOf        []int32    // by stem, or -1
	dense        matrix
}

// newVectors builds vectors whose dense form has subject + grammar dimensions.
func newVectors(x *index, counts *Counts, subject, grammar int) *vectors {
	v := &vectors{index: x, stems: x.commonest(min(3, x.rareBelow()), mostRows), rowOf: slices.Repeat([]int32{-1}, len(x.Stems))}
	for row, stem := range v.stems {
		v.rowOf[stem] = int32(row)
	}
	v.window, v.near = associations(counts.tables[windowTable]), associations(counts.tables[nearTable])
	before, after := associations(counts.tables[beforeTable]), associations(counts.tables[afterTable])
	parts := []matrix{v.decompose(subject, v.window), v.decompose(grammar, before, after, v.near)}
	v.dense = newMatrix(len(v.stems), subject+grammar)
	for row := range v.stems {
		copy(v.dense.row(row), parts[0].row(row))
		copy(v.dense.row(row)[subject:], parts[1].row(row))
	}
	return v
}

// associations weighs the commonest contexts of a table by PPMI. Rare contexts and single meetings
// overstate it, so both are damped.
func associations(table [][]tally) [][]scored {
	const smoothing = 0.75
	m := marginsOf(table)
	floor, total := 2.0, 0.0
	if len(m.columns) > mostContexts {
		floor = max(floor, slices.Sorted(slices.Values(m.columns))[len(m.columns)-mostContexts])
	}
	for _, sum := range m.columns {
		total += math.Pow(sum, smoothing)
	}
	surprise := make([]float32, len(m.columns))
	for id, sum := range m.columns {
		if surprise[id] = -math.MaxFloat32; sum >= floor {
			surprise[id] = float32(math.Log(total) - smoothing*math.Log(sum))
		}
	}
	rows, scratch := make([][]scored, len(table)), make([][]scored, parallel.Workers())
	parallel.Blocks(len(table), 64, func(worker, from, to int) {
		for id := from; id < to; id++ {
			row, scale := scratch[worker][:0], float32(math.Log(m.rows[id]))
			for _, cell := range table[id] {
				count, information := float32(cell.count), surprise[cell.column]-scale
				if cell.count > 1 {
					information += log(count)
				}
				if information > 0 {
					row = append(row, scored{cell.column, information * count / (count + 1)})
				}
			}
			scratch[worker], rows[id] = row, normalize(slices.Clone(heaviest(row, mostCells)))
		}
	})
	return rows
}

// heaviest keeps, in place, about limit cells of a sparse vector. A sample sets the threshold.
func heaviest(vector []scored, limit int) []scored {
	const sampled = 128
	if len(vector) <= max(limit, sampled) {
		return vector
	}
	some := sample(vector, sampled)
	slices.SortFunc(some, byFallingValue)
	floor := some[limit*sampled/len(vector)].value
	return slices.DeleteFunc(vector, func(cell scored) bool { return cell.value < floor })
}

// decompose returns dense rows of length 1 for the tables laid side by side.
func (v *vectors) decompose(width int, tables ...[][]scored) matrix {
	rows, columns := make([][]scored, len(v.stems)), int32(0)
	for _, table := range tables {
		columnOf := make([]int32, len(table)) // from 1
		for row, stem := range v.stems {
			rows[row] = slices.Grow(rows[row], len(table[stem]))
			// The vectors of common words are the surest.
			trust := sqrt(sqrt(min(1, float32(v.count(stem))/1000)))
			for _, cell := range table[stem] {
				if columnOf[cell.id] == 0 {
					columns++
					columnOf[cell.id] = columns
				}
				rows[row] = append(rows[row], scored{columnOf[cell.id] - 1, trust * cell.value})
			}
		}
	}
	fitted := rows[:min(len(rows), mostFitted)]
	byColumn := transpose(fitted, int(columns))
	random, left := rand.New(rand.NewPCG(1, 2)), newMatrix(len(fitted), width)
	for n := range left.values {
		left.values[n] = (random.Float32() - 0.5) / 16
	}
	for range powerIterations {
		left = sparseTimes(fitted, sparseTimes(byColumn, left))
		left = left.times(whitener(cross(left, left), 1e-5), width)
	}
	right := sparseTimes(byColumn, left)
	// Rotated, right is V·S, and the rows become U·S². U·√S is the usual best.
	right = right.times(eigen(cross(right, right), func(value float64) float64 { return math.Pow(value, -0.75) }), width)
	return sparseTimes(rows, right).toUnitRows().centered().toUnitRows()
}

// anchor is a source stem and a target stem that are taken for translations.
type anchor struct {
	source, target int32
	weight         float32
}

// sharedSide is one side's dense vectors in the shared space.
type sharedSide struct {
	matrix
	// For each row, the mean cosine of its nearest rows in the other language, and the nearest.
	hub     []float32
	nearest [][]scored
}

// share maps both sides into one space. A dictionary lists senses that the corpus lacks, so the
// map is fitted again with the weight on the pairs that agreed.
func share(source, target *vectors, anchors []anchor) (s, t sharedSide) {
	anchors = slices.DeleteFunc(slices.Clone(anchors), func(a anchor) bool { return source.rowOf[a.source] < 0 || target.rowOf[a.target] < 0 })
	trust := func(a anchor) float32 {
		rarer := float32(min(source.count(a.source), target.count(a.target)))
		return a.weight * rarer / (rarer + 20)
	}
	slices.SortStableFunc(anchors, func(a, b anchor) int { return falling(trust(a), trust(b)) })
	anchors = anchors[:min(len(anchors), mostFitted)]
	width := source.dense.width
	sharedWidth := max(64, width*2/3/64*64)
	x, y := newMatrix(len(anchors), width), newMatrix(len(anchors), width)
	agreement := slices.Repeat([]float32{1}, len(anchors))
	for round := range 2 {
		clear(x.values)
		clear(y.values)
		for n, a := range anchors {
			from, to := int(source.rowOf[a.source]), int(target.rowOf[a.target])
			if round > 0 {
				agreement[n] = max(0, dot(s.row(from), t.row(to)))
			}
			addScaled(x.row(n), source.dense.row(from), sqrt(trust(a))*agreement[n])
			addScaled(y.row(n), target.dense.row(to), sqrt(trust(a))*agreement[n])
		}
		toSource, toTarget := correlate(x, y)
		s.matrix, t.matrix = source.dense.times(toSource, sharedWidth).toUnitRows(), target.dense.times(toTarget, sharedWidth).toUnitRows()
	}
	s.findHubs(t.head(min(t.rows(), mostFitted)))
	t.findHubs(s.head(min(s.rows(), mostFitted)))
	return s, t
}

// correlate returns the maps of canonical correlation analysis, with each dimension scaled by its
// correlation.
func correlate(x, y matrix) (forX, forY *mat.Dense) {
	const ridge = 0.3
	whiteX, whiteY := whitener(cross(x, x), ridge), whitener(cross(y, y), ridge)
	between := product(whiteX.T(), cross(x, y), whiteY)
	// With between = U·R·Vᵀ, left is U and then U·R, and right is V·R.
	left := eigen(product(between, between.T()), func(float64) float64 { return 1 })
	right := product(between.T(), left)
	for k := range right.RawMatrix().Cols {
		column := left.ColView(k).(*mat.VecDense)
		column.ScaleVec(mat.Norm(right.ColView(k), 2), column)
	}
	return product(whiteX, left), product(whiteY, right)
}

func (s *sharedSide) findHubs(others matrix) {
	const neighbours = 10
	s.nearest, s.hub = nearest(s.matrix, others, nil, neighbours), make([]float32, s.rows())
	for row, found := range s.nearest {
		for _, other := range found {
			s.hub[row] += other.value / neighbours
		}
	}
}
