package study

import (
	"fmt"
	"slices"

	"calque/nlu"
)

// groupSizes are the lower bounds of the classes in the plot of Data.
var groupSizes = []int{1, 2, 4, 8, 16, 32}

// Data describes a training set and a test set of one language (thesis tables 3.1 and 3.2).
func Data(train, test []nlu.Utterance) Table {
	table := Table{Name: "data", Title: "The data", Columns: []string{"set", "examples", "spans", "templates", "alone %", "unseen %"}}
	plot := Plot{Kind: Bars, Title: "How often templates repeat", XLabel: "examples that share the template", YLabel: "% of examples"}
	for i, low := range groupSizes[:len(groupSizes)-1] {
		if high := groupSizes[i+1] - 1; high > low {
			plot.Categories = append(plot.Categories, fmt.Sprint(low, "–", high))
		} else {
			plot.Categories = append(plot.Categories, fmt.Sprint(low))
		}
	}
	plot.Categories = append(plot.Categories, fmt.Sprint(slices.Max(groupSizes), " or more"))
	describe := func(name string, examples []nlu.Utterance, unseen any) Series {
		series, groups, spans := Series{name, make([]Point, len(groupSizes))}, groupsOf(examples), 0
		for class := range groupSizes {
			series.Points[class].X = float64(class)
		}
		for _, g := range groups {
			class, _ := slices.BinarySearch(groupSizes, len(g)+1)
			series.Points[class-1].Y += 100 * float64(len(g)) / float64(len(examples))
			spans += len(g) * len(g[0].Spans)
		}
		table.Add(name, len(examples), spans, len(groups), series.Points[0].Y, unseen)
		return series
	}
	plot.Series = []Series{describe("train", train, nil), describe("test", test, 100*nlu.UnseenTemplates(train, test))}
	describe("total", slices.Concat(train, test), nil)
	table.Note("Alone: no other example of the set has its template. Unseen: no training example has it.")
	table.Plots = []Plot{plot}
	return table
}
