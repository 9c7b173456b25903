package port

import (
	"slices"

	"calque/nlu"
	"calque/text"
	"calque/text/morph"
	"calque/translate"
)

const notAddressable = "%q cannot be put in the form of address that was asked for"

// variant is one row to write for an example.
type variant struct {
	nlu.Utterance
	*candidate
}

// variants returns the chosen candidates in the form of address that is wanted. By default the best
// is made informal and the next formal, and an everyday phrasing is added, so that a few rows show
// both the forms and the words that people may use.
func (j *job) variants(chosen []*candidate) (variants []variant) {
	add := func(c *candidate, form morph.Formality) bool {
		u, ok := j.addressed(c, form)
		if ok {
			variants = append(variants, variant{u, c})
		}
		return ok
	}
	if !j.wantsBothForms() || len(chosen) == 0 {
		for _, c := range chosen {
			add(c, j.Formality)
		}
	} else {
		for i, form := range []morph.Formality{morph.Informal, morph.Formal} {
			if c := chosen[min(i, len(chosen)-1)]; !add(c, form) {
				add(c, morph.Neutral)
			}
		}
	}
	if len(variants) > 0 && j.Method == Consensus && j.uses(Varying) {
		if phrasings := j.to.Rephrase(variants[0].Utterance.Text); len(phrasings) > 0 {
			// Which one is arbitrary, but fixed.
			u, ok := edited(variants[0].Utterance, phrasings[len(variants[0].Utterance.Text)%len(phrasings)])
			if ok && variants[0].from.flawIn(u.Text) == "" {
				variants = append(variants, variant{u, variants[0].candidate})
			}
		}
	}
	return variants
}

// addressed returns a candidate in a form of address, or as it is for Neutral.
func (j *job) addressed(c *candidate, form morph.Formality) (nlu.Utterance, bool) {
	u := c.from.withTail(c.target)
	if form == morph.Neutral || !j.to.HasFormality() || u.Text == c.from.original.Text {
		return u, true
	}
	edits, ok := j.to.Readdress(u.Text, form, c.from.mood == morph.Command)
	u, applied := edited(u, j.outsideQuotes(c, edits))
	return u, ok && applied
}

// outsideQuotes drops the edits inside a name, a term or a long span: a title or a message is not
// said to the assistant.
func (j *job) outsideQuotes(c *candidate, edits []morph.Edit) []morph.Edit {
	spans := leaves(c.target.Spans)
	return slices.DeleteFunc(edits, func(edit morph.Edit) bool {
		for i, span := range spans {
			isName := i < len(c.values) && (c.values[i].isCopied || c.values[i].fixed != "")
			if span.Start <= edit.Start && edit.End <= span.End && (isName || span.Start > 0 && len(text.Words(c.target.Verbatim(*span))) > 2) {
				return true
			}
		}
		return slices.ContainsFunc(c.from.terms, func(term string) bool {
			return slices.ContainsFunc(translate.Occurrences(c.target.Text, term), func(r translate.Range) bool { return r.Start < edit.End && edit.Start < r.End })
		})
	})
}

// wantsBothForms reports whether examples get both forms of address. The thesis's methods keep what
// the translator wrote, unless a form is asked for.
func (j *job) wantsBothForms() bool {
	return j.Formality == morph.Neutral && j.Method == Consensus && j.uses(Varying)
}
