package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAlignGivesTheSameLinksForEveryFormat(t *testing.T) {
	pairs := [][2]string{{"The cat", "le chat"}, {"the dog", "le chien"}, {"alone", ""}, {"a cat", "un chat"}, {"a dog", "un chien"}}
	const want = "0-0 1-1\n0-0 1-1\n\n0-0 1-1\n0-0 1-1\n"
	var tabs, source, target, units string
	for _, pair := range pairs {
		tabs, source, target = tabs+pair[0]+"\t"+pair[1]+"\n", source+pair[0]+"\n", target+pair[1]+"\n"
		units += `<tu><tuv xml:lang="fr"><seg>` + pair[1] + `</seg></tuv><tuv xml:lang="en"><seg>` + pair[0] + `</seg></tuv></tu>`
	}
	for _, args := range [][]string{
		{"-"},
		{tempFile(t, "b.tsv", tabs), "--method", "grow-diag-final-and"},
		{tempFile(t, "b.txt", strings.ReplaceAll(tabs, "\t", " ||| ")), "--tokenized"},
		{tempFile(t, "b.en", source), tempFile(t, "b.fr", target)},
		{tempFile(t, "b.tmx", "<tmx><body>"+units+"</body></tmx>"), "--to", "fr"},
	} {
		if got := succeed(t, tabs, append([]string{"align"}, args...)...); got.stdout != want {
			t.Errorf("%v printed %q", args, got.stdout)
		}
	}
	output := filepath.Join(t.TempDir(), "links")
	succeed(t, tabs, "align", "-", "-o", output)
	if got, err := os.ReadFile(output); string(got) != want {
		t.Errorf("-o wrote %q, %v", got, err)
	}
}

func TestAlignShowsItsTokens(t *testing.T) {
	const pair = "Ann’s 10\u00a0km!\tAnn’s 10\u00a0km!\n"
	for flag, want := range map[string]string{
		"--tokenized=false": "Ann ’ s 10 km !\tAnn ’ s 10 km !\t0-0 1-1 2-2 3-3 4-4 5-5\n",
		"--tokenized":       "Ann’s 10\u00a0km!\tAnn’s 10\u00a0km!\t0-0 1-1\n",
	} {
		if got := succeed(t, pair, "align", "-", "--show-tokens", flag); got.stdout != want {
			t.Errorf("%s printed %q", flag, got.stdout)
		}
	}
}

func TestAlignRefusals(t *testing.T) {
	good := tempFile(t, "b.tsv", "a\tb\n")
	fail(t, 1, "long.tsv:2: a side of the pair has 1001 tokens, and the limit is 1000",
		"align", tempFile(t, "long.tsv", "a\tb\na\t"+strings.Repeat("b ", 1001)))
	fail(t, 1, "b.tsv has 1 and", "align", good, tempFile(t, "b.fr", "a\nb\n"))
	fail(t, 2, `there is no --method "best"`, "align", good, "--method", "best")
	fail(t, 2, "would overwrite", "align", good, "-o", good)
	fail(t, 2, "are both en", "align", good, "--to", "en")
}
