// The template translator (thesis 4.3) is trained on a bitext whose enumerable concepts are
// replaced by a word for their label, and translates secondary templates.
//
// The deductive variation traces each such word of a translated template back to its source, fills
// it with that value's translation, and places the outer concepts by the cascade. The restrictive
// one keeps the first ordinary translation whose own template is among the translated templates.

package port

import (
	"maps"
	"slices"
	"strings"

	"calque/bitext"
	"calque/domain"
	"calque/nlu"
	"calque/port/place"
	"calque/text"
	"calque/text/morph"
	"calque/translate"
	"calque/translate/phrase"
)

const (
	// labelPrefix starts the word for a label. The rest is letters, so that it is one token.
	labelPrefix  = "xconcept"
	unconforming = "has none of the templates that the template translator expects"
)

type templater struct {
	enumerables
	words map[string]string // by label
}

// secondary is a dressed example with a word for each enumerable value.
type secondary struct {
	nlu.Utterance
	values map[int]*value // by position among the leaves
	labels []string       // of those leaves
}

func (j *job) newTemplater() templater {
	t := templater{j.enumerables(), map[string]string{}}
	for i, label := range slices.Sorted(maps.Keys(j.Ontology.Concepts)) {
		t.words[label] = labelPrefix + strings.Repeat("z", i/25) + string(rune('a'+i%25))
	}
	return t
}

// masked returns a text with the word of each match's first reading.
func (t templater) masked(s string, matches []domain.Match) string {
	var edits editList
	for _, m := range matches {
		if m.Readings != nil {
			edits.add(m.Start, m.End, t.wordAt(s, m.Start, m.End, m.Readings[0].Label))
		}
	}
	return morph.Apply(s, edits)
}

func (t templater) wordAt(s string, start, end int, label string) string {
	return translate.Spaced(s, translate.Range{Start: start, End: end}, t.words[label])
}

// templates returns a pair of the bitext as two templates.
func (t templater) templates(pair bitext.Pair) bitext.Pair {
	sources := t.source.Find(pair.Source)
	if len(sources) == 0 {
		return pair
	}
	var labels []string
	for _, m := range sources {
		labels = append(labels, m.Readings[0].Label)
	}
	targets := counterparts(labels, t.target.Find(pair.Target))
	for i := range sources {
		sources[i].Readings = targets[i].Readings
	}
	pair.Source, pair.Target = t.masked(pair.Source, sources), t.masked(pair.Target, targets)
	return pair
}

// secondaryOf leaves as words the values that are free text, or that hold a literal or a glossary term.
func (j *job) secondaryOf(t templater, d *dressed) secondary {
	s, valueOf := secondary{values: map[int]*value{}}, j.valuesOf(d)
	var edits editList
	for leaf, span := range leaves(d.Spans) {
		v, verbatim := valueOf(*span), d.Verbatim(*span)
		if t.words[span.Label] != "" && domain.Enumerable(verbatim, j.From) && text.Key(verbatim) == text.Key(v.text) {
			edits.add(span.Start, span.End, t.wordAt(d.Text, span.Start, span.End, span.Label))
			s.values[leaf], s.labels = v, append(s.labels, span.Label)
		}
	}
	var ok bool
	if s.Utterance, ok = edited(d.Utterance, edits); !ok {
		return secondary{Utterance: d.Utterance}
	}
	return s
}

// translateTemplates trains the template translator, and visits each unsettled example with the
// translations of its secondary template.
func (j *job) translateTemplates(visit func(t templater, e *example, s secondary, translations []translate.Candidate)) error {
	t := j.newTemplater()
	translator, release, err := j.trainTranslator(func(add func(bitext.Pair) error) error { return mapBitext(j, t.templates, add) })
	if err != nil {
		return err
	}
	defer release()
	attempts := j.unsettled()
	secondaries, requests := make([]secondary, len(attempts)), make([]translate.Request, len(attempts))
	for i, a := range attempts {
		secondaries[i] = j.secondaryOf(t, a.dressed)
		requests[i] = translate.Request{Text: secondaries[i].Text, NBest: j.Vote.Candidates, Attention: j.Method == Deductive}
	}
	done := 0
	return translator.Translate(j.ctx, requests, func(i int, translations []translate.Candidate) {
		visit(t, attempts[i].example, secondaries[i], translations)
		done++
		j.Progress("Translating templates", done, len(requests))
	})
}

// deduce makes an example's candidates from the translations of its template (figure 4.6).
func (j *job) deduce(_ templater, e *example, s secondary, translations []translate.Candidate) {
	for rank, translation := range translations {
		c := &candidate{Candidate: translation, from: &e.dressed, rank: rank, target: nlu.Utterance{Text: translation.Text}}
		attention, placed := traced(s.Text, translation)
		if placed {
			c.target.Spans, placed = place.Cascade(place.Pair{Source: s.Utterance, Target: c.Text, From: j.from, To: j.to, Attention: attention})
		}
		for leaf, source := range leaves(s.Spans) {
			if v := s.values[leaf]; v != nil && placed {
				at := slices.IndexFunc(leaves(c.target.Spans), func(span *nlu.Span) bool { return span.Value == source.Value })
				if placed = at >= 0; placed {
					c.target, placed = refilled(c.target, at, v.best(), j.to)
				}
			}
		}
		if c.Text = c.target.Text; placed {
			c.flaw = e.dressed.flawIn(c.Text)
		}
		j.judgePlacement(c, placed)
		e.candidates = append(e.candidates, c)
	}
}

// traced returns a template's attention with each word for a label linked to one like it, and to
// nothing else. It fails if a slot was lost or gained, as when "from CITY to CITY" gives "de CITY".
func traced(source string, translation translate.Candidate) ([]float32, bool) {
	sources, attention := text.Tokenize(source), slices.Clone(translation.Attention)
	free := map[int]bool{}
	for column, token := range sources {
		if strings.HasPrefix(token.Norm, labelPrefix) {
			free[column] = true
		}
	}
	slots := slices.Sorted(maps.Keys(free))
	for t, token := range text.Tokenize(translation.Text) {
		row, origin := attention[t*len(sources):(t+1)*len(sources)], -1
		for _, column := range slots {
			if free[column] && sources[column].Norm == token.Norm && (origin < 0 || row[column] > row[origin]) {
				origin = column
			}
		}
		for _, column := range slots {
			row[column] = 0
		}
		if origin >= 0 {
			clear(row)
			row[origin] = 1
			delete(free, origin)
		} else if strings.HasPrefix(token.Norm, labelPrefix) {
			return nil, false
		}
	}
	return attention, len(free) == 0
}

// restrict refuses the candidates that are not a translation of the example's template (figure 4.7).
func (j *job) restrict(t templater, e *example, s secondary, translations []translate.Candidate) {
	for _, c := range usable(e.candidates) {
		template := text.Key(t.masked(c.Text, counterparts(s.labels, t.target.Find(c.Text))))
		if !slices.ContainsFunc(translations, func(expected translate.Candidate) bool { return text.Key(expected.Text) == template }) {
			c.flaw = unconforming
		}
	}
}

// trainTranslator returns a phrase-based translator of some pairs, which lasts until it is released.
func (j *job) trainTranslator(scan func(visit func(bitext.Pair) error) error) (_ translate.Translator, release func(), err error) {
	if j.train != nil {
		return j.train(scan)
	}
	model, _, err := phrase.TrainTemporary(j.ctx, scan, phrase.Training{From: j.From, To: j.To, Untuned: true, Progress: j.Progress})
	if err != nil {
		return nil, nil, err
	}
	return model, func() { model.Close() }, nil
}
