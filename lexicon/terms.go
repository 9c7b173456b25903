// A domain's terms are found with no general corpus to compare with. A word is a term if it comes in
// bursts, as the words of a subject do (its residual idf, Church and Gale 1995), and more so if the
// dictionary lacks it. A phrase is one if it is common, holds its words together, and is not just
// part of a longer one. Both must be used as nouns are, and by more than one document.

package lexicon

import (
	"slices"

	"calque/corpus"
	"calque/internal/parallel"
	"calque/text"
	"calque/text/morph"
)

// Terms returns at most limit terms of the source side's domain, as it writes them. Words and
// phrases alternate, each from the most typical down.
func Terms(c *corpus.Corpus, limit int) []string {
	s := newSyntax(newIndex(c.Source))
	pages, minimum := s.cut(grains[len(grains)-1]), s.rareBelow()+1
	stems := s.commonest(minimum, mostRows)
	found := make([][]term, len(stems))
	parallel.For(len(stems), func(_, n int) { found[n] = s.termsFrom(stems[n], minimum, pages, c.Forward.Known[stems[n]]) })
	all := slices.Concat(found...)
	slices.SortStableFunc(all, func(a, b term) int { return falling(a.score, b.score) })
	var kinds [2][]term
	for _, t := range all {
		kinds[min(t.size-1, 1)] = append(kinds[min(t.size-1, 1)], t)
	}
	var terms []string
	for n := 0; n < max(len(kinds[0]), len(kinds[1])); n++ {
		for _, kind := range kinds {
			if n < len(kind) && len(terms) < limit {
				terms = append(terms, s.citation(kind[n]))
			}
		}
	}
	return terms
}

type term struct {
	places []int32
	size   int
	score  float32
}

// termsFrom returns the terms that start with a stem.
func (s *syntax) termsFrom(stem int32, minimum int, pages *passages, inDictionary bool) []term {
	var terms []term
	keep := func(places []int32, size int, score float32) {
		if score *= s.termLikeness(places, size); score > 0 {
			terms = append(terms, term{places, size, score})
		}
	}
	all, seenIn := float32(len(pages.stems)), float32(len(pages.holding[stem]))
	score := log(1+seenIn) * (0.05 + max(0, log(all*(1-exp(-float32(s.count(stem))/all))/seenIn)))
	if inDictionary {
		score *= s.independence(stem)
	} else {
		score *= 1.5
	}
	keep(s.places[stem], 1, score)
	for size := 2; size <= longestPhrase; size++ {
		places := map[phrase][]int32{}
		var order []phrase
		for _, place := range s.places[stem] {
			if p, ok := s.phraseAt(place, size); ok {
				if places[p] = append(places[p], place); len(places[p]) == minimum {
					order = append(order, p)
				}
			}
		}
		for _, p := range order {
			keep(places[p], size, log(1+len(places[p]))*sqrt(sqrt(s.cohesion(p, len(places[p])))))
		}
	}
	return terms
}

// independence is low for a word that nearly always leads into another, as adjectives and verbs do.
func (s *syntax) independence(stem int32) float32 {
	some, free := sample(s.places[stem], 100), 0
	for _, place := range some {
		if after := s.neighbours(place, 1)[1]; after < 0 || !s.Forms[after].IsContent() {
			free++
		}
	}
	return min(1, 0.1+2.5*float32(free)/float32(len(some)))
}

// termLikeness is 1 for a noun or a noun phrase that many documents use on its own, and 0 for a
// name or a symbol.
func (s *syntax) termLikeness(places []int32, size int) float32 {
	some := sample(places, 100)
	var afterArticle, beforeArticle, names, linkers, documents float32
	for n, place := range some {
		first, around := s.words[place], s.neighbours(place, size)
		if around[0] >= 0 && s.classes[around[0]] == morph.Article {
			afterArticle++
		}
		if around[1] >= 0 && s.classes[around[1]] == morph.Article {
			beforeArticle++
		}
		if n == 0 || s.sentences[s.words[some[n-1]].sentence].document != s.sentences[first.sentence].document {
			documents++
		}
		linkers += float32(s.linkers(place, size))
		for w := range int32(size) {
			form := &s.Forms[s.form(place+w)]
			if form.Kind == text.Word && letters(form.Norm) < 3 || s.classes[s.form(place+w)] != morph.Content {
				return 0
			}
			// A noun with a capital, as German writes all, is told from a name by its article.
			if form.Typed != form.Norm && !isAcronym(form) {
				names += 1 / float32(size)
			}
		}
	}
	total := float32(len(some))
	likeness := (1 - s.nesting(places, size)) * min(1, documents/min(8, float32(len(s.Texts)))) / (1 + linkers/total/2)
	if s.hasClasses {
		likeness *= min(1, 0.2+4*afterArticle/total) * max(0, 1-5*beforeArticle/total)
		if names > 0.9*total && afterArticle < 0.3*total {
			return 0
		}
	}
	return likeness
}

// citation returns the shortest of a term's usual wordings, which is as a rule the singular.
func (s *syntax) citation(t term) string {
	all := s.wordings(t.places, t.size)
	best := all[0]
	for _, w := range all[1:] {
		if 5*len(w.places) >= len(all[0].places) && len(w.text) < len(best.text) && len(w.text)+2*t.size >= len(all[0].text) {
			best = w
		}
	}
	return best.text
}
