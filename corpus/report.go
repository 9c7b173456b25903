package corpus

import (
	"fmt"
	"io"
	"slices"

	"calque/documents"
	"calque/internal/files"
)

// reportedWords is how many unmatched and unknown words a report lists, a side.
const reportedWords = 15

// Report says what improving a corpus did. A pair of numbers is the source's, then the target's.
type Report struct {
	Method Method `json:"method"`
	Before Score  `json:"before"`
	After  Score  `json:"after"`
	// RandomM is the M of as many words drawn at random from the base and the candidates.
	RandomM        float64      `json:"random_m"`
	VocabularyKept float64      `json:"vocabulary_kept"`
	Kept           [2]int       `json:"kept"`
	Added          [2]int       `json:"added"`
	AddedWords     int          `json:"added_words"`
	Pool           [2]PoolCount `json:"pool"`
	Topics         []Group      `json:"topics"`
	LeftOut        Group        `json:"left_out"`

	choice    Choice
	topicTree *branch
	chosen    [2][]documents.Document
	leftOut   [2][]documents.Document
}

// Report measures and describes a choice. pool is what ReadPool counted.
func (c *Candidates) Report(choice Choice, pool [2]PoolCount) (*Report, error) {
	chosen := choice.Documents()
	r := &Report{
		Method: choice.Method, Before: c.Score(c.Base, reportedWords), After: c.Score(chosen, reportedWords),
		VocabularyKept: c.VocabularyKept(chosen), AddedWords: c.WordsOf(choice.Added), Pool: pool, choice: choice,
	}
	r.RandomM = c.RandomDocumentsM(r.After)
	var leftOut Selection
	for _, h := range halves {
		leftOut[h] = without(c.Base[h], choice.Kept[h])
		r.Kept[h], r.Added[h] = len(choice.Kept[h]), len(choice.Added[h])
		r.chosen[h], r.leftOut[h] = withDistinctIDs(c.Side(h).Pick(chosen[h])), c.Side(h).Pick(leftOut[h])
	}
	r.LeftOut = c.describe([]Selection{leftOut}, c.Base)[0]
	var err error
	r.Topics, r.topicTree, err = c.topics(chosen)
	return r, err
}

// HasPool reports whether there were outside documents to choose from.
func (r *Report) HasPool() bool { return r.Pool != [2]PoolCount{} }

// withDistinctIDs marks an id that came before, as ids of different files can.
func withDistinctIDs(docs []documents.Document) []documents.Document {
	uses := map[string]int{}
	for n := range docs {
		for id := docs[n].ID; uses[docs[n].ID] > 0; docs[n].ID = fmt.Sprintf("%s~%d", id, uses[id]) {
			uses[id]++
		}
		uses[docs[n].ID]++
	}
	return docs
}

// SavedNames lists the files that Save writes.
var SavedNames = []string{"source.jsonl", "target.jsonl", "source-left-out.jsonl", "target-left-out.jsonl", "report.html"}

// Save writes the chosen documents, those left out and the report into a folder: all, or none.
func (r *Report) Save(folder string) error {
	sets := slices.Concat(r.chosen[:], r.leftOut[:])
	fills := map[string]func(io.Writer) error{SavedNames[len(sets)]: r.WriteHTML}
	for n, docs := range sets {
		fills[SavedNames[n]] = func(w io.Writer) error { return documents.Write(w, docs) }
	}
	return files.WriteSet(folder, fills)
}
