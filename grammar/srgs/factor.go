// Factoring writes a set of phrases as one compact expansion that accepts exactly those phrases.
// It takes out what all of them begin and end with, and splits the rest by first or last part,
// whichever gives fewer branches. Branches with the same continuations merge: (a | b) (c | d).

package srgs

import (
	"fmt"
	"slices"
	"strings"

	"calque/text"
)

// part is an atom with the tags that follow it, which factoring never parts from it.
type part struct {
	key   string
	atoms []*Expansion
}

type phrase []part

func keyOf(atom *Expansion) string {
	switch {
	case atom.Kind == Token:
		return text.Normalize(atom.Text) + "\x01" + atom.Lang
	case atom.Kind < Sequence:
		return fmt.Sprintf("%d%q%q", atom.Kind, atom.Text, atom.Lang)
	}
	return fmt.Sprintf("%p", atom)
}

// splitKeys returns a key for what atoms match, and one for their tags.
func splitKeys(atoms []*Expansion) (said, tags string) {
	for _, atom := range atoms {
		if atom.Kind == Tag {
			tags += keyOf(atom)
		} else {
			said += keyOf(atom) + "\x00"
		}
	}
	return said, tags
}

func (p phrase) key() string {
	var key strings.Builder
	for _, part := range p {
		key.WriteString(part.key + "\x00")
	}
	return key.String()
}

func (p phrase) expansion() *Expansion {
	var atoms []*Expansion
	for _, part := range p {
		atoms = append(atoms, part.atoms...)
	}
	return sequence(atoms...)
}

// classes groups items by key, in the order of arrival.
func classes[T any](items []T, key func(T) string) (groups [][]T) {
	positions := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, known := positions[k]; !known {
			positions[k], groups = len(groups), append(groups, nil)
		}
		groups[positions[k]] = append(groups[positions[k]], item)
	}
	return groups
}

// factor keeps the phrases that end in the same tags together, so that each meaning is one item.
func factor(rows [][]*Expansion) *Expansion {
	type tagged struct{ words, tags phrase }
	var phrases []tagged
	for _, row := range rows {
		var t tagged
		for _, atom := range row {
			next := part{keyOf(atom), []*Expansion{atom}}
			switch last := len(t.words) - 1; {
			case atom.Kind != Tag:
				t.words, t.tags = append(append(t.words, t.tags...), next), nil
			case last >= 0 && t.tags == nil && mayRead(atom, t.words[last].atoms[0]):
				t.words[last] = part{t.words[last].key + next.key, append(t.words[last].atoms, atom)}
			default:
				t.tags = append(t.tags, next)
			}
		}
		phrases = append(phrases, t)
	}
	var alternatives []*Expansion
	for _, same := range classes(phrases, func(t tagged) string { return t.tags.key() }) {
		var distinct []phrase
		for _, repeats := range classes(same, func(t tagged) string { return t.words.key() }) {
			distinct = append(distinct, repeats[0].words)
		}
		alternatives = append(alternatives, sequence(factorPhrases(distinct), same[0].tags.expansion()))
	}
	return either(alternatives)
}

// either returns a choice, and opens the alternatives that are plain choices themselves.
func either(alternatives []*Expansion) *Expansion {
	var flat []*Expansion
	for _, e := range alternatives {
		if e.Kind == Choice && e.Lang == "" && !isWeighted(e) {
			flat = append(flat, e.Children...)
		} else {
			plain := *e
			plain.Weight, flat = "", append(flat, &plain)
		}
	}
	return group(Choice, 0, flat)
}

// trimPrefix returns what all phrases begin with, and the phrases without it.
func trimPrefix(phrases []phrase) (prefix phrase, rests []phrase) {
	n := 0
	for !slices.ContainsFunc(phrases, func(p phrase) bool { return n == len(p) || p[n].key != phrases[0][n].key }) {
		n++
	}
	for _, p := range phrases {
		rests = append(rests, p[n:])
	}
	return phrases[0][:n], rests
}

func reversed(phrases ...phrase) (mirrored []phrase) {
	for _, p := range phrases {
		p = slices.Clone(p)
		slices.Reverse(p)
		mirrored = append(mirrored, p)
	}
	return mirrored
}

// factorPhrases takes distinct phrases, at least one.
func factorPhrases(phrases []phrase) *Expansion {
	prefix, rests := trimPrefix(phrases)
	suffix, rests := trimPrefix(reversed(rests...))
	middles := slices.DeleteFunc(reversed(rests...), func(p phrase) bool { return len(p) == 0 })
	middle := sequence()
	switch {
	case len(middles) == 0:
	case len(middles) < len(phrases):
		middle = &Expansion{Kind: Repeat, Max: 1, Children: []*Expansion{factorPhrases(middles)}}
	default:
		middle = branch(middles)
	}
	return sequence(prefix.expansion(), middle, reversed(suffix)[0].expansion())
}

// branch takes phrases that share neither their first part nor their last.
func branch(phrases []phrase) *Expansion {
	type fork struct {
		prefix phrase
		rests  []phrase
	}
	var forks []fork
	for _, same := range classes(phrases, func(p phrase) string { return p[0].key }) {
		prefix, rests := trimPrefix(same)
		forks = append(forks, fork{prefix, rests})
	}
	merged := classes(forks, func(f fork) string {
		var keys []string
		for _, rest := range f.rests {
			keys = append(keys, rest.key())
		}
		if len(keys) == 1 {
			return f.prefix.key() // a lone phrase is not a beginning to merge
		}
		slices.Sort(keys)
		return "\x02" + strings.Join(keys, "\x02")
	})
	var alternatives []*Expansion
	if byLast := classes(phrases, func(p phrase) string { return p[len(p)-1].key }); len(byLast) < len(merged) {
		for _, same := range byLast {
			alternatives = append(alternatives, factorPhrases(same))
		}
		return either(alternatives)
	}
	for _, same := range merged {
		var prefixes []phrase
		for _, f := range same {
			prefixes = append(prefixes, f.prefix)
		}
		alternatives = append(alternatives, sequence(factorPhrases(prefixes), factorPhrases(same[0].rests)))
	}
	return either(alternatives)
}
