// Package port takes annotated examples, their lists and their prompts to another language.
//
// Every method dresses each example for the translator, gets a few candidate translations, places
// the spans on each, and chooses among them. Then the choices are undressed, and given the values
// that the back end expects.
package port

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"calque/align"
	"calque/internal/parallel"
	"calque/nlu"
	"calque/port/place"
	"calque/text"
	"calque/text/morph"
	"calque/translate"
)

// Result is a port, and what a person should know about it.
type Result struct {
	Dataset    *nlu.Dataset
	LeftOut    []LeftOut
	Collisions []Collision
	// DoubtfulForms come the least likely first.
	DoubtfulForms []DoubtfulForm
}

// Include adds real target examples to the port. They replace the ported rows that read the same.
func (r *Result) Include(examples []nlu.Utterance) {
	real, ids := map[string]int{}, map[string]bool{}
	for i, u := range examples {
		real[u.Intent+"\n"+identityOf(u)] = i
	}
	used := make([]bool, len(examples))
	for row, u := range r.Dataset.Utterances {
		if i, found := real[u.Intent+"\n"+identityOf(u)]; found {
			u.Text, u.Spans, u.Confidence, used[i] = examples[i].Text, examples[i].Spans, 1, true
		}
		r.Dataset.Utterances[row], ids[u.ID] = u, true
	}
	for i, u := range examples {
		for ids[u.ID] {
			u.ID += "+"
		}
		if u.Source, ids[u.ID] = "", true; !used[i] {
			r.Dataset.Utterances = append(r.Dataset.Utterances, u)
		}
	}
}

// LeftOut is a source example that has no port.
type LeftOut struct {
	Example nlu.Utterance
	Reason  string
}

// job is one port in progress.
type job struct {
	Options
	ctx        context.Context
	from, to   *morph.Language
	glossary   glossary
	phrasebook phrasebook
	trusted    *trusted
	values     map[valueKey]*value
	inclusion  map[string]float32
	aligner    *align.Model
	examples   []*example
}

// example is a source example on its way.
type example struct {
	source     nlu.Utterance // with its spans numbered
	spans      []nlu.Span    // as they were, by number
	generated  bool          // by over-generation; it has the ID of the example that it came from
	dressed    dressed
	candidates []*candidate
	chosen     []*candidate // the best first
	reason     string       // why none is
	ported     []nlu.Utterance
}

// original returns the example as it was given.
func (e *example) original() nlu.Utterance {
	u := e.source
	u.Spans = nlu.CloneSpans(u.Spans)
	for i, span := range slices.Collect(nlu.Walk(u.Spans)) {
		span.Value = e.spans[i].Value
	}
	return u
}

func newExample(u nlu.Utterance) *example {
	u.Spans = nlu.CloneSpans(u.Spans)
	spans := numberSpans(&u)
	return &example{source: u, spans: spans}
}

// candidate is one translation of an example.
type candidate struct {
	translate.Candidate
	from   *dressed
	rank   int
	target nlu.Utterance // the text, with its spans if they were placed
	flaw   string        // why it cannot be used

	placement  place.Placement
	values     []placedValue
	faith      faith
	support    float32 // from its group
	quality    float32
	confidence float32
}

// Port returns data in the target language. Each source example is either ported or listed.
func Port(ctx context.Context, data *nlu.Dataset, options Options) (*Result, error) {
	j, err := newJob(ctx, data, options)
	if err != nil {
		return nil, err
	}
	j.overgenerate(data)
	if err := j.learnValues(data.Lists); err != nil {
		return nil, err
	}
	j.each(func(e *example) { e.dressed = j.dress(e.source, fullDress) })
	if err := j.translateExamples(); err != nil {
		return nil, err
	}
	switch j.Method {
	case TranslateAndTag:
		j.tagCandidates()
		j.chooseFirst()
	case ClassifyAndVote:
		j.tagCandidates()
		j.chooseByVote()
	default:
		if err := j.chooseByConsensus(); err != nil {
			return nil, err
		}
	}
	result := j.collect(data)
	result.Dataset.Lists, result.Dataset.Regexes = j.portLists(data.Lists), data.Regexes
	if result.Dataset.Prompts, err = j.portPrompts(data.Prompts); err != nil {
		return nil, err
	}
	result.Collisions, result.DoubtfulForms = j.collisions(data, result.Dataset), j.doubtfulForms(data.Lists)
	return result, nil
}

func newJob(ctx context.Context, data *nlu.Dataset, options Options) (*job, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	j := &job{Options: options, ctx: ctx, from: morph.For(options.From), to: morph.For(options.To), glossary: newGlossary(options.Glossary)}
	if j.Ontology == nil {
		j.Ontology = nlu.InferOntology(data)
	}
	if j.Progress == nil {
		j.Progress = func(string, int, int) {}
	}
	j.trusted, j.phrasebook = newTrusted(options.Trusted), newPhrasebook(j.From, j.To)
	ids := map[string]bool{}
	for i, u := range data.Utterances {
		if u.ID = cmp.Or(u.ID, strconv.Itoa(i+1)); ids[u.ID] {
			return nil, u.Place.Errorf("give each example its own", "the ID %q is used twice", u.ID)
		}
		ids[u.ID] = true
		u.Spans = nlu.CloneSpans(u.Spans)
		if err := u.Check(); err != nil {
			return nil, err
		}
		j.examples = append(j.examples, newExample(u))
	}
	j.inclusion = place.Inclusions(data.Utterances, j.from)
	return j, nil
}

// each visits the examples on all cores.
func (j *job) each(visit func(e *example)) {
	parallel.For(len(j.examples), func(_, i int) { visit(j.examples[i]) })
}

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
	case j.Method == ClassifyAndVote:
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
	given    []string
}

// try makes the attempts, and returns the candidates that each adds to its example.
func (j *job) try(stage string, search translate.Request, attempts []attempt) ([][]*candidate, error) {
	requests := make([]translate.Request, len(attempts))
	for i, a := range attempts {
		requests[i] = search
		requests[i].Text, requests[i].Given = a.dressed.Text, a.given
		if j.Translator.Abilities().Constraints && a.given == nil {
			requests[i].Required = slices.Concat(a.dressed.terms, a.required)
		}
	}
	answers, err := j.ask(stage, requests)
	if err != nil {
		return nil, err
	}
	added := make([][]*candidate, len(attempts))
	for i, a := range attempts {
		for rank, answer := range answers[i] {
			c := &candidate{Candidate: answer, from: a.dressed, rank: rank, target: nlu.Utterance{Text: answer.Text}}
			added[i], a.example.candidates = append(added[i], c), append(a.example.candidates, c)
		}
	}
	parallel.For(len(added), func(_, i int) {
		for _, c := range added[i] {
			c.flaw = c.from.flawIn(c.Text)
		}
	})
	return added, nil
}

// translateExamples gives each example its first candidates. One with no words is its own translation.
func (j *job) translateExamples() error {
	var attempts []attempt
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
	_, err := j.try("Translating examples", j.search(), attempts)
	return err
}

// explain says why none of an example's candidates was chosen.
func (e *example) explain(method Method) string {
	switch {
	case e.reason != "":
		return e.reason
	case len(e.candidates) == 0:
		return "the translator gave nothing for it; if it is long, split it"
	}
	best := e.candidates[0]
	for _, c := range e.candidates {
		if c.flaw == "" {
			if method == Consensus {
				return fmt.Sprintf(notAddressable, c.Text)
			}
			return fmt.Sprintf("the template of %q lost the vote", c.Text)
		}
	}
	return fmt.Sprintf("%q %s", best.Text, best.flaw)
}
