package port

import (
	"fmt"
	"slices"
	"strconv"

	"calque/nlu"
	"calque/port/place"
	"calque/translate"
)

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
	remarks    Remarks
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
	quality    float32
	confidence float32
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

// numberSpans gives each span of an example its position as its Value, and returns the spans as they
// were. Placing and editing copy values, so a target span can always be traced to its source.
func numberSpans(u *nlu.Utterance) (originals []nlu.Span) {
	for span := range nlu.Walk(u.Spans) {
		originals = append(originals, *span)
		span.Value = strconv.Itoa(len(originals) - 1)
	}
	return originals
}
