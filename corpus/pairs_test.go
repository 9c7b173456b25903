package corpus

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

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
