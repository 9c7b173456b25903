// A small model goes wrong in three ways that its own scores do not show: it drops words, it invents
// them, and it leaves a sentence in the source language. An aligner trained on the port's own
// translations sees the first two, since right translations agree with one another and errors do not.

package port

import (
	"math"
	"slices"

	"calque/align"
	"calque/grammar/builtin"
	"calque/nlu"
	"calque/port/place"
	"calque/text"
	"calque/text/morph"
)

// unknownValue is the doubt about a number or date that the built-in grammars can neither confirm nor fault.
const unknownValue = 0.3

// faith is how well a candidate renders its source. Each field is a count of words, or a share of one.
type faith struct {
	dropped, invented, untranslated, repeated float32
	// wrongValue is 1 if a number, date or time no longer means the same, and less if it may not.
	wrongValue float32
	// wrongMood means that a command became a statement: "wake me up" as "je me réveille".
	wrongMood bool
}

// trainAligner learns from the given pairs, from each example's best two candidates, from the values, and from the glossary.
func (j *job) trainAligner(pairs ...align.Pair) {
	if !j.uses(Aligning) {
		return
	}
	for _, e := range j.examples {
		candidates := usable(e.candidates)
		for _, c := range candidates[:min(len(candidates), 2)] {
			if pair := place.WordPair(c.from.Text, c.Text); j.isPlausible(pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	for _, pair := range j.earlierWords {
		if j.isPlausible(pair) {
			pairs = append(pairs, pair)
		}
	}
	for _, key := range j.valueKeys() {
		if v := j.values[key]; len(v.alone) > 0 {
			if pair := place.WordPair(v.text, v.best()); j.isPlausible(pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	for _, entry := range j.Glossary {
		pairs = append(pairs, place.WordPair(entry.Source, entry.Target))
	}
	j.aligner = align.Train(pairs)
}

// isPlausible keeps the plainest failures out of the aligner's training.
func (j *job) isPlausible(pair align.Pair) bool {
	return repeats(pair.Target) <= repeats(pair.Source) &&
		!slices.ContainsFunc(pair.Target, func(word string) bool { return j.isSourceFunctionWord(word) && slices.Contains(pair.Source, word) })
}

func (j *job) isSourceFunctionWord(word string) bool {
	return len(word) > 1 && j.from.Class(word) != morph.Content && j.to.Class(word) == morph.Content
}

// repeats counts the pairs of words that have come before.
func repeats(words []string) (count float32) {
	seen := map[[2]string]bool{}
	for i := 1; i < len(words); i++ {
		pair := [2]string{words[i-1], words[i]}
		count += flag(seen[pair] || pair[0] == pair[1])
		seen[pair] = true
	}
	return count
}

// copyRates returns, for each source word, how often its examples' candidates keep it as it is.
func (j *job) copyRates() map[string]float32 {
	kept, total := map[string]float32{}, map[string]float32{}
	count := func(pair align.Pair) {
		for _, word := range pair.Source {
			total[word]++
			kept[word] += flag(slices.Contains(pair.Target, word))
		}
	}
	for _, e := range j.examples {
		for _, c := range e.candidates {
			count(place.WordPair(c.from.Text, c.Text))
		}
	}
	for _, pair := range j.earlierWords {
		count(pair)
	}
	for word := range total {
		kept[word] /= total[word]
	}
	return kept
}

func (j *job) measureFaith(c *candidate, valueOf func(nlu.Span) *value, copyRates map[string]float32) (f faith) {
	pair, words := place.WordPair(c.from.Text, c.Text), text.Words(c.from.Text)
	f.repeated = max(repeats(pair.Target)-repeats(pair.Source), 0)
	for i, word := range pair.Source {
		isName := slices.ContainsFunc(leaves(c.from.Spans), func(span *nlu.Span) bool {
			return span.Start <= words[i].Start && words[i].End <= span.End && valueOf(*span).isName
		})
		switch {
		case isName || !slices.Contains(pair.Target, word) || j.to.Class(word) != morph.Content:
		case j.isSourceFunctionWord(word):
			f.untranslated++
		default:
			f.untranslated += 1 - copyRates[word]
		}
	}
	f.wrongValue = map[builtin.Verdict]float32{builtin.Different: 1, builtin.Unknown: unknownValue}[builtin.Compare(j.From, c.from.Text, j.To, c.Text)]
	f.wrongMood = c.from.mood == morph.Command && j.to.Class(pair.Target[0]) == morph.Pronoun && j.from.Class(pair.Source[0]) != morph.Pronoun
	if j.aligner == nil {
		return f
	}
	sourceSupport, targetSupport := make([]float64, len(pair.Source)), make([]float64, len(pair.Target))
	for s, source := range pair.Source {
		for t, target := range pair.Target {
			forward, reverse := j.aligner.Lexical(source, target)
			support := max(math.Sqrt(forward*reverse), float64(flag(source == target)))
			sourceSupport[s], targetSupport[t] = max(sourceSupport[s], support), max(targetSupport[t], support)
		}
	}
	f.dropped, f.invented = unsupported(pair.Source, sourceSupport, j.from), unsupported(pair.Target, targetSupport, j.to)
	return f
}

// unsupported counts the words with no likely partner. A function word counts for a quarter.
func unsupported(words []string, support []float64, language *morph.Language) (count float32) {
	const certain, hopeless = 0.3, 0.003
	for i, word := range words {
		doubt := float32(min(max(math.Log(certain/support[i])/math.Log(certain/hopeless), 0), 1))
		if language.Class(word) != morph.Content {
			doubt /= 4
		}
		count += doubt
	}
	return count
}
