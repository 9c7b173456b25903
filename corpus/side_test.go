package corpus

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/dict"
	"calque/documents"
	"calque/text"
)

// documentsOf names the texts by a prefix and their position.
func documentsOf(prefix string, texts ...string) []documents.Document {
	docs := make([]documents.Document, len(texts))
	for n, typed := range texts {
		docs[n] = documents.Document{ID: fmt.Sprint(prefix, n), Text: typed}
	}
	return docs
}

// corpusOf takes documents parted by | and entries such as "cat=chat, dog=chien".
func corpusOf(english, french, dictionary string) *Corpus {
	var entries []dict.Entry
	for entry := range strings.SplitSeq(dictionary, ", ") {
		source, target, _ := strings.Cut(entry, "=")
		entries = append(entries, dict.Entry{Source: source, Target: target})
	}
	return New(Analyze(documentsOf("e", strings.Split(english, "|")...), "en"),
		Analyze(documentsOf("f", strings.Split(french, "|")...), "fr"), NewDictionary(entries, "en", "fr"))
}

func TestSentences(t *testing.T) {
	for _, want := range []string{
		"It rains. |We stay in! |Do you?",
		"Mr. Smith met J. Doe, e.g. at home. |He left.",
		`He said "Go." |"Why?" she asked.`,
		"« Viens ici. » |Il vint.",
		"A heading\n|A line that is\nwrapped.\n\n|lower case after a blank line",
		"It costs 3.50 at example.Com now.",
		"雨です。|家にいます。",
	} {
		side := Analyze(documentsOf("d", strings.ReplaceAll(want, "|", "")), "en")
		var got []string
		for n := range side.Texts[0].Sentences {
			got = append(got, side.SentenceText(0, n))
		}
		if !slices.EqualFunc(got, strings.Split(want, "|"), func(a, b string) bool { return a == strings.TrimSpace(b) }) {
			t.Errorf("%q was cut into %q", want, got)
		}
	}
}

func TestFormsAndStems(t *testing.T) {
	side := Analyze(documentsOf("d", "Cats love Paris. Cats see the cats of Paris.", "A cat, in PARIS"), "en")
	cats, _ := side.FormID("cats")
	paris, _ := side.FormID("paris")
	if got := side.Forms[cats]; got.Typed != "cats" || got.Count != 3 || got.Capitalized != 0 || side.Stems[got.Stem].Count != 4 {
		t.Errorf("cats is %+v, of the stem %+v", got, side.Stems[got.Stem])
	}
	if got := side.Forms[paris]; got.Typed != "Paris" || got.Capitalized != 3 {
		t.Errorf("paris is %+v", got)
	}
	if the, _ := side.FormID("the"); side.Forms[the].IsContent() {
		t.Error("the is a content word")
	}
}

func TestAnalysisHasTheTokensOfTokenizeOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	pieces := rapid.SampledFrom([]string{" ", " ", "\n", ".", "L’été", "ÉTÉ", "cat", "Cat", "3,5", "a@b.org ", "\"", "東京。", "-", "\u00a0", strings.Repeat("long", 15)})
	typed := rapid.Map(rapid.SliceOf(pieces), func(p []string) string { return strings.Join(p, "") })
	rapid.Check(t, func(t *rapid.T) {
		docs := documentsOf("d", rapid.SliceOf(typed).Draw(t, "texts")...)
		runtime.GOMAXPROCS(4)
		side := Analyze(docs, "fr")
		for d, analysed := range side.Texts {
			var all []text.Token
			for n := range analysed.Sentences {
				tokens := text.Tokenize(side.SentenceText(d, n))
				if !slices.EqualFunc(analysed.Sentence(n), tokens, func(form int32, token text.Token) bool { return side.Forms[form].Norm == token.Norm }) {
					t.Fatalf("sentence %d of %q has the forms %v", n, docs[d].Text, analysed.Sentence(n))
				}
				all = append(all, tokens...)
			}
			if got, want := text.Join(all), text.Join(text.Tokenize(docs[d].Text)); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
		runtime.GOMAXPROCS(1)
		if !reflect.DeepEqual(side, Analyze(docs, "fr")) {
			t.Fatal("one core and four differ")
		}
	})
}

func TestInflectedTextMatchesLemmas(t *testing.T) {
	c := corpusOf("The horses were singing about potatoes and dogs", "Les chevaux chantaient des pommes",
		"horse=cheval, to sing=chanter, dog=chien, potato=pomme de terre, the=les")
	var got []string
	for e, known := range c.Forward.Known {
		if known {
			got = append(got, c.Source.Word(int32(e))+"=")
		}
		for _, f := range c.Forward.To[e] {
			got[len(got)-1] += c.Target.Word(f)
		}
	}
	if want := []string{"dogs=", "horses=chevaux", "singing=chantaient"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
