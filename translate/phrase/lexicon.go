// A lexicon adds translations to any phrase that it lists, and they count for more the rarer the phrase
// is in the table. A word that neither has borrows from a word with the same stem. The borrowed
// translation is also inflected by analogy: the table shows that where a source word gains "s", its
// translation mostly does too.

package phrase

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"calque/dict"
	"calque/internal/pack"
	"calque/ngram"
	"calque/text"
	"calque/text/stem"
)

const (
	mostGuesses = 12
	// leastStem is how many bytes two forms must share to be taken for one word.
	leastStem = 3
)

// guess is a translation that the table lacks, with its share of the phrase's probability.
type guess struct {
	text  string
	share float64
}

type lexicon struct {
	entries map[string][]guess // by the source's normalised units, joined with spaces
	longest int                // in units
	// These are built when a word is first unknown.
	relatives func() map[string][]string // the source words of each stem
	analogies func() map[ending][]analogy
	stemmer   *stem.Language
}

// ending is how one form of a word is made from another.
type ending struct{ removed, added string }

// analogy is an ending of the target that goes with one of the source.
type analogy struct {
	ending
	share float64
}

func endingBetween(from, to string) (e ending, related bool) {
	shared := 0
	for shared < min(len(from), len(to)) && from[shared] == to[shared] {
		shared++
	}
	for shared > 0 && shared < len(from) && !utf8.RuneStart(from[shared]) {
		shared--
	}
	return ending{from[shared:], to[shared:]}, shared >= leastStem
}

func newLexicon(m *model, entries []dict.Entry) *lexicon {
	x := &lexicon{entries: make(map[string][]guess, len(entries)), stemmer: stem.For(m.From)}
	for _, entry := range entries {
		units := cut(entry.Source, m.from)
		if len(units) == 0 || len(units) > maxPhrase || len(text.Tokenize(entry.Target)) == 0 || digitsOf(entry.Source) != digitsOf(entry.Target) {
			continue
		}
		// Files list the best first, and a mined score may be zero or less.
		key := text.Join(units)
		share := max(entry.Weight, 0.01) / math.Sqrt(float64(len(x.entries[key])+1))
		x.entries[key], x.longest = addGuess(x.entries[key], guess{entry.Target, share}), max(x.longest, len(units))
	}
	for key, guesses := range x.entries {
		x.entries[key] = bestGuesses(guesses)
	}
	x.relatives = sync.OnceValue(func() map[string][]string {
		relatives := map[string][]string{}
		add := func(word string) {
			key := x.stemmer.Stem(word)
			relatives[key] = append(relatives[key], word)
		}
		for id := range ngram.Word(m.source.Len()) {
			add(m.source.Text(id))
		}
		for _, key := range slices.Sorted(maps.Keys(x.entries)) {
			if !strings.Contains(key, " ") && m.source.ID(key) == ngram.Unknown {
				add(key)
			}
		}
		return relatives
	})
	x.analogies = sync.OnceValue(func() map[ending][]analogy { return m.learnAnalogies(x.relatives()) })
	return x
}

func addGuess(guesses []guess, g guess) []guess {
	if at := slices.IndexFunc(guesses, func(other guess) bool { return other.text == g.text }); at >= 0 {
		guesses[at].share += g.share
		return guesses
	}
	return append(guesses, g)
}

// bestGuesses keeps the best few, with shares that sum to 1.
func bestGuesses(guesses []guess) []guess {
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(b.share, a.share) })
	guesses = guesses[:min(len(guesses), mostGuesses)]
	total := 0.0
	for _, g := range guesses {
		total += g.share
	}
	for n := range guesses {
		guesses[n].share /= total
	}
	return guesses
}

// wordGuesses returns up to limit of the table's translations of a word that are one word themselves.
func (m *model) wordGuesses(word string, limit int) (guesses []guess) {
	_, translations, _ := m.table.find([]ngram.Word{m.source.ID(word)})
	for len(translations) > 0 && len(guesses) < limit {
		words, _, costs, rest := cutTranslation(translations)
		if translations = rest; len(words) == 1 {
			guesses = append(guesses, guess{m.target.Text(words[0]), math.Exp(-costStep * float64(costs[targetGivenSource]))})
		}
	}
	return guesses
}

// learnAnalogies compares the best translations of each two words that share a stem.
func (m *model) learnAnalogies(relatives map[string][]string) map[ending][]analogy {
	const largestFamily, leastCount = 12, 3
	counts := map[ending]map[ending]int{}
	for _, family := range relatives {
		if len(family) < 2 || len(family) > largestFamily {
			continue
		}
		best := map[string]string{}
		for _, word := range family {
			for _, g := range m.wordGuesses(word, 1) {
				best[word] = g.text
			}
		}
		for from := range best {
			for to := range best {
				source, _ := endingBetween(from, to)
				if target, related := endingBetween(best[from], best[to]); related && from != to {
					if counts[source] == nil {
						counts[source] = map[ending]int{}
					}
					counts[source][target]++
				}
			}
		}
	}
	analogies := map[ending][]analogy{}
	for source, targets := range counts {
		total := 0
		for _, count := range targets {
			total += count
		}
		for target, count := range targets {
			if count >= leastCount {
				analogies[source] = append(analogies[source], analogy{target, float64(count) / float64(total)})
			}
		}
		slices.SortFunc(analogies[source], func(a, b analogy) int {
			return cmp.Or(cmp.Compare(b.share, a.share), cmp.Compare(a.removed, b.removed), cmp.Compare(a.added, b.added))
		})
	}
	return analogies
}

// borrowedGuesses translates a word through the others of its stem.
func (m *model) borrowedGuesses(word string) (guesses []guess) {
	const (
		uninflected = 0.1  // the share of a translation that is borrowed as it is
		unattested  = 0.15 // what is left of the share of a form that the target text lacks
	)
	for _, relative := range m.lexicon.relatives()[m.lexicon.stemmer.Stem(word)] {
		change, related := endingBetween(relative, word)
		if !related || relative == word {
			continue
		}
		nearness := math.Exp2(-float64(2*len(change.removed) + len(change.added)))
		for _, g := range append(m.wordGuesses(relative, 3), m.lexicon.entries[relative]...) {
			guesses = addGuess(guesses, guess{g.text, nearness * g.share * uninflected})
			// Of several words, it is not known which inflects.
			if strings.Contains(g.text, " ") {
				continue
			}
			for _, a := range m.lexicon.analogies()[change] {
				base, fits := strings.CutSuffix(g.text, a.removed)
				form, share := base+a.added, nearness*g.share*a.share
				if m.target.ID(form) == ngram.Unknown {
					fits, share = fits && a.share > unattested && !strings.HasSuffix(base, a.added), share*unattested
				}
				if fits && len(base) >= leastStem {
					guesses = addGuess(guesses, guess{form, share})
				}
			}
		}
	}
	return bestGuesses(guesses)
}

// encodeEntries writes each entry's terms after their lengths, then its weight.
func encodeEntries(entries []dict.Entry) (encoded []byte) {
	for _, e := range entries {
		for _, term := range [2]string{e.Source, e.Target} {
			encoded = append(binary.AppendUvarint(encoded, uint64(len(term))), term...)
		}
		encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(e.Weight))
	}
	return encoded
}

func decodeEntries(encoded []byte) (entries []dict.Entry, err error) {
	for len(encoded) > 0 {
		var terms [2]string
		for n := range terms {
			size, used := binary.Uvarint(encoded)
			if used <= 0 || len(encoded) < used+8 || size > uint64(len(encoded)-used-8) {
				return nil, pack.ErrMalformed
			}
			terms[n], encoded = string(encoded[used:][:size]), encoded[used:][size:]
		}
		entries = append(entries, dict.Entry{Source: terms[0], Target: terms[1], Weight: math.Float64frombits(binary.LittleEndian.Uint64(encoded))})
		encoded = encoded[8:]
	}
	return entries, nil
}
