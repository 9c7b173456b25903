package trec

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"calque/internal/testenv"
)

func file(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

var topicCases = []struct{ content, want string }{
	{"\ufeffid\tquery\r\n007\tun chat\r\n\r\n\"b\"\t\r\n", `007="un chat" b=""`},
	{"<top>\n<num> Number: 051\n<title> Topic: Kites\n\n<desc> Description:\nFlying\nkites &amp; wind < 3.\n<narr> Narrative:\nNo.\n</top>", `51="Kites\nFlying kites & wind < 3."`},
	{"<top><num> C041 </num><FR-title>Cerfs-volants</FR-title><FR-desc>Par grand vent.</FR-desc><FR-narr>Non.</FR-narr></top>", `41="Cerfs-volants\nPar grand vent."`},
	{`<?xml version="1.0"?><topics><topic lang="fr"><identifier>10.2452/451-AH</identifier><title>Vent</title></topic><topic number="7"><query>kites</query></topic></topics>`, `10.2452/451-AH="Vent" 7="kites"`},
	{"1 un chat\n", "f:1: the line has no id before a tab"},
	{"1\ta\n1\tb\n", `f:2: the id "1" is also on line 1`},
	{"\n", "f: no topics"},
	{"<top><num>1<title>a</top>\n<top><title>b</top>", "f:2: the topic lacks an id or a query"},
	{"<top><num>1<title>cut sh", "f:1: the topic has no end"},
}

func TestReadTopics(t *testing.T) {
	for _, c := range topicCases {
		topics, err := ReadTopics(file(t, c.content))
		var got []string
		for _, topic := range topics {
			got = append(got, fmt.Sprintf("%s=%q", topic.ID, topic.Text))
		}
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && strings.Join(got, " ") != c.want {
			t.Errorf("%q gave %v, %v; want %s", c.content, got, err, c.want)
		}
	}
}

func TestBadRunsAndJudgements(t *testing.T) {
	run := func(path string) error { _, err := ReadRun(path); return err }
	judgements := func(path string) error { _, err := ReadJudgements(path); return err }
	for _, c := range []struct {
		read          func(string) error
		content, want string
	}{
		{run, "1 0 a 1\n", "f:1: the line has 4 fields, and a run has 6"},
		{run, "1 Q0 a 1 0,5 r\n", `f:1: the score "0,5" is not a number`},
		{run, "1 Q0 a 1 2 r\n1 Q0 a 2 1 r\n", "topic 1 lists a twice"},
		{judgements, "1 Q0 a 1 2 r\n", "f:1: this is a run, not judgements; name the judgements first"},
		{judgements, "1 0 a yes\n", `f:1: the relevance "yes" is not a whole number`},
		{judgements, "1 0 a 1\n1 0 a 0\n", "f:2: a was already judged 1 for topic 1"},
		{judgements, "", "no judgements"},
	} {
		if err := c.read(file(t, c.content)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gave %v, want %s", c.content, err, c.want)
		}
	}
}

func TestARunIsWrittenAndScored(t *testing.T) {
	run := Run{{"1", []Hit{{"x", 3}, {"my page.md", 2.5}, {"y", 1}, {"b", -0.1}}}}
	var written strings.Builder
	if err := run.Write(&written, "test"); err != nil || !strings.Contains(written.String(), "1 Q0 my%20page.md 2 2.5 test\n") {
		t.Fatalf("wrote %q, %v", written.String(), err)
	}
	judgements := Judgements{"1": {"my%20page.md": 1, "b": 2, "lost": 1, "x": 0}, "2": {"a": 1}}
	if got, want := judgements.Score(run, []string{"1", "2"}, MAP), []float64{(1./2 + 2./4) / 3, 0}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

const reference = `
import json, sys, pytrec_eval, scipy.stats
judge = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(open(sys.argv[1])), {"map", "ndcg", "ndcg_cut", "recall"})
runs = [judge.evaluate(pytrec_eval.parse_run(open(path))) for path in sys.argv[2:]]
p = scipy.stats.ttest_rel(*([run[topic]["map"] for topic in sorted(run)] for run in runs)).pvalue
print(json.dumps({"runs": runs, "p": p}))
`

// The runs have ties, wrong ranks and unjudged topics, and the judgements are graded, negative too.
func TestScoresEqualTrecEvals(t *testing.T) {
	python, random := testenv.Python(t), rand.New(rand.NewPCG(1, 2))
	var lines [3]strings.Builder
	for topic := range 30 {
		for _, doc := range random.Perm(1200)[:topic*8] {
			fmt.Fprintln(&lines[0], topic, 0, doc, random.IntN(min(5, 1+topic))-1)
		}
		for n := 1; n < 3; n++ {
			for _, doc := range random.Perm(1200)[:1+random.IntN(1199)] {
				fmt.Fprintln(&lines[n], topic, "Q0", doc, 1, float64(random.IntN(200))/7, "run")
			}
		}
	}
	paths := []string{file(t, lines[0].String()), file(t, lines[1].String()), file(t, lines[2].String())}
	output, err := exec.Command(python, append([]string{"-c", reference}, paths...)...).Output()
	var want struct {
		Runs []map[string]map[string]float64
		P    float64
	}
	if err != nil || json.Unmarshal(output, &want) != nil {
		t.Fatalf("pytrec_eval: %v %s", err, output)
	}
	judgements, _ := ReadJudgements(paths[0])
	var precisions [][]float64
	for n, path := range paths[1:] {
		run, _ := ReadRun(path)
		topics := judgements.Topics(run)
		if len(topics) != 29 || len(want.Runs[n]) != 29 {
			t.Fatalf("%d topics against trec_eval's %d", len(topics), len(want.Runs[n]))
		}
		for _, measure := range Measures {
			for i, score := range judgements.Score(run, topics, measure) {
				if reference := want.Runs[n][topics[i]][measure.Name]; !(math.Abs(score-reference) < 1e-12) {
					t.Errorf("%s of topic %s is %v, and trec_eval's is %v", measure.Name, topics[i], score, reference)
				}
			}
		}
		precisions = append(precisions, judgements.Score(run, topics, MAP))
	}
	if p := PairedT(precisions[0], precisions[1]); !(math.Abs(p-want.P) < 1e-9) {
		t.Errorf("p is %v, and SciPy's is %v", p, want.P)
	}
}

func TestPairedTWithoutVariance(t *testing.T) {
	if same, one, shifted := PairedT([]float64{1, 0}, []float64{1, 0}), PairedT([]float64{1}, []float64{0}), PairedT([]float64{1, 2}, []float64{0, 1}); same != 1 || one != 1 || shifted != 0 {
		t.Errorf("got %v, %v and %v, want 1, 1 and 0", same, one, shifted)
	}
}

func FuzzReaders(f *testing.F) {
	for _, c := range topicCases {
		f.Add(c.content)
	}
	f.Add("1 Q0 a 1 2 r\n")
	f.Add("1 0 a 1\n")
	f.Fuzz(func(t *testing.T, content string) {
		path := file(t, content)
		if topics, err := ReadTopics(path); err == nil && (len(topics) == 0 || topics[0].ID == "") {
			t.Errorf("accepted %v", topics)
		}
		if run, err := ReadRun(path); err == nil && run.Write(io.Discard, "r") != nil {
			t.Errorf("could not write %v", run)
		}
		if judgements, err := ReadJudgements(path); err == nil && len(judgements) == 0 {
			t.Error("accepted no judgements")
		}
	})
}
