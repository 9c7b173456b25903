// The default model is BM25 over probabilistic structured queries (Darwish and Oard 2003): a set's
// count in a document and its number of documents are both means over its synonyms, weighted by the
// probability that each is what the word means.
//
// evidence.go and translator.go give those probabilities. A first search then corrects them: a sense
// gains if the documents that match the rest of the query use it. The second search also rewards
// documents in which the translations of neighbouring words are near each other.

package search

import (
	"math"
	"slices"

	"calque/search/index"
	"calque/text"
)

var (
	k1, lengthB = 1.2, 0.75

	// leastProbability drops synonyms that cost time and change nothing.
	leastProbability = 0.02
	// withinPhrase is what a word still counts for when its phrase has a translation.
	withinPhrase = 0.5
	phraseShare  = 1.0

	senseHits      = 30.0
	senseSharpness = 0.5
	senseTrust     = 0.5

	nearShare    = 0.2
	nearWindow   = 2.0
	nearSynonyms = 0.15 // the least probability of a synonym that is paired
	countPower   = 1.0
	rarityPower  = 1.0
)

func (s *Searcher) rankStructured(q *query, k int) []index.Hit {
	s.splitCompounds(q)
	for _, u := range q.units {
		s.weighEvidence(q, u)
	}
	q.discountPhrases()
	q.mixTranslator()
	q.weigh()
	if senseTrust > 0 && slices.ContainsFunc(q.units, func(u *unit) bool { return len(u.synonyms) > 1 }) {
		q.chooseSenses(q.index.BM25(q.sets(), k1, lengthB, int(senseHits)))
		q.weigh()
	}
	return q.index.BM25(append(q.sets(), q.neighbourSets()...), k1, lengthB, k)
}

func (q *query) discountPhrases() {
	for n, phrase := range q.units {
		if phrase.phrase == nil || q.tokens[phrase.first].Kind == text.Unspaced {
			continue
		}
		for _, u := range q.units[n+1:] {
			if u.first < phrase.end {
				u.share *= 1 - (1-withinPhrase)*phrase.share
			}
		}
		phrase.share *= phraseShare
	}
}

// weigh makes probabilities of the synonyms' weights, and gives each unit its own weight.
func (q *query) weigh() {
	for _, u := range q.units {
		u.settle()
		u.normalize()
		if n := slices.IndexFunc(u.synonyms, func(s *synonym) bool { return s.weight < leastProbability }); n > 0 {
			u.synonyms = u.synonyms[:n]
			u.normalize()
		}
		u.weight = u.share * math.Pow(q.rarity(u.documents()), rarityPower)
	}
}

// normalize returns the sum that the weights had.
func (u *unit) normalize() (total float64) {
	for _, s := range u.synonyms {
		total += s.weight
	}
	for _, s := range u.synonyms {
		if total > 0 {
			s.weight /= total
		}
	}
	return total
}

// chooseSenses moves each unit's probabilities toward the synonyms that the best documents use. A
// document votes by its score without that unit, so that a rare sense cannot elect itself.
func (q *query) chooseSenses(hits []index.Hit) {
	for _, u := range q.units {
		if len(u.synonyms) < 2 {
			continue
		}
		votes, counts := make([]float64, len(u.synonyms)), make([]float64, len(u.synonyms))
		var cast float64
		for _, hit := range hits {
			var count float64
			for n, s := range u.synonyms {
				counts[n] = s.weight * float64(s.postings.In(hit))
				count += counts[n]
			}
			rest := float64(hit.Score) - u.weight*count/(count+k1)
			vote := math.Exp(senseSharpness * (rest - float64(hits[0].Score)))
			for n, s := range u.synonyms {
				if counts[n] > 0 {
					votes[n] += vote * math.Pow(s.weight, countPower)
					cast += vote * math.Pow(s.weight, countPower)
				}
			}
		}
		for n, s := range u.synonyms {
			if cast > 0 {
				s.weight += senseTrust * (votes[n]/cast - s.weight)
			}
		}
	}
}

// neighbourSets returns a set for each two words in a row, which holds their translations near each
// other. Two characters of a script without spaces must be adjacent, and count as a word does.
func (q *query) neighbourSets() []index.Set {
	var sets []index.Set
	var previous *unit
	for _, u := range q.units {
		if len(u.synonyms) == 0 || u.first == u.end || u.phrase != nil && q.tokens[u.first].Kind != text.Unspaced {
			continue
		}
		if previous != nil && nearShare > 0 {
			if pair := q.pair(previous, u); len(pair.synonyms) > 0 && pair.weight > 0 {
				sets = append(sets, pair.set())
			}
		}
		previous = u
	}
	return sets
}

func (q *query) pair(left, right *unit) *unit {
	pair, isBigram := new(unit), q.isCharacter(left) && q.isCharacter(right) && left.end == right.first
	for _, a := range left.synonyms {
		for _, b := range right.synonyms {
			least, most := 1-len(b.terms)-int(nearWindow), len(a.terms)-1+int(nearWindow)
			if isBigram {
				least, most = 1, 1
			}
			if min(a.weight, b.weight) >= nearSynonyms && (isBigram || !slices.Equal(a.terms, b.terms)) {
				pair.synonyms = append(pair.synonyms, &synonym{postings: q.index.Near(a.postings, b.postings, least, most), weight: a.weight * b.weight})
			}
		}
	}
	pair.settle()
	if pair.weight = nearShare * (left.weight + right.weight) / 2; isBigram {
		pair.weight = q.rarity(pair.documents())
	}
	return pair
}

// isCharacter reports whether a unit is one character that is searched for as it is.
func (q *query) isCharacter(u *unit) bool {
	return q.tokens[u.first].Kind == text.Unspaced && slices.Equal(u.synonyms[0].terms, []string{u.form.norm})
}
