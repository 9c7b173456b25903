package study

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"calque/nlu"
	"calque/port"
	"calque/translate/translatetest"
)

func examples(notations ...string) (list []nlu.Utterance) {
	for _, notation := range notations {
		list = append(list, nlu.Example("", notation))
	}
	return list
}

// tripLab has a translator that gets Boston wrong. The vote mends that only if Boston has company.
func tripLab() *Lab {
	script := &translatetest.Script{Lines: map[string][]string{
		"leave Boston": {"vers Boston", "quitter Boston"}, "leave Denver": {"quitter Denver"}, "leave Miami": {"quitter Miami"},
		"to Lima": {"vers Lima"}, "to Oslo": {"vers Oslo"}, "thanks a bunch": {"merci beaucoup"},
	}}
	source := &nlu.Dataset{Utterances: examples(
		"thanks a bunch", "to TO(Lima)", "leave FROM(Boston)", "leave FROM(Denver)", "leave FROM(Miami)", "to TO(Oslo)")}
	return &Lab{
		Source:  source,
		Test:    examples("quitter FROM(Boston)", "vers TO(Oslo)", "depuis FROM(Quito)"),
		Options: port.Options{From: "en", To: "fr", Translator: script, Ontology: nlu.InferOntology(source)},
		Engine:  "grammar", Draws: 2,
	}
}

// columns returns some columns of a table, with a bar between rows.
func columns(t *testing.T, table Table, err error, names ...string) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, row := range table.Rows {
		var cells []string
		for _, name := range names {
			cells = append(cells, fmt.Sprint(plain(row[slices.Index(table.Columns, name)])))
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return strings.Join(rows, " | ")
}

func TestExperiments(t *testing.T) {
	ctx := context.Background()
	real := &nlu.Dataset{Utterances: examples("depuis FROM(Quito)")}
	likesShort := func(s string) float64 { return -float64(len(s)) }
	for _, c := range []struct {
		run           func(l *Lab) (Table, error)
		columns, want string
	}{
		{func(l *Lab) (Table, error) { return Data(l.Source.Utterances, examples("to TO(Rome)", "hi")), nil },
			"set,examples,spans,templates,alone %,unseen %", "train 6 5 3 16.7 <nil> | test 2 1 2 100.0 50.0 | total 8 6 4 25.0 <nil>"},
		{func(l *Lab) (Table, error) {
			return l.Curves(ctx, real, []port.Method{Baseline, Lists, port.ClassifyAndVote}, []int{0, 1})
		}, "method,rows,recall", "baseline 0 0.0 | baseline 1 33.3 | lists 5 66.7 | lists 6 100.0 | vote 6 66.7 | vote 7 100.0"},
		{func(l *Lab) (Table, error) { return l.Overgeneration(ctx, 2) }, "set,examples", "initial 6 | hapax 3 | emulated 6 | fixed (2) 5"},
		{func(l *Lab) (Table, error) { l.Templates = 1; return l.Overgeneration(ctx, 2) }, "examples", "3 | 1 | 3 | 2"},
		{func(l *Lab) (Table, error) { return l.Cardinality(ctx, 2) }, "set,examples", "n = 1 2 | n = 2 4"},
		// The valid templates are "quitter" then "vers". Boston swaps them: √2. The others lack the second: 15 − 1.
		{func(l *Lab) (Table, error) { return l.Disparity(ctx, 3) }, "examples,count,mean,least", "all 3 9.8 1.4 | real 3 9.8 1.4 | artificial 0 <nil> <nil>"},
		{func(l *Lab) (Table, error) { return l.Hapax(ctx, 3, likesShort) }, "set,examples", "initial 6 | hapax 3 | hapax+ 3 | SMT 3"},
		// Familiarity is -12, -12, -11, and disparity is √2, 14, 14.
		{func(l *Lab) (Table, error) { return l.Correlation(ctx, 3, likesShort) }, "r", "0.500 | 0.500 | 0.500"},
	} {
		table, err := c.run(tripLab())
		if got := columns(t, table, err, strings.Split(c.columns, ",")...); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", table.Name, got, c.want)
		}
	}
}

func TestScoringFunctionsReachTheVote(t *testing.T) {
	lab := tripLab()
	lab.Source.Utterances = examples("leave FROM(Boston)")
	lab.Options.Vote = port.Vote{Candidates: 5, Keep: 2, Ratio: 0.9, Scoring: port.Linear, Step: 1}
	table, err := lab.Scoring(context.Background())
	// The second candidate is valid where it has the points of the first.
	want := "linear 1 | inverse 1 | staircase 2 | staircase 2 | constant 2 | hinge 2 | hinge 2"
	if got := columns(t, table, err, "function", "rows"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestParsersGetTheSourceKinds(t *testing.T) {
	for kind, want := range map[nlu.ValueKind]float64{"": 0, "date": 100} {
		lab := tripLab()
		lab.Options.Ontology.Concepts["DAY"], lab.Test = &nlu.Concept{Kind: kind}, examples("il pleut DAY(lundi prochain) ici")
		got, err := lab.evaluate(&nlu.Dataset{Utterances: examples("DAY(un de ces jours)", "DAY(tôt ou tard)", "DAY(demain)")})
		if err != nil || got.recall != want {
			t.Errorf("kind %q: recall %v, %v", kind, got.recall, err)
		}
	}
}

func TestGroupsTooSmallAreRefused(t *testing.T) {
	if _, err := tripLab().Cardinality(context.Background(), 4); err == nil || !strings.Contains(err.Error(), "the commonest has 3") {
		t.Errorf("cardinality: %v", err)
	}
	if _, err := tripLab().Disparity(context.Background(), 15); err == nil || !strings.Contains(err.Error(), "ask for a smaller size") {
		t.Errorf("disparity: %v", err)
	}
}

func TestF1ComesFromMeanPrecisionAndRecall(t *testing.T) {
	got := meanScore([]score{{precision: 100, recall: 25, f1: 40}, {precision: 20, recall: 55, f1: 30}})
	if got.f1 != 48 || math.Abs(got.deviation-math.Sqrt(50)) > 1e-9 {
		t.Errorf("got %+v", got)
	}
}

func TestResultsDoNotDependOnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var texts []string
	for _, cores := range []int{1, 3} {
		runtime.GOMAXPROCS(cores)
		table, err := tripLab().Overgeneration(context.Background(), 3)
		texts = append(texts, columns(t, table, err, table.Columns...))
	}
	if texts[0] != texts[1] {
		t.Errorf("%s\n%s", texts[0], texts[1])
	}
}

func TestFamiliarityPrefersTheBitext(t *testing.T) {
	familiarity := FamiliarityOf([]string{"Going to Paris.", "We love Paris!", "Going to bed."})
	if paris, reykjavik := familiarity("going to paris"), familiarity("going to Reykjavik"); paris <= reykjavik {
		t.Errorf("Paris %v, Reykjavik %v", paris, reykjavik)
	}
}
