package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"calque/internal/testenv"
	"calque/model"
)

var bankGrammar = filepath.Join(testenv.Root(), "examples", "bank.grxml")

func TestTrainExportsSRGS(t *testing.T) {
	data := tempFile(t, "data.jsonl", parserExamples)
	want := succeed(t, "", "parse", trainedModel(t, data, "--engine", "grammar"), "un vol pour Orléans").stdout
	for _, name := range []string{"fr.grxml", "fr.gram", "fr.grxml.gz"} {
		path := filepath.Join(t.TempDir(), name)
		succeed(t, "", "train", data, "--lang", "fr", "-o", path)
		if got := succeed(t, "", "parse", path, "un vol pour Orléans").stdout; got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
		succeed(t, "", "eval", path, data)
	}
	fail(t, 2, "a tagger cannot be written as SRGS", "train", data, "--engine", "tagger", "-o", filepath.Join(t.TempDir(), "fr.gram"))
}

func TestTrainTakesValuesFromSRGS(t *testing.T) {
	data := tempFile(t, "data.jsonl", parserExamples)
	cities := tempFile(t, "cities.gram", "#ABNF 1.0;\nlanguage fr; public $city = Lille {LIL} | Nice {NCE};")
	for _, engine := range model.Engines {
		path := trainedModel(t, data, "--engine", engine, "--values", "city="+cities)
		if got := succeed(t, "", "parse", path, "vol pour Lille").stdout; !strings.Contains(got, `"label":"city","value":"LIL"`) {
			t.Errorf("%s gives %s", engine, got)
		}
	}
	fail(t, 2, "write it as LABEL=FILE", "train", data, "--values", cities, "-o", filepath.Join(t.TempDir(), "m"))
}

func TestConvertGoesBetweenTheFormsOfSRGS(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bank.gram")
	succeed(t, "", "convert", bankGrammar, "-o", path)
	if content, _ := os.ReadFile(path); !strings.Contains(string(content), `public $account = /2/ current account {out="CURRENT"}`) {
		t.Errorf("got %s", content)
	}
	const example = "block_card\tI lost my card=CREDIT(credit card)\n"
	if got := succeed(t, "", "convert", path, "--format", "notation").stdout; !strings.Contains(got, example) {
		t.Errorf("got %s", got)
	}
}
