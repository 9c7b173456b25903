// Package builtin reads numbers, ordinals, amounts, dates, times, durations and yes or no, in
// digits or in words, and tells whether a translation keeps them. Its languages are the files under
// data/, each read at its first use. All functions are safe for concurrent use.
package builtin

import (
	"embed"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"calque/nlu"
	"calque/text"
)

// Kind names a built-in grammar.
type Kind = nlu.ValueKind

// The kinds, each with an example of its values.
const (
	Number   Kind = "number"   // -1200.5
	Ordinal  Kind = "ordinal"  // 3
	Amount   Kind = "amount"   // 1200.50 EUR
	Date     Kind = "date"     // 2013-09-28, 2013-W37, 2013-W36-WE, 2013-09, 2013
	Time     Kind = "time"     // 17:30, or MO, AF, EV or NI for a part of the day
	DateTime Kind = "datetime" // 2013-09-28T17:30; as a wanted kind, also a date, a time or a duration
	Duration Kind = "duration" // PT1H30M
	YesNo    Kind = "yesno"    // yes
)

// quantities are the kinds that may stand anywhere in a sentence, the likeliest first.
var quantities = []Kind{Number, Ordinal, Amount, Date, DateTime, Time, Duration}

// Match is a value in a text.
type Match struct {
	Kind       Kind
	Start, End int // bytes
	Value      string
}

//go:embed data/*.txt
var data embed.FS

const commonFile = "data/common.txt"

var languages = func() map[string]func() *language {
	loaders := map[string]func() *language{}
	entries, _ := data.ReadDir("data")
	for _, entry := range entries {
		if file := path.Join("data", entry.Name()); file != commonFile {
			loaders[strings.TrimSuffix(entry.Name(), ".txt")] = sync.OnceValue(func() *language {
				l, err := readLanguage(data.ReadFile, commonFile, file)
				if err != nil {
					panic(err) // the tests read every file
				}
				return l
			})
		}
	}
	return loaders
}()

// newMatcher returns nil for a language that has no grammars.
func newMatcher(lang, s string) *matcher {
	if load := languages[text.BaseLanguage(lang)]; load != nil {
		return load().matcher(s)
	}
	return nil
}

// Supports reports whether a language has built-in grammars.
func Supports(lang string) bool { return languages[text.BaseLanguage(lang)] != nil }

// Find returns the values of a text, in order. It leaves out words that may well be ordinary ones
// (may, second, un), and finds a yes or no only where punctuation or the text's ends set it off.
func Find(lang, s string, now time.Time) (matches []Match) {
	m := newMatcher(lang, s)
	if m == nil {
		return nil
	}
	isEdge := func(i int) bool { return i < 0 || i == len(m.tokens) || m.tokens[i].isBreak }
	ordinary := m.covered("ordinary")
	for _, found := range m.mentions(append(slices.Clip(quantities), YesNo)) {
		setOff := isEdge(found.first-1) && isEdge(found.end)
		if ordinary[found.first] < found.end && (found.readings[0].kind != YesNo || setOff) {
			matches = append(matches, m.match(found, now))
		}
	}
	return matches
}

// FindKind is Find for one kind, the longest match first. It also looks inside the values of other
// kinds, so the matches of a datetime may overlap: tomorrow at five, at five, tomorrow.
func FindKind(lang string, kind Kind, s string, now time.Time) (matches []Match) {
	m := newMatcher(lang, s)
	if m == nil {
		return nil
	}
	ordinary := m.covered("ordinary")
	for _, kind := range Within(kind) {
		for _, found := range m.mentions([]Kind{kind}) {
			if ordinary[found.first] < found.end {
				matches = append(matches, m.match(found, now))
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return (b.End - b.Start) - (a.End - a.Start) })
	return matches
}

func (m *matcher) match(found mention, now time.Time) Match {
	best := &found.readings[0]
	return Match{best.kind, m.tokens[found.first].start, m.tokens[found.end-1].end, best.value(now)}
}

// Within returns the kinds of the matches that a wanted kind accepts.
func Within(kind Kind) []Kind {
	if kind == DateTime {
		return []Kind{Date, DateTime, Time, Duration}
	}
	return []Kind{kind}
}

// Parse returns the value of a text that is one value of the given kind, perhaps after a
// preposition (for tomorrow). Since the kind is known, "5" may be a time or a date.
func Parse(lang string, kind Kind, s string, now time.Time) (value string, ok bool) {
	if m := newMatcher(lang, s); m != nil {
		for _, prefix := range []string{"", "bare."} {
			if r := m.entire(prefix, kind); r != nil {
				return r.value(now), true
			}
		}
	}
	return "", false
}

// entire returns the likeliest reading of the whole text by the rule prefix+kind, or nil.
func (m *matcher) entire(prefix string, kind Kind) *reading {
	first, last := 0, len(m.tokens)
	for last > 0 && m.tokens[last-1].isBreak {
		last--
	}
	for first < last && m.tokens[first].isBreak && m.tokens[first].norm != "-" {
		first++
	}
	starts := []int{first}
	for _, lead := range m.whole("lead", first) {
		starts = append(starts, lead.end)
	}
	for _, start := range starts {
		for _, kind := range Within(kind) {
			for _, s := range m.whole(prefix+string(kind), start) {
				if s.end >= last && s.frame().isPossible() {
					return &reading{kind, *s.frame()}
				}
			}
		}
	}
	return nil
}

const (
	minKindShare   = 0.8  // of a concept's uses, that its kind must read
	breadthPenalty = 0.05 // the share that datetime must read beyond a narrower kind
)

// InferKinds gives each concept the kind that reads nearly all its verbatims, if there is one.
func InferKinds(lang string, o *nlu.Ontology) {
	if !Supports(lang) {
		return
	}
	for _, concept := range o.Concepts {
		concept.Kind = inferKind(lang, concept)
	}
}

// inferKind returns the kind that reads the most uses.
func inferKind(lang string, concept *nlu.Concept) (best Kind) {
	uses, read, readPlainly := 0, map[Kind]int{}, map[Kind]int{}
	for _, form := range concept.Forms {
		m, count := newMatcher(lang, form.Text), max(form.Count, 1)
		uses += count
		for _, kind := range nlu.ValueKinds {
			if m.entire("", kind) != nil {
				read[kind] += count
				readPlainly[kind] += count
			} else if m.entire("bare.", kind) != nil {
				read[kind] += count
			}
		}
	}
	bestShare := 0.0
	for _, kind := range nlu.ValueKinds {
		share := float64(read[kind]) / float64(max(uses, 1))
		if share < minKindShare || 2*readPlainly[kind] < uses {
			continue
		}
		if kind == DateTime {
			share -= breadthPenalty
		}
		if share > bestShare {
			best, bestShare = kind, share
		}
	}
	return best
}
