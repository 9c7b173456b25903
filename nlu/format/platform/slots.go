package platform

import (
	"cmp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/jsontree"
	"calque/text"
)

// Slots ties the slots of an export to their types while it is read.
type Slots struct {
	lang     string
	lists    []*values
	custom   map[string]*values
	standIns map[string]*values
	labels   map[[2]string]bool // type and slot
}

// NewSlots starts from the export's own types.
func NewSlots(lang string, lists []nlu.List) *Slots {
	s := &Slots{lang: lang, custom: map[string]*values{}, standIns: map[string]*values{}, labels: map[[2]string]bool{}}
	for _, list := range lists {
		s.custom[list.Name] = index(list)
		s.lists = append(s.lists, s.custom[list.Name])
	}
	return s
}

// Lists returns the export's own types, then a stand-in list for each type without values.
func (s *Slots) Lists() (lists []nlu.List) {
	for _, v := range s.lists {
		lists = append(lists, v.List)
	}
	return lists
}

// Declare records that a slot draws on a type: one of the export's, or else a built-in one.
func (s *Slots) Declare(slot, typeName string) {
	if typeName == "" || s.labels[[2]string{typeName, slot}] {
		return
	}
	s.labels[[2]string{typeName, slot}] = true
	v := s.custom[typeName]
	if v == nil {
		v = s.standIn(typeName, nil)
	}
	v.Labels = append(v.Labels, slot)
}

// Suggest gives stand-in values to a type that has no others yet.
func (s *Slots) Suggest(typeName string, forms []string) { s.standIn(typeName, forms) }

func (s *Slots) standIn(typeName string, forms []string) *values {
	if s.standIns[typeName] == nil {
		if len(forms) == 0 {
			forms = kindOf(typeName).valuesIn(s.lang)
		}
		v := index(nlu.List{Name: typeName, StandIn: true})
		for _, form := range forms {
			v.Entries = append(v.Entries, nlu.Entry{Forms: []string{form}})
		}
		s.standIns[typeName], s.lists = v, append(s.lists, v)
	}
	return s.standIns[typeName]
}

// value returns the canonical value of some words in a type, or "" if that is the words themselves
// or there is none.
func (s *Slots) value(typeName, words string) string {
	if v := s.custom[typeName]; v != nil && v.meaning[text.Normalize(words)] != words {
		return v.meaning[text.Normalize(words)]
	}
	return ""
}

// SpanAt returns a span between two UTF-16 offsets, with its canonical value. Check finds bad offsets.
func (s *Slots) SpanAt(sentence string, start, end int, slot, typeName string) nlu.Span {
	span := nlu.Span{Start: nlu.UTF16.ToBytes(sentence, start), End: nlu.UTF16.ToBytes(sentence, end), Label: slot}
	span.Value = s.value(typeName, Covered(sentence, span))
	return span
}

// RequireDefined fails unless a label names an entity that the export defines.
func (r *Reader) RequireDefined(label *jsontree.Node, name string, defined bool) {
	if !defined {
		r.Fail(label.Place().Errorf("define it, or correct the label", "there is no entity %q", name))
	}
}

// Covered returns the words of a span that has not been checked, or "" if it lies outside them.
func Covered(sentence string, s nlu.Span) string {
	if s.Start < 0 || s.Start > s.End || s.End > len(sentence) {
		return ""
	}
	return sentence[s.Start:s.End]
}

// Builder puts an utterance together from its parts.
type Builder struct {
	slots *Slots
	text  strings.Builder
	spans []nlu.Span
	used  map[string]bool // stand-in values
}

// Builder starts an utterance.
func (s *Slots) Builder() *Builder { return &Builder{slots: s} }

// Text adds plain text.
func (b *Builder) Text(words string) { b.text.WriteString(words) }

// Span adds the words of a slot, whose span leaves out the space around them. Without a slot or
// without words, they are plain text.
func (b *Builder) Span(words, slot, typeName string) {
	if core := strings.TrimSpace(words); core != "" && slot != "" {
		b.slots.Declare(slot, typeName)
		start := b.text.Len() + strings.Index(words, core)
		b.spans = append(b.spans, nlu.Span{Start: start, End: start + len(core), Label: slot, Value: b.slots.value(typeName, core)})
	}
	b.Text(words)
}

// Slot adds a slot without words, filled with a value of its type that the utterance has not used.
func (b *Builder) Slot(slot, role, typeName string) {
	b.slots.Declare(slot, typeName)
	v := b.slots.custom[typeName]
	if v == nil || b.pick(v) == "" {
		if v = b.slots.standIn(typeName, nil); !slices.Contains(v.Labels, slot) {
			v.Labels = append(v.Labels, slot)
		}
	}
	words := b.pick(v)
	if b.used == nil {
		b.used = map[string]bool{}
	}
	b.used[words] = true
	b.Span(words, slot, typeName)
	if len(b.spans) > 0 {
		b.spans[len(b.spans)-1].Role = role
	}
}

// pick prefers a new value to a new synonym, and words to a code such as Employee-24612.
func (b *Builder) pick(v *values) (fallback string) {
	const enough = 50
	for _, entry := range v.Entries[:min(len(v.Entries), enough)] {
		forms := distinct(entry.Forms)
		if len(forms) == 0 {
			continue
		}
		natural := forms[max(slices.IndexFunc(forms, func(form string) bool { return !strings.ContainsAny(form, "0123456789_@") }), 0)]
		if !b.used[natural] {
			return natural
		}
		if i := slices.IndexFunc(forms, func(form string) bool { return !b.used[form] }); i >= 0 {
			fallback = forms[i]
		}
		fallback = cmp.Or(fallback, natural)
	}
	return fallback
}

// Utterance returns what was built.
func (b *Builder) Utterance(intent string) nlu.Utterance {
	return nlu.Utterance{Text: b.text.String(), Intent: intent, Spans: b.spans, Pattern: b.used != nil}
}
