package morph

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestEveryFileLoads(t *testing.T) {
	for tag := range languages {
		if len(For(tag).tables) == 0 {
			t.Errorf("%s is empty", tag)
		}
	}
	if !For("fr-CA").HasFormality() || For("en").HasFormality() || For("ja").HasFormality() {
		t.Error("of fr-CA, en and ja, only the first has forms of address")
	}
}

func TestClasses(t *testing.T) {
	rows(`
		fr | article     | l une
		fr | preposition | d au du
		fr | conjunction | qu
		de | determiner  | meinen dieses
		de | preposition | zum ausser
		es | pronoun     | usted
		en | auxiliary   | would
		en | content     | alarm
		ja | content     | the
	`, func(c []string) {
		for _, word := range strings.Fields(c[2]) {
			if got := For(c[0]).Class(word).String(); got != c[1] {
				t.Errorf("%s %q is %s, want %s", c[0], word, got, c[1])
			}
		}
	})
	fr, de, en := For("fr"), For("de"), For("en")
	if !fr.Elided("qu") || fr.Elided("que") || !de.IsNumberWord("einunddreissig") || de.IsNumberWord("wecker") ||
		!en.Capitalized("monday") || en.Capitalized("may") {
		t.Error("qu is elided, einunddreissig is a number and monday has a capital; que, wecker and may are not so")
	}
}

func TestLoadErrors(t *testing.T) {
	for source, want := range map[string]string{
		"table a: x\n  y\n\nword list":   "line 4: expected `keyword names: items`",
		"tabel a: x":                     `line 1: "tabel a" is not a statement`,
		"rule mend: @vowel":              `line 1: no table "vowel" is defined above`,
		"rule mend: a>{2}":               "line 1: {2} names an element that the rule lacks",
		"forms: tu\nconjugate er: e ez":  "line 2: model er needs one ending for each column of `forms`",
		"forms: tu\nverbs: finir":        `line 2: no model fits the verb "finir"`,
		"forms: tu\ninflect a: tu=usted": "line 2: \"tu=usted\" names a column that `forms` lacks",
	} {
		if _, err := load(source); err == nil || err.Error() != want {
			t.Errorf("%q gives %v, want %s", source, err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("forms: tu\nconjugate er: es\nverbs: jouer\ninflect a b: infinitive=tu+x\ntable c: @a+s !*x\nrule formal: ^ @a>> b|_* c?>{1:b} $")
	f.Fuzz(func(t *testing.T, source string) {
		if l, err := load(source); err == nil && len(source) < 200 {
			edits, _ := l.Readdress("Jouer b, c", Formal, true)
			checkEdits(t, "Jouer b, c", edits)
		}
	})
}

func TestEditsAreOrderedAndWhole(t *testing.T) {
	pieces := strings.Fields(`Veuillez vous tu te t' ne pas me Me rappeler écouter allez - en le l’ à Le puis je a t il y Sie du dich
		spielen spiel usted ponga de el , ? . " ' é 🎉`)
	rapid.Check(t, func(t *rapid.T) {
		var sentence string
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces") {
			sentence += piece + rapid.SampledFrom([]string{" ", " ", "", "  "}).Draw(t, "gap")
		}
		for tag := range languages {
			l := For(tag)
			results := l.Rephrase(sentence)
			for _, to := range []Formality{Formal, Informal} {
				edits, _ := l.Readdress(sentence, to, true)
				results = append(results, edits)
			}
			for at := range sentence {
				results = append(results, l.Mend(sentence, at))
			}
			for _, edits := range results {
				checkEdits(t, sentence, edits)
			}
		}
	})
}

func checkEdits(t interface{ Fatalf(string, ...any) }, sentence string, edits []Edit) {
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End < e.Start || e.End > len(sentence) || !utf8.ValidString(sentence[e.Start:e.End]) {
			t.Fatalf("%q has the edits %v", sentence, edits)
		}
		done = e.End
	}
}
