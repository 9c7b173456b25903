package review

import (
	"cmp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/port"
	"calque/text"
)

// term names the words under an innermost span.
type term struct{ label, words string }

func (it *item) kind() Kind { return cmp.Or(it.Kind, ExampleKind) }

// content is equal for two items that translate alike.
func (it *item) content() string {
	return strings.Join([]string{string(it.Kind), it.Intent, it.Source, map[bool]string{true: "pattern"}[it.Pattern]}, "\x00")
}

// analyse reads an item's source.
func (it *item) analyse() error {
	source := nlu.Utterance{Text: it.Source}
	if it.Kind == "" {
		var err error
		if source, err = nlu.ParseNotation(it.Source); err != nil {
			return err
		}
	}
	source.ID, source.Intent, source.Pattern = it.ID, it.Intent, it.Pattern
	it.setSource(source)
	return nil
}

func (it *item) setSource(source nlu.Utterance) {
	switch it.source, it.terms = source, nil; {
	case it.Kind == EntryKind:
		for form := range strings.SplitSeq(it.Source, "\n") {
			it.terms = append(it.terms, term{words: text.Key(form)})
		}
	case it.Kind == "" && !it.Given:
		it.template = templateOf(source)
		for _, leaf := range port.Leaves(source.Spans) {
			it.terms = append(it.terms, term{leaf.Label, text.Key(source.Verbatim(*leaf))})
		}
	}
}

// templateOf returns an example with its innermost spans emptied, and its other words normalised.
func templateOf(u nlu.Utterance) string {
	template := u.Template().String()
	for span := range nlu.Walk(u.Spans) {
		if len(span.Children) > 0 {
			template += " / " + span.Slot() + " = " + u.SpanTemplate(*span).String()
		}
	}
	return cmp.Or(template, strings.TrimSpace(u.Text), u.Text)
}

// read returns a row of the item as an utterance, without its ID.
func (it *item) read(r row) nlu.Utterance {
	u := nlu.Utterance{Text: r.Text}
	if r.Exact != nil {
		u = *r.Exact
		u.Spans = nlu.CloneSpans(u.Spans)
		return u
	}
	if it.Kind == "" {
		// The decisions' rows are checked as they are read, and the record's are under its checksum.
		u, _ = nlu.ParseNotation(r.Text)
	}
	u.Intent, u.Pattern, u.Confidence = it.Intent, it.Pattern, r.Confidence
	return u
}

// rowOf is the inverse of read.
func (it *item) rowOf(u nlu.Utterance) row {
	if it.Kind != "" {
		return row{Text: u.Text, Confidence: u.Confidence}
	}
	return row{Text: u.String(), Confidence: u.Confidence}
}

func exactRow(u nlu.Utterance) row {
	return row{Text: u.String(), Confidence: u.Confidence, Exact: &u}
}

// withValues gives the spans of a translation that have no value what the back end must receive.
func (it *item) withValues(u nlu.Utterance) nlu.Utterance {
	partners := port.Partners(it.source, u)
	for i, span := range spansOf(it) {
		if partner := partners[span]; partner != nil && partner.Value == "" {
			partner.Value = it.valueFor(i, span, u.Verbatim(*partner))
		}
	}
	return u
}

// revalued returns rows that were decided under other canonical values with today's, since the back
// end no longer knows the old ones. A value that a person chose stays.
func (it *item) revalued(rows []row, canonical []string) []row {
	if slices.Equal(canonical, it.Canonical) || it.Kind != "" || it.Pattern {
		return rows
	}
	then := it.source
	then.Spans = nlu.CloneSpans(then.Spans)
	olds := slices.Collect(nlu.Walk(then.Spans))
	for n, value := range canonical[:min(len(canonical), len(olds))] {
		olds[n].Value = cmp.Or(olds[n].Value, value)
	}
	rows = slices.Clone(rows)
	for i, r := range rows {
		u := it.read(r)
		partners := port.Partners(then, u)
		for n, source := range spansOf(it) {
			if span := partners[olds[n]]; span != nil && (span.Value == olds[n].Value || span.Value == "" && u.Verbatim(*span) == olds[n].Value) {
				span.Value = it.valueFor(n, source, u.Verbatim(*span))
			}
		}
		if rows[i].Text = u.String(); r.Exact != nil {
			rows[i].Exact = &u
		}
	}
	return rows
}

// valueFor returns the value of a span that translates the source's nth as these words.
func (it *item) valueFor(n int, source *nlu.Span, words string) string {
	if source.Value != "" || it.Pattern || n >= len(it.Canonical) || it.Canonical[n] == words {
		return source.Value
	}
	return it.Canonical[n]
}

// translations returns the words that stand for each of the item's terms in u; "" where none do.
func (it *item) translations(u nlu.Utterance) []string {
	partners, words := port.Partners(it.source, u), make([]string, len(it.terms))
	for i, leaf := range port.Leaves(it.source.Spans) {
		if partner := partners[leaf]; partner != nil {
			words[i] = u.Verbatim(*partner)
		}
	}
	return words
}

func hasText(rows []row, text string) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return r.Text == text })
}

func sameTexts(a, b []row) bool {
	return slices.EqualFunc(a, b, func(a, b row) bool { return a.Text == b.Text })
}

// distinct drops the rows that repeat an earlier one.
func distinct(rows []row) (kept []row) {
	for _, r := range rows {
		if !hasText(kept, r.Text) {
			kept = append(kept, r)
		}
	}
	return kept
}

// likeness is the Dice coefficient of two texts' pairs of bytes: 1 if they are equal.
func likeness(a, b string) float64 {
	pairs, shared := map[string]int{}, 0
	a, b = " "+strings.ToLower(a)+" ", " "+strings.ToLower(b)+" "
	for i := range len(a) - 1 {
		pairs[a[i:i+2]]++
	}
	for i := range len(b) - 1 {
		if pairs[b[i:i+2]]--; pairs[b[i:i+2]] >= 0 {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(a)+len(b)-2)
}

// slotsOf is equal for examples that have the same slots, in any order.
func slotsOf(u nlu.Utterance) string {
	var slots []string
	for span := range nlu.Walk(u.Spans) {
		slots = append(slots, span.Slot())
	}
	slices.Sort(slots)
	return strings.Join(slots, " ")
}

func spansOf(it *item) []*nlu.Span { return slices.Collect(nlu.Walk(it.source.Spans)) }
