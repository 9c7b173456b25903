// Examples with the same source template form a group. Each example gives points to the templates
// of its candidates, by rank, and the group's best templates are valid (thesis 4.6.1 to 4.6.3).
//
// Two things widen the groups. By the hierarchy, a slot counts as its innermost concept, so that
// "to ORIGIN(CITY)" and "to DESTINATION(CITY)" vote together. By concatenation, a template that is
// two other source templates end to end also hears the votes of their groups.

package port

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"calque/nlu"
)

// Scoring is a function from a candidate's rank to its points.
type Scoring string

const (
	Linear    Scoring = "linear"
	Inverse   Scoring = "inverse"
	Staircase Scoring = "staircase"
	Constant  Scoring = "constant"
	Hinge     Scoring = "hinge"
)

// Vote holds the parameters of classify and vote. The zero value means DefaultVote.
type Vote struct {
	Candidates int     // r_max: how many translations of each example vote
	Keep       int     // n: how many templates of a group are valid at most
	Ratio      float64 // λ: the least share of the best template's score that a valid one has
	Scoring    Scoring
	Alpha      float64 // inverse: added to the rank; staircase: the height of a step; 0 takes the thesis's best
	Step       int     // staircase: β, the ranks on a step; hinge: k, the last rank with full points
}

// DefaultVote holds the values that measured best on development data.
var DefaultVote = Vote{Candidates: 5, Keep: 2, Ratio: 0.7, Scoring: Linear, Step: 2}

func (v *Vote) check() error {
	if *v == (Vote{}) {
		*v = DefaultVote
	}
	v.Alpha = cmp.Or(v.Alpha, map[Scoring]float64{Inverse: 1.75, Staircase: 0.2}[v.Scoring])
	if v.Candidates < 1 || v.Candidates > 50 || v.Keep < 1 || v.Step < 1 || !(v.Alpha >= 0) || !(v.Ratio >= 0 && v.Ratio <= 1) {
		return errors.New("a vote takes 1 to 50 candidates, a ratio from 0 to 1, and a positive keep, step and alpha")
	}
	return oneOf("scoring function", v.Scoring, Linear, Inverse, Staircase, Constant, Hinge)
}

// points is the score of a rank, which starts at 0.
func (s Scoring) points(rank int, v Vote) float64 {
	switch s {
	case Inverse:
		return 1 / (float64(rank) + v.Alpha)
	case Staircase:
		return max(0, 1-v.Alpha*float64(rank/v.Step))
	case Constant:
		return 1
	case Hinge:
		if rank <= v.Step {
			return 1
		}
		return 1 - float64(rank-v.Step)/float64(v.Candidates-v.Step)
	}
	return 1 - float64(rank)/float64(v.Candidates)
}

// group is the examples of one source template, and their votes.
type group struct {
	template nlu.Template
	members  []*example
	scores   map[string]float64
	targets  map[string]nlu.Template
	most     float64 // the score of a template that every voter ranked first
	valid    []string
}

type election struct {
	groups map[string]*group
	of     map[*example]*group
}

// generalTemplate returns the template of a source example or of its translation, with each slot
// named for its innermost concept and for its position among the source's slots of that name.
func generalTemplate(u, source nlu.Utterance) nlu.Template {
	innermost := func(span nlu.Span) string {
		for len(span.Children) == 1 {
			span = span.Children[0]
		}
		return span.Label
	}
	names, counts := map[string]string{}, map[string]int{}
	for _, span := range source.Spans {
		if name := innermost(span); names[span.Slot()] == "" {
			names[span.Slot()] = name
			if counts[name]++; counts[name] > 1 {
				names[span.Slot()] = fmt.Sprint(name, " ", counts[name])
			}
		}
	}
	template := u.Template()
	for i, e := range template {
		if e.IsSlot {
			template[i].Text = names[e.Text]
		}
	}
	return template
}

func (j *job) groupExamples() *election {
	el := &election{map[string]*group{}, map[*example]*group{}}
	for _, e := range j.examples {
		template := generalTemplate(e.source, e.source)
		g := el.groups[template.String()]
		if g == nil {
			g = &group{template: template, scores: map[string]float64{}, targets: map[string]nlu.Template{}}
			el.groups[template.String()] = g
		}
		g.members, el.of[e] = append(g.members, e), g
	}
	return el
}

func (j *job) holdElection() *election {
	el := j.groupExamples()
	for _, e := range j.examples {
		el.of[e].count(e, j.Vote)
	}
	totals := map[*group]map[string]float64{}
	for _, g := range el.groups {
		totals[g] = el.withConcatenations(g)
	}
	for g, scores := range totals {
		g.scores = scores
		g.settle(j.Vote)
	}
	return el
}

// count adds one example's votes. A template counts once, at its best rank.
func (g *group) count(e *example, v Vote) {
	var counted []string
	for _, c := range usable(e.candidates) {
		template := generalTemplate(c.target, e.source)
		if key := template.String(); !slices.Contains(counted, key) {
			counted, g.targets[key] = append(counted, key), template
			g.scores[key] += v.Scoring.points(c.rank, v)
		}
	}
	if len(counted) > 0 {
		g.most += v.Scoring.points(0, v)
	}
}

// withConcatenations returns a group's scores, with what each target template gains where it is two
// templates end to end that translate the two parts of the source: the lesser of their scores.
func (el *election) withConcatenations(g *group) map[string]float64 {
	scores := maps.Clone(g.scores)
	for cut := 1; cut < len(g.template); cut++ {
		head := el.groups[g.template[:cut].String()]
		if head == nil {
			continue
		}
		tail := el.groups[g.template[cut:].String()]
		for key, target := range g.targets {
			for at := 1; tail != nil && at < len(target); at++ {
				gain := min(head.scores[target[:at].String()], tail.scores[target[at:].String()])
				scores[key] = max(scores[key], g.scores[key]+gain)
			}
		}
	}
	return scores
}

// settle finds the valid templates: the first n, less those under λ times the best (equation 4.2).
func (g *group) settle(v Vote) {
	ranked := slices.SortedFunc(maps.Keys(g.scores), func(a, b string) int { return cmp.Or(cmp.Compare(g.scores[b], g.scores[a]), cmp.Compare(a, b)) })
	for _, key := range ranked[:min(len(ranked), v.Keep)] {
		if g.scores[key] > 0 && g.scores[key] >= v.Ratio*g.scores[ranked[0]]-1e-9 {
			g.valid = append(g.valid, key)
		}
	}
}

// verdict returns the share of the votes that a candidate's template won, and whether it is valid.
func (el *election) verdict(e *example, c *candidate) (share float64, valid bool) {
	g, key := el.of[e], generalTemplate(c.target, e.source).String()
	return min(g.scores[key]/g.most, 1), slices.Contains(g.valid, key)
}
