package lexicon

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"calque/corpus"
	"calque/dict"
	"calque/documents"
	_ "calque/internal/testenv"
)

// world is two invented languages that say the same kinds of thing. Each concept tends to be
// followed by a few others, and the two sides are drawn separately, so no text is a translation.
type world struct {
	words [2][]string
	docs  [2][]documents.Document
}

// The languages have no stemmer and no stop words.
var worldLanguages = [2]string{"yo", "mn"}

func newWorld(concepts, docs int) world {
	random := rand.New(rand.NewPCG(7, 8))
	var w world
	for side, alphabet := range [2][]rune{[]rune("abdefgiklmnoprstu"), []rune("абдефгиклмнопрсту")} {
		for range concepts {
			word := make([]rune, 7)
			for n := range word {
				word[n] = alphabet[random.IntN(len(alphabet))]
			}
			w.words[side] = append(w.words[side], string(word))
		}
	}
	followers := make([][]int, concepts)
	for n := range followers {
		followers[n] = random.Perm(concepts)[:4]
	}
	for side := range w.docs {
		for id := range docs {
			var typed strings.Builder
			for range 10 {
				for n, concept := 0, random.IntN(concepts); n < 8; n, concept = n+1, followers[concept][random.IntN(4)] {
					typed.WriteString(w.words[side][concept] + " ")
				}
				typed.WriteString("\n\n")
			}
			w.docs[side] = append(w.docs[side], documents.Document{ID: fmt.Sprint(id), Text: typed.String()})
		}
	}
	return w
}

// task holds the first concepts out of the dictionary, and returns their words and translations.
func (w world) task(heldOut int) (c *corpus.Corpus, terms []string, reference []Pair) {
	var entries []dict.Entry
	for n, word := range w.words[0] {
		if n < heldOut {
			terms, reference = append(terms, word), append(reference, Pair{Source: word, Target: w.words[1][n]})
		} else {
			entries = append(entries, dict.Entry{Source: word, Target: w.words[1][n]})
		}
	}
	from, to := worldLanguages[0], worldLanguages[1]
	return corpus.New(corpus.Analyze(w.docs[0], from), corpus.Analyze(w.docs[1], to), corpus.NewDictionary(entries, from, to)), terms, reference
}

func mine(t *testing.T, c *corpus.Corpus, terms []string, options Options) []Pair {
	t.Helper()
	pairs, err := Mine(c, terms, options)
	if err != nil {
		t.Fatal(err)
	}
	return pairs
}

func TestContextsAloneFindTranslations(t *testing.T) {
	c, terms, reference := newWorld(200, 100).task(20)
	all := []Options{{Method: Ranked}}
	for _, weighting := range Weightings {
		all = append(all, Options{Method: Standard, Weighting: weighting})
	}
	for _, options := range all {
		options.Top = 3
		pairs := mine(t, c, terms, options)
		if precision := Evaluate(pairs, reference, "mn").Precision(1); precision < 0.7 || len(pairs) != 3*len(terms) {
			t.Errorf("%s %s: precision %.2f in %d pairs", options.Method, options.Weighting, precision, len(pairs))
		}
		for n, p := range pairs {
			if !strings.Contains(p.SourceExample, p.Source) || !strings.Contains(p.TargetExample, p.Target) ||
				!(p.Score >= 0 && p.Score <= 1) || n%3 > 0 && p.Score > pairs[n-1].Score {
				t.Fatalf("%s: row %d is %+v", options.Method, n, p)
			}
		}
	}
}

func TestAnswersDependOnNeitherCoresNorShardsNorOtherTerms(t *testing.T) {
	w := newWorld(150, 40)
	c, terms, _ := w.task(10)
	terms = append(terms, strings.Join(strings.Fields(w.docs[0][0].Text)[:2], " "))
	var counts [2]*Counts
	for side, docs := range w.docs {
		var shards []*Counts
		for shard := range slices.Chunk(docs, 15) {
			shards = append(shards, Count(corpus.Analyze(shard, worldLanguages[side])))
		}
		counts[side], _ = Merge(shards...)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, method := range Methods {
		runtime.GOMAXPROCS(1)
		want := mine(t, c, terms, Options{Method: method, Top: 2})
		runtime.GOMAXPROCS(3)
		got := mine(t, c, terms[1:], Options{Method: method, Top: 2, SourceCounts: counts[0], TargetCounts: counts[1]})
		if !reflect.DeepEqual(got, want[2:]) {
			t.Errorf("%s: got %v, want %v", method, got, want[2:])
		}
	}
	other, _, _ := newWorld(150, 39).task(10)
	if _, err := Mine(other, terms, Options{SourceCounts: counts[0]}); err == nil || !strings.Contains(err.Error(), "made from other documents") {
		t.Errorf("counts of other documents gave %v", err)
	}
}

// small makes a corpus from a document a line, and entries written source=target.
func small(from, source, to, target, dictionary string) *corpus.Corpus {
	side := func(typed, language string) *corpus.Side {
		var docs []documents.Document
		for line := range strings.Lines(typed) {
			docs = append(docs, documents.Document{Text: line})
		}
		return corpus.Analyze(docs, language)
	}
	var entries []dict.Entry
	for entry := range strings.SplitSeq(dictionary, ", ") {
		source, target, _ := strings.Cut(entry, "=")
		entries = append(entries, dict.Entry{Source: source, Target: target})
	}
	return corpus.New(side(source, from), side(target, to), corpus.NewDictionary(entries, from, to))
}

const (
	english = `The base station sends a signal to the phone. The antenna of the base station is tall.
A wireless network carries the signal. The mobile network has a base station in each town.
The quality of service of a mobile network depends on the antenna. The modem needs bandwidth.
Each town wants quality of service. The phone finds the mobile network, and the modem is fast.
`
	french = `La station de base envoie un signal au téléphone. Les stations de base ont une antenne.
Le réseau mobile a une station de base dans chaque ville. Un réseau sans fil porte le signal.
La qualité de service du réseau mobile dépend de l'antenne. Le modem veut de la bande passante.
Chaque ville veut la qualité de service. Le téléphone trouve le réseau mobile, et le modem est rapide.
`
	german = `Die Basisstation sendet ein Signal. Die Antenne der Basisstation ist hoch.
Die Basis ist fest, und die Station steht in der Stadt.
`
	englishFrench = "base=base, station=station, send=envoyer, signal=signal, phone=téléphone, network=réseau, mobile=mobile, town=ville, " +
		"quality=qualité, service=service, fast=rapide, find=trouver, wireless=sans fil, bandwidth=bande passante, bandwidth=largeur de bande"
)

func TestKindsOfTerm(t *testing.T) {
	toFrench := small("en", english, "fr", french, englishFrench)
	for _, c := range []struct {
		corpus     *corpus.Corpus
		term, want string
	}{
		{toFrench, "antenna", "antenne"},
		{toFrench, "Modem", "modem"},
		{toFrench, "town", "ville"},
		{toFrench, "base station", "station de base"},
		{toFrench, "mobile network", "réseau mobile"},
		{toFrench, "quality of service", "qualité de service"},
		{toFrench, "wireless", "sans fil"},
		{toFrench, "bandwidth", "bande passante"},
		{toFrench, "the", ""},
		{toFrench, "!?", ""},
		{toFrench, "zzz qqq", ""},
		{small("en", english, "de", german, "base=Basis, station=Station, signal=Signal"), "base station", "Basisstation"},
		{small("de", german, "en", english, "Basis=base, Station=station, Signal=signal"), "Basisstation", "base station"},
	} {
		var notes []string
		got := ""
		for _, p := range mine(t, c.corpus, []string{c.term}, Options{Top: 1, Note: func(note string) { notes = append(notes, note) }}) {
			if got = p.Target; p.Source != c.term {
				t.Errorf("%q came back as %q", c.term, p.Source)
			}
		}
		if got != c.want || len(notes) == 0 || !strings.Contains(notes[0], "scores are only a guide") {
			t.Errorf("%q: got %q, want %q; notes %q", c.term, got, c.want, notes)
		}
	}
}

func TestUntranslatedTermsAreNamedWithTheCause(t *testing.T) {
	c := small("en", english, "fr", french, englishFrench)
	for _, call := range []struct {
		term    string
		options Options
		cause   string
	}{
		{"of the", Options{}, "they hold only stop words, numbers or signs"},
		{"zzz", Options{}, "the documents give no evidence for them"},
		{"tall", Options{MinScore: 0.5}, "none scores 0.5 or more"},
		{"base station", Options{Method: Standard}, "the standard approach translates single words only"},
		{"fast mobile network base station", Options{}, "they have more than 4 content words"},
	} {
		var last string
		call.options.Note = func(note string) { last = note }
		pairs := mine(t, c, []string{"antenna", call.term}, call.options)
		if want := "1 of 2 terms have no candidate, since " + call.cause + ": " + call.term; last != want || pairs[len(pairs)-1].Source != "antenna" {
			t.Errorf("got %q and %v, want %q", last, pairs, want)
		}
	}
}

func TestSpellingWinsInAFewSentences(t *testing.T) {
	c := small("en", "Show your passport at the gate. A passenger may ask for a refund. If we cancel a flight, every passenger may ask.",
		"fr", "Chaque passager doit avoir un passeport. Si le vol est annulé, demandez un remboursement à la porte.",
		"gate=porte, ask=demander, cancel=annuler, flight=vol")
	if got := mine(t, c, []string{"passenger", "passport"}, Options{Top: 1}); len(got) != 2 || got[0].Target != "passager" || got[1].Target != "passeport" {
		t.Errorf("got %v", got)
	}
}

func TestFormsAsTheLanguageWritesThem(t *testing.T) {
	const words = "The detector is in the town. The system is in Paris. The signal is fast.\n"
	for _, c := range []struct{ language, typed, dictionary, want string }{
		{"fr", "Détecteur de la ville. Le signal de Paris est rapide. Le système (the system) est un système rapide.",
			"town=ville, fast=rapide, signal=signal", "détecteur système Paris"},
		{"de", "Der Detektor ist in der Stadt. Das Signal in Paris ist schnell. Das System ist schnell.",
			"town=Stadt, fast=schnell, signal=Signal", "Detektor System Paris"},
	} {
		var got []string
		source := words + strings.Repeat("The system is the system of the system.\n", 30)
		for _, p := range mine(t, small("en", source, c.language, c.typed, c.dictionary), []string{"detector", "system", "Paris"}, Options{Top: 1}) {
			got = append(got, p.Target)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestNextToNothingIsNoCrash(t *testing.T) {
	for _, c := range [][3]string{{"", "", "a=b"}, {"cat", "chat", "cat=chat"}, {"cat dog", "le", "cat=chat"}, {"the", "chat chien", "cat=chat"}} {
		for _, method := range Methods {
			for _, p := range mine(t, small("en", c[0], "fr", c[1], c[2]), []string{"cat", "dog", "cat dog"}, Options{Method: method}) {
				if !(p.Score >= 0 && p.Score <= 1) {
					t.Errorf("%q by %s: %+v", c, method, p)
				}
			}
		}
	}
}

func TestTerms(t *testing.T) {
	got := Terms(small("en", english, "fr", french, englishFrench), 12)
	for term, want := range map[string]bool{"base station": true, "mobile network": true, "quality of service": true, "antenna": true,
		"base": false, "the": false, "tall": false, "station sends": false} {
		if slices.Contains(got, term) != want {
			t.Errorf("%q should be a term: %v; got %q", term, want, got)
		}
	}
}

func TestStandardCosineByHand(t *testing.T) {
	// Each word meets each of its contexts once, and no context is shared, so PPMI is the same for
	// all cells of a row. Translated, cat is (lait, rouge); chat is (lait) and feu is (rouge).
	c := small("en", "cat milk\ncat red\n", "fr", "chat lait\nfeu rouge\n", "milk=lait, red=rouge")
	pairs := mine(t, c, []string{"cat"}, Options{Method: Standard, Weighting: PPMI})
	if got := fmt.Sprintf("%d %s %.3f %s %.3f", len(pairs), pairs[0].Target, pairs[0].Score, pairs[1].Target, pairs[1].Score); got != "2 chat 0.707 feu 0.707" {
		t.Errorf("got %s", got)
	}
}

func TestWeightingsByHand(t *testing.T) {
	// The table is 10 10 / 10 70, and the context is in 2 of 9 wide rows.
	m := margins{rows: []float64{20}, columns: []float64{20}, spread: []float64{2}, total: 100, filled: 9}
	for weighting, want := range map[Weighting]string{TFIDF: "13.863", PPMI: "0.916", LogOdds: "1.904", LogLikelihood: "12.071"} {
		if got := fmt.Sprintf("%.3f", weighting.weigh(&m, 0, tally{0, 10})); got != want {
			t.Errorf("%s: got %s, want %s", weighting, got, want)
		}
	}
}

func TestLongExamplesAreCutAroundTheWord(t *testing.T) {
	x := newIndex(small("en", strings.Repeat("far ", 60)+"needle"+strings.Repeat(" away", 60), "fr", "", "a=b").Source)
	want := "… " + strings.Repeat("far ", 25) + "needle" + strings.Repeat(" away", 24) + " …"
	if got := x.example(x.placesOf(x.units("needle")[0])); got != want {
		t.Errorf("got %q", got)
	}
}
