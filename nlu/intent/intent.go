// Package intent classifies utterances with a linear model, for both parsers.
//
// An utterance is a unit vector of tf-idf weights over its words, its pairs of words, and the
// character n-grams of each word. Each class has a support vector machine, and a softmax whose
// sharpness is fitted on held-out examples turns their margins into probabilities.
package intent

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"calque/internal/feature"
	"calque/text"
)

// Classifier is a trained model. It is safe for concurrent use.
type Classifier struct {
	Classes   []string // sorted
	Features  feature.Index
	Rarity    []float32 // by feature: its inverse document frequency
	Rows      []int32   // by feature: where its weights start; one more ends the last
	Columns   []int32   // by weight: its class
	Weights   []float32
	Sharpness float64
}

// Guess is a class and how likely it is.
type Guess struct {
	Class       int
	Probability float64
}

type entry struct {
	feature int32
	value   float32
}

type scratch struct {
	keys   []feature.Key
	vector []entry
	counts []float32 // by feature; all zero between uses
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Class returns the number of the named class, or -1.
func (c *Classifier) Class(name string) int {
	if class, found := slices.BinarySearch(c.Classes, name); found {
		return class
	}
	return -1
}

// Rank returns the n likeliest classes, the best first.
func (c *Classifier) Rank(words []text.Token, n int) []Guess {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	probabilities := softmax(c.margins(c.vectorize(words, s)), c.Sharpness)
	guesses := make([]Guess, 0, min(n, len(probabilities))+1)
	for class, p := range probabilities {
		if len(guesses) < n || p > guesses[n-1].Probability {
			at, _ := slices.BinarySearchFunc(guesses, p, func(g Guess, p float64) int { return cmp.Or(cmp.Compare(p, g.Probability), -1) })
			guesses = slices.Insert(guesses, at, Guess{class, p})
			guesses = guesses[:min(len(guesses), n)]
		}
	}
	return guesses
}

func (c *Classifier) margins(vector []entry) []float32 {
	margins := make([]float32, len(c.Classes))
	for _, e := range vector {
		start, end := c.Rows[e.feature], c.Rows[e.feature+1]
		weights := c.Weights[start:end]
		for i, class := range c.Columns[start:end] {
			margins[class] += e.value * weights[i]
		}
	}
	return margins
}

func softmax(margins []float32, sharpness float64) []float64 {
	probabilities := make([]float64, len(margins))
	best, sum := slices.Max(margins), 0.0
	for i, margin := range margins {
		probabilities[i] = math.Exp(sharpness * float64(margin-best))
		sum += probabilities[i]
	}
	for i := range probabilities {
		probabilities[i] /= sum
	}
	return probabilities
}

// The families of feature.
const (
	bias feature.Key = iota + 1
	wholeWord
	wordPair
	wordTriple
	letters
)

const maxLetters = 5

const biasValue = 0.3

func appendKeys(keys []feature.Key, words []text.Token) []feature.Key {
	var previous, beforePrevious feature.Key
	var buffer [32]rune
	for _, word := range words {
		key := wholeWord.WithText(word.Norm)
		keys = append(keys, key, wordPair.With(previous).With(key))
		if word.Kind == text.Unspaced {
			keys = append(keys, wordTriple.With(beforePrevious).With(previous).With(key))
		} else {
			padded := append(buffer[:0], ' ')
			for _, r := range word.Norm {
				padded = append(padded, r)
			}
			padded = append(padded, ' ')
			for i, first := range padded {
				gram := letters.With(feature.Key(first))
				for _, r := range padded[i+1 : min(i+maxLetters, len(padded))] {
					gram = gram.With(feature.Key(r))
					keys = append(keys, gram)
				}
			}
		}
		previous, beforePrevious = key, previous
	}
	return append(keys, wordPair.With(previous).With(0))
}

// vectorize returns the utterance's vector, which lives in s. Feature 0 is the bias.
func (c *Classifier) vectorize(words []text.Token, s *scratch) []entry {
	if len(s.counts) < len(c.Rarity) {
		s.counts = make([]float32, len(c.Rarity))
	}
	s.keys, s.vector = appendKeys(s.keys[:0], words), s.vector[:0]
	for _, key := range s.keys {
		if id := c.Features.Find(key); id >= 0 {
			if s.counts[id]++; s.counts[id] == 1 {
				s.vector = append(s.vector, entry{feature: id})
			}
		}
	}
	var squares float32
	for i, e := range s.vector {
		value := c.Rarity[e.feature]
		if count := s.counts[e.feature]; count > 1 {
			value *= 1 + float32(math.Log(float64(count)))
		}
		s.vector[i].value, s.counts[e.feature] = value, 0
		squares += value * value
	}
	scale := float32(1 / math.Sqrt(float64(squares)))
	for i := range s.vector {
		s.vector[i].value *= scale
	}
	s.vector = append(s.vector, entry{0, biasValue})
	return s.vector
}
