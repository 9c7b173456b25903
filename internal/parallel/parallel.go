// Package parallel spreads independent items over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers is the most goroutines that For runs at once.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For calls work once for each item below count, and waits. Items start in order.
// The worker number is below Workers and lets work reuse scratch memory.
func For(count int, work func(worker, item int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for worker := range min(Workers(), count) {
		group.Go(func() {
			for item := int(next.Add(1)) - 1; item < count; item = int(next.Add(1)) - 1 {
				work(worker, item)
			}
		})
	}
	group.Wait()
}

// Blocks is For over ranges of the given size, for items that are too quick to hand out one by one.
func Blocks(count, size int, work func(worker, from, to int)) {
	For((count+size-1)/size, func(worker, block int) {
		work(worker, block*size, min(count, (block+1)*size))
	})
}

// PerWorker makes scratch memory for each worker of For or Blocks.
func PerWorker[T any](build func() T) []T {
	all := make([]T, Workers())
	for worker := range all {
		all[worker] = build()
	}
	return all
}
