package corpus

import (
	"slices"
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
	for _, pair := range dictionary.Pairs {
		e, inSource := source.contentStem(pair.Source)
		f, inTarget := target.contentStem(pair.Target)
		if inSource {
			c.Forward.Known[e] = true
		}
		if inTarget {
			c.Backward.Known[f] = true
		}
		if inSource && inTarget {
			c.Forward.To[e] = append(c.Forward.To[e], f)
			c.Backward.To[f] = append(c.Backward.To[f], e)
		}
	}
	return c
}
