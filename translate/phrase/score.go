// Scoring is two passes over sorted records. In the order of targets, a pair's occurrences are summed
// and get their target's count. In the order of sources, they get their source's, and the best few
// are kept. Counts are discounted as in Kneser-Ney smoothing (Foster, Kuhn and Johnson 2006).

package phrase

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"calque/internal/spill"
	"calque/ngram"
)

const (
	// storedOptions is how many translations of one source phrase the table keeps.
	storedOptions = 40
	// orientationPrior is how many occurrences the overall share of each orientation counts for.
	orientationPrior = 2
)

// pairCounts is the sum of a phrase pair's occurrences.
type pairCounts struct {
	orientations [2 * orientations]uint64 // to the phrase before, then to the one after
	lexical      [2]uint64                // quantised costs: their sum, and after the first pass their mean
}

func (p *pairCounts) count() uint64 {
	return p.orientations[monotone] + p.orientations[swapped] + p.orientations[apart]
}

// scorer turns occurrences into a table.
type scorer struct {
	sourceDigits, targetDigits []string // of each word, with a mark for the stand-in of numbers
	statistics                 ngram.CountsOfCounts
	all                        pairCounts
	words                      []ngram.Word
}

func newScorer(source, target *ngram.Vocabulary) *scorer {
	digits := func(v *ngram.Vocabulary) []string {
		all := make([]string, v.Len())
		for id := range all {
			all[id] = digitsOf(v.Text(ngram.Word(id)))
		}
		if id := v.ID(number); id != ngram.Unknown {
			all[id] = number
		}
		return all
	}
	return &scorer{sourceDigits: digits(source), targetDigits: digits(target)}
}

// cutKey parts a record after its first list of words, which it leaves in s.words.
func (s *scorer) cutKey(record []byte) (key, rest []byte) {
	s.words, rest = spill.CutKey(s.words[:0], record)
	return record[:len(record)-len(rest)], rest
}

// keepsDigits reports whether a pair has the same digits on both sides, and one number at most.
func (s *scorer) keepsDigits(source, target []byte) bool {
	join := func(key []byte, digits []string) (joined string) {
		s.cutKey(key)
		for _, word := range s.words {
			joined += digits[word]
		}
		return joined
	}
	digits := join(source, s.sourceDigits)
	return digits == join(target, s.targetDigits) && strings.Count(digits, number) <= 1
}

// sumByTarget adds to out a record for each distinct pair: source, target, its commonest links, its
// counts and its target's count.
func (s *scorer) sumByTarget(ctx context.Context, in, out *spill.Sorter) error {
	var (
		target, source, links, bestLinks, encoded []byte
		linksCount, bestCount, targetCount        uint64
		pair                                      pairCounts
		waiting                                   []byte // the records of this target, each after its length
	)
	closePair := func() {
		count := pair.count()
		if targetCount += count; count > 0 && s.keepsDigits(source, target) {
			s.statistics.Add(count)
			encoded = append(append(append(encoded[:0], source...), target...), bestLinks...)
			encoded = append(encoded, byte(pair.lexical[0]/count), byte(pair.lexical[1]/count))
			for n, seen := range pair.orientations {
				encoded = binary.AppendUvarint(encoded, seen)
				s.all.orientations[n] += seen
			}
			waiting = append(append(waiting, byte(len(encoded))), encoded...)
		}
		pair, links, bestCount = pairCounts{}, links[:0], 0
	}
	closeTarget := func() {
		eachRecord(waiting, func(record []byte) {
			encoded = binary.AppendUvarint(append(encoded[:0], record...), targetCount)
			out.Add(encoded)
		})
		waiting, targetCount = waiting[:0], 0
	}
	err := in.Drain(ctx, func(record []byte, count uint64) {
		newTarget, rest := s.cutKey(record)
		newSource, rest := s.cutKey(rest)
		if sameTarget := bytes.Equal(newTarget, target); !sameTarget || !bytes.Equal(newSource, source) {
			if closePair(); !sameTarget {
				closeTarget()
			}
			target, source = append(target[:0], newTarget...), append(source[:0], newSource...)
		}
		newLinks, tail := rest[:len(rest)-4], rest[len(rest)-4:]
		if !bytes.Equal(newLinks, links) {
			links, linksCount = append(links[:0], newLinks...), 0
		}
		if linksCount += count; linksCount > bestCount {
			bestLinks, bestCount = append(bestLinks[:0], links...), linksCount
		}
		pair.lexical[0] += count * uint64(tail[0])
		pair.lexical[1] += count * uint64(tail[1])
		pair.orientations[tail[2]] += count
		pair.orientations[orientations+tail[3]] += count
	})
	closePair()
	closeTarget()
	return err
}

// eachRecord visits records that each follow their length in one byte.
func eachRecord(records []byte, visit func([]byte)) {
	for len(records) > 0 {
		end := 1 + int(records[0])
		visit(records[1:end])
		records = records[end:]
	}
}

// sumBySource writes each source phrase with its best translations.
func (s *scorer) sumBySource(ctx context.Context, in *spill.Sorter, out *tableWriter) error {
	type translation struct {
		start, end int // of its words and links, in held
		pairCounts
		targetCount uint64
		costs       costs
	}
	var (
		source, held, encoded []byte
		group                 []translation
		sourceCount           uint64
		discounts             = s.statistics.Discounts()
	)
	closeSource := func() {
		if len(group) == 0 {
			return
		}
		for n := range group {
			t := &group[n]
			count := t.count()
			discounted := float64(count) - discounts.Of(count)
			t.costs[targetGivenSource] = quantise(math.Log(float64(sourceCount) / discounted))
			t.costs[sourceGivenTarget] = quantise(math.Log(float64(t.targetCount) / discounted))
			t.costs[lexicalTarget], t.costs[lexicalSource] = byte(t.lexical[0]), byte(t.lexical[1])
			for o, seen := range t.orientations {
				share := float64(s.all.orientations[o]+1) / float64(s.all.count()+orientations)
				t.costs[firstOrientation+o] = quantise(math.Log(float64(count+orientationPrior) / (float64(seen) + orientationPrior*share)))
			}
			t.costs[storedCount] = byte(min(count, math.MaxUint8))
		}
		rank := func(c *costs) int {
			return 4*int(c[targetGivenSource]) + int(c[sourceGivenTarget]) + int(c[lexicalTarget]) + int(c[lexicalSource])
		}
		slices.SortFunc(group, func(a, b translation) int { return cmp.Or(rank(&a.costs)-rank(&b.costs), a.start-b.start) })
		encoded = binary.AppendUvarint(append(encoded[:0], source...), sourceCount)
		for _, t := range group[:min(len(group), storedOptions)] {
			encoded = append(append(encoded, held[t.start:t.end]...), t.costs[:]...)
			out.pairs++
		}
		out.add(encoded)
		group, held, sourceCount = group[:0], held[:0], 0
	}
	err := in.Drain(ctx, func(record []byte, _ uint64) {
		newSource, rest := s.cutKey(record)
		if !bytes.Equal(newSource, source) {
			closeSource()
			source = append(source[:0], newSource...)
		}
		target, _ := s.cutKey(rest)
		size := len(target) + len(s.words)
		t := translation{start: len(held), end: len(held) + size}
		held, t.lexical, rest = append(held, rest[:size]...), [2]uint64{uint64(rest[size]), uint64(rest[size+1])}, rest[size+2:]
		for o := range t.orientations {
			t.orientations[o], rest = cutNumber(rest)
		}
		t.targetCount, _ = cutNumber(rest)
		group, sourceCount = append(group, t), sourceCount+t.count()
	})
	closeSource()
	return err
}
