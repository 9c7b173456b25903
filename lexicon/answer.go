// A term's candidates come from three places: the ranker, if it is one word; its parts, if it is a
// phrase or a compound; and the dictionary, for translations of several words that the target has.

package lexicon

import (
	"cmp"
	"slices"

	"calque/internal/parallel"
	"calque/text"
	"calque/text/stem"
)

// partOptions is the number of translations that a part of a phrase may have.
const partOptions = 15

// ranked returns the candidates of each term.
func (j *job) ranked(typed []string, terms [][]unit) [][]candidate {
	k := newComposer(j.newMiner())
	var words []unit
	at, parts := map[string]int{}, slices.Clone(terms)
	for n, term := range terms {
		if len(term) == 1 {
			parts[n] = k.parts(term[0])
		}
		for _, w := range slices.Concat(term, parts[n]) {
			if _, seen := at[w.norm]; !seen {
				at[w.norm], words = len(words), append(words, w)
			}
		}
	}
	translations := k.translate(words, max(j.Top, partOptions))
	found := make([][]candidate, len(terms))
	parallel.For(len(terms), func(_, n int) {
		hasStops := len(text.Words(typed[n])) > len(terms[n])
		all := k.listedPhrases(typed[n])
		if len(terms[n]) == 1 {
			all = append(all, j.asWord(k, terms[n][0], translations[at[terms[n][0].norm]], hasStops)...)
		}
		if len(parts[n]) >= 2 && len(parts[n]) <= longestPhrase {
			r := request{typed: typed[n], parts: parts[n], places: j.sourcePlaces(terms[n]), size: len(terms[n]), hasStops: hasStops}
			for _, part := range r.parts {
				var options []scored
				for _, g := range translations[at[part.norm]] {
					options = offer(options, partOptions, scored{g.stem, sigmoid(g.score)})
				}
				r.options = append(r.options, options)
			}
			all = append(all, k.byParts(r, j.Top)...)
		}
		slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
		seen := map[string]bool{}
		for _, c := range all {
			if key := text.Key(c.text); !seen[key] {
				seen[key], found[n] = true, append(found[n], c)
			}
		}
	})
	return found
}

// asWord turns a word's guesses into candidates. A likely one that is always part of the same
// expression, where the source word is free, is followed by that: uplink, montante, liaison montante.
// If the rest of it is a preposition, which may turn the meaning round, the expression comes first.
func (j *job) asWord(k *composer, w unit, guesses []guess, hasStops bool) []candidate {
	var all []candidate
	for n, g := range guesses {
		score := float64(sigmoid(g.score))
		if hasStops {
			score /= 3 // "over time" is not "time"
		}
		word := j.wordCandidate(g.form, score)
		word.text = k.cased(w, g.form)
		if n < 3 && score > 0.1 && w.stem >= 0 {
			if whole, share := k.to.expression(g.stem); share > 0.7 {
				if _, own := k.from.expression(w.stem); own < share/2 {
					longer := whole.candidate(score / 2)
					if len(k.target.units(whole.text)) == 1 {
						word.score, longer.score = longer.score, word.score
					}
					all = append(all, longer)
				}
			}
		}
		all = append(all, word)
	}
	return all
}

func (w wording) candidate(score float64) candidate {
	return candidate{w.text, score, func() []int32 { return w.places }}
}

// listedPhrases returns the dictionary's translations of several words that the target side has.
func (k *composer) listedPhrases(term string) []candidate {
	var all []candidate
	language, x := stem.For(k.target.Language), k.target.index
	for _, translation := range k.listed[text.Normalize(term)] {
		tokens, units := text.Tokenize(translation), x.units(translation)
		if len(tokens) < 2 || len(units) == 0 || units[0].stem < 0 {
			continue
		}
		var stems []string
		for _, token := range tokens {
			stems = append(stems, language.Stem(token.Norm))
		}
		lead := int32(slices.IndexFunc(tokens, func(t text.Token) bool { return t.Norm == units[0].norm }))
		places := slices.DeleteFunc(slices.Clone(x.places[units[0].stem]), func(place int32) bool {
			first := int(x.words[place].token - lead)
			return first < 0 || first+len(stems) > len(x.tokens) || !slices.EqualFunc(x.tokens[first:first+len(stems)], stems,
				func(form int32, stem string) bool { return x.Stems[x.Forms[form].Stem].Text == stem })
		})
		if count := float64(len(places)); count > 0 {
			all = append(all, wording{translation, places}.candidate(1-0.3/(1+count)))
		}
	}
	return all
}
