package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"calque/documents"
)

// Method is a way to improve a corpus.
type Method string

const (
	// Cover keeps the documents whose subject the other language treats, and adds those that tell most
	// about the corpus's rarer words.
	Cover Method = "cover"
	// Cluster is the clustering, depth filter and enrichment of Li, Gaussier, Morin and Hazem (2011).
	Cluster Method = "cluster"
	// Greedy is the pairing and enrichment of Li and Gaussier (2010).
	Greedy Method = "greedy"
	// Random keeps every document and adds others at random. It is the baseline.
	Random Method = "random"
)

// Methods lists the methods, the default first.
var Methods = []Method{Cover, Cluster, Greedy, Random}

const (
	// DefaultDepth is θ, which the paper does not give.
	DefaultDepth = 0.3
	// DefaultThreshold is the least M of a pair in the greedy method, as published.
	DefaultThreshold = 0.3
)

// Options steers Improve. The zero value is the default.
type Options struct {
	Method Method
	// Words is the most words to add, over both sides. If it is 0, Cover and Random add as many as
	// the corpus has, and the published methods have no limit.
	Words     int
	Depth     float64 // θ, for Cluster
	Threshold float64 // for Greedy
	Seed      uint64  // for Random
	// Progress, if not nil, is told how far a long stage has come.
	Progress func(stage string, done, total int64)
}

// Candidates is a base corpus and a pool of outside documents, analysed together.
type Candidates struct {
	*Corpus
	Base, Pool Selection

	base *Corpus // without the pool
}

// WithPool joins a corpus and the pool's documents of each half, of which there may be none.
func (c *Corpus) WithPool(pool [2][]documents.Document) *Candidates {
	sides := [2]*Side{c.Source, c.Target}
	var added Selection
	for h, side := range sides {
		if len(pool[h]) > 0 {
			sides[h] = Analyze(slices.Concat(side.Documents, pool[h]), side.Language)
			added[h] = span(len(side.Documents), len(sides[h].Documents))
		}
	}
	return &Candidates{New(sides[SourceHalf], sides[TargetHalf], c.Dictionary), c.All(), added, c}
}

// Choice is the outcome of a method.
type Choice struct {
	Method Method
	// Kept is documents of the base, in their order, and Added documents of the pool, the best first.
	Kept, Added Selection

	tree  Tree    // Cluster's tree of the base
	depth float64 // and its θ
}

// Documents returns the improved corpus.
func (c Choice) Documents() Selection {
	return Selection{slices.Concat(c.Kept[0], c.Added[0]), slices.Concat(c.Kept[1], c.Added[1])}
}

// Improve chooses documents from the base and the pool.
func (c *Candidates) Improve(o Options) (Choice, error) {
	o.Method, o.Depth, o.Threshold = cmp.Or(o.Method, Cover), cmp.Or(o.Depth, DefaultDepth), cmp.Or(o.Threshold, DefaultThreshold)
	if o.Progress == nil {
		o.Progress = func(string, int64, int64) {}
	}
	budget := cmp.Or(o.Words, c.WordsOf(c.Base))
	switch o.Method {
	case Cover:
		return c.cover(budget)
	case Cluster, Greedy:
		return c.asPublished(o, cmp.Or(o.Words, math.MaxInt))
	case Random:
		return c.addAtRandom(budget, o.Seed), nil
	}
	return Choice{}, fmt.Errorf("there is no method %q; choose among %v", o.Method, Methods)
}

// WordsOf counts the words of the selected documents, over both sides.
func (c *Corpus) WordsOf(chosen Selection) int {
	return c.Source.Words(chosen[SourceHalf]) + c.Target.Words(chosen[TargetHalf])
}

func (c *Candidates) addAtRandom(words int, seed uint64) Choice {
	random := newRandom(seed)
	order := Selection{shuffled(c.Pool[SourceHalf], random), shuffled(c.Pool[TargetHalf], random)}
	return Choice{Method: Random, Kept: c.Base, Added: c.spend(words, c.Base, firstOf(order))}
}

// spend adds the documents that next offers, each time to the side that has fewer words, until the
// budget or the offers run out. next must offer only a document that fits.
func (c *Candidates) spend(budget int, kept Selection, next func(h Half, fits func(doc int) bool) (doc int, found bool)) Selection {
	var added Selection
	words := [2]int{c.Source.Words(kept[SourceHalf]), c.Target.Words(kept[TargetHalf])}
	for open := halves; ; {
		h := open[0]
		if words[open[1]] < words[h] {
			h = open[1]
		}
		bags := c.Side(h).bags()
		doc, found := next(h, func(doc int) bool { return bags[doc].words <= budget })
		switch {
		case found:
			added[h], words[h], budget = append(added[h], doc), words[h]+bags[doc].words, budget-bags[doc].words
		case open[0] == open[1]:
			return added
		default:
			open = [2]Half{h.other(), h.other()}
		}
	}
}

// firstOf offers documents in a fixed order.
func firstOf(order Selection) func(Half, func(int) bool) (int, bool) {
	return func(h Half, fits func(int) bool) (int, bool) {
		n := slices.IndexFunc(order[h], fits)
		if n < 0 {
			return 0, false
		}
		doc := order[h][n]
		order[h] = order[h][n+1:]
		return doc, true
	}
}

// VocabularyKept is the share of the base's distinct content words that the chosen documents hold.
func (c *Candidates) VocabularyKept(chosen Selection) float64 {
	kept, all := 0, 0
	for _, h := range halves {
		after := c.Side(h).stemCounts(chosen[h])
		for stem, count := range c.Side(h).stemCounts(c.Base[h]) {
			all, kept = all+min(count, 1), kept+min(count, after[stem], 1)
		}
	}
	return share(kept, all)
}

// ErrEmptyCore is the error of a method that would keep nothing of a side.
var ErrEmptyCore = errors.New("the comparable core is empty")

func emptyCore(remedy, cause string, args ...any) error {
	return fmt.Errorf("%w: %s; %s", ErrEmptyCore, fmt.Sprintf(cause, args...), remedy)
}

// without returns the documents that are not among some others.
func without(docs, others []int) []int {
	drop := make(map[int]bool, len(others))
	for _, d := range others {
		drop[d] = true
	}
	return slices.DeleteFunc(slices.Clone(docs), func(d int) bool { return drop[d] })
}
