// Bilingual agglomerative clustering (Li, Gaussier, Morin and Hazem 2011, sections 2.2 and 2.3). Each
// document starts as a cluster, and the two most similar clusters merge until no two have anything in
// common. Similarity is the mean score of the cross-language pairs that a merge would bring together,
// times a penalty for a union that has more documents of one language than of the other.

package corpus

import "math"

// Tree is the outcome of clustering: one dendrogram or several. Its nodes are numbered: the source's
// documents, then the target's, then the merges in their order.
type Tree struct {
	Leaves [2]int
	Merges []Merge
}

// Merge joins two nodes.
type Merge struct {
	Older, Younger int
	Similarity     float64 // from 0 to 1
}

func (t Tree) leafCount() int { return t.Leaves[SourceHalf] + t.Leaves[TargetHalf] }

// leaf says which document a leaf is, by its row or column.
func (t Tree) leaf(node int) (Half, int) {
	if node < t.Leaves[SourceHalf] {
		return SourceHalf, node
	}
	return TargetHalf, node - t.Leaves[SourceHalf]
}

// before orders merges: the most similar first, and among equals the oldest nodes.
func (m Merge) before(other Merge) bool {
	switch {
	case m.Similarity != other.Similarity:
		return m.Similarity > other.Similarity
	case m.Younger != other.Younger:
		return m.Younger < other.Younger
	}
	return m.Older < other.Older
}

// balance is the paper's φ, with γ = 1, for a union with so many documents a side.
func balance(a, b int) float64 {
	return 1 / (1 + math.Log(1+math.Abs(float64(a-b))/float64(min(a, b))))
}

// similarity is the paper's sim_l. Its β-weighted sum of two means is one mean over all the pairs.
func similarity(sum uint64, pairs int, balance float64) float64 {
	return float64(sum) / (float64(pairs) * FullScore) * balance
}

// clusterPlainly is the algorithm as stated, in quartic time at worst. It defines what cluster returns.
func clusterPlainly(m *Matrix) Tree {
	tree := Tree{Leaves: m.size}
	members := map[int]Selection{}
	for node := range tree.leafCount() {
		var alone Selection
		h, n := tree.leaf(node)
		alone[h] = []int{n}
		members[node] = alone
	}
	for {
		var best Merge
		for older, a := range members {
			for younger, b := range members {
				if merge := (Merge{older, younger, m.similarityOf(a, b)}); older < younger && merge.before(best) {
					best = merge
				}
			}
		}
		if best.Similarity == 0 {
			return tree
		}
		a, b := members[best.Older], members[best.Younger]
		members[tree.leafCount()+len(tree.Merges)] = Selection{append(a[0], b[0]...), append(a[1], b[1]...)}
		delete(members, best.Older)
		delete(members, best.Younger)
		tree.Merges = append(tree.Merges, best)
	}
}

func (m *Matrix) similarityOf(a, b Selection) float64 {
	sum, pairs := uint64(0), 0
	for _, block := range []Selection{{a[SourceHalf], b[TargetHalf]}, {b[SourceHalf], a[TargetHalf]}} {
		for _, row := range block[SourceHalf] {
			for _, column := range block[TargetHalf] {
				sum, pairs = sum+uint64(m.At(row, column)), pairs+1
			}
		}
	}
	if pairs == 0 {
		return 0
	}
	return similarity(sum, pairs, balance(len(a[0])+len(b[0]), len(a[1])+len(b[1])))
}

// depths returns each leaf's depth over the greatest depth of its dendrogram, which is what the
// paper's filter compares with θ. A document that never merged is in no dendrogram, and gets 0.
func (t Tree) depths() []float64 {
	leaves := t.leafCount()
	depth, root := make([]int, leaves+len(t.Merges)), span(0, leaves+len(t.Merges))
	deepest := make([]int, len(depth)) // by root
	for n := len(t.Merges) - 1; n >= 0; n-- {
		node := leaves + n
		for _, child := range [2]int{t.Merges[n].Older, t.Merges[n].Younger} {
			depth[child], root[child] = depth[node]+1, root[node]
		}
		deepest[root[node]] = max(deepest[root[node]], depth[node]+1)
	}
	relative := make([]float64, leaves)
	for leaf := range relative {
		relative[leaf] = share(depth[leaf], deepest[root[leaf]])
	}
	return relative
}

// sizes returns the number of leaves under each node.
func (t Tree) sizes() []int {
	sizes := make([]int, t.leafCount(), t.leafCount()+len(t.Merges))
	for leaf := range sizes {
		sizes[leaf] = 1
	}
	for _, merge := range t.Merges {
		sizes = append(sizes, sizes[merge.Older]+sizes[merge.Younger])
	}
	return sizes
}

// roots returns the nodes that were never merged.
func (t Tree) roots() []int {
	merged := make([]bool, t.leafCount()+len(t.Merges))
	for _, merge := range t.Merges {
		merged[merge.Older], merged[merge.Younger] = true, true
	}
	var roots []int
	for node, isMerged := range merged {
		if !isMerged {
			roots = append(roots, node)
		}
	}
	return roots
}

// leavesUnder lists a node's leaves in an order in which the tree can be drawn.
func (t Tree) leavesUnder(node int) []int {
	var leaves []int
	for stack := []int{node}; len(stack) > 0; {
		node, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if node < t.leafCount() {
			leaves = append(leaves, node)
		} else {
			merge := t.Merges[node-t.leafCount()]
			stack = append(stack, merge.Younger, merge.Older)
		}
	}
	return leaves
}
