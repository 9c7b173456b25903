package study

import (
	"context"
	"slices"

	"calque/nlu"
	"calque/port"
	"calque/text"
)

// Two references that stand beside the porting methods in a learning curve.
const (
	// Baseline learns from the real examples alone (thesis 4.1).
	Baseline port.Method = "baseline"
	// Lists adds the ported values of the enumerable concepts, with no context. They stand for the
	// lists in the target language that the thesis's baseline has.
	Lists port.Method = "lists"
)

// Curves scores each method as more real target examples join its port (thesis 4.1 and 4.6.6).
// No size may exceed the number of real examples.
func (l *Lab) Curves(ctx context.Context, real *nlu.Dataset, methods []port.Method, sizes []int) (Table, error) {
	orders := make([][]nlu.Utterance, l.Draws)
	for draw := range orders {
		orders[draw] = shuffled(real.Utterances, l.random(draw))
	}
	var conditions [][]trainingSet
	for _, method := range methods {
		for _, size := range sizes {
			var draws []trainingSet
			for _, order := range orders {
				draws = append(draws, l.withReal(ctx, method, order[:size], real.Lists))
			}
			if size == 0 || size == len(real.Utterances) {
				draws = draws[:1]
			}
			conditions = append(conditions, draws)
		}
	}
	scores, err := l.measure(ctx, conditions)
	if err != nil {
		return Table{}, err
	}
	table := Table{
		Name: "curves", Title: "Slot F1 as real target examples are added",
		Columns: []string{"method", "real examples", "rows", "precision", "recall", "F1", "deviation"},
	}
	plot := Plot{Kind: Lines, Title: table.Title, XLabel: "real examples in the target language", YLabel: "slot F1"}
	for m, method := range methods {
		series := Series{Name: string(method)}
		for i, size := range sizes {
			s := scores[m*len(sizes)+i]
			// A parser that has learnt nothing would only stretch the plot down to 0.
			if table.Add(string(method), size, s.rows, s.precision, s.recall, s.f1, s.deviation); s.rows > 0 {
				series.Points = append(series.Points, s.point(float64(size)))
			}
		}
		plot.Series = append(plot.Series, series)
	}
	table.Plots = []Plot{plot}
	l.noteMethod(&table)
	return table, nil
}

func (l *Lab) noteMethod(table *Table) {
	table.Note("Engine: %s. Test examples: %d. Draws of each random set: %d.", l.Engine, len(l.Test), l.Draws)
}

// withReal is a method's training set, with some real examples and the lists that came with them.
func (l *Lab) withReal(ctx context.Context, method port.Method, real []nlu.Utterance, lists []nlu.List) trainingSet {
	return func() (data *nlu.Dataset, err error) {
		switch method {
		case Baseline:
			data = &nlu.Dataset{Utterances: real}
		case Lists:
			if data, err = l.ported(ctx, port.TranslateAndTag, port.Trial{Examples: l.Source.Utterances})(); err == nil {
				data.Utterances = append(l.bareValues(data.Utterances), real...)
			}
		default:
			data, err = l.ported(ctx, method, port.Trial{Examples: l.Source.Utterances, Trusted: real})()
		}
		if err == nil {
			data.Lists = slices.Concat(data.Lists, lists)
		}
		return data, err
	}
}

// bareValues returns an example for each distinct value of an enumerable concept, which is all its text.
func (l *Lab) bareValues(examples []nlu.Utterance) (bare []nlu.Utterance) {
	seen := map[[2]string]bool{}
	for _, u := range examples {
		for span := range nlu.Walk(u.Spans) {
			verbatim, concept := u.Verbatim(*span), l.Options.Ontology.Concepts[span.Label]
			if key := [2]string{span.Label, text.Key(verbatim)}; concept != nil && concept.Closed && !seen[key] {
				seen[key] = true
				bare = append(bare, nlu.Utterance{Text: verbatim, Intent: u.Intent, Spans: []nlu.Span{{End: len(verbatim), Label: span.Label, Value: span.Value}}})
			}
		}
	}
	return bare
}
