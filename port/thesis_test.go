package port

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"calque/nlu"
)

// votingExample returns an example whose candidates are given by rank; "" is one that lacks a concept.
func votingExample(source string, targets ...string) *example {
	e := newExample(nlu.Example("", source))
	for rank, target := range targets {
		if target != "" {
			e.candidates = append(e.candidates, &candidate{rank: rank, target: nlu.Example("", target)})
		}
	}
	return e
}

func TestTable41(t *testing.T) {
	const absent = -1
	rows := []struct {
		template string
		ranks    [5]int
		total    float64
	}{
		{"aller de ORIGIN(a) à DESTINATION(b)", [5]int{1, 1, 6, 0, 3}, 3.9},
		{"aller de ORIGIN(a) pour DESTINATION(b)", [5]int{5, 5, 1, 9, 2}, 2.8},
		{"y aller de ORIGIN(a) à DESTINATION(b)", [5]int{8, 2, absent, 7, absent}, 1.3},
		{"aller à ORIGIN(a) de DESTINATION(b)", [5]int{absent, absent, 8, 3, 1}, 1.8},
		{"aller à ORIGIN(a) à DESTINATION(b)", [5]int{0, 0, absent, 8, absent}, 2.2},
		{"aller à ORIGIN(a) pour DESTINATION(b)", [5]int{3, absent, absent, 1, 9}, 1.7},
	}
	j := &job{Options: Options{Vote: Vote{Candidates: 10, Keep: 3, Ratio: 0.7, Scoring: Linear}}}
	for column := range 5 {
		targets := make([]string, 10)
		for _, row := range rows {
			if rank := row.ranks[column]; rank != absent {
				targets[rank] = row.template
			}
		}
		j.examples = append(j.examples, votingExample(fmt.Sprintf("go from ORIGIN(%d) to DESTINATION(x)", column), targets...))
	}
	g := j.holdElection().of[j.examples[0]]
	var keys []string
	for _, row := range rows {
		key := nlu.Example("", row.template).Template().String()
		if keys = append(keys, key); math.Abs(g.scores[key]-row.total) > 1e-9 {
			t.Errorf("%s scores %v, want %v", key, g.scores[key], row.total)
		}
	}
	// The third best has 2.2 / 3.9 of the best score, which is under λ.
	if !slices.Equal(g.valid, keys[:2]) {
		t.Errorf("valid: %q", g.valid)
	}
}

func TestScoringFunctions(t *testing.T) {
	for scoring, want := range map[Scoring]string{
		Linear:    "[1.00 0.80 0.60 0.40 0.20]",
		Inverse:   "[0.57 0.36 0.27 0.21 0.17]",
		Staircase: "[1.00 1.00 0.80 0.80 0.60]",
		Constant:  "[1.00 1.00 1.00 1.00 1.00]",
		Hinge:     "[1.00 1.00 1.00 0.67 0.33]",
	} {
		vote := Vote{Candidates: 5, Keep: 1, Scoring: scoring, Step: 2}
		err := vote.check()
		var points []float64
		for rank := range vote.Candidates {
			points = append(points, scoring.points(rank, vote))
		}
		if got := fmt.Sprintf("%.2f", points); got != want || err != nil {
			t.Errorf("%s: %s, %v; want %s", scoring, got, err, want)
		}
	}
}

func TestWiderGroups(t *testing.T) {
	for name, examples := range map[string][]*example{
		"hierarchy": {
			votingExample("for ORIGIN(CITY(a))", "pendant ORIGIN(CITY(a))", "pour ORIGIN(CITY(a))"),
			votingExample("for DESTINATION(CITY(b))", "pour DESTINATION(CITY(b))"),
		},
		"concatenation": {
			votingExample("to CITY(a) on DAY(b)", "de CITY(a) sur DAY(b)", "à CITY(a) le DAY(b)"),
			votingExample("to CITY(c)", "à CITY(c)"),
			votingExample("on DAY(d)", "le DAY(d)"),
		},
	} {
		j := &job{Options: Options{Vote: Vote{Candidates: 5, Keep: 1, Scoring: Linear}}, examples: examples}
		if j.chooseByVote(); len(examples[0].chosen) != 1 || examples[0].chosen[0].rank != 1 {
			t.Errorf("%s: the second candidate did not win alone", name)
		}
	}
}

// Figure 4.10: the first candidate lacks CHECKING, so the next is taken.
func TestTranslateAndTag(t *testing.T) {
	data := dataset("TRANSFER(transfer) AMOUNT(40$) to CHECKING(checking)")
	script := lines{
		"transfer 40$ to checking": {"Transfert de 40$ à vérifier.", "Transfert de 40$ au compte chèques.", "Virement de 40$ au compte chèques."},
		"transfer":                 {"transfert", "virement"}, "checking": {"compte chèques"},
	}
	expect(t, mustPort(t, data, script, Options{Method: TranslateAndTag}), `TRANSFER=transfer(transfert) de AMOUNT(40$) au CHECKING=checking(compte chèques)`)
}

// Figure 4.4: the cascade fails when two concepts would overlap.
func TestCascade(t *testing.T) {
	data := dataset("AMOUNT(two dollars) in my ACCOUNT(checking account)", "START(early May) END(late)")
	script := lines{
		"two dollars in my checking account": {"Deux/0 dollars dans/2 mon/3 compte/5 de chèques/4."},
		"early May late":                     {"Début/0 fin/2 mai/1."},
	}
	expect(t, mustPort(t, data, script, Options{Method: TranslateAndTag, Transfer: Cascade}),
		`AMOUNT="two dollars"(deux dollars) dans mon ACCOUNT="checking account"(compte de chèques) | left out: "Début fin mai." `+unplaced)
}
