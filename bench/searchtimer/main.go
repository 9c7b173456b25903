//go:build unix

// Command searchtimer is Calque's side of the speed test in bench/search.py.
//
//	searchtimer terms DOCS
//	searchtimer query QUERIES INDEX
//
// "terms" prints the terms of each document on a line, so that the peers index exactly what Calque
// does. "query" times the expanded queries that the peers are given, from terms to the best ten.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"strings"
	"syscall"
	"time"

	"calque/documents"
	"calque/internal/files"
	"calque/search/index"
)

const (
	top = 10
	// A pass is short, so the fastest of several is printed, as it is for tantivy.
	passes = 5
)

type set struct {
	Weight float32
	Terms  map[string]float32
}

func main() {
	err := errors.New("usage: searchtimer terms DOCS, or searchtimer query QUERIES INDEX")
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "terms":
		err = printTerms(args[1])
	case len(args) == 3 && args[0] == "query":
		err = timeQueries(args[1], args[2])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func printTerms(path string) error {
	analyzer, out := index.NewAnalyzer("en"), bufio.NewWriter(os.Stdout)
	err := documents.Each(path, func(d documents.Document) error {
		_, err := fmt.Fprintln(out, strings.Join(analyzer.Terms(d.Text), " "))
		return err
	})
	return errors.Join(err, out.Flush())
}

func timeQueries(path, dir string) error {
	var queries [][]set
	err := files.Lines(path, func(_ files.Place, line string) error {
		queries = append(queries, nil)
		return json.Unmarshal([]byte(line), &queries[len(queries)-1])
	})
	if err != nil {
		return err
	}
	x, err := index.Open(dir)
	if err != nil {
		return err
	}
	defer x.Close()
	var hits int
	wall, cpu := math.Inf(1), math.Inf(1)
	for range passes {
		started, used := time.Now(), cpuTime()
		hits = search(x, queries)
		wall, cpu = min(wall, time.Since(started).Seconds()), min(cpu, (cpuTime()-used).Seconds())
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]any{"wall": wall, "cpu": cpu, "hits": hits})
}

func search(x *index.Index, queries [][]set) (hits int) {
	for _, query := range queries {
		sets := make([]index.Set, len(query))
		for n, synonyms := range query {
			sets[n].Weight = synonyms.Weight
			for term, weight := range synonyms.Terms {
				sets[n].Members = append(sets[n].Members, index.Member{Postings: x.Lookup(term), Weight: weight})
			}
		}
		hits += len(x.BM25(sets, 1.2, 0.75, top))
	}
	return hits
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
