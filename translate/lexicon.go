// A translator that does not know a word copies it, and a lexicon then offers more candidates, with
// the word translated. Most copies are right, so a word is left alone if anything speaks for it: a
// capital, a copied neighbour (a title or a name), or its being a word of the target language.
//
// A translator that can score given text judges each offer in its context, and the lexicon is only
// a prior: it overturns a copy that the model was unsure of, and no other. With any other
// translator, the lexicon's best goes just ahead of the copy.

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

const (
	// prior is how much less likely than the copy, in nats, an offer may be and still go ahead of it.
	prior = 4
	// lead is the most by which an offer's score is ahead of the copy's.
	lead = 0.05
	// offersOfWord is how many of a word's translations are judged.
	offersOfWord = 3
)

type withLexicon struct {
	Translator
	to           *morph.Language
	translations map[string][]string // the best first, by normalised source word
	id           string
}

// WithLexicon returns t with a lexicon for the words that it leaves untranslated.
func WithLexicon(t Translator, lexicon []dict.Entry, to string) Translator {
	if len(lexicon) == 0 {
		return t
	}
	isTarget := map[string]bool{"": true}
	for _, entry := range lexicon {
		isTarget[text.Key(entry.Target)] = true
	}
	translations := map[string][]string{}
	for _, entry := range lexicon {
		// Dictionaries list "minute", and "minutes" is as French as it is.
		key := text.Key(entry.Source)
		if isTarget[key] || isTarget[strings.TrimSuffix(key, "s")] || utf8.RuneCountInString(key) < 3 || text.Key(entry.Target) == "" {
			continue
		}
		if known := translations[key]; len(known) < offersOfWord && !slices.Contains(known, entry.Target) {
			translations[key] = append(known, entry.Target)
		}
	}
	return withLexicon{t, morph.For(to), translations, t.ID() + " with lexicon " + digest(translations)}
}

func (l withLexicon) ID() string { return l.id }

func (l withLexicon) Translate(ctx context.Context, requests []Request, deliver func(int, []Candidate)) error {
	deliverBest := func(i int, candidates []Candidate) {
		slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Score(), a.Score()) })
		var best []Candidate
		for _, c := range candidates {
			if len(best) < max(requests[i].NBest, 1) && !slices.ContainsFunc(best, c.hasTextOf) {
				best = append(best, c)
			}
		}
		deliver(i, best)
	}
	type waiting struct {
		index      int
		candidates []Candidate
	}
	var held []waiting
	var judging []Request
	err := l.Translator.Translate(ctx, requests, func(i int, candidates []Candidate) {
		switch offers := l.offers(requests[i], candidates); {
		case offers == nil:
			deliver(i, candidates)
		case l.Abilities().Scoring:
			request := Request{Text: requests[i].Text, Attention: requests[i].Attention}
			for _, offer := range offers {
				request.Given = append(request.Given, offer.Text)
			}
			held, judging = append(held, waiting{i, candidates}), append(judging, request)
		default:
			offers[0].LogProb = min(offers[0].LogProb+lead*float32(offers[0].Length), 0)
			deliverBest(i, slices.Concat(offers[:1], candidates))
		}
	})
	if err != nil || judging == nil {
		return err
	}
	return l.Translator.Translate(ctx, judging, func(k int, judged []Candidate) {
		candidates := slices.Clone(held[k].candidates)
		copied := candidates[0]
		for _, offer := range judged {
			// The gain is capped, so that an offer says no more than the copy of how sure the model is.
			if gain := offer.LogProb + prior - copied.LogProb; gain > 0 {
				offer.LogProb = min(copied.Score()+lead*min(gain/prior, 1), 0) * float32(offer.Length)
				candidates = slices.Insert(candidates, 0, offer)
			}
		}
		deliverBest(held[k].index, candidates)
	})
}

// offers returns the best candidate with its copied words translated, in each way.
func (l withLexicon) offers(request Request, candidates []Candidate) (offers []Candidate) {
	if request.Given != nil || len(candidates) == 0 {
		return nil
	}
	for rank := range offersOfWord {
		offer, ok := l.mend(request, candidates[0], rank)
		if !ok {
			break
		}
		if !slices.ContainsFunc(offers, offer.hasTextOf) {
			offers = append(offers, offer)
		}
	}
	return offers
}

// mend returns a candidate with its copied words translated by their entries of one rank, or their last.
func (l withLexicon) mend(request Request, c Candidate, rank int) (Candidate, bool) {
	sources, targets := text.Tokenize(request.Text), text.Tokenize(c.Text)
	copiedFrom := func(t int) int {
		if t < 0 || t >= len(targets) || targets[t].Kind != text.Word {
			return -1
		}
		return slices.IndexFunc(sources, func(source text.Token) bool { return source.Norm == targets[t].Norm })
	}
	var edits []morph.Edit
	for t, target := range targets {
		known := l.translations[target.Norm]
		if known == nil || copiedFrom(t) < 0 || copiedFrom(t-1) >= 0 || copiedFrom(t+1) >= 0 || l.to.Class(target.Norm) != morph.Content {
			continue
		}
		if !text.StartsUpper(request.Text[sources[copiedFrom(t)].Start:]) {
			translation := known[min(rank, len(known)-1)]
			if first, size := utf8.DecodeRuneInString(translation); t == 0 && text.StartsUpper(c.Text) {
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

func (c Candidate) hasTextOf(other Candidate) bool { return c.Text == other.Text }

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
