// Package ngram is a language model with interpolated modified Kneser-Ney smoothing (Chen and
// Goodman 1998). It reads and writes ARPA files. Probabilities are base 10 logarithms, as there.
//
// A model is a trie of reversed n-grams, one sorted array an order: a word's children are the words
// that were seen before it. A query walks back through the history as far as it matches, and adds
// the back-off weights of the longer contexts, which the State carries from the query before.
package ngram

import (
	"io"

	"calque/internal/files"
	"calque/internal/pack"
)

// MaxOrder is the longest n-gram.
const MaxOrder = 6

var seal = files.Seal{Kind: "ngram", Version: 1, Remedy: "train the language model again"}

// node is one n-gram. Each order ends with a spare node, which closes the last list of children.
type node struct {
	word     Word    // its first
	logProb  float32 // or blank
	backoff  float32
	children uint32 // where they start in the next order
}

// blank is the logProb of an n-gram that a pruned model lacks, but that leads to longer ones.
const blank = 1

// Model is safe for concurrent use.
type Model struct {
	*Vocabulary
	orders  [][]node // the unigrams are indexed by Word
	stored  []byte
	release func() error
}

// State is the part of a history that can affect the next word. The zero State is no history.
// States that are equal give equal scores from then on.
type State struct {
	words    [MaxOrder - 1]Word // the latest first
	backoffs [MaxOrder - 1]float32
	length   uint32
}

// Hash is equal for equal states.
func (s *State) Hash() uint64 {
	hash := uint64(s.length)
	for _, word := range s.words[:s.length] {
		hash = (hash ^ hash>>29 ^ uint64(word)<<3) * 0x9e3779b97f4a7c15
	}
	return hash
}

// Start returns the state at the start of a sentence.
func (m *Model) Start() (state State) {
	m.Advance(&state, Begin)
	return state
}

// Next returns the log-probability of a word, and the state after it.
func (m *Model) Next(state State, word Word) (float32, State) {
	logProb := m.Advance(&state, word)
	return logProb, state
}

// Advance is Next in place.
func (m *Model) Advance(state *State, word Word) float32 {
	if int(word) >= len(m.orders[0])-1 {
		word = Unknown
	}
	var next State
	level, at := m.orders[0], word
	logProb, used := level[at].logProb, uint32(0) // and how many words of history it has used
	for depth := uint32(0); int(depth) < len(m.orders)-1; depth++ {
		next.words[depth], next.backoffs[depth], next.length = level[at].word, level[at].backoff, depth+1
		if depth == state.length {
			break
		}
		low, high, wanted := level[at].children, level[at+1].children, state.words[depth]
		if low == high {
			break
		}
		level = m.orders[depth+1]
		for size := high - low; size > 1; {
			half := size / 2
			// All ones if the middle word is not past the wanted one: a branch here would be unpredictable.
			low += half & uint32((int64(level[low+half].word)-int64(wanted)-1)>>63)
			size -= half
		}
		if at = low; level[at].word != wanted {
			break
		}
		if level[at].logProb != blank {
			logProb, used = level[at].logProb, depth+1
		}
	}
	for ; used < state.length; used++ {
		logProb += state.backoffs[used]
	}
	*state = next
	return logProb
}

// Score returns the log-probability of a whole sentence, its end included.
func (m *Model) Score(sentence []string) float64 {
	state, total := m.Start(), 0.0
	for _, token := range sentence {
		total += float64(m.Advance(&state, ordinary(m.ID(token))))
	}
	return total + float64(m.Advance(&state, End))
}

// ordinary keeps a token that is spelled <s> or </s> from acting as one.
func ordinary(word Word) Word {
	if word <= End {
		return Unknown
	}
	return word
}

// FromBytes returns the model that Counter.Estimate wrote. It uses the bytes in place.
func FromBytes(stored []byte) (*Model, error) {
	parts, err := pack.Split(stored)
	if err != nil || len(parts) < 2 || len(parts) > 1+MaxOrder {
		return nil, pack.ErrMalformed
	}
	m := &Model{stored: stored}
	if m.Vocabulary, err = VocabularyFromBytes(parts[0]); err != nil {
		return nil, err
	}
	wanted := m.Len()
	for _, part := range parts[1:] {
		level := pack.View[node](part)
		if len(level) != wanted+1 {
			return nil, pack.ErrMalformed
		}
		m.orders, wanted = append(m.orders, level), int(level[wanted].children)
	}
	return m, nil
}

// Save writes the binary form, which Open reads.
func (m *Model) Save(path string) error {
	return seal.Write(path, func(w io.Writer) error {
		_, err := w.Write(m.stored)
		return err
	})
}

// Open memory-maps a saved model. The caller must close it.
func Open(path string) (m *Model, err error) {
	release, err := pack.Map(seal, path, func(payload []byte) (err error) {
		m, err = FromBytes(payload)
		return err
	})
	if err != nil {
		return nil, err
	}
	m.release = release
	return m, nil
}

// Close releases the file of a model that Open returned.
func (m *Model) Close() error {
	if m.release == nil {
		return nil
	}
	return m.release()
}
