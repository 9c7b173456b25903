package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReviewThroughASheet(t *testing.T) {
	mined := tempFile(t, "mined.tsv", "gate\tgrille\t0.5\n")
	sheet, glossary := filepath.Join(t.TempDir(), "sheet.csv"), filepath.Join(t.TempDir(), "glossary.tsv")
	call := func(more ...string) []string {
		return append([]string{"review", "--lexicon", mined, "--to", "fr", "-o", glossary}, more...)
	}
	succeed(t, "", call("--export", sheet)...)
	fail(t, 1, "it exists, and may hold a reviewer's work", call("--export", sheet)...)
	blank, _ := os.ReadFile(sheet)
	filled := tempFile(t, "filled.csv", strings.Replace(string(blank), "grille", "porte", 1))
	said := succeed(t, "", call("--import", filled)...).stderr
	if written, _ := os.ReadFile(glossary); !strings.Contains(said, "1 edited") || !strings.Contains(string(written), "gate\tporte") {
		t.Errorf("said %q, and wrote %q", said, written)
	}
	if left := succeed(t, "", call("--export", "-", "--status", "pending")...).stdout; strings.Contains(left, "gate") {
		t.Errorf("still pending: %s", left)
	}
}

func TestReviewRefusesWrongCalls(t *testing.T) {
	data := tempFile(t, "fr.jsonl", `{"text": "bonjour"}`)
	fail(t, 1, "name the output of calque port", "review", data, "--export", "-")
	fail(t, 2, "a port is reviewed in place", "review", data, "-o", "other.jsonl")
	fail(t, 2, `or left-out, not "done"`, "review", data, "--export", "-", "--status", "done")
	fail(t, 2, "with --to", "review", "--lexicon", data)
	fail(t, 2, "would overwrite the input", "review", "--lexicon", data, "--to", "fr", "-o", data)
}
