// A derivation becomes text by the habits of the target side of the bitext: marks touch the words that
// they mostly touched there. Capitals that open a sentence follow the source.

package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"calque/text"
	"calque/text/morph"
)

// outputWord is a word of a translation.
type outputWord struct {
	text       string
	step       *hypothesis
	index      int // within the step's option
	start, end int // in the finished text
}

func (m *model) spell(o *option, index int) string {
	if o.pieces != nil {
		return o.pieces[index].text
	}
	return m.target.Text(o.words[0][index])
}

// isLinked reports whether a word of the option translates a unit of its stretch.
func (o *option) isLinked(word, unit int) bool { return o.links == nil || o.links[word]>>unit&1 == 1 }

func (m *model) outputWords(s *sentence, result derivation) (words []outputWord) {
	for _, h := range result.steps {
		for index := range h.option.words[0] {
			word := m.spell(h.option, index)
			if word == number {
				u := s.units[int(h.start)+slices.IndexFunc(s.units[h.start:h.end], isAnyNumber)]
				word = s.text[u.Start:u.End]
			}
			words = append(words, outputWord{text: word, step: h, index: index})
		}
	}
	return words
}

// write returns the text of the words, and sets where each is in it.
func (m *model) write(s *sentence, words []outputWord) string {
	firstLetter := strings.IndexFunc(s.text, unicode.IsLetter)
	isCased := firstLetter >= 0 && !unicode.IsLower([]rune(s.text[firstLetter:min(len(s.text), firstLetter+utf8.UTFMax)])[0])
	var out strings.Builder
	opens, inQuotes := isCased, false
	for n := range words {
		w := &words[n]
		if n > 0 && !m.touches(s, &words[n-1], w, inQuotes) {
			out.WriteByte(' ')
		}
		first, size := utf8.DecodeRuneInString(w.text)
		// An address or a name such as iPhone keeps its case.
		if opens && unicode.IsLower(first) && w.text == strings.ToLower(w.text) && !strings.ContainsAny(w.text, "@.") {
			w.text = string(unicode.ToTitle(first)) + w.text[size:]
		}
		if unicode.IsLetter(first) || unicode.IsDigit(first) {
			opens = false
		} else if next := int(w.step.end); endsSentence(w.text) && w.index == len(w.step.option.words[0])-1 && next < len(s.units) {
			opens = text.StartsUpper(s.text[s.units[next].Start:])
		}
		w.start, inQuotes = out.Len(), inQuotes != (w.text == `"`)
		out.WriteString(w.text)
		w.end = out.Len()
	}
	return m.mend(out.String(), words)
}

// touches reports whether two words are written with no space between them.
func (m *model) touches(s *sentence, a, b *outputWord, inQuotes bool) bool {
	if o := b.step.option; b.index > 0 && o.pieces != nil && o.links == nil {
		return o.pieces[b.index].touches
	}
	last, _ := utf8.DecodeLastRuneInString(a.text)
	first, size := utf8.DecodeRuneInString(b.text)
	// What was copied from the source keeps its spacing where a mark is inside a word: p.m., and/or, #1.
	if at := int(b.step.start); b.index == 0 && a.step.end == b.step.start && s.units[at-1].End == s.units[at].Start &&
		strings.EqualFold(a.text, s.text[s.units[at-1].Start:s.units[at-1].End]) && strings.EqualFold(b.text, s.text[s.units[at].Start:s.units[at].End]) {
		_, isKnown := m.Touching[b.text]
		if !isMark(s.units[at]) || !isKnown || at+1 < len(s.units) && s.units[at].End == s.units[at+1].Start && !isMark(s.units[at+1]) {
			return true
		}
	}
	switch {
	case text.IsUnspaced(last) || text.IsUnspaced(first):
		return true
	case a.text == `"` && inQuotes, b.text == `"` && inQuotes:
		return true
	case last == '\'' && len(a.text) > 1, (first == '\'' || first == '-') && len(b.text) > size:
		return true
	}
	return a.text != `"` && m.Touching[a.text][1] || b.text != `"` && m.Touching[b.text][0]
}

// mend repairs elision and agreement before each word that the table did not place, since the
// language models may never have seen it. Between two of the table's phrases, it looks only after a
// word that can be elided.
func (m *model) mend(written string, words []outputWord) string {
	const context = 3 // words on each side of a joint
	for n, w := range slices.Backward(words) {
		o := w.step.option
		if n == 0 || w.index > 0 && (o.pieces == nil || o.links == nil || o.links[w.index-1] != 0) ||
			o.pieces == nil && !m.to.Elided(withoutLastLetter(words[n-1].text)) {
			continue
		}
		from := words[max(0, n-context)].start
		edits := m.to.Mend(written[from:words[min(n+context, len(words))-1].end], w.start-from)
		if len(edits) != 1 {
			continue
		}
		edit := morph.Edit{Start: from + edits[0].Start, End: from + edits[0].End, Text: edits[0].Text}
		if edit.Start != words[n-1].start || edit.End > w.start {
			continue
		}
		written = morph.Apply(written, []morph.Edit{edit})
		words[n-1].end = edit.Start + len(strings.TrimSpace(edit.Text))
		for later, shift := n, len(edit.Text)-(edit.End-edit.Start); later < len(words); later++ {
			words[later].start, words[later].end = words[later].start+shift, words[later].end+shift
		}
	}
	return written
}

func withoutLastLetter(word string) string {
	_, size := utf8.DecodeLastRuneInString(word)
	return strings.ToLower(word[:len(word)-size])
}

// attention turns the links of a translation's words into a matrix over tokens, as in
// translate.Candidate. A word with no link leans a little on its whole phrase.
func attention(s *sentence, written string, words []outputWord) []float32 {
	const unlinkedShare = 0.3
	sources, targets := text.Tokenize(s.text), text.Tokenize(written)
	matrix := make([]float32, len(targets)*len(sources))
	var origins []int
	for j, token := range targets {
		for len(words) > 1 && words[0].end <= token.Start {
			words = words[1:]
		}
		h, index, share := words[0].step, words[0].index, float32(1)
		if links := h.option.links; index > 0 && links != nil && links[index] == 0 && words[0].text[0] == '-' {
			index-- // the end of rendez-vous comes from where its start does
		}
		isUnlinked := h.option.links != nil && h.option.links[index] == 0
		if origins = origins[:0]; isUnlinked {
			share = unlinkedShare
		}
		for at, u := range s.units[h.start:h.end] {
			first, _ := slices.BinarySearchFunc(sources, u.Start, func(t text.Token, start int) int { return t.Start - start })
			for i := first; i < len(sources) && sources[i].End <= u.End && (isUnlinked || h.option.isLinked(index, at)); i++ {
				origins = append(origins, i)
			}
		}
		if same := slices.IndexFunc(origins, func(i int) bool { return sources[i].Norm == token.Norm }); same >= 0 {
			origins = append(origins[:0], origins[same])
		} else if isWord := func(i int) bool { return sources[i].Kind != text.Punct }; slices.ContainsFunc(origins, isWord) {
			origins = slices.DeleteFunc(origins, func(i int) bool { return !isWord(i) })
		}
		for _, i := range origins {
			matrix[j*len(sources)+i] = share / float32(len(origins))
		}
	}
	return matrix
}
