// The choice of a method, and the thesis's two main ones: translate and tag (4.5), and classify and vote (4.6).

package port

import (
	"slices"

	"calque/nlu"
	"calque/port/place"
)

const (
	unplaced = "lacks the words of a span"
	vetoed   = "has other labels than trusted examples with the same words"
)

// runMethod translates the dressed examples, and chooses among their candidates.
func (j *job) runMethod() (err error) {
	if j.Method != Deductive {
		if err := j.translateExamples(); err != nil {
			return err
		}
	}
	switch j.Method {
	case Consensus:
		return j.chooseByConsensus()
	case ClassifyAndVote:
		j.tagCandidates()
		j.chooseByVote()
		return nil
	case TranslateAndTag:
		j.tagCandidates()
	case Deductive:
		err = j.translateTemplates(j.deduce)
	case Restrictive:
		j.tagCandidates()
		err = j.translateTemplates(j.restrict)
	case Predictive:
		err = j.predictLabels()
	}
	j.chooseFirst()
	return err
}

// tagCandidates transfers the spans to every candidate.
func (j *job) tagCandidates() {
	if j.Transfer == EdgeSearch || j.Transfer == Cascade && !j.Translator.Abilities().Attention {
		j.trainAligner()
	}
	j.each(func(e *example) {
		valueOf := j.valuesOf(&e.dressed)
		for _, c := range e.candidates {
			pair, placed := j.pairOf(c, valueOf), false
			switch j.Transfer {
			case Cascade:
				c.target.Spans, placed = place.Cascade(pair)
			case VerbatimSearch:
				// A word that the translator does not know stays as it is, so the verbatim is its own last translation.
				c.target.Spans, placed = place.Verbatim(pair, func(span nlu.Span) []string {
					return append(slices.Clip(valueOf(span).alone), e.dressed.Verbatim(span))
				})
			default:
				c.placement, placed = place.Search(pair)
				c.target.Spans = c.placement.Spans
			}
			j.judgePlacement(c, placed)
		}
	})
}

func (j *job) pairOf(c *candidate, valueOf func(nlu.Span) *value) place.Pair {
	return place.Pair{
		Source: c.from.Utterance, Target: c.Text, From: j.from, To: j.to, Attention: c.Attention, Aligner: j.aligner,
		InWord: !j.WholeWords,
		Hint: func(span nlu.Span) place.Hint {
			return place.Hint{Known: valueOf(span).known, Inclusion: j.inclusion[span.Label], IsDate: valueOf(span).isDate}
		},
	}
}

func (j *job) judgePlacement(c *candidate, placed bool) {
	switch {
	case c.flaw != "":
	case !placed || c.target.Check() != nil:
		c.flaw = unplaced
	case j.trusted.vetoes(c.target):
		c.flaw = vetoed
	}
}

func usable(candidates []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.flaw != "" })
}

// chooseFirst keeps the first candidate that holds every concept.
func (j *job) chooseFirst() {
	for _, e := range j.examples {
		if candidates := usable(e.candidates); len(candidates) > 0 {
			e.chosen = candidates[:1]
			e.chosen[0].confidence = float32(Linear.points(e.chosen[0].rank, j.Vote))
		}
	}
}

// chooseByVote keeps every candidate whose template is valid for its example's group.
func (j *job) chooseByVote() {
	election := j.holdElection()
	j.each(func(e *example) {
		for _, c := range usable(e.candidates) {
			if share, valid := election.verdict(e, c); valid {
				c.confidence, e.chosen = float32(share), append(e.chosen, c)
			}
		}
		slices.SortStableFunc(e.chosen, func(a, b *candidate) int { return int(1e6 * (b.confidence - a.confidence)) })
	})
}
