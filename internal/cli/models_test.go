package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"calque/internal/files"
)

func TestModels(t *testing.T) {
	tiny := withTinyModel(t)
	download := func(folder string) string {
		path := filepath.Join(os.Getenv("HF_HUB_CACHE"), folder, "blobs", "b")
		if err := files.WriteBytes(path, make([]byte, 2e6)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	if said := succeed(t, "", "models").stdout; !strings.HasPrefix(said, "No model yet") {
		t.Errorf("at first: %s", said)
	}
	ours, theirs := download("models--Helsinki-NLP--opus-mt-en-fi"), download("models--images--"+filepath.Base(tiny))
	succeed(t, "", "models", "fetch", tiny, "--to", "fr,de")
	listed := strings.Join(strings.Fields(succeed(t, "", "models", "list").stdout), " ")
	if !strings.Contains(listed, "opus-mt-en-fi 2 MB") || !strings.Contains(listed, filepath.Base(tiny)+" de, fr") || strings.Contains(listed, "images") {
		t.Errorf("listed %s", listed)
	}
	fail(t, 1, "owner/images is not on this machine", "models", "remove", "Helsinki-NLP/opus-mt-en-fi", "owner/images")
	fail(t, 2, "name a model", "models", "remove")
	succeed(t, "", "port", tempFile(t, "en.jsonl", tripRows), "--to", "fr", "-o", filepath.Join(t.TempDir(), "fr.jsonl"), "--translator", tiny)
	succeed(t, "", "models", "remove", "Helsinki-NLP/opus-mt-en-fi", filepath.Base(tiny), "--translations")
	if said := succeed(t, "", "models", "--json").stdout; said != `{"models":[],"translations_bytes":0}`+"\n" {
		t.Errorf("at last: %s", said)
	}
	for path, wanted := range map[string]bool{ours: false, theirs: true, tiny: true} {
		if _, err := os.Stat(path); (err == nil) != wanted {
			t.Errorf("%s: kept is %v", path, err == nil)
		}
	}
}

func TestCompletion(t *testing.T) {
	for call, want := range map[string]string{
		"train --engine ":        "tagger\ngrammar\n",
		"port --formality ":      "formal\ninformal\n",
		"lexicon mine --method ": "ranked\nstandard\n",
		"port --to ":             "\nfr\n",
		"mod":                    "models\t",
	} {
		if got := succeed(t, "", append([]string{"__complete"}, strings.Split(call, " ")...)...).stdout; !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", call, got, want)
		}
	}
}
