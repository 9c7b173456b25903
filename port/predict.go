// The predictive language model (thesis 4.4) labels a translation without looking at its source.
// The enumerable concepts are found in it, and a model of target templates picks their promotions.
//
// That model is learnt from the bitext (figure 4.9): a model of the source examples picks the pairs
// nearest to the domain and labels their source side, and the labels cross to the target side.

package port

import (
	"cmp"
	"slices"
	"strconv"

	"calque/bitext"
	"calque/domain"
	"calque/nlu"
)

// The thesis gives no threshold. The best pairs are taken: one in domainShare, and domainPairs at most.
const (
	domainShare = 4
	domainPairs = 50_000
)

// targetModel returns the model of primary templates in the target language.
func (j *job) targetModel(en enumerables) (*domain.Model, error) {
	type labelled struct {
		target string
		spans  []nlu.Span // of the source
		score  float64
	}
	promotions := domain.Promote(en.examples, j.Ontology)
	sourceModel := domain.Train(en.examples, promotions)
	var nearest []labelled
	keepBest := func(count int) {
		slices.SortStableFunc(nearest, func(a, b labelled) int { return cmp.Compare(b.score, a.score) })
		nearest = nearest[:min(len(nearest), count)]
	}
	total := 0
	err := mapBitext(j, func(pair bitext.Pair) labelled {
		if pair.Source == "" {
			return labelled{}
		}
		spans, score := sourceModel.Label(pair.Source, en.source.Find(pair.Source))
		return labelled{pair.Target, spans, score}
	}, func(l labelled) error {
		if l.target != "" {
			if total, nearest = total+1, append(nearest, l); len(nearest) == 2*domainPairs {
				keepBest(domainPairs)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if total == 0 {
		return nil, errEmptyBitext
	}
	keepBest(min((total+domainShare-1)/domainShare, domainPairs))
	targets := slices.Clone(j.Trusted)
	for _, l := range nearest {
		if u, ok := crossed(l.spans, l.target, en.target); ok {
			targets = append(targets, u)
		}
	}
	return domain.Train(targets, promotions), nil
}

// crossed moves spans to a translation, where each has one leaf. It fails if one is not found.
func crossed(spans []nlu.Span, target string, tagger *domain.Tagger) (nlu.Utterance, bool) {
	u := nlu.Utterance{Text: target, Spans: spans}
	var labels []string
	for _, leaf := range leaves(spans) {
		labels = append(labels, leaf.Label)
	}
	for i, m := range counterparts(labels, tagger.Find(target)) {
		for span := range nlu.Walk(spans[i : i+1]) {
			span.Start, span.End = m.Start, m.End
		}
	}
	return u, u.Check() == nil
}

// predictLabels gives each candidate the spans that the target model finds likeliest.
func (j *job) predictLabels() error {
	en := j.enumerables()
	model, err := j.targetModel(en)
	if err != nil {
		return err
	}
	j.each(func(e *example) {
		for _, c := range usable(e.candidates) {
			c.target.Spans, _ = model.Label(c.Text, en.target.Find(c.Text))
			// These spans have no source, so each is numbered as one more of the example's.
			for span := range nlu.Walk(c.target.Spans) {
				concept := j.Ontology.Concepts[span.Label]
				if span.Value == c.target.Verbatim(*span) || span.Children != nil && (concept == nil || !concept.Closed) {
					span.Value = ""
				}
				e.spans = append(e.spans, nlu.Span{Label: span.Label, Value: span.Value})
				span.Value = strconv.Itoa(len(e.spans) - 1)
			}
			j.judgePlacement(c, true)
		}
	})
	return nil
}
