package selection

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/bitext"
	_ "calque/internal/testenv"
	"calque/nlu"
)

func flights() *nlu.Dataset {
	data := &nlu.Dataset{}
	for _, city := range []string{"Paris", "Oslo", "Lima", "Rome"} {
		for _, template := range []string{"book a flight to city(%s)", "is there a flight from city(%s)"} {
			data.Utterances = append(data.Utterances, nlu.Example("", fmt.Sprintf(template, city)))
		}
	}
	return data
}

func scanOf(sources ...string) func(func(bitext.Pair) error) error {
	return func(visit func(bitext.Pair) error) error {
		for _, source := range sources {
			if err := visit(bitext.Pair{Source: source, Target: "x"}); err != nil {
				return err
			}
		}
		return nil
	}
}

// Thesis 5.6: under Δ a sentence is ignored, under 2Δ it is kept once, under 3Δ twice.
func TestRepetition(t *testing.T) {
	for probability, want := range map[float64]int{0.009: 0, 0.011: 1, 0.019: 1, 0.025: 2, 0.075: 7, 5: maxCopies} {
		level := Score(func(string) float64 { return math.Log10(probability) }, []bitext.Pair{{Source: "a", Target: "b"}})[0]
		if got, once := (Rule{0.01, true}).Copies(level), (Rule{0.01, false}).Copies(level); got != want || once != min(want, 1) {
			t.Errorf("%v is written %d and %d times, want %d", probability, got, once, want)
		}
	}
}

func TestSelect(t *testing.T) {
	sources := []string{"", "Is there a flight to Oslo?"}
	for i := range 40 {
		sources = append(sources, fmt.Sprintf("%s ate %d %s.", []string{"He", "The cat", "A dog"}[i%3], i, []string{"figs", "old buns"}[i%2]))
	}
	for method, want := range map[Method]int{MooreLewis: 1, Thesis: 3} {
		var got []string
		options := Options{Domain: flights(), Lang: "en", Method: method, Share: float64(want) / 42}
		report, err := Select(t.Context(), scanOf(sources...), options, func(pair bitext.Pair) error {
			got = append(got, pair.Source)
			return nil
		})
		if report.Delta = 0; err != nil || !slices.Equal(got, slices.Repeat(sources[1:2], want)) || report != (Report{Read: 42, Empty: 1, Kept: 1, Written: int64(want)}) {
			t.Errorf("%s: %q, %+v, %v", method, got, report, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	readings := 0
	pipe := func(visit func(bitext.Pair) error) error {
		readings++
		return scanOf([]string{"a flight"}[:max(2-readings, 0)]...)(visit)
	}
	for want, c := range map[string]struct {
		scan  func(func(bitext.Pair) error) error
		delta float64
	}{
		"no pair with text on both sides":  {scanOf(""), 0},
		"no pair reaches a delta of 1e+06": {scanOf("a flight"), 1e6},
		"changed between two readings":     {pipe, 0},
	} {
		_, err := Select(t.Context(), c.scan, Options{Domain: flights(), Method: MooreLewis, Share: 0.5, Delta: c.delta}, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func TestSampleIgnoresOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sentences := rapid.SliceOfN(rapid.StringMatching(`[a-d]{0,3}`), 0, 60).Draw(t, "sentences")
		samples := [2]Sample{{Size: 3}, {Size: 3}}
		for i, order := range [][]string{sentences, rapid.Permutation(sentences).Draw(t, "order")} {
			for _, sentence := range order {
				samples[i].Add(sentence)
			}
		}
		if !slices.Equal(samples[0].trimmed(), samples[1].trimmed()) {
			t.Fatal("the samples differ")
		}
	})
}
