// Comparable passages. Documents on one subject say many of the same things, so each source passage
// is linked to the target passages that share most of its rarer words, through the dictionary. The
// words of those that the dictionary does not account for are what its unknown words may become.
// A candidate is scored by how much of that evidence is for it, against how much it has from all
// words. This is done for sentences, and for runs of sentences about a page long.

package lexicon

import (
	"slices"

	"calque/internal/parallel"
	"calque/text"
)

// grain is a size of passage.
type grain struct {
	words    int // a passage ends with the sentence that reaches this many content words, or with its document
	postings int // the most target passages looked at for one source passage, which keeps the work linear
	links    int
	looked   int // the most places read for one word
}

var grains = [...]grain{
	{words: 1, postings: 300, links: 2, looked: 300},
	{words: 100, postings: 2000, links: 3, looked: 50},
}

// passages is one side cut to a grain.
type passages struct {
	stems   [][]int32 // the distinct content words and numbers of each passage
	holding [][]int32 // by stem, its passages
	idf     []float32
	of      []int32   // by sentence, its passage
	length  []float32 // of each passage, as a vector of idfs
}

func (x *index) cut(g grain) *passages {
	p := &passages{holding: make([][]int32, len(x.Stems)), idf: make([]float32, len(x.Stems))}
	stemOf := make([]int32, len(x.Forms))
	for id := range x.Forms {
		if form := &x.Forms[id]; form.IsContent() || form.Kind == text.Number {
			stemOf[id] = form.Stem + 1
		}
	}
	all, lastIn, spread := make([]int32, 0, len(x.words)+len(x.words)/8), make([]int32, len(x.Stems)), make([]int32, len(x.Stems))
	for n, first := 1, x.sentences[0]; n < len(x.sentences); n++ {
		next := x.sentences[n]
		p.of = append(p.of, int32(len(p.stems)))
		if next.document == first.document && int(next.word-first.word) < g.words {
			continue
		}
		start, mark := len(all), int32(len(p.stems)+1)
		for _, form := range x.tokens[first.token:next.token] {
			if stem := stemOf[form] - 1; stem >= 0 && lastIn[stem] != mark {
				lastIn[stem], all = mark, append(all, stem)
				spread[stem]++
			}
		}
		p.stems, first = append(p.stems, all[start:]), next
	}
	free := make([]int32, len(all))
	for stem, count := range spread {
		p.holding[stem], free = free[:0:count], free[count:]
		p.idf[stem] = log(float32(len(p.stems)+1) / (float32(count) + 0.5))
	}
	p.length = make([]float32, len(p.stems))
	for n, stems := range p.stems {
		squares := float32(shortPassage)
		for _, stem := range stems {
			p.holding[stem], squares = append(p.holding[stem], int32(n)), squares+p.idf[stem]*p.idf[stem]
		}
		p.length[n] = sqrt(squares)
	}
	return p
}

// shortPassage is added to a passage's squared length, so that one shared word is no match.
const shortPassage = 150

// linked is the evidence of one grain.
type linked struct {
	grain
	source *passages
	left   [][]scored // by source passage, the words left over in its linked passages, with the links' weights
	weight []float32  // by source passage, the sum of its links' weights
	mass   []float32  // by target stem, the sum of its weights in left
}

// link finds comparable passages. translations is indexed by source stem.
func link(g grain, source, target *passages, translations [][]scored) *linked {
	l := &linked{g, source, make([][]scored, len(source.stems)), make([]float32, len(source.stems)), make([]float32, len(target.idf))}
	type scratch struct{ query, hits, left *accumulator }
	all := parallel.PerWorker(func() scratch {
		return scratch{newAccumulator(len(target.idf)), newAccumulator(len(target.stems)), newAccumulator(len(target.idf))}
	})
	parallel.Blocks(len(source.stems), 64, func(worker, from, to int) {
		s := all[worker]
		var rarest []int64
		for n := from; n < to; n++ {
			for _, stem := range source.stems[n] {
				for _, t := range translations[stem] {
					idf := min(source.idf[stem], target.idf[t.id])
					s.query.add(t.id, max(0, t.value*idf*idf-s.query.values[t.id]))
				}
			}
			rarest = rarest[:0]
			for _, stem := range s.query.used {
				if spread := len(target.holding[stem]); spread <= g.postings {
					rarest = append(rarest, int64(spread)<<32|int64(stem))
				}
			}
			slices.Sort(rarest)
			budget := g.postings
			for _, key := range rarest {
				holding, weight := target.holding[int32(key)], s.query.values[int32(key)]
				if budget -= len(holding); budget < 0 {
					break
				}
				for _, other := range holding {
					s.hits.add(other, weight)
				}
			}
			var links []scored
			for _, hit := range s.hits.best(4*g.links, nil) {
				var shared float32
				for _, stem := range target.stems[hit.id] {
					shared += s.query.values[stem]
				}
				links = offer(links, g.links, scored{hit.id, shared / (source.length[n] * target.length[hit.id])})
			}
			for _, other := range links {
				weight := min(1, other.value*other.value) / (fairLink * fairLink)
				l.weight[n] += weight
				for _, stem := range target.stems[other.id] {
					if s.query.values[stem] > 0 {
						s.left.add(stem, weight*accountedFor)
					} else {
						s.left.add(stem, weight)
					}
				}
			}
			l.left[n] = s.left.take()
			s.query.reset()
			s.hits.reset()
		}
	})
	for _, left := range l.left {
		for _, cell := range left {
			l.mass[cell.id] += cell.value
		}
	}
	return l
}

// accountedFor is what remains of a word's weight when the source passage has a translation of it.
const accountedFor = 0.3

// fairLink is the cosine of a link that has a weight of 1.
const fairLink = 0.3

// gather sums the evidence for a source word into sums, and returns the weight of all its links.
// The other forms of its stem count for less.
func (l *linked) gather(sums *accumulator, x *index, w unit) (total float32) {
	places := x.places[w.stem]
	const otherForm = 0.2
	read := sample(places, l.looked)
	weights, sum := make([]float32, len(read)), float32(0)
	for n, place := range read {
		if weights[n] = 1; x.form(place) != w.form {
			weights[n] = otherForm
		}
		sum += weights[n]
	}
	last, scale := int32(-1), sqrt(sum/float32(len(read)))*float32(len(places))/sum
	for n, place := range read {
		if passage := l.source.of[x.words[place].sentence]; passage != last {
			weight := scale * weights[n]
			last, total = passage, total+weight*l.weight[passage]
			for _, cell := range l.left[passage] {
				sums.add(cell.id, weight*cell.value)
			}
		}
	}
	return total
}

// doubt is added to weights of links, since one link proves little.
const doubt = 2

// affinity is a cosine between the links that hold a source word and those that hold a candidate.
func (l *linked) affinity(sum, total float32, candidate int32) float32 {
	return sum / sqrt((total+doubt)*(l.mass[candidate]+doubt))
}
