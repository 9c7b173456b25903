package corpus

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestScoreByHand(t *testing.T) {
	c := corpusOf("cats and dogs|the cats chase a zebra, a zorilla", "le chat et la souris|un matou",
		"cat=chat, cat=matou, dog=chien, mouse=souris, zebra=zèbre")
	got := c.Score(c.All(), 1)
	// cat, chat and matou have a translation; dog, zebra and souris have none.
	if got.M != 3.0/6 || got.Source.M != 1.0/3 || got.Target.M != 2.0/3 {
		t.Errorf("M is %v, %v one way and %v the other", got.M, got.Source.M, got.Target.M)
	}
	if s := got.Source; s.Words != 10 || s.Coverage != 3.0/5 || s.TextCoverage != 4.0/6 {
		t.Errorf("the source is %+v", s)
	}
	if got, want := fmt.Sprint(got.Target.Unmatched, got.Source.Unknown), "[{souris 1}] [{chase 1}]"; got != want {
		t.Errorf("listed %s, want %s", got, want)
	}
}

// inventedWord is a word that no stemmer changes.
func inventedWord(prefix string, n int) string {
	word := prefix
	for ; n > 0; n /= 8 {
		word += string("bcdfgkpz"[n%8])
	}
	return word + "q"
}

func TestPairScoresAreTheScoresOfEachPair(t *testing.T) {
	const vocabulary = 900
	random := newRandom(1)
	side := func(prefix string, count int) string {
		texts := make([]string, count)
		for d := range texts {
			for range random.IntN(1 << random.IntN(12)) {
				texts[d] += inventedWord(prefix, random.IntN(vocabulary)) + " "
			}
		}
		return strings.Join(texts, "|")
	}
	entries := make([]string, vocabulary)
	for n := range entries {
		entries[n] = inventedWord("w", random.IntN(vocabulary+50)) + "=" + inventedWord("m", random.IntN(vocabulary+50))
	}
	c := corpusOf(side("w", 19), side("m", tileWidth+30), strings.Join(entries, ", "))
	m, err := c.ScorePairs(c.All())
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	for row := range c.Source.Texts {
		for column := range c.Target.Texts {
			if got, want := m.At(row, column), c.Score(Selection{{row}, {column}}, 0).M*FullScore; math.Abs(float64(got)-want) > 0.501 {
				t.Fatalf("documents %d and %d score %d, want %.1f", row, column, got, want)
			}
		}
	}
}

func TestVectorCountersEqualThePlainOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := newRandom(rapid.Uint64().Draw(t, "seed"))
		tile := make([]tileLine, 50)
		for n := range tile {
			for w := range tileWords {
				tile[n][w] = random.Uint64() | 1 // the first document of each word has every feature
			}
		}
		features := make([]int32, featureGroup*rapid.SampledFrom([]int{0, 1, 17, 4095, 4096}).Draw(t, "groups"))
		for n := range features {
			features[n] = random.Int32N(50)
		}
		planes := 16 + len(features)>>16
		fast, plain := make([]tileLine, planes), make([]tileLine, planes)
		addLines(fast, tile, features)
		addLinesPlain(plain, tile, features)
		var got, want [tileWidth]uint32
		readPlanes(&got, fast)
		readPlanesPlain(&want, plain)
		if !slices.Equal(fast, plain) || got != want || int(got[64]) != len(features) {
			t.Fatalf("counted %v, want %v", got, want)
		}
	})
}

func TestTooManyPairsAreRefused(t *testing.T) {
	if _, err := newMatrix(60_000, 60_000); err == nil || !strings.Contains(err.Error(), "use the default method") {
		t.Errorf("got %v", err)
	}
}
