package parallel

import (
	"slices"
	"testing"
)

func TestBlocksVisitEachItemOnce(t *testing.T) {
	for _, count := range []int{0, 1, 4, 5, 1001} {
		visits := PerWorker(func() []int { return nil })
		Blocks(count, 4, func(worker, from, to int) {
			for item := from; item < to; item++ {
				visits[worker] = append(visits[worker], item)
			}
		})
		all := slices.Sorted(slices.Values(slices.Concat(visits...)))
		if len(all) != count || count > 0 && (all[count-1] != count-1 || len(slices.Compact(all)) != count) {
			t.Errorf("of %d items, visited %v", count, all)
		}
	}
}
