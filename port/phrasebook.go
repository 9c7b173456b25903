// Every assistant has intents for yes, no, hello and thanks, and models translate these worst: they
// learnt from sentences, and make one up for "yep" or "bye". So a small phrasebook, written for
// Calque, gives them. Its first row names the languages; | parts the spellings of a source phrase.

package port

import (
	_ "embed"
	"slices"
	"strings"

	"calque/dict"
	"calque/nlu"
	"calque/text"
	"calque/translate"
)

//go:embed phrasebook.tsv
var phrasebookTable string

// politeness is the phrasebook's row for "please".
const politeness = "please|"

// phrasebook holds the formulas of one pair of languages.
type phrasebook struct {
	formulas glossary
	please   string // in the target language
}

func newPhrasebook(from, to string) (p phrasebook) {
	rows := strings.Split(strings.TrimSpace(phrasebookTable), "\n")
	languages := strings.Fields(rows[0])
	source, target := slices.Index(languages, text.BaseLanguage(from)), slices.Index(languages, text.BaseLanguage(to))
	if source < 0 || target < 0 || source == target {
		return p
	}
	var entries []dict.Entry
	for _, row := range rows[1:] {
		cells := strings.Split(strings.TrimSpace(row), "\t")
		translation, _, _ := strings.Cut(cells[target], "|")
		for spelling := range strings.SplitSeq(cells[source], "|") {
			entries = append(entries, dict.Entry{Source: spelling, Target: translation})
		}
		if strings.HasPrefix(row, politeness) {
			p.please = translation
		}
	}
	p.formulas = newGlossary(entries)
	return p
}

// apply adds the edits that translate an example made only of formulas, and reports whether it is one.
// Otherwise it cuts a final "please", which models take for the start of a request, and returns its translation.
func (p phrasebook) apply(edits *editList, u nlu.Utterance) (isWhole bool, tail string) {
	ranges, translations := p.formulas.find(u.Text)
	if len(ranges) == 0 {
		return false, ""
	}
	if len(u.Spans) == 0 && len(*edits) == 0 && !translate.HasWords(u.Text, ranges) {
		for i, r := range ranges {
			edits.add(r.Start, r.End, translations[i])
		}
		return true, ""
	}
	last := ranges[len(ranges)-1]
	start := len(strings.TrimRight(u.Text[:last.Start], " ,"))
	isFree := len(u.Spans) == 0 || u.Spans[len(u.Spans)-1].End <= start
	if translations[len(ranges)-1] == p.please && isFree && strings.Trim(u.Text[last.End:], finalMarks+" ") == "" && edits.add(start, last.End, "") {
		return false, u.Text[start:last.Start] + p.please
	}
	return false, ""
}
