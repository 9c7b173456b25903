// Long prose is projected a few sentences at a time. Sentences are paired by their lengths (Gale and
// Church 1993) and by the words that both sides spell alike.

package port

import (
	"math"
	"slices"

	"calque/nlu"
	"calque/text"
	"calque/translate"
)

const (
	// maxWholeWords is the longest example that is projected in one piece.
	maxWholeWords = 60
	// maxMerged is how many sentences of one side may answer to one of the other.
	maxMerged = 3
	// bandSentences is how far a pairing may stray from the diagonal.
	bandSentences = 20
)

// sentencePair is a stretch of an example, with its spans, and the stretch of the translation that renders it.
type sentencePair struct {
	source nlu.Utterance
	target translate.Range
}

func pairSentences(u nlu.Utterance, translation string) (pairs []sentencePair) {
	whole := []sentencePair{{u, translate.Range{End: len(translation)}}}
	if len(text.Words(u.Text)) <= maxWholeWords {
		return whole
	}
	sources, targets := cutsOf(u), cutsOf(nlu.Utterance{Text: translation})
	ratio := float64(len(translation)) / float64(len(u.Text))
	type step struct {
		cost float64
		from [2]int
	}
	best := map[[2]int]step{{}: {}}
	for i := 1; i < len(sources); i++ {
		middle, _ := slices.BinarySearch(targets, int(float64(sources[i])*ratio))
		for k := max(middle-bandSentences, 1); k < min(middle+bandSentences, len(targets)); k++ {
			for a := max(i-maxMerged, 0); a < i; a++ {
				for b := max(k-maxMerged, 0); b < k; b++ {
					before, reached := best[[2]int{a, b}]
					if !reached {
						continue
					}
					cost := before.cost + 2.5*float64(i-a+k-b-2) + mismatch(u.Text[sources[a]:sources[i]], translation[targets[b]:targets[k]], ratio)
					if known, found := best[[2]int{i, k}]; !found || cost < known.cost {
						best[[2]int{i, k}] = step{cost, [2]int{a, b}}
					}
				}
			}
		}
	}
	for at := [2]int{len(sources) - 1, len(targets) - 1}; at != [2]int{}; at = best[at].from {
		last, reached := best[at]
		if !reached {
			return whole
		}
		start, end := sources[last.from[0]], sources[at[0]]
		inside := slices.DeleteFunc(slices.Clone(u.Spans), func(s nlu.Span) bool { return s.Start < start || s.End > end })
		pairs = append(pairs, sentencePair{nlu.Utterance{Text: u.Text[start:end], Spans: shifted(inside, -start)}, translate.Range{Start: targets[last.from[1]], End: targets[at[1]]}})
	}
	slices.Reverse(pairs)
	return pairs
}

// cutsOf returns where the sentences start, outside any span, and where the text ends.
func cutsOf(u nlu.Utterance) []int {
	cuts := []int{0}
	for i, r := range translate.Sentences(u.Text) {
		if i > 0 && !slices.ContainsFunc(u.Spans, func(s nlu.Span) bool { return s.Start < r.Start && r.Start < s.End }) {
			cuts = append(cuts, r.Start)
		}
	}
	return append(cuts, len(u.Text))
}

// mismatch is low for two texts of matching length that share names, numbers and cognates.
func mismatch(source, target string, ratio float64) float64 {
	const variancePerByte, stemBytes = 6.8, 5
	expected := float64(len(source)) * ratio
	cost := math.Pow(float64(len(target))-expected, 2) / (variancePerByte * (expected + float64(len(target))))
	if cost > 10 {
		return cost
	}
	stems := map[string]bool{}
	for i, s := range []string{source, target} {
		for _, word := range text.Words(s) {
			if stem := word.Norm[:min(len(word.Norm), stemBytes)]; len(stem) == stemBytes || word.Kind == text.Number {
				cost -= float64(flag(i == 1 && stems[stem]))
				stems[stem] = i == 0
			}
		}
	}
	return cost
}
