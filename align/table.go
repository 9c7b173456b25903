// A table is a sparse matrix in compressed rows, with a cell for each two words that share a pair.
// Training finds each cell's index once, and then never searches or hashes.

package align

import (
	"slices"

	"calque/internal/parallel"
)

type table struct {
	starts  []int   // row r is the cells from starts[r] to starts[r+1]
	columns []int32 // ascending within a row
	values  []float32
}

// newTable returns a table of zeros. uses calls visit with each list of columns that a row meets,
// and a slice as long, which newTable fills with those cells' offsets within the row.
func newTable(rows, columns int, uses func(row int, visit func(columns, offsets []int32))) table {
	found := make([][]int32, rows)
	scratch := make([][]int32, parallel.Workers())
	parallel.For(rows, func(worker, row int) {
		if scratch[worker] == nil {
			scratch[worker] = make([]int32, columns)
		}
		rank := scratch[worker] // from 1; 0 for a column that the row lacks
		var distinct []int32
		uses(row, func(columns, _ []int32) {
			for _, column := range columns {
				if rank[column] == 0 {
					rank[column], distinct = 1, append(distinct, column)
				}
			}
		})
		slices.Sort(distinct)
		for n, column := range distinct {
			rank[column] = int32(n + 1)
		}
		uses(row, func(columns, offsets []int32) {
			for n, column := range columns {
				offsets[n] = rank[column] - 1
			}
		})
		for _, column := range distinct {
			rank[column] = 0
		}
		found[row] = distinct
	})
	t := table{starts: make([]int, rows+1), columns: slices.Concat(found...)}
	for row, distinct := range found {
		t.starts[row+1] = t.starts[row] + len(distinct)
	}
	t.values = make([]float32, len(t.columns))
	return t
}

func (t *table) row(row int32) (columns []int32, values []float32) {
	start, end := t.starts[row], t.starts[row+1]
	return t.columns[start:end], t.values[start:end]
}

// at returns a cell's value, or 0 if there is no such cell.
func (t *table) at(row, column int32) float32 {
	if row == unknown {
		return 0
	}
	columns, values := t.row(row)
	if n, found := slices.BinarySearch(columns, column); found {
		return values[n]
	}
	return 0
}

// discounted returns the table of discounted counts, without those that vanish.
func (t *table) discounted() table {
	kept := table{starts: make([]int, len(t.starts))}
	for row := range len(t.starts) - 1 {
		columns, values := t.row(int32(row))
		for n, value := range values {
			if value > 0 {
				kept.columns, kept.values = append(kept.columns, columns[n]), append(kept.values, discount(value))
			}
		}
		kept.starts[row+1] = len(kept.values)
	}
	return kept
}
