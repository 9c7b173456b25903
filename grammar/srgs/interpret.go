// Tags run from left to right, each rule with its own result, as in SISR 1.0. A rule that runs no
// tag gives the result of its last reference, or else its words. Every value also remembers the
// words that it came from.

package srgs

import (
	"slices"

	"calque/grammar"
	"calque/nlu"
	"calque/text"
)

// maxResult is the most fields that a result may have, and bytes that a value may.
const maxResult = nlu.MaxTextBytes

type extent struct{ start, end int }

// value never changes, so results share their fields.
type value struct {
	extent
	text   string
	number bool
	spoken bool // the text is the words, and no tag gave it
	fields []field
}

type field struct {
	label, role, group string
	listed             bool // added by a call, so neither read nor replaced by its label
	value
}

func (v value) field(label string) (value, bool) {
	for _, f := range slices.Backward(v.fields) {
		if f.label == label && !f.listed {
			return f.value, true
		}
	}
	return value{}, false
}

func (v value) canonical() string {
	if inner, found := v.field(valueField); found {
		return inner.text
	}
	return v.text
}

// with returns v with a field set. An earlier value that came from other words stays a concept too.
func (v value) with(path []string, added value) value {
	if len(path) == 0 {
		return added
	}
	old, found := v.field(path[0])
	if !found {
		old.extent = added.extent
	}
	if len(path) > 1 {
		added = old.with(path[1:], added)
		added.extent = old.union(added.extent)
	}
	v.fields = append(slices.DeleteFunc(slices.Clone(v.fields), func(f field) bool {
		return f.label == path[0] && !f.listed && f.start < added.end && added.start < f.end
	}), field{label: path[0], value: added})
	v.extent = v.union(added.extent)
	return v
}

func (a extent) union(b extent) extent {
	if a.start == a.end {
		return b
	} else if b.start == b.end {
		return a
	}
	return extent{min(a.start, b.start), max(a.end, b.end)}
}

type interpreter struct {
	*Parser
	text    string
	visited int // fields, while spans are made
	err     error
}

// frame is a rule while it runs.
type frame struct {
	extent
	out    value
	tagged bool
	calls  []call
}

type call struct {
	name   string
	words  extent
	result value
}

func (in *interpreter) words(e extent) value {
	return value{extent: e, text: in.text[e.start:e.end], spoken: true}
}

func (in *interpreter) rule(m grammar.Match) value {
	f := frame{extent: extent{m.Start, m.End}}
	in.item(&f, m, f.extent)
	switch {
	case f.tagged || len(f.out.fields) > 0:
		return f.out
	case len(f.calls) > 0:
		return f.calls[len(f.calls)-1].result
	}
	return in.words(f.extent)
}

// item runs what an item holds. A tag covers the words since the tag before it; if there are none,
// those of that tag, or of the whole item, or of the item around it.
func (in *interpreter) item(f *frame, item grammar.Match, covered extent) {
	if item.Start < item.End {
		covered = extent{item.Start, item.End}
	}
	whole, since := covered, item.Start
	for _, m := range item.Children {
		switch e := in.expansionOf(m); e.Kind {
		case Sequence:
			in.item(f, m, whole)
		case Reference:
			result := in.rule(m)
			f.calls = append(f.calls, call{e.target.Name, extent{m.Start, m.End}, result})
			if len(in.concepts) > 0 { // bare names are seen by every rule above
				f.out.fields = slices.Concat(f.out.fields, result.fields)
			}
		case Tag:
			if since < m.End {
				covered, since = in.trim(extent{since, m.End}), m.End
			}
			for _, st := range in.scripts[e] {
				in.run(f, st, covered)
			}
			f.tagged = true
		}
	}
}

func (in *interpreter) trim(e extent) extent {
	if words := text.Words(in.text[e.start:e.end]); len(words) > 0 {
		e.start += words[0].Start
	}
	return e
}

func (in *interpreter) run(f *frame, st statement, covered extent) {
	sum, defined := in.sum(f, st.terms, covered)
	switch {
	case !defined:
	case len(f.out.fields)+len(sum.fields) > maxResult:
		in.tooLarge()
	case st.call == merge:
		f.out.fields = slices.Concat(f.out.fields, sum.fields)
	case st.call == addConcept:
		names := append(slices.Clone(st.arguments), "", "")
		concept := value{extent: f.calls[len(f.calls)-1].words, fields: sum.fields}
		f.out.fields = append(slices.Clip(f.out.fields), field{names[0], names[1], names[2], true, concept})
	case st.target.source == fromConcept:
		f.out = f.out.with([]string{st.target.text}, value{extent: covered.union(sum.extent), text: sum.canonical(), number: sum.number})
	default:
		f.out = f.out.with(st.target.fields, sum)
	}
}

func (in *interpreter) sum(f *frame, terms []term, covered extent) (sum value, defined bool) {
	for _, t := range terms {
		v, found := in.term(f, t, covered)
		for _, label := range t.fields {
			if found {
				v, found = v.field(label)
			}
		}
		switch {
		case !found:
		case !defined:
			sum, defined = v, true
		case sum.number && v.number:
			sum = value{extent: sum.union(v.extent), text: formatNumber(number(sum.text) + number(v.text)), number: true}
		case len(sum.text)+len(v.text) > maxResult:
			in.tooLarge()
		default:
			sum = value{extent: sum.union(v.extent), text: sum.text + v.text}
		}
	}
	return sum, defined
}

func (in *interpreter) tooLarge() {
	in.err = in.document.at(0).Errorf("simplify the tags", "the result is past the limit of %d bytes or fields", maxResult)
}

func (in *interpreter) term(f *frame, t term, covered extent) (value, bool) {
	switch t.source {
	case fromString, fromNumber:
		if t.text == "" {
			covered = extent{}
		}
		return value{extent: covered, text: t.text, number: t.source == fromNumber}, true
	case fromEmptyObject:
		return value{}, true
	case fromOut:
		return f.out, true
	case fromConcept:
		if v, found := f.out.field(t.text); found {
			return v, true
		}
	}
	if t.text == "current()" {
		return in.words(f.extent), true
	}
	for _, c := range slices.Backward(f.calls) {
		if t.text != latest && t.text != c.name {
			continue
		} else if t.source == fromWords {
			return in.words(c.words), true
		}
		return c.result, true
	}
	return value{}, false
}

func (in *interpreter) spans(fields []field, depth int) (spans []nlu.Span) {
	for _, f := range fields {
		if in.visited++; in.visited > maxResult {
			in.tooLarge()
			return nil
		}
		if f.start < f.end && depth <= nlu.MaxSpanDepth && (f.listed || f.label != valueField && (f.label != intentField || depth > 1)) {
			spans = append(spans, nlu.Span{
				Start: f.start, End: f.end, Label: f.label, Role: f.role, Group: f.group, Value: f.canonical(),
				Children: in.spans(f.fields, depth+1),
			})
		}
	}
	return spans
}
