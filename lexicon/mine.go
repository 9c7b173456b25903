// Package lexicon mines translations from a comparable corpus and a seed dictionary, and reads,
// writes and evaluates the lexicons that result.
package lexicon

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"calque/corpus"
	"calque/internal/parallel"
)

// Method is a way to find translations.
type Method string

const (
	// Ranked weighs contexts, spelling and comparable passages by a ranker that it trains on the
	// dictionary. Its scores are probabilities.
	Ranked Method = "ranked"
	// Standard compares context vectors, as published. Its scores are cosines.
	Standard Method = "standard"
)

// Methods lists the methods, the default first.
var Methods = []Method{Ranked, Standard}

// DefaultTop is the number of candidates for a term, unless Options says otherwise.
const DefaultTop = 20

// DefaultTerms is how many of a domain's own terms make a glossary, unless the user says otherwise.
const DefaultTerms = 500

// Options steers Mine. The zero value is the default.
type Options struct {
	Method    Method
	Weighting Weighting // for the standard approach
	Top       int       // the most candidates for a term
	MinScore  float64   // the least score of a candidate
	// NoExamples saves the time of choosing example sentences.
	NoExamples bool
	// SourceCounts and TargetCounts, if not nil, are what Count gives for the sides' documents.
	SourceCounts, TargetCounts *Counts
	// Note, if not nil, is told what the user should know of the result.
	Note func(message string)
}

// GlossaryOptions suits the terms that Terms finds. A person will read the result, so it has few
// candidates, and none that is all but surely wrong.
func GlossaryOptions() Options { return Options{Top: 3, MinScore: 0.05} }

// job is one call of Mine.
type job struct {
	Options
	corpus         *corpus.Corpus
	source, target *index
	sourceSyntax   func() *syntax
}

// candidate is a translation as the target side has it.
type candidate struct {
	text   string
	score  float64
	places func() []int32 // the words at which it starts
}

// Mine returns the best translations of each source term, in the terms' order. A term for which the
// corpus gives no evidence has none.
func Mine(c *corpus.Corpus, terms []string, options Options) ([]Pair, error) {
	j, err := newJob(c, options)
	if err != nil {
		return nil, err
	}
	units := make([][]unit, len(terms))
	for n, term := range terms {
		units[n] = j.source.units(term)
	}
	var found [][]candidate
	if j.Method == Standard {
		found = j.standard(units)
	} else {
		found = j.ranked(terms, units)
	}
	pairs := make([][]Pair, len(terms))
	parallel.For(len(terms), func(_, n int) { pairs[n] = j.pairs(terms[n], units[n], found[n]) })
	j.noteUntranslated(terms, units, found, pairs)
	return slices.Concat(pairs...), nil
}

// noteUntranslated names the terms that have no pair, by cause.
func (j *job) noteUntranslated(terms []string, units [][]unit, found [][]candidate, pairs [][]Pair) {
	var causes []string
	byCause := map[string][]string{}
	for n, term := range terms {
		cause := "the documents give no evidence for them"
		switch {
		case len(pairs[n]) > 0:
			continue
		case len(found[n]) > 0:
			cause = fmt.Sprintf("none scores %g or more", j.MinScore)
		case len(units[n]) == 0:
			cause = "they hold only stop words, numbers or signs"
		case len(units[n]) > 1 && j.Method == Standard:
			cause = "the standard approach translates single words only"
		case len(units[n]) > longestPhrase:
			cause = fmt.Sprintf("they have more than %d content words", longestPhrase)
		}
		if byCause[cause] = append(byCause[cause], term); len(byCause[cause]) == 1 {
			causes = append(causes, cause)
		}
	}
	for _, cause := range causes {
		const mostNamed = 10
		count := len(byCause[cause])
		names := strings.Join(byCause[cause][:min(count, mostNamed)], ", ")
		if count > mostNamed {
			names += fmt.Sprintf(" and %d more", count-mostNamed)
		}
		j.Note(fmt.Sprintf("%d of %d terms have no candidate, since %s: %s", count, len(terms), cause, names))
	}
}

func newJob(c *corpus.Corpus, o Options) (*job, error) {
	o.Method, o.Weighting, o.Top = cmp.Or(o.Method, Methods[0]), cmp.Or(o.Weighting, Weightings[0]), cmp.Or(o.Top, DefaultTop)
	switch {
	case !slices.Contains(Methods, o.Method):
		return nil, fmt.Errorf("there is no method %q; choose among %v", o.Method, Methods)
	case !slices.Contains(Weightings, o.Weighting):
		return nil, fmt.Errorf("there is no weighting %q; choose among %v", o.Weighting, Weightings)
	case o.Top < 0:
		return nil, fmt.Errorf("%d is no number of candidates", o.Top)
	case o.Note == nil:
		o.Note = func(string) {}
	}
	j := &job{Options: o, corpus: c}
	atOnce(func() { j.source = newIndex(c.Source) }, func() { j.target = newIndex(c.Target) })
	j.sourceSyntax = sync.OnceValue(func() *syntax { return newSyntax(j.source) })
	return j, errors.Join(j.source.useCounts(o.SourceCounts), j.target.useCounts(o.TargetCounts))
}

// atOnce spreads tasks over the cores.
func atOnce(tasks ...func()) { parallel.For(len(tasks), func(_, n int) { tasks[n]() }) }

// wordCandidate returns a target form as a candidate.
func (j *job) wordCandidate(form int32, score float64) candidate {
	f := &j.target.Forms[form]
	return candidate{f.Typed, score, func() []int32 { return j.target.placesOf(unit{f.Norm, f.Stem, form}) }}
}

func (j *job) pairs(term string, units []unit, candidates []candidate) []Pair {
	if weak := slices.IndexFunc(candidates, func(c candidate) bool { return c.score < j.MinScore }); weak >= 0 {
		candidates = candidates[:weak]
	}
	pairs := make([]Pair, min(j.Top, len(candidates)))
	for n := range pairs {
		pairs[n] = Pair{Source: term, Target: candidates[n].text, Score: candidates[n].score}
	}
	if len(pairs) > 0 && !j.NoExamples {
		example := j.source.example(j.sourcePlaces(units))
		for n := range pairs {
			pairs[n].SourceExample, pairs[n].TargetExample = example, j.target.example(candidates[n].places())
		}
	}
	return pairs
}

// sourcePlaces returns the words at which a term starts.
func (j *job) sourcePlaces(term []unit) []int32 {
	if len(term) == 1 {
		return j.source.placesOf(term[0])
	}
	if p, ok := phraseOf(term); ok {
		return j.sourceSyntax().find(p)
	}
	return nil
}
