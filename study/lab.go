package study

// The thesis's experiments all end alike: a parser learns from a ported set, and is scored on real
// examples in the target language by its top-level spans. Where a set is drawn at random, precision
// and recall are means over the draws, and F1 is computed from those means (thesis 4.1).

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"calque/internal/parallel"
	"calque/model"
	"calque/nlu"
	"calque/port"
)

// maxParsers bounds how many parsers are trained at once, and so the memory.
const maxParsers = 4

// Lab runs the experiments of Julien (2013) on one dataset. It is not safe for concurrent use.
type Lab struct {
	Source  *nlu.Dataset
	Test    []nlu.Utterance // in the target language
	Options port.Options    // with the source's ontology; each experiment sets the method
	Engine  string          // one of model.Engines
	Draws   int             // of each random set; at least 1
	Seed    uint64
	// Templates, unless 0, keeps the experiments on groups to this many source templates: the
	// commonest that have a slot.
	Templates int

	benches map[port.Method]*port.Workbench
}

func (l *Lab) bench(ctx context.Context, method port.Method) (*port.Workbench, error) {
	if l.benches[method] == nil {
		options := l.Options
		options.Method = method
		bench, err := port.NewWorkbench(ctx, l.Source, options)
		if err != nil {
			return nil, err
		}
		if l.benches == nil {
			l.benches = map[port.Method]*port.Workbench{}
		}
		l.benches[method] = bench
	}
	return l.benches[method], nil
}

// trainingSet makes the data for one parser.
type trainingSet func() (*nlu.Dataset, error)

func (l *Lab) ported(ctx context.Context, method port.Method, trial port.Trial) trainingSet {
	return func() (*nlu.Dataset, error) {
		bench, err := l.bench(ctx, method)
		if err != nil {
			return nil, err
		}
		return bench.Port(trial)
	}
}

// score is a result over draws, in percent.
type score struct {
	precision, recall, f1 float64
	deviation             float64 // the standard deviation of F1; NaN for one draw
	rows                  int     // that a parser learnt from, on average
}

func (s score) point(x float64) Point {
	if math.IsNaN(s.deviation) {
		return Point{X: x, Y: s.f1}
	}
	return Point{x, s.f1, s.deviation}
}

func meanScore(draws []score) score {
	var mean score
	f1s := make([]float64, len(draws))
	for i, draw := range draws {
		mean.precision += draw.precision / float64(len(draws))
		mean.recall += draw.recall / float64(len(draws))
		mean.rows, f1s[i] = mean.rows+draw.rows, draw.f1
	}
	if mean.precision > 0 {
		mean.f1 = 2 * mean.precision * mean.recall / (mean.precision + mean.recall)
	}
	mean.rows, mean.deviation = mean.rows/len(draws), stat.StdDev(f1s, nil)
	return mean
}

// measure returns a score for each condition, which is a training set for each draw.
func (l *Lab) measure(ctx context.Context, conditions [][]trainingSet) ([]score, error) {
	sets := slices.Concat(conditions...)
	var draws []score
	for batch := range slices.Chunk(sets, min(parallel.Workers(), maxParsers)) {
		// Porting keeps its order, since it remembers. Training is mostly serial, so it runs side by side.
		data, scores, problems := make([]*nlu.Dataset, len(batch)), make([]score, len(batch)), make([]error, len(batch))
		for i, set := range batch {
			var err error
			if data[i], err = set(); err != nil {
				return nil, err
			}
		}
		parallel.For(len(batch), func(_, i int) { scores[i], problems[i] = l.evaluate(data[i]) })
		if err := cmp.Or(append(problems, ctx.Err())...); err != nil {
			return nil, err
		}
		if draws = append(draws, scores...); l.Options.Progress != nil {
			l.Options.Progress("Training parsers", len(draws), len(sets))
		}
	}
	means := make([]score, len(conditions))
	for i, condition := range conditions {
		means[i], draws = meanScore(draws[:len(condition)]), draws[len(condition):]
	}
	return means, nil
}

// evaluate scores a parser trained on data. With nothing to learn from, it finds nothing.
func (l *Lab) evaluate(data *nlu.Dataset) (score, error) {
	if len(data.Utterances) == 0 {
		return score{}, nil
	}
	data.Lang = l.Options.To
	// Whether a slot has a built-in grammar is a fact of the application. Left to inference, it would
	// flip with a few noisy values, and that would outweigh the difference between two methods.
	data.Ontology, _ = model.Describe(data, nil)
	for label, concept := range data.Ontology.Concepts {
		if source := l.Options.Ontology.Concepts[label]; source != nil {
			concept.Kind = source.Kind
		}
	}
	parser, err := model.Train(data, l.Engine)
	if err != nil {
		return score{}, err
	}
	evaluation, err := model.Evaluate(parser, l.Test)
	if err != nil {
		return score{}, err
	}
	slots := evaluation.Slots
	return score{precision: slots.Precision(), recall: slots.Recall(), f1: slots.F1(), rows: len(data.Utterances)}, nil
}

// random returns the generator of one draw. Every experiment and method sees the same draws.
func (l *Lab) random(draw int) *rand.Rand { return rand.New(rand.NewPCG(l.Seed, uint64(draw))) }

func shuffled(examples []nlu.Utterance, random *rand.Rand) []nlu.Utterance {
	examples = slices.Clone(examples)
	random.Shuffle(len(examples), func(a, b int) { examples[a], examples[b] = examples[b], examples[a] })
	return examples
}

// group is the examples of one primary template.
type group = []nlu.Utterance

// groupsOf returns the groups, the largest first, and else in the order of their first examples.
func groupsOf(examples []nlu.Utterance) []group {
	var groups []group
	positions := map[string]int{}
	for _, u := range examples {
		key := u.Template().String()
		if _, seen := positions[key]; !seen {
			positions[key], groups = len(groups), append(groups, nil)
		}
		groups[positions[key]] = append(groups[positions[key]], u)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return len(b) - len(a) })
	return groups
}

// groups returns the source groups that the experiments on groups work with.
func (l *Lab) groups() ([]group, error) {
	groups := groupsOf(l.Source.Utterances)
	if l.Templates > 0 {
		groups = slices.DeleteFunc(groups, func(g group) bool { return len(g[0].Spans) == 0 })
		groups = groups[:min(len(groups), l.Templates)]
	}
	if len(groups) == 0 {
		return nil, errors.New("no source example has a span; annotate some")
	}
	return groups, nil
}

// sampled returns at most size examples of each group. A greater size only adds to a draw.
func (l *Lab) sampled(groups []group, size, draw int) []group {
	random, samples := l.random(draw), make([]group, len(groups))
	for i, g := range groups {
		samples[i] = shuffled(g, random)[:min(size, len(g))]
	}
	return samples
}

// filled returns the groups, each grown towards its size by over-generation from its first example.
func (l *Lab) filled(ctx context.Context, groups []group, size func(position int) int) ([]group, error) {
	bench, err := l.bench(ctx, port.ClassifyAndVote)
	if err != nil {
		return nil, err
	}
	bySize := map[int][]int{}
	for i, g := range groups {
		if len(g) < size(i) {
			bySize[size(i)] = append(bySize[size(i)], i)
		}
	}
	groups = slices.Clone(groups)
	for _, wanted := range slices.Sorted(maps.Keys(bySize)) {
		var firsts []nlu.Utterance
		for _, i := range bySize[wanted] {
			firsts = append(firsts, groups[i][0])
		}
		others, err := bench.Overgenerate(firsts, wanted-1)
		if err != nil {
			return nil, err
		}
		for at, i := range bySize[wanted] {
			novel := slices.DeleteFunc(others[at], func(other nlu.Utterance) bool {
				return slices.ContainsFunc(groups[i], func(u nlu.Utterance) bool { return u.Text == other.Text })
			})
			groups[i] = slices.Concat(groups[i], novel[:min(len(novel), wanted-len(groups[i]))])
		}
	}
	return groups, nil
}
