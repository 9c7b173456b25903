// Package selection picks the pairs of a bitext that are near an application's domain.
//
// The work is three passes over the pairs, so that only models are held in memory. The first, for
// Moore-Lewis only, draws a Sample. The second gives each pair a Level, and counts them in a
// Histogram, from which comes a Rule. The third writes each pair as often as the rule says.
// A pair's level depends only on the domain and the sample, so shards can be scored anywhere.
package selection

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"

	"calque/bitext"
	"calque/domain"
	"calque/internal/parallel"
	"calque/ngram"
	"calque/nlu"
	"calque/text"
)

// Scorer says how near a source sentence is to the domain, in base 10 logarithms for each word.
// It is safe for concurrent use.
type Scorer func(sentence string) float64

// ByTemplates scores the primary template of a sentence under a model of the examples' (thesis 5.6).
func ByTemplates(data *nlu.Dataset, lang string) Scorer {
	ontology := nlu.InferOntology(data)
	tagger := domain.SourceTagger(domain.Enumerate(data.Utterances, ontology, lang), ontology, lang)
	model := domain.Train(data.Utterances, domain.Promote(data.Utterances, ontology))
	return func(sentence string) float64 {
		_, score := model.Label(sentence, tagger.Find(sentence))
		return score
	}
}

const (
	differenceOrder = 2
	// rareWord stands for the words that the domain lacks.
	rareWord = "{rare}"
)

// ByDifference scores a sentence by how much likelier it is in the domain than in the bitext (Moore
// and Lewis 2010). Both models have the domain's vocabulary. There is a model of each half of the
// sample, so that no sentence is scored by one that has seen it.
func ByDifference(data *nlu.Dataset, general Sample) Scorer {
	isKnown := map[string]bool{}
	for _, u := range data.Utterances {
		for _, word := range text.Words(u.Text) {
			isKnown[word.Norm] = true
		}
	}
	wordsOf := func(sentence string) (words []string) {
		for _, word := range text.Words(sentence) {
			if !isKnown[word.Norm] {
				word.Norm = rareWord
			}
			words = append(words, word.Norm)
		}
		return words
	}
	var inDomain [][]string
	var halves [2][][]string
	for _, u := range data.Utterances {
		inDomain = append(inDomain, wordsOf(u.Text))
	}
	for _, d := range general.trimmed() {
		halves[d.Hash%2] = append(halves[d.Hash%2], wordsOf(d.Text))
	}
	near, others := ngram.Train(inDomain, differenceOrder), [2]*ngram.Model{ngram.Train(halves[1], differenceOrder), ngram.Train(halves[0], differenceOrder)}
	return func(sentence string) float64 {
		words := wordsOf(sentence)
		return (near.Score(words) - others[hashOf(sentence)%2].Score(words)) / float64(len(words)+1)
	}
}

// Sample is the distinct sentences with the lowest hashes, which do not depend on the order.
type Sample struct {
	Size  int
	Drawn []Drawn
}

// Drawn is a sentence of a sample.
type Drawn struct {
	Hash uint64
	Text string
}

// NewSample returns an empty sample, each half of which will be as large as the domain.
func NewSample(data *nlu.Dataset) Sample { return Sample{Size: 2 * max(len(data.Utterances), 1)} }

// Add offers a source sentence.
func (s *Sample) Add(sentence string) {
	if sentence == "" {
		return
	}
	if s.Drawn = append(s.Drawn, Drawn{hashOf(sentence), sentence}); len(s.Drawn) > 4*s.Size {
		s.Drawn = s.trimmed()
	}
}

func (s *Sample) trimmed() []Drawn {
	drawn := slices.Compact(slices.SortedFunc(slices.Values(s.Drawn), func(a, b Drawn) int {
		if a.Hash == b.Hash {
			return cmp.Compare(a.Text, b.Text)
		}
		return cmp.Compare(a.Hash, b.Hash)
	}))
	return drawn[:min(len(drawn), s.Size)]
}

func hashOf(sentence string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(sentence))
	// FNV's high bits hardly depend on the last bytes, and its low ones on the order.
	mixed := (h.Sum64() ^ h.Sum64()>>32) * 0x9e3779b97f4a7c15
	return mixed ^ mixed>>32
}

// Level is a score in fixed point. A pair with an empty side has level 0, and is never selected.
type Level uint16

const (
	levelsPerUnit = 2048
	zeroLevel     = 1 << 15
)

func (l Level) score() float64 { return (float64(l) - zeroLevel) / levelsPerUnit }

// Score returns the level of each pair of a shard, working on all cores.
func Score(scorer Scorer, pairs []bitext.Pair) []Level {
	levels := make([]Level, len(pairs))
	parallel.For(len(pairs), func(_, i int) {
		if pairs[i].Source != "" && pairs[i].Target != "" {
			levels[i] = Level(min(max(math.Round(scorer(pairs[i].Source)*levelsPerUnit)+zeroLevel, 1), math.MaxUint16))
		}
	})
	return levels
}
