package phrase

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/bitext"
	"calque/dict"
	"calque/internal/files"
	"calque/text"
	"calque/translate"
)

// toyBitext is a small language with elision, a plural, numbers, and adjectives that follow their noun.
func toyBitext() (pairs []bitext.Pair) {
	add := func(source, target string) {
		pairs = append(pairs, bitext.Pair{Source: source, Target: target, Place: files.Place{Path: "toy.tsv", Line: len(pairs) + 1}})
	}
	nouns := [][3]string{{"cat", "le ", "chat"}, {"dog", "le ", "chien"}, {"book", "le ", "livre"}, {"tree", "l'", "arbre"}, {"train", "le ", "train"}, {"plane", "l'", "avion"}}
	for n, noun := range nouns {
		for v, verb := range [][2]string{{"sees", "voit"}, {"wants", "veut"}, {"likes", "aime"}} {
			for _, who := range [][2]string{{"He", "Il"}, {"She", "Elle"}, {"Anna", "Anna"}} {
				source, target := who[0]+" "+verb[0]+" ", who[1]+" "+verb[1]+" "
				add(source+"the "+noun[0]+".", target+noun[1]+noun[2]+".")
				add(source+"the "+noun[0]+"?", target+noun[1]+noun[2]+" ?")
				add(fmt.Sprintf("%s%d %ss.", source, 2+n+v, noun[0]), fmt.Sprintf("%s%d %ss.", target, 2+n+v, noun[2]))
				for a, adjective := range [][2]string{{"red", "rouge"}, {"black", "noir"}, {"green", "vert"}} {
					if a != n {
						add(source+"the "+adjective[0]+" "+noun[0]+".", target+noun[1]+noun[2]+" "+adjective[1]+".")
					}
				}
			}
		}
	}
	return pairs
}

func scanOf(pairs []bitext.Pair) Scan {
	return func(visit func(bitext.Pair) error) error {
		for _, pair := range pairs {
			if err := visit(pair); err != nil {
				return err
			}
		}
		return nil
	}
}

func train(t testing.TB, pairs []bitext.Pair, settings Training) (string, Report) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "model")
	settings.From, settings.To = "en", "fr"
	report, err := Train(t.Context(), scanOf(pairs), dir, settings)
	if err != nil {
		t.Fatal(err)
	}
	return dir, report
}

func open(t testing.TB, dir string, lexicon ...dict.Entry) *Translator {
	t.Helper()
	translator, err := Open(dir, Options{From: "en", To: "fr-CA", Lexicon: lexicon})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { translator.Close() })
	return translator
}

func toy(t testing.TB, lexicon ...dict.Entry) *Translator {
	dir, _ := train(t, toyBitext(), Training{Dictionaries: []dict.Entry{{Source: "boat", Target: "bateau", Weight: 1}}})
	return open(t, dir, lexicon...)
}

func ask(translator *Translator, request translate.Request) []translate.Candidate {
	answers, _ := translate.All(context.Background(), translator, []translate.Request{request}, nil)
	return answers[0]
}

func best(translator *Translator, source string, required ...string) string {
	for _, c := range ask(translator, translate.Request{Text: source, Required: required}) {
		return c.Text
	}
	return "(none)"
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want %q", err, want)
	}
}

func TestTranslations(t *testing.T) {
	translator := toy(t, dict.Entry{Source: "owl", Target: "oiseau", Weight: 0.3}, dict.Entry{Source: "garden", Target: "jardin", Weight: 1},
		dict.Entry{Source: "board game", Target: "jeu de société", Weight: 1})
	for _, c := range [][]string{ // the source, the translation, and any required phrases
		{"She sees the red cat.", "Elle voit le chat rouge."},
		{"he likes the tree", "il aime l'arbre"},
		{"He wants the plane? She sees the dog.", "Il veut l'avion ? Elle voit le chien."},
		{"Anna sees 1,250 dogs.", "Anna voit 1,250 chiens."},
		{"He sees the boat.", "Il voit le bateau."},
		{"He sees the owl.", "Il voit l'oiseau."},
		{"He sees the green garden.", "Il voit le jardin vert."},
		{"He sees 4 gardens.", "Il voit 4 jardins."},
		{"He wants the board game.", "Il veut le jeu de société."},
		{"He likes Garden.", "Il aime Garden."},
		{"He sees B52/ann@example.org.", "Il voit B52/ann@example.org."},
		{"He sees the b. b. c.", "Il voit le b. b. c."},
		{"🎉", "🎉"},
		{" ", "(none)"},
		{"He sees the cat.", "Il voit le cat.", "cat"},
		{"He sees the cat.", "Il voit le chaton.", "chaton"},
		{"He sees the gizmo.", "Il voit le truc.", "truc"},
		{"He sees 12 cats.", "Il voit 12 chats.", "12"},
		{"He sees the cat.", "(none)", "parapluie"},
	} {
		if got := best(translator, c[0], c[2:]...); got != c[1] {
			t.Errorf("%q requiring %q gives %q, want %q", c[0], c[2:], got, c[1])
		}
	}
	if got := best(translator, strings.Repeat("He sees the dog. ", 400)); got+" " != strings.Repeat("Il voit le chien. ", 400) {
		t.Errorf("a long text gives %.200q", got)
	}
}

func TestElisionBetweenPhrases(t *testing.T) {
	dir, _ := train(t, []bitext.Pair{{Source: "the cat", Target: "le chat"}, {Source: "the dog", Target: "le chien"}, {Source: "bird", Target: "oiseau"}}, Training{})
	if got := best(open(t, dir), "the bird"); got != "l'oiseau" {
		t.Errorf("%q", got)
	}
}

func TestAttentionFollowsTheWords(t *testing.T) {
	const source = "She likes the black tree."
	c, sources := ask(toy(t), translate.Request{Text: source, Attention: true})[0], text.Tokenize(source)
	var links []string
	for j, token := range text.Tokenize(c.Text) {
		row := c.Attention[j*len(sources):][:len(sources)]
		links = append(links, token.Norm+"<"+sources[slices.Index(row, slices.Max(row))].Norm)
	}
	if got, want := strings.Join(links, " "), "elle<she aime<likes l<the '<the arbre<tree noir<black .<."; got != want {
		t.Errorf("%s, want %s", got, want)
	}
}

func TestAnyTextGetsDistinctCandidatesWhoseFeaturesGiveTheirScores(t *testing.T) {
	translator := toy(t)
	word := rapid.SampledFrom(strings.Split(`he |She |sees |the |red |cat |tree |boats |Zork|42 |7|.|?|'|"|-|東|é|<s>|<n>| `, "|"))
	rapid.Check(t, func(t *rapid.T) {
		source := "the " + strings.Join(rapid.SliceOfN(word, 0, 25).Draw(t, "words"), "")
		candidates := ask(translator, translate.Request{Text: source, NBest: 8, Attention: true})
		seen, width := map[string]bool{}, len(text.Tokenize(source))
		for n, c := range candidates {
			if seen[c.Text] || c.LogProb > 0 || n > 0 && c.LogProb > candidates[n-1].LogProb+1e-3 || len(c.Attention) != width*len(text.Tokenize(c.Text)) ||
				len(digitsOf(c.Text)) != len(digitsOf(source)) {
				t.Fatalf("candidate %d is %q, at %v", n, c.Text, c.LogProb)
			}
			seen[c.Text] = true
		}
		if len(candidates) == 0 {
			t.Fatal("no candidate")
		}
		d := newDecoder(translator.model)
		s, count := d.newSentence(source), 0
		for result := range d.derivations(s, defaultBeam) {
			if features := d.features(s, result); math.Abs(float64(features.dot(&d.Weights)-result.score)) > 0.01 {
				t.Fatalf("the features give %v, and the search %v", features.dot(&d.Weights), result.score)
			}
			if count++; count == 10 {
				break
			}
		}
	})
}

func TestSameBytesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var models [2][]byte
	for n, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		// So little memory means several shards, and sorting on disk.
		dir, report := train(t, toyBitext(), Training{Tune: toyBitext()[:30], Memory: 200_000})
		if got := best(open(t, dir), "She sees the red cat."); got != "Elle voit le chat rouge." || report.TunedOn != 30 {
			t.Errorf("%q, with %+v", got, report)
		}
		models[n], _ = os.ReadFile(filepath.Join(dir, modelFile))
	}
	if !bytes.Equal(models[0], models[1]) {
		t.Error("the models differ")
	}
}

func TestTuningLearnsWhatTheDevelopmentSetPrefers(t *testing.T) {
	pairs, tune := toyBitext(), []bitext.Pair{}
	for _, pair := range toyBitext() {
		if strings.Contains(pair.Target, "aime") {
			pair.Target = strings.Replace(pair.Target, "aime", "aime bien", 1)
			tune = append(tune, pair)
		}
	}
	pairs = append(pairs, tune[:len(tune)/2]...)
	for want, settings := range map[string]Training{"Il aime le train.": {Untuned: true}, "Il aime bien le train.": {Tune: tune}} {
		if dir, _ := train(t, pairs, settings); best(open(t, dir), "He likes the train.") != want {
			t.Errorf("%q, want %q", best(open(t, dir), "He likes the train."), want)
		}
	}
}

func TestReport(t *testing.T) {
	pairs := []bitext.Pair{{Source: "alone", Place: files.Place{Path: "b", Line: 3}}, {},
		{Source: strings.Repeat("a ", 201), Target: strings.Repeat("un ", 201)}, {Source: "no", Target: strings.Repeat("non ", 10)}}
	for n := range 3000 {
		pairs = append(pairs, bitext.Pair{Source: fmt.Sprint("the train ", n), Target: fmt.Sprint("le train ", n)})
	}
	_, r := train(t, pairs, Training{})
	if r.Pairs != 3000 || r.Empty != (Skipped{2, "b:3"}) || r.Long.Count != 1 || r.Uneven.Count != 1 || r.HeldOut < leastHeldOut || r.TunedOn != r.HeldOut {
		t.Errorf("%+v", r)
	}
}

func TestAFailedRunChangesNothing(t *testing.T) {
	earlier, _ := train(t, toyBitext(), Training{})
	before, _ := os.ReadFile(filepath.Join(earlier, modelFile))
	parent := t.TempDir()
	for _, stop := range []string{"Aligning", "Scoring phrases", "Tuning"} {
		for _, dir := range []string{earlier, filepath.Join(parent, "new")} {
			ctx, cancel := context.WithCancel(t.Context())
			_, err := Train(ctx, scanOf(toyBitext()[:99]), dir, Training{From: "en", To: "fr", Tune: toyBitext(), Progress: func(stage string, _, _ int) {
				if stage == stop {
					cancel()
				}
			}})
			if cancel(); !errors.Is(err, context.Canceled) {
				t.Errorf("stopped at %s: %v", stop, err)
			}
		}
	}
	after, _ := os.ReadFile(filepath.Join(earlier, modelFile))
	inEarlier, _ := os.ReadDir(earlier)
	if left, _ := os.ReadDir(parent); len(left) > 0 || len(inEarlier) != 1 || !bytes.Equal(before, after) {
		t.Errorf("left %v and %v", left, inEarlier)
	}
}

func TestRefusals(t *testing.T) {
	attempt := func(pairs []bitext.Pair, dir string, tune []bitext.Pair) error {
		_, err := Train(t.Context(), scanOf(pairs), dir, Training{From: "en", To: "fr", Tune: tune})
		return err
	}
	swapped := toyBitext()
	for n, pair := range swapped {
		swapped[n].Source, swapped[n].Target = pair.Target, pair.Source
	}
	other := t.TempDir()
	os.WriteFile(filepath.Join(other, "notes.txt"), nil, 0o666)
	wantError(t, attempt(toyBitext(), other, nil), "the folder holds other files, and is not a phrase-based model")
	wantError(t, attempt(toyBitext(), filepath.Join(other, "notes.txt"), nil), "notes.txt: is a file")
	namesake := t.TempDir()
	os.WriteFile(filepath.Join(namesake, modelFile), []byte("another tool's"), 0o666)
	wantError(t, attempt(toyBitext(), namesake, nil), "is not a phrase-based model")
	wantError(t, attempt([]bitext.Pair{{Source: "alone"}}, t.TempDir(), nil), "there is no pair to learn from: 1 have an empty side")
	wantError(t, attempt(swapped, t.TempDir(), nil), "toy.tsv: the source side reads as fr, not en")
	wantError(t, attempt(toyBitext(), t.TempDir(), swapped), "toy.tsv: the columns are the wrong way round")
	wantError(t, attempt(toyBitext(), t.TempDir(), []bitext.Pair{}), "there is no pair of 1 to 80 words a side to tune on")

	dir, _ := train(t, toyBitext(), Training{})
	_, err := Open(dir, Options{From: "en", To: "de"})
	wantError(t, err, dir+": the model translates en to fr, not en to de")
	os.Truncate(filepath.Join(dir, modelFile), 1000)
	_, err = Open(dir, Options{})
	wantError(t, err, "phrase.model: the file is damaged or cut short; train it again")
	if !IsModel(dir) || IsModel(other) {
		t.Error("IsModel is wrong")
	}
}

func TestIDFollowsModelAndLexicon(t *testing.T) {
	dir, _ := train(t, toyBitext(), Training{})
	smaller, _ := train(t, toyBitext()[1:], Training{})
	id := open(t, dir).ID()
	if id != open(t, dir).ID() || id == open(t, smaller).ID() || id == open(t, dir, dict.Entry{Source: "owl", Target: "hibou"}).ID() {
		t.Error("the ID must change with the model and the lexicon, and with nothing else")
	}
}

func TestStoredModel(t *testing.T) {
	if got := best(open(t, "testdata/v1"), "She sees the cat."); got != "Elle voit le chat." {
		t.Errorf("%q", got)
	}
}

func FuzzTranslate(f *testing.F) {
	translator := toy(f)
	f.Add(`He sees "the" 3 boats, l'a-il?`, "chat")
	f.Fuzz(func(t *testing.T, source, required string) {
		for _, c := range ask(translator, translate.Request{Text: source, NBest: 3, Attention: true, Required: []string{required}}) {
			if !holds(c.Text, required) {
				t.Errorf("%q lacks %q", c.Text, required)
			}
		}
	})
}
