package cli

import (
	"path/filepath"
	"strings"
	"testing"
)

const smtPairs = "The cat sleeps.\tLe chat dort.\nThe dog sleeps.\tLe chien dort.\nalone\t\nThe cat eats.\tLe chat mange.\nA dog eats.\tUn chien mange.\n"

func TestSMTTrainGivesATranslator(t *testing.T) {
	pairs, dir := tempFile(t, "b.tsv", smtPairs), filepath.Join(t.TempDir(), "en-fr")
	succeed(t, "", "smt", "train", pairs, "--to", "fr", "-o", dir, "--tune", pairs)
	trained := succeed(t, "", "smt", "train", pairs, "--to", "fr", "-o", dir, "--dict", tempFile(t, "d.tsv", "horse\tcheval\n"), "--memory", "0.5GB")
	for _, want := range []string{"Left out 1 with an empty side, the first at " + pairs + ":3.", "from 4 sentence pairs", "the weights are not tuned"} {
		if !strings.Contains(trained.stderr, want) {
			t.Errorf("%q lacks %q", trained.stderr, want)
		}
	}
	if got := succeed(t, "The dog eats.\n\nThe horse sleeps.\n", "translate", "--to", "fr", "--translator", dir); got.stdout != "Le chien mange.\n\nLe cheval dort.\n" {
		t.Errorf("translated %q", got.stdout)
	}
}

func TestSMTLanguageModelInBothForms(t *testing.T) {
	const want = "perplexity 1.91 on 1 sentences; 0 of 1 words are unknown\n" // (0.625 × 0.4375) ^ -½
	for _, name := range []string{"m.arpa", "m.arpa.gz", "m.ngram"} {
		model := filepath.Join(t.TempDir(), name)
		succeed(t, "a b\na\n", "smt", "lm", "-", "--order", "2", "-o", model)
		if got := succeed(t, "a\n", "smt", "perplexity", model, "-"); got.stdout != want {
			t.Errorf("%s: %q", name, got.stdout)
		}
	}
}

func TestSMTRefusals(t *testing.T) {
	pairs, dir := tempFile(t, "b.tsv", smtPairs), t.TempDir()
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"tarin"}, 2, `unknown command "tarin"`},
		{[]string{"train", pairs, "--to", "en", "-o", dir}, 2, "--from and --to are both en"},
		{[]string{"train", pairs, "--to", "fr", "-o", "-"}, 2, "a model is a folder"},
		{[]string{"train", pairs, "--to", "fr", "-o", dir, "--memory", "8"}, 2, "give a size of 100M or more"},
		{[]string{"train", pairs, tempFile(t, "b.fr", "un\n"), "--to", "fr", "-o", dir}, 1, "has 5 and"},
		{[]string{"lm", pairs, "--order", "7"}, 2, "--order must be from 1 to 6"},
		{[]string{"lm", tempFile(t, "blank.txt", "\n")}, 1, "blank.txt: there are no words"},
		{[]string{"perplexity", pairs, pairs}, 1, `there is no \data\ line`},
	} {
		fail(t, c.status, c.want, append([]string{"smt"}, c.args...)...)
	}
}
