// A segment is built by a counting sort. The cores turn documents into numbered terms; one pass
// counts each term's postings and positions, and a second puts each where it belongs.

package index

import (
	"maps"
	"slices"
	"strings"

	"calque/documents"
	"calque/internal/parallel"
)

// Together these bound the memory of indexing, whatever the size of the collection.
const (
	maxSegmentDocuments = 1 << 16
	maxSegmentBytes     = 32 << 20
)

// sourced is a document with the number of the file or folder that it came from.
type sourced struct {
	documents.Document
	source uint32
}

type occurrence struct{ term, position uint32 }

func buildSegment(language string, batch []sourced) *segment {
	slices.SortFunc(batch, func(a, b sourced) int { return strings.Compare(a.ID, b.ID) })
	terms, occurrences := analyzeAll(language, batch)
	s := new(segment)
	for doc, d := range batch {
		s.ids.add(d.ID)
		s.titles.add(d.Title)
		s.texts.add(d.Text)
		s.lengths = append(s.lengths, float32(len(occurrences[doc])))
		s.sources = append(s.sources, d.source)
	}

	type tally struct{ postings, positions, lastDoc uint32 } // lastDoc counts from 1
	tallies := make([]tally, len(terms))
	for doc, all := range occurrences {
		for _, o := range all {
			t := &tallies[o.term]
			if t.positions++; t.lastDoc != uint32(doc+1) {
				t.postings, t.lastDoc = t.postings+1, uint32(doc+1)
			}
		}
	}
	var total tally
	for n, term := range terms {
		s.terms.add(term)
		s.firstPosting = append(s.firstPosting, total.postings)
		// From here on, a tally says where the term's next posting and position go.
		tallies[n], total = total, tally{postings: total.postings + tallies[n].postings, positions: total.positions + tallies[n].positions}
	}
	s.firstPosting = append(s.firstPosting, total.postings)
	s.docs, s.positions = make([]uint16, total.postings), make([]uint32, total.positions)
	s.firstPosition = make([]uint32, total.postings+1)
	s.firstPosition[total.postings] = total.positions
	for doc, all := range occurrences {
		for _, o := range all {
			t := &tallies[o.term]
			if t.lastDoc != uint32(doc+1) {
				s.docs[t.postings], s.firstPosition[t.postings] = uint16(doc), t.positions
				t.postings, t.lastDoc = t.postings+1, uint32(doc+1)
			}
			s.positions[t.positions] = o.position
			t.positions++
		}
	}
	s.sign()
	return s
}

// analyzeAll returns the sorted terms of a batch, and each document as numbers into them.
func analyzeAll(language string, batch []sourced) (terms []string, occurrences [][]occurrence) {
	shards := parallel.Workers()
	occurrences = make([][]occurrence, len(batch))
	numbers := make([]map[string]uint32, shards)
	parallel.For(shards, func(_, shard int) {
		analyzer, own := NewAnalyzer(language), map[string]uint32{}
		var tokens []Token
		for doc := shard; doc < len(batch); doc += shards {
			tokens = analyzer.Tokens(analyzer.Tokens(tokens[:0], batch[doc].Title), batch[doc].Text)
			occurrences[doc] = make([]occurrence, len(tokens))
			for n, token := range tokens {
				number, known := own[token.Term]
				if !known {
					number = uint32(len(own))
					own[token.Term] = number
				}
				occurrences[doc][n] = occurrence{number, token.Position}
			}
		}
		numbers[shard] = own
	})
	for _, own := range numbers {
		terms = slices.AppendSeq(terms, maps.Keys(own))
	}
	slices.Sort(terms)
	terms = slices.Compact(terms)
	parallel.For(shards, func(_, shard int) {
		shared := make([]uint32, len(numbers[shard]))
		for n, term := range terms {
			if number, known := numbers[shard][term]; known {
				shared[number] = uint32(n)
			}
		}
		for doc := shard; doc < len(batch); doc += shards {
			for n, o := range occurrences[doc] {
				occurrences[doc][n].term = shared[o.term]
			}
		}
	})
	return terms, occurrences
}
