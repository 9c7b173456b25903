package morph

import (
	"slices"

	"calque/text"
)

// Mend returns the edits that repair the joint at byte at, where a value was put into a template:
// de Orléans gives d'Orléans, and à Le Havre gives au Havre. The joint may be either end of the value.
// The first rule that matches on both sides of the joint decides.
func (l *Language) Mend(sentence string, at int) []Edit {
	for _, s := range split(sentence, 0) {
		joint := slices.IndexFunc(s, func(w word) bool { return w.start >= at })
		if joint <= 0 {
			continue
		}
		for _, r := range l.rules["mend"] {
			bounds := make([]int, len(r)+1)
			for from := max(joint-len(r)+1, 0); from < joint; from++ {
				if r.match(s, from, bounds) && bounds[len(r)] > joint && r.settle(s, bounds) {
					return l.edits(sentence, s)
				}
			}
		}
	}
	return nil
}

// Fits reports whether newValue can stand for oldValue after the text before, with agreement still
// right. After an article, a determiner or an adjective, the two must be known to have the same
// gender and number. A language without rules for this objects to nothing.
func (l *Language) Fits(before, oldValue, newValue string) bool {
	sentences := split(before, 0)
	if len(sentences) == 0 || text.Key(oldValue) == text.Key(newValue) {
		return true
	}
	if !l.applyFirst("agree", sentences[len(sentences)-1]) {
		return true
	}
	kinds := l.tables["agreement"]
	oldWords, newWords := text.Words(oldValue), text.Words(newValue)
	if kinds == nil || len(oldWords) == 0 || len(newWords) == 0 {
		return false
	}
	if kinds.has("last") {
		oldWords, newWords = oldWords[len(oldWords)-1:], newWords[len(newWords)-1:]
	}
	oldHead, newHead := oldWords[0].Norm, newWords[0].Norm
	if l.Class(oldHead) != Content || l.Class(newHead) != Content {
		return false
	}
	for name := range kinds.words {
		if kind := l.tables[name]; kind.has(oldHead) && kind.has(newHead) {
			return true
		}
	}
	return oldHead == newHead
}
