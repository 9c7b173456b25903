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
