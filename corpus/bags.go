package corpus

import (
	"slices"

	"calque/internal/parallel"
)

// bag is a document without its order.
type bag struct {
	terms []term // the distinct stems of its content words, as they first come
	words int    // all its words, stop words too
}

type term struct{ stem, count int32 }

// bags returns a bag for each document. They are made at the first call.
func (s *Side) bags() []bag {
	s.makeBags.Do(func() {
		const stopWord, noWord = -1, -2
		stemOf := make([]int32, len(s.Forms))
		for n := range s.Forms {
			switch form := &s.Forms[n]; {
			case form.IsContent():
				stemOf[n] = form.Stem
			case form.IsWord():
				stemOf[n] = stopWord
			default:
				stemOf[n] = noWord
			}
		}
		s.madeBags = make([]bag, len(s.Texts))
		counts := perWorker[int32](len(s.Stems))
		parallel.Blocks(len(s.Texts), 256, func(worker, from, to int) {
			count := counts[worker]
			var terms []term
			for d := from; d < to; d++ {
				words := 0
				for _, form := range s.Texts[d].Tokens {
					stem := stemOf[form]
					if stem != noWord {
						words++
					}
					if stem >= 0 {
						if count[stem]++; count[stem] == 1 {
							terms = append(terms, term{stem: stem})
						}
					}
				}
				for n, t := range terms {
					terms[n].count, count[t.stem] = count[t.stem], 0
				}
				s.madeBags[d], terms = bag{slices.Clone(terms), words}, terms[:0]
			}
		})
	})
	return s.madeBags
}

// perWorker returns scratch memory for each worker of parallel.For.
func perWorker[T any](size int) [][]T {
	return parallel.PerWorker(func() []T { return make([]T, size) })
}

// Words counts the words of some documents.
func (s *Side) Words(docs []int) int {
	total, bags := 0, s.bags()
	for _, d := range docs {
		total += bags[d].words
	}
	return total
}

// stemCounts says how often some documents hold each stem as a content word.
func (s *Side) stemCounts(docs []int) []int {
	counts, bags := make([]int, len(s.Stems)), s.bags()
	for _, d := range docs {
		for _, t := range bags[d].terms {
			counts[t.stem] += int(t.count)
		}
	}
	return counts
}

// documentCounts says how many of some documents hold each stem as a content word.
func (s *Side) documentCounts(docs []int) []int {
	counts, bags := make([]int, len(s.Stems)), s.bags()
	for _, d := range docs {
		for _, t := range bags[d].terms {
			counts[t.stem]++
		}
	}
	return counts
}
