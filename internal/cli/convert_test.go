package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const convertSample = `nlu:
- intent: fly
  examples: |
    - to [NYC](city:New York)
    - the [bed](room)lamp
- regex: code
  examples: |
    - \d+
`

func TestConvertSaysWhatIsLost(t *testing.T) {
	got := succeed(t, convertSample, "convert", "-", "--format", "top")
	if want := "to NYC\tto NYC\t[IN:fly to [SL:city NYC ] ]\n"; got.stdout != want {
		t.Errorf("got %q", got.stdout)
	}
	for _, note := range []string{
		"Wrote 1 of 2 examples, from rasa to top.", "left out because a span starts or ends inside a word",
		"canonical values are dropped (1: ", "regexes are dropped (1: code)",
	} {
		if !strings.Contains(got.stderr, note) {
			t.Errorf("%q is not in %q", note, got.stderr)
		}
	}
}

func TestConvertFollowsExtensions(t *testing.T) {
	input := tempFile(t, "nlu.yml", convertSample)
	dir := t.TempDir()
	for _, name := range []string{"a.jsonl.gz", "b.csv", "c.txt", "d.yaml", "e.zip", "new/f.yml"} {
		output := filepath.Join(dir, name)
		succeed(t, "", "convert", input, "-o", output)
		input = output
	}
	want := "fly\tto city=\"New York\"(NYC)\nfly\tthe room(bed)lamp\n"
	if got := succeed(t, "", "convert", input, "--format", "notation").stdout; got != want {
		t.Errorf("got %q", got)
	}
}

func TestConvertRefuses(t *testing.T) {
	input, dir := tempFile(t, "nlu.yml", convertSample), t.TempDir()
	project := filepath.Dir(input)
	output := filepath.Join(dir, "out.jsonl")
	fail(t, 2, "would overwrite the input", "convert", input, "-o", input)
	fail(t, 2, "would overwrite the input", "convert", project, "-o", input)
	fail(t, 2, `there is no format "excel"; use one of`, "convert", input, "--format", "excel")
	fail(t, 2, ".json does not say which format", "convert", input, "-o", filepath.Join(dir, "out.json"))
	fail(t, 2, "is a folder, but the output is one file", "convert", input, "-o", dir)
	fail(t, 2, "not a directory", "convert", input, "-o", filepath.Join(tempFile(t, "file", ""), "under", "a.jsonl"))
	fail(t, 2, "which Calque did not write", "convert", project, "-o", filepath.Dir(tempFile(t, "mine.txt", "")))
	fail(t, 1, "missing.yml: no such file or directory; check the path", "convert", "missing.yml", "-o", output)
	fail(t, 1, "has no language fr; name one that it has: en-US", "convert", "--lang", "fr", "-o", output,
		tempFile(t, "a.jsonl", `{"locale": "en-US", "utt": "a", "annot_utt": "a"}`))
	fail(t, 1, `bad.jsonl:1: span x of "a" reaches past the text`, "convert", "-o", output,
		tempFile(t, "bad.jsonl", `{"text": "a", "spans": [{"start": 0, "end": 2, "label": "x"}]}`))
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("a failed call left %v", left)
	}
}
