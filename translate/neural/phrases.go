package neural

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"calque/text"
)

const maxPhrases = 32

// phrases tracks a hypothesis through the phrases that it is required to write.
type phrases struct {
	count     int
	spellings []spelling
	texts     []string // the target vocabulary
}

// spelling is one way to write a phrase, in one kind of place.
type spelling struct {
	phrase int
	tokens []int32
	place  place
}

type place uint8

const (
	anywhere place = iota
	atStart        // with a capital
	joined         // after an apostrophe, or in a script without spaces
)

// progress is how far a hypothesis has come through the required phrases.
type progress struct {
	done     uint32 // a bit for each phrase
	spelling int    // the one being written, if offset is not 0
	offset   int
	written  int  // tokens of phrases so far
	closing  bool // the last token ended a phrase
}

func newPhrases(required []string, v *vocabulary) phrases {
	p := phrases{count: min(len(required), maxPhrases), texts: v.texts}
	for i, phrase := range required[:p.count] {
		first, size := utf8.DecodeRuneInString(phrase)
		const elided = "l'"
		afterElision := v.encode(elided + phrase)
		for len(afterElision) > 0 && afterElision[0].End <= len(elided) {
			afterElision = afterElision[1:]
		}
		if len(afterElision) > 0 && afterElision[0].Start < len(elided) {
			afterElision = nil
		}
		for where, tokens := range [][]int32{
			anywhere: idsOf(v.encode(phrase)),
			atStart:  idsOf(v.encode(string(unicode.ToTitle(first)) + phrase[size:])),
			joined:   idsOf(afterElision),
		} {
			if len(tokens) > 0 {
				p.spellings = append(p.spellings, spelling{i, tokens, place(where)})
			}
		}
	}
	return p
}

func (p *phrases) complete(at progress) bool { return bits.OnesCount32(at.done) == p.count }

// wanted returns the tokens that may continue or start a phrase.
func (p *phrases) wanted(at progress) (tokens []int32) {
	if at.offset > 0 {
		return p.spellings[at.spelling].tokens[at.offset:][:1]
	}
	for _, s := range p.spellings {
		if at.done&(1<<s.phrase) == 0 && !slices.Contains(tokens, s.tokens[0]) {
			tokens = append(tokens, s.tokens[0])
		}
	}
	return tokens
}

// after returns the progress once token follows parent, or false if it would spoil a phrase's last word.
func (p *phrases) after(parent *node, token int32) (progress, bool) {
	at := parent.progress
	if first, _ := utf8.DecodeRuneInString(p.texts[token]); at.closing && unicode.In(first, unicode.L, unicode.N) && !text.IsUnspaced(first) {
		return at, false
	}
	if at.offset > 0 && p.spellings[at.spelling].tokens[at.offset] != token {
		at.written, at.offset = at.written-at.offset, 0
	}
	if at.closing = false; at.offset == 0 {
		at.spelling = slices.IndexFunc(p.spellings, func(s spelling) bool {
			return s.tokens[0] == token && at.done&(1<<s.phrase) == 0 && p.suits(s.place, parent)
		})
		if at.spelling < 0 {
			return at, true
		}
	}
	s := p.spellings[at.spelling]
	if at.offset, at.written = at.offset+1, at.written+1; at.offset == len(s.tokens) {
		at.done, at.offset, at.closing = at.done|1<<s.phrase, 0, true
	}
	return at, true
}

func (p *phrases) suits(where place, previous *node) bool {
	switch where {
	case atStart:
		return previous.position == 0
	case joined:
		last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(p.texts[previous.token], wordStart))
		return text.IsApostrophe(last) || text.IsUnspaced(last)
	}
	return true
}
