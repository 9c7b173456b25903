package port

import (
	"slices"

	"calque/internal/parallel"
	"calque/nlu"
	"calque/text"
	"calque/translate"
)

// ask sends requests to the translator, as one stage of the progress.
func (j *job) ask(stage string, requests []translate.Request) ([][]translate.Candidate, error) {
	if len(requests) == 0 {
		return nil, nil
	}
	done := 0
	return translate.All(j.ctx, j.Translator, requests, func() {
		done++
		j.Progress(stage, done, len(requests))
	})
}

// search returns the settings of the search for an example's translations.
func (j *job) search() translate.Request {
	search := translate.Request{NBest: 5, Margin: 4, Attention: j.Translator.Abilities().Attention}
	switch {
	case j.Method == ClassifyAndVote || j.Method == Restrictive:
		search.NBest = j.Vote.Candidates
	case j.Method == Consensus && j.Fast:
		search.NBest, search.Margin = 2, 2
	}
	return search
}

// attempt is one way to ask for an example's translations.
type attempt struct {
	example  *example
	dressed  *dressed
	required []string
}

// try makes the attempts, and adds their candidates to the examples.
func (j *job) try(stage string, search translate.Request, attempts []attempt) error {
	requests := make([]translate.Request, len(attempts))
	for i, a := range attempts {
		requests[i] = search
		requests[i].Text = a.dressed.Text
		requests[i].Group = generalTemplate(a.example.source, a.example.source).String()
		if j.Translator.Abilities().Constraints {
			requests[i].Required = slices.Concat(a.dressed.terms, a.required)
		}
	}
	answers, err := j.ask(stage, requests)
	if err != nil {
		return err
	}
	var added []*candidate
	for i, a := range attempts {
		for rank, answer := range answers[i] {
			c := &candidate{Candidate: answer, from: a.dressed, rank: rank, target: nlu.Utterance{Text: answer.Text}}
			added, a.example.candidates = append(added, c), append(a.example.candidates, c)
		}
	}
	parallel.For(len(added), func(_, i int) { added[i].flaw = added[i].from.flawIn(added[i].Text) })
	return nil
}

// translateExamples gives each example its first candidates.
func (j *job) translateExamples() error {
	return j.try("Translating examples", j.search(), j.unsettled())
}

// unsettled returns an attempt for each example that needs one. One with no words is its own translation.
func (j *job) unsettled() (attempts []attempt) {
	for _, e := range j.examples {
		switch {
		case len(text.Tokenize(e.source.Text)) == 0:
			e.reason = "it is blank"
		case e.dressed.isSettled:
			e.chosen = []*candidate{{from: &e.dressed, target: e.dressed.Utterance, confidence: 1}}
		default:
			attempts = append(attempts, attempt{example: e, dressed: &e.dressed})
		}
	}
	return attempts
}
