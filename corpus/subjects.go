// M counts every word alike, so the documents that it pairs are those with many common words, whatever
// they are about. The default method compares subjects instead: a document is its most telling words by
// tf-idf, and two documents are as alike as the cosine of those. Source words are put into the target's
// stems by the dictionary, and names by their spelling.

package corpus

import (
	"cmp"
	"math"
	"slices"

	"calque/internal/parallel"
)

const (
	subjectWords = 48
	// sensesKept is how many translations stand for a source word.
	sensesKept = 3
	// mostPostings limits a word to the documents in which it weighs most, so that the work is linear.
	mostPostings = 500
)

// weight is one component of a sparse vector.
type weight struct {
	id    int32
	value float32
}

func (w weight) before(other weight) bool {
	return w.value > other.value || w.value == other.value && w.id < other.id
}

// subjects has a unit vector, over the target's stems, for each document of each half.
type subjects struct {
	vectors [2][][]weight
	senses  [2][][]weight // by stem, what it adds to a vector
	// frequency is the number of target documents that hold each stem.
	frequency []int
}

func newSubjects(c *Corpus) *subjects {
	all := c.All()
	counts := [2][]int{c.Source.documentCounts(all[SourceHalf]), c.Target.documentCounts(all[TargetHalf])}
	rarity := func(h Half, stem int32) float64 {
		return math.Log(float64(len(all[h])+1) / (float64(counts[h][stem]) + 0.5))
	}
	senses := [2][][]weight{make([][]weight, len(c.Source.Stems)), make([][]weight, len(c.Target.Stems))}
	for e := range int32(len(c.Source.Stems)) {
		// A translation is likelier if it is about as common as the word.
		list, total := make([]weight, 0, sensesKept), float32(0)
		for _, f := range c.counterparts(e) {
			agreement := math.Exp(-math.Abs(rarity(SourceHalf, e) - rarity(TargetHalf, f)))
			list = insertBest(list, weight{f, float32(agreement)})
		}
		for _, sense := range list {
			total += sense.value
		}
		for n, sense := range list {
			list[n].value = float32(math.Sqrt(float64(sense.value/total)) * min(rarity(SourceHalf, e), rarity(TargetHalf, sense.id)))
			senses[TargetHalf][sense.id] = []weight{{sense.id, float32(rarity(TargetHalf, sense.id))}}
		}
		senses[SourceHalf][e] = list
	}
	s := &subjects{senses: senses, frequency: counts[TargetHalf]}
	for _, h := range halves {
		s.vectors[h] = s.of(c.Side(h), senses[h])
	}
	return s
}

// of returns the vectors of a side's documents, given the senses of its stems.
func (s *subjects) of(side *Side, senses [][]weight) [][]weight {
	bags, sums := side.bags(), perWorker[float32](len(s.frequency))
	vectors := make([][]weight, len(bags))
	parallel.For(len(bags), func(worker, d int) { vectors[d] = subjectOf(bags[d], senses, sums[worker]) })
	return vectors
}

// counterparts returns a source stem's translations, and the target's stem of the same spelling.
func (c *Corpus) counterparts(e int32) []int32 {
	stem, translations := c.Source.Stems[e], c.Forward.To[e]
	form := &c.Source.Forms[stem.Form]
	id, found := c.Target.FormID(form.Norm)
	if !found || stem.Count == 0 || !c.Target.Forms[id].IsContent() || len(translations) > 0 && !c.Source.isName(e) ||
		slices.Contains(translations, c.Target.Forms[id].Stem) {
		return translations
	}
	return append(slices.Clip(translations), c.Target.Forms[id].Stem)
}

// subjectOf takes sums as scratch memory that is zero before and after.
func subjectOf(b bag, senses [][]weight, sums []float32) []weight {
	for _, t := range b.terms {
		repeats := float32(1)
		if t.count > 1 {
			repeats += float32(math.Log(float64(t.count)))
		}
		for _, sense := range senses[t.stem] {
			sums[sense.id] += repeats * sense.value
		}
	}
	vector := make([]weight, 0, subjectWords)
	for _, t := range b.terms {
		for _, sense := range senses[t.stem] {
			if sum := sums[sense.id]; sum > 0 {
				vector, sums[sense.id] = insertBest(vector, weight{sense.id, sum}), 0
			}
		}
	}
	return normalized(vector)
}

func normalized(vector []weight) []weight {
	squares := 0.0
	for _, w := range vector {
		squares += float64(w.value) * float64(w.value)
	}
	for n := range vector {
		vector[n].value /= float32(math.Sqrt(squares))
	}
	return vector
}

// compare gives visit the cosines of each query with the vectors that share a word with it, through an
// inverted index. Calls may be concurrent.
func (s *subjects) compare(queries, vectors [][]weight, visit func(query int, cosines []weight)) {
	postings := make([][]weight, len(s.frequency))
	for n, vector := range vectors {
		for _, w := range vector {
			postings[w.id] = append(postings[w.id], weight{int32(n), w.value})
		}
	}
	parallel.For(len(postings), func(_, id int) {
		if list := postings[id]; len(list) > mostPostings {
			slices.SortFunc(list, func(a, b weight) int { return cmp.Or(cmp.Compare(b.value, a.value), int(a.id-b.id)) })
			postings[id] = list[:mostPostings]
		}
	})
	allSums, allHits := perWorker[float32](len(vectors)), perWorker[weight](len(vectors))
	parallel.For(len(queries), func(worker, query int) {
		sums, hits := allSums[worker], allHits[worker][:0]
		for _, w := range queries[query] {
			for _, posting := range postings[w.id] {
				if sums[posting.id] == 0 {
					hits = append(hits, weight{id: posting.id})
				}
				sums[posting.id] += w.value * posting.value
			}
		}
		for n, hit := range hits {
			hits[n].value, sums[hit.id] = sums[hit.id], 0
		}
		visit(query, hits)
	})
}

// nearest returns, for each query, the position and cosine of the vector most like it.
func (s *subjects) nearest(queries, vectors [][]weight) []weight {
	found := make([]weight, len(queries))
	s.compare(queries, vectors, func(query int, cosines []weight) {
		var best weight
		for _, cosine := range cosines {
			if cosine.before(best) {
				best = cosine
			}
		}
		found[query] = best
	})
	return found
}

// matches returns each document's cosine with the nearest of some vectors, or 0 if luck would give as much.
func (s *subjects) matches(h Half, docs []int, others [][]weight) []float32 {
	if len(docs) == 0 {
		return nil
	}
	luck, cosines := s.chance(h, others), make([]float32, len(docs))
	for n, nearest := range s.nearest(pick(s.vectors[h], docs), others) {
		if nearest.value > luck {
			cosines[n] = nearest.value
		}
	}
	return cosines
}

// chance is the cosine that a document's nearest neighbour among others has by luck. It is measured
// on a sample of the half's documents, with each word swapped for another that is about as common.
func (s *subjects) chance(h Half, others [][]weight) float32 {
	const (
		sampled, swapAmong = 300, 64
		// In a handful of documents, luck cannot be told from a match. This much is always a match.
		highest = 0.25
	)
	var used []int
	for _, vector := range s.vectors[h] {
		for _, w := range vector {
			used = append(used, int(w.id))
		}
	}
	used = distinct(used)
	slices.SortFunc(used, func(a, b int) int { return cmp.Or(s.frequency[b]-s.frequency[a], a-b) })
	random, swap := newRandom(1), make([]int32, len(s.frequency))
	for block := range slices.Chunk(used, swapAmong) {
		for n, id := range shuffled(block, random) {
			swap[block[n]] = int32(id)
		}
	}
	scrambled := evenlySpaced(s.vectors[h], sampled)
	for n, vector := range scrambled {
		scrambled[n] = slices.Clone(vector)
		for i, w := range vector {
			scrambled[n][i].id = swap[w.id]
		}
	}
	lucky := s.nearest(scrambled, others)
	slices.SortFunc(lucky, func(a, b weight) int { return cmp.Compare(a.value, b.value) })
	return min(highest, lucky[len(lucky)/2].value)
}

// evenlySpaced returns a new slice of at most so many items.
func evenlySpaced[T any](items []T, most int) []T {
	sample := make([]T, min(most, len(items)))
	for n := range sample {
		sample[n] = items[n*len(items)/len(sample)]
	}
	return sample
}
