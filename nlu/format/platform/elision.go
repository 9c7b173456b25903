package platform

import (
	"strings"
	"unicode"

	"calque/text"
)

// fullForms undoes elisions, by language.
var fullForms = map[string]map[string][]string{
	"fr": {
		"l": {"le", "la"}, "d": {"de"}, "qu": {"que"}, "j": {"je"}, "m": {"me"}, "t": {"te"}, "s": {"se"}, "n": {"ne"},
		"c": {"ce"}, "jusqu": {"jusque"}, "lorsqu": {"lorsque"}, "puisqu": {"puisque"},
	},
	"it": {
		"l": {"il", "la"}, "d": {"di"}, "un": {"una"}, "all": {"al", "alla"}, "dall": {"dal", "dalla"}, "dell": {"del", "della"},
		"nell": {"nel", "nella"}, "sull": {"sul", "sulla"}, "quest": {"questo", "questa"}, "quell": {"quel", "quella"},
	},
	"ca": {"l": {"el", "la"}, "d": {"de"}},
}

// fusedWithLe holds the French prepositions that "le" never follows.
var fusedWithLe = map[string]string{"à": "au", "de": "du", "jusqu'à": "jusqu'au", "jusqu’à": "jusqu’au"}

// CutElision takes an elided word off the end of words, and returns its full forms. A preposition
// that fuses with one of them goes too: à l' gives au and à la.
func CutElision(words, lang string) (rest string, full []string) {
	trimmed := strings.TrimRight(words, " ")
	stem := strings.TrimRightFunc(trimmed, text.IsApostrophe)
	rest = strings.TrimRightFunc(stem, unicode.IsLetter)
	if full = fullForms[text.BaseLanguage(lang)][strings.ToLower(stem[len(rest):])]; stem == trimmed || full == nil {
		return words, nil
	}
	if full[0] == "le" {
		before := strings.TrimRight(rest, " ")
		start := strings.LastIndexByte(before, ' ') + 1
		if fused, found := fusedWithLe[strings.ToLower(before[start:])]; found {
			return before[:start], []string{fused, before[start:] + " la"}
		}
	}
	return rest, full
}
