// Package metric scores translations against one reference each, as sacreBLEU does by default:
// BLEU (Papineni et al. 2002) with the 13a tokeniser and exponential smoothing, and chrF (Popović
// 2015) with six character orders and β = 2. Scores run from 0 to 100. Case counts, so lower-case
// both sides for a lower-cased score.
//
// A corpus's statistics are the sum of its sentences'.
package metric

import (
	"math"
	"regexp"
	"strings"
	"unicode"
)

// Counts are the n-grams of one order in a translation, in its reference, and in both.
type Counts struct{ Hypothesis, Reference, Matched int32 }

// BLEUStats are the counts of word n-grams, from unigrams up.
type BLEUStats [4]Counts

// ChrFStats are the counts of character n-grams, from single characters up.
type ChrFStats [6]Counts

// BLEU returns the score of a corpus. The two lists must be equally long.
func BLEU(hypotheses, references []string) float64 {
	var total BLEUStats
	for n, hypothesis := range hypotheses {
		total.Add(CountBLEU(hypothesis, references[n]))
	}
	return total.Score()
}

// ChrF returns the score of a corpus. The two lists must be equally long.
func ChrF(hypotheses, references []string) float64 {
	var total ChrFStats
	for n, hypothesis := range hypotheses {
		total.Add(CountChrF(hypothesis, references[n]))
	}
	return total.Score()
}

// CountBLEU returns the statistics of one sentence.
func CountBLEU(hypothesis, reference string) BLEUStats {
	return CountTokens(Tokenize(hypothesis), Tokenize(reference))
}

// CountTokens is CountBLEU for sentences that are already cut.
func CountTokens[T comparable](hypothesis, reference []T) (stats BLEUStats) {
	count(stats[:], hypothesis, reference)
	return stats
}

// CountChrF returns the statistics of one sentence.
func CountChrF(hypothesis, reference string) (stats ChrFStats) {
	letters := func(s string) []rune { return []rune(strings.Join(strings.FieldsFunc(s, isSpace), "")) }
	count(stats[:], letters(hypothesis), letters(reference))
	for n := range stats {
		if stats[n].Reference == 0 {
			stats[n].Hypothesis = 0
		}
	}
	return stats
}

// count numbers the reference's n-grams one order at a time, each from the number of its start and
// its last item.
func count[T comparable](orders []Counts, hypothesis, reference []T) {
	type gram struct {
		start int32
		last  T
	}
	numbers := make(map[gram]int32, len(reference)) // from 1
	unmatched := make([]int32, len(reference)+1)
	inHypothesis, inReference := make([]int32, len(hypothesis)), make([]int32, len(reference))
	for order := range orders {
		clear(numbers)
		clear(unmatched)
		for at := order; at < len(reference); at++ {
			g := gram{inReference[at-order], reference[at]}
			if numbers[g] == 0 {
				numbers[g] = int32(len(numbers) + 1)
			}
			inReference[at-order] = numbers[g]
			unmatched[numbers[g]]++
			orders[order].Reference++
		}
		for at := order; at < len(hypothesis); at++ {
			number := numbers[gram{inHypothesis[at-order], hypothesis[at]}]
			if inHypothesis[at-order] = number; unmatched[number] > 0 {
				unmatched[number]--
				orders[order].Matched++
			}
			orders[order].Hypothesis++
		}
	}
}

func add(total, more []Counts) {
	for n, c := range more {
		total[n].Hypothesis += c.Hypothesis
		total[n].Reference += c.Reference
		total[n].Matched += c.Matched
	}
}

// Add adds the statistics of more sentences.
func (s *BLEUStats) Add(more BLEUStats) { add(s[:], more[:]) }

// Add adds the statistics of more sentences.
func (s *ChrFStats) Add(more ChrFStats) { add(s[:], more[:]) }

// Score returns BLEU.
func (s BLEUStats) Score() float64 {
	if s[0].Matched == 0 || s[len(s)-1].Hypothesis == 0 {
		return 0
	}
	product, smoothed := 1.0, 1.0
	for _, c := range s {
		matched := float64(c.Matched)
		if matched == 0 {
			smoothed /= 2
			matched = smoothed
		}
		product *= matched / float64(c.Hypothesis)
	}
	brevity := math.Exp(min(0, 1-float64(s[0].Reference)/float64(s[0].Hypothesis)))
	return 100 * brevity * math.Sqrt(math.Sqrt(product))
}

// Score returns chrF.
func (s ChrFStats) Score() float64 {
	const betaSquared = 4
	var precision, recall, orders float64
	for _, c := range s {
		if c.Hypothesis > 0 && c.Reference > 0 {
			precision += float64(c.Matched) / float64(c.Hypothesis)
			recall += float64(c.Matched) / float64(c.Reference)
			orders++
		}
	}
	if precision == 0 {
		return 0
	}
	return 100 * (1 + betaSquared) * precision * recall / (betaSquared*precision + recall) / orders
}

// rules are those of the mteval-v13a script, in order.
var rules = [...]struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile("[{-~\\[-`!-&(-+:-@/]"), " $0 "},
	{regexp.MustCompile(`([^0-9])([.,])`), "$1 $2 "},
	{regexp.MustCompile(`([.,])([^0-9])`), " $1 $2"},
	{regexp.MustCompile(`([0-9])-`), "$1 - "},
}

// Tokenize cuts a sentence as BLEU does.
func Tokenize(s string) []string {
	s = strings.TrimRightFunc(s, isSpace)
	for _, swap := range [...][2]string{{"<skipped>", ""}, {"-\n", ""}, {"&quot;", `"`}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}} {
		s = strings.ReplaceAll(s, swap[0], swap[1])
	}
	s = " " + s + " "
	for _, rule := range rules {
		s = rule.pattern.ReplaceAllString(s, rule.replacement)
	}
	return strings.FieldsFunc(s, isSpace)
}

// isSpace follows Python, which counts the four ASCII separators too.
func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }
