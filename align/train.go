// Training is expectation-maximisation: a few rounds of IBM Model 1, then a few of the hidden
// Markov model. A link counts for the product of its posteriors in the two directions, so each
// direction learns only what the other believes too, and one table of counts serves both.
//
// Pairs are cut into shards of a fixed size. Shards are worked in parallel and their counts are
// added in order, so the sums do not depend on the number of threads.

package align

import (
	"math"
	"slices"

	"calque/internal/parallel"
)

// stage is a kind of round.
type stage int

const (
	// gentleModel1 counts the square root of the product. The product of two vague posteriors is
	// tiny, and would leave a small corpus with almost no counts.
	gentleModel1 stage = iota
	model1
	hmm
)

// rounds is short because further ones fit rare words too closely.
var rounds = [...]stage{gentleModel1, gentleModel1, model1, hmm, hmm}

const (
	leastCount = 1e-3 // a product below this is not counted
	jumpPrior  = 5000 // how many jumps firstJumps counts for
	shardCells = 1 << 15
	// jumpShards is about how many shards the jumps are counted on: nine weights need no more.
	jumpShards = 64
)

// firstJumps is the share of each jump before training: mostly one word onward.
var firstJumps = jumps{0.05, 0.02, 0.03, 0.05, 0.1, 0.5, 0.12, 0.05, 0.08}

type trainer struct {
	*Model
	sources, targets [][]int32 // the word ids of each pair
	// offsets[pair][i*len(target)+j] is the cell of source word i and target word j, within its row.
	offsets     [][]int32
	stemOffsets []int32      // for each cell of wordLinks, that of its stems within their row
	emissions   [][2]float32 // for each cell of wordLinks, the probability in each direction
	sums        []float64    // for each cell of wordLinks, its count so far in this round
	shards      []int        // the first pair of each shard, then the number of pairs
}

// tally is what one shard adds to the counts.
type tally struct {
	links []cellCount
	jumps [2]jumps
}

type cellCount struct {
	cell  int
	count float32
}

// Train learns a model. The same pairs give the same model, whatever the number of threads.
func Train(pairs []Pair) *Model {
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return !alignable(len(p.Source), len(p.Target)) })
	t := trainer{Model: new(Model)}
	parallel.For(2, func(_, side int) {
		if side == 0 {
			t.sources = t.source.learn(pairs, func(p Pair) []string { return p.Source })
		} else {
			t.targets = t.target.learn(pairs, func(p Pair) []string { return p.Target })
		}
	})
	t.indexWords()
	t.indexStems()
	t.setJumps([2]jumps{})
	t.maximise()
	for _, round := range rounds {
		t.setJumps(t.expect(round))
		t.maximise()
	}
	t.wordLinks, t.stemLinks = t.wordLinks.discounted(), t.stemLinks.discounted()
	return t.Model
}

func (t *trainer) indexWords() {
	type occurrence struct{ pair, position int32 }
	occurrences := make([][]occurrence, len(t.source.words))
	t.offsets = make([][]int32, len(t.sources))
	cells := shardCells
	for pair, source := range t.sources {
		if cells >= shardCells {
			t.shards, cells = append(t.shards, pair), 0
		}
		t.offsets[pair] = make([]int32, len(source)*len(t.targets[pair]))
		cells += len(t.offsets[pair])
		for i, id := range source {
			occurrences[id] = append(occurrences[id], occurrence{int32(pair), int32(i)})
		}
	}
	t.shards = append(t.shards, len(t.sources))
	t.wordLinks = newTable(len(t.source.words), len(t.target.words), func(id int, visit func(_, _ []int32)) {
		for _, o := range occurrences[id] {
			target := t.targets[o.pair]
			visit(target, t.offsets[o.pair][int(o.position)*len(target):])
		}
	})
	t.emissions, t.sums = make([][2]float32, len(t.wordLinks.values)), make([]float64, len(t.wordLinks.values))
}

func (t *trainer) indexStems() {
	stems := make([]int32, len(t.wordLinks.columns))
	for cell, id := range t.wordLinks.columns {
		stems[cell] = t.target.words[id].stem
	}
	// Each stem is read before its offset is written, so they can share memory.
	t.stemOffsets = stems
	t.stemLinks = newTable(len(t.source.stemWords), len(t.target.stemWords), func(stem int, visit func(_, _ []int32)) {
		for _, id := range t.source.stemWords[stem] {
			row := stems[t.wordLinks.starts[id]:t.wordLinks.starts[id+1]]
			visit(row, row)
		}
	})
}

// expect counts the links into wordLinks, and returns the counts of the jumps.
func (t *trainer) expect(round stage) (jumpCounts [2]jumps) {
	clear(t.sums)
	lattices := make([][2]lattice, parallel.Workers())
	tallies := make([]tally, 16*parallel.Workers())
	shards := len(t.shards) - 1
	for first := 0; first < shards; first += len(tallies) {
		batch := tallies[:min(len(tallies), shards-first)]
		parallel.For(len(batch), func(worker, n int) {
			shard, both := first+n, &lattices[worker]
			out := tally{links: batch[n].links[:0]}
			for pair := t.shards[shard]; pair < t.shards[shard+1]; pair++ {
				t.load(both, pair)
				for d := range both {
					switch {
					case round != hmm:
						both[d].inferModel1()
					case shard%(shards/jumpShards+1) == 0:
						both[d].inferHMM(&t.jumps[d], &out.jumps[d])
					default:
						both[d].inferHMM(&t.jumps[d], nil)
					}
				}
				out.links = t.appendAgreed(out.links, both, pair, round)
			}
			batch[n] = out
		})
		for _, out := range batch {
			for _, link := range out.links {
				t.sums[link.cell] += float64(link.count)
			}
			for d := range out.jumps {
				for n, count := range out.jumps[d] {
					jumpCounts[d][n] += count
				}
			}
		}
	}
	for cell, sum := range t.sums {
		t.wordLinks.values[cell] = float32(sum)
	}
	return jumpCounts
}

// load fills both lattices with a pair's translation probabilities.
func (t *trainer) load(both *[2]lattice, pair int) {
	source, target := t.sources[pair], t.targets[pair]
	fwd, rev := &both[forward], &both[reverse]
	fwd.resize(len(source), len(target))
	rev.resize(len(target), len(source))
	for j, id := range target {
		fwd.null[j] = t.target.words[id].null
	}
	for i, id := range source {
		rev.null[i] = t.source.words[id].null
		emissions := t.emissions[t.wordLinks.starts[id]:]
		column, row := fwd.cells[i:], rev.cells[i*len(target):][:len(target)]
		for j, offset := range t.offsets[pair][i*len(target):][:len(target)] {
			column[j*len(source)], row[j] = emissions[offset][forward], emissions[offset][reverse]
		}
	}
}

func (t *trainer) appendAgreed(links []cellCount, both *[2]lattice, pair int, round stage) []cellCount {
	source, targets := t.sources[pair], len(t.targets[pair])
	// At first every product is about 1/cells, which a long pair must not lose.
	least := min(leastCount, 0.3/float32(len(source)*targets))
	for i, id := range source {
		start, offsets := t.wordLinks.starts[id], t.offsets[pair][i*targets:][:targets]
		column := both[forward].cells[i:]
		for j, p := range both[reverse].cells[i*targets:][:targets] {
			if p *= column[j*len(source)]; p > least {
				if round == gentleModel1 {
					p = float32(math.Sqrt(float64(p)))
				}
				links = append(links, cellCount{start + int(offsets[j]), p})
			}
		}
	}
	return links
}

// maximise turns the link counts into translation probabilities.
func (t *trainer) maximise() {
	sourceLinks, targetLinks := make([]float32, len(t.source.words)), make([]float32, len(t.target.words))
	for id := range sourceLinks {
		targets, counts := t.wordLinks.row(int32(id))
		for n, count := range counts {
			sourceLinks[id] += count
			targetLinks[targets[n]] += count
		}
	}
	t.source.setLinks(sourceLinks)
	t.target.setLinks(targetLinks)
	parallel.For(len(t.source.stemWords), func(_, stem int) {
		_, stemCounts := t.stemLinks.row(int32(stem))
		clear(stemCounts)
		for _, id := range t.source.stemWords[stem] {
			for cell := t.wordLinks.starts[id]; cell < t.wordLinks.starts[id+1]; cell++ {
				stemCounts[t.stemOffsets[cell]] += t.wordLinks.values[cell]
			}
		}
		for _, id := range t.source.stemWords[stem] {
			for cell := t.wordLinks.starts[id]; cell < t.wordLinks.starts[id+1]; cell++ {
				p := &t.emissions[cell]
				p[forward], p[reverse] = smooth(&t.source.words[id], &t.target.words[t.wordLinks.columns[cell]],
					discount(t.wordLinks.values[cell]), discount(stemCounts[t.stemOffsets[cell]]))
			}
		}
	})
}

func (t *trainer) setJumps(counts [2]jumps) {
	for d := range counts {
		w, total := &t.jumps[d], float32(0)
		for n, count := range counts[d] {
			w[n] = count + jumpPrior*firstJumps[n]
			total += w[n]
		}
		scale(w[:], 1/total)
		// A tail's share is spread over all its jumps.
		w[0] *= 1 - tailDecay
		w[2*reach] *= 1 - tailDecay
	}
}
