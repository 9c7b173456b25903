// To compare a text with its translation, each value is broken into facts: a number, a weekday,
// a time on the clock. Each mention of either side needs one reading whose facts the other side
// bears out, by any of its own readings or by its hints (both for 2, le lendemain for tomorrow).
//
// A firm fact that is not borne out makes the two differ. A soft one, such as "next", "today" or
// one from a phrase that translators often reword, does so only if the other side states a rival:
// a fact on the same subject that this side does not bear out either.

package builtin

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"calque/text"
)

// Verdict is the result of Compare. The worse of two verdicts is the greater.
type Verdict uint8

// The verdicts.
const (
	Same      Verdict = iota // also when neither text holds a value
	Unknown                  // it depends on the context, or a language has no grammars
	Different                // a value was changed, dropped or added
)

func (v Verdict) String() string { return [...]string{"same", "unknown", "different"}[v] }

// maxMentions bounds the quadratic work of a comparison.
const maxMentions = 200

type subject uint8

const (
	aNumber subject = iota
	aClock
	aLength
	aCurrency
	aMonth
	aWeekday
	aDayOffset
	aDirection
	aPeriod
	aHalfOfDay
)

type fact struct {
	subject   subject
	value     float64
	count     float64 // the number that was said, for the first three subjects
	ambiguous bool    // a time that may be twelve hours later
	soft      bool
}

// claim is a mention: the facts of each of its readings.
type claim struct {
	readings [][]fact
	loose    bool // translators often reword it
	ordinary bool // it may be no value at all
	hint     bool
	text     string
}

type side struct {
	text   string
	claims []claim
}

// Compare tells whether a translation holds the same numbers, amounts, dates, times and durations
// as its source, in any order. It does not depend on the present date.
func Compare(from, source, to, translation string) Verdict {
	if !Supports(from) || !Supports(to) {
		return Unknown
	}
	a, b := newSide(from, source), newSide(to, translation)
	if max(len(a.claims), len(b.claims)) > maxMentions {
		return Unknown
	}
	return max(a.keptBy(b), b.keptBy(a))
}

func newSide(lang, sentence string) side {
	m, s := newMatcher(lang, sentence), side{text: sentence}
	if mentions := m.mentions(quantities); len(mentions) > 0 {
		ordinary, loose := m.covered("ordinary"), m.covered("loose")
		for _, found := range mentions {
			c := claim{loose: loose[found.first] >= found.end, ordinary: ordinary[found.first] >= found.end}
			c.text = sentence[m.tokens[found.first].start:m.tokens[found.end-1].end]
			for i := range found.readings {
				c.readings = append(c.readings, found.readings[i].facts())
			}
			s.claims = append(s.claims, c)
		}
	}
	for at := range m.tokens {
		for _, hint := range m.whole("hint", at) {
			r := reading{frame: *hint.frame()}
			s.claims = append(s.claims, claim{readings: [][]fact{r.facts()}, ordinary: true, hint: true})
		}
	}
	return s
}

func (r *reading) facts() (facts []fact) {
	add := func(given bool, subject subject, value float64, soft bool) {
		if given {
			facts = append(facts, fact{subject: subject, value: rounded(value), count: value, soft: soft})
		}
	}
	v := &r.values
	add(r.given == 0 || r.kind == Amount || v[fNumber] != 0, aNumber, v[fNumber], false)
	add(r.has(fCurrency), aCurrency, v[fCurrency], false)
	add(r.has(fYear), aNumber, v[fYear], false)
	add(r.has(fMonth), aMonth, v[fMonth], false)
	add(r.has(fDay), aNumber, v[fDay], false)
	add(r.has(fWeekday), aWeekday, v[fWeekday], false)
	add(r.has(fOffset), aDayOffset, v[fOffset], v[fOffset] == 0)
	add(v[fNext]+v[fShift] != 0, aDirection, v[fNext]+v[fShift], true)
	add(r.has(fMorning), aHalfOfDay, 0, true)
	add(r.has(fAfternoon, fEvening), aHalfOfDay, 1, true)
	for period := fWeek; period <= fWholeYear; period++ {
		add(r.has(period), aPeriod, float64(period), true)
	}
	if r.has(fHour) {
		minutes, ambiguous := r.clock()
		facts = append(facts, fact{subject: aClock, value: float64(minutes), count: v[fHour], ambiguous: ambiguous})
	}
	for unit := fYears; unit <= fSeconds; unit++ {
		if r.has(unit) {
			return append(facts, fact{subject: aLength, value: rounded(r.seconds()), count: v[unit]})
		}
	}
	return facts
}

func (s side) keptBy(other side) (verdict Verdict) {
	for _, c := range s.claims {
		if c.ordinary {
			continue
		}
		best := Different
		for _, facts := range c.readings {
			worst := Same
			for _, f := range facts {
				worst = max(worst, s.judge(f, c.loose, other))
			}
			best = min(best, worst)
		}
		if best == Different && other.copies(c.text) {
			best = Unknown
		}
		verdict = max(verdict, best)
	}
	return verdict
}

// copies reports whether s holds some words untranslated, as it may if they are part of a name.
func (s side) copies(words string) bool {
	return strings.ContainsFunc(words, unicode.IsLetter) && strings.Contains(" "+text.Key(s.text)+" ", " "+text.Key(words)+" ")
}

func (s side) judge(f fact, loose bool, other side) Verdict {
	verdict := other.bearsOut(f)
	switch {
	case verdict != Different, !f.soft && !loose:
		return verdict
	case f.subject != aNumber && other.statesRival(f, s):
		return Different
	}
	return Unknown
}

// statesRival reports whether s has a fact on f's subject that f's side does not bear out.
func (s side) statesRival(f fact, fSide side) bool {
	return slices.ContainsFunc(s.claims, func(c claim) bool {
		return !c.ordinary && !slices.ContainsFunc(c.readings, func(facts []fact) bool {
			return !slices.ContainsFunc(facts, func(g fact) bool { return g.subject == f.subject && fSide.bearsOut(g) == Different })
		})
	})
}

func (s side) bearsOut(f fact) Verdict {
	verdict := Different
	for _, c := range s.claims {
		sameSubject, sameCount := false, false
		for _, facts := range c.readings {
			for _, g := range facts {
				if g.subject == f.subject && g.value == f.value {
					return Same
				}
				if g.subject == aClock && f.subject == aClock && (f.ambiguous || g.ambiguous) && math.Abs(f.value-g.value) == halfDay {
					verdict = Unknown
				}
				sameSubject = sameSubject || g.subject == f.subject
				sameCount = sameCount || g.subject != f.subject && sharesCount(f, g)
			}
		}
		// The number is there, and its unit may be elsewhere: from 3 to 4 pm, de 15 h à 16 h.
		if sameCount && (f.subject == aNumber || !sameSubject && !c.hint) {
			verdict = Unknown
		}
	}
	return verdict
}

func sharesCount(f, g fact) bool {
	if f.subject > g.subject {
		f, g = g, f
	}
	if f.subject == aNumber && g.subject == aClock {
		hour, minute := math.Floor(g.value/60), math.Mod(g.value, 60)
		return slices.Contains([]float64{g.count, hour, hour - 12, hour + 12, minute, 100*g.count + minute, rounded(g.count + minute/100)}, f.count)
	}
	return f.subject == aNumber && g.subject == aLength && f.count == g.count
}
