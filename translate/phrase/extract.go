// A phrase pair is a stretch of each side that no link leaves (Koehn, Och and Marcu 2003). Each
// occurrence becomes a record: target words, source words, for each target word a mask of the source
// words that it is linked to, the two lexical weights, and the orientations to its neighbours.
//
// The aligner holds its corpus in memory, so a large bitext is cut into shards that fit, and each is
// aligned by a model of its own. Records of any shards merge by sorting.

package phrase

import (
	"context"
	"math"
	"slices"

	"calque/align"
	"calque/internal/parallel"
	"calque/internal/spill"
	"calque/ngram"
	"calque/text"
)

// maxPhrase is the most words on either side of a phrase pair. A mask of them fits a byte.
const maxPhrase = 7

// An orientation is where a phrase's source lies, from that of its neighbour in the target.
const (
	monotone = iota
	swapped
	apart
	orientations
)

// alignerBytes is about how much memory the aligner needs for one more pair.
func alignerBytes(sources, targets int) int64 {
	return int64(10*sources*targets + 40*(sources+targets) + 200)
}

// alignedPair has the lexical costs of each word: how unlikely it is, given those that it is linked to.
type alignedPair struct {
	sentencePair
	links                    align.Links
	sourceCosts, targetCosts []float32
}

// alignCorpus visits the pairs in order with their links, a batch at a time.
func (c *corpus) alignCorpus(ctx context.Context, memory int64, visit func([]alignedPair)) error {
	normalised := make([]string, c.target.Len())
	for id := range normalised {
		normalised[id] = text.Normalize(c.target.Text(ngram.Word(id)))
	}
	spell := func(words []ngram.Word, textOf func(ngram.Word) string) []string {
		spelled := make([]string, len(words))
		for n, word := range words {
			spelled[n] = textOf(word)
		}
		return spelled
	}
	var shard []sentencePair
	alignShard := func() {
		pairs := make([]align.Pair, len(shard))
		for n, pair := range shard {
			pairs[n] = align.Pair{Source: spell(pair.source, c.source.Text), Target: spell(pair.target, func(w ngram.Word) string { return normalised[w] })}
		}
		model := align.Train(pairs)
		const batchSize = 1024
		for first := 0; first < len(shard) && ctx.Err() == nil; first += batchSize {
			batch := make([]alignedPair, min(batchSize, len(shard)-first))
			parallel.For(len(batch), func(_, n int) { batch[n] = alignPair(model, shard[first+n], pairs[first+n]) })
			visit(batch)
		}
		shard = nil
	}
	shardBytes, held := c.alignerBytes/(c.alignerBytes/memory+1), int64(0)
	err := c.each(ctx, func(pair sentencePair) {
		if held > shardBytes {
			alignShard()
			held = 0
		}
		shard, held = append(shard, pair), held+alignerBytes(len(pair.source), len(pair.target))
	})
	if err != nil {
		return err
	}
	alignShard()
	return ctx.Err()
}

func alignPair(model *align.Model, pair sentencePair, words align.Pair) alignedPair {
	a := alignedPair{sentencePair: pair, links: model.Align(words).GrowDiagFinalAnd()}
	sources, targets := make([][2]float64, len(pair.source)), make([][2]float64, len(pair.target)) // sum and count
	for _, link := range a.links {
		ofTarget, ofSource := model.Lexical(words.Source[link.Source], words.Target[link.Target])
		s, t := &sources[link.Source], &targets[link.Target]
		s[0], s[1], t[0], t[1] = s[0]+ofSource, s[1]+1, t[0]+ofTarget, t[1]+1
	}
	costs := func(sums [][2]float64, words []string, unlinked func(string) float64) []float32 {
		costs := make([]float32, len(sums))
		for n, sum := range sums {
			if sum[1] == 0 {
				sum = [2]float64{unlinked(words[n]), 1}
			}
			costs[n] = float32(-math.Log(sum[0] / sum[1]))
		}
		return costs
	}
	a.sourceCosts, a.targetCosts = costs(sources, words.Source, model.UnlinkedSource), costs(targets, words.Target, model.UnlinkedTarget)
	return a
}

// reach is the first and last word that a word is linked to. It is empty if last < first.
type reach struct{ first, last int }

var nowhere = reach{math.MaxInt, -1}

func (r reach) isEmpty() bool         { return r.last < r.first }
func (r reach) with(more reach) reach { return reach{min(r.first, more.first), max(r.last, more.last)} }

func (a *alignedPair) reaches() (ofSource, ofTarget []reach) {
	all := slices.Repeat([]reach{nowhere}, len(a.source)+len(a.target))
	ofSource, ofTarget = all[:len(a.source)], all[len(a.source):]
	for _, link := range a.links {
		ofSource[link.Source] = ofSource[link.Source].with(reach{link.Target, link.Target})
		ofTarget[link.Target] = ofTarget[link.Target].with(reach{link.Source, link.Source})
	}
	return ofSource, ofTarget
}

// extract appends the record of each phrase pair, after its length in one byte.
func (a *alignedPair) extract(records []byte) []byte {
	ofSource, ofTarget := a.reaches()
	// The grid has a border, in which the two starts are linked, and the two ends.
	width := len(a.source) + 2
	grid := make([]bool, width*(len(a.target)+2))
	grid[0], grid[len(grid)-1] = true, true
	linked := func(i, j int) *bool { return &grid[(j+1)*width+i+1] }
	for _, link := range a.links {
		*linked(link.Source, link.Target) = true
	}
	orientation := func(inOrder, reversed *bool) byte {
		switch {
		case *inOrder && !*reversed:
			return monotone
		case *reversed && !*inOrder:
			return swapped
		}
		return apart
	}
	emit := func(source, target reach) {
		start := len(records)
		records = spill.AppendKey(append(records, 0), a.target[target.first:target.last+1])
		records = spill.AppendKey(records, a.source[source.first:source.last+1])
		var sourceCost, targetCost float32
		for j := target.first; j <= target.last; j++ {
			var mask byte
			for i := ofTarget[j].first; i <= ofTarget[j].last; i++ {
				if *linked(i, j) {
					mask |= 1 << (i - source.first)
				}
			}
			records, targetCost = append(records, mask), targetCost+a.targetCosts[j]
		}
		for _, cost := range a.sourceCosts[source.first : source.last+1] {
			sourceCost += cost
		}
		records = append(records, quantise(float64(targetCost)), quantise(float64(sourceCost)),
			orientation(linked(source.first-1, target.first-1), linked(source.last+1, target.first-1)),
			orientation(linked(source.last+1, target.last+1), linked(source.first-1, target.last+1)))
		records[start] = byte(len(records) - start - 1)
	}
	for first := range a.target {
		core := nowhere
		for last := first; last < min(first+maxPhrase, len(a.target)); last++ {
			if core = core.with(ofTarget[last]); core.isEmpty() {
				continue
			}
			if core.last-core.first >= maxPhrase {
				break
			}
			if slices.ContainsFunc(ofSource[core.first:core.last+1], func(r reach) bool { return r.first < first || r.last > last }) {
				continue
			}
			for low := core.first; low >= 0 && (low == core.first || ofSource[low].isEmpty()); low-- {
				for high := core.last; high < min(low+maxPhrase, len(a.source)) && (high == core.last || ofSource[high].isEmpty()); high++ {
					emit(reach{low, high}, reach{first, last})
				}
			}
		}
	}
	return records
}
