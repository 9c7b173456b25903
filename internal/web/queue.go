package web

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"
)

// queue lets a few requests work at once, and a bounded number wait their turn, in order.
type queue struct {
	turns    chan struct{}
	admitted atomic.Int64
	capacity int64
	timeout  time.Duration
}

func newQueue(working, capacity int, timeout time.Duration) *queue {
	return &queue{turns: make(chan struct{}, working), capacity: int64(capacity), timeout: timeout}
}

// queued is jsonHandler for work that needs a turn. A request counts from its first byte, which
// bounds the memory of bodies, but takes its turn once it is read, so a slow client delays nobody.
func queued[Request any](q *queue, work func(*http.Request, Request) (any, error)) http.HandlerFunc {
	handler := jsonHandler(func(r *http.Request, request Request) (any, error) {
		ctx, cancel := context.WithTimeout(r.Context(), q.timeout)
		defer cancel()
		select {
		case q.turns <- struct{}{}:
			defer func() { <-q.turns }()
			return work(r.WithContext(ctx), request)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
	return func(w http.ResponseWriter, r *http.Request) {
		defer q.admitted.Add(-1)
		if q.admitted.Add(1) > q.capacity {
			refuse(w, r, problemf(http.StatusServiceUnavailable, "the server is busy; try again in a moment"))
			return
		}
		handler(w, r)
	}
}
