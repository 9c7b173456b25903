package port

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"calque/nlu"
	"calque/text/morph"
)

// edited returns u with the edits made and its spans moved. It fails if an edit leaves a span no
// words, or joins two.
func edited(u nlu.Utterance, edits []morph.Edit) (nlu.Utterance, bool) {
	if len(edits) == 0 {
		return u, true
	}
	u.Text, u.Spans = morph.Apply(u.Text, edits), nlu.CloneSpans(u.Spans)
	for span := range nlu.Walk(u.Spans) {
		span.Start, span.End = moved(span.Start, edits, true), moved(span.End, edits, false)
		if span.Start < span.End {
			verbatim := u.Verbatim(*span)
			span.End -= len(verbatim) - len(strings.TrimRightFunc(verbatim, unicode.IsSpace))
			span.Start += len(verbatim) - len(strings.TrimLeftFunc(verbatim, unicode.IsSpace))
		}
	}
	return u, u.Check() == nil
}

// moved returns where an edge of a span lies after the edits. Text inserted on the edge stays outside.
func moved(at int, edits []morph.Edit, isStart bool) int {
	shift := 0
	for _, edit := range edits {
		switch {
		case edit.End < at, edit.End == at && (isStart || edit.Start < at):
			shift += len(edit.Text) - (edit.End - edit.Start)
		case edit.Start >= at:
			return at + shift
		case isStart:
			return edit.Start + shift
		default:
			return edit.Start + shift + len(edit.Text)
		}
	}
	return at + shift
}

// editList gathers edits in any order. Of two that overlap, the first added wins.
type editList []morph.Edit

func (l *editList) add(start, end int, replacement string) bool {
	at, _ := slices.BinarySearchFunc(*l, start, func(e morph.Edit, start int) int { return e.Start - start })
	if at < len(*l) && ((*l)[at].Start < end || (*l)[at].Start == start) || at > 0 && (*l)[at-1].End > start {
		return false
	}
	*l = slices.Insert(*l, at, morph.Edit{Start: start, End: end, Text: replacement})
	return true
}

// cutsSpan reports whether a span starts or ends strictly inside a range.
func cutsSpan(u nlu.Utterance, start, end int) bool {
	for span := range nlu.Walk(u.Spans) {
		if start < span.Start && span.Start < end || start < span.End && span.End < end {
			return true
		}
	}
	return false
}

// leaves returns the spans that have no children, in order.
func leaves(spans []nlu.Span) (found []*nlu.Span) {
	for span := range nlu.Walk(spans) {
		if len(span.Children) == 0 {
			found = append(found, span)
		}
	}
	return found
}

// refilled returns u with other words in its nth leaf span, and the joints on both sides mended.
func refilled(u nlu.Utterance, leaf int, verbatim string, language *morph.Language) (nlu.Utterance, bool) {
	span := leaves(u.Spans)[leaf]
	u, ok := edited(u, []morph.Edit{{Start: span.Start, End: span.End, Text: verbatim}})
	if ok {
		u, ok = edited(u, language.Mend(u.Text, leaves(u.Spans)[leaf].End))
	}
	if ok {
		u, ok = edited(u, language.Mend(u.Text, leaves(u.Spans)[leaf].Start))
	}
	return u, ok
}

// Leaves returns the spans that have no children, in order.
func Leaves(spans []nlu.Span) []*nlu.Span { return leaves(spans) }

// Refill returns u with other words in its nth leaf span, and the joints on both sides mended.
// It fails if the spans would no longer form a tree.
func Refill(u nlu.Utterance, leaf int, verbatim string, language *morph.Language) (nlu.Utterance, bool) {
	return refilled(u, leaf, verbatim, language)
}

// withInitial returns s with its first character in another case.
func withInitial(s string, toCase func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(toCase(first)) + s[size:]
}
