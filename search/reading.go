// A query's word is seldom spelt as its headword is. Each headword that it may be a form of gets a
// fit from 0 to 1, by the language's inflections if it has some, and by stems and spelling.

package search

import (
	"math"
	"slices"
	"unicode/utf8"

	"calque/text"
	"calque/text/stem"
)

// The fit of a headword that is spelt as the word is, or is its singular, is 1.
const (
	inflected       = 0.7
	inflectedPhrase = 0.3
	sameLetters     = 0.5 // it differs by its accents
	sameStem        = 0.7
	sameOpening     = 0.1 // the stemmer does not relate it to the word
	perLetter       = 0.7 // for each letter past the opening that they share
	unruled         = 0.2 // in a language with inflections, none of which leads to it
	outOfIdiom      = 0.2 // the word's own senses, where it is part of an idiom: "à partir de"
	// leastFit is a share of the best fit.
	leastFit = 0.03
)

// reading is a headword that a unit may be a form of.
type reading struct {
	*headword
	fit    float64
	plural bool
}

func (v *vocabulary) readings(u *unit) []reading {
	var found []reading
	for _, h := range u.phrase {
		found = append(found, reading{h, v.phraseFit(u, h), false})
	}
	for _, h := range u.idiom {
		found = append(found, reading{h, 1, false})
	}
	if u.phrase != nil {
		return found
	}
	lemmas := v.inflections.Lemmas(u.form.norm)
	var openings []string
	for _, lemma := range lemmas {
		openings = append(openings, lemma.Lemma)
	}
	var best float64
	for h := range v.neighbours(u.form, openings...) {
		r := reading{h, fit(u.form, h.form), false}
		if v.inflections.HasEndings() && r.fit < 1 && h.bare != u.form.bare {
			r.fit *= unruled
		}
		for _, lemma := range lemmas {
			if (lemma.Lemma == h.norm || lemma.Lemma == h.bare) && r.fit < 1 {
				if r.fit, r.plural = max(r.fit, inflected), r.plural || lemma.Plural; lemma.Plural {
					r.fit = 1
				}
			}
		}
		if u.idiom != nil {
			r.fit *= outOfIdiom
		}
		if r.fit > 0 {
			found, best = append(found, r), max(best, r.fit)
		}
	}
	return slices.DeleteFunc(found, func(r reading) bool { return r.fit < best*leastFit })
}

// phraseFit is for a headword that has the stems of a unit.
func (v *vocabulary) phraseFit(u *unit, h *headword) float64 {
	same := func(word, listed text.Token) bool {
		isSingular := func(i stem.Inflection) bool { return i.Plural && i.Lemma == listed.Norm }
		return word.Norm == listed.Norm || slices.ContainsFunc(v.inflections.Lemmas(word.Norm), isSingular)
	}
	if slices.EqualFunc(text.Words(u.text), text.Words(h.norm), same) {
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
