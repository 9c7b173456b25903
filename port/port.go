// Package port takes annotated examples, their lists and their prompts to another language.
//
// Every method dresses each example for the translator, gets a few candidate translations, places
// the spans on each, and chooses among them. Then the choices are undressed, and given the values
// that the back end expects.
package port

import (
	"cmp"
	"context"
	"strconv"

	"calque/align"
	"calque/internal/parallel"
	"calque/nlu"
	"calque/port/place"
	"calque/text/morph"
)

// Result is a port, and what a person should know about it.
type Result struct {
	Dataset    *nlu.Dataset
	LeftOut    []LeftOut
	Collisions []Collision
	// DoubtfulForms come the least likely first.
	DoubtfulForms []DoubtfulForm
	Remarks       map[string]Remarks      // by source ID
	Slots         map[string]SlotEvidence // by label, for Extend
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
	slots      map[string]SlotEvidence

	earlier      Earlier
	earlierWords []align.Pair
}

// Port returns data in the target language. Each source example is either ported or listed.
func Port(ctx context.Context, data *nlu.Dataset, options Options) (*Result, error) {
	return Extend(ctx, data, options, Earlier{})
}

func (j *job) run(data *nlu.Dataset) (_ *Result, err error) {
	if err := j.overgenerate(data); err != nil {
		return nil, err
	}
	if err := j.learnValues(data.Lists); err != nil {
		return nil, err
	}
	j.each(func(e *example) { e.dressed = j.dress(e.source, fullDress) })
	if err := j.runMethod(); err != nil {
		return nil, err
	}
	result := j.collect(data)
	result.Dataset.Lists, result.Dataset.Regexes = j.portLists(data.Lists), data.Regexes
	if result.Dataset.Prompts, err = j.portPrompts(data.Prompts); err != nil {
		return nil, err
	}
	result.Collisions, result.DoubtfulForms = Collisions(data, result.Dataset, j.Ontology), j.doubtfulForms(data.Lists)
	return result, nil
}

func newJob(ctx context.Context, data *nlu.Dataset, options Options) (*job, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	j := &job{Options: options, ctx: ctx, from: morph.For(options.From), to: morph.For(options.To), glossary: newGlossary(options.Glossary)}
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
	if j.Ontology == nil {
		j.Ontology = nlu.InferOntology(data)
	}
	j.inclusion = place.Inclusions(data.Utterances, j.from)
	return j, nil
}

// each visits the examples on all cores.
func (j *job) each(visit func(e *example)) {
	parallel.For(len(j.examples), func(_, i int) { visit(j.examples[i]) })
}
