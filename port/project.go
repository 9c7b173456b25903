package port

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"calque/align"
	"calque/nlu"
	"calque/port/place"
	"calque/text"
	"calque/translate"
)

// Projection is data whose spans were placed on given translations.
type Projection struct {
	Dataset *nlu.Dataset
	LeftOut []LeftOut
	// Untranslated and Unmatched are the IDs that only the data has, and only the translations.
	Untranslated, Unmatched []string
}

// doubtfulPairs is the number of examples at which an aligner alone is believed by half.
const doubtfulPairs = 50

// passage is a part of a long example, with its translation. A short example is one passage.
type passage struct {
	*candidate
	offset int // in the whole translation
}

// Project places the spans of data on translations of it, matched by ID. The translator lends its
// attention and its own translations as evidence; it may be nil.
func Project(ctx context.Context, data *nlu.Dataset, translations []nlu.Utterance, options Options) (*Projection, error) {
	if options.Translator == nil {
		options.Translator = noTranslator{}
	}
	options.Method, options.Fast = Consensus, true
	j, err := newJob(ctx, data, options)
	if err != nil {
		return nil, err
	}
	result := &Projection{Dataset: &nlu.Dataset{Lang: j.To}}
	given := j.match(translations, result)
	if len(j.examples) == 0 {
		return nil, errors.New("no translation has the ID of an example; calque convert DATA -o rows.jsonl shows the IDs")
	}
	if err := j.learnValues(data.Lists); err != nil {
		return nil, err
	}
	passages, err := j.gatherEvidence(given)
	if err != nil {
		return nil, err
	}
	j.each(func(e *example) {
		for _, p := range passages[e] {
			var placed bool
			p.placement, placed = place.Search(j.pairOf(p.candidate, j.valuesOf(p.from)))
			if p.target.Spans = p.placement.Spans; !placed || p.target.Check() != nil {
				e.reason = fmt.Sprintf("%q has too few words for its spans", p.Text)
			}
		}
	})
	for _, e := range j.examples {
		if e.reason != "" {
			result.LeftOut = append(result.LeftOut, LeftOut{e.original(), e.reason})
			continue
		}
		u, confidence := e.source, float32(1)
		u.Text, u.Spans, u.Source = given[u.ID], nil, u.ID
		for _, p := range passages[e] {
			u.Spans, confidence = append(u.Spans, shifted(p.target.Spans, p.offset)...), confidence*p.placement.Certainty
			if len(p.Attention) == 0 {
				confidence *= float32(len(j.examples)) / float32(len(j.examples)+doubtfulPairs)
			}
		}
		u.Confidence = rounded(confidence)
		j.restoreValues(e, &u)
		result.Dataset.Utterances = append(result.Dataset.Utterances, u)
	}
	result.Dataset.Lists, result.Dataset.Regexes = j.portLists(data.Lists), data.Regexes
	result.Dataset.Prompts, err = j.portPrompts(data.Prompts)
	return result, err
}

// match keeps the examples that have a translation, and returns those by ID.
func (j *job) match(translations []nlu.Utterance, result *Projection) map[string]string {
	given, sources := map[string]string{}, map[string]bool{}
	for _, u := range translations {
		given[u.ID] = u.Text
	}
	j.examples = slices.DeleteFunc(j.examples, func(e *example) bool {
		sources[e.source.ID] = true
		isMissing := len(text.Tokenize(given[e.source.ID])) == 0
		if isMissing {
			result.Untranslated = append(result.Untranslated, e.source.ID)
		}
		return isMissing
	})
	for _, u := range translations {
		if !sources[u.ID] {
			result.Unmatched = append(result.Unmatched, u.ID)
		}
	}
	return given
}

// gatherEvidence cuts the examples into passages, gets the translator's attention over each, and
// trains the aligner on the given translations and the translator's own.
func (j *job) gatherEvidence(given map[string]string) (map[*example][]passage, error) {
	passages := map[*example][]passage{}
	var pairs []align.Pair
	var forced, free []translate.Request
	var annotated []*candidate
	for _, e := range j.examples {
		translation := given[e.source.ID]
		for _, part := range pairSentences(e.source, translation) {
			target := translation[part.target.Start:part.target.End]
			c := &candidate{from: &dressed{Utterance: part.source, original: part.source}, target: nlu.Utterance{Text: target}}
			c.Text, pairs = target, append(pairs, place.WordPair(part.source.Text, target))
			if len(part.source.Spans) > 0 && max(len(pairs[len(pairs)-1].Source), len(pairs[len(pairs)-1].Target)) > align.MaxTokens {
				e.reason = fmt.Sprintf("its sentences cannot be paired with the translation's, and it has over %d words; split it", align.MaxTokens)
			} else if len(part.source.Spans) > 0 {
				passages[e], annotated = append(passages[e], passage{c, part.target.Start}), append(annotated, c)
				forced = append(forced, translate.Request{Text: part.source.Text, Given: []string{target}, Attention: true})
				free = append(free, translate.Request{Text: j.dress(part.source, fullDress).Text, Beam: 1})
			}
		}
	}
	if abilities := j.Translator.Abilities(); abilities.Scoring && abilities.Attention {
		answers, err := j.ask("Reading the translations", forced)
		if err != nil {
			return nil, err
		}
		for i, answer := range answers {
			for _, scored := range answer {
				annotated[i].Candidate = scored
			}
		}
	}
	answers, err := j.ask("Translating examples", free)
	for i, answer := range answers {
		for _, c := range answer {
			if pair := place.WordPair(free[i].Text, c.Text); j.isPlausible(pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	j.trainAligner(pairs...)
	return passages, err
}

func shifted(spans []nlu.Span, by int) []nlu.Span {
	spans = nlu.CloneSpans(spans)
	for span := range nlu.Walk(spans) {
		span.Start, span.End = span.Start+by, span.End+by
	}
	return spans
}

// noTranslator has no answer to anything.
type noTranslator struct{}

func (noTranslator) ID() string                     { return "none" }
func (noTranslator) Abilities() translate.Abilities { return translate.Abilities{} }
func (noTranslator) Translate(_ context.Context, requests []translate.Request, deliver func(int, []translate.Candidate)) error {
	for i := range requests {
		deliver(i, nil)
	}
	return nil
}
