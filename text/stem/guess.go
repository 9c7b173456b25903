// Function words make up a third or more of running text, so the language whose list covers most of
// a text is its language. That is enough to catch a wrong --from or --to, which is all it is for.

package stem

import (
	"maps"
	"slices"

	"calque/text"
)

const (
	wordsToGuess = 50
	leastCover   = 0.2
)

// Guess returns the language that a text is clearly in, if that is not the expected one, and else "".
// counts says how often the text holds each normalised word. Only a language with stop words can
// be expected or guessed.
func Guess(expected string, counts map[string]int) string {
	total := 0
	for _, count := range counts {
		total += count
	}
	cover := func(l *Language) float64 {
		covered := 0
		for word := range l.stops() {
			covered += counts[word]
		}
		return float64(covered) / float64(total)
	}
	if total < wordsToGuess || !For(expected).HasStops() {
		return ""
	}
	own := cover(For(expected))
	best, bestCover := "", max(leastCover, 1.5*own)
	for _, tag := range slices.Sorted(maps.Keys(languages)) {
		if c := cover(languages[tag]); c > bestCover {
			best, bestCover = tag, c
		}
	}
	return best
}

// Count returns how often the texts hold each word, for Guess.
func Count(texts ...string) map[string]int {
	counts := map[string]int{}
	for _, s := range texts {
		for _, token := range text.Words(s) {
			if token.Kind == text.Word {
				counts[token.Norm]++
			}
		}
	}
	return counts
}
