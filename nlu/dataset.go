// Package nlu holds annotated examples, their templates, and the ontology of their concepts.
package nlu

import (
	"encoding/json"
	"iter"
	"slices"
	"unicode/utf8"

	"calque/internal/files"
)

// Limits on one example, far above real use.
const (
	MaxTextBytes = 100_000
	MaxSpanDepth = 32
)

// Dataset is everything that an assistant holds in one language, whatever its file format.
type Dataset struct {
	Lang       string // BCP 47; empty when the format does not say
	Utterances []Utterance
	Lists      []List
	Regexes    []Regex
	Prompts    []Prompt
	Ontology   *Ontology // for training; nil to infer it
}

// Utterance is one example. Its JSON form is a row of the native format.
type Utterance struct {
	ID         string
	Text       string
	Intent     string
	Spans      []Span  // in order, and not overlapping
	Source     string  // for a ported example, the ID that it came from
	Confidence float64 // in (0, 1]; 0 when unknown
	// Pattern marks a platform's sample that has slots but no words for them (fly to {city}).
	// Its spans then cover stand-in values, and writers turn them back into slots.
	Pattern bool
	Extra   map[string]json.RawMessage // fields that Calque passes through
	Place   files.Place
}

// Span is a concept: a label over some words, which are its verbatim.
type Span struct {
	Start, End int // bytes into the utterance's text; the native format stores code points
	Label      string
	Value      string // what the back end receives; empty means the verbatim
	Role       string
	Group      string
	Children   []Span
	Confidence float64 // a parser's, in (0, 1]; 0 when unknown
	Extra      map[string]json.RawMessage
}

// List is a lookup table, a slot type or a set of synonyms. A port keeps each list and each entry
// in its position, and changes only the forms.
type List struct {
	Name    string
	Labels  []string // the slots that draw on it; none means any slot, as with Rasa's synonyms
	Entries []Entry
	// StandIn marks sample values for a platform's built-in type. They fill patterns, and are
	// neither ported nor written.
	StandIn bool
}

// Entry is one value of a list, with the ways to say it.
type Entry struct {
	Value string   // canonical; empty in a lookup table, where a form stands for itself
	Forms []string // all that a user may say, the value included if it is one of them
}

// Regex is a named pattern, which a port keeps as it is.
type Regex struct {
	Name     string
	Patterns []string
}

// Prompt is something that the assistant says. Its text may hold placeholders, markup and links.
// A port keeps each prompt in its position, with its ID.
type Prompt struct {
	ID    string
	Text  string
	Place files.Place
}

// Verbatim returns the words that a span covers.
func (u Utterance) Verbatim(s Span) string { return u.Text[s.Start:s.End] }

// Slot returns the label with its role, which is what tells two concepts apart: city:origin.
func (s Span) Slot() string {
	if s.Role == "" {
		return s.Label
	}
	return s.Label + ":" + s.Role
}

// Walk visits the spans of every level, each before its children.
func Walk(spans []Span) iter.Seq[*Span] {
	return func(yield func(*Span) bool) { walk(spans, yield) }
}

func walk(spans []Span, yield func(*Span) bool) bool {
	for i := range spans {
		if !yield(&spans[i]) || !walk(spans[i].Children, yield) {
			return false
		}
	}
	return true
}

// CloneSpans returns a copy of spans whose offsets and values can change at every level.
func CloneSpans(spans []Span) []Span {
	spans = slices.Clone(spans)
	for i := range spans {
		spans[i].Children = CloneSpans(spans[i].Children)
	}
	return spans
}

// Check puts the spans of each level in order, and fails if they do not form a tree over the text.
func (u *Utterance) Check() error {
	if len(u.Text) > MaxTextBytes {
		return u.Place.Errorf("split it", "the example is longer than the limit of %d bytes", MaxTextBytes)
	}
	return u.checkLevel(u.Spans, 0, len(u.Text), 1)
}

func (u *Utterance) checkLevel(spans []Span, start, end, depth int) error {
	slices.SortStableFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	for i, s := range spans {
		problem, remedy := "", "correct its start and end"
		switch {
		case depth > MaxSpanDepth:
			return u.Place.Errorf("flatten them", "spans nest deeper than the limit of %d", MaxSpanDepth)
		case s.Label == "":
			return u.Place.Errorf("give it one", "a span of %q has no label", u.Text)
		case s.Start < 0 || s.End > len(u.Text):
			problem = "reaches past the text"
		case s.Start >= s.End:
			problem = "covers no text"
		case s.Start < start || s.End > end:
			problem = "reaches past its parent"
		case !utf8.ValidString(u.Verbatim(s)):
			problem = "cuts a character in two"
		case i > 0 && s.Start < spans[i-1].End:
			problem, remedy = "crosses span "+spans[i-1].Label, "separate them, or make one a child of the other"
		}
		if problem != "" {
			return u.Place.Errorf(remedy, "span %s of %q %s", s.Label, u.Text, problem)
		}
		if err := u.checkLevel(s.Children, s.Start, s.End, depth+1); err != nil {
			return err
		}
	}
	return nil
}
