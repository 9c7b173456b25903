// Counting reads the text around each place of a stem, so it needs no hash table. No context
// crosses the end of a document, and so the counts of any shards of documents add up to those of
// the whole.
//
// A counts file is a sealed run of varints: the language, the stems with their frequencies, then
// each table's rows, as a length and (gap to the previous column, count) for each cell.

package lexicon

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"os"
	"slices"

	"calque/corpus"
	"calque/internal/files"
	"calque/internal/parallel"
	"calque/text"
)

// The tables of Counts. Distances are in content words.
const (
	windowTable = iota // content words within windowReach
	nearTable          // content words within nearReach, in the same sentence
	beforeTable        // the token before, whatever its kind
	afterTable         // the token after
	tableCount

	windowReach = 5
	nearReach   = 1
)

// These stand for any number and for the end of a sentence. No stem has a space.
const anyNumber, sentenceEdge = " number", " edge"

// Counts says how often each stem of one language occurs with each other.
type Counts struct {
	Language    string
	stems       []string
	frequencies []int                 // as a content word
	tables      [tableCount][][]tally // a row for each stem, by rising column
}

type tally struct{ column, count int32 }

// Count counts co-occurrences in a side, which may be any shard of a language's documents.
func Count(side *corpus.Side) *Counts { return newIndex(side).countContexts() }

// newCounts returns empty tables that number stems as the side does.
func (x *index) newCounts() *Counts {
	c := &Counts{Language: x.Language}
	for _, s := range x.Stems {
		c.stems, c.frequencies = append(c.stems, s.Text), append(c.frequencies, s.Count)
	}
	c.stems, c.frequencies = append(c.stems, anyNumber, sentenceEdge), append(c.frequencies, 0, 0)
	for t := range c.tables {
		c.tables[t] = make([][]tally, len(c.stems))
	}
	return c
}

func (x *index) countContexts() *Counts {
	c := x.newCounts()
	number, edge := int32(len(x.Stems)), int32(len(x.Stems)+1)
	columnOf := make([]int32, len(x.Forms))
	for id, form := range x.Forms {
		if columnOf[id] = form.Stem; form.Kind == text.Number {
			columnOf[id] = number
		}
	}
	scratch := parallel.PerWorker(func() (rows [tableCount]*rowCounter) {
		for t := range rows {
			rows[t] = newRowCounter(len(c.stems))
		}
		return rows
	})
	parallel.For(len(x.Stems), func(worker, stem int) {
		rows := scratch[worker]
		for _, place := range x.places[stem] {
			w := x.words[place]
			here, next := x.sentences[w.sentence], x.sentences[w.sentence+1]
			first := w.sentence - here.number
			from, to := x.sentences[first].word, x.sentences[int(first)+len(x.Texts[here.document].Sentences)].word
			for other := max(from, place-windowReach); other < min(to, place+windowReach+1); other++ {
				if other != place {
					rows[windowTable].add(x.words[other].stem, 1)
				}
			}
			for other := max(here.word, place-nearReach); other < min(next.word, place+nearReach+1); other++ {
				if other != place {
					rows[nearTable].add(x.words[other].stem, 1)
				}
			}
			for n, form := range x.neighbours(place, 1) {
				column := edge
				if form >= 0 {
					column = columnOf[form]
				}
				rows[beforeTable+n].add(column, 1)
			}
		}
		for t, row := range rows {
			c.tables[t][stem] = row.take()
		}
	})
	return c
}

// rowCounter sums one row. Two levels of bits mark its columns, which gives them in order at
// less cost than sorting.
type rowCounter struct {
	counts       []int32
	used, blocks []uint64
	size         int
}

func newRowCounter(columns int) *rowCounter {
	return &rowCounter{counts: make([]int32, columns), used: make([]uint64, columns/64+1), blocks: make([]uint64, columns/4096+1)}
}

func (r *rowCounter) add(column, count int32) {
	if r.counts[column] == 0 {
		r.used[column>>6] |= 1 << (column & 63)
		r.blocks[column>>12] |= 1 << (column >> 6 & 63)
		r.size++
	}
	r.counts[column] = int32(min(int64(r.counts[column])+int64(count), math.MaxInt32))
}

// take returns the row, and clears the counter.
func (r *rowCounter) take() []tally {
	if r.size == 0 {
		return nil
	}
	row := make([]tally, 0, r.size)
	for b := range r.blocks {
		for ; r.blocks[b] != 0; r.blocks[b] &= r.blocks[b] - 1 {
			u := b*64 + bits.TrailingZeros64(r.blocks[b])
			for ; r.used[u] != 0; r.used[u] &= r.used[u] - 1 {
				column := u*64 + bits.TrailingZeros64(r.used[u])
				row, r.counts[column] = append(row, tally{int32(column), r.counts[column]}), 0
			}
		}
	}
	r.size = 0
	return row
}

// Merge adds up the counts of shards. The result does not depend on their order.
func Merge(shards ...*Counts) (*Counts, error) {
	if len(shards) == 0 {
		return nil, errors.New("there are no counts to merge")
	}
	sum := &Counts{Language: shards[0].Language}
	for _, shard := range shards {
		if shard.Language != sum.Language {
			return nil, fmt.Errorf("counts of %s cannot be merged with counts of %s", shard.Language, sum.Language)
		}
		sum.stems = append(sum.stems, shard.stems...)
	}
	slices.Sort(sum.stems)
	sum.stems = slices.Clone(slices.Compact(sum.stems))
	sum.fill(shards)
	return sum, nil
}

// fill sets the frequencies and tables to the shards' sums. It reports whether c has all their stems.
func (c *Counts) fill(shards []*Counts) bool {
	ids := make(map[string]int32, len(c.stems))
	for id, stem := range c.stems {
		ids[stem] = int32(id)
	}
	type origin struct{ shard, row int }
	origins, renumbered := make([][]origin, len(c.stems)), make([][]int32, len(shards))
	c.frequencies = make([]int, len(c.stems))
	for n, shard := range shards {
		for row, stem := range shard.stems {
			id, found := ids[stem]
			if !found {
				return false
			}
			renumbered[n], origins[id] = append(renumbered[n], id), append(origins[id], origin{n, row})
			c.frequencies[id] += shard.frequencies[row]
		}
	}
	scratch := parallel.PerWorker(func() *rowCounter { return newRowCounter(len(c.stems)) })
	for t := range c.tables {
		c.tables[t] = make([][]tally, len(c.stems))
		parallel.For(len(c.stems), func(worker, id int) {
			for _, o := range origins[id] {
				for _, cell := range shards[o.shard].tables[t][o.row] {
					scratch[worker].add(renumbered[o.shard][cell.column], cell.count)
				}
			}
			c.tables[t][id] = scratch[worker].take()
		})
	}
	return true
}

// useCounts keeps counts that were made elsewhere, numbered as the side's stems are.
func (x *index) useCounts(given *Counts) error {
	if given == nil {
		return nil
	}
	x.counts = x.newCounts()
	if want := x.counts.frequencies; !x.counts.fill([]*Counts{given}) || !slices.Equal(x.counts.frequencies, want) {
		return fmt.Errorf("the counts for %s were made from other documents than these; count these again, or leave the counts out", x.Language)
	}
	return nil
}

// takeCounts returns the side's counts. They are large, so it keeps no hold of them.
func (x *index) takeCounts() *Counts {
	if given := x.counts; given != nil {
		x.counts = nil
		return given
	}
	return x.countContexts()
}

// MarshalBinary returns the payload of a counts file.
func (c *Counts) MarshalBinary() ([]byte, error) {
	var out []byte
	number := func(n int) { out = binary.AppendUvarint(out, uint64(n)) }
	letters := func(s string) {
		number(len(s))
		out = append(out, s...)
	}
	letters(c.Language)
	number(len(c.stems))
	for id, stem := range c.stems {
		letters(stem)
		number(c.frequencies[id])
	}
	for _, table := range c.tables {
		for _, row := range table {
			number(len(row))
			next := int32(0)
			for _, cell := range row {
				number(int(cell.column - next))
				number(int(cell.count - 1))
				next = cell.column + 1
			}
		}
	}
	return out, nil
}

// UnmarshalBinary is the inverse of MarshalBinary.
func (c *Counts) UnmarshalBinary(in []byte) error {
	damaged := false
	below := func(limit int) int {
		n, size := binary.Uvarint(in)
		if damaged = damaged || size <= 0 || n >= uint64(max(0, limit)); damaged {
			return 0
		}
		in = in[size:]
		return int(n)
	}
	letters := func() string {
		length := below(len(in))
		if damaged = damaged || length > len(in); damaged {
			return ""
		}
		s := string(in[:length])
		in = in[length:]
		return s
	}
	*c = Counts{Language: letters()}
	for range below(len(in)) {
		c.stems, c.frequencies = append(c.stems, letters()), append(c.frequencies, below(math.MaxInt))
	}
	for t := range c.tables {
		c.tables[t] = make([][]tally, len(c.stems))
		for id := range c.stems {
			row, next := make([]tally, below(len(in))), 0
			for n := range row {
				next += below(len(c.stems)-next) + 1
				row[n] = tally{int32(next - 1), int32(below(math.MaxInt32) + 1)}
			}
			c.tables[t][id] = row
		}
	}
	if damaged || len(in) > 0 {
		return errors.New("the counts are damaged")
	}
	return nil
}

var countsSeal = files.Seal{Kind: "counts", Version: 1, Remedy: "count the documents again"}

// Save writes a counts file.
func (c *Counts) Save(path string) error {
	return countsSeal.Write(path, func(w io.Writer) error {
		payload, err := c.MarshalBinary()
		if err == nil {
			_, err = w.Write(payload)
		}
		return err
	})
}

// LoadCounts reads a counts file.
func LoadCounts(path string) (*Counts, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, files.Explain(path, err)
	}
	payload, err := countsSeal.Payload(path, content)
	if err != nil {
		return nil, err
	}
	c := new(Counts)
	if err := c.UnmarshalBinary(payload); err != nil {
		return nil, files.Place{Path: path}.Errorf(countsSeal.Remedy, "%v", err)
	}
	return c, nil
}
