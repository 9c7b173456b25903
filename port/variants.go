package port

import (
	"slices"

	"calque/nlu"
	"calque/text"
	"calque/text/morph"
	"calque/translate"
)

// variants returns a candidate in each form of address that is wanted, and in its everyday phrasings.
func (j *job) variants(c *candidate) (variants []nlu.Utterance) {
	c.target = c.from.withTail(c.target)
	forms := []morph.Formality{j.Formality}
	if j.wantsBothForms() {
		forms = []morph.Formality{morph.Informal, morph.Formal}
	}
	if c.target.Text == c.from.original.Text || forms[0] == morph.Neutral || !j.to.HasFormality() {
		return []nlu.Utterance{c.target}
	}
	for _, form := range forms {
		edits, ok := j.to.Readdress(c.target.Text, form, c.from.mood == morph.Command)
		if u, applied := edited(c.target, j.outsideQuotes(c, edits)); ok && applied {
			variants = append(variants, u)
		}
	}
	if j.wantsBothForms() && (len(variants) == 0 || j.to.FormalityOf(c.target.Text) == morph.Neutral) {
		variants = append(variants, c.target)
	}
	if len(variants) > 0 && j.Method == Consensus && j.uses(Varying) && knob("rephrase", 1) > 0 {
		for _, edits := range j.to.Rephrase(variants[0].Text) {
			if u, ok := edited(variants[0], edits); ok {
				variants = append(variants, u)
			}
		}
	}
	return variants
}

// outsideQuotes drops the edits inside a name, a term or a long span: a title or a message is not
// said to the assistant.
func (j *job) outsideQuotes(c *candidate, edits []morph.Edit) []morph.Edit {
	spans := leaves(c.target.Spans)
	return slices.DeleteFunc(edits, func(edit morph.Edit) bool {
		for i, span := range spans {
			isName := i < len(c.values) && (c.values[i].isCopied || c.values[i].fixed != "")
			if span.Start <= edit.Start && edit.End <= span.End && (isName || len(text.Words(c.target.Verbatim(*span))) > 2) {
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
