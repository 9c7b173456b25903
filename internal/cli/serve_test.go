package cli

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestServeAndRasaFlags(t *testing.T) {
	model := filepath.Join(t.TempDir(), "fr.model")
	succeed(t, "", "train", tempFile(t, "fr.jsonl", `{"text": "bonjour", "intent": "greet"}`), "--lang", "fr", "-o", model)
	const free = "--listen=127.0.0.1:0"
	fail(t, 2, "there is nothing to serve", "serve", free)
	fail(t, 2, "must be above zero", "serve", free, "--model", model, "--max-requests", "0")
	fail(t, 2, "are for search; add --index", "serve", free, "--model", model, "--dict", "d.tsv")
	fail(t, 2, "is a second parser for fr", "serve", free, "--model", model, "--model", model)
	fail(t, 1, `"8080" is not an address; write it as 127.0.0.1:8080`, "serve", "--model", model, "--listen", "8080")
	fail(t, 1, "missing.model", "serve", free, "--model", "missing.model")
	if got := succeed(t, `{"id": 1, "text": "bonjour"}`, "parse", model, "--rasa", "--jsonl"); !strings.HasPrefix(got.stdout, `{"text":"bonjour","intent":{"name":"greet"`) {
		t.Errorf("parse --rasa printed %s", got.stdout)
	}
	t.Setenv(tokenVariable, "secret")
	fail(t, 1, "the token could be guessed", "serve", free, "--model", model)
}
