package calque_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"calque"
	"calque/internal/cli"
	"calque/internal/testmodel"
)

func command(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := cli.Main(args, strings.NewReader(""), &stdout, &stderr); status != 0 {
		t.Fatalf("calque %v: status %d\n%s%s", args, status, &stdout, &stderr)
	}
	return stdout.String()
}

func TestTheCommandTakesUpAPortMadeInGo(t *testing.T) {
	t.Setenv("CALQUE_CACHE", t.TempDir())
	tiny, dir := testmodel.Marian(t), t.TempDir()
	data, output := filepath.Join(dir, "en.jsonl"), filepath.Join(dir, "fr.jsonl")
	if err := os.WriteFile(data, []byte(`{"id": "a", "text": "thanks", "intent": "thank"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	report, err := calque.Port(t.Context(), calque.PortJob{Data: data, Output: output, To: "FR", Translators: []string{tiny}})
	if err != nil || report.Lang != "fr" || report.Ported.Utterances[0].Text != "merci" {
		t.Fatalf("got %+v, %v", report, err)
	}
	command(t, "port", data, "--to", "fr", "-o", output, "--translator", tiny, "--check")
}

func TestAParserSavedInGoParsesAsTheCommandDoes(t *testing.T) {
	parser, err := calque.Train("examples/airline.yml", "en")
	if err != nil {
		t.Fatal(err)
	}
	const utterance = "book two tickets for Rome"
	path := filepath.Join(t.TempDir(), "en.model")
	parse, err := parser.Parse(utterance)
	if err != nil {
		t.Fatal(err)
	}
	if err := parser.Save(path); err != nil {
		t.Fatal(err)
	}
	row, _ := parse.MarshalJSON()
	if got := command(t, "parse", path, utterance); got != string(row)+"\n" {
		t.Errorf("the command printed %sand Go gave %s", got, row)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	for _, job := range []calque.PortJob{
		{Data: "examples/airline.yml", To: "fr"},
		{Data: "examples/airline.yml", Output: filepath.Join(t.TempDir(), "fr.yml")},
		{Data: "examples/airline.yml", Output: filepath.Join(t.TempDir(), "fr.yml"), To: "French"},
		{Data: "examples/airline.yml", Output: "examples/airline.yml", To: "fr"},
	} {
		if _, err := calque.Port(t.Context(), job); err == nil {
			t.Errorf("%+v was accepted", job)
		}
	}
}
