// A grammar can use phrases that something else recognises, such as dates. Each word of such a
// phrase can then also be read as a mark, which gives the phrase's class and the word's place in
// it. Marks are ordinary words to the compiler and to the search.

package grammar

import (
	"maps"
	"math"
	"slices"
	"sort"

	"calque/text"
)

// Phrase is a stretch of text that belongs to a class, whose name is made of letters.
type Phrase struct {
	Class      string
	Start, End int // bytes
}

// PhraseUse is one way in which a label's spans hold a phrase.
type PhraseUse struct {
	Class  string
	Lead   string  // the span's words before the phrase: for, on the
	Uses   float64 // of the class in this way
	Others int     // phrases of the class that the label does not hold
}

// mark joins with a letter that keeps the result one word.
func mark(class, place string) string { return "ǂ" + class + "ǂ" + place }

// WithPhrases returns a copy of an induced grammar in which phrases are values of a label, at the
// cost that a value with the same counts would have. Its parser needs FindPhrases.
func (g *Grammar) WithPhrases(label string, uses []PhraseUse) *Grammar {
	const wordCost = WildcardCost - valueWordGain
	name := "concept." + label
	if g.Rules[name] == nil {
		return g
	}
	values := Choice(g.Rules[name])
	for _, use := range uses {
		word := func(place string) *Node { return Words(mark(use.Class, place)) }
		long := Sequence(word("first"), Repeat(word("inner").Costing(wordCost), 0, Unbounded), word("last").Costing(wordCost))
		gain := math.Log(use.Uses/(float64(use.Others)+valueSmoothing)) - valuePenalty
		cost := WildcardCost - slotStake - gain + wordCost*float64(len(text.Words(use.Lead)))
		values.Children = append(values.Children, Sequence(Words(use.Lead), Choice(word("only"), long)).Costing(cost))
	}
	extended := *g
	extended.Rules = maps.Clone(g.Rules)
	extended.Rules[name] = values
	return &extended
}

// marks returns the known marks of each word, or nil if there is no phrase.
func (p *Parser) marks(s string, words []text.Token) (marks [][]int32) {
	if p.FindPhrases == nil {
		return nil
	}
	for _, phrase := range p.FindPhrases(s) {
		if marks == nil {
			marks = make([][]int32, len(words))
		}
		first := sort.Search(len(words), func(w int) bool { return words[w].End > phrase.Start })
		last := sort.Search(len(words), func(w int) bool { return words[w].Start >= phrase.End }) - 1
		for w := first; w <= last; w++ {
			place := "inner"
			switch {
			case first == last:
				place = "only"
			case w == first:
				place = "first"
			case w == last:
				place = "last"
			}
			if id, known := p.words[mark(phrase.Class, place)]; known && !slices.Contains(marks[w], id) {
				marks[w] = append(marks[w], id)
			}
		}
	}
	return marks
}

// followMarks follows the arcs that the marks of the next word open to an item.
func (c *chart) followMarks(id int32, position int) {
	if c.wordMarks == nil {
		return
	}
	for _, mark := range c.wordMarks[position] {
		for _, a := range c.arcsByWord[pair(c.items[id].state, mark)] {
			c.follow(id, a)
		}
	}
}
