// Parsing turns the search's best items into trees of concepts, and those into utterances.

package grammar

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"calque/nlu"
	"calque/nlu/intent"
	"calque/text"
)

const (
	cuedRules        = 3 // how many of the cued rules are tried
	cueBeam          = 3 // a cued rule that costs this much more than the best is not tried for one parse
	spareDerivations = 10
	cueWeight        = 3 // of the classifier against the rules
)

// Parser recognises utterances. It is safe for concurrent use.
type Parser struct {
	// FindPhrases, if set before any parse, finds the phrases that Grammar.WithPhrases names.
	FindPhrases func(s string) []Phrase

	words      map[string]int32
	tags       []Tag
	rules      []rule // the root first
	states     []state
	arcsByWord map[uint64][]arc // by state and next word
	cues       *intent.Classifier
	charts     sync.Pool
}

// Derivation is one way in which the grammar covers a text.
type Derivation struct {
	Cost    float64
	Matches []Match
	Known   float64 // the share of words that no wildcard took, smoothed so that it is never 0
}

// Match is a concept node that matched. It may cover no text.
type Match struct {
	Tag
	Start, End int // bytes into the text as typed
	Children   []Match
}

// Derive returns up to n derivations with distinct concepts, the cheapest first, or none if the
// grammar does not cover the text.
func (p *Parser) Derive(s string, n int) ([]Derivation, error) {
	c, _ := p.charts.Get().(*chart)
	if c == nil {
		c = &chart{Parser: p}
	}
	defer p.charts.Put(c)
	words := text.Words(s)
	c.wordMarks = p.marks(s, words)
	return c.derive(words, max(n, 1))
}

func (c *chart) derive(words []text.Token, n int) ([]Derivation, error) {
	ids := make([]int32, len(words))
	for i, word := range words {
		id, known := c.words[word.Norm]
		if ids[i] = id; !known {
			ids[i] = none
		}
	}
	c.wanted = n
	if c.cues != nil {
		c.ruleCosts = slices.Repeat([]float64{math.Inf(1)}, len(c.cues.Classes))
		guesses := c.cues.Rank(words, cuedRules)
		for _, guess := range guesses {
			if cost := math.Log(guesses[0].Probability / guess.Probability); cost < cueBeam || n > 1 {
				c.ruleCosts[guess.Class] = cueWeight * cost
			}
		}
	}
	ends, err := c.search(ids)
	derivations := make([]Derivation, len(ends))
	for i, end := range ends {
		derivations[i] = c.derivation(end, words)
	}
	return derivations, err
}

func (c *chart) derivation(end int32, words []text.Token) Derivation {
	open := []Match{{}} // the root, then the concepts that are not closed yet
	known, readTo := 0, 0
	for _, it := range c.trail(end) {
		switch last := len(open) - 1; it.action {
		case readWord:
			known++
			fallthrough
		case readAny:
			readTo = words[it.position-1].End
		case openConcept:
			start := readTo
			if int(it.position) < len(words) {
				start = words[it.position].Start
			}
			open = append(open, Match{Start: start})
		case closeConcept:
			match := open[last]
			match.Tag, match.Start, match.End = c.tags[it.symbol], min(match.Start, readTo), readTo
			open[last-1].Children = append(open[last-1].Children, match)
			open = open[:last]
		}
	}
	return Derivation{float64(c.items[end].cost) / costUnit, open[0].Children, float64(known+1) / float64(len(words)+1)}
}

// Parse returns up to n distinct parses, the best first, or none if the grammar does not cover the
// text. The best one's confidence is its share of known words; the others' falls with their cost.
func (p *Parser) Parse(s string, n int) ([]nlu.Utterance, error) {
	// Some derivations only repeat a better one without its values, so ask for spares.
	derivations, err := p.Derive(s, n+min(n-1, spareDerivations))
	var parses []nlu.Utterance
	for _, d := range derivations {
		u := annotate(s, d.Matches)
		u.Confidence = max(derivations[0].Known*math.Exp(derivations[0].Cost-d.Cost), math.SmallestNonzeroFloat32)
		repeats := func(better nlu.Utterance) bool {
			return better.Intent == u.Intent && addsNothing(better.Spans, u.Spans)
		}
		if len(parses) < n && !slices.ContainsFunc(parses, repeats) {
			parses = append(parses, u)
		}
	}
	return parses, err
}

func addsNothing(better, spans []nlu.Span) bool {
	return slices.EqualFunc(better, spans, func(a, b nlu.Span) bool {
		return a.Start == b.Start && a.End == b.End && a.Slot() == b.Slot() && a.Group == b.Group &&
			(b.Value == "" || a.Value == b.Value) && addsNothing(a.Children, b.Children)
	})
}

// annotate reads the intent and the spans off the matches. The first, outermost intent wins.
func annotate(s string, matches []Match) nlu.Utterance {
	u := nlu.Utterance{Text: s}
	var fill func(parent *nlu.Span, matches []Match)
	fill = func(parent *nlu.Span, matches []Match) {
		for _, m := range matches {
			u.Intent = cmp.Or(u.Intent, m.Intent)
			if m.Label == "" {
				parent.Value = cmp.Or(parent.Value, m.Value)
				fill(parent, m.Children)
				continue
			}
			span := nlu.Span{Start: m.Start, End: m.End, Label: m.Label, Role: m.Role, Group: m.Group, Value: m.Value}
			fill(&span, m.Children)
			for _, child := range slices.Backward(span.Children) {
				if m.Inherits {
					span.Value = cmp.Or(span.Value, child.Value)
				}
			}
			if span.Start < span.End {
				parent.Children = append(parent.Children, span)
			}
		}
	}
	var root nlu.Span
	fill(&root, matches)
	u.Spans = root.Children
	for span := range nlu.Walk(u.Spans) {
		if span.Value == u.Verbatim(*span) {
			span.Value = ""
		}
	}
	return u
}
