// The default method. A word's translation is found from its occurrences, and the first few count most.
// So a word seen n times is worth n/(n+halfKnown), and a pool document is worth what it adds to the words
// of the base, for its length, times how close the other language comes to its subject. Worth only falls
// as documents are added, so the best can be taken one by one from a heap, each valued afresh only when
// it reaches the top.
//
// A document of the base is left out if nothing on the other side is closer to it than luck would give.

package corpus

import (
	"cmp"
	"slices"
)

const (
	// halfKnown is the count at which a word has half of all its worth.
	halfKnown = 10
	// countedRepeats limits a word's count in one document, where its contexts are much alike.
	countedRepeats = 3
	// lengthPrior is added to a document's words, so that a scrap does not win by one rare word.
	lengthPrior = 20
)

// evidence counts the occurrences of the stems that are wanted. The others stay at 0.
type evidence []int

// gain is the worth that a document would add, for each of its words.
func (e evidence) gain(b bag) float64 {
	sum := 0.0
	for _, t := range b.terms {
		if before := float64(e[t.stem]); before > 0 {
			after := before + float64(min(t.count, countedRepeats))
			sum += after/(after+halfKnown) - before/(before+halfKnown)
		}
	}
	return sum / float64(b.words+lengthPrior)
}

func (e evidence) add(b bag) {
	for _, t := range b.terms {
		if e[t.stem] > 0 {
			e[t.stem] += int(min(t.count, countedRepeats))
		}
	}
}

// worth is the gain of each of some outside documents, were it the first to be added.
func (c *Corpus) worth(h Half, outside *Side) []float32 {
	base, wanted := c.Side(h), make(evidence, len(outside.Stems))
	for n, stem := range outside.Stems {
		if id, found := base.StemID(stem.Text); found {
			wanted[n] = base.Stems[id].Count
		}
	}
	scores := make([]float32, len(outside.Texts))
	for d, b := range outside.bags() {
		scores[d] = float32(wanted.gain(b))
	}
	return scores
}

// offer is a pool document, with a bound on its worth.
type offer struct {
	doc          int
	match, worth float64
}

func (o offer) before(other offer) bool {
	return cmp.Or(cmp.Compare(other.worth, o.worth), o.doc-other.doc) < 0
}

func (c *Candidates) cover(budget int) (Choice, error) {
	s := c.subjects()
	var offers [2]queue[offer]
	var wanted [2]evidence
	for _, h := range halves {
		wanted[h] = c.Side(h).stemCounts(c.Base[h])
		luck := s.chance(h, s.vectors[h.other()])
		for n, match := range s.nearest(pick(s.vectors[h], c.Pool[h]), s.vectors[h.other()]) {
			if doc := c.Pool[h][n]; match.value > luck {
				offers[h].push(offer{doc, float64(match.value), 1})
			}
		}
	}
	choice := Choice{Method: Cover}
	choice.Added = c.spend(budget, c.Base, func(h Half, fits func(int) bool) (int, bool) {
		bags := c.Side(h).bags()
		for len(offers[h]) > 0 {
			best := offers[h].pop()
			if best.worth = best.match * wanted[h].gain(bags[best.doc]); best.worth == 0 || !fits(best.doc) {
				continue
			}
			if len(offers[h]) == 0 || best.before(offers[h][0]) {
				wanted[h].add(bags[best.doc])
				return best.doc, true
			}
			offers[h].push(best)
		}
		return 0, false
	})
	for _, h := range halves {
		others := pick(s.vectors[h.other()], slices.Concat(c.Base[h.other()], choice.Added[h.other()]))
		luck := s.chance(h, others)
		for n, match := range s.nearest(pick(s.vectors[h], c.Base[h]), others) {
			if match.value > luck {
				choice.Kept[h] = append(choice.Kept[h], c.Base[h][n])
			}
		}
		if len(choice.Kept[h]) == 0 {
			return Choice{}, emptyCore("give sides that treat the same subjects, a pool that does, or a larger dictionary",
				"no %s document is closer to a %s document than luck would give", h, h.other())
		}
	}
	return choice, nil
}
