// The features of a word describe it and its neighbours. None depends on case or punctuation.

package tagger

import (
	"regexp"
	"unicode/utf8"

	"calque/internal/feature"
	"calque/nlu"
	"calque/text"
)

// The families of feature.
const (
	bias feature.Key = iota + 1
	wordAt
	pairAt
	prefix
	suffix
	shapeAt
	knownValue
	matchesPattern
)

// sentence is an utterance as the model sees it.
type sentence struct {
	text     string
	words    []text.Token
	features [][]int32 // by word
	hits     []hit
}

// describe finds the features of each word. number gives a feature's number, or -1 to ignore it;
// it is told whether the feature is of the word alone.
func (t *Tagger) describe(s string, words []text.Token, number func(key feature.Key, own bool) int32) *sentence {
	const margin, usualFeatures = 2, 16
	out := &sentence{s, words, make([][]int32, len(words)), t.Lexicon.hits(words)}
	storage := make([]int32, usualFeatures*len(words))
	keys, shapes := make([]feature.Key, len(words)+2*margin), make([]feature.Key, len(words)+2*margin)
	for i, word := range words {
		keys[i+margin], shapes[i+margin] = wordAt.WithText(word.Norm), shape(word)
		out.features[i] = storage[i*usualFeatures : i*usualFeatures : (i+1)*usualFeatures]
	}
	add := func(i int, family, variant, value feature.Key) {
		own := family == prefix || family == suffix || family == knownValue || family == wordAt && variant == margin
		if id := number(family.With(variant).With(value), own); id >= 0 {
			out.features[i] = append(out.features[i], id)
		}
	}
	var buffer [32]rune
	for i, word := range words {
		window := keys[i : i+2*margin+1]
		add(i, bias, 0, 0)
		for at, key := range window {
			add(i, wordAt, feature.Key(at), key)
			if at > 0 {
				add(i, pairAt, feature.Key(at), window[at-1].With(key))
			}
		}
		add(i, shapeAt, 0, shapes[i+margin])
		add(i, shapeAt, 1, shapes[i+margin-1].With(shapes[i+margin]).With(shapes[i+margin+1]))
		letters := append(buffer[:0], []rune(word.Norm)...)
		for _, length := range []int{2, 3, 5} {
			if length <= len(letters) {
				add(i, prefix, 0, spelling(letters[:length]))
			}
		}
		if len(letters) >= 3 {
			add(i, suffix, 0, spelling(letters[len(letters)-3:]))
		}
	}
	for _, h := range out.hits {
		for i := h.first; i < h.end && h.trust >= fairTrust; i++ {
			add(int(i), knownValue, feature.Key(min(i-h.first, 1)+2*min(h.end-1-i, 1)), feature.Key(h.label))
		}
	}
	for id, regex := range t.compiledPatterns() {
		var matches []nlu.Span
		for _, match := range regex.FindAllStringIndex(s, -1) {
			matches = append(matches, nlu.Span{Start: match[0], End: match[1]})
		}
		for _, match := range nlu.WordSpans(matches, words) {
			for i := match.First; i < match.End; i++ {
				add(i, matchesPattern, 0, feature.Key(id))
			}
		}
	}
	return out
}

// compiledPatterns leaves out the patterns that Go's syntax lacks, such as look-arounds: they are
// only hints.
func (t *Tagger) compiledPatterns() []*regexp.Regexp {
	t.once.Do(func() {
		for _, pattern := range t.Patterns {
			if regex, err := regexp.Compile("(?i)" + pattern); err == nil {
				t.regexes = append(t.regexes, regex)
			}
		}
	})
	return t.regexes
}

// shape is a word's kind, with the length of a number or the script of an unspaced character.
func shape(word text.Token) feature.Key {
	detail := 0
	switch first, _ := utf8.DecodeRuneInString(word.Norm); {
	case word.Kind == text.Number:
		detail = min(len(word.Norm), 6)
	case word.Kind == text.Unspaced && first < 0x3400:
		detail = 1 + int(first-0x40)/0x60 // kana blocks are 0x60 wide, from U+3040
	}
	return feature.Key(word.Kind+1)<<16 | feature.Key(detail)
}

func spelling(letters []rune) (key feature.Key) {
	for _, letter := range letters {
		key = key.With(feature.Key(letter))
	}
	return key
}
