// Groups are ordered by how many errors a decision on each is expected to mend: those of its own
// items, and those of the items elsewhere that share a term with its first item, since fixing the term
// reaches them. A term counts for the first group that shows it, so the order is a greedy cover.

package review

import (
	"cmp"
	"container/heap"
	"slices"
)

const (
	// The doubt of items that have no confidence.
	doubtOfLeftOut      = 1
	doubtOfPrompt       = 0.4
	doubtOfUnsureEntry  = 0.6
	doubtOfAnotherEntry = 0.05
)

// loneWorth discounts an error that only one example has: a parser learns little from it, and the
// user seldom says it.
const loneWorth = 0.25

type group struct {
	id    string
	rank  int
	items []*item // the most doubtful first
	own   float64
	worth float64
}

// queue is the groups of a record, in the order of review, with the indexes that decisions need.
type queue struct {
	groups         []*group
	groupByID      map[string]*group
	groupOf        map[*item]*group
	byID           map[string]*item
	byWords        map[string][]*item // of each term
	uses           map[term]int
	intents, slots map[string]bool
}

// doubt is the chance that the translator got an item wrong.
func (it *item) doubt() float64 {
	switch {
	case len(it.Rows) == 0:
		return doubtOfLeftOut
	case it.Kind == PromptKind:
		return doubtOfPrompt
	case it.Kind == EntryKind && len(it.Doubts) > 0:
		return doubtOfUnsureEntry
	case it.Kind == EntryKind:
		return doubtOfAnotherEntry
	}
	return 1 - it.Rows[0].Confidence
}

func newQueue(items []*item) *queue {
	q := &queue{
		groupByID: map[string]*group{}, groupOf: make(map[*item]*group, len(items)), byID: map[string]*item{},
		byWords: map[string][]*item{}, uses: map[term]int{}, intents: map[string]bool{}, slots: map[string]bool{},
	}
	termDoubt := map[term]float64{}
	for _, it := range items {
		if it.Given {
			continue
		}
		id := it.Key
		if it.Kind == "" {
			id, q.byID[it.ID], q.intents[it.Intent] = fingerprint(6, it.template), it, true
		}
		g := q.groupByID[id]
		if g == nil {
			g = &group{id: id}
			q.groupByID[id], q.groups = g, append(q.groups, g)
		}
		q.groupOf[it], g.items, g.own = g, append(g.items, it), g.own+it.doubt()
		for _, span := range spansOf(it) {
			q.slots[span.Slot()] = true
		}
		for i, t := range it.terms {
			if !slices.Contains(it.terms[:i], t) {
				q.byWords[t.words] = append(q.byWords[t.words], it)
				q.uses[t]++
				termDoubt[t] += it.doubt() / float64(len(it.terms))
			}
		}
	}
	delete(q.intents, "")
	for _, g := range q.groups {
		slices.SortStableFunc(g.items, func(a, b *item) int { return cmp.Compare(b.doubt(), a.doubt()) })
	}
	q.order(termDoubt)
	return q
}

// order sorts the groups. A group's worth only falls as terms are covered, so it is computed again only
// when it comes to the top.
func (q *queue) order(termDoubt map[term]float64) {
	worth := func(g *group) float64 {
		total, first := g.own, g.items[0]
		if first.Kind != "" || len(first.Rows) == 0 {
			return total
		}
		total -= (1 - loneWorth) * first.doubt()
		for _, t := range first.terms {
			total += termDoubt[t] * float64(q.uses[t]-1) / float64(q.uses[t])
		}
		return total
	}
	waiting := byWorth(slices.Clone(q.groups))
	for i, g := range waiting {
		g.rank, g.worth = i, worth(g)
	}
	heap.Init(&waiting)
	for q.groups = q.groups[:0]; len(waiting) > 0; {
		g := waiting[0]
		if now := worth(g); now < g.worth {
			g.worth = now
			heap.Fix(&waiting, 0)
			continue
		}
		heap.Pop(&waiting)
		q.groups = append(q.groups, g)
		g.rank = len(q.groups)
		for _, t := range g.items[0].terms {
			delete(termDoubt, t)
		}
	}
}

type byWorth []*group

func (h byWorth) Len() int      { return len(h) }
func (h byWorth) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h byWorth) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[j].worth, h[i].worth), h[i].rank-h[j].rank) < 0
}
func (h *byWorth) Push(g any) { *h = append(*h, g.(*group)) }
func (h *byWorth) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
