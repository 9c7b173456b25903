package corpus

import (
	"slices"
	"strings"
	"sync"

	"calque/dict"
	"calque/internal/parallel"
	"calque/text"
	"calque/text/stem"
)

// Dictionary is a bilingual dictionary between stems, so that its lemmas match inflected text.
type Dictionary struct {
	From, To string
	// Entries is all that the dictionary was made from, phrases and stop words included.
	Entries []dict.Entry
	// Pairs has the distinct stems of the entries that have one content word a side, in their order.
	Pairs []StemPair
}

// StemPair is a source stem and a target stem that translates it.
type StemPair struct{ Source, Target string }

// NewDictionary stems entries whose first column is in the language from.
func NewDictionary(entries []dict.Entry, from, to string) *Dictionary {
	source, target := stem.For(from), stem.For(to)
	pairs := make([]StemPair, len(entries))
	parallel.Blocks(len(entries), 1024, func(_, first, end int) {
		for n := first; n < end; n++ {
			pairs[n] = StemPair{source.Stem(LoneWord(source, entries[n].Source)), target.Stem(LoneWord(target, entries[n].Target))}
		}
	})
	return &Dictionary{from, to, entries, distinct(slices.DeleteFunc(pairs, func(p StemPair) bool {
		return p.Source == "" || p.Target == ""
	}))}
}

// LoneWord returns the normal form of a term's only content word, or "".
func LoneWord(language *stem.Language, term string) string {
	words := slices.DeleteFunc(text.Words(term), func(word text.Token) bool { return language.IsStop(word.Norm) })
	if len(words) != 1 || !isWord(words[0].Kind) {
		return ""
	}
	return words[0].Norm
}

// distinct drops, in place, each item that came before.
func distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	kept := items[:0]
	for _, item := range items {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}

// Corpus is two sides and the dictionary between them.
type Corpus struct {
	Source, Target *Side
	Dictionary     *Dictionary
	// Forward leads from the source's stems to the target's, and Backward the other way.
	Forward, Backward Links

	subjects func() *subjects // made at the first call
}

// Links is the dictionary as one side's content words see it. Both slices are indexed by stem.
type Links struct {
	// Known says whether the dictionary has the stem, even if the other side has no translation of it.
	Known []bool
	// To lists the other side's stems that translate it, in the dictionary's order.
	To [][]int32
}

// New joins two sides. It is quick, so the same sides can be tried with many dictionaries.
func New(source, target *Side, dictionary *Dictionary) *Corpus {
	newLinks := func(s *Side) Links { return Links{make([]bool, len(s.Stems)), make([][]int32, len(s.Stems))} }
	c := &Corpus{source, target, dictionary, newLinks(source), newLinks(target), nil}
	c.subjects = sync.OnceValue(func() *subjects { return newSubjects(c) })
	inSource := source.finder(dictionary, func(p StemPair) string { return p.Source })
	inTarget := target.finder(dictionary, func(p StemPair) string { return p.Target })
	var es, fs []int32
	for _, pair := range dictionary.Pairs {
		es, fs = inSource(es[:0], pair.Source), inTarget(fs[:0], pair.Target)
		c.Forward.join(es, fs)
		c.Backward.join(fs, es)
	}
	return c
}

func (l Links) join(stems, translations []int32) {
	for _, s := range stems {
		l.Known[s] = true
		for _, t := range translations {
			if !slices.Contains(l.To[s], t) {
				l.To[s] = append(l.To[s], t)
			}
		}
	}
}

// finder returns a function that appends the side's stems which a stem of the dictionary stands for:
// itself, and the forms that the stemmer leaves apart (children, devient) if they have no entry.
func (s *Side) finder(dictionary *Dictionary, column func(StemPair) string) func([]int32, string) []int32 {
	listed := make([]bool, len(s.Stems))
	for _, pair := range dictionary.Pairs {
		if id, found := s.contentStem(column(pair)); found {
			listed[id] = true
		}
	}
	s.findInflected.Do(func() {
		language, inflections := stem.For(s.Language), stem.InflectionsOf(s.Language)
		s.inflected = map[string][]int32{}
		for id, own := range s.Stems {
			for _, guess := range inflections.Lemmas(own.Text) {
				// The stem's text decides, and not its commonest form, so that every shard of a pool agrees.
				// An ending that is merely dropped is the stemmer's work, and done already.
				if own.Count > 0 && (!strings.HasPrefix(own.Text, guess.Lemma) || len(inflections.Irregular(guess.Lemma)) > 0) {
					lemma := language.Stem(guess.Lemma)
					s.inflected[lemma] = append(s.inflected[lemma], int32(id))
				}
			}
		}
	})
	return func(found []int32, stem string) []int32 {
		if id, isThere := s.contentStem(stem); isThere {
			found = append(found, id)
		}
		for _, id := range s.inflected[stem] {
			if !listed[id] {
				found = append(found, id)
			}
		}
		return found
	}
}
