package neural

import (
	"context"
	"slices"
)

const (
	// batchRows is enough rows for the arithmetic to hide the reading of the weights.
	batchRows = 144
	// refillRows is how much room a batch must have before more sentences are encoded, for the same reason.
	refillRows = 32
	// slotBytes is the memory that all workers together plan to spend on keys and values.
	slotBytes = 384 << 20
)

// sentence is one source text on its way through a worker.
type sentence struct {
	source []int32
	views  []view
	search search
	done   func(results []*node)

	memory []*float32  // the keys and values of each source token
	slots  [][]float32 // those, then every target token's
}

// search decides which target tokens to try.
type search interface {
	rows() int        // the most that pending may return
	pending() []*node // to decode next; none when the search is over
	advance()         // after pending nodes were decoded
	results() []*node // the last token of each translation
}

// run decodes the sentences that next gives, until it gives nil. As some finish, it takes others,
// up to maxSentences at a time and about maxSlots of memory.
func (w *worker) run(ctx context.Context, next func() *sentence, maxSentences, maxSlots int) error {
	var active []*sentence
	var nodes []*node
	for ctx.Err() == nil {
		rows, slots := 0, 0
		for _, s := range active {
			rows, slots = rows+max(len(s.search.pending()), s.search.rows()/2), slots+s.expectedSlots()
		}
		old := len(active)
		for refill := rows <= batchRows-refillRows; refill && rows < batchRows && slots < maxSlots && len(active) < maxSentences; {
			s := next()
			if s == nil {
				break
			}
			active, rows, slots = append(active, s), rows+s.search.rows(), slots+s.expectedSlots()
		}
		if len(active) == 0 {
			break
		}
		w.encodeInParts(active[old:])
		nodes = nodes[:0]
		for _, s := range active {
			nodes = append(nodes, s.search.pending()...)
		}
		w.decode(nodes)
		active = slices.DeleteFunc(active, func(s *sentence) bool {
			if s.search.advance(); len(s.search.pending()) > 0 {
				return false
			}
			s.done(s.search.results())
			w.freeSlots = append(w.freeSlots, s.slots...)
			return true
		})
	}
	return ctx.Err()
}

// encodeInParts keeps each of the encoder's batches small enough for the cache.
func (w *worker) encodeInParts(sentences []*sentence) {
	first, rows := 0, 0
	for i, s := range sentences {
		if rows += len(s.source); rows >= batchRows || i == len(sentences)-1 {
			w.encode(sentences[first : i+1])
			first, rows = i+1, 0
		}
	}
}

func (s *sentence) expectedSlots() int {
	if _, forced := s.search.(*forcing); forced {
		return len(s.source) + s.search.rows()
	}
	return max(len(s.slots), len(s.source)*(1+s.search.rows()))
}
