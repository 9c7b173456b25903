package ngram

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func sentences(text string) (all [][]string) {
	for line := range strings.SplitSeq(text, "|") {
		all = append(all, strings.Fields(line))
	}
	return all
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-4 }

func TestHandSummedBigrams(t *testing.T) {
	// So few counts give the discounts 0.5, 1 and 1.5. The adjusted unigram counts are a 1, b 1 and
	// </s> 2, so half the mass goes evenly to those and <unk>.
	a, end, unknown := 0.5/4+0.125, 1.0/4+0.125, 0.125
	m := Train(sentences("a b|a"), 2)
	for sentence, want := range map[string]float64{
		"a":   (0.5 + 0.5*a) * (0.25 + 0.5*end),
		"":    0.5 * end,
		"z":   0.5 * unknown * end,
		"<s>": 0.5 * unknown * end,
	} {
		if got := m.Score(strings.Fields(sentence)); !near(got, math.Log10(want)) {
			t.Errorf("%q: %v, want %v", sentence, got, math.Log10(want))
		}
	}
}

func TestEveryHistorySumsToOneAndSurvivesARPA(t *testing.T) {
	sentence := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("a b c d <unk>")), 0, 7)
	rapid.Check(t, func(t *rapid.T) {
		m := Train(rapid.SliceOfN(sentence, 1, 30).Draw(t, "corpus"), rapid.IntRange(1, MaxOrder).Draw(t, "order"))
		history, state := sentence.Draw(t, "history"), m.Start()
		for _, token := range history {
			_, state = m.Next(state, m.ID(token))
		}
		sum := 0.0
		for word := range m.Len() {
			logProb, _ := m.Next(state, Word(word))
			sum += math.Pow(10, float64(logProb))
		}
		if !near(sum, 1) {
			t.Fatalf("the probabilities sum to %v", sum)
		}
		var text bytes.Buffer
		if err := m.WriteARPA(&text); err != nil {
			t.Fatal(err)
		}
		if read, err := ParseARPA("m.arpa", &text); err != nil || !bytes.Equal(read.stored, m.stored) {
			t.Fatalf("the model changed through ARPA: %v", err)
		}
	})
}

func TestSpillingChangesNothing(t *testing.T) {
	estimate := func(memory int64) []byte {
		dir, vocabulary := t.TempDir(), NewVocabulary()
		counter, words := NewCounter(4, dir, memory), rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.2, 1, 5000)
		for range 4000 {
			sentence := make([]Word, 8)
			for n := range sentence {
				sentence[n] = vocabulary.Add(string(rune(0x4e00 + words.Uint64())))
			}
			counter.Add(sentence)
		}
		var stored bytes.Buffer
		if err := counter.Estimate(t.Context(), vocabulary, &stored); err != nil {
			t.Fatal(err)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
		return stored.Bytes()
	}
	if !bytes.Equal(estimate(0), estimate(40_000)) {
		t.Error("the models differ")
	}
}

// pruned lacks "a b", which starts its trigram, and "b c", which ends it.
const pruned = `made by hand
\data\
ngram 1=5
ngram 2=1
ngram 3=1

\1-grams:
-99 <s> -0.5
-1 </s>
-2 a -0.25
-3 b -0.125
-4 c

\2-grams:
-0.75 <s> a -0.0625

\3-grams:
-0.1 a b c
\end\
`

func TestPrunedARPA(t *testing.T) {
	m, err := ParseARPA("m.arpa", strings.NewReader(pruned))
	if err != nil {
		t.Fatal(err)
	}
	for sentence, want := range map[string]float64{
		"a b c": -0.75 + (-0.0625 - 0.25 - 3) - 0.1 - 1,
		"b c":   (-0.5 - 3) + (-0.125 - 4) - 1,
		"z":     -0.5 - 100 - 1,
	} {
		if got := m.Score(strings.Fields(sentence)); !near(got, want) {
			t.Errorf("%q: %v, want %v", sentence, got, want)
		}
	}
}

func TestBadARPA(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`\data\`, "", `m.arpa: there is no \data\ line`},
		{`\end\`, "", "m.arpa: the file is cut short"},
		{"ngram 2=1", "ngram 2=2", "m.arpa:17: the header promises 2 2-grams, but there are 1"},
		{"ngram 2=1", "ngram 4=1", "m.arpa:4: expected ngram 2=COUNT"},
		{"ngram 3=1", "ngram 3=1\nngram 4=0\nngram 5=0\nngram 6=0\nngram 7=0", "m.arpa:9: the model has 7-grams, and the limit is 6"},
		{`\2-grams:`, `\3-grams:`, `m.arpa:14: expected \2-grams:`},
		{"-4 c", "0.4 c", `m.arpa:12: "0.4" is not the logarithm of a probability`},
		{"a b c", "a b", "m.arpa:18: expected a log-probability, a 3-gram"},
		{"a b c", "a b d", `m.arpa:18: the word "d" is not among the 1-grams`},
	} {
		_, err := ParseARPA("m.arpa", strings.NewReader(strings.Replace(pruned, c.old, c.new, 1)))
		if err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q: %v, want %s", c.new, err, c.want)
		}
	}
	err := Train([][]string{{"new york"}}, 2).WriteARPA(new(bytes.Buffer))
	if err == nil || !strings.Contains(err.Error(), `cannot hold the word "new york"`) {
		t.Errorf("a word with a space: %v", err)
	}
}

func TestStoredModel(t *testing.T) {
	fresh, path := Train(sentences("the cat sat|the dog sat|a cat ran"), 3), filepath.Join(t.TempDir(), "m")
	if err := fresh.Save(path); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{path, "testdata/v1.ngram"} {
		m, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		if test := strings.Fields("the cat ran a bird"); !near(m.Score(test), fresh.Score(test)) || len(m.orders) != 3 {
			t.Errorf("%s is not the model that was saved", path)
		}
		m.Close()
	}
	os.Truncate(path, 100)
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), path+": the file is damaged or cut short") {
		t.Errorf("a truncated file: %v", err)
	}
}

func FuzzParseARPA(f *testing.F) {
	f.Add(pruned)
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := ParseARPA("m.arpa", strings.NewReader(text)); err == nil && math.IsNaN(m.Score(m.words)) {
			t.Error("a score is NaN")
		}
	})
}
