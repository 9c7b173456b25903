// Package phrase is a phrase-based statistical translator (Koehn, Och and Marcu 2003), trained from
// a bitext of any two languages.
//
// A model is a folder with one sealed file, so that it is replaced in one step. The payload is a pack
// of the parts that are listed below, and is memory-mapped.
package phrase

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"

	"calque/internal/files"
	"calque/internal/pack"
	"calque/ngram"
	"calque/text/morph"
)

const modelFile = "phrase.model"

var seal = files.Seal{Kind: "phrases", Version: 1, Remedy: "train it again with calque smt train"}

const (
	headerPart     = iota // JSON
	sourcePart            // the source vocabulary
	entriesPart           // the table
	offsetsPart           // where each of its entries ends
	wordModelPart         // with the target vocabulary
	classModelPart        // the language model over classes
	classesPart           // the class of each target word
	rolesPart             // the role of each source word
	swapsPart             // the weights of the swap model
	lexiconPart           // the dictionaries that training was given
	partCount
)

type header struct {
	From, To string
	Content  string // a hash of the other parts
	Weights  vector
	Touching map[string][2]bool // whether each mark touches the word before it, and the one after
	Linkers  []linker
}

type model struct {
	header
	from, to *morph.Language
	source   *ngram.Vocabulary
	table    table
	// languageModels are over words and over classes, like the features from wordModel on.
	languageModels [2]*ngram.Model
	target         *ngram.Vocabulary
	classes        []ngram.Word
	spelledClasses func() map[string]ngram.Word // built when a word is first unknown
	swaps          swapModel
	lexicon        *lexicon
}

// IsModel reports whether a folder holds a phrase-based model, sound or not.
func IsModel(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, modelFile))
	return dir != "" && err == nil && !info.IsDir()
}

// newModel uses the parts in place. It leaves the lexicon to the caller.
func newModel(parts [][]byte) (m *model, err error) {
	m = new(model)
	if len(parts) != partCount || json.Unmarshal(parts[headerPart], &m.header) != nil {
		return nil, pack.ErrMalformed
	}
	if m.source, err = ngram.VocabularyFromBytes(parts[sourcePart]); err != nil {
		return nil, err
	}
	for n := range m.languageModels {
		if m.languageModels[n], err = ngram.FromBytes(parts[wordModelPart+n]); err != nil {
			return nil, err
		}
	}
	m.from, m.to, m.target = morph.For(m.From), morph.For(m.To), m.languageModels[0].Vocabulary
	m.table = table{parts[entriesPart], pack.View[uint64](parts[offsetsPart])}
	m.classes = pack.View[ngram.Word](parts[classesPart])
	m.spelledClasses = sync.OnceValue(m.classesBySpelling)
	m.swaps = swapModel{m.source, parts[rolesPart], pack.View[float32](parts[swapsPart])}
	if len(m.classes) != m.target.Len() || len(m.swaps.roles) != m.source.Len() || len(m.swaps.weights) == 0 {
		return nil, pack.ErrMalformed
	}
	return m, nil
}
