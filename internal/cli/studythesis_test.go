package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	studySource = `{"text": "fly to Paris", "intent": "fly", "spans": [{"start": 7, "end": 12, "label": "city"}]}
{"text": "fly to Milan", "intent": "fly", "spans": [{"start": 7, "end": 12, "label": "city"}]}
`
	studyTarget = `{"text": "vers Paris", "intent": "fly", "spans": [{"start": 5, "end": 10, "label": "city"}]}` + "\n"
)

// studyFiles returns a source, a test set, and the flag of a translator that copies the source's cities.
func studyFiles(t *testing.T) (source, test, translator string) {
	t.Setenv("CALQUE_CACHE", t.TempDir())
	input := tempFile(t, "in.txt", "Fly to Paris.\nFly to Milan.\n")
	list := tempFile(t, "out.nbest", "0 ||| vers Paris ||| 0 ||| -1\n1 ||| vers Milan ||| 0 ||| -1\n1 ||| pour Milan ||| 0 ||| -2\n")
	return tempFile(t, "en.jsonl", studySource), tempFile(t, "fr.jsonl", studyTarget), "--translator=moses:" + input + "," + list
}

func TestEachStudyPrintsAndSaves(t *testing.T) {
	source, test, translator := studyFiles(t)
	dir, parallel := filepath.Join(t.TempDir(), "results"), "--bitext="+tempFile(t, "b.tsv", "I like Paris\tJ'aime Paris\n")
	lab := []string{source, "--to=fr", translator}
	for _, c := range []struct {
		name, column string
		want         float64 // in the last row
		args         []string
	}{
		{"data", "examples", 3, []string{source, test}},
		{"curves", "F1", 100, append(lab, "--test", test, "--real", tempFile(t, "real.jsonl", studyTarget))},
		{"scoring", "F1", 100, append(lab, "--test", test)},
		{"overgeneration", "examples", 2, append(lab, "--test", test, "--draws=1")},
		{"cardinality", "F1", 100, append(lab, "--test", test, "--size=2")},
		{"hapax", "F1", 100, append(lab, "--test", test, "--size=2", parallel)},
		{"disparity", "count", 0, append(lab, "--size=2")},
		{"correlation", "r", 1, append(lab, "--size=2", parallel)},
	} {
		var printed map[string]struct{ Rows []map[string]any }
		got := succeed(t, "", append([]string{"study", c.name, "--json", "-o", dir}, c.args...)...)
		if err := json.Unmarshal([]byte(got.stdout), &printed); err != nil {
			t.Fatal(err)
		}
		if rows := printed[c.name].Rows; len(rows) == 0 || rows[len(rows)-1][c.column] != c.want {
			t.Errorf("%s printed %s", c.name, got.stdout)
		}
		for _, extension := range []string{".tsv", ".svg"} {
			if _, err := os.Stat(filepath.Join(dir, c.name+extension)); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestStudyAdaptation(t *testing.T) {
	_, test, _ := studyFiles(t)
	source := tempFile(t, "en.jsonl", `{"id": "a", "text": "we fly to Paris", "intent": "fly", "spans": [{"start": 10, "end": 15, "label": "city"}]}`)
	real := `{"id": "a", "text": "nous volons vers Paris", "intent": "fly"}`
	parallel := strings.Repeat("we fly\tnous volons\nfly to\tvolons vers\nto Paris\tvers Paris\nParis\tParis\n", 5) +
		strings.Repeat("give it all to her\tdonne le tout à elle\n", 30)
	args := []string{"study", "adaptation", source, "--to=fr", "--test", test, "--bitext", tempFile(t, "b.tsv", parallel), "--share=0.4", "--markdown"}
	got := succeed(t, "", append(args, "--real", tempFile(t, "real.jsonl", real))...)
	if !strings.Contains(got.stdout, "| whole | 50 |") || !strings.Contains(got.stdout, "| thesis | 20 | 100.00 | 100.00 | 100.0 |") {
		t.Errorf("printed %s", got.stdout)
	}
	fail(t, 1, "no real example has the ID of a source example", append(args, "--real", test)...)
	fail(t, 2, "--share is above 0", append(args, "--real", test, "--share=2")...)
}

func TestStudiesRefuseBeforeTheyWork(t *testing.T) {
	source, test, translator := studyFiles(t)
	for _, c := range []struct {
		status  int
		message string
		args    []string
	}{
		{2, "--draws goes from 1 to 100", []string{"--draws=0"}},
		{2, `no method "votes"`, []string{"--methods=votes"}},
		{2, "predictive needs a bitext", []string{"--methods=predictive"}},
		{2, `no engine "crf"`, []string{"--engine=crf"}},
		{2, "asks for 50 examples, and --real gives 0", []string{"--sizes=50"}},
		{2, "must not learn from its test", []string{"--real", test}},
		{2, "is not a folder", []string{"-o", source}},
		{1, "most of its examples are source examples", []string{"--real", source}},
		{1, "no example has a span with a label of the source", []string{"--test", tempFile(t, "t.jsonl", `{"text": "merci", "intent": "fly"}`)}},
	} {
		fail(t, c.status, c.message, append([]string{"study", "curves", source, "--to=fr", translator, "--test", test}, c.args...)...)
	}
	fail(t, 2, `unknown command "curve"`, "study", "curve")
}

func TestStudyTranslation(t *testing.T) {
	reference := "--reference=" + tempFile(t, "ref.txt", "Le chat est sur le tapis.\r\n")
	for flag, want := range map[string]string{"--lowercase": "| 1 | 100.00 | 100.00 |", "--lowercase=false": "| 1 | 80.91 | 94.23 |"} {
		if got := succeed(t, "le chat est sur le tapis.\n", "study", "translation", reference, flag, "--markdown"); !strings.Contains(got.stdout, want) {
			t.Errorf("%s printed %s", flag, got.stdout)
		}
	}
	fail(t, 1, "it has 2 lines, and the reference has 1", "study", "translation", reference, tempFile(t, "out.txt", "a\nb\n"))
	fail(t, 1, "the reference is empty", "study", "translation", "--reference", tempFile(t, "empty.txt", ""))
}
