// A stemmer joins words that only look related (gare, garer, gars) and parts forms of one word
// (tient, tenir). So a language may have a file of inflections in data/, whose lines are:
//
//	-ent -ant > -er -re     a word with one of these endings may be a form of one with one of those
//	tient tenant > tenir    irregular forms
//	-s > - plural           the same, for forms that are plural
//
// On the queries' side, this leads from a word to its headwords. On the documents' side, it leads
// from a translation to the irregular forms that the index holds under other terms.

package search

import (
	"slices"
	"strings"

	"calque/search/index"
)

// shortestRoot is the fewest bytes that an ending may leave.
const shortestRoot = 2

type inflections struct {
	endings []inflection
	lemmas  map[string][]inflection // by irregular form, without accents
	forms   map[string][]inflection // by lemma
}

// inflection relates two words, or two endings.
type inflection struct {
	form, lemma string
	plural      bool
}

func inflectionsOf(language string) *inflections {
	all := &inflections{lemmas: map[string][]inflection{}, forms: map[string][]inflection{}}
	for _, line := range dataLines("inflections", language) {
		line, plural := strings.CutSuffix(line, " plural")
		forms, lemmas, _ := strings.Cut(line, ">")
		for form := range strings.FieldsSeq(forms) {
			for lemma := range strings.FieldsSeq(lemmas) {
				if ending, isEnding := strings.CutPrefix(form, "-"); isEnding {
					all.endings = append(all.endings, inflection{ending, lemma[1:], plural})
					continue
				}
				irregular, bare := inflection{form, lemma, plural}, index.Unaccent(form)
				all.lemmas[bare], all.forms[lemma] = append(all.lemmas[bare], irregular), append(all.forms[lemma], irregular)
			}
		}
	}
	return all
}

// lemmasOf returns the words that a word may be a form of. Most are not words at all.
func (all *inflections) lemmasOf(word form) []inflection {
	found := slices.Clone(all.lemmas[word.bare])
	for _, rule := range all.endings {
		if root, ends := strings.CutSuffix(word.norm, rule.form); ends && len(root) >= shortestRoot {
			found = append(found, inflection{word.norm, root + rule.lemma, rule.plural})
		}
	}
	return found
}
