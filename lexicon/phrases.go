// A phrase is two to four content words of one sentence, with nothing between them but hyphens,
// prepositions and articles: base station, qualité de service, mise à jour. Which words those are
// comes from the language's data. Where it has none, any stop word will do.

package lexicon

import (
	"slices"
	"strings"
	"unicode/utf8"

	"calque/text"
	"calque/text/morph"
)

const longestPhrase = 4

// phrase is the stems of a phrase's content words, then -1.
type phrase [longestPhrase]int32

var noPhrase = phrase{-1, -1, -1, -1}

func (p phrase) stems() []int32 {
	if end := slices.Index(p[:], -1); end >= 0 {
		return p[:end]
	}
	return p[:]
}

// syntax is an index that knows where phrases can be.
type syntax struct {
	*index
	classes    []morph.Class // by form
	hasClasses bool
	joins      []bool // by word, whether a phrase can go on to the next
}

func newSyntax(x *index) *syntax {
	s := &syntax{index: x, classes: make([]morph.Class, len(x.Forms)), joins: make([]bool, len(x.words))}
	language := morph.For(x.Language)
	for id := range x.Forms {
		if x.Forms[id].IsWord() {
			s.classes[id] = language.Class(x.Forms[id].Norm)
			s.hasClasses = s.hasClasses || s.classes[id] != morph.Content
		}
	}
	links := make([]bool, len(x.Forms))
	for id, class := range s.classes {
		form := &x.Forms[id]
		links[id] = isJoiner(form.Norm) || form.Stop && (!s.hasClasses || class == morph.Preposition || class == morph.Article)
	}
	for w := range len(x.words) - 1 {
		here, next := x.words[w], x.words[w+1]
		s.joins[w] = here.sentence == next.sentence && next.token-here.token <= 4 &&
			!slices.ContainsFunc(x.tokens[here.token+1:next.token], func(form int32) bool { return !links[form] })
	}
	return s
}

func isHyphen(norm string) bool { return norm == "-" || norm == "‐" }

func isJoiner(norm string) bool { return isHyphen(norm) || norm == "'" }

// phraseAt returns the phrase of some words from the first on, if they make one. So does one word.
func (s *syntax) phraseAt(first int32, size int) (p phrase, ok bool) {
	if p = noPhrase; first < 0 || int(first)+size > len(s.words) {
		return p, false
	}
	for n := range size {
		if n > 0 && !s.joins[int(first)+n-1] {
			return p, false
		}
		p[n] = s.words[int(first)+n].stem
	}
	return p, true
}

// find returns the words at which a phrase starts.
func (s *syntax) find(p phrase) []int32 {
	stems := p.stems()
	rarest := slices.Index(stems, slices.MinFunc(stems, func(a, b int32) int { return s.count(a) - s.count(b) }))
	var places []int32
	for _, place := range s.places[stems[rarest]] {
		if found, ok := s.phraseAt(place-int32(rarest), len(stems)); ok && found == p {
			places = append(places, place-int32(rarest))
		}
	}
	return places
}

// phraseOf returns the phrase that some units make, if the side has them all.
func phraseOf(units []unit) (p phrase, ok bool) {
	if p = noPhrase; len(units) == 0 || len(units) > longestPhrase {
		return p, false
	}
	for n, u := range units {
		p[n] = u.stem
	}
	return p, len(p.stems()) == len(units)
}

// span returns the tokens from a word to the end of a phrase of some size.
func (x *index) span(first int32, size int) []int32 {
	return x.tokens[x.words[first].token : x.words[int(first)+size-1].token+1]
}

// linkers counts the stop words in a phrase at a place.
func (x *index) linkers(first int32, size int) (count int) {
	for _, form := range x.span(first, size) {
		if x.Forms[form].Stop {
			count++
		}
	}
	return count
}

// wording is one way in which a phrase is written.
type wording struct {
	text   string
	places []int32
}

// wordings returns the ways in which a phrase is written at some places, commonest first. Each word
// is in its usual case, so that headings do not count.
func (x *index) wordings(places []int32, size int) []wording {
	var all []wording
	for _, place := range sample(places, 200) {
		var typed strings.Builder
		tight := true
		for _, id := range x.span(place, size) {
			form := &x.Forms[id]
			wasTight := tight
			if tight = isJoiner(form.Norm) || form.Kind == text.Unspaced; !tight && !wasTight {
				typed.WriteByte(' ')
			}
			typed.WriteString(form.Typed)
		}
		at := slices.IndexFunc(all, func(w wording) bool { return w.text == typed.String() })
		if at < 0 {
			at, all = len(all), append(all, wording{text: typed.String()})
		}
		all[at].places = append(all[at].places, place)
	}
	slices.SortStableFunc(all, func(a, b wording) int { return len(b.places) - len(a.places) })
	return all
}

// nesting is the greatest share of a phrase's places at which the same word extends it. A phrase
// that is always part of a longer one is no term.
func (s *syntax) nesting(places []int32, size int) float32 {
	places = sample(places, 50)
	var extensions []int32
	for _, first := range places {
		if first > 0 && s.joins[first-1] {
			extensions = append(extensions, 2*s.words[first-1].stem)
		}
		if last := int(first) + size - 1; s.joins[last] {
			extensions = append(extensions, 2*s.words[last+1].stem+1)
		}
	}
	slices.Sort(extensions)
	longest, run := 0, 0
	for n := 1; n < len(extensions); n++ {
		if run++; extensions[n] != extensions[n-1] {
			run = 0
		}
		longest = max(longest, run)
	}
	return float32(longest) / float32(max(1, len(places)-1))
}

// expression returns the commonest way in which a stem is written together with one neighbour, and
// the share of its places that have it. The neighbour is a content word, or an uncommon preposition
// before it, as in sans fil.
func (s *syntax) expression(stem int32) (whole wording, share float32) {
	const fewest, uncommon = 5, 400
	type extension struct{ before, after, preposition int32 }
	places, groups := sample(s.places[stem], 60), map[extension][]int32{}
	var best extension
	add := func(e extension, place int32) {
		if groups[e] = append(groups[e], place); len(groups[e]) > len(groups[best]) {
			best = e
		}
	}
	for _, place := range places {
		if place > 0 && s.joins[place-1] {
			add(extension{before: s.words[place-1].stem + 1}, place-1)
		}
		if s.joins[place] {
			add(extension{after: s.words[place+1].stem + 1}, place)
		}
		if at := s.words[place].token; at > 0 {
			if form := s.tokens[at-1]; s.classes[form] == morph.Preposition && s.Forms[form].Count*uncommon < len(s.tokens) {
				add(extension{preposition: form + 1}, place)
			}
		}
	}
	if len(groups[best]) < fewest {
		return wording{}, 0
	}
	if best.preposition > 0 {
		whole = s.wordings(groups[best], 1)[0]
		whole.text = s.Forms[best.preposition-1].Typed + " " + whole.text
	} else {
		whole = s.wordings(groups[best], 2)[0]
	}
	return whole, float32(len(groups[best])) / float32(len(places))
}

// cohesion is how much of its words' use a phrase accounts for: Dice's coefficient.
func (s *syntax) cohesion(p phrase, count int) float32 {
	total := 0
	for _, stem := range p.stems() {
		total += s.count(stem)
	}
	return float32(count*len(p.stems())) / float32(total)
}

func letters(s string) int { return utf8.RuneCountInString(s) }
