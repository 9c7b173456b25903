package cli

import "testing"

func TestBitextFlagOfPort(t *testing.T) {
	port := []string{"port", tempFile(t, "en.jsonl", `{"text": "hello"}`), "--to", "fr"}
	fail(t, 2, "needs a bitext to learn from", append(port, "--method", "predictive")...)
	fail(t, 2, "nothing would read --bitext", append(port, "--bitext", "a.tsv")...)
	fail(t, 1, "absent.fr.tsv", append(port, "--method", "deductive", "--bitext", "absent.{lang}.tsv")...)
}
