// A translator that does not know a word copies it. A lexicon then offers a second candidate with
// the word translated, just ahead of the first, and leaves the last say to whoever ranks them.
// Most copies are right, so a word is left alone if anything speaks for it: a capital, a copied
// neighbour (a title or a name), or its being a word of the target language in the lexicon.

package translate

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"calque/dict"
	"calque/text"
	"calque/text/morph"
)

// copyCost is the score that a candidate loses by holding a word that the lexicon translates.
const copyCost = 0.05

type withLexicon struct {
	Translator
	to           *morph.Language
	translations map[string]string // the best, by normalised source word
	id           string
}

// WithLexicon returns t with a lexicon for the words that it leaves untranslated.
func WithLexicon(t Translator, lexicon []dict.Entry, to string) Translator {
	if len(lexicon) == 0 {
		return t
	}
	translations := map[string]string{}
	for _, entry := range slices.Backward(lexicon) {
		if key := text.Key(entry.Source); utf8.RuneCountInString(key) > 2 && !strings.Contains(key, " ") && text.Key(entry.Target) != "" {
			translations[key] = entry.Target
		}
	}
	for _, entry := range lexicon {
		delete(translations, text.Key(entry.Target))
	}
	return withLexicon{t, morph.For(to), translations, t.ID() + " with lexicon " + digest(translations)}
}

func (l withLexicon) ID() string { return l.id }

func (l withLexicon) Translate(ctx context.Context, requests []Request, deliver func(int, []Candidate)) error {
	return l.Translator.Translate(ctx, requests, func(i int, candidates []Candidate) {
		request := requests[i]
		if request.Given != nil {
			deliver(i, candidates)
			return
		}
		var all []Candidate
		for _, c := range candidates {
			if mended, ok := l.mend(request, c); ok {
				if !slices.ContainsFunc(candidates, func(other Candidate) bool { return other.Text == mended.Text }) {
					all = append(all, mended)
				}
				c.LogProb -= copyCost * float32(max(c.Length, 1))
			}
			all = append(all, c)
		}
		slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Compare(b.Score(), a.Score()) })
		deliver(i, all[:min(len(all), max(request.NBest, 1))])
	})
}

// mend returns a candidate with its copied words translated, if it has any.
func (l withLexicon) mend(request Request, c Candidate) (Candidate, bool) {
	sources, targets := text.Tokenize(request.Text), text.Tokenize(c.Text)
	copiedFrom := func(t int) int {
		if t < 0 || t >= len(targets) || targets[t].Kind != text.Word {
			return -1
		}
		return slices.IndexFunc(sources, func(source text.Token) bool { return source.Norm == targets[t].Norm })
	}
	var edits []morph.Edit
	for t, target := range targets {
		translation := l.translations[target.Norm]
		if translation == "" || copiedFrom(t) < 0 || copiedFrom(t-1) >= 0 || copiedFrom(t+1) >= 0 || l.to.Class(target.Norm) != morph.Content {
			continue
		}
		if !startsUpper(request.Text[sources[copiedFrom(t)].Start:]) {
			if first, size := utf8.DecodeRuneInString(translation); t == 0 && startsUpper(c.Text) {
				translation = string(unicode.ToTitle(first)) + translation[size:]
			}
			edits = append(edits, morph.Edit{Start: target.Start, End: target.End, Text: translation})
		}
	}
	for _, edit := range slices.Backward(edits) {
		c = c.edited([]morph.Edit{edit}, len(sources))
		c = c.edited(l.to.Mend(c.Text, edit.Start), len(sources))
	}
	return c, edits != nil && Holds(c.Text, request.Required)
}

func startsUpper(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first)
}

// edited returns c with the edits made. A new token has the attention of the one that it replaces.
func (c Candidate) edited(edits []morph.Edit, sourceTokens int) Candidate {
	before, rows := text.Tokenize(c.Text), c.Attention
	c.Text, c.Attention = morph.Apply(c.Text, edits), nil
	if len(rows) == 0 {
		return c
	}
	for _, token := range text.Tokenize(c.Text) {
		at := token.Start
		for _, edit := range edits {
			if at >= edit.Start+len(edit.Text) {
				at += edit.End - edit.Start - len(edit.Text)
			} else {
				at = min(at, edit.Start)
			}
		}
		row, _ := slices.BinarySearchFunc(before, at, func(old text.Token, at int) int { return cmp.Compare(old.End, at+1) })
		row = min(row, len(before)-1)
		c.Attention = append(c.Attention, rows[row*sourceTokens:(row+1)*sourceTokens]...)
	}
	return c
}
