package index

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "calque/internal/testenv"
)

// plainSet is a Set whose members are phrases, written with spaces.
type plainSet struct {
	weight  float32
	phrases []string
	weights []float32
}

func (p plainSet) in(x *Index) Set {
	set := Set{Weight: p.weight}
	for n, phrase := range p.phrases {
		terms := strings.Fields(phrase)
		set.Members = append(set.Members, Member{x.Lookup(terms[0], terms[1:]...), p.weights[n]})
	}
	return set
}

func (p plainSet) count(words []string) (count float32) {
	for n, phrase := range p.phrases {
		terms, found := strings.Fields(phrase), 0
		for start := 0; start+len(terms) <= len(words); start++ {
			if slices.Equal(words[start:start+len(terms)], terms) {
				found++
			}
		}
		count += float32(p.weights[n] * float32(found))
	}
	return count
}

type scored struct {
	id    string
	score float32
}

// plainBM25 scores every document from its words.
func plainBM25(docs map[string][]string, sets []plainSet, k int) []scored {
	total := 0
	for _, words := range docs {
		total += len(words)
	}
	k1, b := 1.2, 0.75
	base, slope := float32(k1*(1-b)), float32(k1*b*float64(len(docs))/float64(total))
	sets = slices.Clone(sets)
	slices.SortStableFunc(sets, func(a, b plainSet) int { return cmp.Compare(b.weight, a.weight) })
	var all []scored
	for id, words := range docs {
		var score float32
		for _, set := range sets {
			count := set.count(words)
			score += float32(set.weight*count) / (count + (base + float32(slope*float32(len(words)))))
		}
		if score > 0 {
			all = append(all, scored{id, score})
		}
	}
	slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(b.id, a.id)) })
	return all[:min(k, len(all))]
}

func TestBM25IsExactWhateverTheHistory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.2, 2, 59)
	dir, docs := t.TempDir(), map[string][]string{}
	// Three commits of falling size leave three segments, the first of several windows.
	for _, count := range []int{12000, 1200, 100} {
		change(t, dir, func(w *Writer) {
			for _, n := range random.Perm(13000)[:count] {
				id := fmt.Sprint("d", n)
				if random.IntN(10) == 0 {
					w.Delete(id)
					delete(docs, id)
					continue
				}
				docs[id] = make([]string, random.IntN(9))
				for i := range docs[id] {
					docs[id][i] = fmt.Sprint(zipf.Uint64())
				}
				add(t, w, "", id+": "+strings.Join(docs[id], " "))
			}
		})
	}
	x := open(t, dir)
	if len(x.segments) != 3 || x.Size() != len(docs) {
		t.Fatalf("%d segments and %d documents, want 3 and %d", len(x.segments), x.Size(), len(docs))
	}
	rapid.Check(t, func(t *rapid.T) {
		var plain []plainSet
		var sets []Set
		for range rapid.IntRange(1, 5).Draw(t, "sets") {
			set := plainSet{weight: rapid.Float32Range(0.1, 8).Draw(t, "weight")}
			for _, terms := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 62), 1, 2), 1, 3).Draw(t, "members") {
				set.phrases = append(set.phrases, strings.Trim(fmt.Sprint(terms), "[]"))
				set.weights = append(set.weights, rapid.Float32Range(0.05, 9).Draw(t, "share"))
			}
			plain, sets = append(plain, set), append(sets, set.in(x))
		}
		k := rapid.SampledFrom([]int{1, 10, 300}).Draw(t, "k")
		var got []scored
		for _, hit := range x.BM25(sets, 1.2, 0.75, k) {
			got = append(got, scored{hit.ID(), hit.Score})
		}
		if want := plainBM25(docs, plain, k); !slices.Equal(got, want) {
			t.Fatalf("got  %v\nwant %v", got, want)
		}
	})
}

func TestDirichletIsIndrisFormula(t *testing.T) {
	x := open(t, build(t, "a: cat cat dog", "b: feline bird", "c: fish"))
	sets := []Set{plainSet{1, []string{"cat", "felin"}, []float32{25, 0.5}}.in(x), plainSet{1, []string{"unicorn"}, []float32{25}}.in(x)}
	// The collection has 6 terms. The first set occurs 2 × 25 + 0.5 times, and the second half a time.
	score := func(count, length float64) float64 {
		return (math.Log((count+2500*50.5/6)/(length+2500)) + math.Log(2500*0.5/6/(length+2500))) / 2
	}
	hits := x.Dirichlet(sets, 2500, 10)
	if len(hits) != 2 || hits[0].ID() != "a" || math.Abs(float64(hits[0].Score)-score(50, 3)) > 1e-6 || math.Abs(float64(hits[1].Score)-score(0.5, 2)) > 1e-6 {
		t.Errorf("got %v, want a at %v and b at %v", hits, score(50, 3), score(0.5, 2))
	}
}

func TestPhrasesAndNearness(t *testing.T) {
	x := open(t, build(t, "a: a cup of tea, and a cup of tea", "b: tea cups", "c: a cup. Tea is next", "d: cup with green tea"))
	cup, tea := x.Lookup("cup"), x.Lookup("tea")
	for name, c := range map[string]struct {
		postings               *Postings
		documents, occurrences int
	}{
		"a term":          {cup, 4, 5},
		"a phrase":        {x.Lookup("cup", "tea"), 1, 2},
		"three terms":     {x.Lookup("cup", "green", "tea"), 1, 1},
		"in either order": {x.Near(cup, tea, -1, 1), 2, 3},
		"within two":      {x.Near(cup, tea, 1, 2), 2, 3},
		"nowhere":         {x.Lookup("coffe", "cup"), 0, 0},
	} {
		if c.postings.Documents != c.documents || c.postings.Occurrences != c.occurrences {
			t.Errorf("%s: %d documents and %d occurrences, want %d and %d", name, c.postings.Documents, c.postings.Occurrences, c.documents, c.occurrences)
		}
	}
}

func TestTerms(t *testing.T) {
	for _, c := range []struct{ language, text, want string }{
		{"en", "The Café's running dogs", "cafe run dog"},
		{"en", "an S3 bucket | $5 🎉", "s 3 bucket 5 🎉"},
		{"fr", "L’Entre\u0301e des œufs", "entre oeuf"},
		{"ja", "パスワード変更", "パ ス ワ ー ド 変 更"},
		{"tlh", "Qapla' batlh", "qapla batlh"},
	} {
		if got := strings.Join(NewAnalyzer(c.language).Terms(c.text), " "); got != c.want {
			t.Errorf("%q gave %q, want %q", c.text, got, c.want)
		}
	}
}
