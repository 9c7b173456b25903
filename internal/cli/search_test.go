package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const searchDocuments = `{"id": "password", "title": "Pass\u001bwords", "text": "Change your password."}
{"id": "card", "text": "Order a new card."}
{"id": "loan", "text": "Ask for a loan."}
`

func searchFixture(t *testing.T) (index, dictionary string) {
	index = filepath.Join(t.TempDir(), "index")
	succeed(t, "", "search", "index", tempFile(t, "docs.jsonl", searchDocuments), "--lang", "en", "-o", index)
	return index, tempFile(t, "fr-en.tsv", "mot de passe\tpassword\ncarte\tcard\nchanger\tchange\n")
}

func wantPrinted(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}

func TestSearchIndexFollowsAFolder(t *testing.T) {
	page := tempFile(t, "a.md", "# Cards\n\nOrder a card.")
	folder, index := filepath.Dir(page), filepath.Join(t.TempDir(), "index")
	again := func(flags ...string) string {
		return succeed(t, "", append([]string{"search", "index", folder, "-o", index}, flags...)...).stderr
	}
	wantPrinted(t, again(), "1 added, 0 updated, 0 unchanged, 0 deleted; 1 in all")
	os.Rename(page, filepath.Join(folder, "b.md"))
	wantPrinted(t, again("--keep"), "1 added, 0 updated, 0 unchanged, 0 deleted; 2 in all")
	wantPrinted(t, again(), "0 added, 0 updated, 1 unchanged, 1 deleted; 1 in all")
	fail(t, 1, "no documents; check the path; nothing was changed", "search", "index", t.TempDir(), "-o", index)
	fail(t, 1, `no document has the id "a.md"`, "search", "index", "--delete", "b.md", "--delete", "a.md", "-o", index)
	wantPrinted(t, succeed(t, "", "search", "index", "--delete", "b.md", "-o", index, "--json").stdout, `"deleted":1`, `"documents":0`)
	wantPrinted(t, succeed(t, "", "search", "query", index, "card").stderr, "No results: the index has no documents.")
	fail(t, 2, "would overwrite the input", "search", "index", folder, "-o", folder)
	french := tempFile(t, "fr.txt", strings.Repeat("La carte est dans le sac de la cliente. ", 10))
	wantPrinted(t, succeed(t, "", "search", "index", french, "-o", index).stderr, "seem to be in fr, not en")
}

func TestSearchQuery(t *testing.T) {
	index, dictionary := searchFixture(t)
	got := succeed(t, "", "search", "query", index, "--from", "fr", "--dict", dictionary, "--explain", "changer mon mot de passe, zut")
	wantPrinted(t, got.stdout, "1.000 password in 1 fr-en.tsv", "zut (weight 0.00): nothing in the index", "1. password", "Pass words **Change** your **password**.")
	wantPrinted(t, got.stderr, "Nothing was found for: zut")
	wantPrinted(t, succeed(t, "", "search", "query", index, "").stderr, "No results: the query is empty.")
	fail(t, 2, "name the language of the queries with --from", "search", "query", index, "--dict", dictionary, "carte")
	fail(t, 2, `there is no --model "lucene"`, "search", "query", index, "--model", "lucene", "card")
	fail(t, 1, "not a search index", "search", "query", dictionary, "card")
	reversed := tempFile(t, "en-fr.tsv", "password\tmot de passe\ncard\tcarte\nloan\tprêt\n")
	fail(t, 1, "en-fr.tsv: the columns are the wrong way round", "search", "query", index, "--from", "fr", "--dict", reversed, "carte")
}

func TestSearchAnswersEachLineBeforeTheNext(t *testing.T) {
	index, dictionary := searchFixture(t)
	stdin, queries := io.Pipe()
	answers, stdout := io.Pipe()
	go func() {
		Main([]string{"search", "query", index, "--from", "fr", "--dict", dictionary, "--json"}, stdin, stdout, stdout)
		stdout.Close()
	}()
	lines := bufio.NewScanner(answers)
	for query, want := range map[string]string{
		"ma carte":                `"snippet":"Order a new card.","highlights":[{"start":12,"end":16}]`,
		" ?":                      `"hits":[],"note":"the query is empty"`,
		strings.Repeat("a", 4001): `"note":"the query is longer than the limit of 4000 characters`,
	} {
		fmt.Fprintln(queries, query)
		lines.Scan()
		wantPrinted(t, lines.Text(), want)
	}
	if queries.Close(); lines.Scan() {
		t.Errorf("then it printed %q", lines.Text())
	}
}

func TestSearchTopicsAreScoredAndStudied(t *testing.T) {
	index, dictionary := searchFixture(t)
	french, english := tempFile(t, "fr.tsv", "1\tma carte\n2\tun prêt\n"), tempFile(t, "en.tsv", "1\tmy card\n2\ta loan\n")
	qrels, lexicon := tempFile(t, "qrels", "1 0 card 1\n2 0 loan 1\n"), tempFile(t, "mined.tsv", "prêt\tloan\t0.5\n")
	got := succeed(t, "", "search", "query", index, "--from", "fr", "--dict", dictionary, "--topics", french)
	wantPrinted(t, got.stdout, "1 Q0 card 1 ")
	wantPrinted(t, got.stderr, "1 of 2 topics found nothing")
	frenchRun := tempFile(t, "fr.run", got.stdout)
	englishRun := tempFile(t, "en.run", succeed(t, "", "search", "query", index, "--topics", english).stdout)

	got = succeed(t, "", "search", "eval", qrels, frenchRun, "--json")
	wantPrinted(t, got.stdout, `"topics":1,"measures":{"map":1,`)
	wantPrinted(t, got.stderr, "has 1 of the 2 judged topics")
	// The differences 0 and 1 give t = 1, whose p is one half with one degree of freedom.
	wantPrinted(t, succeed(t, "", "search", "eval", qrels, englishRun, frenchRun, "--complete").stdout, "en.run 2 1.0000", "fr.run 2 0.5000", "p against the first 0.5000")
	fail(t, 1, "none of the run's topics is judged", "search", "eval", tempFile(t, "other", "9 0 card 1\n"), frenchRun)

	got = succeed(t, "", "study", "retrieval", index, "--from", "fr", "--topics", french, "--monolingual", english, "--qrels", qrels, "--dict", dictionary, "--lexicon", lexicon)
	wantPrinted(t, got.stdout, "0.500 50.0", "fr-en.tsv mined.tsv 1.000 100.0 0.500 no", "2 topics, the indri model")
}
