// Package dict reads dictionaries, glossaries and lexicons. A row is a term, its translation and an
// optional weight, with the best translation first. Tabs part the columns, but a file that a
// spreadsheet saved, with a title, a header, quotes, commas or semicolons, gives the same entries.
// MUSE lists, FreeDict's TEI and dictd files, and TBX termbases are read too.
package dict

import (
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"calque/internal/files"
)

// Entry is one translation of a term. The terms are as typed, with their spaces tidied.
type Entry struct {
	Source, Target string
	Weight         float64 // 1 if the row gives none
	Place          files.Place
	// A mined lexicon has a sentence that shows each term in use.
	SourceExample, TargetExample string
}

// ReadBetween returns the entries of a dictionary or lexicon in the file's order. If the file has a
// header that names languages, the tags choose the two columns.
func ReadBetween(path, from, to string) ([]Entry, error) {
	return reader{path: path, from: from, to: to}.read()
}

// ReadGlossary is ReadBetween, except that a term alone on its row is not to be translated: its
// Target is its Source. A term that has translations into other languages only is left out.
func ReadGlossary(path, from, to string) ([]Entry, error) {
	return reader{path: path, from: from, to: to, glossary: true}.read()
}

type reader struct {
	path     string
	from, to string // empty if unknown
	glossary bool
}

func (r reader) read() ([]Entry, error) {
	parse := r.parse
	switch name := strings.ToLower(r.path); filepath.Ext(strings.TrimSuffix(name, ".gz")) {
	case ".index", ".dict", ".dz":
		return r.readDictd()
	case ".tei":
		parse = r.parseTEI
	case ".tbx":
		parse = r.parseTBX
	case ".xml":
		parse = r.parseXML
	}
	content, err := files.Read(r.path)
	if err != nil {
		return nil, err
	}
	return parse(string(content))
}

func (r reader) parseXML(content string) ([]Entry, error) {
	if strings.Contains(content, "<teiHeader") {
		return r.parseTEI(content)
	}
	return r.parseTBX(content)
}

func tidy(term string) string { return strings.Join(strings.Fields(term), " ") }

func (r reader) parse(content string) ([]Entry, error) {
	rows, err := splitRows(r.path, content)
	if err != nil {
		return nil, err
	}
	if !r.glossary {
		splitWordPairs(rows)
	}
	columns, rows, err := r.findColumns(rows)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, len(rows))
	for _, row := range rows {
		entry := Entry{Source: row.cell(columns.source), Target: row.cell(columns.target), Place: row.place,
			SourceExample: row.cell(columns.sourceExample), TargetExample: row.cell(columns.targetExample)}
		switch {
		case (entry.Source == "" || entry.Target == "") && row.fillsAny(columns.otherLanguages):
			continue
		case entry.Source == "":
			return nil, row.place.Errorf("fill it in, or delete the row", "the row has no term in column %d", columns.source+1)
		case entry.Target == "" && r.glossary:
			entry.Target = entry.Source
		case entry.Target == "":
			return nil, row.place.Errorf(rowForm, "%.60q has no translation", entry.Source)
		}
		if entry.Weight, err = parseWeight(row.cell(columns.weight), row.place); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	if len(entries) == 0 && !r.glossary {
		return nil, files.Place{Path: r.path}.Errorf(rowForm, "no entries")
	}
	return entries, nil
}

const rowForm = "write each row as a term, a tab and its translation"

var thousandsOrDecimals = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)

// parseWeight takes a decimal point or a decimal comma.
func parseWeight(cell string, place files.Place) (float64, error) {
	if cell == "" {
		return 1, nil
	}
	if thousandsOrDecimals.MatchString(cell) {
		return 0, place.Errorf("write it with a decimal point or with no comma", "the comma in the weight %q could mark thousands or decimals", cell)
	}
	weight, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil || math.IsNaN(weight) || math.IsInf(weight, 0) {
		return 0, place.Errorf("give each translation its own row, or name the columns in a header such as: source, target, note",
			"the weight %.60q is not a number", cell)
	}
	return weight, nil
}
