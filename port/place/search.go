// The search scores every likely range for each span, keeps the best few, and finds the best set
// that does not overlap with a beam over the spans. Children are placed within their parent's range.

package place

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"calque/nlu"
	"calque/text"
	"calque/text/morph"
)

const (
	rangesKept = 12
	beamWidth  = 24
	// minPull is how much a range's best word must have to do with the span.
	minPull = 0.05
	// minPartLength is the shortest part of a compound, in characters.
	minPartLength = 3
)

// Placement is the outcome of a search.
type Placement struct {
	Spans []nlu.Span
	// Certainty is the probability of this placement among all others, given that the translation holds every span.
	Certainty float32
	// Presence is the share of a span's words that were found in its range, for the span where it is least.
	Presence float32
}

type option struct {
	first, end int
	score      float32
	presence   float32
}

// Search finds the best places for all the spans. It fails if they cannot all have one.
func Search(pair Pair) (Placement, bool) {
	if len(pair.Source.Spans) == 0 {
		return Placement{Certainty: 1, Presence: 1}, true
	}
	e := newEvidence(&pair)
	if pair.InWord && pair.Hint != nil {
		e.splitCompounds()
	}
	return e.search(pair.Source.Spans, 0, len(e.target.words))
}

func (e *evidence) search(spans []nlu.Span, first, end int) (Placement, bool) {
	type partial struct {
		chosen []option
		score  float32
	}
	beam := []partial{{}}
	for _, span := range spans {
		var next []partial
		for _, o := range e.options(span, first, end) {
			for _, p := range beam {
				if !slices.ContainsFunc(p.chosen, func(other option) bool { return other.first < o.end && o.first < other.end }) {
					next = append(next, partial{append(slices.Clip(p.chosen), o), p.score + o.score})
				}
			}
		}
		slices.SortStableFunc(next, func(a, b partial) int { return cmp.Compare(b.score, a.score) })
		beam = next[:min(len(next), beamWidth)]
	}
	var total float32
	for _, p := range beam {
		total += float32(math.Exp(float64(p.score - beam[0].score)))
	}
nextPartial:
	for _, p := range beam {
		result := Placement{Certainty: float32(math.Exp(float64(p.score-beam[0].score))) / total, Presence: 1}
		for i, o := range p.chosen {
			placed := e.spanOver(spans[i], o.first, o.end)
			if len(spans[i].Children) > 0 {
				inner, ok := e.searchInside(spans[i], &placed, o)
				if !ok {
					continue nextPartial
				}
				result.Certainty, result.Presence = result.Certainty*inner.Certainty, min(result.Presence, inner.Presence)
			}
			result.Spans, result.Presence = append(result.Spans, placed), min(result.Presence, o.presence)
		}
		result.Spans = inOrder(result.Spans)
		return result, true
	}
	return Placement{}, false
}

// searchInside gives placed its children. A parent whose edges were its children's keeps to them.
func (e *evidence) searchInside(span nlu.Span, placed *nlu.Span, o option) (Placement, bool) {
	inner, ok := e.search(span.Children, o.first, o.end)
	if placed.Children = inner.Spans; ok && span.Start == span.Children[0].Start && span.End == span.Children[len(span.Children)-1].End {
		placed.Start, placed.End = inner.Spans[0].Start, inner.Spans[len(inner.Spans)-1].End
	}
	return inner, ok
}

// options returns the best ranges for a span, within a range of target words.
func (e *evidence) options(span nlu.Span, first, end int) (best []option) {
	s := e.scorer(span)
	if s.first == s.end {
		return nil
	}
	s.eachRange(first, end, max(len(span.Children), 1), func(start, stop int) {
		score, at := s.score(start, stop), len(best)
		for at > 0 && best[at-1].score < score {
			at--
		}
		if at < rangesKept {
			best = slices.Insert(best[:min(len(best), rangesKept-1)], at, option{first: start, end: stop, score: score})
		}
	})
	for i, o := range best {
		f := s.features(o.first, o.end)
		best[i].presence = max(min(float32(math.Exp(float64(f[coverage])/float64(max(len(s.fateSums), 1)))), 1), f[sameWords], f[knownTranslation])
	}
	return best
}

// eachRange visits the ranges of a likely length that hold a word with some pull.
func (s *spanScorer) eachRange(first, end, shortest int, visit func(start, stop int)) {
	longest := 2*(s.end-s.first) + 5
	if slices.ContainsFunc(s.target.words[first:end], func(word text.Token) bool { return word.Kind == text.Unspaced }) {
		longest *= 3
	}
	hasOwnArticle := s.source.classes[s.first] == morph.Content && s.To.Class(s.source.words[s.first].Norm) == morph.Article
	isCount := s.end-s.first == 1 && s.From.IsNumberWord(s.source.words[s.first].Norm) && !s.IsDate
	enough := float32(0)
	if first < end {
		enough = min(minPull, slices.Max(s.pull[first:end]))
	}
	for start := first; start < end; start++ {
		// In "au Havre" the preposition has swallowed the name's own article, and stays outside.
		// So does that of "besoin d'un billet".
		if (hasOwnArticle || isCount) && s.target.classes[start] == morph.Preposition {
			continue
		}
		var pull float32
		for stop := start + 1; stop <= min(end, start+longest); stop++ {
			if pull = max(pull, s.pull[stop-1]); pull >= enough && stop-start >= shortest {
				visit(start, stop)
			}
		}
	}
}

// splitCompounds cuts a target word in two where one part is a known translation of a span, and a
// content word beside that span explains the rest: Schlafzimmer|lampe.
func (e *evidence) splitCompounds() {
	for span := range nlu.Walk(e.Source.Spans) {
		first, end := e.source.covered(*span)
		known := e.Hint(*span).Known
		for t := 0; t < len(e.target.words); t++ {
			word := e.target.words[t]
			sharesWord := func(neighbour int) bool {
				return neighbour >= 0 && neighbour < len(e.source.words) && e.source.classes[neighbour] == morph.Content && e.fates[t][neighbour] > 0.25
			}
			if word.Kind != text.Word || known[word.Norm] > 0.5 || !sharesWord(first-1) && !sharesWord(end) {
				continue
			}
			if cut, isHead := compoundCut(e.Target[word.Start:word.End], known); cut > 0 {
				e.splitWord(t, word.Start+cut, isHead, first, end)
				break
			}
		}
	}
}

// compoundCut returns where the longest known start or end of a word is parted from the rest, or 0.
func compoundCut(word string, known map[string]float32) (cut int, isHead bool) {
	longest := 0
	for at := range word {
		head, tail := text.Normalize(word[:at]), text.Normalize(word[at:])
		if min(utf8.RuneCountInString(head), utf8.RuneCountInString(tail)) < minPartLength || strings.ContainsAny(head+tail, " ") {
			continue
		}
		if known[head] > 0 && len(head) > longest {
			cut, isHead, longest = at, true, len(head)
		}
		if known[tail] > 0 && len(tail) > longest {
			cut, isHead, longest = at, false, len(tail)
		}
	}
	return cut, isHead
}

// splitWord cuts target word t at a byte. The source words from first to end keep their links to one
// part, and all others to the other.
func (e *evidence) splitWord(t, cut int, spanIsHead bool, first, end int) {
	word := e.target.words[t]
	part := func(start, end int) text.Token {
		return text.Token{Start: start, End: end, Norm: text.Normalize(e.Target[start:end]), Kind: text.Word}
	}
	e.target.words = slices.Replace(e.target.words, t, t+1, part(word.Start, cut), part(cut, word.End))
	e.target.classes = slices.Insert(e.target.classes, t, morph.Content)
	for _, l := range []*links{&e.origins[0], &e.origins[1], &e.fates} {
		own, others := make([]float32, len(e.source.words)), slices.Clone((*l)[t])
		for s := first; s < end; s++ {
			own[s], others[s] = max(others[s], 0.5/float32(end-first)), 0
		}
		if !spanIsHead {
			own, others = others, own
		}
		*l = slices.Concat((*l)[:t], links{own, others}, (*l)[t+1:])
	}
}
