// Prose is translated a sentence at a time, since that is what models know. Literals and markup
// are swapped for stand-ins, and put back. A translation that loses one of them, or a number, is
// tried again under constraints; failing that, the words between them are translated apart.

package translate

import (
	"context"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"calque/text"
	"calque/text/morph"
)

var (
	// markup matches what must also keep its order: tags, and the brackets and stars of Markdown.
	markup     = regexp.MustCompile(`</?[A-Za-z][^<>]*>|\]\([^()\s]*\)|\[[\w.:-]+\](?:[^(]|$)|!?\[|\]|\*\*+|\B\*\b|\b\*\B|^\*$|__+`)
	entity     = regexp.MustCompile(`&(?:\w+|#\d+|#x[0-9a-fA-F]+);`)
	xmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

// Prose translates texts of any length, and keeps their layout, markup, placeholders and numbers.
type Prose struct {
	Translator Translator
	Search     Request // the settings of each search
	// Terms, if set, returns the parts of a sentence that have a fixed translation, with each one's.
	Terms func(sentence string) ([]Range, []string)
	// Polish, if set, edits the translation of each sentence, before its fixed parts go back in.
	Polish  func(source, translation string) string
	Advance func(done, total int) // if set, counts sentences
}

// segment is a stretch of a text: a sentence, or what lies between two.
type segment struct {
	source     string
	fixed      []Range  // the parts that are not translated
	required   []string // translations of terms
	isXML      bool
	candidates []Candidate
}

// Translate returns at least one candidate for each text.
func (p Prose) Translate(ctx context.Context, texts []string) ([][]Candidate, error) {
	byText := make([][]*segment, len(texts))
	var pending []*segment
	for i, whole := range texts {
		byText[i] = segmentsOf(whole)
		pending = append(pending, byText[i]...)
	}
	failed, err := p.attempt(ctx, pending, false)
	if err == nil && p.Translator.Abilities().Constraints {
		p.Advance = nil
		failed, err = p.attempt(ctx, failed, true)
	}
	if err == nil && len(failed) > 0 {
		err = p.translateApart(ctx, failed)
	}
	if err != nil {
		return nil, err
	}
	results := make([][]Candidate, len(texts))
	for i, segments := range byText {
		results[i] = joinSegments(segments)
	}
	return results, nil
}

// segmentsOf cuts a text at line breaks and sentence ends, and sets aside the space and markup
// around each sentence.
func segmentsOf(whole string) (segments []*segment) {
	fixed := Literals(whole)
	var markups []Range
	for _, match := range markup.FindAllStringIndex(whole, -1) {
		if whole[match[0]] == '[' && match[1]-match[0] > 1 {
			match[1] = match[0] + strings.IndexByte(whole[match[0]:], ']') + 1
		} else {
			markups = append(markups, Range{match[0], match[1]})
		}
		fixed = append(fixed, Range{match[0], match[1]})
	}
	// Finding sentences in a copy with the markup blanked and the literals spelled out keeps both whole.
	fixed = merged(fixed)
	outline := []byte(whole)
	for _, r := range fixed {
		copy(outline[r.Start:], strings.Repeat("X", r.End-r.Start))
	}
	for _, r := range markups {
		copy(outline[r.Start:], strings.Repeat(" ", r.End-r.Start))
	}
	at, isXML := 0, strings.Contains(whole, "</") || strings.Contains(whole, "/>")
	for _, r := range Sentences(string(outline)) {
		s := &segment{source: whole[r.Start:r.End], isXML: isXML}
		for len(fixed) > 0 && fixed[0].End <= r.Start {
			fixed = fixed[1:]
		}
		for i := 0; i < len(fixed) && fixed[i].Start < r.End; i++ {
			s.fixed = append(s.fixed, Range{max(fixed[i].Start, r.Start) - r.Start, min(fixed[i].End, r.End) - r.Start})
		}
		if HasWords(s.source, s.fixed) {
			segments, at = append(segments, copied(whole[at:r.Start]), s), r.End
		}
	}
	return append(segments, copied(whole[at:]))
}

func copied(s string) *segment { return &segment{candidates: []Candidate{{Text: s}}} }

// attempt translates the segments that have no candidates, and returns those that still have none.
func (p Prose) attempt(ctx context.Context, segments []*segment, constrain bool) (failed []*segment, err error) {
	segments = slices.DeleteFunc(segments, func(s *segment) bool { return s.candidates != nil })
	requests := make([]Request, len(segments))
	for i, s := range segments {
		requests[i] = p.Search
		requests[i].Text = s.masked()
		if p.Terms != nil {
			_, s.required = p.Terms(requests[i].Text)
		}
		if constrain {
			requests[i].NBest = max(p.Search.NBest, p.Search.Beam)
			requests[i].Required = slices.Concat(standIns(s.source, len(s.fixed)), s.required, LostNumbers(s.outside(), ""))
		}
	}
	done := 0
	err = p.Translator.Translate(ctx, requests, func(i int, candidates []Candidate) {
		s := segments[i]
		for _, c := range candidates {
			if p.Polish != nil {
				c.Text = p.Polish(requests[i].Text, c.Text)
			}
			if restored, ok := s.restored(c.Text); ok && len(s.candidates) < max(p.Search.NBest, 1) {
				s.candidates = append(s.candidates, Candidate{Text: restored, LogProb: c.LogProb, Length: c.Length})
			}
		}
		if done++; p.Advance != nil {
			p.Advance(done, len(requests))
		}
	})
	return slices.DeleteFunc(segments, func(s *segment) bool { return s.candidates != nil }), err
}

// replaceFixed returns the source with some text in place of each fixed part.
func (s *segment) replaceFixed(replacement func(Mask) string) string {
	var edits []morph.Edit
	for _, m := range Masks(s.source, s.fixed) {
		m.Text = replacement(m)
		edits = append(edits, m.Edit)
	}
	return s.unescaped(morph.Apply(s.source, edits))
}

func (s *segment) masked() string  { return s.replaceFixed(func(m Mask) string { return m.Text }) }
func (s *segment) outside() string { return s.replaceFixed(func(Mask) string { return " " }) }

func (s *segment) unescaped(plain string) string {
	if !s.isXML {
		return plain
	}
	return entity.ReplaceAllStringFunc(plain, html.UnescapeString)
}

func (s *segment) escaped(plain string) string {
	if !s.isXML {
		return plain
	}
	return xmlEscaper.Replace(plain)
}

// restored puts the fixed parts back into a translation, or fails if it has lost something.
func (s *segment) restored(translation string) (string, bool) {
	masks := Masks(s.source, s.fixed)
	hasOwnWord := slices.ContainsFunc(text.Words(translation), func(word text.Token) bool {
		return !slices.ContainsFunc(masks, func(m Mask) bool { return strings.Contains(m.StandIn, translation[word.Start:word.End]) })
	})
	if !hasOwnWord || len(LostNumbers(s.outside(), translation)) > 0 || !Holds(translation, s.required) {
		return "", false
	}
	translation = s.escaped(translation)
	places := make([]morph.Edit, len(masks))
	lastMarkup := -1 // among the fixed parts
	for i, m := range masks {
		found := m.Unmasking(translation)
		if len(found) != 1 {
			return "", false
		}
		places[i] = found[0]
		if r := s.fixed[i]; markup.MatchString(m.Hidden) {
			// Markup keeps its order, and still has words where it had some.
			if lastMarkup >= 0 && (places[i].Start < places[lastMarkup].End ||
				HasWords(s.source[s.fixed[lastMarkup].End:r.Start], nil) && strings.TrimSpace(translation[places[lastMarkup].End:places[i].Start]) == "") {
				return "", false
			}
			lastMarkup, places[i] = i, s.hugging(r, places[i], translation)
		}
	}
	slices.SortFunc(places, func(a, b morph.Edit) int { return a.Start - b.Start })
	for i := 1; i < len(places); i++ {
		// Two tags may hug the same space.
		places[i].Start = max(places[i].Start, places[i-1].End)
	}
	return morph.Apply(translation, places), true
}

// hugging widens the place of a tag's stand-in over the space on each side where the tag had none.
func (s *segment) hugging(tag Range, place morph.Edit, translation string) morph.Edit {
	if tag.Start > 0 && s.source[tag.Start-1] != ' ' && strings.HasSuffix(translation[:place.Start], " ") {
		place.Start--
	}
	if tag.End < len(s.source) && unicode.IsLetter(rune(s.source[tag.End])) && strings.HasPrefix(translation[place.End:], " ") {
		place.End++
	}
	return place
}

// translateApart keeps each fixed part, term and number in its place, and translates what lies between.
func (p Prose) translateApart(ctx context.Context, failed []*segment) error {
	parts := make([][]*segment, len(failed))
	var pending []*segment
	for i, s := range failed {
		kept, translations := slices.Clone(s.fixed), map[Range]string{}
		for _, token := range text.Tokenize(s.source) {
			if token.Kind == text.Number {
				kept = append(kept, Range{token.Start, token.End})
			}
		}
		if p.Terms != nil {
			ranges, terms := p.Terms(s.source)
			for j, r := range ranges {
				kept, translations[r] = append(kept, r), s.escaped(terms[j])
			}
		}
		at := 0
		for _, r := range append(merged(kept), Range{len(s.source), len(s.source)}) {
			between := s.source[at:r.Start]
			if words := strings.TrimSpace(between); HasWords(words, nil) {
				before, after, _ := strings.Cut(between, words)
				parts[i] = append(parts[i], copied(before), &segment{source: words, isXML: s.isXML}, copied(after))
			} else {
				parts[i] = append(parts[i], copied(between))
			}
			term, isTerm := translations[r]
			if !isTerm {
				term = s.source[r.Start:r.End]
			}
			parts[i], at = append(parts[i], copied(term)), r.End
		}
		pending = append(pending, parts[i]...)
	}
	p.Terms, p.Advance = nil, nil
	hopeless, err := p.attempt(ctx, pending, false)
	for _, s := range hopeless {
		s.candidates = []Candidate{{Text: s.source}}
	}
	for i, s := range failed {
		s.candidates = joinSegments(parts[i])[:1]
	}
	return err
}

// joinSegments makes the nth candidate of a text from the nth of each segment, or its last.
func joinSegments(segments []*segment) (joined []Candidate) {
	for rank := 0; slices.ContainsFunc(segments, func(s *segment) bool { return rank < len(s.candidates) }); rank++ {
		var whole Candidate
		var b strings.Builder
		for _, s := range segments {
			c := s.candidates[min(rank, len(s.candidates)-1)]
			b.WriteString(c.Text)
			whole.LogProb, whole.Length = whole.LogProb+c.LogProb, whole.Length+c.Length
		}
		whole.Text = b.String()
		joined = append(joined, whole)
	}
	return joined
}
