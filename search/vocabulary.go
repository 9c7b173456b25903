// Dictionaries list one form of a word, and queries use another. Entries are shelved by the first
// three letters of their headword, and a shelf is tokenised and stemmed when a query first reaches
// it, so that a single query does not pay for a whole dictionary.

package search

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"calque/dict"
	"calque/internal/parallel"
	"calque/search/index"
	"calque/text"
	"calque/text/stem"
)

// Resource is a dictionary or lexicon from the queries' language to the documents'.
type Resource struct {
	Name    string // for explanations
	Entries []dict.Entry
}

// ReadResources reads dictionaries or lexicons, each under its file's name.
func ReadResources(paths []string, from, to string) ([]Resource, error) {
	resources, failures := make([]Resource, len(paths)), make([]error, len(paths))
	parallel.For(len(paths), func(_, n int) {
		resources[n].Name = filepath.Base(paths[n])
		resources[n].Entries, failures[n] = dict.ReadBetween(paths[n], from, to)
	})
	return resources, cmp.Or(failures...)
}

// directionSample is how many entries are enough to tell which way round a file is.
const directionSample = 2000

func (r Resource) checkDirection(x *index.Index) error {
	var sample []dict.Entry
	for n := 0; n < len(r.Entries); n += 1 + len(r.Entries)/directionSample {
		sample = append(sample, r.Entries[n])
	}
	analyzer := index.NewAnalyzer(x.Language())
	return dict.CheckDirection(sample, nil, func(word string) bool {
		// Stemming would make a word of the index out of many a foreign one.
		terms := analyzer.Terms(word)
		return len(terms) == 1 && (terms[0] == word || index.Unaccent(word) == word) && x.Lookup(terms[0]).Documents > 0
	})
}

type vocabulary struct {
	language     *stem.Language
	resources    []Resource
	dictionaries int // how many of the resources are; the others are lexicons
	shelves      map[string]*shelf
	inflections  *inflections
}

type shelf struct {
	once    sync.Once
	entries []entryNumber
	words   []*headword            // of one word
	phrases map[string][]*headword // by their stems, joined by spaces
	longest int                    // the most words in a phrase
}

type entryNumber struct{ resource, entry int32 }

// headword is a word or phrase with its translations in one resource, in the resource's order.
type headword struct {
	form
	resource int
	entries  []*dict.Entry
}

// form is a word under the three spellings that are compared.
type form struct{ norm, bare, stem string }

func (v *vocabulary) formOf(norm string) form {
	return form{norm, index.Unaccent(norm), index.Unaccent(v.language.Stem(norm))}
}

func newVocabulary(language string, dictionaries, lexicons []Resource) *vocabulary {
	v := &vocabulary{language: stem.For(language), dictionaries: len(dictionaries), shelves: map[string]*shelf{}}
	v.resources = append(append(v.resources, dictionaries...), lexicons...)
	v.inflections = inflectionsOf(language)
	for r, resource := range v.resources {
		var current *shelf
		for n, entry := range resource.Entries {
			if n == 0 || entry.Source != resource.Entries[n-1].Source {
				key := shelfKey(firstWord(entry.Source))
				if current = v.shelves[key]; current == nil {
					current = new(shelf)
					v.shelves[key] = current
				}
			}
			current.entries = append(current.entries, entryNumber{int32(r), int32(n)})
		}
	}
	return v
}

// firstWord returns the normalised first word of a term, or enough of it for shelfKey.
func firstWord(term string) string {
	if len(term) >= shelfLetters && strings.Trim(term[:shelfLetters], "abcdefghijklmnopqrstuvwxyz") == "" {
		return term[:shelfLetters]
	}
	if words := text.Words(term); len(words) > 0 {
		return words[0].Norm
	}
	return ""
}

const shelfLetters = 3

func shelfKey(norm string) string {
	bare, end := index.Unaccent(norm), 0
	for range shelfLetters {
		_, size := utf8.DecodeRuneInString(bare[end:])
		end += size
	}
	return bare[:end]
}

func (v *vocabulary) isEmpty() bool { return len(v.shelves) == 0 }

func (v *vocabulary) isMined(h *headword) bool { return h.resource >= v.dictionaries }

var emptyShelf shelf

func (v *vocabulary) shelf(norm string) *shelf {
	s := v.shelves[shelfKey(norm)]
	if s == nil {
		return &emptyShelf
	}
	s.once.Do(func() { v.arrange(s) })
	return s
}

func (v *vocabulary) arrange(s *shelf) {
	type identity struct {
		resource int32
		norm     string
	}
	known := map[identity]*headword{}
	s.phrases = map[string][]*headword{}
	for _, number := range s.entries {
		entry := &v.resources[number.resource].Entries[number.entry]
		words := text.Words(entry.Source)
		id := identity{number.resource, text.Join(words)}
		h := known[id]
		if h == nil {
			h = &headword{resource: int(number.resource)}
			known[id] = h
			if len(words) == 1 {
				h.form, s.words = v.formOf(id.norm), append(s.words, h)
			} else {
				stems := make([]string, len(words))
				for n, word := range words {
					stems[n] = v.formOf(word.Norm).stem
				}
				h.form = form{id.norm, index.Unaccent(id.norm), strings.Join(stems, " ")}
				s.phrases[h.stem], s.longest = append(s.phrases[h.stem], h), max(s.longest, len(words))
			}
		}
		h.entries = append(h.entries, entry)
	}
}

// neighbours yields the one-word headwords that could be forms of a word, or be one of the others.
func (v *vocabulary) neighbours(word form, others ...string) func(func(*headword) bool) {
	return func(yield func(*headword) bool) {
		shelves := []*shelf{v.shelf(word.norm)}
		for _, other := range append(others, word.stem) {
			if s := v.shelf(other); !slices.Contains(shelves, s) {
				shelves = append(shelves, s)
			}
		}
		for _, s := range shelves {
			for _, h := range s.words {
				if !yield(h) {
					return
				}
			}
		}
	}
}

// longestPhrase returns the entries of the longest phrase that opens words, and its length.
func (v *vocabulary) longestPhrase(words []form) (best []*headword, length int) {
	s, key := v.shelf(words[0].norm), words[0].stem
	for n := 1; n < min(len(words), s.longest); n++ {
		key += " " + words[n].stem
		if found := s.phrases[key]; found != nil {
			best, length = found, n+1
		}
	}
	return best, length
}
