// Scoring follows section 3.4 of the thesis: precision, recall and F1 over the top-level concepts,
// in any order. A concept is a label, a role and a verbatim. Case, spacing, punctuation at the
// edges and a leading elided word (l', qu') are ignored, because annotators disagree on them.

package nlu

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var leadingElision = regexp.MustCompile(`^(?:[cdjlmnst]|qu|(?:de|a|ne|su|da)ll|un)'`)

// Tally counts the answers of one kind.
type Tally struct{ Common, Found, Wanted int }

// Precision is the percentage of found answers that were wanted.
func (t Tally) Precision() float64 { return percent(t.Common, t.Found) }

// Recall is the percentage of wanted answers that were found.
func (t Tally) Recall() float64 { return percent(t.Common, t.Wanted) }

// F1 is the harmonic mean of precision and recall.
func (t Tally) F1() float64 { return percent(2*t.Common, t.Found+t.Wanted) }

func (t Tally) plus(u Tally) Tally {
	return Tally{t.Common + u.Common, t.Found + u.Found, t.Wanted + u.Wanted}
}

// percent rounds to one decimal from the exact binary value, as printing does.
func percent(part, whole int) float64 {
	share := float64(part) / float64(max(whole, 1))
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(100*share, 'f', 1, 64), 64)
	return rounded
}

// Evaluation compares predictions with gold annotations. Its zero value is empty and ready.
type Evaluation struct {
	Slots, Nested    Tally // top-level concepts; concepts of every level, under the same parents
	Intents, Exact   Tally // utterances with the right intent; and with all top-level concepts too
	BySlot, ByIntent map[string]Tally
}

// Scores are an evaluation's headline figures, in percent.
type Scores struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	F1Nested  float64 `json:"f1_nested"`
	Intent    float64 `json:"intent"`
	Exact     float64 `json:"exact"`
}

// Scores returns the headline figures.
func (e *Evaluation) Scores() Scores {
	return Scores{e.Slots.Precision(), e.Slots.Recall(), e.Slots.F1(), e.Nested.F1(), e.Intents.Recall(), e.Exact.Recall()}
}

// Add counts one utterance.
func (e *Evaluation) Add(gold, guess Utterance) {
	if e.BySlot == nil {
		e.BySlot, e.ByIntent = map[string]Tally{}, map[string]Tally{}
	}
	wanted, found := map[scoredConcept]int{}, map[scoredConcept]int{}
	countConcepts(wanted, gold, gold.Spans, "")
	countConcepts(found, guess, guess.Spans, "")
	exact := true
	record := func(concept scoredConcept) {
		t := Tally{min(wanted[concept], found[concept]), found[concept], wanted[concept]}
		e.Nested = e.Nested.plus(t)
		if concept.parents == "" {
			e.Slots, e.BySlot[concept.slot] = e.Slots.plus(t), e.BySlot[concept.slot].plus(t)
			exact = exact && t.Found == t.Wanted
		}
	}
	for concept := range wanted {
		record(concept)
	}
	for concept := range found {
		if wanted[concept] == 0 {
			record(concept)
		}
	}
	right := 0
	if gold.Intent == guess.Intent {
		right = 1
	}
	e.Intents = e.Intents.plus(Tally{right, 1, 1})
	e.ByIntent[gold.Intent] = e.ByIntent[gold.Intent].plus(Tally{Common: right, Wanted: 1})
	e.ByIntent[guess.Intent] = e.ByIntent[guess.Intent].plus(Tally{Found: 1})
	if !exact {
		right = 0
	}
	e.Exact = e.Exact.plus(Tally{right, 1, 1})
}

type scoredConcept struct{ parents, slot, verbatim string }

func countConcepts(counts map[scoredConcept]int, u Utterance, spans []Span, parents string) {
	for _, s := range spans {
		counts[scoredConcept{parents, s.Slot(), scoredVerbatim(u.Verbatim(s))}]++
		countConcepts(counts, u, s.Children, parents+"/"+s.Slot())
	}
}

// scoredVerbatim is apart from text.Key so that scores stay comparable if the tokeniser changes.
func scoredVerbatim(s string) string {
	s = strings.ReplaceAll(cases.Fold().String(norm.NFKC.String(s)), "’", "'")
	s = leadingElision.ReplaceAllString(strings.TrimSpace(s), "")
	s = strings.TrimFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' })
	return strings.Join(strings.Fields(s), "")
}
