package align

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/internal/files"
	"calque/internal/parallel"
	"calque/internal/testenv"
)

// pair reads "the cat = le chat".
func pair(s string) Pair {
	source, target, _ := strings.Cut(s, "=")
	return Pair{strings.Fields(source), strings.Fields(target)}
}

func smallModel() *Model {
	var pairs []Pair
	nouns := map[string]string{"cat": "chat", "dog": "chien", "horse": "cheval", "gardener": "jardinier"}
	for _, noun := range []string{"cat", "dog", "horse", "gardener"} {
		for _, frame := range []string{"the %s = le %s", "a %s = un %s", "the black %s = le %s noir", "a white %s = un %s blanc", "%s = %s"} {
			pairs = append(pairs, pair(fmt.Sprintf(frame, noun, nouns[noun])))
		}
	}
	return Train(append(pairs, pair("black = noir"), pair("white = blanc"), pair("alone ="), pair("=")))
}

func TestLinksOfUnseenPairs(t *testing.T) {
	model := smallModel()
	for _, c := range [][3]string{
		{"known words", "a black horse = un cheval noir", "0-0 1-2 2-1"},
		{"an unknown word takes the gap", "the cow = le boeuf", "0-0 1-1"},
		{"stems", "white gardeners = jardiniers blancs", "0-1 1-0"},
		{"spelling", "the electric guitar = le guitare électrique", "0-0 1-2 2-1"},
		{"numbers", "10001 10002 = 10002 10001", "0-1 1-0"},
		{"an empty side", "the cat =", ""},
	} {
		if got := model.Align(pair(c[1])).Links().String(); got != c[2] {
			t.Errorf("%s: %s gave %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestLexical(t *testing.T) {
	model := smallModel()
	if fwd, rev := model.Lexical("cat", "chat"); min(fwd, rev) < 0.7 {
		t.Errorf("cat, chat: %g, %g", fwd, rev)
	}
	for _, target := range []string{"chien", "le", "inconnu"} {
		if fwd, rev := model.Lexical("cat", target); min(fwd, rev) <= 0 || max(fwd, rev) > 0.15 {
			t.Errorf("cat, %s: %g, %g", target, fwd, rev)
		}
	}
}

func TestSymmetrisations(t *testing.T) {
	a := Alignment{6, 6, [2][]float32{make([]float32, 36), make([]float32, 36)}}
	for _, link := range []Link{{0, 0}, {0, 1}, {2, 2}, {0, 4}, {5, 5}} {
		a.posterior[forward][link.Target*6+link.Source] = 0.8
	}
	for _, link := range []Link{{0, 0}, {2, 2}, {3, 2}, {5, 0}} {
		a.posterior[reverse][link.Source*6+link.Target] = 1
	}
	for want, got := range map[string]Links{
		"0-0 0-1 0-4 2-2 5-5":         a.ForwardLinks(),
		"0-0 2-2":                     a.Intersection(),
		"0-0 0-1 0-4 2-2 3-2 5-0 5-5": a.Union(),
		"0-0 0-1 2-2 3-2 5-5":         a.GrowDiagFinalAnd(),
		"0-0 2-2 3-2 5-0":             a.Links(),
	} {
		if got.String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// checkPosteriors fails unless each word's links have probabilities that sum to at most 1.
func checkPosteriors(t rapid.TB, p Pair, a Alignment) {
	sources, targets := make([]float64, len(p.Source)), make([]float64, len(p.Target))
	for i := range sources {
		for j := range targets {
			sources[i] += math.Abs(a.Reverse(i, j))
			targets[j] += math.Abs(a.Forward(i, j))
		}
	}
	for _, sum := range append(sources, targets...) {
		if !(sum <= 1.001) {
			t.Fatalf("a word's posteriors sum to %g", sum)
		}
	}
}

func TestPosteriorsAreProbabilities(t *testing.T) {
	side := rapid.SliceOfN(rapid.StringMatching(`[abé1]{0,6}`), 0, 12)
	anyPair := rapid.Custom(func(t *rapid.T) Pair { return Pair{side.Draw(t, "source"), side.Draw(t, "target")} })
	rapid.Check(t, func(t *rapid.T) {
		pairs := rapid.SliceOfN(anyPair, 0, 6).Draw(t, "pairs")
		model := Train(pairs)
		for _, p := range append(pairs, anyPair.Draw(t, "unseen")) {
			checkPosteriors(t, p, model.Align(p))
		}
	})
}

// cipher returns a random text whose translation is word for word.
func cipher(random *rand.Rand, length int) Pair {
	var p Pair
	for range length {
		word := random.IntN(300)
		p.Source, p.Target = append(p.Source, fmt.Sprint("s", word)), append(p.Target, fmt.Sprint("t", word))
	}
	return p
}

func cipherCorpus(size int) []Pair {
	random := rand.New(rand.NewPCG(1, 2))
	pairs := make([]Pair, size)
	for n := range pairs {
		pairs[n] = cipher(random, 1+random.IntN(25))
	}
	return pairs
}

func TestLongPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	long, tooLong := cipher(random, MaxTokens), cipher(random, MaxTokens+1)
	const half = MaxTokens / 2
	long.Target = slices.Concat(long.Target[half:], long.Target[:half])
	lopsided := Pair{long.Source[:1], long.Target}
	model := Train(append(cipherCorpus(500), long, tooLong, lopsided))
	checkPosteriors(t, lopsided, model.Align(lopsided))
	a, right := model.Align(long), 0
	checkPosteriors(t, long, a)
	for _, link := range a.Links() {
		if link.Target == (link.Source+half)%MaxTokens {
			right++
		}
	}
	if right < MaxTokens*99/100 {
		t.Errorf("only %d links are right when the two halves change places", right)
	}
	if a := model.Align(tooLong); len(a.GrowDiagFinalAnd()) > 0 || a.Posterior(0, 0) != 0 {
		t.Error("a pair past the limit has links")
	}
}

func TestLearnsFromLongPairsAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	pairs := make([]Pair, 200)
	for n := range pairs {
		pairs[n] = cipher(random, 60)
		slices.Reverse(pairs[n].Target)
	}
	if fwd, rev := Train(pairs).Lexical("s1", "t1"); min(fwd, rev) < 0.5 {
		t.Errorf("s1, t1: %g, %g", fwd, rev)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	pairs := cipherCorpus(3000) // more shards than one worker's batch
	var results [2][]Alignment
	for n, threads := range []int{1, 5} {
		runtime.GOMAXPROCS(threads)
		model := Train(pairs)
		results[n] = make([]Alignment, len(pairs))
		parallel.For(len(pairs), func(_, i int) { results[n][i] = model.Align(pairs[i]) })
	}
	if !reflect.DeepEqual(results[0], results[1]) {
		t.Error("the posteriors differ")
	}
}

// A few hundred pairs are all that a small assistant has.
func TestErrorRateOnASmallCorpus(t *testing.T) {
	var pairs []Pair
	var gold [][]string
	err := files.Lines(testenv.Shared(t, "data/align/hansard.en-fr.gold.tsv.gz"), func(_ files.Place, line string) error {
		columns := strings.Split(line, "\t")
		pairs = append(pairs, Pair{strings.Fields(columns[0]), strings.Fields(columns[1])})
		gold = append(gold, strings.Fields(columns[2]))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	model, found, total := Train(pairs), 0, 0
	for n, p := range pairs[:100] {
		links := strings.Fields(model.Align(p).Links().String())
		total += len(links) + strings.Count(strings.Join(gold[n], ""), "-")
		for _, link := range links {
			if slices.Contains(gold[n], link) {
				found += 2
			} else if slices.Contains(gold[n], strings.Replace(link, "-", "?", 1)) {
				found++
			}
		}
	}
	if rate := 1 - float64(found)/float64(total); rate > 0.11 {
		t.Errorf("the alignment error rate is %.3f", rate)
	}
}

func BenchmarkAlign(b *testing.B) {
	model, p := Train(cipherCorpus(1000)), cipher(rand.New(rand.NewPCG(5, 6)), 10)
	for b.Loop() {
		model.Align(p)
	}
}
