// Command blevepeer times expanded queries on a bleve index, for bench/search.py.
//
//	blevepeer index TERMS INDEX
//	blevepeer disjunction|readers QUERIES INDEX
//
// TERMS has the terms of one document on each line, and QUERIES a JSON list of synonym sets. The
// index is bleve at its leanest: one merged segment, with no stored text and no positions.
// "disjunction" is bleve's own search. "readers" is Calque's scoring over bleve's term readers.
package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/custom"
	"github.com/blevesearch/bleve/v2/analysis/tokenizer/whitespace"
	"github.com/blevesearch/bleve/v2/index/scorch"
	api "github.com/blevesearch/bleve_index_api"
)

const (
	field = "text"
	top   = 10
)

type set struct {
	Weight float32
	Terms  map[string]float32
}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: blevepeer index|disjunction|readers INPUT INDEX")
	}
	mode, path := os.Args[1], os.Args[3]
	lines := slices.Collect(strings.Lines(string(must(os.ReadFile(os.Args[2])))))
	if mode == "index" {
		build(lines, path)
		return
	}
	queries := make([][]set, len(lines))
	for n, line := range lines {
		check(json.Unmarshal([]byte(line), &queries[n]))
	}
	index := must(bleve.OpenUsing(path, map[string]any{"read_only": true}))
	search := disjunction(index)
	if mode == "readers" {
		search = overReaders(index)
	}
	search(queries[0])
	hits, started, used := 0, time.Now(), cpuTime()
	for _, query := range queries {
		hits += search(query)
	}
	fmt.Printf(`{"wall": %g, "cpu": %g, "hits": %d}`+"\n", time.Since(started).Seconds(), (cpuTime() - used).Seconds(), hits)
}

func build(documents []string, path string) {
	mapping := bleve.NewIndexMapping()
	check(mapping.AddCustomAnalyzer("terms", map[string]any{"type": custom.Name, "tokenizer": whitespace.Name}))
	mapping.ScoringModel = api.BM25Scoring
	text := bleve.NewTextFieldMapping()
	text.Analyzer, text.Store, text.IncludeInAll, text.IncludeTermVectors, text.DocValues = "terms", false, false, false, false
	mapping.DefaultMapping.AddFieldMappingsAt(field, text)
	index := must(bleve.New(path, mapping))
	batch := index.NewBatch()
	for n, terms := range documents {
		check(batch.Index(strconv.Itoa(n), map[string]any{field: terms}))
		if batch.Size() == 20000 || n == len(documents)-1 {
			check(index.Batch(batch))
			batch.Reset()
		}
	}
	check(must(index.Advanced()).(*scorch.Scorch).ForceMerge(context.Background(), nil))
	check(index.Close())
}

// disjunction asks one flat disjunction, which bleve runs faster than a disjunction for each set.
func disjunction(index bleve.Index) func([]set) int {
	return func(sets []set) int {
		query := bleve.NewDisjunctionQuery()
		for _, set := range sets {
			for term, weight := range set.Terms {
				clause := bleve.NewTermQuery(term)
				clause.SetField(field)
				clause.SetBoost(float64(weight))
				query.AddQuery(clause)
			}
		}
		return len(must(index.Search(bleve.NewSearchRequestOptions(query, top, 0, false))).Hits)
	}
}

// overReaders sums each set's weighted counts in an array, then adds the set's BM25 to the scores.
func overReaders(index bleve.Index) func([]set) int {
	reader := must(must(index.Advanced()).Reader())
	size := must(reader.DocCount())
	counts, scores, damping := make([]float32, size), make([]float32, size), make([]float32, size)
	var touched []uint64
	var posting api.TermFieldDoc
	return func(sets []set) int {
		for _, set := range sets {
			touched = touched[:0]
			for term, weight := range set.Terms {
				postings := must(reader.TermFieldReader(context.Background(), []byte(term), field, true, true, false))
				for must(postings.Next(posting.Reset())) != nil {
					doc := binary.BigEndian.Uint64(posting.ID)
					if counts[doc] == 0 {
						// The norm is 1/√length. The constants only stand for BM25's: they cost the same.
						touched, damping[doc] = append(touched, doc), 0.3+0.03/float32(posting.Norm*posting.Norm)
					}
					counts[doc] += weight * float32(posting.Freq)
				}
				check(postings.Close())
			}
			for _, doc := range touched {
				scores[doc] += set.Weight * counts[doc] / (counts[doc] + damping[doc])
				counts[doc] = 0
			}
		}
		best := make([]float32, top)
		for _, score := range scores {
			if score > best[0] {
				best[0] = score
				slices.Sort(best)
			}
		}
		clear(scores)
		return len(slices.DeleteFunc(best, func(score float32) bool { return score == 0 }))
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
