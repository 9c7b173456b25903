package study

// The experiments on the vote: its scoring functions, and what it makes of smaller or artificial
// groups. Each source set is also ported by translate and tag. That control is not in the thesis. It
// tells what the vote brings from what more examples bring to any method.

import (
	"context"
	"fmt"
	"slices"

	"calque/nlu"
	"calque/port"
)

// Scoring compares the scoring functions, with the parameters of the thesis's table 4.2.
func (l *Lab) Scoring(ctx context.Context) (Table, error) {
	functions := []struct {
		scoring    port.Scoring
		alpha      float64
		step       int
		parameters string
	}{
		{port.Linear, 0, 1, ""},
		{port.Inverse, 1.75, 1, "α=1.75"},
		{port.Staircase, 0.1, 2, "α=0.1 β=2"},
		{port.Staircase, 0.2, 2, "α=0.2 β=2"},
		{port.Constant, 0, 1, ""},
		{port.Hinge, 0, 2, "k=2"},
		{port.Hinge, 0, 3, "k=3"},
	}
	options := l.Options
	if err := options.Check(); err != nil {
		return Table{}, err
	}
	vote := options.Vote
	var conditions [][]trainingSet
	for _, f := range functions {
		vote.Scoring, vote.Alpha, vote.Step = f.scoring, f.alpha, f.step
		conditions = append(conditions, []trainingSet{l.ported(ctx, port.ClassifyAndVote, port.Trial{Examples: l.Source.Utterances, Vote: vote})})
	}
	scores, err := l.measure(ctx, conditions)
	if err != nil {
		return Table{}, err
	}
	table := Table{Name: "scoring", Title: "Scoring functions of the vote", Columns: []string{"function", "parameters", "rows", "precision", "recall", "F1"}}
	plot := Plot{Kind: Bars, Title: table.Title, YLabel: "slot F1", Series: []Series{{}}}
	for i, f := range functions {
		s := scores[i]
		table.Add(string(f.scoring), f.parameters, s.rows, s.precision, s.recall, s.f1)
		plot.Categories = append(plot.Categories, string(f.scoring)+" "+f.parameters)
		plot.Series[0].Points = append(plot.Series[0].Points, s.point(float64(i)))
	}
	table.Note("Engine: %s. Of %d candidates an example, at most %d templates a group are valid, with λ = %g.", l.Engine, vote.Candidates, vote.Keep, vote.Ratio)
	table.Plots = []Plot{plot}
	return table, nil
}

// sourceSet is a named choice of source examples, in groups, for each draw.
type sourceSet struct {
	name  string
	draws [][]group
}

// sampledSet draws at most size examples of each group.
func (l *Lab) sampledSet(name string, groups []group, size int) sourceSet {
	set := sourceSet{name: name}
	for draw := range l.Draws {
		set.draws = append(set.draws, l.sampled(groups, size, draw))
	}
	return set
}

// compare ports each set by the vote and by its control, and tabulates the scores.
func (l *Lab) compare(ctx context.Context, name, title string, sets ...sourceSet) (Table, error) {
	methods := []port.Method{port.ClassifyAndVote, port.TranslateAndTag}
	var conditions [][]trainingSet
	for _, set := range sets {
		for _, method := range methods {
			var draws []trainingSet
			for _, groups := range set.draws {
				draws = append(draws, l.ported(ctx, method, port.Trial{Examples: slices.Concat(groups...)}))
			}
			conditions = append(conditions, draws)
		}
	}
	scores, err := l.measure(ctx, conditions)
	if err != nil {
		return Table{}, err
	}
	table := Table{Name: name, Title: title, Columns: []string{"set", "examples", "precision", "recall", "F1", "deviation", "F1 without the vote"}}
	plot := Plot{Kind: Bars, Title: title, YLabel: "slot F1", Series: []Series{{Name: string(methods[0])}, {Name: string(methods[1])}}}
	for i, set := range sets {
		vote, control, examples := scores[2*i], scores[2*i+1], 0
		for _, groups := range set.draws {
			examples += len(slices.Concat(groups...))
		}
		table.Add(set.name, examples/len(set.draws), vote.precision, vote.recall, vote.f1, vote.deviation, control.f1)
		plot.Categories = append(plot.Categories, set.name)
		for m := range methods {
			plot.Series[m].Points = append(plot.Series[m].Points, scores[2*i+m].point(float64(i)))
		}
	}
	table.Plots = []Plot{plot}
	table.Note("Source templates: %d.", len(sets[0].draws[0]))
	l.noteMethod(&table)
	return table, nil
}

// Overgeneration compares the source with one example of each template, and with what
// over-generation makes of that one: as many examples as the source has, or a fixed number (table 4.3).
func (l *Lab) Overgeneration(ctx context.Context, fixedSize int) (Table, error) {
	groups, err := l.groups()
	if err != nil {
		return Table{}, err
	}
	hapax := l.sampledSet("hapax", groups, 1)
	sets := []sourceSet{{"initial", [][]group{groups}}, hapax, {name: "emulated"}, {name: fmt.Sprintf("fixed (%d)", fixedSize)}}
	for i, size := range []func(int) int{func(at int) int { return len(groups[at]) }, func(int) int { return fixedSize }} {
		for _, seeds := range hapax.draws {
			grown, err := l.filled(ctx, seeds, size)
			if err != nil {
				return Table{}, err
			}
			sets[2+i].draws = append(sets[2+i].draws, grown)
		}
	}
	return l.compare(ctx, "overgeneration", "Over-generation", sets...)
}

// Cardinality takes the templates that have at least most examples, and ports 1, 2... most of each (table 5.5).
func (l *Lab) Cardinality(ctx context.Context, most int) (Table, error) {
	groups, err := l.groups()
	if err != nil {
		return Table{}, err
	}
	largest := len(groups[0])
	if groups = slices.DeleteFunc(groups, func(g []nlu.Utterance) bool { return len(g) < most }); len(groups) == 0 {
		return Table{}, fmt.Errorf("no source template has %d examples, and the commonest has %d; ask for a smaller size", most, largest)
	}
	var sets []sourceSet
	for size := 1; size <= most; size++ {
		sets = append(sets, l.sampledSet(fmt.Sprint("n = ", size), groups, size))
	}
	return l.compare(ctx, "cardinality", "Examples for each template", sets...)
}
