package study

import (
	"strings"

	"calque/ngram"
	"calque/text"
	"calque/translate/metric"
)

// Output is one system's translation of a text, line by line.
type Output struct {
	Name  string
	Lines []string
}

// Translation scores outputs against a reference with as many lines (thesis 3.4.2).
func Translation(reference []string, outputs []Output, lowerCase bool) Table {
	table := Table{Name: "translation", Title: "Translation quality", Columns: []string{"translation", "lines", "BLEU", "chrF"}}
	plot := Plot{Kind: Bars, Title: table.Title, YLabel: "score", Series: []Series{{Name: "BLEU"}, {Name: "chrF"}}}
	for i, output := range outputs {
		bleu, chrF := quality(output.Lines, reference, lowerCase)
		table.Add(output.Name, len(reference), Fixed{bleu, 2}, Fixed{chrF, 2})
		plot.Categories = append(plot.Categories, output.Name)
		for s, value := range []float64{bleu, chrF} {
			plot.Series[s].Points = append(plot.Series[s].Points, Point{X: float64(i), Y: value})
		}
	}
	table.Plots = []Plot{plot}
	return table
}

func quality(lines, reference []string, lowerCase bool) (bleu, chrF float64) {
	if lowerCase {
		lines, reference = lowered(lines), lowered(reference)
	}
	return metric.BLEU(lines, reference), metric.ChrF(lines, reference)
}

func lowered(lines []string) []string {
	lower := make([]string, len(lines))
	for i, line := range lines {
		lower[i] = strings.ToLower(line)
	}
	return lower
}

// FamiliarityOf returns the thesis's measure: a bigram model of the source side of a bitext.
func FamiliarityOf(sources []string) Familiarity {
	sentences := make([][]string, len(sources))
	for i, source := range sources {
		sentences[i] = normalWords(source)
	}
	model := ngram.Train(sentences, 2)
	return func(s string) float64 { return model.Score(normalWords(s)) }
}

func normalWords(s string) (words []string) {
	for _, word := range text.Words(s) {
		words = append(words, word.Norm)
	}
	return words
}
