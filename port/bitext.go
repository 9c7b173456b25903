// The methods that learn from a bitext first find the enumerable concepts in it. A concept counts
// only where both sides have it, so that its two templates hold the same slots.

package port

import (
	"slices"

	"calque/bitext"
	"calque/domain"
	"calque/internal/parallel"
	"calque/nlu"
	"calque/text"
)

const (
	// pairsAtOnce are tagged on all cores.
	pairsAtOnce = 4096
	// formsOfValue is how many of a value's translations are listed in the target language.
	formsOfValue = 3
)

// enumerables are the application's lists and grammars, in both languages.
type enumerables struct {
	source, target *domain.Tagger
	examples       []nlu.Utterance
}

func (j *job) enumerables() enumerables {
	var en enumerables
	for _, e := range j.examples {
		if !e.generated {
			en.examples = append(en.examples, e.original())
		}
	}
	listed := domain.Enumerate(en.examples, j.Ontology, j.From)
	en.source = domain.SourceTagger(listed, j.Ontology, j.From)
	en.target = en.source.In(j.To)
	// A word that is the best translation of one value and a poor one of another stands for the first.
	for rank := range 1 + formsOfValue {
		for _, l := range listed {
			if v := j.values[valueKey{l.Label, text.Key(l.Text)}]; v != nil {
				if forms := append([]string{v.best()}, v.alone...); rank < len(forms) && domain.Enumerable(forms[rank], j.To) {
					en.target.Add(forms[rank], domain.Reading{Label: l.Label, Value: v.canonical})
				}
			}
		}
	}
	return en
}

// counterparts returns for each label the first match of the target that can have it and is still
// free, with only that reading. Where there is none, it has no readings.
func counterparts(labels []string, target []domain.Match) []domain.Match {
	found, taken := make([]domain.Match, len(labels)), make([]bool, len(target))
	for i, label := range labels {
		for k, m := range target {
			if at := slices.IndexFunc(m.Readings, func(r domain.Reading) bool { return r.Label == label }); at >= 0 && !taken[k] {
				found[i], taken[k] = domain.Match{Start: m.Start, End: m.End, Readings: m.Readings[at : at+1]}, true
				break
			}
		}
	}
	return found
}

// mapBitext converts each pair on all cores, and visits the results in order.
func mapBitext[T any](j *job, convert func(bitext.Pair) T, visit func(T) error) error {
	var batch []bitext.Pair
	flush := func() error {
		results := make([]T, len(batch))
		parallel.For(len(batch), func(_, i int) { results[i] = convert(batch[i]) })
		batch = batch[:0]
		for _, result := range results {
			if err := visit(result); err != nil {
				return err
			}
		}
		return j.ctx.Err()
	}
	err := j.Bitext(func(pair bitext.Pair) error {
		if batch = append(batch, pair); len(batch) == pairsAtOnce {
			return flush()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

// countInBitext gives the forms their counts on the source side of the bitext, and puts the commonest
// first (thesis 4.6.4 c).
func (j *job) countInBitext(forms map[string][]nlu.Form) error {
	tagger, counts := domain.NewTagger(j.From), map[string]int{}
	for _, listed := range forms {
		for _, form := range listed {
			tagger.Add(form.Text, domain.Reading{Value: text.Key(form.Text)})
		}
	}
	err := mapBitext(j, func(pair bitext.Pair) (keys []string) {
		tagger.EachForm(text.Words(pair.Source), func(m domain.Match) { keys = append(keys, m.Readings[0].Value) })
		return keys
	}, func(keys []string) error {
		for _, key := range keys {
			counts[key]++
		}
		return nil
	})
	for _, listed := range forms {
		for i, form := range listed {
			listed[i].Count = counts[text.Key(form.Text)]
		}
		slices.SortStableFunc(listed, func(a, b nlu.Form) int { return b.Count - a.Count })
	}
	return err
}
