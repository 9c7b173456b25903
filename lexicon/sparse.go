package lexicon

import (
	"math"
	"slices"
)

// scored is a stem, a form or a passage, with a weight or a score.
type scored struct {
	id    int32
	value float32
}

func byFallingValue(a, b scored) int {
	switch {
	case a.value > b.value:
		return -1
	case a.value < b.value:
		return 1
	}
	return int(a.id - b.id)
}

// offer keeps in best, in order, the limit items of highest value.
func offer(best []scored, limit int, item scored) []scored {
	if len(best) == limit {
		if last := best[limit-1]; item.value < last.value || item.value == last.value && item.id > last.id {
			return best
		}
		best = best[:limit-1]
	}
	at, _ := slices.BinarySearchFunc(best, item, byFallingValue)
	return slices.Insert(best, at, item)
}

// normalize scales a sparse vector to length 1.
func normalize(vector []scored) []scored {
	var squares float64
	for _, cell := range vector {
		squares += float64(cell.value) * float64(cell.value)
	}
	for n := range vector {
		vector[n].value /= float32(math.Sqrt(squares))
	}
	return vector
}

// transpose turns sparse rows into sparse columns.
func transpose(rows [][]scored, columns int) [][]scored {
	sizes, total := make([]int, columns), 0
	for _, row := range rows {
		for _, cell := range row {
			sizes[cell.id]++
		}
		total += len(row)
	}
	out, free := make([][]scored, columns), make([]scored, total)
	for id, size := range sizes {
		out[id], free = free[:0:size], free[size:]
	}
	for id, row := range rows {
		for _, cell := range row {
			out[cell.id] = append(out[cell.id], scored{int32(id), cell.value})
		}
	}
	return out
}

// accumulator sums positive values into a sparse vector.
type accumulator struct {
	values []float32
	used   []int32
}

func newAccumulator(size int) *accumulator { return &accumulator{values: make([]float32, size)} }

func (a *accumulator) add(id int32, value float32) {
	if a.values[id] == 0 {
		a.used = append(a.used, id)
	}
	a.values[id] += value
}

func (a *accumulator) reset() {
	for _, id := range a.used {
		a.values[id] = 0
	}
	a.used = a.used[:0]
}

// take returns the vector, and clears the accumulator.
func (a *accumulator) take() []scored {
	vector := make([]scored, len(a.used))
	for n, id := range a.used {
		vector[n] = scored{id, a.values[id]}
	}
	a.reset()
	return vector
}

// takeBest is take for the highest values only, in order.
func (a *accumulator) takeBest(limit int) []scored {
	var best []scored
	for _, id := range a.used {
		best = offer(best, limit, scored{id, a.values[id]})
	}
	a.reset()
	return best
}
