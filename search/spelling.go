// Names, loans and cognates need no dictionary: a word may stand for itself, or for the terms of the
// index that look like it.

package search

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"calque/search/index"
	"calque/text"
)

const (
	// Evidence, as in evidence.go.
	typedWord      = 0.3
	typedName      = 2.0
	lookAlike      = 0.03
	lookAlikeAlone = 0.5 // more, for a word that nothing else answers

	leastAlike = 0.75
	alikePower = 8
)

// addOwnLanguage adds the word itself to the synonyms from a thesaurus, if there is one. A word that
// no document holds is taken for a misspelling.
func (q *query) addOwnLanguage(u *unit) {
	if terms := q.typedTerms(u); len(terms) > 0 {
		q.synonym(u, u.text, terms, asTyped).weight += 1
	}
	if u.settle(); len(u.synonyms) == 0 {
		q.addLookAlikes(u, 1)
		u.settle()
		u.share = misspelling
	}
	u.normalize()
}

// addTyped adds the word itself. gap is 1 if no dictionary answers it, and near 0 if they do.
func (q *query) addTyped(u *unit, gap float64) {
	if terms := q.typedTerms(u); len(terms) > 0 && u.phrase == nil {
		evidence := typedWord + gap
		// A capital says nothing at the start of a sentence.
		if q.tokens[u.first].Kind != text.Word || strings.ContainsFunc(u.text[1:], unicode.IsUpper) {
			evidence = typedName
		} else if u.first > 0 && !index.EndsSentence(q.text[q.tokens[u.first-1].End:q.tokens[u.first].Start]) && strings.ContainsFunc(u.text, unicode.IsUpper) {
			evidence = typedName
		}
		q.synonym(u, u.text, terms, asTyped).weight += evidence
	}
}

// shortestLookAlike is in letters: shorter words resemble each other by chance.
const shortestLookAlike = 5

func (q *query) addLookAlikes(u *unit, trust float64) {
	if u.phrase != nil || q.tokens[u.first].Kind != text.Word || utf8.RuneCountInString(u.form.bare) < shortestLookAlike {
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
