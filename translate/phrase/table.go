// The phrase table is its entries, in the order of their source phrases, and the offset of each.
// An entry is the source words, their count, and each translation: its words, a mask of linked source
// words for each, and its costs. A cost is a negative log-probability in one byte.

package phrase

import (
	"bytes"
	"encoding/binary"
	"sort"

	"calque/internal/spill"
	"calque/ngram"
)

// costStep is the difference between two costs that the table can tell apart.
const costStep = 1.0 / 8

// costs start with the features from targetGivenSource to lexicalSource.
type costs [storedCount + 1]byte

const (
	firstOrientation = lexicalSource + 1
	storedCount      = firstOrientation + 2*orientations // not a cost: the pair's count, up to 255
)

func quantise(cost float64) byte { return byte(max(0, min(cost/costStep+0.5, 255))) }

func cutNumber(record []byte) (uint64, []byte) {
	value, size := binary.Uvarint(record)
	return value, record[size:]
}

type tableWriter struct {
	entries, offsets *spill.Buffer
	pairs            int
}

// add appends an entry. The buffers report a failure when they are read.
func (w *tableWriter) add(entry []byte) {
	w.entries.Write(entry)
	w.offsets.Write(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), uint64(w.entries.Size())))
}

type table struct {
	entries []byte
	ends    []uint64
}

func (t *table) entry(n int) []byte {
	if n == 0 {
		return t.entries[:t.ends[0]]
	}
	return t.entries[t.ends[n-1]:t.ends[n]]
}

// find returns the count and the translations of a source phrase, and whether any phrase starts with it.
func (t *table) find(source []ngram.Word) (count uint64, translations []byte, goesOn bool) {
	key := spill.AppendKey(make([]byte, 0, 5*maxPhrase+1), source)
	n := sort.Search(len(t.ends), func(n int) bool { return bytes.Compare(t.entry(n), key) >= 0 })
	if n == len(t.ends) {
		return 0, nil, false
	}
	if rest, found := bytes.CutPrefix(t.entry(n), key); found {
		count, translations = cutNumber(rest)
		return count, translations, true
	}
	return 0, nil, bytes.HasPrefix(t.entry(n), key[:len(key)-1])
}

// cutTranslation returns the first of an entry's translations, and the rest of them.
func cutTranslation(translations []byte) (words []ngram.Word, links []byte, c costs, rest []byte) {
	words, rest = spill.CutKey(make([]ngram.Word, 0, 4), translations)
	links, rest = rest[:len(words):len(words)], rest[len(words):]
	return words, links, costs(rest), rest[len(c):]
}
