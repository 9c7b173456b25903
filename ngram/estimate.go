// Estimation is three sorts, so that only the vocabulary need fit in memory (Heafield et al. 2013).
//
//  1. Sorted by their ends, the longest n-grams give the adjusted count a of every shorter one: the
//     number of distinct words seen before it. How many have a = 1 to 4 fixes the discounts D.
//  2. Sorted by context h, they give u(w|h) = (a(hw) - D) / Σ a(h·), and the mass γ(h) that is left.
//  3. Sorted by their ends again, each follows its own suffix: p(w|h) = u(w|h) + γ(h) p(w|h minus its first).

package ngram

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"calque/internal/spill"
)

// never is the log-probability that ARPA files give to <s>.
const never = -99

// Train returns a model of the sentences, working in memory. It panics unless the order is from 1
// to MaxOrder.
func Train(sentences [][]string, order int) *Model {
	vocabulary := NewVocabulary()
	counter := NewCounter(order, "", 0)
	var ids []Word
	for _, sentence := range sentences {
		ids = ids[:0]
		for _, token := range sentence {
			ids = append(ids, vocabulary.Add(token))
		}
		counter.Add(ids)
	}
	var stored bytes.Buffer
	err := counter.Estimate(context.Background(), vocabulary, &stored)
	model, malformed := FromBytes(stored.Bytes())
	if err = cmp.Or(err, malformed); err != nil {
		panic(err) // nothing in memory can fail
	}
	return model
}

// Counter gathers the n-grams of a corpus of any size.
type Counter struct {
	order    int
	space    spill.Space
	longest  *spill.Sorter
	reversed []Word
	record   []byte
}

// NewCounter returns a counter that holds about memory bytes, and spills the rest to scratch files
// in dir. 0 is no limit. It panics unless the order is from 1 to MaxOrder.
func NewCounter(order int, dir string, memory int64) *Counter {
	if order < 1 || order > MaxOrder {
		panic(fmt.Sprintf("ngram: order %d is not from 1 to %d", order, MaxOrder))
	}
	space := spill.Space{Dir: dir, Memory: memory}.Share(2) // one sorter drains as the next fills
	return &Counter{order: order, space: space, longest: space.NewSorter()}
}

// Add counts a sentence, which has neither Begin nor End.
func (c *Counter) Add(sentence []Word) {
	c.reversed = append(c.reversed[:0], End)
	for _, word := range slices.Backward(sentence) {
		c.reversed = append(c.reversed, ordinary(word))
	}
	c.reversed = append(c.reversed, Begin)
	for start := range len(sentence) + 1 {
		c.record = spill.AppendKey(c.record[:0], c.reversed[start:min(start+c.order, len(c.reversed))])
		c.longest.Add(c.record)
	}
}

// Close frees the files of a counter whose Estimate will not be called.
func (c *Counter) Close() { c.longest.Close() }

// Estimate empties the counter, and writes the model in the form that FromBytes reads.
func (c *Counter) Estimate(ctx context.Context, vocabulary *Vocabulary, w io.Writer) error {
	byContext, bySuffix, backoffs := c.space.NewSorter(), c.space.NewSorter(), c.space.NewBuffer()
	defer byContext.Close()
	defer bySuffix.Close()
	defer backoffs.Close()
	discounts, err := c.adjust(ctx, byContext)
	if err != nil {
		return err
	}
	if err := discount(ctx, byContext, discounts, bySuffix, backoffs); err != nil {
		return err
	}
	trie := newTrieWriter(vocabulary, c.order, c.space)
	defer trie.close()
	if err := interpolate(ctx, bySuffix, backoffs, trie); err != nil {
		return err
	}
	return trie.finish(w)
}

// Discounts are what is taken from a count of 1, of 2, and of 3 or more.
type Discounts [3]float64

// Of returns the discount of a count above zero.
func (d *Discounts) Of(count uint64) float64 { return d[min(count, 3)-1] }

// CountsOfCounts holds how many events were seen once, twice, three and four times.
type CountsOfCounts [4]float64

// Add notes an event that was seen count times.
func (n *CountsOfCounts) Add(count uint64) {
	if count <= 4 {
		n[count-1]++
	}
}

// Discounts returns Chen and Goodman's estimates, or fixed ones if the data are too few or too regular.
func (n *CountsOfCounts) Discounts() (d Discounts) {
	y := n[0] / (n[0] + 2*n[1])
	for k := range d {
		count := float64(k + 1)
		if d[k] = count - (count+1)*y*n[k+1]/n[k]; !(d[k] > 0 && d[k] < count) {
			return Discounts{0.5, 1, 1.5}
		}
	}
	return d
}

// adjust adds to out a record for each n-gram: its reversed context, its last word and its adjusted count.
func (c *Counter) adjust(ctx context.Context, out *spill.Sorter) (discounts [MaxOrder]Discounts, err error) {
	var (
		gram, previous []Word
		counts         [MaxOrder]uint64 // of each suffix of previous
		statistics     [MaxOrder]CountsOfCounts
	)
	closeFrom := func(shared int) {
		for depth := shared; depth < len(previous); depth++ {
			statistics[depth].Add(counts[depth])
			c.record = spill.AppendKey(spill.AppendKey(c.record[:0], previous[1:depth+1]), previous[:1])
			c.record = binary.AppendUvarint(c.record, counts[depth])
			out.Add(c.record)
		}
	}
	err = c.longest.Drain(ctx, func(record []byte, count uint64) {
		gram, _ = spill.CutKey(gram[:0], record)
		shared := sharedLength(previous, gram)
		closeFrom(shared)
		if shared > 0 {
			counts[shared-1]++
		}
		for depth := shared; depth < len(gram); depth++ {
			counts[depth] = 1
		}
		counts[len(gram)-1] = count
		gram, previous = previous, gram
	})
	closeFrom(0)
	for depth := range discounts {
		discounts[depth] = statistics[depth].Discounts()
	}
	return discounts, err
}

// discount adds to out each reversed n-gram with u and γ. It writes each context's γ to backoffs
// too, where they fall in the order in which interpolate meets the contexts as n-grams.
func discount(ctx context.Context, in *spill.Sorter, discounts [MaxOrder]Discounts, out *spill.Sorter, backoffs io.Writer) error {
	var (
		history, next, words, gram []Word
		counts                     []uint64
		encoded                    []byte
	)
	closeContext := func() {
		if len(words) == 0 {
			return
		}
		d := &discounts[len(history)]
		var total, taken float64
		for _, count := range counts {
			total, taken = total+float64(count), taken+d.Of(count)
		}
		gram = append(append(gram[:0], 0), history...)
		for n, word := range words {
			gram[0] = word
			encoded = appendFloats(spill.AppendKey(encoded[:0], gram), float32((float64(counts[n])-d.Of(counts[n]))/total), float32(taken/total))
			out.Add(encoded)
		}
		if len(history) > 0 {
			backoffs.Write(encoded[len(encoded)-4:])
		}
		words, counts = words[:0], counts[:0]
	}
	err := in.Drain(ctx, func(record []byte, _ uint64) {
		if next, record = spill.CutKey(next[:0], record); !slices.Equal(next, history) {
			closeContext()
			history, next = next, history
		}
		words, record = spill.CutKey(words, record)
		count, _ := binary.Uvarint(record)
		counts = append(counts, count)
	})
	closeContext()
	return err
}

func interpolate(ctx context.Context, in *spill.Sorter, backoffs *spill.Buffer, trie *trieWriter) error {
	reader, failure := backoffs.Reader()
	if failure != nil {
		return failure
	}
	var (
		gram   []Word
		stored [4]byte
		lower  = [MaxOrder + 1]float64{1 / float64(trie.vocabulary.Len()-1)} // p of each suffix, from the empty one
	)
	trie.unseen = log10(lower[0])
	in.Add(appendFloats(spill.AppendKey(nil, []Word{Begin}), 0, 0))
	var begin func() // <s> waits for the first other unigram, which tells what an unseen word is worth
	err := in.Drain(ctx, func(record []byte, _ uint64) {
		gram, record = spill.CutKey(gram[:0], record)
		var backoff float32
		if len(gram) < len(trie.orders) && gram[0] != End && backoffs.Size() > 0 {
			_, err := io.ReadFull(reader, stored[:])
			failure, backoff = cmp.Or(failure, err), log10(float64(floatAt(stored[:], 0)))
		}
		if gram[0] == Begin {
			begin = func() { trie.add([]Word{Begin}, never, backoff) }
			return
		}
		fromLower := float64(floatAt(record, 1)) * lower[len(gram)-1]
		if begin != nil {
			trie.unseen = log10(fromLower)
			begin()
			begin = nil
		}
		lower[len(gram)] = float64(floatAt(record, 0)) + fromLower
		trie.add(gram, min(0, log10(lower[len(gram)])), backoff)
	})
	return cmp.Or(err, failure)
}

func log10(p float64) float32 { return float32(math.Log10(p)) }

func appendFloats(record []byte, a, b float32) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(record, math.Float32bits(a)), math.Float32bits(b))
}

func floatAt(record []byte, index int) float32 {
	return math.Float32frombits(binary.BigEndian.Uint32(record[4*index:]))
}
