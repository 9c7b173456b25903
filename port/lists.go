package port

import (
	"cmp"
	"slices"

	"calque/nlu"
	"calque/text"
	"calque/text/morph"
	"calque/translate"
)

// minListStrength is how well attested a second translation of a form must be, to join its list.
const minListStrength = 0.75

// minSureScore is the translator's score under which a form is worth a look.
const minSureScore = -0.6

// labelOf returns the slot that a list's entry belongs to. Where the list names none, it is the
// first slot whose examples use the entry.
func labelOf(ontology *nlu.Ontology, list nlu.List, entry nlu.Entry) (label string) {
	if len(list.Labels) > 0 {
		return list.Labels[0]
	}
	for name, concept := range ontology.Concepts {
		uses := func(form string) bool { return concept.Forms[text.Key(form)].Count > 0 }
		if (label == "" || name < label) && (uses(entry.Value) || slices.ContainsFunc(entry.Forms, uses)) {
			label = name
		}
	}
	return label
}

// portLists translates the forms of each entry, as the examples did. A form that stood for itself
// becomes the value of its translations, so that the back end still gets it.
func (j *job) portLists(lists []nlu.List) []nlu.List {
	ported := slices.Clone(lists)
	for i, list := range lists {
		if list.StandIn {
			continue
		}
		ported[i].Entries = nil
		for _, entry := range list.Entries {
			translated, label, seen := nlu.Entry{Value: entry.Value}, labelOf(j.Ontology, list, entry), map[string]bool{}
			for _, form := range entry.Forms {
				for _, translation := range j.values[valueKey{label, text.Key(form)}].forms(form) {
					translation = morph.Apply(translation, j.spelling(nlu.Utterance{Text: form}, translation))
					if !seen[translation] {
						translated.Forms, seen[translation] = append(translated.Forms, translation), true
					}
					if translated.Value == "" && text.Key(translation) != text.Key(form) {
						translated.Value = form
					}
				}
			}
			ported[i].Entries = append(ported[i].Entries, translated)
		}
	}
	return ported
}

// forms returns the translations of a listed form. One that is only copied keeps its spelling, and a
// name that the translator knows by another, such as Germany, gets both.
func (v *value) forms(typed string) []string {
	forms := []string{v.best()}
	for rank, translation := range v.alone {
		key := text.Key(translation)
		isOtherName := v.isCopied && rank == 0 && v.score >= minSureScore && text.StartsUpper(typed)
		if (isOtherName || !v.isCopied && v.known[key] >= minListStrength) && v.fixed == "" && !v.isTitle && key != text.Key(forms[0]) {
			forms = append(forms, translation)
		}
	}
	if text.Key(forms[0]) == text.Key(typed) {
		forms[0] = typed
	}
	return forms
}

// DoubtfulForm is a translation in a list that the translator was unsure of, and no example confirms.
type DoubtfulForm struct {
	List        string `json:"list"`
	Form        string `json:"form"`
	Translation string `json:"translation"`
	score       float32
}

func (j *job) doubtfulForms(lists []nlu.List) (doubts []DoubtfulForm) {
	for _, list := range lists {
		for _, entry := range list.Entries {
			label := labelOf(j.Ontology, list, entry)
			for _, form := range entry.Forms {
				v := j.values[valueKey{label, text.Key(form)}]
				if !list.StandIn && v.fixed == "" && !v.isCopied && len(v.inContext) == 0 && v.score < minSureScore {
					doubts = append(doubts, DoubtfulForm{list.Name, form, v.best(), v.score})
				}
			}
		}
	}
	slices.SortStableFunc(doubts, func(a, b DoubtfulForm) int { return cmp.Compare(a.score, b.score) })
	return doubts
}

// portPrompts translates what the assistant says, in the chosen form of address.
func (j *job) portPrompts(prompts []nlu.Prompt) ([]nlu.Prompt, error) {
	texts := make([]string, len(prompts))
	for i, prompt := range prompts {
		texts[i] = prompt.Text
	}
	prose := translate.Prose{
		Translator: j.Translator, Search: translate.Request{Beam: 4, Margin: 4}, Terms: j.glossary.find,
		Advance: func(done, total int) { j.Progress("Translating prompts", done, total) },
	}
	if j.Formality != morph.Neutral {
		prose.Polish = func(source, translation string) string {
			edits, _ := j.to.Readdress(translation, j.Formality, j.from.Mood(source) == morph.Command)
			return morph.Apply(translation, edits)
		}
	}
	answers, err := prose.Translate(j.ctx, texts)
	if err != nil {
		return nil, err
	}
	ported := slices.Clone(prompts)
	for i := range ported {
		ported[i].Text = answers[i][0].Text
	}
	return ported, nil
}
