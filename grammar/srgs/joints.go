// A template is translated with one sample in each slot, but the word before a slot may depend on
// its value: de Nice, d'Orléans. So each translation is mended for the slot's other values too.

package srgs

import (
	"slices"
	"strings"

	"calque/nlu"
	"calque/text/morph"
)

// maxJointValues is how many of a slot's values are tried; the first few show every kind of joint.
const maxJointValues = 200

// withOtherJoints returns the variants of a translation that the other values of its slots need.
func (w *porter) withOtherJoints(t *template, translation nlu.Utterance) []nlu.Utterance {
	variants, done := []nlu.Utterance{{}}, 0
	for _, span := range translation.Spans {
		s, found := t.slotOf(span)
		if !found {
			return nil
		}
		var longer []nlu.Utterance
		for _, lead := range w.leads(translation.Text[done:span.Start], s.filler) {
			for _, v := range variants {
				moved := span
				v.Text += lead + translation.Verbatim(span)
				moved.Start, moved.End = len(v.Text)-(span.End-span.Start), len(v.Text)
				v.Spans = append(slices.Clip(v.Spans), moved)
				longer = append(longer, v)
			}
		}
		variants, done = longer[:min(len(longer), maxProduct)], span.End
	}
	for i := range variants {
		variants[i].Text += translation.Text[done:]
	}
	return variants[1:]
}

// leads returns the words before a slot, then each other way that its values need them.
func (w *porter) leads(lead string, filler *template) []string {
	leads := []string{lead}
	if filler == nil {
		return leads
	}
	for _, other := range filler.plain[:min(len(filler.plain), maxJointValues)] {
		if len(other.translations) == 0 {
			continue
		}
		value := other.translations[0].Text
		mended := morph.Apply(lead+value, w.target.Mend(lead+value, len(lead)))
		if mended, intact := strings.CutSuffix(mended, value); intact && !slices.Contains(leads, mended) {
			leads = append(leads, mended)
		}
	}
	return leads
}
