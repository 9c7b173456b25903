package port

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"calque/nlu"
	"calque/text"
)

const (
	maxOvergenerate = 100
	// patternFills is how many examples vote on a sample that has slots but no words.
	patternFills = 3
	// frequentValues is how many of a slot's commonest verbatims are drawn from.
	frequentValues = 50
)

// overgenerate gives each source template more examples, by swapping in other values (thesis 4.6.4).
// The draws depend only on the example and the values, so a port can be repeated.
func (j *job) overgenerate(data *nlu.Dataset) error {
	if j.Overgenerate == 0 && !slices.ContainsFunc(data.Utterances, func(u nlu.Utterance) bool { return u.Pattern }) {
		return nil
	}
	forms := map[string][]nlu.Form{}
	for label, concept := range j.Ontology.Concepts {
		forms[label] = concept.FormsByUse()
	}
	if j.OvergenerateFrom == FromBitext {
		if err := j.countInBitext(forms); err != nil {
			return err
		}
	}
	sizes, templates := map[string]int{}, make([]string, len(j.examples))
	for i, e := range j.examples {
		templates[i] = e.source.Template().String()
		sizes[templates[i]]++
	}
	for i, template := range templates {
		original := j.examples[i].original()
		wanted := j.Overgenerate
		if original.Pattern {
			wanted = max(wanted, patternFills)
		}
		seed := fnv.New64a()
		seed.Write([]byte(original.Text))
		random, seen := rand.New(rand.NewPCG(seed.Sum64(), 0)), []string{text.Key(original.Text)}
		for try := 0; sizes[template] < wanted && len(original.Spans) > 0 && try < 4*wanted; try++ {
			if u, ok := j.withOtherValues(original, forms, random); ok && !slices.Contains(seen, text.Key(u.Text)) {
				e := newExample(u)
				e.generated = true
				j.examples, seen = append(j.examples, e), append(seen, text.Key(u.Text))
				sizes[template]++
			}
		}
	}
	return nil
}

func (j *job) withOtherValues(u nlu.Utterance, forms map[string][]nlu.Form, random *rand.Rand) (nlu.Utterance, bool) {
	var used []string
	for leaf := range leaves(u.Spans) {
		span := leaves(u.Spans)[leaf]
		form := j.draw(forms[span.Label], random, u.Pattern)
		if form.Text == "" || !j.from.Fits(u.Text[:span.Start], u.Verbatim(*span), form.Text) || !j.opensAlike(u.Verbatim(*span), form.Text) {
			form.Text = u.Verbatim(*span)
		} else {
			var ok bool
			if u, ok = refilled(u, leaf, form.Text, j.from); !ok {
				return u, false
			}
			// A parent's value was made from the old verbatim.
			span = leaves(u.Spans)[leaf]
			for outer := range nlu.Walk(u.Spans) {
				if outer.Start <= span.Start && span.End <= outer.End {
					outer.Value = ""
				}
			}
			span.Value = form.Value
		}
		if slices.Contains(used, text.Key(form.Text)) {
			return u, false
		}
		used = append(used, text.Key(form.Text))
	}
	return u, true
}

// opensAlike keeps "on Monday" from taking the place of "Monday".
func (j *job) opensAlike(a, b string) bool {
	first, second := text.Words(a), text.Words(b)
	return len(first) > 0 && len(second) > 0 && j.from.Class(first[0].Norm) == j.from.Class(second[0].Norm)
}

// draw picks a form: evenly from the ontology, or else in proportion to its count.
func (j *job) draw(forms []nlu.Form, random *rand.Rand, isPattern bool) nlu.Form {
	if len(forms) > 0 && (j.OvergenerateFrom == FromOntology || isPattern) {
		return forms[random.IntN(len(forms))]
	}
	forms, total := forms[:min(len(forms), frequentValues)], 0
	for _, form := range forms {
		total += form.Count
	}
	at := random.IntN(max(total, 1))
	for _, form := range forms {
		if at -= form.Count; at < 0 {
			return form
		}
	}
	return nlu.Form{}
}
