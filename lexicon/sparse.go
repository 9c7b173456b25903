package lexicon

import (
	"cmp"
	"math"
)

// scored is a stem, a form or a passage, with a weight or a score.
type scored struct {
	id    int32
	value float32
}

func byFallingValue(a, b scored) int {
	if a.value != b.value {
		return falling(a.value, b.value)
	}
	return int(a.id - b.id)
}

func falling(a, b float32) int { return cmp.Compare(b, a) }

// offer keeps in best, in order, the limit items of highest value.
func offer(best []scored, limit int, item scored) []scored {
	if len(best) == limit {
		if last := best[limit-1]; item.value < last.value || item.value == last.value && item.id > last.id {
			return best
		}
		best = best[:limit-1]
	}
	best = append(best, item)
	at := len(best) - 1
	for ; at > 0 && (item.value > best[at-1].value || item.value == best[at-1].value && item.id < best[at-1].id); at-- {
		best[at] = best[at-1]
	}
	best[at] = item
	return best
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

// accumulator sums values that are not negative into a sparse vector.
type accumulator struct {
	values []float32
	used   []int32
}

func newAccumulator(size int) *accumulator {
	return &accumulator{make([]float32, size), make([]int32, 0, size+1)}
}

// add is written so that it compiles without a branch, which would be hard to predict.
func (a *accumulator) add(id int32, value float32) {
	size, old := len(a.used), a.values[id]
	a.used[:size+1][size] = id
	if math.Float32bits(old) == 0 {
		size++
	}
	a.used, a.values[id] = a.used[:size], old+value+1e-20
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

// best returns the ids of highest positive score, in order.
func (a *accumulator) best(limit int, score func(id int32, value float32) float32) []scored {
	best, floor := make([]scored, 0, limit), float32(1e-12)
	for _, id := range a.used {
		value := a.values[id]
		if score != nil {
			value = score(id, value)
		}
		if value >= floor {
			if best = offer(best, limit, scored{id, value}); len(best) == limit {
				floor = best[limit-1].value
			}
		}
	}
	return best
}
