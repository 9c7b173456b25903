// The evidence for a translation is summed over the entries that give it. An entry counts for more
// if its headword is spelt as the query's word is, if it has few rivals, and if it comes early. The
// word itself and its look-alikes in the index are evidence too, for names and cognates. The sum is
// then multiplied by a power of the translation's frequency in the collection, as a prior.
//
// A word whose evidence is slight, or is mostly for stop words, counts for less in the query.

package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"calque/dict"
	"calque/search/index"
	"calque/text"
)

var (
	sameLetters = 0.5 // a headword that differs by its accents
	sameStem    = 0.7
	sameOpening = 0.1 // one that the stemmer does not relate to the word
	perLetter   = 0.7 // for each letter past the opening that they share

	inflected       = 0.7
	pluralFit       = 1.0
	idiomFit        = 1.0
	unruled         = 0.2
	leastFit        = 0.03
	inflectedPhrase = 0.3
	withStops       = 0.3
	irregularForm   = 0.05
	irregularPlural = 0.8
	rivalPower      = 0.5
	rankPower       = 0.3
	lexiconTrust    = 1.0
	wellListed      = 0.5
	typedGap        = 1.0
	alikeGap        = 0.5
	alikePower      = 8.0
	lexiconPower    = 1.0
	lexiconRank     = 0.5
	glossWord       = 0.2 // a word of a translation of several words
	phraseBoost     = 2.0

	typedWord  = 0.3
	typedName  = 2.0
	lookAlike  = 0.03
	leastAlike = 0.75
	alikeBonus = 1.0
	priorPower = 0.25
	stopWordDF = 0.1 // the share of documents that a stop word is taken to be in
	doubt      = 0.15
)

// maxGloss is the most terms in a translation that is not a definition.
const maxGloss = 3

func (s *Searcher) weighEvidence(q *query, u *unit) {
	readings := s.vocabulary.readings(u)
	forStopWords := s.addEntries(q, u, readings, false, 1)
	forStopWords += s.addEntries(q, u, readings, true, lexiconTrust*gap(forStopWords+u.present()))
	if !s.crossesLanguages() {
		q.addOwnLanguage(u)
		return
	}
	if u.phrase == nil {
		q.addSpelling(u, gap(forStopWords+u.present()))
	}
	present, plain := u.present(), 0.0
	for _, candidate := range u.synonyms {
		if documents := candidate.postings.Documents; documents > 0 {
			candidate.weight *= math.Pow(float64(documents)/float64(q.index.Size()), priorPower)
			plain += candidate.weight
			candidate.weight *= 1 + alikeBonus*math.Pow(likeness(u.form.stem, candidate.terms[0]), 2)
		}
	}
	u.settle()
	if u.share = 0; present > 0 {
		u.share = present / (present + doubt) * plain / (plain + forStopWords*math.Pow(stopWordDF, priorPower))
	}
	u.normalize()
}

// gap is 1 for a word that has no evidence yet, and falls towards 0 as it gains some.
func gap(evidence float64) float64 { return 1 / (1 + math.Pow(evidence/wellListed, 2)) }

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
				evidence = math.Pow(entry.Weight/max(best, 1), lexiconPower) / math.Pow(float64(rank+1), lexiconRank)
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
		for _, irregular := range s.irregular.forms[strings.ToLower(written)] {
			share := irregularForm
			if irregular.plural && plural {
				share = irregularPlural
			}
			q.add(u, irregular.form, q.analyzer.Terms(irregular.form), origin, share*evidence)
			evidence *= 1 - share
		}
		q.add(u, written, terms, origin, evidence)
	case len(terms) <= maxGloss:
		q.add(u, written, terms, origin, evidence*phraseBoost)
		for n, token := range tokens {
			q.add(u, written[token.Start:token.End], terms[n:n+1], origin, evidence*glossWord/float64(len(terms)))
		}
	}
	return true
}

// reading is a headword that a unit may be a form of.
type reading struct {
	*headword
	fit    float64
	plural bool
}

func (v *vocabulary) readings(u *unit) []reading {
	var found []reading
	for _, h := range u.phrase {
		found = append(found, reading{h, phraseFit(u, h), false})
	}
	for _, h := range u.idiom {
		found = append(found, reading{h, idiomFit, false})
	}
	if u.phrase != nil {
		return found
	}
	lemmas := v.inflections.lemmasOf(u.form)
	var openings []string
	for _, lemma := range lemmas {
		openings = append(openings, lemma.lemma)
	}
	var best float64
	for h := range v.neighbours(u.form, openings...) {
		r := reading{h, fit(u.form, h.form), false}
		if len(v.inflections.endings) > 0 && r.fit < 1 && h.bare != u.form.bare {
			r.fit *= unruled
		}
		for _, lemma := range lemmas {
			if (lemma.lemma == h.norm || lemma.lemma == h.bare) && r.fit < 1 {
				if r.fit, r.plural = max(r.fit, inflected), r.plural || lemma.plural; lemma.plural {
					r.fit = pluralFit
				}
			}
		}
		if r.fit > 0 {
			found, best = append(found, r), max(best, r.fit)
		}
	}
	return slices.DeleteFunc(found, func(r reading) bool { return r.fit < best*leastFit })
}

func phraseFit(u *unit, h *headword) float64 {
	if text.Key(u.text) == h.norm {
		return 1
	}
	return inflectedPhrase
}

func fit(word, headword form) float64 {
	if word.norm == headword.norm {
		return 1
	}
	shared := 0
	for shared < min(len(word.bare), len(headword.bare)) && word.bare[shared] == headword.bare[shared] {
		shared++
	}
	ending, otherEnding := utf8.RuneCountInString(word.bare[shared:]), utf8.RuneCountInString(headword.bare[shared:])
	switch distance := float64(ending + otherEnding); {
	case distance == 0:
		return sameLetters
	case word.stem == headword.stem:
		return sameStem * math.Pow(perLetter, distance-1)
	case shared >= 4 && ending <= 3 && otherEnding <= 2 || shared == 3 && distance == 1:
		return sameOpening * math.Pow(perLetter, distance-1)
	}
	return 0
}

// addOwnLanguage adds the word itself to the synonyms from a thesaurus, if there is one. A word that
// no document holds is taken for a misspelling.
func (q *query) addOwnLanguage(u *unit) {
	if terms := q.typedTerms(u); len(terms) > 0 {
		q.synonym(u, u.text, terms, asTyped).weight += 1
	}
	if u.settle(); len(u.synonyms) == 0 && u.phrase == nil {
		q.addLookAlikes(u, 1)
		u.settle()
		u.share = 0.5
	}
	u.normalize()
}

func (q *query) addSpelling(u *unit, gap float64) {
	if terms := q.typedTerms(u); len(terms) > 0 {
		evidence := typedWord + typedGap*gap
		// A capital says nothing at the start of a sentence.
		if q.tokens[u.first].Kind != text.Word || strings.ContainsFunc(u.text[1:], unicode.IsUpper) {
			evidence = typedName
		} else if u.first > 0 && !index.EndsSentence(q.text[q.tokens[u.first-1].End:q.tokens[u.first].Start]) && strings.ContainsFunc(u.text, unicode.IsUpper) {
			evidence = typedName
		}
		q.synonym(u, u.text, terms, asTyped).weight += evidence
	}
	q.addLookAlikes(u, lookAlike+alikeGap*gap)
}

// shortestLookAlike is in letters: shorter words resemble each other by chance.
const shortestLookAlike = 5

func (q *query) addLookAlikes(u *unit, trust float64) {
	if q.tokens[u.first].Kind != text.Word || utf8.RuneCountInString(u.form.bare) < shortestLookAlike {
		return
	}
	alike := map[string]float64{}
	for term := range q.index.TermsFrom(string([]rune(u.form.bare)[:2])) {
		if score := max(likeness(u.form.stem, term), likeness(u.form.bare, term)); score >= leastAlike {
			alike[term] = score
		}
	}
	for _, term := range slices.Sorted(maps.Keys(alike)) {
		q.synonym(u, term, []string{term}, fromSpelling).weight += trust * math.Pow(alike[term], alikePower)
	}
}

// maxCompared bounds the cost of comparing two words, in bytes.
const maxCompared = 40

// likeness is 1 less the edit distance of two words over the length of the longer. A swap of two
// letters is one edit.
func likeness(a, b string) float64 {
	longer := max(len(a), len(b))
	if longer > maxCompared || 2*min(len(a), len(b)) < longer {
		return 0
	}
	var rows [3][maxCompared + 1]uint8
	for j := range len(b) + 1 {
		rows[0][j] = uint8(j)
	}
	for i := 1; i <= len(a); i++ {
		row, above, twoAbove := &rows[i%3], &rows[(i+2)%3], &rows[(i+1)%3]
		row[0] = uint8(i)
		for j := 1; j <= len(b); j++ {
			if row[j] = min(above[j], row[j-1], above[j-1]) + 1; a[i-1] == b[j-1] {
				row[j] = above[j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], twoAbove[j-2]+1)
			}
		}
	}
	return 1 - float64(rows[len(a)%3][len(b)])/float64(longer)
}
