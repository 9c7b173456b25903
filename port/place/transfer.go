// The thesis's two ways to transfer spans (section 4.2).

package place

import (
	"slices"
	"strings"
	"unicode/utf8"

	"calque/nlu"
	"calque/text"
)

// minVerbatimLength keeps verbatim search from taking a short function word for a concept.
const minVerbatimLength = 3

// Cascade gives each span the target words from the lowest to the highest position aligned with its
// verbatim. It fails if a span has none, or if two overlap.
func Cascade(pair Pair) ([]nlu.Span, bool) {
	e := newEvidence(&pair)
	// As in the IBM models, each target word comes from one source word at most.
	origins := make([]int, len(e.target.words))
	for t := range origins {
		origins[t] = -1
		best := float32(0.5)
		for s := range e.source.words {
			if weight := e.origins[0][t][s] + e.origins[1][t][s]; weight > best {
				origins[t], best = s, weight
			}
		}
	}
	return e.transfer(pair.Source.Spans, 0, len(origins), func(span nlu.Span, first, end int, _ []bool) (int, int) {
		sourceFirst, sourceEnd := e.source.covered(span)
		lowest, highest := -1, -1
		for t := first; t < end; t++ {
			if sourceFirst <= origins[t] && origins[t] < sourceEnd {
				if highest = t; lowest < 0 {
					lowest = t
				}
			}
		}
		return lowest, highest + 1
	})
}

// Verbatim looks in the target for the translations of each span's verbatim, in their order.
// A repeated word goes to its spans in the order of the source. It fails if a span is not found.
func Verbatim(pair Pair, translations func(span nlu.Span) []string) ([]nlu.Span, bool) {
	pair.Attention, pair.Aligner = nil, nil
	e := newEvidence(&pair)
	target := norms(e.target.words)
	return e.transfer(pair.Source.Spans, 0, len(target), func(span nlu.Span, first, end int, taken []bool) (int, int) {
		for _, translation := range translations(span) {
			words := text.Words(translation)
			isShortWord := len(words) == 1 && words[0].Kind == text.Word && utf8.RuneCountInString(words[0].Norm) < minVerbatimLength
			if len(words) == 0 || isShortWord && !strings.EqualFold(translation, pair.Source.Verbatim(span)) {
				continue
			}
			for at, wanted := first, norms(words); at+len(wanted) <= end; at++ {
				if slices.Equal(target[at:at+len(wanted)], wanted) && !slices.Contains(taken[at:at+len(wanted)], true) {
					return at, at + len(wanted)
				}
			}
		}
		return -1, 0
	})
}

// transfer places the spans of one level within a range of target words, and then their children.
// find returns a span's range, or a negative start.
func (e *evidence) transfer(spans []nlu.Span, first, end int, find func(span nlu.Span, first, end int, taken []bool) (int, int)) (placed []nlu.Span, ok bool) {
	taken := make([]bool, end)
	for _, span := range spans {
		start, stop := find(span, first, end, taken)
		if start < 0 || slices.Contains(taken[start:stop], true) {
			return nil, false
		}
		for t := start; t < stop; t++ {
			taken[t] = true
		}
		target := e.spanOver(span, start, stop)
		if target.Children, ok = e.transfer(span.Children, start, stop, find); !ok {
			return nil, false
		}
		placed = append(placed, target)
	}
	return inOrder(placed), true
}

// inOrder sorts spans, and settles the claims of two on the same punctuation.
func inOrder(spans []nlu.Span) []nlu.Span {
	slices.SortStableFunc(spans, func(a, b nlu.Span) int { return a.Start - b.Start })
	for i := range spans {
		if children := spans[i].Children; len(children) > 0 {
			spans[i].Start, spans[i].End = min(spans[i].Start, children[0].Start), max(spans[i].End, children[len(children)-1].End)
		}
		if i > 0 && spans[i].Start < spans[i-1].End {
			spans[i].Start = spans[i-1].End
		}
	}
	return spans
}
