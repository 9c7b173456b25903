// A synonym set counts in a document as one term would: its count is the weighted sum of its
// members' counts. Documents are scored 4,096 at a time, set after set, in arrays that stay in the
// processor's cache.
//
// Under BM25 a set adds less than its weight. Once k hits are known, the lightest sets cannot lift
// a document into them by themselves, so they are looked up only for the documents that the heavier
// sets brought within reach (MaxScore; Turtle and Flood 1995). Light sets are those of common words,
// which have most of the postings. Every sum is taken in the same order either way, so the hits and
// their scores are exactly those of scoring every document.

package index

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"calque/documents"
)

// Set is a group of synonyms. All weights are above zero.
type Set struct {
	Weight  float32
	Members []Member
}

// Member is one synonym.
type Member struct {
	*Postings
	Weight float32
}

// Hit is a ranked document. It belongs to the Index that gave it.
type Hit struct {
	Score   float32
	doc     uint16
	segment *segment
}

// ID returns the document's id.
func (h Hit) ID() string { return strings.Clone(h.segment.ids.at(int(h.doc))) }

// Document returns the document as it was indexed.
func (h Hit) Document() documents.Document {
	d := h.segment.document(int(h.doc))
	return documents.Document{ID: strings.Clone(d.ID), Title: strings.Clone(d.Title), Text: strings.Clone(d.Text)}
}

// compareHits puts the better hit first. Ties go to the later id, as they do in trec_eval.
func compareHits(a, b Hit) int {
	switch {
	case a.Score != b.Score:
		return cmp.Compare(b.Score, a.Score)
	case a.segment == b.segment:
		return int(b.doc) - int(a.doc)
	}
	return strings.Compare(b.segment.ids.at(int(b.doc)), a.segment.ids.at(int(a.doc)))
}

const (
	window = 1 << 12
	// skippedShare is how much of the score to beat the looked-up sets may hold. Any value below 1 is
	// exact; near 1, so many documents are within reach that looking them up is slower than scoring.
	skippedShare = 0.6
	// roundingSlack keeps a bound above the sum of float32 values that it stands for.
	roundingSlack = 1.001
)

// ranker holds the memory of one search. counts and scores are zero between windows.
type ranker struct {
	counts, scores [window]float32
	reach          [window]uint16 // the documents that may still enter the best
	cursors        [][]cursor     // by set
	lengths        []float32      // by document of the segment
	current        Hit            // the segment being read
	k              int
	best           []Hit   // the k best, among fewer than 2k
	threshold      float32 // a score below this is not among the k best
}

// cursor is the part of a member's list that is still to be read.
type cursor struct {
	list
	weight float32
	due    int // how many of its postings are in the window, after gather
}

func (c *cursor) skip(n int) {
	if n > 0 {
		c.docs, c.firstPosition = c.docs[n:], c.firstPosition[n:]
	}
}

var rankers = sync.Pool{New: func() any { return new(ranker) }}

// rank calls scoreWindow with the first document of each window, and returns the best that it offered.
func (x *Index) rank(sets []Set, k int, scoreWindow func(r *ranker, start int)) []Hit {
	if k <= 0 || len(sets) == 0 {
		return nil
	}
	r := rankers.Get().(*ranker)
	r.k, r.best, r.threshold = min(k, x.size), r.best[:0], float32(math.Inf(-1))
	r.cursors = slices.Grow(r.cursors[:0], len(sets))[:len(sets)]
	for number, s := range x.segments {
		r.lengths, r.current = s.lengths, Hit{segment: s}
		for n, set := range sets {
			r.cursors[n] = r.cursors[n][:0]
			for _, member := range set.Members {
				if l := member.lists[number]; len(l.docs) > 0 {
					r.cursors[n] = append(r.cursors[n], cursor{list: l, weight: member.Weight})
				}
			}
		}
		for start := 0; start < s.size(); start += window {
			scoreWindow(r, start)
			clear(r.scores[:])
		}
	}
	r.prune()
	hits := slices.Clone(r.best)
	rankers.Put(r)
	return hits
}

func (r *ranker) offer(doc int, score float32) {
	if score >= r.threshold && r.current.segment.isLive(doc) {
		r.current.doc, r.current.Score = uint16(doc), score
		if r.best = append(r.best, r.current); len(r.best) >= 2*r.k {
			r.prune()
		}
	}
}

func (r *ranker) prune() {
	slices.SortFunc(r.best, compareHits)
	if r.k > 0 && len(r.best) >= r.k {
		r.best, r.threshold = r.best[:r.k], r.best[r.k-1].Score
	}
}

// gather adds the counts of a set's members in the window. The float32 conversions here and below
// forbid fused multiply-adds, which would round differently from one loop to another.
func (r *ranker) gather(cursors []cursor, start int) {
	for n := range cursors {
		c := &cursors[n]
		c.due = seek(c.docs, 0, start+window)
		previous, weight, ends := c.firstPosition[0], c.weight, c.firstPosition[1:c.due+1]
		for i, doc := range c.docs[:len(ends)] {
			r.counts[doc%window] += float32(weight * float32(ends[i]-previous))
			previous = ends[i]
		}
	}
}

// BM25 returns the k best documents, best first. A set adds Weight × count / (count + k1 × (1 − b +
// b × length / mean length)), so its Weight should hold its inverse document frequency.
func (x *Index) BM25(sets []Set, k1, b float64, k int) []Hit {
	sets = slices.Clone(sets)
	slices.SortStableFunc(sets, func(a, b Set) int { return cmp.Compare(b.Weight, a.Weight) })
	bounds := make([]float32, len(sets)+1) // the most that the sets from each one on can add
	for n := len(sets) - 1; n >= 0; n-- {
		bounds[n] = bounds[n+1] + roundingSlack*sets[n].Weight
	}
	curve := x.saturation(k1, b)
	return x.rank(sets, k, func(r *ranker, start int) {
		n := 0
		for ; n < len(sets) && bounds[n] >= skippedShare*r.threshold; n++ {
			r.scoreAll(r.cursors[n], start, sets[n].Weight, curve)
		}
		reach, least := r.reach[:0], max(r.threshold/roundingSlack-bounds[n], math.SmallestNonzeroFloat32)
		for slot, score := range &r.scores {
			if score >= least {
				reach = append(reach, uint16(start+slot))
			}
		}
		for ; n < len(sets) && len(reach) > 0; n++ {
			reach = r.scoreSome(r.cursors[n], reach, sets[n].Weight, curve, r.threshold/roundingSlack-bounds[n+1])
		}
		for _, doc := range reach {
			r.offer(int(doc), r.scores[doc%window])
		}
	})
}

type saturation struct{ base, slope float32 }

func (x *Index) saturation(k1, b float64) saturation {
	return saturation{float32(k1 * (1 - b)), float32(k1 * b * float64(x.size) / max(x.length, 1))}
}

func (s saturation) score(weight, count, length float32) float32 {
	return float32(weight*count) / (count + (s.base + float32(s.slope*length)))
}

// scoreAll adds a set to every document of the window. The threshold only rises, so a set that is
// scored here was scored here in every earlier window, and its cursors are at this one.
func (r *ranker) scoreAll(cursors []cursor, start int, weight float32, curve saturation) {
	r.gather(cursors, start)
	lengths := r.lengths
	for n := range cursors {
		c := &cursors[n]
		// A document that has a second member adds zero the second time, which costs less than a test.
		for _, doc := range c.docs[:c.due] {
			r.scores[doc%window] += curve.score(weight, r.counts[doc%window], lengths[doc])
			r.counts[doc%window] = 0
		}
		c.skip(c.due)
	}
}

// scoreSome adds a set to the documents within reach, and returns those that then have the least score.
func (r *ranker) scoreSome(cursors []cursor, reach []uint16, weight float32, curve saturation, least float32) []uint16 {
	for n := range cursors {
		c, i := &cursors[n], 0
		for _, doc := range reach {
			if i = seek(c.docs, i, int(doc)); i == len(c.docs) {
				break
			}
			if c.docs[i] == doc {
				r.counts[doc%window] += float32(c.weight * float32(c.count(i)))
			}
		}
		c.skip(i)
	}
	kept := reach[:0]
	for _, doc := range reach {
		r.scores[doc%window] += curve.score(weight, r.counts[doc%window], r.lengths[doc])
		if r.counts[doc%window] = 0; r.scores[doc%window] >= least {
			kept = append(kept, doc)
		}
	}
	return kept
}

// Dirichlet returns the k best documents that hold a member of a set, by Indri's model. A set scores
// ln((count + mu × share) / (length + mu)), where share is its weighted share of the collection, and
// a set that occurs nowhere is taken to occur half a time. The query's score is the weighted mean.
func (x *Index) Dirichlet(sets []Set, mu float64, k int) []Hit {
	var total, unmatched float64
	priors := make([]float64, len(sets))
	for n, set := range sets {
		var occurrences float64
		for _, member := range set.Members {
			occurrences += float64(member.Weight) * float64(member.Occurrences)
		}
		priors[n] = mu * cmp.Or(occurrences, 0.5) / x.length
		total += float64(set.Weight)
		unmatched += float64(set.Weight) * math.Log(priors[n])
	}
	return x.rank(sets, k, func(r *ranker, start int) {
		for n, cursors := range r.cursors {
			r.gather(cursors, start)
			for i := range cursors {
				c := &cursors[i]
				for _, doc := range c.docs[:c.due] {
					if count := r.counts[doc%window]; count > 0 {
						r.scores[doc%window] += float32(float64(sets[n].Weight) * math.Log1p(float64(count)/priors[n]))
						r.counts[doc%window] = 0
					}
				}
				c.skip(c.due)
			}
		}
		for slot, gain := range &r.scores {
			if gain > 0 {
				r.offer(start+slot, float32((unmatched+float64(gain))/total-math.Log(float64(r.lengths[start+slot])+mu)))
			}
		}
	})
}
