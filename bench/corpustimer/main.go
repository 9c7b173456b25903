//go:build unix

// Command corpustimer is Calque's side of the pair scoring test in bench/corpus.py.
//
//	corpustimer SOURCE TARGET DICTIONARY
//
// It prints one JSON object: the time that scoring every English and French pair takes, the sum of the
// scores, and the stems and links that they come from, so that the peer starts from the same numbers.
package main

import (
	"encoding/json"
	"log"
	"math"
	"os"
	"syscall"
	"time"

	"calque/corpus"
)

// repeats is how many runs the best is taken from, as for the peer. The first pays for fresh memory.
const repeats = 3

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: corpustimer SOURCE TARGET DICTIONARY")
	}
	c, err := corpus.Load(corpus.Paths{From: "en", To: "fr", Source: os.Args[1:2], Target: os.Args[2:3], Dictionaries: os.Args[3:]})
	if err != nil {
		log.Fatal(err)
	}
	c.WordsOf(c.All()) // counts each document's stems, which the peer is given
	wall, cpu, sum := math.Inf(1), math.Inf(1), 0
	for range repeats {
		start, startCPU := time.Now(), cpuSeconds()
		scores, err := c.ScorePairs(c.All())
		if err != nil {
			log.Fatal(err)
		}
		wall, cpu, sum = min(wall, time.Since(start).Seconds()), min(cpu, cpuSeconds()-startCPU), 0
		for row := range c.Source.Texts {
			for column := range c.Target.Texts {
				sum += int(scores.At(row, column))
			}
		}
		scores.Close()
	}
	result := map[string]any{"wall": wall, "cpu": cpu}
	result["sum"], result["links"] = sum, c.Forward.To
	result["source"], result["source_known"] = contentStems(c.Source), c.Forward.Known
	result["target"], result["target_known"] = contentStems(c.Target), c.Backward.Known
	if err := json.NewEncoder(os.Stdout).Encode(result); err != nil {
		log.Fatal(err)
	}
}

func contentStems(side *corpus.Side) [][]int32 {
	stems := make([][]int32, len(side.Texts))
	for d, text := range side.Texts {
		for _, id := range text.Tokens {
			if form := &side.Forms[id]; form.IsContent() {
				stems[d] = append(stems[d], form.Stem)
			}
		}
	}
	return stems
}

func cpuSeconds() float64 {
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		log.Fatal(err)
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano()).Seconds()
}
