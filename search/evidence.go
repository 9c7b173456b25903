// The evidence for a translation is summed over the entries that give it. An entry counts for more
// if its headword is spelt as the query's word is, if it has few rivals, and if it comes early.
// Then come guesses: the word itself, the lexicons' candidates, and look-alikes in the index. Each
// kind counts in full only where nothing before it has answered. The sum is multiplied by a power of
// the translation's frequency in the collection, as a prior.
//
// A word whose evidence is slight, or is mostly for stop words, counts for less in the query.

package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"calque/dict"
	"calque/text"
)

// Evidence is measured against a dictionary's only translation of a word, which is 1. The values
// here and in the rest of the default model were chosen on development topics.
const (
	rivalPower  = 0.5 // of the number of a headword's translations
	rankPower   = 0.3 // of a translation's rank in a dictionary
	minedPower  = 0.5 // of its rank in a lexicon
	priorPower  = 0.3
	stopWordDF  = 0.1  // the share of documents that a stop word is taken to be in
	wellListed  = 0.5  // the evidence at which guesses count for half
	doubt       = 0.15 // the evidence at which a word counts for half
	misspelling = 0.5  // what a word of the documents' language counts for if only look-alikes answer it
)

// The shares of an entry's evidence.
const (
	withStops       = 0.3 // for a translation that ends in a stop word, which no term can show: "look after"
	irregularForm   = 0.05
	irregularPlural = 0.8 // if the query's word is plural too
	wholeGloss      = 2.0 // for a translation of several words, as a phrase
	glossWords      = 0.2 // for its words apart
)

// maxGloss is the most terms in a translation that is not a definition.
const maxGloss = 3

func (s *Searcher) weighEvidence(q *query, u *unit) {
	readings := s.vocabulary.readings(u)
	forStopWords := s.addEntries(q, u, readings, false, 1)
	if !s.crossesLanguages() {
		s.addEntries(q, u, readings, true, 1)
		q.addOwnLanguage(u)
		return
	}
	gap := func() float64 { return 1 / (1 + math.Pow((forStopWords+u.present())/wellListed, 2)) }
	q.addTyped(u, gap())
	forStopWords += s.addEntries(q, u, readings, true, gap())
	q.addLookAlikes(u, lookAlike+lookAlikeAlone*gap())

	present, forTerms := u.present(), 0.0
	for _, candidate := range u.synonyms {
		candidate.weight *= math.Pow(float64(candidate.postings.Occurrences)/float64(max(q.index.Size(), 1)), priorPower)
		forTerms += candidate.weight
		// Of a word's translations, a cognate is the likeliest.
		candidate.weight *= 1 + math.Pow(likeness(u.form.stem, candidate.terms[0]), 2)
	}
	u.settle()
	if u.share = 0; present > 0 {
		u.share = present / (present + doubt) * forTerms / (forTerms + forStopWords*math.Pow(stopWordDF, priorPower))
	}
	u.normalize()
}

// present returns the evidence for the synonyms that some document holds.
func (u *unit) present() (evidence float64) {
	for _, s := range u.synonyms {
		if s.postings.Documents > 0 {
			evidence += s.weight
		}
	}
	return evidence
}

// addEntries adds the dictionaries' evidence or the lexicons', and returns what went to stop words.
func (s *Searcher) addEntries(q *query, u *unit, readings []reading, mined bool, trust float64) (forStopWords float64) {
	for _, r := range readings {
		if s.vocabulary.isMined(r.headword) != mined {
			continue
		}
		best := slices.MaxFunc(r.entries, func(a, b dict.Entry) int { return cmp.Compare(a.Weight, b.Weight) }).Weight
		for rank, entry := range r.entries {
			if entry.Weight <= 0 {
				continue
			}
			evidence := entry.Weight / best / math.Pow(float64(len(r.entries)), rivalPower) / math.Pow(float64(rank+1), rankPower)
			if mined {
				evidence = entry.Weight / max(best, 1) / math.Pow(float64(rank+1), minedPower)
			}
			if evidence *= trust * r.fit; !s.addTranslation(q, u, entry.Target, s.vocabulary.resources[r.resource].Name, evidence, r.plural) {
				forStopWords += evidence
			}
		}
	}
	return forStopWords
}

// addTranslation reports whether the translation has any term.
func (s *Searcher) addTranslation(q *query, u *unit, written, origin string, evidence float64, plural bool) bool {
	tokens := q.analyzer.Tokens(nil, written)
	if len(tokens) == 0 {
		return false
	}
	terms := make([]string, len(tokens))
	for n, token := range tokens {
		terms[n] = token.Term
	}
	switch first, _ := utf8.DecodeRuneInString(terms[0]); {
	case len(terms) == 1 || text.IsUnspaced(first):
		if len(written) > tokens[len(tokens)-1].End {
			evidence *= withStops
		}
		for _, irregular := range s.irregular.Irregular(strings.ToLower(written)) {
			share := irregularForm
			if irregular.Plural && plural {
				share = irregularPlural
			}
			q.add(u, irregular.Form, q.analyzer.Terms(irregular.Form), origin, share*evidence)
			evidence *= 1 - share
		}
		q.add(u, written, terms, origin, evidence)
	case len(terms) <= maxGloss:
		q.add(u, written, terms, origin, evidence*wholeGloss)
		// Documents may write it as one word: "filesystem".
		joined := strings.ReplaceAll(written, " ", "")
		if term := q.analyzer.Terms(joined); len(term) == 1 {
			q.add(u, joined, term, origin, evidence)
		}
		for n, token := range tokens {
			q.add(u, written[token.Start:token.End], terms[n:n+1], origin, evidence*glossWords/float64(len(terms)))
		}
	}
	return true
}
