package study

// Adaptation (thesis 5.6) trains a phrase-based translator on the part of a bitext that is near the
// source's domain, and asks whether it translates and ports as well as one trained on all of it. A
// random part of the same size, which the thesis lacks, tells selecting from shrinking.

import (
	"context"
	"errors"
	"slices"

	"calque/bitext"
	"calque/domain/selection"
	"calque/nlu"
	"calque/port"
	"calque/translate"
	"calque/translate/phrase"
)

// maxReferences is how many examples BLEU is taken on, about as many as in the thesis.
const maxReferences = 2500

// Adaptation says what the experiment of that name learns from and compares with.
type Adaptation struct {
	Bitext     phrase.Scan     // is called several times
	Share      float64         // the size of each selection, from 0 to 1 times the bitext's
	Tune       []bitext.Pair   // nil keeps the default weights
	References []nlu.Utterance // people's translations of source examples, under the same IDs
}

// Adaptation gives the size, BLEU and chrF of each translator (tables 5.6 to 5.8), and if the lab
// has a test set, the F1 of a port by the vote. The lab's own translator is not used.
func (l *Lab) Adaptation(ctx context.Context, a Adaptation) (Table, error) {
	sources, references := l.referencePairs(a.References)
	if len(sources) == 0 {
		return Table{}, errors.New("no real example has the ID of a source example; give each translation the ID of its source")
	}
	groups, err := l.groups()
	if err != nil {
		return Table{}, err
	}
	selected := func(method selection.Method) phrase.Scan {
		return func(visit func(bitext.Pair) error) error {
			options := selection.Options{Domain: l.Source, Lang: l.Options.From, Method: method, Share: a.Share}
			_, err := selection.Select(ctx, a.Bitext, options, visit)
			return err
		}
	}
	atRandom := func(visit func(bitext.Pair) error) error {
		random := l.random(0)
		return a.Bitext(func(pair bitext.Pair) error {
			if random.Float64() >= a.Share {
				return nil
			}
			return visit(pair)
		})
	}
	table := Table{Name: "adaptation", Title: "Translators from a selection of the bitext", Columns: []string{"bitext", "pairs", "BLEU", "chrF", "F1"}}
	plot := Plot{Kind: Bars, Title: table.Title, YLabel: "BLEU on the domain", Series: []Series{{}}}
	for i, part := range []struct {
		name string
		scan phrase.Scan
	}{{"whole", a.Bitext}, {"random", atRandom}, {"thesis", selected(selection.Thesis)}, {"Moore-Lewis", selected(selection.MooreLewis)}} {
		err := l.withTrained(ctx, part.scan, a.Tune, func(translator translate.Translator, pairs int) error {
			answers, err := translate.Prose{Translator: translator}.Translate(ctx, sources)
			if err != nil {
				return err
			}
			lines := make([]string, len(answers))
			for at, candidates := range answers {
				lines[at] = candidates[0].Text
			}
			bleu, chrF := quality(lines, references, true)
			f1, err := l.voteThrough(ctx, translator, slices.Concat(groups...))
			table.Add(part.name, pairs, Fixed{bleu, 2}, Fixed{chrF, 2}, f1)
			plot.Categories, plot.Series[0].Points = append(plot.Categories, part.name), append(plot.Series[0].Points, Point{X: float64(i), Y: bleu})
			return err
		})
		if err != nil {
			return Table{}, err
		}
	}
	table.Note("Pairs count repetitions. BLEU and chrF are lower-cased. References: %d.", len(sources))
	if len(l.Test) > 0 {
		table.Note("F1 is the vote's. Source templates: %d. Engine: %s. Test examples: %d.", len(groups), l.Engine, len(l.Test))
	}
	table.Plots = []Plot{plot}
	return table, nil
}

// referencePairs returns a draw of the source texts that have a translation, with those.
func (l *Lab) referencePairs(translations []nlu.Utterance) (sources, references []string) {
	byID := map[string]string{}
	for _, u := range translations {
		byID[u.ID] = u.Text
	}
	for _, u := range shuffled(l.Source.Utterances, l.random(0)) {
		if u.ID != "" && byID[u.ID] != "" && len(sources) < maxReferences {
			sources, references = append(sources, u.Text), append(references, byID[u.ID])
		}
	}
	return sources, references
}

// withTrained trains a translator in a temporary folder, for the time of use.
func (l *Lab) withTrained(ctx context.Context, scan phrase.Scan, tune []bitext.Pair, use func(t translate.Translator, pairs int) error) error {
	training := phrase.Training{From: l.Options.From, To: l.Options.To, Tune: tune, Untuned: tune == nil, Progress: l.Options.Progress}
	translator, report, err := phrase.TrainTemporary(ctx, scan, training)
	if err != nil {
		return err
	}
	defer translator.Close()
	return use(translator, report.Pairs)
}

// voteThrough returns the cell for the F1 of some examples ported by another translator.
func (l *Lab) voteThrough(ctx context.Context, translator translate.Translator, examples []nlu.Utterance) (any, error) {
	if len(l.Test) == 0 {
		return nil, nil
	}
	other := *l
	other.Source, other.Options.Translator, other.benches = &nlu.Dataset{Utterances: examples, Lists: l.Source.Lists}, translator, nil
	scores, err := other.measure(ctx, [][]trainingSet{{other.ported(ctx, port.ClassifyAndVote, port.Trial{Examples: examples})}})
	if err != nil {
		return nil, err
	}
	return scores[0].f1, nil
}
