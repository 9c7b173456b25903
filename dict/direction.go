package dict

import (
	"calque/internal/files"
	"calque/text"
)

// Vocabulary reports whether the text of one language holds a word, given as text.Normalize gives it.
type Vocabulary func(word string) bool

// CheckDirection returns an error if the columns of one file's entries are the wrong way round.
// An entry votes when a vocabulary holds one of its two terms and not the other, so names and
// loanwords have no say. target may be nil.
func CheckDirection(entries []Entry, source, target Vocabulary) error {
	var right, wrong int
	var example Entry
	for _, entry := range entries {
		first, second := text.Words(entry.Source), text.Words(entry.Target)
		switch vote := source.holds(first) - source.holds(second) + target.holds(second) - target.holds(first); {
		case vote > 0:
			right++
		case vote < 0:
			if wrong++; wrong == 1 {
				example = entry
			}
		}
	}
	// One entry could be chance.
	if wrong <= 2*right+1 {
		return nil
	}
	return files.Place{Path: example.Place.Path}.Errorf("swap them, so that the --from language comes first",
		"the columns are the wrong way round: %d entries fit the text only when reversed (%.60q, %.60q on line %d), and %d as they are",
		wrong, example.Source, example.Target, example.Place.Line, right)
}

// holds is 1 if the vocabulary has every word of a term, and else 0.
func (v Vocabulary) holds(term []text.Token) int {
	if v == nil || len(term) == 0 {
		return 0
	}
	for _, word := range term {
		if !v(word.Norm) {
			return 0
		}
	}
	return 1
}
