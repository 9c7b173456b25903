// A header is a row near the top whose cells name two languages (en, fr-CA, German, Français,
// "Term (en)") or two roles (source and target, term and translation). Whatever is above it is a
// title, and columns that it names otherwise are ignored. Many short words are also language codes
// (it, es, no), so a row of languages below other rows of several cells must name the source's.

package dict

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"calque/text"
)

// titleRows is the most rows that can stand above a header or the first entry.
const titleRows = 10

// columns says where each part of an entry is; -1 for a part that the file lacks.
type columns struct {
	source, target, weight       int
	sourceExample, targetExample int
	otherLanguages               []int
}

type role int

const (
	noRole role = iota
	sourceRole
	targetRole
	weightRole
	sourceExampleRole
	targetExampleRole
)

var roles = map[string]role{
	"source": sourceRole, "src": sourceRole, "term": sourceRole, "word": sourceRole, "headword": sourceRole,
	"from": sourceRole, "original": sourceRole, "terme": sourceRole, "mot": sourceRole, "begriff": sourceRole,
	"target": targetRole, "tgt": targetRole, "trg": targetRole, "translation": targetRole, "candidate": targetRole,
	"to": targetRole, "cible": targetRole, "traduction": targetRole, "übersetzung": targetRole,
	"weight": weightRole, "score": weightRole, "probability": weightRole, "prob": weightRole, "poids": weightRole,
	"source example": sourceExampleRole, "target example": targetExampleRole,
}

// commonLanguages maps codes, and names in a few languages, to codes. Rarer languages are known
// only when the caller asks for them.
var commonLanguages = sync.OnceValue(func() map[string]string {
	codes := map[string]string{}
	namers := []display.Namer{display.Self, display.English.Languages(), display.French.Languages(),
		display.German.Languages(), display.Spanish.Languages()}
	for code := range strings.FieldsSeq("ar bg bn ca cs cy da de el en es et eu fa fi fr ga gl he hi hr hu id is it ja ko " +
		"lt lv ms mt nb nl no pl pt ro ru sk sl sq sr sv sw ta th tr uk ur vi zh") {
		codes[code] = code
		for _, namer := range namers {
			codes[text.Normalize(namer.Name(language.Make(code)))] = code
		}
	}
	return codes
})

// heading is what one cell of a header says of its column.
type heading struct {
	language string
	role     role
}

// language returns the tag that a word stands for, or "".
func (r reader) language(word string) string {
	base := text.BaseLanguage(word)
	if commonLanguages()[base] == base || base == text.BaseLanguage(r.from) || base == text.BaseLanguage(r.to) {
		tag, _ := text.ParseTag(word)
		return tag
	}
	return commonLanguages()[word]
}

func (r reader) heading(cell string) heading {
	name, remark, _ := strings.Cut(text.Normalize(cell), "(")
	name = strings.TrimSpace(name)
	h := heading{r.language(name), roles[name]}
	if h.language != "" {
		h.role = noRole
	} else if h.role == noRole {
		for _, word := range strings.FieldsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) }) {
			if r.language(word) == "" && roles[word] == noRole && word != "text" {
				return heading{}
			}
			// A "target term" is a target.
			h = heading{cmp.Or(h.language, r.language(word)), max(h.role, roles[word])}
		}
	}
	if tag := r.language(strings.Trim(remark, " )")); h.role != noRole || text.TagFit(h.language, tag) > 0 {
		h.language = cmp.Or(tag, h.language)
	}
	return h
}

var decimal = regexp.MustCompile(`^\d[.,]\d{3,}$`)

// findColumns returns the columns, and the rows that hold entries.
func (r reader) findColumns(rows []row) (columns, []row, error) {
	top := rows[:min(len(rows), titleRows+1)]
	firstWide := slices.IndexFunc(top, func(r row) bool { return !r.alone() })
	for n, candidate := range top {
		if decimal.MatchString(candidate.cell(2)) {
			continue // an entry with a weight, though it be "source, cible"
		}
		headings := make([]heading, len(candidate.cells))
		var languages []string
		for column, cell := range candidate.cells {
			headings[column] = r.heading(cell)
			if tag := headings[column].language; tag != "" && !slices.Contains(languages, tag) {
				languages = append(languages, tag)
			}
		}
		withRole := func(wanted role) int {
			return slices.IndexFunc(headings, func(h heading) bool { return h.role == wanted })
		}
		found := columns{source: withRole(sourceRole), target: withRole(targetRole), weight: withRole(weightRole),
			sourceExample: withRole(sourceExampleRole), targetExample: withRole(targetExampleRole)}
		namesSource := slices.ContainsFunc(languages, func(tag string) bool { return text.TagFit(cmp.Or(r.from, "en"), tag) > 0 })
		if found.source >= 0 && headings[found.source].language == "" && n == firstWide && len(languages) > 0 && !namesSource &&
			slices.ContainsFunc(languages, func(tag string) bool { return text.TagFit(r.to, tag) > 0 }) {
			// The header is such as "term, fr, de".
			headings[found.source].language, languages = r.from, append(languages, r.from)
		}
		switch {
		case len(languages) >= 2 && (n == firstWide || namesSource):
			found, err := r.chooseLanguages(candidate, headings, languages, found)
			return found, rows[n+1:], err
		case found.source >= 0 && found.target >= 0:
			return found, rows[n+1:], nil
		}
	}
	if !r.glossary && firstWide > 0 {
		rows = rows[firstWide:]
	}
	margin := commonMargin(rows)
	return columns{source: margin, target: margin + 1, weight: margin + 2, sourceExample: margin + 3, targetExample: margin + 4}, rows, nil
}

// commonMargin is the number of empty columns left of the table. If only numbers would then be the
// translations, those are weights and the terms are missing, so there is no margin.
func commonMargin(rows []row) int {
	if len(rows) == 0 {
		return 0
	}
	margin := slices.MinFunc(rows, func(a, b row) int { return a.margin() - b.margin() }).margin()
	if !slices.ContainsFunc(rows, func(r row) bool { return r.alone() || strings.ContainsFunc(r.cell(margin+1), unicode.IsLetter) }) {
		return 0
	}
	return margin
}

// chooseLanguages picks the columns by the reader's tags, or else takes the first two languages.
func (r reader) chooseLanguages(header row, headings []heading, languages []string, found columns) (columns, error) {
	var left []int
	for column, h := range headings {
		if h.language != "" {
			left = append(left, column)
		}
	}
	var chosen [2]int
	for side, wanted := range [2]string{r.from, r.to} {
		fit := func(column int) int { return text.TagFit(wanted, headings[column].language) }
		slices.SortStableFunc(left, func(a, b int) int { return fit(b) - fit(a) })
		switch {
		case wanted == "":
		case fit(left[0]) == 0:
			return columns{}, header.place.Errorf("add one, or check the languages that you asked for",
				"there is no column for %s, only for %s", wanted, strings.Join(languages, ", "))
		case len(left) > 1 && fit(left[0]) == fit(left[1]):
			return columns{}, header.place.Errorf("head each with a full tag such as fr-CA, and ask for one of them",
				"the columns %q and %q could both be %s", header.cells[left[0]], header.cells[left[1]], wanted)
		}
		chosen[side], left = left[0], left[1:]
	}
	found.source, found.target, found.otherLanguages = chosen[0], chosen[1], left
	return found, nil
}
