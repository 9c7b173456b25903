// The default method. Every candidate gets its spans by search, and a quality from the translator's
// score, the placement, its faith to the source, and its agreement with the rest of the port.
// Examples with no good candidate are tried again in other ways.

package port

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"calque/nlu"
	"calque/port/place"
	"calque/text"
	"calque/text/morph"
)

// The weights of a candidate's quality, which is 0 at best.
const (
	weightScore        = 3
	weightPresence     = 1
	weightDropped      = 1
	weightInvented     = 0.7
	weightUntranslated = 1.5
	weightRepeated     = 1
	weightWrongValue   = 3
	weightWrongMood    = 2
	weightUnusualValue = 0.7
	weightUncopied     = 2
	weightTrusted      = 3

	// repairBelow is the quality under which an example is tried again.
	repairBelow     = -4
	fastRepairBelow = -6
	// minPresence is the least Placement.Presence of a span that is really there.
	minPresence = 0.12
)

func (j *job) chooseByConsensus() error {
	j.Progress("Placing spans", 0, 1)
	j.trainAligner()
	copyRates := j.copyRates()
	assess := func() {
		j.each(func(e *example) { j.assess(e, copyRates) })
		j.countValues()
		j.each(j.rank)
	}
	assess()
	if j.uses(Repairing) {
		if err := j.try("Repairing", j.repairSearch(), j.repairs()); err != nil {
			return err
		}
		assess()
	}
	j.each(j.choose)
	return j.ctx.Err()
}

// assess places and measures the candidates that are new.
func (j *job) assess(e *example, copyRates map[string]float32) {
	for _, c := range e.candidates {
		if c.flaw != "" || c.placement.Certainty > 0 {
			continue
		}
		valueOf, placed := j.valuesOf(c.from), false
		c.placement, placed = place.Search(j.pairOf(c, valueOf))
		c.target.Spans = c.placement.Spans
		if j.judgePlacement(c, placed && c.placement.Presence >= minPresence); c.flaw == "" {
			c.faith, c.values = j.measureFaith(c, valueOf, copyRates), placedValues(c, valueOf)
		}
	}
}

// placedValue is a source value, and what a candidate made of it.
type placedValue struct {
	*value
	leaf        int // among the candidate's leaves
	translation string
}

// placedValues pairs the leaves of a candidate with those of its source.
func placedValues(c *candidate, valueOf func(nlu.Span) *value) (values []placedValue) {
	for i, span := range leaves(c.target.Spans) {
		translation := c.target.Verbatim(*span)
		translation = morph.Apply(translation, c.from.unmasking(translation))
		values = append(values, placedValue{valueOf(*span), i, translation})
	}
	return values
}

// countValues tallies how each value was translated, by the best candidate of each example.
func (j *job) countValues() {
	j.each(j.rank)
	for _, v := range j.values {
		v.inContext = maps.Clone(v.earlier)
	}
	for _, e := range j.examples {
		if len(e.candidates) == 0 || e.candidates[0].flaw != "" {
			continue
		}
		best := e.candidates[0]
		for _, v := range best.values {
			if v.inContext == nil {
				v.inContext = map[string]float32{}
			}
			v.inContext[j.asListed(v.text, v.translation)] += best.placement.Certainty
		}
	}
	for _, v := range j.values {
		v.refreshKnown()
	}
}

// rank sorts an example's candidates, the best first and the flawed last.
func (j *job) rank(e *example) {
	for _, c := range e.candidates {
		if c.flaw != "" {
			c.quality = -math.MaxFloat32
			continue
		}
		f := c.faith
		c.quality = weightScore*c.Score() + weightPresence*log(c.placement.Presence) -
			weightDropped*f.dropped - weightInvented*f.invented - weightUntranslated*f.untranslated - weightRepeated*f.repeated -
			weightWrongValue*f.wrongValue - weightWrongMood*flag(f.wrongMood)
		if len(j.Trusted) > 0 {
			c.quality += weightTrusted * (j.trusted.likeness(c.target, e.source.Intent) - 0.5)
		}
		for _, v := range c.values {
			if v.isCopied || v.fixed != "" {
				c.quality -= weightUncopied * flag(v.refuses(v.translation))
			} else if len(v.alone) > 0 {
				c.quality -= weightUnusualValue * (1 - v.known[text.Key(v.translation)])
			}
		}
	}
	slices.SortStableFunc(e.candidates, func(a, b *candidate) int { return cmp.Compare(b.quality, a.quality) })
}
