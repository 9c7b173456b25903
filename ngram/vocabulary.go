package ngram

import (
	"encoding/binary"
	"strings"

	"calque/internal/pack"
)

// Word is a word's number in a Vocabulary.
type Word = uint32

// The words of every vocabulary.
const (
	Unknown Word = iota // <unk>
	Begin               // <s>
	End                 // </s>
)

// Vocabulary numbers words in the order in which they were added.
type Vocabulary struct {
	ids   map[string]Word
	words []string
}

// NewVocabulary returns a vocabulary of Unknown, Begin and End.
func NewVocabulary() *Vocabulary {
	v := &Vocabulary{ids: map[string]Word{}}
	for _, word := range []string{"<unk>", "<s>", "</s>"} {
		v.Add(word)
	}
	return v
}

// Add returns a word's number, giving it one if it is new.
func (v *Vocabulary) Add(word string) Word {
	id, known := v.ids[word]
	if !known {
		id, word = Word(len(v.words)), strings.Clone(word)
		v.ids[word], v.words = id, append(v.words, word)
	}
	return id
}

// ID returns a word's number, or Unknown.
func (v *Vocabulary) ID(word string) Word { return v.ids[word] }

// Text returns the word that has a number.
func (v *Vocabulary) Text(id Word) string { return v.words[id] }

// Len is the number of words.
func (v *Vocabulary) Len() int { return len(v.words) }

// Bytes returns the stored form: each word after its length.
func (v *Vocabulary) Bytes() []byte {
	var stored []byte
	for _, word := range v.words {
		stored = append(binary.AppendUvarint(stored, uint64(len(word))), word...)
	}
	return stored
}

// VocabularyFromBytes is the reverse of Vocabulary.Bytes.
func VocabularyFromBytes(stored []byte) (*Vocabulary, error) {
	v, all := new(Vocabulary), string(stored)
	for at := 0; at < len(all); {
		size, used := binary.Uvarint(stored[at:])
		if at += used; used <= 0 || size > uint64(len(all)-at) {
			return nil, pack.ErrMalformed
		}
		v.words, at = append(v.words, all[at:at+int(size)]), at+int(size)
	}
	if len(v.words) <= int(End) {
		return nil, pack.ErrMalformed
	}
	v.ids = make(map[string]Word, len(v.words))
	for id, word := range v.words {
		v.ids[word] = Word(id)
	}
	return v, nil
}
