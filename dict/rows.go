// A file is cut into rows of cells as RFC 4180 says, with tabs, semicolons or commas between the
// cells. A tab-separated file that breaks the rules of quoting was not saved by a spreadsheet, so
// its quotation marks are plain text.

package dict

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"calque/internal/files"
)

// row is a record that is not blank. Its last cell is not empty.
type row struct {
	cells []string
	place files.Place
}

// cell returns "" for a column that the row or the file lacks.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return files.UnguardCell(r.cells[column])
}

func (r row) fillsAny(columns []int) bool {
	return slices.ContainsFunc(columns, func(column int) bool { return r.cell(column) != "" })
}

// margin is the number of empty cells that open the row.
func (r row) margin() int {
	return slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
}

func (r row) alone() bool { return r.margin() == len(r.cells)-1 }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func splitRows(path, content string) ([]row, error) {
	if strings.ContainsRune(content, 0) {
		return nil, files.Place{Path: path}.Errorf("save it as CSV or tab-separated text, in UTF-8", "not a text file")
	}
	content = lineEnds.Replace(content)
	separator := findSeparator(path, content)
	rows, err := splitQuoted(path, content, separator)
	if err != nil && separator == '\t' {
		rows, err = nil, nil
		for n, line := range strings.Split(content, "\n") {
			rows = appendRow(rows, strings.Split(line, "\t"), files.Place{Path: path, Line: n + 1})
		}
	}
	return rows, err
}

func splitQuoted(path, content string, separator rune) ([]row, error) {
	records := csv.NewReader(strings.NewReader(content))
	records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace = separator, -1, separator != '\t'
	badQuote := func(line int) error {
		return files.Place{Path: path, Line: line}.Errorf(`put the whole cell in quotes, and write "" for a quotation mark within it`,
			"a quotation mark is out of place or not closed")
	}
	var rows []row
	for {
		cells, err := records.Read()
		if err == io.EOF {
			return rows, nil
		}
		if malformed := new(csv.ParseError); errors.As(err, &malformed) {
			return nil, badQuote(malformed.StartLine)
		}
		line, _ := records.FieldPos(0)
		// Two stray quotation marks would swallow the cells between them.
		if separator == '\t' && slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\t") }) {
			return nil, badQuote(line)
		}
		rows = appendRow(rows, cells, files.Place{Path: path, Line: line})
	}
}

// appendRow leaves out blank rows, comments, Markdown fences, and the line by which Excel is told
// the separator.
func appendRow(rows []row, cells []string, place files.Place) []row {
	filled := 0
	for n, cell := range cells {
		if cells[n] = tidy(cell); cells[n] != "" {
			filled = n + 1
		}
	}
	if filled == 0 || filled == 1 && fence.MatchString(cells[0]) || strings.HasPrefix(cells[0], "# ") || place.Line == 1 && cells[0] == "sep=" {
		return rows
	}
	return append(rows, row{cells[:filled], place})
}

// splitWordPairs cuts the rows of a MUSE list, which has a space between each word and its translation.
func splitWordPairs(rows []row) {
	if slices.ContainsFunc(rows, func(r row) bool { return len(r.cells) != 1 || strings.Count(r.cells[0], " ") != 1 }) {
		return
	}
	for n := range rows {
		rows[n].cells = strings.Fields(rows[n].cells[0])
	}
}

var (
	fence        = regexp.MustCompile("^(```+|~~~+) ?\\w*$")
	quoted       = regexp.MustCompile(`"[^"]*"`)
	decimalComma = regexp.MustCompile(`; ?-?\d+,\d`)
)

// sampleBytes is how much of a file its separator is judged on.
const sampleBytes = 1 << 16

// findSeparator takes the separator that is on most lines, counting tabs double since terms seldom
// hold one. A list of names has no separator, so commas or semicolons must be on more than half of
// the lines, unless the file is named as CSV.
func findSeparator(path, content string) rune {
	content = quoted.ReplaceAllString(content[:min(len(content), sampleBytes)], "_")
	var lines, tabs, semicolons, commas int
	for line := range strings.Lines(decimalComma.ReplaceAllString(content, ";")) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && !fence.MatchString(trimmed) {
			lines++
		}
		tabs += min(1, strings.Count(line, "\t"))
		semicolons += min(1, strings.Count(line, ";"))
		commas += min(1, strings.Count(line, ","))
	}
	namedCSV := strings.HasSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".csv")
	switch {
	case 2*tabs >= max(semicolons, commas), !namedCSV && 2*max(semicolons, commas) <= lines:
		return '\t'
	case semicolons >= commas:
		return ';'
	}
	return ','
}
