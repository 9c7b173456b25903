// The default model is BM25 over probabilistic structured queries (Darwish and Oard 2003): a set's
// count in a document and its number of documents are both means over its synonyms, weighted by the
// probability that each is what the word means. evidence.go and translator.go give those probabilities.
//
// Rarity alone overrates a word that is merely unusual. So a set also weighs more if the documents
// that hold its terms tend to repeat them, as they do with their subjects. Documents gain too when
// the translations of neighbouring words are next to each other, in either order.

package search

import (
	"math"
	"slices"

	"calque/search/index"
	"calque/text"
)

const (
	k1, lengthB = 1.0, 0.75
	rarityPower = 0.75

	// repeatWorth is how much more a term would weigh if documents did nothing but repeat it.
	repeatWorth = 3
	// A rare term's repeats say little, so each is also given some documents of an ordinary term.
	ordinaryDocuments, ordinaryOccurrences = 5, 6.5

	// leastProbability drops synonyms that cost time and change nothing.
	leastProbability = 0.02
	// withinPhrase is what a word still counts for when its phrase has a translation.
	withinPhrase = 0.3
	// saidAgain is what a word counts for each further time that the query has it.
	saidAgain = 0.4
	// An occurrence counts for its probability to memberPower, over the best one's to topPower.
	memberPower, topPower = 0.6, 0.4
	// chancePower discounts a synonym by how many times more documents than the best one it is in.
	chancePower = 0.15

	nearShare    = 0.15 // of the mean weight of the two words
	nearSynonyms = 0.15 // the least probability of a synonym that is paired
)

func (s *Searcher) rankStructured(q *query, k int) []index.Hit {
	s.splitCompounds(q)
	for _, u := range q.units {
		s.weighEvidence(q, u)
	}
	q.mixTranslator()
	q.discountPhrases()
	q.weigh()
	sets := append(q.sets(), q.neighbourSets()...)
	for _, set := range sets {
		flatten(set.Members)
	}
	return q.index.BM25(sets, k1, lengthB, k)
}

// flatten turns probabilities, best first, into what an occurrence counts for. Several translations
// are often right at once, so each deserves more than its share.
func flatten(members []index.Member) {
	best := members[0]
	for n, member := range members {
		commoner := float64(member.Documents+ordinaryDocuments) / float64(best.Documents+ordinaryDocuments)
		members[n].Weight = float32(math.Pow(float64(member.Weight), memberPower) / math.Pow(float64(best.Weight), topPower) / math.Pow(commoner, chancePower))
	}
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
	}
}

// weigh makes probabilities of the synonyms' weights, and gives each unit its own weight.
func (q *query) weigh() {
	said := map[string]bool{}
	for _, u := range q.units {
		u.settle()
		u.normalize()
		if n := slices.IndexFunc(u.synonyms, func(s *synonym) bool { return s.weight < leastProbability }); n > 0 {
			u.synonyms = u.synonyms[:n]
			u.normalize()
		}
		u.weight = u.share * math.Pow(q.rarity(u.documents()), rarityPower) * (1 + repeatWorth*u.repetition())
		if u.first < u.end && said[u.form.stem] {
			u.weight *= saidAgain
		}
		said[u.form.stem] = true
	}
}

// repetition returns the share of the synonyms' occurrences that are not the first in their document.
func (u *unit) repetition() (share float64) {
	for _, s := range u.synonyms {
		share += s.weight * (1 - (float64(s.postings.Documents)+ordinaryDocuments)/(float64(s.postings.Occurrences)+ordinaryOccurrences))
	}
	return share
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

// neighbourSets returns a set for each two words in a row, which holds their translations near each
// other. Two characters of a script without spaces must be adjacent, and count as a word does.
func (q *query) neighbourSets() []index.Set {
	var sets []index.Set
	var previous *unit
	for _, u := range q.units {
		if len(u.synonyms) == 0 || u.first == u.end || u.phrase != nil && q.tokens[u.first].Kind != text.Unspaced {
			continue
		}
		if previous != nil {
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
			least, most := -len(b.terms), len(a.terms)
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
