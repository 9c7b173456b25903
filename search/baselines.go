// The two models that weigh nothing: Indri's weighted synonyms as Li et al. (2011, §3.3) use them,
// and BM25 over equal synonyms (Pirkola 1998). Both look a word up as it is spelt, or else by its
// stem, and keep as typed a word that no dictionary lists.

package search

import "calque/search/index"

const (
	dictionaryWeight = 25 // a mined translation keeps the weight in its file, which in the paper is a cosine
	indriMu          = 2500
	plainK1, plainB  = 1.2, 0.75
)

func (s *Searcher) rankIndri(q *query, k int) []index.Hit {
	s.listSynonyms(q, dictionaryWeight)
	sets := make([]index.Set, len(q.units))
	for n, u := range q.units {
		u.weight = 1
		sets[n] = u.set()
	}
	return q.index.Dirichlet(sets, indriMu, k)
}

func (s *Searcher) rankPlain(q *query, k int) []index.Hit {
	s.listSynonyms(q, 1)
	for _, u := range q.units {
		u.weight = q.rarity(u.documents())
	}
	return q.index.BM25(q.sets(), plainK1, plainB, k)
}

// listSynonyms gives a translation that several resources list the greatest of its weights.
func (s *Searcher) listSynonyms(q *query, listedWeight float64) {
	for _, u := range q.units {
		add := func(written string, terms []string, origin string, weight float64) {
			if len(terms) > 0 {
				found := q.synonym(u, written, terms, origin)
				found.weight = max(found.weight, weight)
			}
		}
		listed := false
		for _, h := range s.vocabulary.lookUp(u) {
			mined := s.vocabulary.isMined(h)
			listed = listed || !mined
			for _, entry := range h.entries {
				weight := listedWeight
				if mined {
					weight = entry.Weight
				}
				add(entry.Target, q.analyzer.Terms(entry.Target), s.vocabulary.resources[h.resource].Name, weight)
			}
		}
		switch {
		case !s.crossesLanguages():
			add(u.text, q.typedTerms(u), asTyped, 1)
		case !listed:
			add(u.text, q.typedTerms(u), asTyped, listedWeight)
		}
		u.settle()
	}
}

// lookUp returns each resource's entries for a unit as it is spelt, or else for its stem.
func (v *vocabulary) lookUp(u *unit) []*headword {
	if u.phrase != nil {
		return u.phrase
	}
	var found []*headword
	spelt := make([]bool, len(v.resources))
	for h := range v.neighbours(u.form) {
		if h.norm == u.form.norm {
			found, spelt[h.resource] = append(found, h), true
		}
	}
	for h := range v.neighbours(u.form) {
		if !spelt[h.resource] && h.stem == u.form.stem {
			found = append(found, h)
		}
	}
	return found
}
