// Translators learnt from cased, punctuated sentences, and utterances are often neither. Dressing
// gives an example its capitals and final mark, puts glossary terms in their target form, which
// models then copy, and swaps literals for stand-ins. Undressing gives the translation the source's look.

package port

import (
	"fmt"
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
	// standIns holds each stand-in, then the literal that it stands for.
	standIns []string
	terms    []string // the stand-ins and glossary translations, which a translation must hold
	tail     string   // the translation of a final "please" that was cut
	// isSettled means that nothing is left to translate.
	isSettled bool
}

type dressStyle uint8

const (
	fullDress dressStyle = iota
	// otherDress differs where it can, for a second try: no final mark, a polite command, and names behind stand-ins.
	otherDress
)

// spacedOut matches the spaces that a tokeniser left: before a mark, and in "What 's" or "do n't".
var spacedOut = regexp.MustCompile(`\S( +)(?:[,.?!;:%](?: |$)|['’](?:s|m|re|ve|ll|d)\b|n['’]t\b)`)

var spacedClock = regexp.MustCompile(`\d( : )\d\d\b`)

const finalMarks = ".?!…。？！؟"

func (j *job) dress(u nlu.Utterance, style dressStyle) dressed {
	d := dressed{original: u, mood: j.from.Mood(u.Text)}
	var edits editList
	var settled []translate.Range
	fixed := translate.Literals(u.Text)
	for _, span := range leaves(u.Spans) {
		if v := j.valueOf(u, *span); v.isCopied && (style == otherDress || j.isVerbatim(span.Label)) {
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
	standIns := translate.StandIns(u.Text, len(fixed))
	for i, r := range fixed {
		if !cutsSpan(u, r.Start, r.End) && edits.add(r.Start, r.End, spaced(u.Text, r, standIns[i])) {
			d.standIns, d.terms, settled = append(d.standIns, standIns[i], u.Text[r.Start:r.End]), append(d.terms, standIns[i]), append(settled, r)
		}
	}
	for _, span := range leaves(u.Spans) {
		if span.End-span.Start == len(strings.TrimSpace(strings.TrimRight(u.Text, finalMarks))) && j.valueOf(u, *span).isCopied {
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

// spaced keeps a stand-in apart from a word that touches the literal.
func spaced(s string, r translate.Range, standIn string) string {
	isWordByte := func(b byte) bool { return b >= 0x80 || unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)) }
	if r.Start > 0 && isWordByte(s[r.Start-1]) {
		standIn = " " + standIn
	}
	if r.End < len(s) && isWordByte(s[r.End]) {
		standIn += " "
	}
	return standIn
}

func (j *job) addDress(edits *editList, u nlu.Utterance, mood morph.Mood, style dressStyle) {
	if text.BaseLanguage(j.From) == "en" {
		addEnglishDress(edits, u, mood == morph.Command && style == otherDress)
	}
	for _, match := range spacedClock.FindAllStringSubmatchIndex(u.Text, -1) {
		edits.add(match[2], match[3], ":")
	}
	for _, match := range spacedOut.FindAllStringSubmatchIndex(u.Text, -1) {
		edits.add(match[2], match[3], "")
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
		isInWord := word.Start > 0 && u.Text[word.Start-1] != ' '
		if i == 0 || !isInWord && (j.from.Capitalized(word.Norm) || isName && j.from.Class(word.Norm) == morph.Content) {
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

// flawIn returns why a translation of d cannot be used, or "".
func (d *dressed) flawIn(translation string) string {
	if len(text.Words(translation)) == 0 {
		return "has no words"
	}
	for _, term := range d.terms {
		if len(translate.Occurrences(translation, term)) != len(translate.Occurrences(d.Text, term)) {
			if i := slices.Index(d.standIns, term); i >= 0 {
				term = d.standIns[i+1]
			}
			return fmt.Sprintf("loses or repeats %q", term)
		}
	}
	if lost := translate.LostNumbers(d.Text, translation); len(lost) > 0 {
		return "changes the number " + lost[0]
	}
	return ""
}

// withTail returns a translation of d with the "please" that was cut from it.
func (d *dressed) withTail(u nlu.Utterance) nlu.Utterance {
	end := finalMarksAt(u)
	u.Text = u.Text[:end] + d.tail + u.Text[end:]
	return u
}

// finalMarksAt returns where the marks that end a sentence start, outside its spans.
func finalMarksAt(u nlu.Utterance) int {
	at := len(strings.TrimRight(u.Text, finalMarks+" \u00a0\u202f"))
	if len(u.Spans) > 0 {
		at = max(at, u.Spans[len(u.Spans)-1].End)
	}
	return at
}

// undress returns a translation of d with its literals back, and the case and ending of the source.
func (j *job) undress(d *dressed, u nlu.Utterance) (nlu.Utterance, bool) {
	var edits editList
	for pair := range slices.Chunk(d.standIns, 2) {
		for _, r := range translate.Occurrences(u.Text, pair[0]) {
			edits.add(r.Start, r.End, pair[1])
		}
	}
	restored, ok := edited(u, edits)
	if restored.Text == d.original.Text {
		return restored, ok
	}
	j.addUndress(&edits, d, u)
	return edited(u, edits)
}

func (j *job) addUndress(edits *editList, d *dressed, u nlu.Utterance) {
	source := strings.TrimSpace(d.original.Text)
	typed := map[string]string{}
	sourceWords := text.Words(source)
	for i, word := range sourceWords {
		if i > 0 || !startsUpper(source) {
			typed[word.Norm] = source[word.Start:word.End]
		}
	}
	for _, term := range d.terms {
		for _, word := range text.Words(term) {
			typed[word.Norm] = term[word.Start:word.End]
		}
	}
	for i, word := range text.Words(u.Text) {
		written := u.Text[word.Start:word.End]
		wanted, isCopied := typed[word.Norm]
		switch {
		case isCopied && j.to.Class(word.Norm) == morph.Content && (i > 0 || !startsUpper(source)):
		case i == 0 && startsUpper(source):
			wanted = withInitial(written, unicode.ToTitle)
		case i == 0 && (len(written) < 3 || written != strings.ToUpper(written)):
			wanted = withInitial(written, unicode.ToLower)
		default:
			continue
		}
		if wanted != written && !cutsSpan(u, word.Start, word.End) {
			edits.add(word.Start, word.End, wanted)
		}
	}
	if !endsWithMark(source) {
		edits.add(finalMarksAt(u), len(u.Text), "")
		edits.add(0, len(u.Text)-len(strings.TrimLeft(u.Text, "¿¡")), "")
	}
}
