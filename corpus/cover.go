// The default method. A word's translation is found from its occurrences, and the first few count most.
// So a word seen n times is worth n/(n+halfKnown). The words wanted are those of the base and their
// translations, above all those that are still to be mined. A pool document is worth what it adds to
// them, for its length, times how close the base comes to its subject, and how close the other language
// does. Worth only falls as documents are added, so the best can be taken one by one from a heap, each
// valued afresh only when it reaches the top.
//
// A document is neither added nor kept if nothing on the other side is closer to it than luck would give.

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
	// A name, and a source word that the dictionary has, are wanted less than other words.
	nameWant, knownWant = 0.1, 0.2
)

// evidence says, for each stem of a side, how much it is wanted and how often it has been seen.
type evidence []struct{ want, seen float32 }

// evidenceFor returns what one half of the corpus knows and wants of another side's stems.
func (c *Corpus) evidenceFor(h Half, side *Side) evidence {
	own, e := c.Side(h), make(evidence, len(side.Stems))
	dictionaryWant := [2]float32{knownWant, 1}[h]
	for _, pair := range c.Dictionary.Pairs {
		stems := [2]string{pair.Source, pair.Target}
		if _, found := c.Side(h.other()).contentStem(stems[h.other()]); found {
			if n, found := side.StemID(stems[h]); found {
				e[n].want = dictionaryWant
			}
		}
	}
	for n, stem := range side.Stems {
		id, found := own.contentStem(stem.Text)
		if !found {
			continue
		}
		e[n].want, e[n].seen = 1, float32(own.Stems[id].Count)
		if c.links(h).Known[id] {
			e[n].want = dictionaryWant
		}
		if own.isName(id) {
			e[n].want *= nameWant
		}
	}
	return e
}

// gain is the worth that a document would add, for each of its words.
func (e evidence) gain(b bag) float64 {
	sum := 0.0
	for _, t := range b.terms {
		before := float64(e[t.stem].seen)
		after := before + float64(min(t.count, countedRepeats))
		sum += float64(e[t.stem].want) * (after/(after+halfKnown) - before/(before+halfKnown))
	}
	return sum / float64(b.words+lengthPrior)
}

func (e evidence) add(b bag) {
	for _, t := range b.terms {
		e[t.stem].seen += float32(min(t.count, countedRepeats))
	}
}

// worth is the gain of each of some outside documents, were it the first to be added, times how close
// the other half comes to its subject, squared as it stands for both of an offer's matches. A word
// that the corpus lacks has no part in a subject.
func (c *Corpus) worth(h Half, outside *Side) []float32 {
	s, senses := c.subjects(), make([][]weight, len(outside.Stems))
	for n, stem := range outside.Stems {
		if id, found := c.Side(h).contentStem(stem.Text); found {
			senses[n] = s.senses[h][id]
		}
	}
	wanted, scores := c.evidenceFor(h, outside), make([]float32, len(outside.Texts))
	for d, match := range s.nearest(s.of(outside, senses), s.vectors[h.other()]) {
		scores[d] = float32(wanted.gain(outside.bags()[d])) * match.value * match.value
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

// offers returns the pool's documents of one half that are close to both the base and the other language.
func (c *Candidates) offers(h Half) queue[offer] {
	s := c.subjects()
	base := slices.Concat(pick(s.vectors[SourceHalf], c.Base[SourceHalf]), pick(s.vectors[TargetHalf], c.Base[TargetHalf]))
	toBase, toOther := s.matches(h, c.Pool[h], base), s.matches(h, c.Pool[h], s.vectors[h.other()])
	var offers queue[offer]
	for n, doc := range c.Pool[h] {
		if match := float64(toBase[n] * toOther[n]); match > 0 {
			offers.push(offer{doc, match, 1})
		}
	}
	return offers
}

func (c *Candidates) cover(budget int) (Choice, error) {
	var offers [2]queue[offer]
	var wanted [2]evidence
	for _, h := range halves {
		offers[h], wanted[h] = c.offers(h), c.base.evidenceFor(h, c.Side(h))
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
		choice.Kept[h] = c.subjects().withCounterparts(h, c.Base[h], slices.Concat(c.Base[h.other()], choice.Added[h.other()]))
		if len(choice.Kept[h]) == 0 {
			return Choice{}, emptyCore("give sides that treat the same subjects, a pool that does, or a larger dictionary",
				"no %s document is closer to a %s document than luck would give", h, h.other())
		}
	}
	return choice, nil
}

// withCounterparts returns the documents of a half whose subject some of the other half's treat. One
// match may be luck, and so may its lack, so a document's neighbours in its own language have a say.
func (s *subjects) withCounterparts(h Half, docs, others []int) []int {
	const neighbours = 8
	own, theirs := pick(s.vectors[h], docs), pick(s.vectors[h.other()], others)
	luck, nearest, passes := s.chance(h, theirs), s.nearest(own, theirs), make([]bool, len(docs))
	s.compare(own, own, func(n int, cosines []weight) {
		closest := make([]weight, 0, neighbours+1) // the first is the document itself
		for _, cosine := range cosines {
			closest = insertBest(closest, cosine)
		}
		var margin float32
		for _, neighbour := range closest {
			margin += neighbour.value * (nearest[neighbour.id].value - luck)
		}
		passes[n] = margin > 0
	})
	var kept []int
	for n, doc := range docs {
		if passes[n] {
			kept = append(kept, doc)
		}
	}
	return kept
}
