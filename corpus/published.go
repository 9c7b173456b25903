// The two published methods have one outline. A filter takes the comparable core of the base. The rest
// of each side then goes through the same filter with the pool's documents of the other language, and
// all that passes is kept. They differ in the filter:
//
//   - Cluster builds the tree, and passes the documents at θ times its greatest depth, or deeper.
//   - Greedy passes the pair with the highest M, removes it, and goes on while M reaches a threshold.

package corpus

import (
	"cmp"
	"slices"
)

// lengthRange is how many times shorter or longer than the median a document may be, for clustering.
const lengthRange = 5

func (c *Candidates) asPublished(o Options, budget int) (Choice, error) {
	base, pool := c.Base, c.Pool
	if o.Method == Cluster {
		for _, h := range halves {
			base[h], pool[h] = c.Side(h).usualLengths(base[h]), c.Side(h).usualLengths(pool[h])
		}
	}
	kept, tree, err := c.filter(base, o, "clustering the corpus")
	if err != nil {
		return Choice{}, err
	}
	if len(tree.Merges) == 0 && o.Method == Greedy {
		return Choice{}, emptyCore("lower --threshold, or give a larger dictionary", "no pair of documents has an M of %g or more", o.Threshold)
	} else if len(tree.Merges) == 0 {
		return Choice{}, emptyCore("give a larger dictionary", "no document of a usual length holds a translation of a word of another")
	}
	rest := Selection{without(base[SourceHalf], kept[SourceHalf]), without(base[TargetHalf], kept[TargetHalf])}
	var offered Selection
	for _, h := range halves {
		var mixed Selection
		mixed[h], mixed[h.other()] = rest[h], pool[h.other()]
		passed, _, err := c.filter(mixed, o, "enriching the "+h.String())
		if err != nil {
			return Choice{}, err
		}
		kept[h], offered[h.other()] = append(kept[h], passed[h]...), passed[h.other()]
		slices.Sort(kept[h])
	}
	return Choice{o.Method, kept, c.spend(budget, kept, firstOf(offered)), tree, o.Depth}, nil
}

// filter returns the documents that pass, the deepest or the best paired first.
func (c *Corpus) filter(docs Selection, o Options, stage string) (Selection, Tree, error) {
	m, err := c.ScorePairs(docs)
	if err != nil {
		return Selection{}, Tree{}, err
	}
	defer m.Close()
	var tree Tree
	var leaves []int
	if o.Method == Greedy {
		tree = pairGreedily(m, o.Threshold)
		for _, pair := range tree.Merges {
			leaves = append(leaves, pair.Older, pair.Younger)
		}
	} else {
		tree = cluster(m, func(done, total int) { o.Progress(stage, int64(done), int64(total)) })
		depths := tree.depths()
		leaves = slices.DeleteFunc(span(0, len(depths)), func(leaf int) bool { return depths[leaf] < o.Depth })
		slices.SortStableFunc(leaves, func(a, b int) int { return cmp.Compare(depths[b], depths[a]) })
	}
	var passed Selection
	for _, leaf := range leaves {
		h, n := tree.leaf(leaf)
		passed[h] = append(passed[h], docs[h][n])
	}
	return passed, tree, nil
}

// usualLengths drops very short and very long documents.
func (s *Side) usualLengths(docs []int) []int {
	bags := s.bags()
	docs = slices.DeleteFunc(slices.Clone(docs), func(d int) bool { return bags[d].words == 0 })
	if len(docs) == 0 {
		return nil
	}
	byLength := slices.SortedFunc(slices.Values(docs), func(a, b int) int { return bags[a].words - bags[b].words })
	median := bags[byLength[len(docs)/2]].words
	return slices.DeleteFunc(docs, func(d int) bool {
		return bags[d].words*lengthRange < median || bags[d].words > median*lengthRange
	})
}
