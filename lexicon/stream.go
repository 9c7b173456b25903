package lexicon

import (
	"slices"

	"calque/corpus"
	"calque/documents"
)

const (
	// batchBytes of text are analysed and counted at once.
	batchBytes = 64 << 20
	// mostHeld counts of batches wait to be merged, since each merge copies the sum so far.
	mostHeld = 6
)

// CountStream counts documents that need not fit in memory. The result is as Merge gives it, so it is
// the same however the documents are cut or ordered.
func CountStream(docs documents.Stream, language string) (*Counts, error) {
	var held []*Counts
	var batch []documents.Document
	size := 0
	err := docs(func(d documents.Document) error {
		if size >= batchBytes {
			held, batch, size = append(held, Count(corpus.Analyze(batch, language))), nil, 0
		}
		if batch, size = append(batch, d), size+len(d.Text); len(held) < mostHeld {
			return nil
		}
		sum, err := Merge(held...)
		held = []*Counts{sum}
		return err
	})
	if err != nil {
		return nil, err
	}
	return Merge(append(held, Count(corpus.Analyze(batch, language)))...)
}

// IsEmpty reports whether no content word was counted.
func (c *Counts) IsEmpty() bool {
	return !slices.ContainsFunc(c.frequencies, func(frequency int) bool { return frequency > 0 })
}
