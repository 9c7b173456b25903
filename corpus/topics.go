// Topics describe a corpus in the report. A sample of its documents is clustered by subject, the tree is
// cut from the top until it has enough sizeable branches, and every document joins the branch whose
// centre is nearest.

package corpus

import (
	"math"
	"slices"
)

const (
	topicSample = 1200 // documents a side
	mostTopics  = 16
	// oneTopic is the similarity above which two branches are not told apart.
	oneTopic = 0.15
	keyWords = 7
)

// Group describes some documents, by half.
type Group struct {
	Documents [2]int      `json:"documents"`
	Added     [2]int      `json:"added"` // those that come from the pool
	KeyWords  [2][]string `json:"key_words"`
}

// branch is a topic, or a fork between two branches.
type branch struct {
	topic      int
	fork       [2]*branch
	similarity float64
}

// topics returns the topics of some documents, in the order of their tree.
func (c *Candidates) topics(chosen Selection) ([]Group, *branch, error) {
	s := c.subjects()
	var sample [2][][]weight
	for _, h := range halves {
		sample[h] = pick(s.vectors[h], evenlySpaced(chosen[h], topicSample))
	}
	m, err := newMatrix(len(sample[SourceHalf]), len(sample[TargetHalf]))
	if err != nil {
		return nil, nil, err
	}
	defer m.Close()
	s.compare(sample[SourceHalf], sample[TargetHalf], func(row int, cosines []weight) {
		for _, cosine := range cosines {
			*m.cell(row, int(cosine.id)) = uint16(min(cosine.value, 1) * FullScore)
		}
	})
	tree := cluster(m, func(_, _ int) {})
	nodes, root := tree.cut()
	leaves := slices.Concat(sample[:]...)
	centres := make([][]weight, len(nodes))
	for n, node := range nodes {
		centres[n] = s.centre(pick(leaves, tree.leavesUnder(node)))
	}
	members := make([]Selection, len(nodes))
	for _, h := range halves {
		for n, topic := range s.nearest(pick(s.vectors[h], chosen[h]), centres) {
			if topic.value > 0 {
				members[topic.id][h] = append(members[topic.id][h], chosen[h][n])
			}
		}
	}
	return c.describe(members, chosen), root, nil
}

func (s *subjects) centre(vectors [][]weight) []weight {
	sums := make([]float32, len(s.frequency))
	for _, vector := range vectors {
		for _, w := range vector {
			sums[w.id] += w.value
		}
	}
	var centre []weight
	for id, sum := range sums {
		if sum > 0 {
			centre = append(centre, weight{int32(id), sum})
		}
	}
	return normalized(centre)
}

// cut splits the largest branch again and again. It returns the nodes that are topics, and the tree
// above them. Twigs are left out of both.
func (t Tree) cut() ([]int, *branch) {
	sizes, leaves := t.sizes(), t.leafCount()
	isTwig := func(node int) bool { return sizes[node] < max(2, leaves/80) }
	roots := slices.DeleteFunc(t.roots(), isTwig)
	slices.SortStableFunc(roots, func(a, b int) int { return sizes[b] - sizes[a] })
	roots = roots[:min(len(roots), mostTopics)]
	children := func(node int) []int {
		return slices.DeleteFunc([]int{t.Merges[node-leaves].Older, t.Merges[node-leaves].Younger}, isTwig)
	}
	frontier := slices.Clone(roots)
	for len(frontier) < mostTopics {
		largest := -1
		for n, node := range frontier {
			if t.Merges[node-leaves].Similarity < oneTopic && t.forks(node, children) && (largest < 0 || sizes[node] > sizes[frontier[largest]]) {
				largest = n
			}
		}
		if largest < 0 {
			break
		}
		frontier = slices.Replace(frontier, largest, largest+1, children(frontier[largest])...)
	}
	var join func(nodes []int, similarity float64) *branch
	join = func(nodes []int, similarity float64) *branch {
		if len(nodes) > 1 {
			return &branch{fork: [2]*branch{join(nodes[:1], similarity), join(nodes[1:], similarity)}, similarity: similarity}
		}
		if topic := slices.Index(frontier, nodes[0]); topic >= 0 {
			return &branch{topic: topic}
		}
		return join(children(nodes[0]), t.Merges[nodes[0]-leaves].Similarity)
	}
	if len(roots) == 0 {
		return nil, nil
	}
	return frontier, join(roots, 0)
}

// forks reports whether shedding twigs from a node ever leads to two branches.
func (t Tree) forks(node int, children func(int) []int) bool {
	below := children(node)
	for len(below) == 1 {
		below = children(below[0])
	}
	return len(below) == 2
}

// describe gives each group the words that are in more of its documents than of some others.
func (c *Candidates) describe(members []Selection, others Selection) []Group {
	groups := make([]Group, len(members))
	for _, h := range halves {
		side := c.Side(h)
		usual := side.documentCounts(others[h])
		for n, docs := range members {
			best := make([]weight, 0, keyWords)
			for stem, count := range side.documentCounts(docs[h]) {
				if count > 0 && !side.isScrap(int32(stem)) {
					here, elsewhere := share(count, len(docs[h])), (float64(usual[stem])+0.5)/float64(len(others[h])+1)
					best = insertBest(best, weight{int32(stem), float32(here * math.Log(here/elsewhere))})
				}
			}
			group := &groups[n]
			group.Documents[h], group.KeyWords[h] = len(docs[h]), []string{}
			for _, word := range best {
				group.KeyWords[h] = append(group.KeyWords[h], side.Word(word.id))
			}
			for _, d := range docs[h] {
				if d >= len(c.Base[h]) {
					group.Added[h]++
				}
			}
		}
	}
	return groups
}
