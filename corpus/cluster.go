// Clustering in quadratic time and two bytes a pair, with the very tree that clusterPlainly gives.
//
// Sums. A cluster has one line of the matrix in each language: its rows added up, or its columns. Two
// lines cross in a block of cells, and the sum of that block is kept in the block itself, 16 bits a cell
// along its diagonal. A sum that needs more bits has more cells, so nothing is rounded.
//
// Search. A merge can raise a similarity, so chains of nearest neighbours would not be exact. Instead
// each pair of clusters belongs to the younger of the two. Its similarity never changes while both
// live, so a cluster can list its best partners once, and strike them off as they merge. A heap holds
// the head of each list. A list that runs out is made again only if its last entry reaches the top.

package corpus

import (
	"slices"

	"calque/internal/parallel"
)

// listedPartners is the length of a cluster's list.
const listedPartners = 32

// line is the documents that one cluster has in one language.
type line struct {
	// offsets are those of its first three documents. The last is repeated if there are fewer.
	offsets [3]uint32
	size    int32 // 0 once the line is merged away
	rest    int32 // the cluster's documents in the other language
	node    int32
}

// narrowBlock is the most cells whose sum surely fits in 32 bits.
const narrowBlock = 1 << 16

func blockSum(cells []uint16, a, b *line) uint64 {
	sum := uint64(cells[a.offsets[0]+b.offsets[0]])
	if size := int(a.size) * int(b.size); size > 1 {
		sum |= uint64(cells[a.offsets[1]+b.offsets[1]]) << 16
		if size > narrowBlock {
			sum |= uint64(cells[a.offsets[2]+b.offsets[2]]) << 32
		}
	}
	return sum
}

// setBlockSum is for a block of two cells or more.
func setBlockSum(cells []uint16, a, b *line, sum uint64) {
	cells[a.offsets[0]+b.offsets[0]] = uint16(sum)
	cells[a.offsets[1]+b.offsets[1]] = uint16(sum >> 16)
	if int(a.size)*int(b.size) > narrowBlock {
		cells[a.offsets[2]+b.offsets[2]] = uint16(sum >> 32)
	}
}

type node struct {
	lines    [2]int32 // positions in clusterer.lines, or -1
	merged   bool
	partners []Merge // best first
	complete bool    // the list left no partner out
}

type clusterer struct {
	cells []uint16
	lines [2][]line
	dead  [2]int // lines of size 0
	nodes []node
	queue queue[Merge]
	sums  []uint64 // by node, while a list is made
}

// cluster returns the tree of a matrix, which it overwrites.
func cluster(m *Matrix, progress func(done, total int)) Tree {
	c, tree := newClusterer(m), Tree{Leaves: m.size}
	for merge, found := c.next(); found; merge, found = c.next() {
		tree.Merges = append(tree.Merges, merge)
		c.merge(merge)
		progress(len(tree.Merges), tree.leafCount()-1)
	}
	return tree
}

// pairGreedily takes the best remaining pair of documents, while its score is at least least.
func pairGreedily(m *Matrix, least float64) Tree {
	c, tree := newClusterer(m), Tree{Leaves: m.size}
	// Half a step of slack lets in a pair whose M is exactly least, whichever way it was rounded.
	for merge, found := c.next(); found && merge.Similarity >= least-0.5/FullScore; merge, found = c.next() {
		tree.Merges = append(tree.Merges, merge)
		for _, id := range [2]int{merge.Older, merge.Younger} {
			h, _ := tree.leaf(id)
			c.dropLine(h, c.nodes[id].lines[h])
			c.nodes[id] = node{merged: true}
		}
		c.compact()
	}
	return tree
}

func newClusterer(m *Matrix) *clusterer {
	c := &clusterer{cells: m.cells}
	for _, h := range halves {
		for n := range m.size[h] {
			offset, lines := uint32(m.offset(h, n)), [2]int32{-1, -1}
			lines[h] = int32(n)
			c.lines[h] = append(c.lines[h], line{[3]uint32{offset, offset, offset}, 1, 0, int32(len(c.nodes))})
			c.nodes = append(c.nodes, node{lines: lines})
		}
	}
	c.sums = make([]uint64, 2*len(c.nodes))
	targets := m.size[SourceHalf] // the source's documents are the oldest, and so own no pair
	parallel.Blocks(m.size[TargetHalf], 64, func(_, from, to int) {
		for id := targets + from; id < targets+to; id++ {
			c.listPartners(id)
		}
	})
	for id := targets; id < len(c.nodes); id++ {
		c.enqueue(id)
	}
	return c
}

// next returns the best merge that is left.
func (c *clusterer) next() (Merge, bool) {
	for len(c.queue) > 0 {
		best := c.queue.pop()
		owner := &c.nodes[best.Younger]
		switch {
		case owner.merged:
			continue
		case !c.nodes[best.Older].merged:
			return best, true
		case len(owner.partners) > 1 || owner.complete:
			owner.partners = owner.partners[1:]
		default:
			c.listPartners(best.Younger)
		}
		c.enqueue(best.Younger)
	}
	return Merge{}, false
}

// enqueue offers a cluster's best living partner, or else its last, which bounds those not listed.
func (c *clusterer) enqueue(id int) {
	n := &c.nodes[id]
	for len(n.partners) > 1 && c.nodes[n.partners[0].Older].merged {
		n.partners = n.partners[1:]
	}
	if len(n.partners) > 0 {
		c.queue.push(n.partners[0])
	}
}

// listPartners finds a cluster's best partners among the older clusters.
func (c *clusterer) listPartners(id int) {
	var own [2]line
	for _, h := range halves {
		if position := c.nodes[id].lines[h]; position >= 0 {
			own[h] = c.lines[h][position]
		}
	}
	list := make([]Merge, 0, listedPartners)
	floor := 0.0 // a mean score under this cannot enter the list
	for _, h := range halves {
		mine, rest := &own[h], int(own[h.other()].size)
		if mine.size == 0 {
			continue
		}
		cells, lines := c.cells, c.lines[h.other()]
		loneBalance := balance(int(mine.size), rest+1)
		for n := range lines {
			theirs := &lines[n]
			if theirs.size == 0 || int(theirs.node) >= id {
				continue
			}
			sum, pairs, penalty := blockSum(cells, mine, theirs), int(mine.size)*int(theirs.size), loneBalance
			if theirs.rest > 0 { // only a lone document is older than a lone document, so both are bilingual
				if h == SourceHalf {
					c.sums[theirs.node] = sum
					continue
				}
				sum, pairs, penalty = sum+c.sums[theirs.node], pairs+rest*int(theirs.rest), 1
			}
			if float64(int64(sum))*penalty <= floor*float64(pairs) {
				continue
			}
			if theirs.rest > 0 {
				penalty = balance(int(mine.size+theirs.rest), rest+int(theirs.size))
			}
			list = insertBest(list, Merge{int(theirs.node), id, similarity(sum, pairs, penalty)})
			if len(list) == listedPartners {
				floor = list[listedPartners-1].Similarity * FullScore * (1 - 1e-12) // ties must be looked at
			}
		}
	}
	c.nodes[id].partners, c.nodes[id].complete = list, len(list) < listedPartners
}

func (c *clusterer) merge(merge Merge) {
	id := len(c.nodes)
	var lines [2]int32
	for _, h := range halves {
		lines[h] = c.joinLines(h, c.nodes[merge.Older].lines[h], c.nodes[merge.Younger].lines[h])
	}
	for _, h := range halves {
		joined := &c.lines[h][lines[h]]
		joined.node, joined.rest = int32(id), c.lines[h.other()][lines[h.other()]].size
	}
	c.nodes[merge.Older], c.nodes[merge.Younger] = node{merged: true}, node{merged: true}
	c.nodes = append(c.nodes, node{lines: lines})
	c.compact()
	c.listPartners(id)
	c.enqueue(id)
}

// joinLines adds two lines of one language, either of which may be missing, and returns the sum's position.
func (c *clusterer) joinLines(h Half, first, second int32) int32 {
	if first < 0 || second < 0 {
		return max(first, second)
	}
	if c.lines[h][first].size < c.lines[h][second].size {
		first, second = second, first // a large line stays where it is, in the processor's cache
	}
	a, b := c.lines[h][first], c.lines[h][second]
	joined := a
	joined.size += b.size
	copy(joined.offsets[min(a.size, 3):], b.offsets[:])
	cells, crossing := c.cells, c.lines[h.other()]
	for n := range crossing {
		if other := &crossing[n]; other.size > 0 {
			setBlockSum(cells, &joined, other, blockSum(cells, &a, other)+blockSum(cells, &b, other))
		}
	}
	c.lines[h][first] = joined
	c.dropLine(h, second)
	return first
}

func (c *clusterer) dropLine(h Half, position int32) {
	c.lines[h][position].size = 0
	c.dead[h]++
}

// compact clears out dead lines, in order, before they slow the scans.
func (c *clusterer) compact() {
	for _, h := range halves {
		if c.dead[h]*128 < len(c.lines[h]) {
			continue
		}
		c.lines[h], c.dead[h] = slices.DeleteFunc(c.lines[h], func(l line) bool { return l.size == 0 }), 0
		for position, l := range c.lines[h] {
			c.nodes[l.node].lines[h] = int32(position)
		}
	}
}
