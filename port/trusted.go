package port

import (
	"cmp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/text"
)

// trusted is what real target examples teach.
type trusted struct {
	labelings map[string][]string // the templates that have each context
	forms     map[valueKey]map[string]int
	verbatims map[valueKey]bool
	phrases   map[string]bool // each word and pair of words of the templates, alone and with their intent
}

func newTrusted(examples []nlu.Utterance) *trusted {
	t := &trusted{map[string][]string{}, map[valueKey]map[string]int{}, map[valueKey]bool{}, map[string]bool{}}
	for _, u := range examples {
		template := u.Template()
		if context := contextOf(template); context != "" {
			t.labelings[context] = append(t.labelings[context], template.String())
		}
		for _, phrase := range phrasesOf(template) {
			t.phrases[phrase], t.phrases[u.Intent+"\n"+phrase] = true, true
		}
		for span := range nlu.Walk(u.Spans) {
			t.verbatims[valueKey{span.Label, text.Key(u.Verbatim(*span))}] = true
			if key := (valueKey{span.Label, text.Key(span.Value)}); span.Value != "" {
				if t.forms[key] == nil {
					t.forms[key] = map[string]int{}
				}
				t.forms[key][u.Verbatim(*span)]++
			}
		}
	}
	return t
}

// CheckTrusted fails if examples that are to be trusted belong to another assistant, or are the source itself.
func CheckTrusted(data *nlu.Dataset, examples []nlu.Utterance) error {
	sources, intents := map[string]bool{}, map[string]bool{"": true}
	for _, u := range data.Utterances {
		sources[text.Key(u.Text)], intents[u.Intent] = true, true
	}
	var copies, strangers []nlu.Utterance
	for _, u := range examples {
		if sources[text.Key(u.Text)] && len(text.Words(u.Text)) > 2 {
			copies = append(copies, u)
		}
		if !intents[u.Intent] {
			strangers = append(strangers, u)
		}
	}
	switch {
	case 2*len(copies) > len(examples):
		return copies[0].Place.Errorf("give examples in the target language", "most trusted examples are source examples, like %q", copies[0].Text)
	case 2*len(strangers) > len(examples):
		return strangers[0].Place.Errorf("use the source's intent names", "most trusted examples have an intent that the source lacks, like %q", strangers[0].Intent)
	}
	return nil
}

// contextOf returns a template without its labels, or "" if it has no words.
func contextOf(template nlu.Template) string {
	if !slices.ContainsFunc(template, func(e nlu.Element) bool { return !e.IsSlot }) {
		return ""
	}
	return anonymous(template, func(string) string { return "" })
}

// anonymous returns a template's text with each slot renamed.
func anonymous(template nlu.Template, rename func(slot string) string) string {
	template = slices.Clone(template)
	for i, e := range template {
		if e.IsSlot {
			template[i].Text = rename(e.Text)
		}
	}
	return template.String()
}

// vetoes reports whether real examples have a template's context, and never with its labels (thesis 4.6.5).
func (t *trusted) vetoes(u nlu.Utterance) bool {
	if len(t.labelings) == 0 {
		return false
	}
	template := u.Template()
	labelings := t.labelings[contextOf(template)]
	return len(labelings) > 0 && !slices.Contains(labelings, template.String())
}

// formOf returns the commonest way that real examples say a canonical value, or "".
func (t *trusted) formOf(label, canonical string) (best string) {
	forms := t.forms[valueKey{label, text.Key(canonical)}]
	for form, count := range forms {
		if cmp.Or(count-forms[best], strings.Compare(best, form)) > 0 {
			best = form
		}
	}
	return best
}

// likeness is how much of an example's phrasing and values real examples share, from 0 to 2.
func (t *trusted) likeness(u nlu.Utterance, intent string) float32 {
	if len(t.phrases) == 0 {
		return 0
	}
	var phrasing, values float32
	phrases := phrasesOf(u.Template())
	for _, phrase := range phrases {
		phrasing += (flag(t.phrases[phrase]) + flag(t.phrases[intent+"\n"+phrase])) / float32(2*len(phrases))
	}
	for _, span := range u.Spans {
		values += flag(t.verbatims[valueKey{span.Label, text.Key(u.Verbatim(span))}]) / float32(len(u.Spans))
	}
	return phrasing + values
}

func phrasesOf(template nlu.Template) (phrases []string) {
	for i := range template {
		phrases = append(phrases, template[i:i+1].String(), template[max(i-1, 0):i+1].String())
	}
	return phrases
}

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

// Include adds real target examples to the port. They replace the ported rows that read the same.
func (r *Result) Include(examples []nlu.Utterance) {
	real, ids := map[string]int{}, map[string]bool{}
	for i, u := range examples {
		real[u.Intent+"\n"+identityOf(u)] = i
	}
	used := make([]bool, len(examples))
	for row, u := range r.Dataset.Utterances {
		if i, found := real[u.Intent+"\n"+identityOf(u)]; found {
			u.Text, u.Spans, u.Confidence, used[i] = examples[i].Text, examples[i].Spans, 1, true
		}
		r.Dataset.Utterances[row], ids[u.ID] = u, true
	}
	for i, u := range examples {
		for ids[u.ID] {
			u.ID += "+"
		}
		if u.Source, ids[u.ID] = "", true; !used[i] {
			r.Dataset.Utterances = append(r.Dataset.Utterances, u)
		}
	}
}
