package cli

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// inProject makes a folder with calque.yaml and en.jsonl the working one.
func inProject(t *testing.T, settings string) {
	t.Chdir(filepath.Dir(tempFile(t, settingsName, settings)))
	os.WriteFile("en.jsonl", []byte(tripRows), 0o600)
}

func TestAProjectNeedsNoArguments(t *testing.T) {
	tiny := withTinyModel(t)
	inProject(t, "data: en.jsonl\nto: [fr, de]\noutput: out/{lang}.jsonl\nfast: true\ntranslator: "+tiny+"\n")
	fail(t, 1, "out of date: fr, de", "port", "--check")
	if _, err := os.Stat("out"); err == nil {
		t.Error("the check wrote something")
	}
	succeed(t, "", "port")
	os.RemoveAll(tiny)
	if got := succeed(t, "", "port", "--check").stdout; got != "fr: out/fr.jsonl is up to date.\nde: out/de.jsonl is up to date.\n" {
		t.Errorf("printed %s", got)
	}
	if got := run("", "port", "--check", "--to", "de", "--fast=false"); got.status != 1 || got.stdout != "de: out/de.jsonl is out of date: other settings (fast).\n" {
		t.Errorf("got %+v", got)
	}
	os.WriteFile("en.jsonl", []byte(strings.Replace(tripRows, "thanks", "thank you", 1)), 0o600)
	if got := run("", "port", "--check"); got.status != 1 || !strings.Contains(got.stdout, "1 changed.\n  changed: en.jsonl:2: \"thank you\"\n") {
		t.Errorf("got %+v", got)
	}
	var answer struct{ Changed []struct{ Text string } }
	if json.Unmarshal([]byte(run("", "port", "--check", "--json", "--to", "fr").stdout), &answer); len(answer.Changed) != 1 {
		t.Errorf("got %+v", answer)
	}
	if output, lang, err := reviewedOutput(nil, "de"); output != "out/de.jsonl" || lang != "de" || err != nil {
		t.Errorf("review would open %s in %s: %v", output, lang, err)
	}
	fail(t, 2, "name the language to port to", "port", tempFile(t, "other.jsonl", tripRows))
}

func TestWrongSettings(t *testing.T) {
	withTinyModel(t)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the settings alone reached a server") }))
	defer server.Close()
	for settings, message := range map[string]string{
		"ouput: x":                  `calque.yaml:3: there is no setting "ouput"; choose from alpha, `,
		"fresh: true":               `there is no setting "fresh"`,
		"to: de":                    "calque.yaml:3: to is set on line 2 too",
		"from: french":              `calque.yaml:3: from cannot be "french"`,
		"fast: sometimes":           `fast cannot be "sometimes"`,
		"output: {lang}.jsonl":      "quote a value that starts with {",
		"glossary: [a, b]":          "glossary does not have a plain value",
		"output: ../fr.jsonl":       "is outside the project's folder",
		"output: .git/config":       "is outside the project's folder",
		"translator: " + server.URL: "calque.yaml:3: the translator " + server.URL + " is a server",
	} {
		inProject(t, "data: en.jsonl\nto: fr\n"+settings+"\n")
		fail(t, 1, message, "port")
	}
}

func TestALanguagesFolderCannotLeadOutside(t *testing.T) {
	inProject(t, "data: en.jsonl\nto: fr\noutput: '{lang}/nlu.jsonl'\n")
	if err := os.Symlink(t.TempDir(), "fr"); err != nil {
		t.Skip(err)
	}
	for _, command := range []string{"port", "review"} {
		fail(t, 1, "fr/nlu.jsonl is outside the project's folder", command)
	}
}

func TestAnInterruptedPortSaysHowToResume(t *testing.T) {
	ctx, interrupt := context.WithCancel(context.Background())
	interrupt()
	cmd := newPortCommand()
	cmd.SetArgs([]string{tempFile(t, "en.jsonl", tripRows), "--to", "fr", "--translator", withTinyModel(t)})
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	if err := cmd.ExecuteContext(ctx); err == nil || !strings.Contains(err.Error(), "the same command resumes") {
		t.Errorf("got %v", err)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add([]byte("data: a\nto: [fr, de]\noutput: '{lang}'\n"))
	flags := newPortCommand().Flags()
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, err := parseSettings("f", content, flags); err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("%v names no file", err)
		}
	})
}
