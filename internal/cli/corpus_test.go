package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"calque/corpus"
)

const (
	helpInEnglish, helpInFrench = "../../examples/help/en", "../../examples/help/fr"
	helpDictionary              = "../../examples/en-fr.tsv"
)

// onCorpus returns the words of a command, then the flags of a corpus, then more.
func onCorpus(command, source, target, dictionary string, more ...string) []string {
	return slices.Concat(strings.Fields(command), []string{"--source", source, "--target", target, "--dict", dictionary, "--to", "fr"}, more)
}

func onHelpPages(command string, more ...string) []string {
	return onCorpus(command, helpInEnglish, helpInFrench, helpDictionary, more...)
}

func frenchPool(t *testing.T) string {
	return tempFile(t, "pool.jsonl", `{"id": "soup", "text": "Coupez les oignons, puis versez le bouillon."}
{"id": "bag", "text": "Nous livrons la valise perdue à votre hôtel en deux jours, depuis l'aéroport."}
{"id": "goal", "text": "Le gardien a arrêté le ballon."}
`)
}

func TestCorpusScore(t *testing.T) {
	call := onCorpus("corpus score", tempFile(t, "en.txt", "The cats chase dogs and zebras."), tempFile(t, "fr.txt", "Les chats dorment."),
		tempFile(t, "d.tsv", "cat\tchat\ndog\tchien\n"))
	var got corpusScore
	if err := json.Unmarshal([]byte(succeed(t, "", append(call, "--json")...).stdout), &got); err != nil ||
		got.M != 2.0/3 || got.SourceToTarget != 0.5 || got.TargetToSource != 1 || got.RandomFrom != "dictionary" {
		t.Errorf("got %+v, %v", got, err)
	}
	printed := succeed(t, "", append(call, "--pool-target", frenchPool(t))...).stdout
	for _, want := range []string{"M 0.667, against", "as much random text", "no translation in the fr documents:\n  dogs (1)\n"} {
		if !strings.Contains(printed, want) {
			t.Errorf("%q is not in %s", want, printed)
		}
	}
}

func TestCorpusImproveFeedsOtherCommands(t *testing.T) {
	for _, method := range corpus.Methods {
		folder := filepath.Join(t.TempDir(), "better")
		var report corpus.Report
		printed := succeed(t, "", onHelpPages("corpus improve", "--pool-target", frenchPool(t), "--method", string(method), "-o", folder, "--json")...).stdout
		if err := json.Unmarshal([]byte(printed), &report); err != nil {
			t.Fatal(err)
		}
		var again corpusScore
		printed = succeed(t, "", onCorpus("corpus score", filepath.Join(folder, "source.jsonl"), filepath.Join(folder, "target.jsonl"), helpDictionary, "--json")...).stdout
		if err := json.Unmarshal([]byte(printed), &again); err != nil || again.M != report.After.M || again.Target.Documents != report.Kept[1]+report.Added[1] {
			t.Errorf("%s reported %+v, and its output scores %+v, %v", method, report.After, again, err)
		}
		if method == corpus.Cover && (report.Kept != [2]int{3, 3} || report.Added != [2]int{0, 1}) {
			t.Errorf("kept %v and added %v", report.Kept, report.Added)
		}
	}
}

func TestCorpusImproveSaysWhenMFalls(t *testing.T) {
	more := []string{"--pool-target", frenchPool(t), "--dict", tempFile(t, "d.tsv", "onion\toignon\nball\tballon\n"), "-o", t.TempDir()}
	for method, falls := range map[string]bool{"random": true, "cover": false} {
		if got := succeed(t, "", onHelpPages("corpus improve --method "+method, more...)...); strings.Contains(got.stderr, "M fell") != falls {
			t.Errorf("%s: got %v", method, got)
		}
	}
}

func TestCorpusImproveTakesWhatRankWrote(t *testing.T) {
	pool, scores := frenchPool(t), filepath.Join(t.TempDir(), "p.scores")
	succeed(t, "", onHelpPages("corpus rank", "--pool-target", pool, "-o", scores)...)
	folder := t.TempDir()
	call := onHelpPages("corpus improve", "--pool-target", pool, "--candidates", "1", "-o", folder)
	want := succeed(t, "", call...)
	got := succeed(t, "", append(call, "--pool-scores", scores)...)
	saved, _ := os.ReadFile(filepath.Join(folder, "target.jsonl"))
	if got != want || !strings.Contains(got.stderr, "pruned 3 documents to 1") || !strings.Contains(string(saved), `"id":"bag"`) {
		t.Errorf("got %v, want %v; saved %s", got, want, saved)
	}
	fail(t, 1, "made for another method", append(call, "--pool-scores", scores, "--method", "greedy")...)
}

func TestCorpusInputsThatCannotWork(t *testing.T) {
	output := filepath.Join(t.TempDir(), "out")
	for _, command := range []string{"corpus score", "corpus improve -o " + output, "lexicon mine", "study lexicon"} {
		for message, call := range map[string][]string{
			"the source side is empty: it has no documents":                           onCorpus(command, t.TempDir(), helpInFrench, helpDictionary),
			"the target side is empty: its documents hold no words":                   onCorpus(command, helpInEnglish, tempFile(t, "fr.txt", "1, 2."), helpDictionary),
			"the target side should be in French, but these documents are in English": onCorpus(command, helpInEnglish, helpInEnglish, helpDictionary),
			"--from and --to, are not swapped":                                        onCorpus(command, helpInFrench, helpInEnglish, helpDictionary),
			"fr-en.tsv: the columns are the wrong way round":                          onCorpus(command, helpInEnglish, helpInFrench, "../../examples/fr-en.tsv"),
			"no entry links a word of the source to a word of the target":             onCorpus(command, helpInEnglish, helpInFrench, tempFile(t, "d.tsv", "flight\tFlug\n")),
		} {
			fail(t, 1, message, call...)
		}
	}
	fail(t, 1, "the pool's target side should be in French", onHelpPages("corpus improve", "--pool-target", helpInEnglish, "-o", output)...)
	fail(t, 1, "the pool's source side is empty", onHelpPages("corpus improve", "--pool-source", t.TempDir(), "-o", output)...)
	fail(t, 1, "the comparable core is empty: no pair of documents has an M of 1", onCorpus("corpus improve",
		tempFile(t, "en.txt", "The flight is cancelled."), helpInFrench, helpDictionary, "--method", "greedy", "--threshold", "1", "-o", output)...)
	if _, err := os.Stat(output); err == nil {
		t.Error("a failure left an output")
	}
}

func TestCorpusWrongCalls(t *testing.T) {
	folder := t.TempDir()
	fail(t, 2, "name a command: score, improve or rank", "corpus")
	for message, more := range map[string][]string{
		"choose among cover, cluster, greedy, random": {"--method", "best"},
		"--depth is for --method cluster":             {"--depth", "0.5"},
		"must be above 0 and at most 1":               {"--method", "cluster", "--depth", "2"},
		"there is nothing to add from":                {"--add-words", "5"},
		"would be read as documents":                  {"--pool-source", folder},
		"name two languages":                          {"--from", "fr"},
	} {
		fail(t, 2, message, onHelpPages("corpus improve -o "+folder, more...)...)
	}
	fail(t, 2, "there is no --miner", onHelpPages("study lexicon", "--miner", "best")...)
	fail(t, 2, "there is no --method", onHelpPages("study lexicon", "--methods", "cover,best")...)
}

func TestStudyLexicon(t *testing.T) {
	folder := t.TempDir()
	printed := succeed(t, "", onHelpPages("study lexicon", "--pool-target", frenchPool(t), "-o", folder)...).stdout
	for _, name := range []string{"original", "random", "greedy", "cluster", "cover"} {
		if rows := strings.Count(printed, "\n"+name+" "); rows != 5 {
			t.Errorf("%s has %d rows in %s", name, rows, printed)
		}
	}
	for _, name := range []string{"corpora.tsv", "lexicon.tsv", "lexicon.svg"} {
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			t.Error(err)
		}
	}
}
