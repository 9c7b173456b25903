package lexicon

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/corpus"
	"calque/documents"
)

func countTexts(texts ...string) *Counts {
	docs := make([]documents.Document, len(texts))
	for n, typed := range texts {
		docs[n].Text = typed
	}
	return Count(corpus.Analyze(docs, "en"))
}

// showRows writes a stem's row of each table as context×count, in alphabetical order.
func showRows(c *Counts, stem string) string {
	var rows []string
	for _, table := range c.tables {
		var cells []string
		for _, cell := range table[slices.Index(c.stems, stem)] {
			cells = append(cells, fmt.Sprint(strings.TrimSpace(c.stems[cell.column]), "×", cell.count))
		}
		slices.Sort(cells)
		rows = append(rows, strings.Join(cells, " "))
	}
	return strings.Join(rows, " | ")
}

var catTexts = []string{"The cat drinks milk. Cats sleep.", "12 cats"}

const catRows = "cat×2 drink×2 milk×2 sleep×2 | drink×1 sleep×1 | edge×1 number×1 the×1 | drink×1 edge×1 sleep×1"

func TestCountsByHand(t *testing.T) {
	if got := showRows(countTexts(catTexts...), "cat"); got != catRows {
		t.Errorf("got %s", got)
	}
}

func TestShardsAddUp(t *testing.T) {
	doc := rapid.StringMatching(`((cat|dogs|dog|the|milk|7|Sun)[ .] ){0,14}`)
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(doc, 1, 6).Draw(t, "texts")
		cut := rapid.IntRange(0, len(texts)).Draw(t, "cut")
		stored, _ := countTexts(texts[:cut]...).MarshalBinary()
		var first Counts
		if err := first.UnmarshalBinary(stored); err != nil {
			t.Fatal(err)
		}
		sum, _ := Merge(countTexts(texts[cut:]...), &first)
		whole, _ := Merge(countTexts(texts...))
		got, _ := sum.MarshalBinary()
		if want, _ := whole.MarshalBinary(); !bytes.Equal(got, want) {
			t.Fatalf("got %v, want %v", sum, whole)
		}
	})
	if _, err := Merge(countTexts("cat"), &Counts{Language: "fr"}); err == nil || err.Error() != "counts of fr cannot be merged with counts of en" {
		t.Errorf("got %v", err)
	}
}

func TestStoredCounts(t *testing.T) {
	fresh := filepath.Join(t.TempDir(), "fresh.counts")
	if err := countTexts(catTexts...).Save(fresh); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{fresh, "testdata/version1.counts"} {
		if c, err := LoadCounts(path); err != nil || c.Language != "en" || showRows(c, "cat") != catRows {
			t.Errorf("%s: got %v, %v", path, c, err)
		}
	}
	if err := os.Truncate(fresh, 60); err != nil {
		t.Fatal(err)
	}
	if _, err := LoadCounts(fresh); err == nil || !strings.Contains(err.Error(), fresh) || !strings.Contains(err.Error(), "count the documents again") {
		t.Errorf("a truncated file gave %v", err)
	}
}

func FuzzCounts(f *testing.F) {
	stored, _ := countTexts(catTexts...).MarshalBinary()
	f.Add(stored)
	f.Fuzz(func(t *testing.T, stored []byte) {
		var c Counts
		if c.UnmarshalBinary(stored) != nil {
			return
		}
		if sum, err := Merge(&c, &c); err != nil || len(sum.stems) > len(c.stems) {
			t.Errorf("got %v, %v", sum, err)
		}
	})
}
