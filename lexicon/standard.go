// The standard approach (Fung and Yee 1998, as section 3.2 of Li et al. 2011 uses it). A word is a
// vector of the words in a window around it, weighted by their association with it. A source
// vector is carried into the target language by the dictionary, a word's translations sharing its
// weight, and all target words are ranked by their cosine with it, over the contexts that the
// dictionary covers.

package lexicon

import (
	"math"

	"calque/internal/parallel"
)

// Weighting is a measure of association between a word and a word of its context.
type Weighting string

const (
	TFIDF         Weighting = "tf-idf"
	LogLikelihood Weighting = "log-likelihood"
	LogOdds       Weighting = "log-odds"
	PPMI          Weighting = "ppmi"
)

// Weightings lists the weightings, the default first.
var Weightings = []Weighting{TFIDF, LogLikelihood, LogOdds, PPMI}

// wideRow is the number of contexts that a word needs to count towards an idf. Most words are rare
// and lack even the commonest context, which would make all contexts look alike.
const wideRow = 100

// margins is the sums of a table of counts.
type margins struct {
	rows, columns []float64
	spread        []float64 // the number of wide rows that have each column
	total, filled float64   // filled is the number of wide rows
}

func marginsOf(table [][]tally) margins {
	m := margins{rows: make([]float64, len(table)), columns: make([]float64, len(table)), spread: make([]float64, len(table))}
	for id, row := range table {
		for _, cell := range row {
			m.rows[id] += float64(cell.count)
			m.columns[cell.column] += float64(cell.count)
		}
		m.total += m.rows[id]
		if len(row) >= wideRow {
			m.filled++
			for _, cell := range row {
				m.spread[cell.column]++
			}
		}
	}
	return m
}

// weigh returns the weight of a cell, which is 0 for words that avoid each other.
func (w Weighting) weigh(m *margins, row int32, cell tally) float64 {
	both, word, context := float64(cell.count), m.rows[row], m.columns[cell.column]
	wordOnly, contextOnly, neither := word-both, context-both, m.total-word-context+both
	switch {
	case w == TFIDF:
		return both * math.Log((m.filled+1)/(m.spread[cell.column]+0.5))
	case both*m.total <= word*context:
		return 0
	case w == PPMI:
		return math.Log(both * m.total / (word * context))
	case w == LogOdds:
		return max(0, math.Log((both+0.5)*(neither+0.5)/((wordOnly+0.5)*(contextOnly+0.5))))
	}
	return logLikelihood(both, wordOnly, contextOnly, neither)
}

// logLikelihood is Dunning's G² for a table of two rows, a b and c d.
func logLikelihood(a, b, c, d float64) float64 {
	f := func(x float64) float64 { return x * math.Log(max(x, 1)) }
	return max(0, 2*(f(a)+f(b)+f(c)+f(d)-f(a+b)-f(c+d)-f(a+c)-f(b+d)+f(a+b+c+d)))
}

// standard returns the candidates of each term. Only terms of one content word have any.
func (j *job) standard(terms [][]unit) [][]candidate {
	// The axes are the target words that the dictionary reaches.
	axisOf, axes := make([]int32, len(j.target.Stems)), 0
	for stem, sources := range j.corpus.Backward.To {
		if axisOf[stem] = -1; len(sources) > 0 {
			axisOf[stem], axes = int32(axes), axes+1
		}
	}
	source, target := j.source.takeCounts().tables[windowTable], j.target.takeCounts().tables[windowTable]
	sourceMargins, targetMargins := marginsOf(source), marginsOf(target)
	stems := j.target.commonest(j.target.rareBelow(), len(j.target.Stems))
	vectors := make([][]scored, len(stems))
	parallel.For(len(stems), func(_, n int) {
		vector := make([]scored, 0, len(target[stems[n]]))
		for _, cell := range target[stems[n]] {
			if axis := axisOf[cell.column]; axis >= 0 {
				if weight := float32(j.Weighting.weigh(&targetMargins, stems[n], cell)); weight > 0 {
					vector = append(vector, scored{axis, weight})
				}
			}
		}
		vectors[n] = normalize(vector)
	})

	const batch = 64
	found, sums := make([][]candidate, len(terms)), newAccumulator(axes)
	for first := 0; first < len(terms); first += batch {
		part, queries := terms[first:min(len(terms), first+batch)], newMatrix(axes, batch)
		for n, term := range part {
			if len(term) != 1 || term[0].stem < 0 {
				continue
			}
			for _, cell := range source[term[0].stem] {
				if weight := float32(j.Weighting.weigh(&sourceMargins, term[0].stem, cell)); weight > 0 {
					for _, translation := range j.corpus.Forward.To[cell.column] {
						sums.add(axisOf[translation], weight/float32(len(j.corpus.Forward.To[cell.column])))
					}
				}
			}
			for _, cell := range normalize(sums.take()) {
				queries.row(int(cell.id))[n] = cell.value
			}
		}
		cosines, best := sparseTimes(vectors, queries), make([][]scored, len(part))
		for row, stem := range stems {
			for n, cosine := range cosines.row(row)[:len(part)] {
				if cosine > 0 {
					best[n] = offer(best[n], j.Top, scored{stem, cosine})
				}
			}
		}
		for n := range part {
			for _, item := range best[n] {
				found[first+n] = append(found[first+n], j.wordCandidate(j.target.forms[item.id][0], min(1, float64(item.value))))
			}
		}
	}
	return found
}
