package corpus

import "calque/documents"

// Half names one side of a corpus, for the work that is the same on both.
type Half int

const (
	SourceHalf Half = iota
	TargetHalf
)

var halves = [2]Half{SourceHalf, TargetHalf}

func (h Half) other() Half { return 1 - h }

func (h Half) String() string { return [2]string{"source", "target"}[h] }

// Side returns the source or the target.
func (c *Corpus) Side(h Half) *Side { return [2]*Side{c.Source, c.Target}[h] }

func (c *Corpus) links(h Half) Links { return [2]Links{c.Forward, c.Backward}[h] }

// Selection is some documents of each half of a corpus, by position.
type Selection [2][]int

// All selects every document.
func (c *Corpus) All() Selection {
	return Selection{span(0, len(c.Source.Texts)), span(0, len(c.Target.Texts))}
}

func span(from, to int) []int {
	numbers := make([]int, to-from)
	for n := range numbers {
		numbers[n] = from + n
	}
	return numbers
}

// Pick returns the documents at some positions.
func (s *Side) Pick(docs []int) []documents.Document { return pick(s.Documents, docs) }

func pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for n, position := range positions {
		picked[n] = items[position]
	}
	return picked
}

// Subset returns the corpus of the selected documents.
func (c *Corpus) Subset(chosen Selection) *Corpus {
	return New(Analyze(c.Source.Pick(chosen[SourceHalf]), c.Source.Language),
		Analyze(c.Target.Pick(chosen[TargetHalf]), c.Target.Language), c.Dictionary)
}
