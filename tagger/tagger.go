// Package tagger is the statistical parser: an intent classifier, and a semi-Markov conditional
// random field (Sarawagi and Cohen 2004) that finds spans given the intent.
//
// A scope is an intent or a label, and lists the slots that were seen directly under it. The same
// field fills every scope, so nested spans are found from the top down. A parse's probability is
// that of its intent times that of its top-level spans, and the likeliest few intents compete.
package tagger

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"calque/internal/feature"
	"calque/nlu"
	"calque/nlu/intent"
	"calque/text"
)

const (
	rivalIntents   = 3    // how many intents compete
	leastRival     = 0.01 // an intent less probable than this does not compete
	evidenceWeight = 0.4  // of the spans against the classifier, set on development data
	leastMarginal  = 1e-3 // a segment less probable than this is in no best parse
)

// Tagger is a trained model. Its exported fields are its stored form. It is safe for concurrent use.
type Tagger struct {
	Intents   *intent.Classifier
	Scopes    [][]int32 // the slots of each intent, then those of each label
	Slots     []Slot
	Depth     int // of the deepest span seen
	Lexicon   Lexicon
	Patterns  []string // the dataset's regular expressions
	Features  feature.Index
	Rows      []int32 // by feature: where its columns start; one more ends the last
	Columns   []int32
	Weights   []float32 // see layout
	Sharpness float32   // multiplies scores, so that probabilities are calibrated

	once     sync.Once
	regexes  []*regexp.Regexp
	lattices sync.Pool
}

// Slot is a kind of span, at the top level or below it.
type Slot struct {
	Label, Role, Group string
	LabelID            int32
	Longest            int     // words
	Columns            []int32 // whose weights it sums: its own, then those that it shares
}

// Parse returns up to n distinct parses, the likeliest first. A parse's confidence is the
// probability that its intent and top-level spans are all right, and a span's that it is.
func (t *Tagger) Parse(s string, n int) ([]nlu.Utterance, error) {
	l, _ := t.lattices.Get().(*lattice)
	if l == nil {
		l = newLattice(t, t.Weights)
	}
	defer t.lattices.Put(l)
	sentence := t.describe(s, text.Words(s), func(key feature.Key, _ bool) int32 { return t.Features.Find(key) })
	readings := t.read(l, sentence, n)

	type candidate struct {
		intent int
		labelling
	}
	var candidates []candidate
	for _, r := range readings {
		for _, best := range r.labellings {
			best.probability *= r.Probability
			if !r.rival {
				best.probability = min(best.probability, candidates[0].probability) // the best is the same for any n
			}
			candidates = append(candidates, candidate{r.Class, best})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.probability, a.probability) })
	candidates = candidates[:min(n, len(candidates))]
	marginals := map[segment]float64{}
	for _, c := range candidates {
		for _, seg := range c.segments {
			marginals[seg] = 0
		}
	}
	for _, r := range readings {
		for _, e := range r.likely {
			if sum, wanted := marginals[e.segment]; wanted {
				marginals[e.segment] = sum + r.Probability*e.marginal
			}
		}
	}
	parses := make([]nlu.Utterance, len(candidates))
	for i := range parses {
		c := candidates[i]
		parses[i] = nlu.Utterance{Text: s, Intent: t.Intents.Classes[c.intent], Confidence: confidence(c.probability)}
		for _, seg := range c.segments {
			parses[i].Spans = append(parses[i].Spans, t.span(l, sentence, seg, max(marginals[seg], c.probability), 1))
		}
	}
	return parses, nil
}

// reading is what a sentence holds if it has a given intent.
type reading struct {
	intent.Guess
	labellings []labelling
	rival      bool    // false for the intents that only fill a long list
	evidence   float64 // how well the intent's slots explain the words
	likely     []edge
}

// read labels the sentence under each likely intent, the classifier's favourite first, and then
// shares the rivals' probability again by their evidence.
func (t *Tagger) read(l *lattice, s *sentence, n int) []reading {
	var readings []reading
	var mass, strongest, total float64
	l.likely = l.likely[:0]
	l.scoreWords(s, 0, len(s.words))
	for rank, guess := range t.Intents.Rank(s.words, max(n, rivalIntents)) {
		r := reading{Guess: guess, rival: rank == 0 || rank < rivalIntents && guess.Probability >= leastRival}
		if !r.rival && n == 1 {
			break
		}
		l.build(region{sentence: s, scope: guess.Class, end: len(s.words)}, t.Sharpness)
		r.labellings, r.evidence = l.best(n), evidenceWeight*l.logSum
		if r.rival {
			mass, strongest = mass+r.Probability, max(strongest, r.evidence)
			from := len(l.likely)
			for _, e := range l.edges {
				if e.marginal >= leastMarginal {
					l.likely = append(l.likely, e)
				}
			}
			r.likely = l.likely[from:]
		}
		readings = append(readings, r)
	}
	for i := range readings {
		if r := &readings[i]; r.rival {
			r.Probability *= math.Exp(r.evidence - strongest)
			total += r.Probability
		}
	}
	for i := range readings {
		if readings[i].rival {
			readings[i].Probability *= mass / total
		}
	}
	return readings
}

// span returns a segment with its value and its likeliest children.
func (t *Tagger) span(l *lattice, s *sentence, seg segment, probability float64, depth int) nlu.Span {
	slot, words := t.Slots[seg.slot], s.words[seg.first:seg.end]
	span := nlu.Span{
		Start: words[0].Start, End: words[len(words)-1].End,
		Label: slot.Label, Role: slot.Role, Group: slot.Group, Confidence: confidence(probability),
	}
	if endsOnInitials(s.text, words) {
		span.End++
	}
	if value := t.Lexicon.value(feature.Phrase(words), slot.LabelID); value != s.text[span.Start:span.End] {
		span.Value = value
	}
	scope := len(t.Intents.Classes) + int(slot.LabelID)
	if depth == t.Depth || len(t.Scopes[scope]) == 0 {
		return span
	}
	l.scoreWords(s, int(seg.first), int(seg.end))
	l.build(region{sentence: s, scope: scope, first: int(seg.first), end: int(seg.end)}, t.Sharpness)
	children := l.best(1)[0].segments
	marginals := make([]float64, len(children)) // the children will reuse the lattice
	for i, child := range children {
		marginals[i] = l.edges[slices.IndexFunc(l.edges, func(e edge) bool { return e.segment == child })].marginal
	}
	for i, child := range children {
		span.Children = append(span.Children, t.span(l, s, child, probability*marginals[i], depth+1))
	}
	return span
}

// endsOnInitials reports whether the dot after some words is the last of "U.S." or "p. m.".
func endsOnInitials(s string, words []text.Token) bool {
	isInitial := func(word text.Token) bool {
		return word.Kind == text.Word && utf8.RuneCountInString(word.Norm) == 1 && strings.HasPrefix(s[word.End:], ".")
	}
	return len(words) > 1 && isInitial(words[len(words)-1]) && isInitial(words[len(words)-2])
}

// confidence rounds a probability, and keeps it above the 0 that means unknown.
func confidence(probability float64) float64 {
	return min(max(math.Round(probability*1e4), 1), 1e4) / 1e4
}
