package cli

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"calque/corpus"
	"calque/documents"
	"calque/internal/testenv"
	"calque/lexicon"
)

// mineCall returns the arguments that mine a few sentences.
func mineCall(t *testing.T, more ...string) []string {
	source := tempFile(t, "en.txt", "The base station has an antenna. The antenna of the base station sends the signal.")
	target := tempFile(t, "fr.txt", "La station de base a une antenne. L'antenne de la station de base envoie le signal.")
	dictionary := tempFile(t, "d.tsv", "base\tbase\nstation\tstation\nsend\tenvoyer\nsends\tenvoie\nsignal\tsignal\n")
	return append([]string{"lexicon", "mine", "--source", source, "--target", target, "--dict", dictionary, "--to", "fr"}, more...)
}

func TestLexiconMine(t *testing.T) {
	got := succeed(t, "Antenna\tantenne\r\n\nAntenna\nthe\n", mineCall(t, "--words", "-", "--top", "1", "--json")...)
	var pair lexicon.Pair
	if err := json.Unmarshal([]byte(got.stdout), &pair); err != nil || pair.Source != "Antenna" || pair.Target != "antenne" ||
		!strings.Contains(pair.TargetExample, "station de base") || !strings.Contains(got.stderr, "1 of 2 terms have no candidate") {
		t.Errorf("got %+v, %v", got, err)
	}
	reference := tempFile(t, "r.tsv", "antenna\tantennes\nbase station\tstation de base\nmodem\tmodem\n")
	for _, name := range []string{"l.tsv", "l.csv", "l.tbx"} {
		output := filepath.Join(t.TempDir(), name)
		succeed(t, "", mineCall(t, "-o", output)...)
		if got := succeed(t, "", "lexicon", "eval", output, "--reference", reference, "--to", "fr").stdout; !strings.HasPrefix(got,
			"3 terms, 1 with no candidate\ntop  precision  recall\n  1       66.7    66.7\n") {
			t.Errorf("%s: got %s", name, got)
		}
		succeed(t, "", mineCall(t, "--dict", output, "--method", "standard", "--weighting", "ppmi")...)
	}
}

func TestLexiconMineTakesTermsFromASpreadsheet(t *testing.T) {
	want := succeed(t, "antenna\rbase station\r", mineCall(t, "--words", "-")...)
	sheet := tempFile(t, "terms.csv", "\ufeffterm;translation\r\nantenna;\r\n\"base station\";station\r\n")
	if got := succeed(t, "", mineCall(t, "--words", sheet)...); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLexiconMineTakesCounts(t *testing.T) {
	call := mineCall(t)
	docs, err := documents.Read(call[3])
	if err != nil {
		t.Fatal(err)
	}
	save := func(language string) string {
		path := filepath.Join(t.TempDir(), "c.counts")
		if err := lexicon.Count(corpus.Analyze(docs, language)).Save(path); err != nil {
			t.Fatal(err)
		}
		return path
	}
	if got, want := succeed(t, "", mineCall(t, "--counts", save("en"))...), succeed(t, "", call...); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	fail(t, 1, "the counts for en were made from other documents", mineCall(t, "--counts", save("en"), "--counts", save("en"))...)
	fail(t, 1, "these are counts of de, not of en or fr", mineCall(t, "--counts", save("de"))...)
}

func TestLexiconMistakes(t *testing.T) {
	words := tempFile(t, "w.txt", "\n")
	fail(t, 2, "name it .csv", mineCall(t, "-o", filepath.Join(t.TempDir(), "l.xlsx"))...)
	fail(t, 2, "--min-score must be from 0 to 1", mineCall(t, "--min-score", "50")...)
	fail(t, 2, `there is no --method "best"; choose among ranked, standard`, mineCall(t, "--method", "best")...)
	fail(t, 2, "choose among tf-idf, log-likelihood, log-odds, ppmi", mineCall(t, "--weighting", "tf")...)
	fail(t, 2, "add --method standard", mineCall(t, "--weighting", "ppmi")...)
	fail(t, 2, "must be at least 1", mineCall(t, "--top", "0")...)
	fail(t, 2, "would overwrite the input", mineCall(t, "--words", words, "-o", words)...)
	fail(t, 1, "w.txt: no terms", mineCall(t, "--words", words)...)
	fail(t, 1, "has none of these terms", "lexicon", "eval", tempFile(t, "l.tsv", "cat\tchat\n"), "--to", "fr",
		"--reference", tempFile(t, "r.tsv", "chat\tcat\n"))
}

func TestLexiconEvalEqualsTheIndependentScorer(t *testing.T) {
	python, scorer := testenv.Python(t), testenv.Shared(t, "tools/score_lexicon.py")
	for _, list := range []string{"test.en-fr.tsv", "ttc-mobile.en-fr.tsv"} {
		reference := testenv.Shared(t, "data/lexicon/"+list)
		pairs, err := lexicon.Read(reference, "en", "fr")
		if err != nil {
			t.Fatal(err)
		}
		// Most terms get their neighbours' translations, then an inflected one of their own.
		var rows strings.Builder
		for n, pair := range pairs {
			for other := n + n%27; other >= n && n%7 > 0; other-- {
				fmt.Fprintf(&rows, "%s\t%s%s\t0.5\n", pair.Source, strings.ToUpper(pairs[other%len(pairs)].Target), []string{"", "s", "zz"}[n%3])
			}
		}
		mined := tempFile(t, "l.tsv", rows.String())
		printed, err := exec.Command(python, scorer, reference, mined, "french").Output()
		if err != nil {
			t.Fatal(err)
		}
		var got, want map[string]float64
		ours := succeed(t, "", "lexicon", "eval", mined, "--reference", reference, "--to", "fr", "--json").stdout
		if json.Unmarshal([]byte(ours), &got) != nil || json.Unmarshal(printed, &want) != nil || len(want) != 3 {
			t.Fatalf("got %s and %s", ours, printed)
		}
		for key, value := range want {
			if got[key] != value {
				t.Errorf("%s: %s is %v, want %v", list, key, got[key], value)
			}
		}
	}
}
