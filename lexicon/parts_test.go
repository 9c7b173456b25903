package lexicon

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func TestSpellingIsLearntAcrossAlphabets(t *testing.T) {
	w := newWorld(400, 0)
	respell := strings.NewReplacer("a", "а", "b", "б", "d", "д", "e", "е", "f", "ф", "g", "г", "i", "и", "k", "кх", "l", "л", "m", "м",
		"n", "н", "o", "о", "p", "п", "r", "р", "s", "с", "t", "т", "u", "у").Replace
	var pairs []wordPair
	for n, word := range w.words[0] {
		if n%3 > 0 { // a third are not cognates
			w.words[1][n] = respell(word) + "ия"
		}
		pairs = append(pairs, wordPair{word, w.words[1][n]})
	}
	target := newIndex(small("yo", "", "mn", strings.Join(w.words[1], " "), "a=b").Target)
	speller := newSpeller(pairs[30:], target)
	for n, pair := range pairs[:30] {
		found := speller.respell(pair.source)
		if got := len(found) > 0 && target.Forms[found[0].id].Norm == pair.target && found[0].value > -10; got != (n%3 > 0) {
			t.Errorf("%v: found %v", pair, found)
		}
	}
}

func TestLikenessIsTheLongestCommonSubsequence(t *testing.T) {
	word := rapid.StringMatching(`[abc]{1,64}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := word.Draw(t, "a"), word.Draw(t, "b")
		var longest [65][65]int
		for i := range a {
			for k := range b {
				if longest[i+1][k+1] = max(longest[i][k+1], longest[i+1][k]); a[i] == b[k] {
					longest[i+1][k+1] = longest[i][k] + 1
				}
			}
		}
		if got, want := newPattern(a).likeness(b), 2*float32(longest[len(a)][len(b)])/float32(len(a)+len(b)); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRelatives(t *testing.T) {
	x := newIndex(small("yo", "cellule cellulaire cela céleste réseau microcellule", "mn", "", "a=b").Source)
	f := newFamily(x, x.commonest(1, 10))
	for word, want := range map[string]string{"cellule": "cellule cellulaire", "picocellule": "cellule", "reseaux": "réseau", "cel": "cela cellule céleste"} {
		var got []string
		for _, relative := range f.relatives(word, 5) {
			got = append(got, x.Word(relative.id))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", word, got, want)
		}
	}
}

func TestExpressions(t *testing.T) {
	typed := strings.Repeat("La liaison montante, sans fil. ", 6) + "Une liaison. " + strings.Repeat(", ", 3000)
	s := newSyntax(newIndex(small("fr", typed, "en", "", "a=b").Source))
	for word, want := range map[string]string{"montante": "liaison montante", "fil": "sans fil"} {
		if whole, share := s.expression(s.units(word)[0].stem); whole.text != want || share != 1 {
			t.Errorf("%s: got %q, %v", word, whole.text, share)
		}
	}
}

func randomMatrix(rows, width int) (matrix, *mat.Dense) {
	random, m, exact := rand.New(rand.NewPCG(uint64(rows), 0)), newMatrix(rows, width), mat.NewDense(rows, width, nil)
	for n := range m.values {
		m.values[n] = random.Float32() - 0.5
		exact.Set(n/width, n%width, float64(m.values[n]))
	}
	return m, exact
}

func TestProductsEqualThePlainOnes(t *testing.T) {
	a, exactA := randomMatrix(700, 64)
	b, exactB := randomMatrix(64, 64)
	sparse := make([][]scored, a.rows())
	for n := range sparse {
		for column, value := range a.row(n) {
			sparse[n] = append(sparse[n], scored{int32(column), value})
		}
	}
	want := product(exactA, exactB)
	for name, got := range map[string]matrix{"sparse": sparseTimes(sparse, b), "dense": a.times(exactB, 64)} {
		for n, value := range got.values {
			if abs(value-float32(want.At(n/64, n%64))) > 0.002 {
				t.Fatalf("%s: value %d is %v", name, n, value)
			}
		}
	}
	if !mat.EqualApprox(cross(a, a), product(exactA.T(), exactA), 0.01) {
		t.Error("cross differs")
	}
	for n, found := range nearest(b, a, nil, 3) {
		products := mat.Row(nil, 0, product(exactB.RowView(n).T(), exactA.T()))
		if len(found) != 3 || products[found[0].id] < slices.Max(products)-0.05 {
			t.Errorf("row %d: found %v, but the greatest product is %v", n, found, slices.Max(products))
		}
	}
}

func TestRankerLearnsWhatNoLineCan(t *testing.T) {
	// A candidate is right, 9 times in 10, when its two features have the same sign.
	random := rand.New(rand.NewPCG(1, 1))
	examples := make([]example, 1000)
	for n := range examples {
		a, b := float32(2*random.IntN(2)-1), float32(2*random.IntN(2)-1)
		examples[n] = example{[][]float32{{a, b}}, []bool{(a == b) != (n%10 == 0)}}
	}
	r := newRanker(make([]float32, 3), 16)
	r.train(examples, schedule{10, 0.02, 1})
	if same, other := sigmoid(r.score([]float32{1, 1}, nil)), sigmoid(r.score([]float32{1, -1}, nil)); abs(same-0.9) > 0.06 || abs(other-0.1) > 0.06 {
		t.Errorf("the probabilities are %v and %v", same, other)
	}
}

func TestUsageTellsNounsFromVerbs(t *testing.T) {
	var source, target strings.Builder
	var entries []wordPair
	for n := range 60 {
		word := string([]rune{'k', 'a' + rune(n/20), 'a' + rune(n%20)})
		source.WriteString(strings.Repeat("The "+word+"on is. To "+word+"ub it.\n", 3))
		target.WriteString(strings.Repeat("Le "+word+"ik est. Pour "+word+"ax le.\n", 3))
		if n > 0 {
			entries = append(entries, wordPair{word + "on", word + "ik"}, wordPair{word + "ub", word + "ax"})
		}
	}
	c := small("en", source.String(), "fr", target.String(), "a=b")
	g := groundwork{usage: newUsages(newIndex(c.Source), newIndex(c.Target), entries)}
	noun, _ := c.Source.FormID("kaaon")
	otherNoun, _ := c.Target.FormID("kaaik")
	verb, _ := c.Target.FormID("kaaax")
	if alike, unlike := g.usedAlike(noun, otherNoun), g.usedAlike(noun, verb); alike <= 0 || unlike >= 0 {
		t.Errorf("two nouns have %v, and a noun and a verb %v", alike, unlike)
	}
}

func TestOnlyAccentsAreDropped(t *testing.T) {
	if got := unaccented("été किताब"); got != "ete किताब" {
		t.Errorf("got %q", got)
	}
}
