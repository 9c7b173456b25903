package study

// Disparity is how far one example's ranking of target templates is from its group's (thesis 5.2).
// So that groups can be compared, each is cut or over-generated to one size, and has the same number
// of valid templates. Three experiments use it: its statistics, the sets that keep one example of
// each template, and its correlation with how familiar an example is to the translator.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"calque/nlu"
	"calque/port"
)

// disparityVote has the thesis's r_max and n_v.
var disparityVote = port.Vote{Candidates: 15, Keep: 3, Scoring: port.Linear, Step: 1}

// Familiarity gives the log-probability of a source text under a model of the translator's bitext.
type Familiarity func(text string) float64

type measuredExample struct {
	nlu.Utterance
	isReal    bool
	disparity float64
}

// disparities returns the source groups, and the measured examples of each: none if it cannot be
// brought to the size, or if none of its translations could be tagged.
func (l *Lab) disparities(ctx context.Context, size int) (groups []group, measured [][]measuredExample, err error) {
	if groups, err = l.groups(); err != nil {
		return nil, nil, err
	}
	real := l.sampled(groups, size, 0)
	full, err := l.filled(ctx, real, func(int) int { return size })
	if err != nil {
		return nil, nil, err
	}
	for i, g := range full {
		if len(g) < size {
			full[i] = nil
		}
	}
	disparities, err := l.benches[port.ClassifyAndVote].Disparities(full, disparityVote)
	if err != nil {
		return nil, nil, err
	}
	measured = make([][]measuredExample, len(groups))
	for i, g := range full {
		for at, u := range g {
			if !math.IsNaN(disparities[i][at]) {
				measured[i] = append(measured[i], measuredExample{u, at < len(real[i]), disparities[i][at]})
			}
		}
	}
	if len(slices.Concat(measured...)) == 0 {
		err = fmt.Errorf("no source template has, or can be given, %d examples that translate; ask for a smaller size", size)
	}
	return groups, measured, err
}

func noteMeasured(table *Table, measured [][]measuredExample, size int) {
	table.Note("Disparity is measured on the %d of %d templates that reach %d examples, with %d candidates and %d valid templates.",
		len(slices.Concat(measured...))/size, len(measured), size, disparityVote.Candidates, disparityVote.Keep)
}

// Disparity gives its mean, its least value, and the mean of each group's least (table 5.1).
func (l *Lab) Disparity(ctx context.Context, size int) (Table, error) {
	_, measured, err := l.disparities(ctx, size)
	if err != nil {
		return Table{}, err
	}
	table := Table{Name: "disparity", Title: "Disparity", Columns: []string{"examples", "count", "mean", "least", "mean least"}}
	const classWidth = 4
	plot := Plot{Kind: Bars, Title: "Disparity of examples from their groups", XLabel: "disparity", YLabel: "% of examples"}
	for low := 0; float64(low) < float64(disparityVote.Candidates)*math.Sqrt(float64(disparityVote.Keep)); low += classWidth {
		plot.Categories = append(plot.Categories, fmt.Sprint(low, "–", low+classWidth))
	}
	for _, kind := range []string{"all", "real", "artificial"} {
		var all, least []float64
		for _, g := range measured {
			start := len(all)
			for _, e := range g {
				if kind == "all" || e.isReal == (kind == "real") {
					all = append(all, e.disparity)
				}
			}
			if len(all) > start {
				least = append(least, slices.Min(all[start:]))
			}
		}
		if len(all) == 0 {
			table.Add(kind, 0, nil, nil, nil)
			continue
		}
		if table.Add(kind, len(all), stat.Mean(all, nil), slices.Min(all), stat.Mean(least, nil)); kind != "all" {
			series := Series{kind, make([]Point, len(plot.Categories))}
			for class := range series.Points {
				count := floats.Count(func(d float64) bool { return int(d/classWidth) == class }, all)
				series.Points[class] = Point{X: float64(class), Y: 100 * float64(count) / float64(len(all))}
			}
			plot.Series = append(plot.Series, series)
		}
	}
	noteMeasured(&table, measured, size)
	table.Plots = []Plot{plot}
	return table, nil
}

// Hapax compares ways to keep one example of each template (tables 5.2 and 5.3): at random, the least
// disparate, and the most familiar, unless familiarity is nil. A group that was not measured keeps a random one.
func (l *Lab) Hapax(ctx context.Context, size int, familiarity Familiarity) (Table, error) {
	groups, measured, err := l.disparities(ctx, size)
	if err != nil {
		return Table{}, err
	}
	least := func(name string, cost func(measuredExample) float64) sourceSet {
		picks := l.sampled(groups, 1, 0)
		for i, g := range measured {
			if len(g) > 0 {
				picks[i] = group{slices.MinFunc(g, func(a, b measuredExample) int { return cmp.Compare(cost(a), cost(b)) }).Utterance}
			}
		}
		return sourceSet{name, [][]group{picks}}
	}
	sets := []sourceSet{
		{"initial", [][]group{groups}}, l.sampledSet("hapax", groups, 1),
		least("hapax+", func(e measuredExample) float64 { return e.disparity }),
	}
	if familiarity != nil {
		sets = append(sets, least("SMT", func(e measuredExample) float64 { return -familiarity(e.Text) }))
	}
	table, err := l.compare(ctx, "hapax", "One example for each template", sets...)
	noteMeasured(&table, measured, size)
	return table, err
}

// Correlation gives Pearson's r between familiarity and disparity (table 5.4). A long text is
// unlikely and also has more ways to be translated, so r is also given for each word and within groups.
func (l *Lab) Correlation(ctx context.Context, size int, familiarity Familiarity) (Table, error) {
	_, measured, err := l.disparities(ctx, size)
	if err != nil {
		return Table{}, err
	}
	var whole, perWord, disparities, centredWhole, centredDisparities []float64
	centred := func(values []float64) []float64 {
		values = slices.Clone(values)
		floats.AddConst(-stat.Mean(values, nil), values)
		return values
	}
	series := map[bool]*Series{true: {Name: "real"}, false: {Name: "artificial"}}
	for _, g := range measured {
		start := len(whole)
		for _, e := range g {
			logProb := familiarity(e.Text)
			whole, disparities = append(whole, logProb), append(disparities, e.disparity)
			perWord = append(perWord, logProb/float64(len(normalWords(e.Text))+1))
			series[e.isReal].Points = append(series[e.isReal].Points, Point{X: logProb, Y: e.disparity})
		}
		centredWhole, centredDisparities = append(centredWhole, centred(whole[start:])...), append(centredDisparities, centred(disparities[start:])...)
	}
	table := Table{Name: "correlation", Title: "Familiarity to the translator against disparity", Columns: []string{"familiarity", "examples", "r"}}
	table.Add("of the text", len(whole), Fixed{stat.Correlation(whole, disparities, nil), 3})
	table.Add("for each word", len(whole), Fixed{stat.Correlation(perWord, disparities, nil), 3})
	table.Add("within a group", len(whole), Fixed{stat.Correlation(centredWhole, centredDisparities, nil), 3})
	noteMeasured(&table, measured, size)
	table.Plots = []Plot{{
		Kind: Scatter, Title: table.Title, XLabel: "log-probability under a bigram model of the bitext", YLabel: "disparity",
		Series: []Series{*series[true], *series[false]},
	}}
	return table, nil
}
