// The n best distinct translations are drawn lazily from the lattice (Huang and Chiang 2005). Each
// node lists its paths best first, and only one for each string of words, so that the many ways to
// cut one translation into phrases cost nothing further on.
//
// Merging ignores how the last phrase likes to be followed, which keeps the beam varied. A path through
// a merged hypothesis is scored as if the winner's phrase were there.

package phrase

import "slices"

// path is a way to reach a node: by one of its hypotheses, after a path of the node before.
type path struct {
	score      float32
	hypothesis int32
	rank       int32 // of the path before
	hash       uint64
}

type node struct {
	paths, pending []path
	// taken is the last path that left pending, whose successor is not there yet.
	taken *path
}

// lattice holds the nodes that were asked for, by their best hypothesis.
type lattice map[int32]*node

// path returns a node's path of some rank, if it has so many.
func (d *decoder) path(winner, rank int32) (path, bool) {
	if winner == 0 {
		return path{}, rank == 0
	}
	n := d.lattice[winner]
	if n == nil {
		n = new(node)
		d.lattice[winner] = n
		for index := winner; index != 0; index = d.hypotheses[index].merged {
			n.pending = append(n.pending, path{score: d.hypotheses[index].score, hypothesis: index})
		}
	}
	for int(rank) >= len(n.paths) {
		if n.taken != nil {
			h := &d.hypotheses[n.taken.hypothesis]
			if before, found := d.path(h.previous, n.taken.rank+1); found {
				n.pending = append(n.pending, path{score: h.score - d.hypotheses[h.previous].score + before.score, hypothesis: n.taken.hypothesis, rank: n.taken.rank + 1})
			}
			n.taken = nil
		}
		if len(n.pending) == 0 {
			return path{}, false
		}
		best := 0
		for at := range n.pending {
			if n.pending[at].score > n.pending[best].score {
				best = at
			}
		}
		p := n.pending[best]
		n.pending[best], n.pending, n.taken = n.pending[len(n.pending)-1], n.pending[:len(n.pending)-1], &p
		h := &d.hypotheses[p.hypothesis]
		before, _ := d.path(h.previous, p.rank)
		p.hash = before.hash*h.option.hashPower + h.option.hash
		if !slices.ContainsFunc(n.paths, func(other path) bool { return other.hash == p.hash }) {
			n.paths = append(n.paths, p)
		}
	}
	return n.paths[rank], true
}

// derivation is a translation as the hypotheses that make it, in the target's order.
type derivation struct {
	steps []*hypothesis
	score float32
}

// derivations searches, and yields distinct translations best first. They are valid until the next search.
func (d *decoder) derivations(s *sentence, beam int) func(yield func(derivation) bool) {
	return func(yield func(derivation) bool) {
		final := d.search(s, beam)
		d.lattice = lattice{}
		for rank := int32(0); ; rank++ {
			p, found := d.path(final, rank)
			if !found {
				return
			}
			result := derivation{score: p.score}
			for p.hypothesis != 0 {
				h := &d.hypotheses[p.hypothesis]
				result.steps = append(result.steps, h)
				p, _ = d.path(h.previous, p.rank)
			}
			if slices.Reverse(result.steps); !yield(result) {
				return
			}
		}
	}
}

// features returns the vector whose product with the weights is a derivation's score.
func (d *decoder) features(s *sentence, result derivation) (v vector) {
	for _, h := range result.steps {
		v.add(&h.option.features, 1)
		p := place(s, &d.hypotheses[h.previous], int(h.start), int(h.end), h.option)
		v[toPrevious+p.orientation] += p.toPrevious
		v[toNext+p.orientation] += p.toNext
		v[distortion] += p.jump
		v[missedSwap] += p.missedSwap
		v[wrongSwap] += p.wrongSwap
		v[wordModel] += h.wordScores[0]
		v[classModel] += h.wordScores[1]
	}
	return v
}
