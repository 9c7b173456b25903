package lexicon

import (
	"slices"
	"strings"

	"calque/corpus"
	"calque/text"
	"calque/text/stem"
)

// index is one side laid end to end, with the places of each stem. A word here is an occurrence of
// a content word, and words are numbered through the whole side.
type index struct {
	*corpus.Side
	tokens    []int32 // the form of each token
	words     []word
	sentences []sentence // and one more, where the last ends
	places    [][]int32  // for each stem, its words in order
	forms     [][]int32  // for each stem, its content forms, commonest first
	counts    *Counts    // if they were given, until they are used
}

type word struct{ stem, token, sentence int32 }

// sentence says which sentence of which document this is, and gives its first token and word.
type sentence struct{ document, number, token, word int32 }

func newIndex(side *corpus.Side) *index {
	x := &index{Side: side, places: make([][]int32, len(side.Stems)), forms: make([][]int32, len(side.Stems))}
	contentStem := make([]int32, len(side.Forms))
	tokens, words := 0, 0
	for id := range side.Forms {
		form := &side.Forms[id]
		contentStem[id], tokens = -1, tokens+form.Count
		if form.IsContent() {
			contentStem[id], words = form.Stem, words+form.Count
			x.forms[form.Stem] = append(x.forms[form.Stem], int32(id))
		}
	}
	x.tokens, x.words = make([]int32, 0, tokens), make([]word, 0, words)
	free := make([]int32, words)
	for id, s := range side.Stems {
		x.places[id], free = free[:0:s.Count], free[s.Count:]
	}
	for document, t := range side.Texts {
		for number := range t.Sentences {
			x.sentences = append(x.sentences, sentence{int32(document), int32(number), int32(len(x.tokens)), int32(len(x.words))})
			for _, form := range t.Sentence(number) {
				if s := contentStem[form]; s >= 0 {
					x.places[s] = append(x.places[s], int32(len(x.words)))
					x.words = append(x.words, word{s, int32(len(x.tokens)), int32(len(x.sentences) - 1)})
				}
				x.tokens = append(x.tokens, form)
			}
		}
	}
	x.sentences = append(x.sentences, sentence{int32(len(side.Texts)), 0, int32(len(x.tokens)), int32(len(x.words))})
	return x
}

func (x *index) count(stem int32) int { return len(x.places[stem]) }

// form returns the form of a word.
func (x *index) form(w int32) int32 { return x.tokens[x.words[w].token] }

// neighbours returns the forms just before and after the phrase at a place, or -1 at a sentence's end.
func (x *index) neighbours(place int32, size int) [2]int32 {
	first, last, forms := x.words[place], x.words[int(place)+size-1], [2]int32{-1, -1}
	if first.token > x.sentences[first.sentence].token {
		forms[0] = x.tokens[first.token-1]
	}
	if last.token+1 < x.sentences[last.sentence+1].token {
		forms[1] = x.tokens[last.token+1]
	}
	return forms
}

// commonest returns at most limit stems that occur at least minimum times, commonest first.
func (x *index) commonest(minimum, limit int) []int32 {
	var stems []int32
	for id, places := range x.places {
		if len(places) >= minimum {
			stems = append(stems, int32(id))
		}
	}
	slices.SortStableFunc(stems, func(a, b int32) int { return x.count(b) - x.count(a) })
	return stems[:min(limit, len(stems))]
}

// rareBelow is the fewest occurrences that make a word's contexts worth comparing: 1 in a few pages,
// and 5 in millions of words.
func (x *index) rareBelow() int { return min(5, 1+int(sqrt(float32(len(x.words)))/300)) }

// unit is a content word of a term. Its stem and form are -1 if the side lacks them.
type unit struct {
	norm       string
	stem, form int32
}

// units returns the content words of a term.
func (x *index) units(term string) []unit {
	language := stem.For(x.Language)
	var units []unit
	for _, token := range text.Words(term) {
		if token.Kind != text.Word && token.Kind != text.Unspaced || language.IsStop(token.Norm) {
			continue
		}
		u := unit{token.Norm, -1, -1}
		if id, found := x.StemID(language.Stem(token.Norm)); found && x.count(id) > 0 {
			u.stem = id
		}
		if id, found := x.FormID(token.Norm); found {
			u.form = id
		}
		units = append(units, u)
	}
	return units
}

// unitOf returns a stem as its commonest form.
func (x *index) unitOf(stem int32) unit {
	form := x.forms[stem][0]
	return unit{x.Forms[form].Norm, stem, form}
}

// sample returns at most limit items, evenly spaced.
func sample[T any](items []T, limit int) []T {
	if len(items) <= limit {
		return items
	}
	chosen := make([]T, limit)
	for n := range chosen {
		chosen[n] = items[n*len(items)/limit]
	}
	return chosen
}

// placesOf returns the words at which a unit occurs: in its own form, or else in any.
func (x *index) placesOf(u unit) []int32 {
	const looked = 400
	if u.stem < 0 {
		return nil
	}
	for _, places := range [][]int32{sample(x.places[u.stem], looked), x.places[u.stem]} {
		if exact := slices.DeleteFunc(slices.Clone(places), func(w int32) bool { return x.form(w) != u.form }); len(exact) > 0 {
			return exact
		}
	}
	return x.places[u.stem]
}

// example returns the most readable sentence at one of the places: whole, of middling length, and
// made of words rather than figures.
func (x *index) example(places []int32) string {
	const looked, idealTokens, reach = 24, 20, 25
	best, lowest := word{}, 0
	for n, place := range sample(places, looked) {
		w := x.words[place]
		tokens := x.tokens[x.sentences[w.sentence].token:x.sentences[w.sentence+1].token]
		cost := max(len(tokens)-idealTokens, 2*(idealTokens-len(tokens)))
		for _, form := range tokens[:min(len(tokens), 2*reach)] {
			if !x.Forms[form].IsWord() {
				cost += 2
			}
		}
		if !x.Forms[tokens[0]].IsWord() || x.Forms[tokens[len(tokens)-1]].Kind != text.Punct {
			cost += 15
		}
		if n == 0 || cost < lowest {
			best, lowest = w, cost
		}
	}
	if len(places) == 0 {
		return ""
	}
	s := x.sentences[best.sentence]
	typed := x.SentenceText(int(s.document), int(s.number))
	if x.sentences[best.sentence+1].token-s.token > 2*reach {
		tokens, at := text.Tokenize(typed), int(best.token-s.token)
		if at+reach < len(tokens) {
			typed = typed[:tokens[at+reach-1].End] + " …"
		}
		if at > reach && at < len(tokens) {
			typed = "… " + typed[tokens[at-reach].Start:]
		}
	}
	return strings.Clone(oneLine(typed))
}
