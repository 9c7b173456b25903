package lexicon

import (
	"slices"

	"calque/text"
	"calque/text/stem"
)

// Outcome is how a lexicon does on one term of a reference list.
type Outcome struct {
	Source string
	// Ranks has the rank, from 1, of each distinct reference translation that the lexicon has, in order.
	Ranks []int
	// Wanted counts the distinct reference translations, and Offered the lexicon's candidates.
	Wanted, Offered int
}

// Outcomes is the outcome for each term of a reference list.
type Outcomes []Outcome

// Evaluate compares a lexicon with reference pairs whose translations are in the given language.
// A candidate is right when it has the stem of a reference translation. A translation of several
// words is stemmed as one string, so only its ending may differ.
func Evaluate(mined, reference []Pair, language string) Outcomes {
	stemmer := stem.For(language)
	group := func(pairs []Pair) (terms []string, stems map[string][]string) {
		stems = map[string][]string{}
		for _, pair := range pairs {
			term := text.Normalize(pair.Source)
			if stems[term] == nil {
				terms = append(terms, term)
			}
			stems[term] = append(stems[term], stemmer.Stem(text.Normalize(pair.Target)))
		}
		return terms, stems
	}
	terms, wanted := group(reference)
	_, offered := group(mined)
	outcomes := make(Outcomes, len(terms))
	for n, term := range terms {
		distinct := slices.Compact(slices.Sorted(slices.Values(wanted[term])))
		outcome := Outcome{Source: term, Wanted: len(distinct), Offered: len(offered[term])}
		for _, translation := range distinct {
			if at := slices.Index(offered[term], translation); at >= 0 {
				outcome.Ranks = append(outcome.Ranks, at+1)
			}
		}
		slices.Sort(outcome.Ranks)
		outcomes[n] = outcome
	}
	return outcomes
}

// Precision is the share of terms that have a right translation among their top candidates.
func (outcomes Outcomes) Precision(top int) float64 {
	right := 0
	for _, outcome := range outcomes {
		right += min(1, outcome.found(top))
	}
	return float64(right) / float64(max(1, len(outcomes)))
}

// Recall is the share of reference translations that are among their terms' top candidates.
func (outcomes Outcomes) Recall(top int) float64 {
	found, wanted := 0, 0
	for _, outcome := range outcomes {
		found, wanted = found+outcome.found(top), wanted+outcome.Wanted
	}
	return float64(found) / float64(max(1, wanted))
}

func (o Outcome) found(top int) int {
	count, _ := slices.BinarySearch(o.Ranks, top+1)
	return count
}
