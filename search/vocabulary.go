// A shelf holds the entries whose headwords open with the same letters, from every resource. It is
// tokenised and stemmed when a query first reaches it.

package search

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"calque/dict"
	"calque/text"
	"calque/text/morph"
	"calque/text/stem"
)

type vocabulary struct {
	language     *stem.Language
	resources    []Resource
	dictionaries int      // how many of the resources are; the others are lexicons
	shelves      sync.Map // by key; only those that have entries
	inflections  *stem.Inflections
	grammar      *morph.Language
}

type shelf struct {
	words   []*headword            // of one word
	phrases map[string][]*headword // by their stems, joined by spaces
	longest int                    // the most words in a phrase
}

// headword is a word or phrase with its translations in one resource, in the resource's order.
type headword struct {
	form
	resource int
	entries  []dict.Entry
}

// form is a word under the three spellings that are compared.
type form struct{ norm, bare, stem string }

func (v *vocabulary) formOf(norm string) form {
	return form{norm, text.Unaccent(norm), text.Unaccent(v.language.Stem(norm))}
}

func newVocabulary(language string, dictionaries, lexicons []Resource) *vocabulary {
	return &vocabulary{
		language: stem.For(language), inflections: stem.InflectionsOf(language), grammar: morph.For(language),
		resources: slices.Concat(dictionaries, lexicons), dictionaries: len(dictionaries),
	}
}

func (v *vocabulary) isMined(h *headword) bool { return h.resource >= v.dictionaries }

var emptyShelf shelf

func (v *vocabulary) shelf(norm string) *shelf {
	key := shelfKey(norm)
	if known, found := v.shelves.Load(key); found {
		return known.(*shelf)
	}
	s := &shelf{phrases: map[string][]*headword{}}
	forms := map[string]form{}
	for number, resource := range v.resources {
		known := map[string]*headword{}
		for line := range strings.Lines(resource.shelf(key)) {
			entry := resource.entry(line)
			words := text.Words(entry.Source)
			norm := text.Join(words)
			if known[norm] == nil {
				if _, stemmed := forms[norm]; !stemmed {
					forms[norm] = v.formOfAll(words)
				}
				known[norm] = &headword{form: forms[norm], resource: number}
				v.shelve(s, known[norm], words)
			}
			known[norm].entries = append(known[norm].entries, entry)
		}
	}
	if len(forms) == 0 {
		return &emptyShelf
	}
	// Two queries that get here at once make equal shelves.
	known, _ := v.shelves.LoadOrStore(strings.Clone(key), s)
	return known.(*shelf)
}

func (v *vocabulary) shelve(s *shelf, h *headword, words []text.Token) {
	if len(words) < 2 {
		s.words = append(s.words, h)
		return
	}
	s.phrases[h.stem], s.longest = append(s.phrases[h.stem], h), max(s.longest, len(words))
	// A phrase's last word may lose its vowel to the next: "à partir d'un fichier".
	last := words[len(words)-1].Norm
	if elided := strings.TrimRight(last, "aeio"); len(elided) == len(last)-1 && v.grammar.Elided(elided) {
		key := h.stem[:strings.LastIndexByte(h.stem, ' ')+1] + elided
		s.phrases[key] = append(s.phrases[key], h)
	}
}

func (v *vocabulary) formOfAll(words []text.Token) form {
	norm, stems := text.Join(words), make([]string, len(words))
	for n, word := range words {
		stems[n] = v.language.Stem(word.Norm)
	}
	return form{norm, text.Unaccent(norm), text.Unaccent(strings.Join(stems, " "))}
}

// neighbours yields the one-word headwords that could be forms of a word, or be one of the others.
func (v *vocabulary) neighbours(word form, others ...string) iter.Seq[*headword] {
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
