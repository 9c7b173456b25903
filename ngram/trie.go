package ngram

import (
	"bytes"
	"io"

	"calque/internal/pack"
	"calque/internal/spill"
)

// trieWriter lays out reversed n-grams that come in sorted order, so each after its parent.
type trieWriter struct {
	vocabulary *Vocabulary
	orders     []*spill.Buffer
	sizes      [MaxOrder + 1]uint32
	path       []Word  // the last n-gram
	unseen     float32 // the logProb of a word that has no unigram
}

func newTrieWriter(vocabulary *Vocabulary, order int, space spill.Space) *trieWriter {
	t := &trieWriter{vocabulary: vocabulary}
	for range order {
		t.orders = append(t.orders, space.NewBuffer())
	}
	return t
}

// add appends an n-gram, after any of its ancestors that are missing.
func (t *trieWriter) add(reversed []Word, logProb, backoff float32) {
	t.fillUnigrams(reversed[0])
	last := len(reversed) - 1
	for depth := sharedLength(t.path, reversed); depth < last; depth++ {
		if depth == 0 {
			t.put(0, reversed[0], t.unseen, 0)
		} else {
			t.put(depth, reversed[depth], blank, 0)
		}
	}
	t.put(last, reversed[last], logProb, backoff)
	t.path = append(t.path[:0], reversed...)
}

func (t *trieWriter) fillUnigrams(below Word) {
	for t.sizes[0] < below {
		t.put(0, t.sizes[0], t.unseen, 0)
	}
}

func (t *trieWriter) put(depth int, word Word, logProb, backoff float32) {
	t.orders[depth].Write(pack.Bytes([]node{{word, logProb, backoff, t.sizes[depth+1]}}))
	t.sizes[depth]++
}

// finish writes the model, and reports any failure of the buffers.
func (t *trieWriter) finish(w io.Writer) error {
	t.fillUnigrams(Word(t.vocabulary.Len()))
	parts := []pack.Part{bytes.NewReader(t.vocabulary.Bytes())}
	for depth, level := range t.orders {
		t.put(depth, 0, 0, 0)
		parts = append(parts, level)
	}
	return pack.Write(w, parts...)
}

func (t *trieWriter) close() {
	for _, level := range t.orders {
		level.Close()
	}
}

func sharedLength(a, b []Word) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
