// Translators learnt from cased, punctuated sentences, and utterances are often neither. Dressing
// gives an example its capitals and final mark, puts glossary terms in their target form, which
// models then copy, and swaps literals for stand-ins. Undressing gives the translation the source's look.

package port

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"calque/nlu"
	"calque/text"
	"calque/text/morph"
	"calque/translate"
)

// dressed is an example as the translator reads it.
type dressed struct {
	nlu.Utterance
	original nlu.Utterance
	mood     morph.Mood
	literals map[string]translate.Mask // by their stand-ins
	terms    []string                  // the stand-ins and glossary translations, which a translation must hold
	tail     string                    // the translation of a final "please" that was cut
	// isSettled means that nothing is left to translate.
	isSettled bool
}

type dressStyle uint8

const (
	fullDress dressStyle = iota
	// otherDress differs where it can, for a second try: one sentence with no final mark, a polite command, and names behind stand-ins.
	otherDress
)

// spacedOut matches the spaces that a tokeniser left: before a mark, and in "What 's" or "do n't".
var spacedOut = regexp.MustCompile(`\S( +)(?:[,.?!;:%](?: |$)|['’](?:s|m|re|ve|ll|d)\b|n['’]t\b)`)

var (
	spacedClock = regexp.MustCompile(`\d( : )\d\d\b`)
	innerStop   = regexp.MustCompile(`\pL{3}([.?!]+) +\pL`)
)

const finalMarks = ".?!…。？！؟"

func (j *job) dress(u nlu.Utterance, style dressStyle) dressed {
	d := dressed{original: u, literals: map[string]translate.Mask{}, mood: j.from.Mood(u.Text)}
	var edits editList
	var settled []translate.Range
	fixed := translate.Literals(u.Text)
	for _, span := range leaves(u.Spans) {
		if v := j.valueOf(u, *span); v.isCopied && (style == otherDress && (v.isTitle || !v.capitalized()) || j.isVerbatim(span.Label)) {
			name := possessive.ReplaceAllString(u.Verbatim(*span), "")
			fixed = slices.Insert(fixed, 0, translate.Range{Start: span.Start, End: span.Start + len(name)})
		}
	}
	ranges, translations := j.glossary.find(u.Text)
	for i, r := range ranges {
		if !cutsSpan(u, r.Start, r.End) && edits.add(r.Start, r.End, translations[i]) {
			d.terms, settled = append(d.terms, translations[i]), append(settled, r)
		}
	}
	for i, m := range translate.Masks(u.Text, fixed) {
		if !cutsSpan(u, m.Start, m.End) && edits.add(m.Start, m.End, m.Text) {
			d.literals[m.StandIn], d.terms, settled = m, append(d.terms, m.StandIn), append(settled, fixed[i])
		}
	}
	for _, span := range leaves(u.Spans) {
		v, isWhole := j.valueOf(u, *span), span.End-span.Start == len(strings.TrimSpace(strings.TrimRight(u.Text, finalMarks)))
		if isWhole && v.isCopied && (v.isTitle || v.score < minSureScore) {
			settled = []translate.Range{{Start: 0, End: len(u.Text)}}
		}
	}
	slices.SortFunc(settled, func(a, b translate.Range) int { return a.Start - b.Start })
	if d.isSettled = !translate.HasWords(u.Text, settled); !d.isSettled && j.uses(Dressing) {
		if d.isSettled, d.tail = j.phrasebook.apply(&edits, u); !d.isSettled {
			j.addDress(&edits, u, d.mood, style)
		}
	}
	var ok bool
	if d.Utterance, ok = edited(u, edits); !ok {
		return dressed{Utterance: u, original: u, mood: d.mood}
	}
	return d
}

func (j *job) addDress(edits *editList, u nlu.Utterance, mood morph.Mood, style dressStyle) {
	if text.BaseLanguage(j.From) == "en" {
		j.addEnglishDress(edits, u, mood == morph.Command && style == otherDress)
	}
	for _, match := range spacedClock.FindAllStringSubmatchIndex(u.Text, -1) {
		edits.add(match[2], match[3], ":")
	}
	for _, match := range spacedOut.FindAllStringSubmatchIndex(u.Text, -1) {
		edits.add(match[2], match[3], "")
	}
	if style == otherDress {
		// A model that learnt from single sentences may stop after the first, so make them one.
		for _, match := range innerStop.FindAllStringSubmatchIndex(u.Text, -1) {
			if !cutsSpan(u, match[2], match[3]) {
				edits.add(match[2], match[3], ",")
			}
		}
	}
	var names []*nlu.Span
	for _, span := range leaves(u.Spans) {
		if j.valueOf(u, *span).isName {
			names = append(names, span)
		}
	}
	isShouted := u.Text == strings.ToUpper(u.Text)
	for i, word := range text.Words(u.Text) {
		typed := u.Text[word.Start:word.End]
		written := typed
		if isShouted && len(typed) > 2 {
			written = strings.ToLower(typed)
		}
		isName := slices.ContainsFunc(names, func(span *nlu.Span) bool { return span.Start <= word.Start && word.End <= span.End })
		isJoined := word.Start > 0 && u.Text[word.Start-1] != ' '
		if i == 0 || !isJoined && (j.from.Capitalized(word.Norm) || isName && j.from.Class(word.Norm) == morph.Content) {
			written = withInitial(written, unicode.ToTitle)
		}
		if written != typed && !cutsSpan(u, word.Start, word.End) {
			edits.add(word.Start, word.End, written)
		}
	}
	if trimmed := strings.TrimRightFunc(u.Text, unicode.IsSpace); style == fullDress && !endsWithMark(trimmed) {
		mark := "."
		if mood == morph.Question {
			mark = "?"
		}
		edits.add(len(trimmed), len(u.Text), mark)
	}
}

func endsWithMark(s string) bool { return strings.TrimRight(s, finalMarks) != s }
