package tagger

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"calque/internal/feature"
	"calque/nlu"
	"calque/text"
)

func dataset(notations ...string) *nlu.Dataset {
	data := new(nlu.Dataset)
	for _, notation := range notations {
		data.Utterances = append(data.Utterances, nlu.Example("", notation))
	}
	return data
}

// enumerate is the plain version of inference: it visits each labelling of the words from a position on.
func enumerate(l *lattice, from, state int32, score float64, chosen []segment, visit func([]segment, float64)) {
	visit(chosen, score)
	for _, e := range l.edges {
		if e.first >= from {
			enumerate(l, e.end, e.state, score+float64(e.score+into(l, l.steps, &e)[state]), append(chosen, e.segment), visit)
		}
	}
}

func TestInferenceAgreesWithEnumeration(t *testing.T) {
	tagger := Train(dataset("A(x y) z B(w)", "z C(y)"))
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		for i := range tagger.Weights {
			tagger.Weights[i] = float32(random.NormFloat64() / 2)
		}
		const utterance = "x y z w y"
		s := tagger.describe(utterance, text.Words(utterance), func(key feature.Key, _ bool) int32 { return tagger.Features.Find(key) })
		l := newLattice(tagger, tagger.Weights)
		l.scoreWords(s, 1, 5)
		l.build(region{sentence: s, first: 1, end: 5}, 0.8)

		var probabilities []float64
		marginals := map[segment]float64{}
		enumerate(l, 0, 0, 0, nil, func(segments []segment, score float64) {
			probabilities = append(probabilities, math.Exp(score-l.logSum))
			for _, seg := range segments {
				marginals[seg] += math.Exp(score - l.logSum)
			}
		})
		for _, e := range l.edges {
			if math.Abs(e.marginal-marginals[e.segment]) > 1e-4 {
				t.Fatalf("%v has marginal %v, want %v", e.segment, e.marginal, marginals[e.segment])
			}
		}
		slices.Sort(probabilities)
		slices.Reverse(probabilities)
		for _, n := range []int{1, 10} {
			for i, got := range l.best(n) {
				if math.Abs(got.probability-probabilities[i]) > 1e-4 {
					t.Fatalf("labelling %d of %d has probability %v, want %v", i, n, got.probability, probabilities[i])
				}
			}
		}
	}
}

func TestConfidenceFollowsNoise(t *testing.T) {
	data := new(nlu.Dataset)
	for i := range 600 {
		u := nlu.Example("", []string{"go to A(x)", "go to A(x)", "go to A(x)", "go to B(x)"}[i%4])
		u.Source = fmt.Sprint(i)
		data.Utterances = append(data.Utterances, u)
	}
	parses, _ := Train(data).Parse("go to x", 2)
	for i, want := range []float64{0.75, 0.25} {
		if u := parses[i]; math.Abs(u.Confidence-want) > 0.07 || math.Abs(u.Spans[0].Confidence-want) > 0.07 {
			t.Errorf("%v has confidence %v and its span %v, want about %v", u, u.Confidence, u.Spans[0].Confidence, want)
		}
	}
}

func TestPatternsMarkNewValues(t *testing.T) {
	data := dataset("find code(azzq)", "find code(bzzr)", "find code(czzs)", "find code(dzzt)", "find eyyu", "find fyyv", "find gyyw", "find hyyx")
	data.Regexes = []nlu.Regex{{Name: "code", Patterns: []string{`(?<=no)look-behind`, `\wzz\w`}}}
	tagger := Train(data)
	for _, want := range []string{"find code(kzzk)", "find kyyk"} {
		if got, _ := tagger.Parse(nlu.Example("", want).Text, 1); got[0].String() != want {
			t.Errorf("got %v, want %s", got[0], want)
		}
	}
}

func TestLongTextKeepsItsSpansAndProbabilities(t *testing.T) {
	got, _ := Train(dataset("to city(Paris) now", "to city(Nice) now")).Parse(strings.Repeat("to Nice now ", 3000), 1)
	if spans := got[0].Spans; len(spans) != 3000 || !(spans[2999].Confidence > 0.5) {
		t.Errorf("got %d spans, the last being %+v", len(spans), spans[max(len(spans)-1, 0):])
	}
}

func TestInitialsKeepTheirLastDot(t *testing.T) {
	tagger := Train(dataset("to PLACE(the u. s.) now", "to PLACE(plan b)."))
	for s, want := range map[string]string{"to the u. s. now": "to PLACE(the u. s.) now", "to plan b.": "to PLACE(plan b)."} {
		if parses, err := tagger.Parse(s, 1); err != nil || parses[0].String() != want {
			t.Errorf("%s: got %v, %v", s, parses, err)
		}
	}
}
