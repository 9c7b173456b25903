// Package align finds which words of a text and of its translation correspond, without supervision.
//
// Two hidden Markov models, one for each direction (Vogel, Ney and Tillmann 1996), are trained to
// agree (Liang, Taskar and Klein 2006). Word translation probabilities back off to stems and to
// spelling, so that rare and unseen words still find their partners.
package align

import (
	"sync"
)

// MaxTokens is the longest side of a pair that is aligned, since the work grows with the product
// of the two lengths. A longer pair is left out of training and has no links.
const MaxTokens = 1000

// Pair is a text and its translation, as normalised tokens.
type Pair struct{ Source, Target []string }

// alignable reports whether sides of these lengths can have links.
func alignable(sources, targets int) bool {
	return min(sources, targets) > 0 && max(sources, targets) <= MaxTokens
}

// direction says which side is explained by the other.
type direction int

const (
	forward direction = iota // each target word comes from one source word, or from none
	reverse                  // each source word comes from one target word, or from none
)

// Model is a trained aligner. It is safe for concurrent use.
type Model struct {
	lexicon
	jumps    [2]jumps // by direction
	lattices sync.Pool
}

// Alignment holds the probability of each link of one pair. Positions count tokens from 0.
type Alignment struct {
	sources, targets int
	posterior        [2][]float32 // laid out as a lattice's; nil if the pair is not alignable
}

// Align returns the link probabilities of any pair, whether or not training saw it or its words.
func (m *Model) Align(pair Pair) Alignment {
	a := Alignment{sources: len(pair.Source), targets: len(pair.Target)}
	if !alignable(a.sources, a.targets) {
		return a
	}
	both, _ := m.lattices.Get().(*[2]lattice)
	if both == nil {
		both = new([2]lattice)
	}
	defer m.lattices.Put(both)
	fwd, rev := &both[forward], &both[reverse]
	fwd.resize(a.sources, a.targets)
	rev.resize(a.targets, a.sources)
	targets := make([]word, a.targets)
	for j, token := range pair.Target {
		targets[j] = m.target.lookup(token)
		fwd.null[j] = targets[j].null
	}
	for i, token := range pair.Source {
		source := m.source.lookup(token)
		rev.null[i] = source.null
		for j := range targets {
			fwd.cells[j*a.sources+i], rev.cells[i*a.targets+j] = m.probabilities(&source, &targets[j])
		}
	}
	for d := range both {
		both[d].inferHMM(&m.jumps[d], nil)
		a.posterior[d] = append([]float32(nil), both[d].cells...)
	}
	return a
}

// Lexical returns the translation probabilities p(target|source) and p(source|target) of any two
// words. They are never zero. The bonus for like spelling is not normalised, so a word's
// probabilities can sum to a little more than 1.
func (m *Model) Lexical(source, target string) (targetGivenSource, sourceGivenTarget float64) {
	s, t := m.source.lookup(source), m.target.lookup(target)
	fwd, rev := m.probabilities(&s, &t)
	return float64(min(fwd, 1)), float64(min(rev, 1))
}

// UnlinkedSource returns the probability of a source word, given that it comes from no word.
func (m *Model) UnlinkedSource(word string) float64 { return float64(m.source.lookup(word).null) }

// UnlinkedTarget is UnlinkedSource for a target word.
func (m *Model) UnlinkedTarget(word string) float64 { return float64(m.target.lookup(word).null) }

// Forward is the probability that the target word comes from the source word. Its sum over the
// source words is at most 1, and the rest is the probability that it comes from none.
func (a Alignment) Forward(source, target int) float64 {
	if a.posterior[forward] == nil {
		return 0
	}
	return float64(a.posterior[forward][target*a.sources+source])
}

// Reverse is the probability that the source word comes from the target word. Its sum over the
// target words is at most 1.
func (a Alignment) Reverse(source, target int) float64 {
	if a.posterior[reverse] == nil {
		return 0
	}
	return float64(a.posterior[reverse][source*a.targets+target])
}

// Posterior is the mean of Forward and Reverse.
func (a Alignment) Posterior(source, target int) float64 {
	return (a.Forward(source, target) + a.Reverse(source, target)) / 2
}
