package port

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"calque/bitext"
	"calque/dict"
	"calque/nlu"
	"calque/text/morph"
	"calque/translate"
)

// Method is a way to choose translations and place their spans.
type Method string

const (
	Consensus       Method = "consensus" // the default
	TranslateAndTag Method = "translate" // thesis 4.5
	ClassifyAndVote Method = "vote"      // thesis 4.6
	// These three learn from Options.Bitext.
	Deductive   Method = "deductive"   // thesis 4.3 a
	Restrictive Method = "restrictive" // thesis 4.3 b
	Predictive  Method = "predictive"  // thesis 4.4
)

// NeedsBitext reports whether a method learns from Options.Bitext.
func (m Method) NeedsBitext() bool { return m == Deductive || m == Restrictive || m == Predictive }

var errEmptyBitext = errors.New("the bitext has no pair with text on both sides")

// Transfer is how the thesis's methods place spans.
type Transfer string

const (
	VerbatimSearch Transfer = "verbatim" // thesis 4.2.2, the default
	Cascade        Transfer = "cascade"  // thesis 4.2.1
	EdgeSearch     Transfer = "search"   // as the default method does
)

// ValueSource is where over-generation takes its values.
type ValueSource string

const (
	FromData     ValueSource = "data"     // the verbatims of the examples, by frequency; the default
	FromOntology ValueSource = "ontology" // every listed value, evenly
	FromBitext   ValueSource = "bitext"   // every listed value, by its frequency in Options.Bitext
)

// Part is a piece of the default method that can be switched off, to measure what it brings.
type Part string

// The parts are described in docs/architecture.md.
const (
	Dressing  Part = "dressing"
	Copying   Part = "copying"
	Aligning  Part = "aligner"
	Repairing Part = "repair"
	Varying   Part = "variants"
)

// Options says how to port. Only the languages and the translator are required.
type Options struct {
	From, To   string // BCP 47 tags
	Translator translate.Translator
	Method     Method
	Fast       bool            // for Consensus: a narrow beam, and fewer repairs
	Formality  morph.Formality // Neutral gives examples both forms, and leaves prompts as translated
	Glossary   []dict.Entry
	Trusted    []nlu.Utterance // real examples in the target language
	Ontology   *nlu.Ontology   // nil infers it from the data
	// WholeWords keeps spans from starting or ending inside a word, for formats that cannot hold that.
	WholeWords bool
	// Overgenerate fills each source template with other values, until it has this many examples.
	Overgenerate     int
	OvergenerateFrom ValueSource
	Transfer         Transfer
	Vote             Vote
	Without          []Part
	// Bitext visits the pairs of a parallel text, for the methods and the over-generation that need one.
	// It may be called more than once.
	Bitext func(visit func(bitext.Pair) error) error
	// train, if set, stands in for the training of the template translator.
	train func(scan func(visit func(bitext.Pair) error) error) (t translate.Translator, release func(), err error)
	// Progress, if set, follows each stage.
	Progress func(stage string, done, total int)
}

// Check fills in the defaults, and fails if a choice is unknown or out of range.
func (o *Options) Check() error {
	o.Method, o.Transfer, o.OvergenerateFrom = cmp.Or(o.Method, Consensus), cmp.Or(o.Transfer, VerbatimSearch), cmp.Or(o.OvergenerateFrom, FromData)
	problems := []error{
		oneOf("method", o.Method, Consensus, TranslateAndTag, ClassifyAndVote, Deductive, Restrictive, Predictive),
		oneOf("transfer", o.Transfer, VerbatimSearch, Cascade, EdgeSearch),
		oneOf("source of values", o.OvergenerateFrom, FromData, FromOntology, FromBitext),
		o.Vote.check(),
	}
	for _, part := range o.Without {
		problems = append(problems, oneOf("part", part, Dressing, Copying, Aligning, Repairing, Varying))
	}
	if o.Overgenerate < 0 || o.Overgenerate > maxOvergenerate {
		problems = append(problems, fmt.Errorf("over-generation goes from 0 to %d examples a template", maxOvergenerate))
	}
	if o.Bitext == nil && o.Method.NeedsBitext() {
		problems = append(problems, fmt.Errorf("the method %s needs a bitext to learn from; give one with --bitext", o.Method))
	} else if o.Bitext == nil && o.OvergenerateFrom == FromBitext {
		problems = append(problems, errors.New("over-generation from a bitext needs one; give it with --bitext"))
	}
	return errors.Join(problems...)
}

func oneOf[T ~string](what string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	return fmt.Errorf("there is no %s %q; choose from %s", what, value, strings.Join(names, ", "))
}

func (o *Options) uses(part Part) bool { return !slices.Contains(o.Without, part) }
