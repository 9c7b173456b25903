// A parser knows nothing of the dialogue. This file puts its parses in context, as the thesis's
// understanding module does (sections 1.2 and 1.4): the reference time gives dates their values,
// and the concept that the dialogue expects claims a value that could be several things.
//
// The expected concept takes the first of these that there is:
//  1. the whole text, if it is a known value of that concept or of one that promotes to it;
//  2. a span that already has the expected label and role;
//  3. a span that promotes to it, once rid of a role or a wrapper that no word of the text supports;
//  4. such a known value among the words of a text in which the parser found no span.

package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"calque/grammar/builtin"
	"calque/nlu"
	"calque/text"
)

// maxValueWords is the length of the longest value that is looked for inside a text.
const maxValueWords = 8

// code matches digits whose leading zero a number would lose: a postcode, a telephone number.
var code = regexp.MustCompile(`^0\d`)

// Context is what a dialogue knows when an utterance comes.
type Context struct {
	Now    time.Time // zero for the time of each parse
	Expect string    // a label, or label:role; empty for none
}

type contextParser struct {
	*Model
	now      time.Time
	expected *concept
	role     string
	sources  []*concept        // the concepts that promote to the expected one, the farthest first, then itself
	wrappers map[string]string // for each of them, the next label on its shortest way there
}

// InContext returns a parser that gives normalised values to the concepts with a built-in kind,
// unless the data gave them a canonical one, and promotes spans to the expected concept.
func (m *Model) InContext(context Context) (Parser, error) {
	p := &contextParser{Model: m, now: context.Now}
	if context.Expect == "" {
		return p, nil
	}
	if err := p.expect(context.Expect); err != nil {
		return nil, err
	}
	p.sources, p.wrappers = []*concept{p.expected}, map[string]string{p.expected.Label: ""}
	for i := 0; i < len(p.sources); i++ {
		for j, c := range m.concepts {
			if _, reached := p.wrappers[c.Label]; !reached && slices.Contains(c.Promotions, p.sources[i].Label) {
				p.sources, p.wrappers[c.Label] = append(p.sources, &m.concepts[j]), p.sources[i].Label
			}
		}
	}
	slices.Reverse(p.sources)
	return p, nil
}

func (p *contextParser) expect(slot string) error {
	if p.expected = p.concept(slot); p.expected != nil {
		return nil
	}
	if colon := strings.LastIndexByte(slot, ':'); colon >= 0 {
		p.expected, p.role = p.concept(slot[:colon]), slot[colon+1:]
	}
	switch {
	case len(p.concepts) == 0:
		return fmt.Errorf("the model has no ontology in which to find %q; train one on examples with slots", slot)
	case p.expected == nil:
		var labels []string
		for _, c := range p.concepts {
			labels = append(labels, c.Label)
		}
		return fmt.Errorf("the model has no concept %q; use one of %s", slot, strings.Join(labels, ", "))
	case len(p.expected.Roles) == 0:
		return fmt.Errorf("the concept %q has no roles; drop %q, or add it to the ontology", p.expected.Label, ":"+p.role)
	case !slices.Contains(p.expected.Roles, p.role):
		return fmt.Errorf("the concept %q has no role %q; use one of %s", p.expected.Label, p.role, strings.Join(p.expected.Roles, ", "))
	}
	return nil
}

func (p *contextParser) Parse(s string, n int) ([]nlu.Utterance, error) {
	parses, err := p.Model.Parse(s, n)
	now := p.now
	if now.IsZero() {
		now = time.Now()
	}
	var distinct []nlu.Utterance
	for _, u := range parses {
		var answer *nlu.Span
		if p.expected != nil {
			answer = p.answer(&u, now)
		}
		for span := range nlu.Walk(u.Spans) {
			p.normalize(u, span, now)
		}
		if answer != nil {
			inherit(u, answer)
		}
		if !slices.ContainsFunc(distinct, func(better nlu.Utterance) bool { return better.Intent == u.Intent && better.String() == u.String() }) {
			distinct = append(distinct, u)
		}
	}
	return distinct, err
}

func (p *contextParser) normalize(u nlu.Utterance, s *nlu.Span, now time.Time) {
	c := p.concept(s.Label)
	if c == nil || c.Kind == "" || s.Value != "" {
		return
	}
	verbatim := u.Verbatim(*s)
	if given, _ := c.form(text.Key(verbatim)); given != "" {
		return
	}
	if c.Kind == builtin.Number && code.MatchString(verbatim) {
		return
	}
	// Parsers do not see punctuation, so a minus sign is left outside the span.
	signed := verbatim
	if before, cut := strings.CutSuffix(u.Text[:s.Start], "-"); cut && (before == "" || strings.HasSuffix(before, " ")) {
		signed = "-" + verbatim
	}
	for _, said := range []string{signed, verbatim} {
		if value, ok := builtin.Parse(p.Lang, c.Kind, said, now); ok {
			if value != verbatim {
				s.Value = value
			}
			return
		}
	}
}

// inherit gives each wrapper of a single span that span's value: DESTINATION=LOCATION=US-FL.
func inherit(u nlu.Utterance, s *nlu.Span) {
	if len(s.Children) == 1 {
		inherit(u, &s.Children[0])
		if s.Value == "" || text.Key(s.Value) == text.Key(u.Verbatim(*s)) {
			s.Value = cmp.Or(s.Children[0].Value, s.Value)
		}
	}
}

// answer makes a span of u the expected one if it can, and returns it.
func (p *contextParser) answer(u *nlu.Utterance, now time.Time) *nlu.Span {
	words := text.Words(u.Text)
	if len(words) == 0 {
		return nil
	}
	only := func(s nlu.Span) *nlu.Span {
		u.Spans = []nlu.Span{p.promoted(s)}
		return &u.Spans[0]
	}
	if s, known := p.lookUp(u.Text, words[0].Start, words[len(words)-1].End, true, now); known {
		for parsed := range nlu.Walk(u.Spans) {
			if parsed.Label == s.Label && parsed.Start == s.Start && parsed.End == s.End {
				s.Children, s.Confidence = parsed.Children, parsed.Confidence
			}
		}
		return only(s)
	}
	for s := range nlu.Walk(u.Spans) {
		if s.Label == p.expected.Label && (p.role == "" || s.Role == p.role) {
			return s
		}
	}
	for i, s := range u.Spans {
		if core, ok := p.promotable(s, words); ok {
			u.Spans[i] = p.promoted(core)
			return &u.Spans[i]
		}
	}
	if len(u.Spans) > 0 {
		return nil
	}
	for _, c := range p.sources {
		if c.Kind == "" {
			continue
		}
		if matches := builtin.FindKind(p.Lang, c.Kind, u.Text, now); len(matches) > 0 {
			return only(nlu.Span{Start: matches[0].Start, End: matches[0].End, Label: c.Label})
		}
	}
	for length := min(maxValueWords, len(words)-1); length > 0; length-- {
		for first, last := range words[length-1:] {
			if s, known := p.lookUp(u.Text, words[first].Start, last.End, false, now); known {
				return only(s)
			}
		}
	}
	return nil
}

// lookUp labels a stretch of text with the most basic concept that knows it. Only the whole text
// may be a value of an open concept.
func (p *contextParser) lookUp(s string, start, end int, whole bool, now time.Time) (nlu.Span, bool) {
	verbatim := s[start:end]
	key := text.Key(verbatim)
	for _, c := range p.sources {
		value, known := c.form(key)
		if !known && whole && c.Kind != "" {
			_, known = builtin.Parse(p.Lang, c.Kind, verbatim, now)
		}
		if value == verbatim {
			value = ""
		}
		if known && (whole || c.Closed) {
			return nlu.Span{Start: start, End: end, Label: c.Label, Value: value}, true
		}
	}
	return nlu.Span{}, false
}

// promotable returns the part of a top-level span that can become the expected concept.
func (p *contextParser) promotable(s nlu.Span, words []text.Token) (nlu.Span, bool) {
	_, reaches := p.wrappers[s.Label]
	if reaches && s.Role == "" {
		return s, true
	}
	for _, word := range neighbours(words, s) {
		if c := p.concept(s.Label); c != nil && c.wasBeside(s.Role, word) && !p.expected.wasBeside(p.role, word) {
			return s, false // from Florida
		}
	}
	for !reaches && len(s.Children) == 1 && s.Children[0].Start == s.Start && s.Children[0].End == s.End {
		s = s.Children[0]
		_, reaches = p.wrappers[s.Label]
	}
	s.Role = ""
	return s, reaches
}

func (p *contextParser) promoted(s nlu.Span) nlu.Span {
	for s.Label != p.expected.Label {
		s = nlu.Span{Start: s.Start, End: s.End, Label: p.wrappers[s.Label], Confidence: s.Confidence, Children: []nlu.Span{s}}
	}
	s.Role = p.role
	return s
}
