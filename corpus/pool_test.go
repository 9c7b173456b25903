package corpus

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"calque/documents"
	"calque/internal/files"
)

func fileOf(t *testing.T, docs []documents.Document) string {
	path := filepath.Join(t.TempDir(), "pool.jsonl")
	if err := files.Write(path, func(w io.Writer) error { return documents.Write(w, docs) }); err != nil {
		t.Fatal(err)
	}
	return path
}

func idsOf(docs []documents.Document) (ids []string) {
	for _, d := range docs {
		ids = append(ids, d.ID)
	}
	return ids
}

func TestPruningHoldsTheDocumentsThatServeTheBase(t *testing.T) {
	c, wanted := corpusAbout("ab", "ab"), about(TargetHalf, "a", 4, 2)
	path := fileOf(t, slices.Concat(about(TargetHalf, "x", 9, 2), wanted, c.Target.Documents[:2], wanted[:1], about(TargetHalf, "y", 9, 2)))
	for _, method := range []Method{Cover, Cluster, Greedy} {
		held, counts, err := c.ReadPool(Pool{Paths: [2][]string{nil, {path}}, Method: method, Candidates: 4})
		if err != nil || !slices.Equal(idsOf(held[TargetHalf]), idsOf(wanted)) || counts != [2]PoolCount{{}, {25, 3, 4}} {
			t.Errorf("%s held %v of %v, %v", method, idsOf(held[TargetHalf]), counts, err)
		}
	}
}

func TestShardsChangeNeitherScoresNorCandidates(t *testing.T) {
	c, docs := corpusAbout("abc", "abd"), about(SourceHalf, "adx", 10, 2)
	for _, method := range Methods {
		var scores []float32
		whole := shortlist{corpus: c, pool: Pool{Method: method}, most: 8}
		parts := whole
		whole.add(docs)
		for shard := range slices.Chunk(docs, 7) {
			scores = append(scores, c.ScoreShard(method, SourceHalf, shard)...)
			parts.add(shard)
		}
		if !slices.Equal(scores, c.ScoreShard(method, SourceHalf, docs)) || !reflect.DeepEqual(parts.held, whole.held) {
			t.Errorf("%s: shards and the whole differ", method)
		}
	}
}

func TestGivenScoresAreTrusted(t *testing.T) {
	c, docs := corpusAbout("a", "a"), about(SourceHalf, "ax", 1, 2)
	scores := c.NewPoolScores(Cover)
	scores.Scores[SourceHalf][KeyOf(docs[1])] = 1
	held, _, err := c.ReadPool(Pool{Paths: [2][]string{{fileOf(t, docs)}}, Candidates: 1, Scores: scores})
	if got := idsOf(held[SourceHalf]); err != nil || !slices.Equal(got, idsOf(docs[1:])) {
		t.Errorf("held %v, %v", got, err)
	}
}

// storedScores is what testdata/v1.scores holds.
func storedScores() *PoolScores {
	return &PoolScores{[32]byte{1, 2, 3}, [2]map[Key]float32{{7: 0.5, 1 << 63: 0}, {7: 0.25}}}
}

func TestStoredScoresOpen(t *testing.T) {
	want := storedScores()
	got := &PoolScores{want.Fingerprint, [2]map[Key]float32{{}, {}}}
	if err := got.AddFile("testdata/v1.scores"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestScoresServeOnlyTheirOwnCorpusAndWhole(t *testing.T) {
	c, path := corpusAbout("ab", "ab"), filepath.Join(t.TempDir(), "p.scores")
	scores, err := c.ScorePool(Greedy, [2][]string{{fileOf(t, about(SourceHalf, "ax", 3, 2))}})
	if err != nil || scores.Save(path) != nil {
		t.Fatal(err)
	}
	read := c.NewPoolScores(Greedy)
	if err := read.AddFile(path); err != nil || len(read.Scores[SourceHalf]) != 6 || !maps.Equal(read.Scores[SourceHalf], scores.Scores[SourceHalf]) {
		t.Errorf("read %v, %v", read, err)
	}
	for _, other := range []*PoolScores{c.NewPoolScores(Cover), corpusAbout("ab", "ac").NewPoolScores(Greedy)} {
		if err := other.AddFile(path); err == nil || !strings.Contains(err.Error(), "another method, corpus or dictionary") {
			t.Errorf("got %v", err)
		}
	}
	content, _ := os.ReadFile(path)
	for size := range len(content) {
		if err := os.WriteFile(path, content[:size], 0o600); err != nil {
			t.Fatal(err)
		}
		if err := read.AddFile(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Fatalf("a file cut to %d bytes gave %v", size, err)
		}
	}
}

func FuzzPoolScores(f *testing.F) {
	f.Add([]byte("\x01keykeyke\x00\x00\x80\x3f"))
	f.Fuzz(func(t *testing.T, records []byte) {
		scores := &PoolScores{Scores: [2]map[Key]float32{{}, {}}}
		err := scores.addPayload(files.Place{}, append(scores.Fingerprint[:], records...))
		if count := len(scores.Scores[0]) + len(scores.Scores[1]); err == nil && (count > len(records)/recordSize || count == 0 && len(records) > 0) {
			t.Errorf("%d bytes gave %d scores", len(records), count)
		}
	})
}
