// Package stem knows each language's Snowball stemmer and stop words. A language without them is
// still served: its words are their own stems, and none is a stop word.
package stem

import (
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"

	"calque/text"
)

// Language is safe for concurrent use.
type Language struct {
	stemmer func(*snowballstem.Env) bool
	stops   func() map[string]bool
}

var plain = define(nil, nil, "")

// For returns the language of a BCP 47 tag.
func For(tag string) *Language {
	if language, known := languages[text.BaseLanguage(tag)]; known {
		return language
	}
	return plain
}

// define takes a stop list in Snowball's layout, where | or # opens a comment. elided are the
// pieces that an apostrophe leaves, which the lists lack or hold joined to their word. nouns are
// taken off the list, which has them as forms of an auxiliary verb.
func define(stemmer func(*snowballstem.Env) bool, stopList []byte, elided string, nouns ...string) *Language {
	return &Language{stemmer, sync.OnceValue(func() map[string]bool {
		stops := map[string]bool{}
		for line := range strings.Lines(elided + "\n" + string(stopList)) {
			if comment := strings.IndexAny(line, "|#"); comment >= 0 {
				line = line[:comment]
			}
			for word := range strings.FieldsSeq(line) {
				stops[text.Normalize(word)] = true
			}
		}
		for _, noun := range nouns {
			delete(stops, noun)
		}
		return stops
	})}
}

// Stem returns the stem of a word, given as text.Normalize gives it. It costs about a microsecond,
// so keep the stems of a large text's distinct words.
func (l *Language) Stem(word string) string {
	if l.stemmer == nil {
		return word
	}
	env := snowballstem.NewEnv(word)
	l.stemmer(env)
	if stem := env.Current(); stem != "" {
		return stem
	}
	return word
}

// IsStop reports whether a normalised word is a function word.
func (l *Language) IsStop(word string) bool { return l.stops()[word] }

// HasStops reports whether the language has a list of stop words.
func (l *Language) HasStops() bool { return len(l.stops()) > 0 }
