// The grammar engine takes a built-in grammar as a concept's list of values. The examples say how
// far to trust it: how often a match of each class is a span of that concept, and with which words
// before it, since one team marks [on Friday at five] where another marks on [Friday] at [five].

package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"calque/grammar"
	"calque/grammar/builtin"
	"calque/nlu"
	"calque/text"
)

const (
	maxLeadWords = 3    // that a span may have before a built-in value: "for the next"
	unseenUses   = 0.25 // of a class that a concept's kind accepts, and that no example shows
)

// findPhrases returns the matches of some kinds, each kind's longest first. Their class is their
// own kind, with the parts of the day set apart from the times on the clock.
func findPhrases(lang string, kinds []nlu.ValueKind, s string) (phrases []grammar.Phrase) {
	for _, kind := range kinds {
		for _, m := range builtin.FindKind(lang, kind, s, time.Time{}) {
			phrase := grammar.Phrase{Class: string(m.Kind), Start: m.Start, End: m.End}
			if (m.Kind == builtin.Time || m.Kind == builtin.DateTime) && unicode.IsLetter(rune(m.Value[len(m.Value)-1])) {
				phrase.Class += "part"
			}
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// kindsOf returns the fewest kinds whose matches include those of all the concepts.
func kindsOf(concepts []concept) (kinds []nlu.ValueKind) {
	for _, c := range concepts {
		if c.Kind != "" && !slices.Contains(kinds, c.Kind) {
			kinds = append(kinds, c.Kind)
		}
	}
	if slices.Contains(kinds, builtin.DateTime) {
		kinds = slices.DeleteFunc(kinds, func(kind nlu.ValueKind) bool {
			return kind != builtin.DateTime && slices.Contains(builtin.Within(builtin.DateTime), kind)
		})
	}
	return kinds
}

func learnPhrases(data *nlu.Dataset, concepts []concept) {
	type way struct{ class, lead string }
	uses, totals, kinds := map[string]map[way]float64{}, map[string]int{}, kindsOf(concepts)
	for _, c := range concepts {
		if c.Kind != "" {
			uses[c.Label] = map[way]float64{}
			for _, kind := range builtin.Within(c.Kind) {
				uses[c.Label][way{class: string(kind)}] = unseenUses
			}
		}
	}
	held := map[[2]string]int{} // by label and class
	for _, u := range data.Utterances {
		phrases := findPhrases(data.Lang, kinds, u.Text)
		for _, phrase := range phrases {
			totals[phrase.Class]++
		}
		for s := range nlu.Walk(u.Spans) {
			for _, phrase := range phrases {
				if uses[s.Label][way{class: strings.TrimSuffix(phrase.Class, "part")}] == 0 || phrase.Start < s.Start || phrase.End != s.End {
					continue
				}
				if lead := text.Words(u.Text[s.Start:phrase.Start]); len(lead) <= maxLeadWords {
					uses[s.Label][way{phrase.Class, text.Join(lead)}]++
					held[[2]string{s.Label, phrase.Class}]++
				}
				break
			}
		}
	}
	for i, c := range concepts {
		for _, w := range slices.SortedFunc(maps.Keys(uses[c.Label]), func(a, b way) int {
			return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.lead, b.lead))
		}) {
			others := max(totals[w.class]-held[[2]string{c.Label, w.class}], 0)
			concepts[i].Phrases = append(concepts[i].Phrases, grammar.PhraseUse{Class: w.class, Lead: w.lead, Uses: uses[c.Label][w], Others: others})
		}
	}
}

// compile returns the parser of a grammar that is extended with its concepts' phrases.
func compile(g *grammar.Grammar, lang string, concepts []concept) (*grammar.Parser, error) {
	for _, c := range concepts {
		if len(c.Phrases) > 0 {
			g = g.WithPhrases(c.Label, c.Phrases)
		}
	}
	parser, err := grammar.Compile(g)
	if kinds := kindsOf(concepts); err == nil && len(kinds) > 0 {
		parser.FindPhrases = func(s string) []grammar.Phrase { return findPhrases(lang, kinds, s) }
	}
	return parser, err
}
