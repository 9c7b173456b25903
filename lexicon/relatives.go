package lexicon

import (
	"slices"
	"strings"
)

// shortestRoot is the fewest bytes that related stems share.
const shortestRoot = 4

// family is some of a side's stems in alphabetical order, where words of one root are neighbours.
type family struct {
	stems []int32
	texts []string // unaccented
}

func newFamily(x *index, stems []int32) family {
	type member struct {
		text string
		stem int32
	}
	members := make([]member, len(stems))
	for n, stem := range stems {
		members[n] = member{unaccented(x.Stems[stem].Text), stem}
	}
	slices.SortFunc(members, func(a, b member) int {
		if a.text == b.text {
			return int(a.stem - b.stem)
		}
		return strings.Compare(a.text, b.text)
	})
	var f family
	for _, m := range members {
		f.stems, f.texts = append(f.stems, m.stem), append(f.texts, m.text)
	}
	return f
}

// lookalikes returns the stems that start as a word does and have most of its letters. Unlike the
// speller, it needs no dictionary to learn from.
func (f family) lookalikes(word *pattern, limit int) []scored {
	const reach, least = 40, 0.7
	var found []scored
	at, _ := slices.BinarySearch(f.texts, word.word)
	for n := max(0, at-reach); n < min(len(f.texts), at+reach); n++ {
		if share := word.likeness(f.texts[n]); share >= least {
			found = offer(found, limit, scored{f.stems[n], share})
		}
	}
	return found
}

// relatives returns the stems that seem to have the root of an unaccented one, each with the share of
// their letters that they have in common: those that start as it does, and those that end it.
func (f family) relatives(stem string, limit int) []scored {
	const reach = 12
	var found []scored
	add := func(n, shared int) {
		share := 2 * float32(shared) / float32(len(stem)+len(f.texts[n]))
		if shared >= min(shortestRoot, len(stem)) && share >= 0.6 && !slices.ContainsFunc(found, func(s scored) bool { return s.id == f.stems[n] }) {
			found = offer(found, limit, scored{f.stems[n], share})
		}
	}
	at, _ := slices.BinarySearch(f.texts, stem)
	for n := max(0, at-reach); n < min(len(f.texts), at+reach); n++ {
		add(n, commonPrefix(stem, f.texts[n]))
	}
	for size := shortestRoot; size < min(len(stem), longestSpelt); size++ {
		for _, part := range []string{stem[:size], stem[len(stem)-size:]} {
			if n, known := slices.BinarySearch(f.texts, part); known {
				add(n, size)
			}
		}
	}
	return found
}
