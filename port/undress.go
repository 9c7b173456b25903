package port

import (
	"cmp"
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

// flawIn returns why a translation of d cannot be used, or "".
func (d *dressed) flawIn(translation string) string {
	if len(text.Words(translation)) == 0 {
		return "has no words"
	}
	for _, term := range d.terms {
		if len(translate.Occurrences(translation, term)) != len(translate.Occurrences(d.Text, term)) {
			return fmt.Sprintf("loses or repeats %q", cmp.Or(d.literals[term].Hidden, term))
		}
	}
	if lost := translate.LostNumbers(d.Text, translation); len(lost) > 0 {
		return "changes the number " + lost[0]
	}
	if sentences := len(translate.Sentences(d.original.Text)); sentences > 1 && len(translate.Sentences(translation)) < sentences && 10*len(translation) < 7*len(d.Text) {
		return "drops a sentence"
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

// unmasking returns the edits that put the literals back into a translation of d, or a part of one.
func (d *dressed) unmasking(translation string) (edits editList) {
	for _, m := range d.literals {
		for _, edit := range m.Unmasking(translation) {
			edits.add(edit.Start, edit.End, edit.Text)
		}
	}
	return edits
}

// mayUseFigures reports whether the figures in a translation of u will be spelled out. That is so
// when u has none: its numbers are in words, as a speech recogniser gives them.
func (j *job) mayUseFigures(u nlu.Utterance) bool {
	return j.uses(Dressing) && j.to.SpellsFigures() && !hasFigures(u.Text)
}

func hasFigures(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

// isFigures reports whether a text has figures and no word to translate.
func isFigures(s string) bool { return hasFigures(s) && !strings.ContainsFunc(s, unicode.IsLetter) }

// spelling returns the edits that spell out the figures in a translation of source, unless a glossary term has some.
func (j *job) spelling(source nlu.Utterance, translation string) []morph.Edit {
	if !hasFigures(translation) || !j.mayUseFigures(source) {
		return nil
	}
	if _, terms := j.glossary.find(source.Text); slices.ContainsFunc(terms, hasFigures) {
		return nil
	}
	return j.to.SpellFigures(translation)
}

// undress returns a translation of d with its literals back, and the case, ending and style of
// numbers of the source.
func (j *job) undress(d *dressed, u nlu.Utterance) (nlu.Utterance, bool) {
	edits := d.unmasking(u.Text)
	restored, ok := edited(u, edits)
	if restored.Text == d.original.Text {
		return restored, ok
	}
	j.addUndress(&edits, d, u)
	if u, ok = edited(u, edits); !ok {
		return u, false
	}
	if spelled, ok := edited(u, j.spelling(d.original, u.Text)); ok {
		return spelled, true
	}
	return u, true
}

// finalInitial matches the end of "five p. m.", whose dot ends no sentence.
var finalInitial = regexp.MustCompile(`\pL\. ?\pL\.$`)

func (j *job) addUndress(edits *editList, d *dressed, u nlu.Utterance) {
	source := strings.TrimSpace(d.original.Text)
	typed := map[string]string{}
	sourceWords := text.Words(source)
	for i, word := range sourceWords {
		if i > 0 || !text.StartsUpper(source) {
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
		isInitial := len(written) == 1 && i > 0
		switch {
		case isCopied && (!capitalizesNouns(j.To) || text.StartsUpper(wanted)) && (j.to.Class(word.Norm) == morph.Content || isInitial) && (i > 0 || !text.StartsUpper(source)):
		case i == 0 && text.StartsUpper(source):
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
	// Models that learnt from subtitles open short lines with a dash.
	if rest := strings.TrimLeft(u.Text, "-–— "); strings.TrimLeft(source, "-–—") == source && strings.HasSuffix(u.Text[:len(u.Text)-len(rest)], " ") {
		edits.add(0, len(u.Text)-len(rest), "")
	}
	if !endsWithMark(source) || finalInitial.MatchString(source) && !finalInitial.MatchString(u.Text) {
		edits.add(finalMarksAt(u), len(u.Text), "")
		edits.add(0, len(u.Text)-len(strings.TrimLeft(u.Text, "¿¡")), "")
	}
}
