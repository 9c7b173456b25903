// Package study runs the experiments of the papers behind Calque, and presents their results as
// tables and plots.
package study

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"calque/internal/files"
)

// Table is one result of a study.
type Table struct {
	Name    string // the stem of its files and its key in JSON, such as "curves"
	Title   string
	Columns []string
	// Rows hold a cell for each column: a string, an int, a float64 (shown with one decimal), a
	// Fixed, or nil for no value. NaN and the infinities count as no value.
	Rows  [][]any
	Notes []string // sentences under the table
	Plots []Plot
}

// Fixed is a cell that shows a number with the given count of decimals.
type Fixed struct {
	Value    float64
	Decimals int
}

// Add appends a row. A wrong number of cells is a bug of the caller, and panics.
func (t *Table) Add(cells ...any) {
	if len(cells) != len(t.Columns) {
		panic(fmt.Sprintf("study: a row of %d cells in table %q of %d columns", len(cells), t.Name, len(t.Columns)))
	}
	t.Rows = append(t.Rows, cells)
}

// Note appends a sentence to show under the table.
func (t *Table) Note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// plain returns a cell as a string on one line, a json.Number, or nil.
func plain(cell any) any {
	switch cell := cell.(type) {
	case nil:
		return nil
	case int:
		return json.Number(strconv.Itoa(cell))
	case float64:
		return plain(Fixed{cell, 1})
	case Fixed:
		if !isFinite(cell.Value) {
			return nil
		}
		shown := strconv.FormatFloat(cell.Value, 'f', cell.Decimals, 64)
		if strings.Trim(shown, "-0.") == "" {
			shown = strings.TrimPrefix(shown, "-")
		}
		return json.Number(shown)
	}
	return strings.Join(strings.Fields(fmt.Sprint(cell)), " ")
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// grid returns the header and the rows as text, and which columns hold numbers. Cells that are
// not numbers pass through escape.
func (t Table) grid(missing string, escape func(string) string) (lines [][]string, isNumeric []bool) {
	isNumeric = make([]bool, len(t.Columns))
	header := make([]any, len(t.Columns))
	for i, name := range t.Columns {
		header[i] = name
	}
	for _, row := range slices.Concat([][]any{header}, t.Rows) {
		line := make([]string, len(row))
		for i, cell := range row {
			switch cell := plain(cell).(type) {
			case json.Number:
				line[i], isNumeric[i] = string(cell), true
			case string:
				line[i] = escape(cell)
			default:
				line[i] = missing
			}
		}
		lines = append(lines, line)
	}
	return lines, isNumeric
}

// Text returns the table with its columns aligned, numbers to the right.
func (t Table) Text() string {
	lines, isNumeric := t.grid("-", func(cell string) string { return cell })
	widths := make([]int, len(t.Columns))
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	out := []string{t.Title}
	for _, line := range lines {
		for i, cell := range line {
			if isNumeric[i] {
				line[i] = fmt.Sprintf("%*s", widths[i], cell)
			} else {
				line[i] = fmt.Sprintf("%-*s", widths[i], cell)
			}
		}
		out = append(out, strings.TrimRight(strings.Join(line, "  "), " "))
	}
	return strings.Join(append(out, t.Notes...), "\n") + "\n"
}

func escapeMarkdown(s string) string {
	var out strings.Builder
	for _, r := range s {
		if strings.ContainsRune("\\`*_[]<>|&~$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Markdown returns the table as a heading, a pipe table and a paragraph for each note.
func (t Table) Markdown() string {
	lines, isNumeric := t.grid("", escapeMarkdown)
	rule := make([]string, len(t.Columns))
	for i := range rule {
		if rule[i] = "---"; isNumeric[i] {
			rule[i] = "---:"
		}
	}
	out := []string{"### " + escapeMarkdown(t.Title), ""}
	for _, line := range slices.Insert(lines, 1, rule) {
		out = append(out, "| "+strings.Join(line, " | ")+" |")
	}
	for _, note := range t.Notes {
		out = append(out, "", escapeMarkdown(note))
	}
	return strings.Join(out, "\n") + "\n"
}

// WriteTSV writes the header and the rows for a spreadsheet. Text that would run as a formula
// gets an apostrophe before it.
func (t Table) WriteTSV(w io.Writer) error {
	lines, _ := t.grid("", files.GuardCell)
	writer := csv.NewWriter(w)
	writer.Comma = '\t'
	return writer.WriteAll(lines)
}

// MarshalJSON gives the title, the columns, the notes, and each row as an object keyed by column.
func (t Table) MarshalJSON() ([]byte, error) {
	rows := make([]map[string]any, len(t.Rows))
	for i, row := range t.Rows {
		rows[i] = map[string]any{}
		for column, cell := range row {
			rows[i][t.Columns[column]] = plain(cell)
		}
	}
	return json.Marshal(map[string]any{"title": t.Title, "columns": t.Columns, "rows": rows, "notes": append([]string{}, t.Notes...)})
}

// Save writes NAME.tsv for each table into a folder, with NAME.svg or NAME-PLOT.svg for each of its
// plots. Each file is written whole or not at all, and other files in the folder stay.
func Save(dir string, tables []Table) error {
	for _, table := range tables {
		if err := files.Write(filepath.Join(dir, table.Name+".tsv"), table.WriteTSV); err != nil {
			return err
		}
		for _, plot := range table.Plots {
			name := strings.TrimSuffix(table.Name+"-"+plot.Name, "-") + ".svg"
			if err := files.WriteBytes(filepath.Join(dir, name), plot.SVG()); err != nil {
				return err
			}
		}
	}
	return nil
}
