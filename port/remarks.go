package port

import (
	"fmt"
	"slices"

	"calque/nlu"
	"calque/text"
)

// maxAlternatives is how many translations of an example a reviewer is offered.
const maxAlternatives = 4

// Remarks are what a reviewer is shown beside an example's rows.
type Remarks struct {
	Doubts       []string      // about the first row
	Alternatives []Alternative // the best first, the chosen ones among them
}

// Alternative is a translation with all its spans, as it would be written.
type Alternative struct {
	Row   nlu.Utterance
	Share float64 // of the example's one vote
}

func (j *job) remarksOn(e *example) (remarks Remarks) {
	if len(e.chosen) > 0 {
		remarks.Doubts = j.doubtsAbout(e.chosen[0])
	}
	var total float64
	var keys []string
	candidates := usable(e.candidates)
	for rank, c := range candidates {
		share := 1 / float64(rank+1)
		if j.Method == Consensus {
			share = float64(exp(c.quality - candidates[0].quality))
		}
		if total += share; len(keys) == maxAlternatives {
			continue
		}
		addressed, isAddressed := j.addressed(c, j.Formality)
		u, ok := j.finished(e, variant{addressed, c})
		if !ok || !isAddressed {
			continue
		}
		if i := slices.Index(keys, text.Key(u.String())); i >= 0 {
			remarks.Alternatives[i].Share += share
		} else {
			keys, remarks.Alternatives = append(keys, text.Key(u.String())), append(remarks.Alternatives, Alternative{u, share})
		}
	}
	for i := range remarks.Alternatives {
		remarks.Alternatives[i].Share /= total
	}
	return remarks
}

// doubtsAbout puts into words the evidence that lowers a candidate's confidence.
func (j *job) doubtsAbout(c *candidate) (doubts []string) {
	if j.Method != Consensus || c.from.isSettled {
		return nil
	}
	add := func(applies bool, format string, args ...any) {
		if applies {
			doubts = append(doubts, fmt.Sprintf(format, args...))
		}
	}
	add(c.faith.wrongValue == 1, "a number, date or time may have changed")
	add(c.placement.Certainty < 0.7, "a span may be on the wrong words")
	add(c.faith.untranslated >= 0.7, "a word may be untranslated")
	add(c.faith.dropped >= 0.9, "a word may be missing")
	add(c.faith.invented >= 0.9, "a word may have been added")
	add(c.faith.repeated > 0, "words are repeated")
	add(c.faith.wrongMood, "a command may have become a statement")
	for _, v := range c.values {
		key := text.Key(v.translation)
		switch {
		case len(v.alone) == 0 || v.isCopied || v.fixed != "":
		case v.known[key] < 0.3:
			add(true, "%q is seldom translated this way", v.text)
		default:
			add(v.score < minSureScore && key != text.Key(v.text), "the translator is unsure of %q", v.text)
		}
	}
	add(c.Score() < minSureScore, "the translator is unsure of the sentence")
	return doubts
}
