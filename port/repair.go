package port

import (
	"math"
	"slices"

	"calque/text"
	"calque/translate"
)

func (j *job) repairSearch() translate.Request {
	search := j.search()
	search.NBest = min(search.NBest, 3)
	return search
}

// isPoor reports whether an example lacks a good candidate. A long one is allowed more faults.
func (j *job) isPoor(e *example) bool {
	threshold := float32(repairBelow)
	if j.Fast {
		threshold = fastRepairBelow
	}
	threshold *= float32(math.Sqrt(max(float64(len(text.Words(e.source.Text)))/8, 1)))
	return e.reason == "" && !e.dressed.isSettled && (len(e.candidates) == 0 || e.candidates[0].quality < threshold)
}

// repairs returns other attempts for the examples whose best candidate is poor: in another dress,
// and with the values and numbers that it lacks as constraints.
func (j *job) repairs() (attempts []attempt) {
	for _, e := range j.examples {
		if e.reason != "" || e.dressed.isSettled {
			continue
		}
		best := &candidate{}
		if len(e.candidates) > 0 {
			best = e.candidates[0]
		}
		required := translate.LostNumbers(e.dressed.Text, best.Text)
		isPoor := j.isPoor(e)
		for _, span := range leaves(e.source.Spans) {
			v := j.valueOf(e.source, *span)
			translation := v.best()
			isRefused := slices.ContainsFunc(best.values, func(p placedValue) bool { return p.value == v && v.refuses(p.translation) })
			isSure := isRefused || isPoor && v.known[text.Key(translation)] >= 0.7
			isMasked := len(translate.Occurrences(e.dressed.Text, v.text)) == 0
			if isSure && !isMasked && len(translate.Occurrences(best.Text, translation)) == 0 && len(translate.LostNumbers(v.text, "")) == 0 {
				required = append(required, j.asDressed(&e.dressed, translation))
			}
		}
		if len(required) > 0 && j.Translator.Abilities().Constraints {
			attempts = append(attempts, attempt{example: e, dressed: &e.dressed, required: required})
		}
		if other := j.dress(e.source, otherDress); (isPoor || len(required) > 0 && !j.Fast) && other.Text != e.dressed.Text && !other.isSettled {
			attempts = append(attempts, attempt{example: e, dressed: &other})
		}
	}
	return attempts
}

// asDressed returns a phrase with the capitals that the dressed example gives it, if it has it.
func (j *job) asDressed(d *dressed, phrase string) string {
	if places := translate.Occurrences(d.Text, phrase); len(places) > 0 {
		return d.Text[places[0].Start:places[0].End]
	}
	return phrase
}
