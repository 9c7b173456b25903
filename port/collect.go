package port

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"calque/nlu"
	"calque/text"
)

// restoreValues gives the spans of a translation what the back end must receive for them.
func (j *job) restoreValues(e *example, u *nlu.Utterance) {
	u.Spans = nlu.CloneSpans(u.Spans)
	for span := range nlu.Walk(u.Spans) {
		number, _ := strconv.Atoi(span.Value)
		original := e.spans[number]
		if span.Value = j.Ontology.Canonical(e.source, original); original.Value == "" && span.Value == u.Verbatim(*span) || u.Pattern {
			span.Value = original.Value
		}
	}
}

// finished returns a variant as a row of the port.
func (j *job) finished(e *example, v variant) (nlu.Utterance, bool) {
	u, ok := j.undress(v.from, v.Utterance)
	if ok {
		u = j.mended(u, e.source)
		u.Intent, u.Source, u.Pattern, u.Extra, u.Place = e.source.Intent, e.source.ID, e.source.Pattern, e.source.Extra, e.source.Place
		u.Confidence = rounded(v.confidence)
		j.restoreValues(e, &u)
	}
	return u, ok
}

// RowID returns the ID of an example's nth row, counted from 1.
func RowID(source, lang string, n int) string {
	if n == 1 {
		return source + "." + lang
	}
	return source + "." + lang + "." + strconv.Itoa(n)
}

// collect turns the chosen candidates into the ported examples.
func (j *job) collect(data *nlu.Dataset) *Result {
	j.each(func(e *example) {
		for _, v := range j.variants(e.chosen) {
			if u, ok := j.finished(e, v); ok {
				e.ported = append(e.ported, u)
			}
		}
		if !e.generated {
			e.remarks = j.remarksOn(e)
		}
		if len(e.chosen) > 0 && len(e.ported) == 0 {
			e.reason = fmt.Sprintf(notAddressable, e.chosen[0].Text)
		}
	})
	bySource := map[string][]nlu.Utterance{}
	for _, e := range j.examples {
		// Each other fill of a pattern adds one row, which differs where agreement does.
		if e.generated && e.source.Pattern {
			e.ported = e.ported[:min(len(e.ported), 1)]
		}
		bySource[e.source.ID] = append(bySource[e.source.ID], e.ported...)
	}
	result := &Result{Dataset: &nlu.Dataset{Lang: j.To}, Remarks: map[string]Remarks{}, Slots: j.slots}
	owners := ownersOfFirstRows(bySource)
	for _, e := range j.examples[:len(data.Utterances)] {
		result.Remarks[e.source.ID] = e.remarks
		var written []string
		for i, u := range bySource[e.source.ID] {
			// A further variant is not worth a clash with another intent's example.
			key := identityOf(u)
			if owner, owned := owners[key]; slices.Contains(written, key) || i > 0 && owned && owner != u.Intent {
				continue
			}
			written = append(written, key)
			u.ID = RowID(u.Source, j.To, len(written))
			result.Dataset.Utterances = append(result.Dataset.Utterances, u)
		}
		if len(written) == 0 {
			result.LeftOut = append(result.LeftOut, LeftOut{e.original(), e.explain(j.Method)})
		}
	}
	return result
}

// mended repairs the joint before each value that was copied, where a model leaves "à Le Havre".
func (j *job) mended(u, source nlu.Utterance) nlu.Utterance {
	for leaf := range leaves(u.Spans) {
		if span := leaves(u.Spans)[leaf]; u.Text != source.Text && strings.Contains(source.Text, u.Verbatim(*span)) {
			if mended, ok := edited(u, j.to.Mend(u.Text, span.Start)); ok {
				u = mended
			}
		}
	}
	return u
}

// identityOf is equal for two examples that a parser cannot tell apart.
func identityOf(u nlu.Utterance) string {
	if u.Pattern {
		return u.Template().String()
	}
	return cmp.Or(text.Key(u.Text), u.Text)
}

// ownersOfFirstRows returns the intent of each best translation, or "" where two intents have it.
func ownersOfFirstRows(bySource map[string][]nlu.Utterance) map[string]string {
	owners := map[string]string{}
	for _, rows := range bySource {
		for _, u := range rows[:min(len(rows), 1)] {
			if owner, owned := owners[identityOf(u)]; owned && owner != u.Intent {
				u.Intent = ""
			}
			owners[identityOf(u)] = u.Intent
		}
	}
	return owners
}
