// Package sheet reads and writes CSV as spreadsheets save it: parted by commas, semicolons or tabs,
// with a header row that may have titles above it.
//
//	id,intent,text,annotated
//	7,fly,to Boston,to city(Boston)
//
// The annotated column has the spans, in the notation of nlu.ParseNotation, and is empty if there
// are none. Other columns are kept. A cell that a spreadsheet would run as a formula is written
// after an apostrophe, which reading takes off again.
package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/text"
)

// Format is CSV.
var Format = &adapter.Format{
	Name:       "csv",
	Extensions: []string{".csv"},
	Holds:      adapter.Holds{Intents: true, Nested: true, InWord: true, Values: true, Roles: true, Groups: true, Words: true, Extra: true},
	Detect:     detect,
	Loose:      true,
	Read:       read,
	Port:       port,
	Create:     create,
}

// maxTitleRows is how far down the header may be.
const maxTitleRows = 20

var (
	// headings gives the names that each of our columns may have, the best first.
	headings = map[string][]string{
		"id":         {"id"},
		"intent":     {"intent", "intent name", "label", "category"},
		"text":       {"text", "utterance", "example", "training phrase", "phrase", "sentence", "query"},
		"annotated":  {"annotated"},
		"source":     {"source"},
		"confidence": {"confidence"},
	}
)

// layout is the shape of a sheet.
type layout struct {
	separator rune
	header    []string
	line      int            // of the header
	columns   map[string]int // of the headings that it has
}

func newLayout(separator rune, header []string) layout {
	l := layout{separator: separator, header: header, columns: map[string]int{}}
	for field, names := range headings {
		for _, name := range slices.Backward(names) {
			if i := slices.IndexFunc(header, func(cell string) bool { return text.Key(cell) == name }); i >= 0 {
				l.columns[field] = i
			}
		}
	}
	return l
}

func (l layout) has(field string) bool {
	_, found := l.columns[field]
	return found
}

// extraKeys returns the key in Extra of each column, or "" for one of ours. A column whose heading
// is empty or taken goes by its number.
func (l layout) extraKeys() []string {
	keys := make([]string, len(l.header))
	taken := map[string]bool{"": true, "spans": true, "pattern": true}
	for i, name := range l.header {
		if keys[i] = name; taken[name] || !adapter.HasExtra(nlu.JSONFields{name: nil}) {
			keys[i] = "column " + strconv.Itoa(i+1)
		}
		taken[name] = true
	}
	for _, i := range l.columns {
		keys[i] = ""
	}
	return keys
}

func newReader(content string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// findHeader returns the row and separator that give the most of our columns, text among them.
func findHeader(content string) (best layout, found bool) {
	number := 0
	for line := range strings.Lines(content) {
		if number++; number > maxTitleRows {
			break
		}
		for _, separator := range ",;\t" {
			cells, _ := newReader(line, separator).Read()
			for i := range cells {
				cells[i] = strings.TrimSpace(files.UnguardCell(cells[i]))
			}
			if l := newLayout(separator, cells); (l.has("text") || l.has("annotated")) && len(l.columns) > len(best.columns) {
				l.line = number
				best, found = l, true
			}
		}
	}
	return best, found
}

func detect(tree *adapter.Tree) bool {
	head := tree.LoneHead()
	l, _ := findHeader(head)
	return len(l.columns) > 1 && head[0] != '{' || head != "" && tree.HasExtension(".csv", ".tsv")
}

// open returns a sheet's layout, and its text from the header on.
func open(tree *adapter.Tree) (l layout, content string, err error) {
	place := files.Place{Path: tree.Path}
	name, lone := tree.Lone()
	if !lone {
		return l, "", place.Errorf("save the sheet as CSV in UTF-8", "is a folder, a zip or a workbook")
	}
	if content, err = tree.Text(name); err != nil {
		return l, "", err
	}
	l, found := findHeader(content)
	if !found {
		return l, "", place.Errorf("put a row with text and intent above the examples", "no column is headed text or utterance")
	}
	return l, strings.SplitN(content, "\n", l.line)[l.line-1], nil
}

func read(tree *adapter.Tree, _ string) (*nlu.Dataset, error) {
	l, content, err := open(tree)
	if err != nil {
		return nil, err
	}
	data, place := &nlu.Dataset{}, files.Place{Path: tree.Path}
	reader := newReader(content, l.separator)
	var header []string
	keys := l.extraKeys()
	for {
		cells, err := reader.Read()
		if syntax := new(csv.ParseError); errors.As(err, &syntax) {
			place.Line = l.line - 1 + syntax.StartLine
			return nil, place.Errorf(`put the cell in quotes, and double those inside it`, "%v", syntax.Err)
		}
		if errors.Is(err, io.EOF) {
			return data, nil
		}
		if header == nil {
			header = slices.Clone(cells)
		}
		if slices.Equal(cells, header) || isBlank(cells) {
			continue
		}
		line, _ := reader.FieldPos(0)
		place.Line = l.line - 1 + line
		u, err := l.utterance(place, cells, keys)
		if err != nil {
			return nil, err
		}
		data.Utterances = append(data.Utterances, u)
	}
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func (l layout) utterance(place files.Place, cells, keys []string) (u nlu.Utterance, err error) {
	if !isBlank(cells[min(len(l.header), len(cells)):]) {
		return u, place.Errorf("put quotes around a cell that holds "+strconv.QuoteRune(l.separator), "the row has more cells than the header")
	}
	cell := func(field string) string {
		if i, found := l.columns[field]; found && i < len(cells) {
			return files.UnguardCell(cells[i])
		}
		return ""
	}
	u.Text = cell("text")
	if annotated := cell("annotated"); strings.TrimSpace(annotated) != "" {
		typed := u.Text
		if u, err = nlu.ParseNotation(annotated); err != nil {
			return u, place.Errorf("", "%v", err)
		}
		if typed != "" && !adapter.Respace(&u, typed) {
			return u, place.Errorf("make them agree, or empty one", "the text is %q, but the annotated text is %q", typed, u.Text)
		}
	}
	u.Place, u.ID, u.Intent, u.Source = place, strings.TrimSpace(cell("id")), strings.TrimSpace(cell("intent")), strings.TrimSpace(cell("source"))
	if confidence := strings.TrimSpace(cell("confidence")); confidence != "" {
		if u.Confidence, err = strconv.ParseFloat(strings.Replace(confidence, ",", ".", 1), 64); err != nil || !(0 <= u.Confidence && u.Confidence <= 1) {
			return u, place.Errorf("make it a number from 0 to 1, or rename the column", "the confidence is %q", confidence)
		}
	}
	extra := nlu.JSONFields{}
	for i, value := range cells[:min(len(l.header), len(cells))] {
		if value != "" && keys[i] != "" {
			extra[keys[i]] = nlu.AppendJSONString(nil, files.UnguardCell(value))
		}
	}
	u.Extra = extra.Rest()
	return u, nil
}
