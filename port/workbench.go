// An experiment ports parts of one dataset many times. A Workbench learns the values once, from the
// whole dataset, and translates and tags each example the first time that it is asked for. A later
// trial only repeats the choice among the candidates.

package port

import (
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"calque/nlu"
)

// Workbench ports by one method, and remembers its work. It is not safe for concurrent use.
type Workbench struct {
	job  *job
	data *nlu.Dataset
	done map[string]*example // by intent and notation
}

// Trial is one port on a Workbench.
type Trial struct {
	Examples []nlu.Utterance // of the dataset, or from Overgenerate
	Vote     Vote            // the zero value keeps the workbench's; Candidates always does
	// Trusted examples veto and rank candidates, and join the result. Unlike Options.Trusted, they
	// cause no new translation.
	Trusted []nlu.Utterance
}

// NewWorkbench prepares to port examples of data.
func NewWorkbench(ctx context.Context, data *nlu.Dataset, options Options) (*Workbench, error) {
	j, err := newJob(ctx, data, options)
	if err != nil {
		return nil, err
	}
	return &Workbench{j, data, map[string]*example{}}, j.learnValues(data.Lists)
}

// on returns a copy of the job that works on other examples, each with its position as its ID.
func (w *Workbench) on(examples []nlu.Utterance) *job {
	j := *w.job
	j.examples = make([]*example, len(examples))
	for i, u := range examples {
		u.ID = strconv.Itoa(i + 1)
		j.examples[i] = newExample(u)
	}
	return &j
}

// run takes the examples of a copy of the job through its method.
func (w *Workbench) run(j *job) error {
	// Over-generation makes new verbatims for the spans that have children.
	novel := *j
	novel.examples = slices.DeleteFunc(slices.Clone(j.examples), func(e *example) bool {
		return !slices.ContainsFunc(e.spans, func(span nlu.Span) bool { return j.valueOf(e.source, span) == noValue })
	})
	if len(novel.examples) > 0 {
		if err := novel.learnValues(nil); err != nil {
			return err
		}
		maps.Copy(novel.values, j.values)
		maps.Copy(j.values, novel.values)
	}
	j.each(func(e *example) { e.dressed = j.dress(e.source, fullDress) })
	return j.runMethod()
}

// Port returns the examples of a trial in the target language, with the dataset's lists.
func (w *Workbench) Port(trial Trial) (*nlu.Dataset, error) {
	keys := make([]string, len(trial.Examples))
	var fresh []nlu.Utterance
	var freshKeys []string
	for i, u := range trial.Examples {
		if keys[i] = u.Intent + "\n" + u.String(); w.done[keys[i]] == nil {
			fresh, freshKeys = append(fresh, u), append(freshKeys, keys[i])
		}
	}
	if len(fresh) > 0 {
		j := w.on(fresh)
		if err := w.run(j); err != nil {
			return nil, err
		}
		for i, e := range j.examples {
			w.done[freshKeys[i]] = e
		}
	}
	j := w.on(nil)
	if j.Trusted, j.trusted = trial.Trusted, newTrusted(trial.Trusted); trial.Vote != (Vote{}) {
		trial.Vote.Candidates = j.Vote.Candidates
		if err := trial.Vote.check(); err != nil {
			return nil, err
		}
		j.Vote = trial.Vote
	}
	for i, key := range keys {
		e := *w.done[key]
		e.source.ID = strconv.Itoa(i + 1)
		e.generated = !e.source.Pattern // which spares it the remarks for a reviewer
		j.examples = append(j.examples, &e)
	}
	j.chooseAgain()
	result := j.collect(&nlu.Dataset{Utterances: trial.Examples})
	result.Dataset.Lists, result.Dataset.Regexes = j.portLists(w.data.Lists), w.data.Regexes
	result.Include(trial.Trusted)
	return result.Dataset, j.ctx.Err()
}

// chooseAgain repeats the method's last step under the job's vote and trusted examples. It works on
// copies of the candidates.
func (j *job) chooseAgain() {
	isVetoed := func(c *candidate) bool { return j.trusted.vetoes(c.target) }
	if !slices.Contains([]Method{TranslateAndTag, ClassifyAndVote, Consensus}, j.Method) {
		j.each(func(e *example) { e.chosen = slices.DeleteFunc(slices.Clone(e.chosen), isVetoed) })
		return
	}
	j.each(func(e *example) {
		if len(e.candidates) > 0 {
			e.candidates, e.chosen = slices.Clone(e.candidates), nil
		}
		for i, original := range e.candidates {
			c := *original
			if e.candidates[i] = &c; c.flaw == "" && isVetoed(&c) {
				c.flaw = vetoed
			}
		}
	})
	switch j.Method {
	case TranslateAndTag:
		j.chooseFirst()
	case ClassifyAndVote:
		j.chooseByVote()
	default:
		j.each(j.rank)
		j.each(j.choose)
	}
}

// Overgenerate returns, for each example, up to count others with its template and other values of
// the dataset. No two of the examples may share a template. A greater count only adds to the others.
func (w *Workbench) Overgenerate(examples []nlu.Utterance, count int) ([][]nlu.Utterance, error) {
	j := w.on(examples)
	j.Overgenerate = count + 1
	err := j.overgenerate(w.data)
	others := make([][]nlu.Utterance, len(examples))
	for _, e := range j.examples[len(examples):] {
		position, _ := strconv.Atoi(e.source.ID)
		if at := &others[position-1]; len(*at) < count {
			*at = append(*at, e.original())
		}
	}
	return others, err
}

// Disparities returns, for each example of each group, how far its own ranking of the group's valid
// templates is from the vote's (thesis 5.2). It is NaN in a group where no translation could be tagged.
// The workbench's method must be ClassifyAndVote.
func (w *Workbench) Disparities(groups [][]nlu.Utterance, vote Vote) ([][]float64, error) {
	if err := vote.check(); err != nil {
		return nil, err
	}
	j := w.on(slices.Concat(groups...))
	j.Vote = vote
	if err := w.run(j); err != nil {
		return nil, err
	}
	disparities, rest := make([][]float64, len(groups)), j.examples
	for i := range groups {
		g := &group{members: rest[:len(groups[i])], scores: map[string]float64{}, targets: map[string]nlu.Template{}}
		rest = rest[len(g.members):]
		for _, e := range g.members {
			g.count(e, vote)
		}
		g.settle(vote)
		for _, e := range g.members {
			ranks := map[string]int{}
			for _, c := range slices.Backward(usable(e.candidates)) {
				ranks[generalTemplate(c.target, e.source).String()] = c.rank
			}
			disparities[i] = append(disparities[i], disparity(g.valid, ranks, vote.Candidates))
		}
	}
	return disparities, nil
}

// disparity is equation 5.1: the Euclidean distance between the positions of the valid templates and
// the ranks that one example gives them. One that it lacks has the rank worst.
func disparity(valid []string, ranks map[string]int, worst int) float64 {
	if len(valid) == 0 {
		return math.NaN()
	}
	squares := 0
	for position, template := range valid {
		rank, found := ranks[template]
		if !found {
			rank = worst
		}
		squares += (position - rank) * (position - rank)
	}
	return math.Sqrt(float64(squares))
}
