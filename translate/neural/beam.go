// Beam search follows the rules of the transformers library, with early stopping and a length
// penalty of 1: the best Beam continuations live on, an end token counts only if it ranks among the
// first Beam, and the search stops at Beam finished translations. A margin prunes it further.

package neural

import (
	"cmp"
	"math"
	"slices"
)

type beamSearch struct {
	*sentence
	width, maxLength int
	margin           float32
	end              int32
	allowed          func(token int32) bool
	phrases          phrases
	live, finished   []*node
	ranked           []extension
}

// extension is a hypothesis with one more token.
type extension struct {
	parent *node
	choice
	progress progress
	gap      float32
}

func (b *beamSearch) rows() int        { return b.width }
func (b *beamSearch) pending() []*node { return b.live }

func (b *beamSearch) advance() {
	b.ranked = b.ranked[:0]
	room := b.width
	if len(b.phrases.spellings) > 0 {
		room = max(room, b.rankByProgress()+1)
	} else {
		b.rankByProbability()
	}
	b.live = b.live[:0]
	for rank, e := range b.ranked {
		if len(b.live) == room {
			break
		}
		next := &node{sentence: b.sentence, parent: e.parent, token: e.token, position: e.parent.position + 1, logProb: e.logProb, progress: e.progress}
		if e.token != b.end && next.position < b.maxLength {
			next.wanted = b.phrases.wanted(next.progress)
			b.live = append(b.live, next)
		} else if rank < room && b.phrases.complete(next.progress) {
			b.finished = append(b.finished, next)
		}
	}
	if len(b.finished) >= b.width {
		b.live = nil
	}
	if b.margin > 0 {
		for _, done := range b.finished {
			b.live = slices.DeleteFunc(b.live, func(n *node) bool { return n.logProb < done.logProb-b.margin })
		}
	}
}

// rankByProbability keeps twice the beam's width of extensions, so that enough do not end.
func (b *beamSearch) rankByProbability() {
	floor := float32(-math.MaxFloat32)
	for _, parent := range b.live {
		for _, c := range parent.choices {
			if c.logProb += parent.logProb; c.logProb <= floor || !b.allowed(c.token) {
				continue
			}
			at := len(b.ranked)
			for at > 0 && b.ranked[at-1].logProb < c.logProb {
				at--
			}
			if b.ranked = slices.Insert(b.ranked, at, extension{parent: parent, choice: c}); len(b.ranked) > 2*b.width {
				b.ranked = b.ranked[:2*b.width]
				floor = max(floor, b.ranked[2*b.width-1].logProb)
			}
			if b.margin > 0 {
				floor = max(floor, c.logProb-b.margin)
			}
		}
	}
	b.ranked = slices.DeleteFunc(b.ranked, func(e extension) bool { return e.logProb < floor })
}

// rankByProgress shares the beam between hypotheses that have written more or less of the required
// phrases, after Post and Vilar (2018). First come those that none beats in both progress and
// probability, and it returns their number. The others follow, by their gap to such a leader.
func (b *beamSearch) rankByProgress() (leaders int) {
	var all []extension
	for _, parent := range b.live {
		for _, c := range parent.choices {
			next, possible := b.phrases.after(parent, c.token)
			if possible && (b.allowed(c.token) || next.written > parent.progress.written) && (c.token != b.end || b.phrases.complete(next)) {
				all = append(all, extension{parent: parent, choice: choice{c.token, c.logProb + parent.logProb}, progress: next})
			}
		}
	}
	slices.SortStableFunc(all, func(x, y extension) int {
		return cmp.Or(y.progress.written-x.progress.written, cmp.Compare(y.logProb, x.logProb))
	})
	best := float32(-math.MaxFloat32)
	for _, e := range all {
		if e.logProb > best {
			best, leaders = e.logProb, leaders+1
		}
		// Half of a phrase is worth a place only to a leader.
		if e.gap = best - e.logProb; e.gap == 0 || e.progress.offset == 0 && (b.margin == 0 || e.gap <= b.margin) {
			b.ranked = append(b.ranked, e)
		}
	}
	slices.SortStableFunc(b.ranked, func(x, y extension) int { return cmp.Compare(x.gap, y.gap) })
	return leaders
}

func (b *beamSearch) results() []*node {
	slices.SortStableFunc(b.finished, func(x, y *node) int {
		return cmp.Compare(y.logProb/float32(y.position), x.logProb/float32(x.position))
	})
	return b.finished[:min(len(b.finished), b.width)]
}
