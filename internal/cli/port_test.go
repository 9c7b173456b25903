package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"calque/internal/testenv"
	"calque/internal/testmodel"
	"calque/nlu"
	"calque/nlu/format"
)

const tripRows = `{"id": "a", "text": "fly to Paris", "intent": "fly", "spans": [{"start": 7, "end": 12, "label": "city"}]}
{"id": "b", "text": "thanks", "intent": "thank"}
{"id": "c", "text": " ", "intent": "thank"}
`

// withTinyModel keeps a test away from the hub and the user's cache, and returns a model's folder.
func withTinyModel(t *testing.T) string {
	t.Setenv("CALQUE_CACHE", t.TempDir())
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	return testmodel.Marian(t)
}

func readBack(t *testing.T, path string) *nlu.Dataset {
	t.Helper()
	data, err := format.Read(path, "")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestPortToSeveralLanguages(t *testing.T) {
	tiny, input := withTinyModel(t), tempFile(t, "en.jsonl", tripRows)
	output := filepath.Join(t.TempDir(), "{lang}.jsonl")
	args := []string{"port", input, "--to", "fr,de", "-o", output, "--translator", tiny}
	said := succeed(t, "", args...).stderr
	if !strings.Contains(said, input+`:3: " ": it is blank`) || strings.Count(said, " of 3 examples to ") != 2 {
		t.Errorf("said %s", said)
	}
	for lang, thanks := range map[string]string{"fr": "merci", "de": "danke"} {
		rows := readBack(t, forLanguage(output, lang)).Utterances
		if last := rows[len(rows)-1]; last.Text != thanks || last.Source != "b" || last.ID != "b."+lang || last.Intent != "thank" || last.Confidence != 1 {
			t.Errorf("%s: got %+v", lang, last)
		}
	}
	first, _ := os.ReadFile(forLanguage(output, "fr"))
	for _, more := range []string{"--json", "--fresh"} {
		printed := succeed(t, "", append(args, more)...).stdout
		if again, _ := os.ReadFile(forLanguage(output, "fr")); string(again) != string(first) {
			t.Errorf("with %s the port changed:\n%s\n%s", more, first, again)
		}
		var s summary
		if more == "--json" && (json.NewDecoder(strings.NewReader(printed)).Decode(&s) != nil || s.Ported+len(s.LeftOut) != 3) {
			t.Errorf("printed %s", printed)
		}
	}
}

func TestPortRefusesBeforeItWrites(t *testing.T) {
	tiny, input := withTinyModel(t), tempFile(t, "en.jsonl", tripRows)
	crossed := tempFile(t, "bad.jsonl", tripRows+`{"id": "d", "text": "to Oslo", "spans": [{"start": 3, "end": 30, "label": "city"}]}`)
	glossary := tempFile(t, "terms.tsv", "flight\tvol\n")
	output := filepath.Join(t.TempDir(), "fr.jsonl")
	for _, c := range []struct {
		status        int
		message, args string
	}{
		{2, "would overwrite the input", input + " --to fr -o " + input},
		{2, "would overwrite the input", input + " --to fr --glossary " + glossary + " -o " + glossary},
		{2, `"french" is not a language tag`, input + " --to french"},
		{2, "are both en", input + " --to en"},
		{2, "put {lang} in its name", input + " --to fr,de"},
		{2, "choose from consensus, translate, vote", input + " --to fr --method best"},
		{2, "formal or informal", input + " --to fr --formality tu"},
		{2, "a ratio from 0 to 1", input + " --to fr --ratio 2"},
		{2, "add --method vote", input + " --to fr --scoring hinge"},
		{2, "has one column of translations for fr and de", input + " --to fr,de --glossary " + glossary + " -o " + output + "{lang}"},
		{1, "most trusted examples are source examples", input + " --to fr --trusted " + tempFile(t, "same.jsonl", strings.Split(tripRows, "\n")[0])},
		{1, crossed + `:4: span city of "to Oslo" reaches past the text`, crossed + " --to fr --translator " + tiny},
		{1, "HF_HUB_OFFLINE", input + " --to fr"},
		{1, "there is no config.json", input + " --to fr --translator " + t.TempDir()},
	} {
		fail(t, c.status, c.message, slices.Concat([]string{"port", "-o", output}, strings.Fields(c.args))...)
	}
	if kept, _ := os.ReadFile(input); string(kept) != tripRows {
		t.Error("the input changed")
	}
	if _, err := os.Stat(output); err == nil {
		t.Error("a failed port left an output")
	}
}

func TestProjectWithoutAModel(t *testing.T) {
	withTinyModel(t)
	translations := tempFile(t, "fr.jsonl", `{"id": "a", "text": "un vol pour Paris"}`+"\n"+`{"id": "z", "text": "non"}`)
	got := succeed(t, "", "project", tempFile(t, "en.jsonl", tripRows), "--translations", translations, "--to", "fr", "--translator", "none")
	var u nlu.Utterance
	if err := json.Unmarshal([]byte(got.stdout), &u); err != nil || u.ID != "a" || u.String() != "un vol pour city(Paris)" {
		t.Errorf("printed %s", got.stdout)
	}
	if !strings.Contains(got.stderr, "IDs with no translation (2):\n  b\n  c\nIDs with a translation but no example (1):\n  z\n") {
		t.Errorf("said %s", got.stderr)
	}
	fail(t, 1, "no translation has the ID of an example", "project", tempFile(t, "en.jsonl", `{"id": "y", "text": "no"}`), "--translations", translations, "--to", "fr", "--translator", "none")
}

func TestTranslateKeepsLineNumbers(t *testing.T) {
	call := []string{"translate", "--to", "fr", "--translator", withTinyModel(t)}
	lines := strings.Split(succeed(t, "\nthe flight\n🎉\r\n4471\n", call...).stdout, "\n")
	if len(lines) != 5 || lines[0] != "" || lines[1] == "" || lines[2] != "🎉" || lines[3] != "4471" {
		t.Errorf("got %q", lines)
	}
	if list := succeed(t, "the flight", append(call, "--nbest", "3")...).stdout; !strings.HasPrefix(list, "1\t1\t-") || !strings.Contains(list, "\n1\t3\t-") {
		t.Errorf("got %q", list)
	}
	fail(t, 2, "from 1 to 64", append(call, "--beam", "0")...)
}

func TestDemo(t *testing.T) {
	shown := succeed(t, "", "demo", "--translator", testenv.Model(t)).stdout
	for _, want := range []string{"city:origin(Toronto) à city:destination=London(Londres)", "cancel_booking   annulez ma réservation"} {
		if !strings.Contains(shown, want) {
			t.Errorf("no %q in:\n%s", want, shown)
		}
	}
}

// rasaCheck prints what Rasa's reader makes of each file, and where its synonyms lead.
const rasaCheck = `
import json, sys
from rasa.shared.nlu.training_data.loading import load_data
for path in sys.argv[1:]:
    data = load_data(path)
    print(json.dumps([sorted(data.intents), sorted(data.entities), sorted(data.entity_roles), data.regex_features]))
print(json.dumps(sorted(set(data.entity_synonyms.values()))))
`

func TestRasaReadsARealPort(t *testing.T) {
	python, call := testenv.RasaPython(t), []string{"port", "--to", "fr", "--translator", testenv.Model(t), "-o"}
	for source, value := range map[string]string{
		testenv.Shared(t, "data/formats/rasa/financial-demo/nlu.yml"): `"current balance"`,
		filepath.Join(testenv.Root(), "examples", "airline.yml"):      `"Geneva"`,
	} {
		ported := filepath.Join(t.TempDir(), "nlu.fr.yml")
		succeed(t, "", append(call, ported, source)...)
		out, err := exec.Command(python, "-c", rasaCheck, source, ported).Output()
		if lines := strings.Split(string(out), "\n"); err != nil || len(lines) != 4 || lines[0] != lines[1] || !strings.Contains(lines[2], value) {
			t.Errorf("%s: %v\n%s", source, err, out)
		}
	}
}
