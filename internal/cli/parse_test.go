package cli

import (
	"bufio"
	"encoding/json"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"calque/internal/files"
	"calque/internal/testenv"
	"calque/model"
)

const parserExamples = `{"text": "vol pour Orléans", "intent": "fly", "spans": [{"start": 9, "end": 16, "label": "city", "value": "ORE"}]}
{"text": "vol pour Nice", "intent": "fly", "spans": [{"start": 9, "end": 13, "label": "city"}]}
{"text": "bonjour", "intent": "greet"}
`

var confidenceField = regexp.MustCompile(`,"confidence":[^,}]*`)

func trainedModel(t *testing.T, data string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fr.model")
	succeed(t, "", append([]string{"train", data, "--lang", "fr", "-o", path}, flags...)...)
	return path
}

func TestParsePrintsNativeRows(t *testing.T) {
	const flight = `"text":"🎉 vol pour Orléans","intent":"fly","spans":[{"start":11,"end":18,"label":"city","value":"ORE"}]}` + "\n"
	const greeting = `"text":"bonjour","intent":"greet","spans":[]}` + "\n"
	for _, engine := range model.Engines {
		path := trainedModel(t, tempFile(t, "data.jsonl", parserExamples), "--engine", engine)
		for _, c := range []struct{ argument, stdin, want string }{
			{"🎉 vol pour Orléans", "", "{" + flight},
			{"--nbest=1", "\ufeffbonjour\r\n\r\n🎉 vol pour Orléans", "{" + greeting + `{"text":"","intent":"","spans":[]}` + "\n{" + flight},
			{"--jsonl", `{"id": 7, "text": "bonjour"}` + "\n\n" + `{"id": "007", "text": "bonjour"}`, `{"id":7,` + greeting + `{"id":"007",` + greeting},
		} {
			if got := confidenceField.ReplaceAllString(succeed(t, c.stdin, "parse", path, c.argument).stdout, ""); got != c.want {
				t.Errorf("%s, %s: got %s, want %s", engine, c.argument, got, c.want)
			}
		}
		if got := succeed(t, "", "parse", path, "--nbest", "2", "vol pour Nice").stdout; strings.Count(got, "\n") != 2 || !strings.HasSuffix(got, `"rank":2}`+"\n") {
			t.Errorf("%s, --nbest 2: got %s", engine, got)
		}
	}
}

func TestParseAnswersBeforeTheInputEnds(t *testing.T) {
	path := trainedModel(t, tempFile(t, "data.jsonl", parserExamples))
	stdin, keyboard := io.Pipe()
	screen, stdout := io.Pipe()
	defer keyboard.Close()
	go Main([]string{"parse", path}, stdin, stdout, io.Discard)
	answers := bufio.NewReader(screen)
	for _, line := range []string{"bonjour", "vol pour Nice"} {
		io.WriteString(keyboard, line+"\n")
		if got, err := answers.ReadString('\n'); !strings.Contains(got, line) {
			t.Fatalf("got %q, %v", got, err)
		}
	}
}

func TestParserCommandsExplainBadInput(t *testing.T) {
	data := tempFile(t, "data.jsonl", parserExamples)
	path := trainedModel(t, data)
	content, _ := os.ReadFile(path)
	empty := tempFile(t, "empty.jsonl", "")
	fail(t, 2, "would overwrite the input", "train", data, "-o", data)
	fail(t, 2, `there is no engine "crf"`, "train", data, "-o", path, "--engine", "crf")
	fail(t, 1, "empty.jsonl: ", "train", empty, "-o", path)
	fail(t, 1, "empty.jsonl: ", "eval", path, empty)
	fail(t, 1, "not a Calque model file; make one with calque train", "parse", data, "bonjour")
	fail(t, 1, "cut.model: the file is damaged or cut short", "eval", tempFile(t, "cut.model", string(content[:len(content)/2])), data)
	fail(t, 2, "--nbest is 0; use 1 to 100", "parse", path, "--nbest", "0")
	fail(t, 1, "longer than the limit of 100000 bytes", "parse", path, strings.Repeat("a ", 60_000))
	fail(t, 1, "would pass the limit of 200000 bytes", "parse", path, "--nbest", "100", strings.Repeat("a ", 2000))
	got := run(`{"text": "bonjour"}`+"\n"+`{"id": 2}`+"\n"+`{"text": "bonjour"}`, "parse", path, "--jsonl")
	if got.status != 1 || strings.Count(got.stdout, "\n") != 1 || !strings.Contains(got.stderr, `standard input:2: the row has no "text"`) {
		t.Errorf("a bad row gave %+v", got)
	}
}

func TestEvalPrintsTables(t *testing.T) {
	path := trainedModel(t, tempFile(t, "data.jsonl", parserExamples))
	test := tempFile(t, "test.jsonl", parserExamples+`{"text": "vol pour Nice", "intent": "greet"}`)
	const want = `slot  wanted   found  precision  recall     F1
city       2       3       66.7   100.0   80.0

intent  wanted   found  precision  recall     F1
fly          2       3       66.7   100.0   80.0
greet        2       1      100.0    50.0   66.7

4 examples: intent accuracy 75.0, exact match 75.0
slots: precision 66.7, recall 100.0, F1 80.0 (80.0 with nested spans)
`
	if got := succeed(t, "", "eval", path, test).stdout; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestEvalAgreesWithTheOutsideScorer(t *testing.T) {
	python, scorer := testenv.Python(t), testenv.Shared(t, "tools/score.py")
	path := trainedModel(t, testenv.Shared(t, "data/nlu/mtop/fr.dev.jsonl.gz"))
	for _, name := range []string{"mtop/fr.test", "mtop/de.dev", "massive/fr.dev"} {
		test := testenv.Shared(t, "data/nlu/"+name+".jsonl.gz")
		rows, err := files.Read(test)
		if err != nil {
			t.Fatal(err)
		}
		predicted := tempFile(t, "predicted.jsonl", succeed(t, string(rows), "parse", path, "--jsonl").stdout)
		theirs, err := exec.Command(python, scorer, test, predicted).Output()
		if err != nil {
			t.Fatal(err)
		}
		var got, want map[string]float64
		json.Unmarshal(theirs, &want)
		json.Unmarshal([]byte(succeed(t, "", "eval", path, test, "--json").stdout), &got)
		if len(got) != 6 || !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
