// A sheet has a row for each item. The reviewer changes a translation, or writes ok or no as the verdict.
//
//	verdict,source,translation,doubts,intent,examples,confidence,other candidates,key
//	ok,to city(London),à city(Londres),,fly,12,97%,vers city(Londres),k5c0e…-91ab-77f0
//
// The key names the item, its revision, and its translation as it was sent out. It starts with a letter,
// so that no spreadsheet takes it for a number. Rows may be sorted or deleted, and columns moved.

package review

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"calque/internal/files"
	"calque/nlu"
	"calque/text"
)

var (
	sheetColumns = []string{"verdict", "source", "translation", "doubts", "intent", "examples", "confidence", "other candidates", "key"}
	verdicts     = map[string]Action{
		"ok": Accept, "yes": Accept, "y": Accept, "accept": Accept, "accepted": Accept,
		"no": Reject, "n": Reject, "reject": Reject, "rejected": Reject,
	}
)

// inSheet returns rows as a cell shows them: one a line, without canonical values.
func (it *item) inSheet(rows []row) string {
	lines := make([]string, len(rows))
	for i, r := range rows {
		if lines[i] = r.Text; it.Kind == "" {
			lines[i] = withoutValues(it.read(r)).String()
		}
	}
	return strings.Join(lines, "\n")
}

// asSaved is equal for a cell and what a spreadsheet's saving makes of it.
func asSaved(cell string) string {
	return fingerprint(3, strings.Fields(strings.TrimLeft(norm.NFC.String(cell), "'"))...)
}

// WriteCSV writes a sheet of all the items that match a query, in the order of the pages.
func (r *Review) WriteCSV(w io.Writer, q Query) error {
	table, err := view(r, func() ([][]string, error) {
		table, matches := [][]string{slices.Clone(sheetColumns)}, r.matcher(q)
		for _, g := range r.groups {
			for _, it := range g.items {
				if !matches(it) {
					continue
				}
				translation := it.inSheet(it.rows)
				others := slices.DeleteFunc(it.candidates(), func(c row) bool { return hasText(it.rows, c.Text) })
				table = append(table, []string{
					map[Status]string{Accepted: "ok", Edited: "ok", Rejected: "no"}[it.status], it.inSheet([]row{{Text: it.Source}}), translation,
					strings.Join(it.reasons(), "\n"), it.Intent, strconv.Itoa(len(g.items)), fmt.Sprintf("%.0f%%", 100*(1-it.doubt())),
					it.inSheet(others), "k" + it.Key + "-" + it.revision() + "-" + asSaved(translation),
				})
			}
		}
		return table, nil
	})
	if err != nil {
		return err
	}
	// Without a byte order mark, Excel takes UTF-8 for the system's code page.
	content := []byte("\ufeff")
	for _, cells := range table {
		for i, cell := range cells {
			// Every cell is quoted, so that a spreadsheet which parts at semicolons starts no new one.
			cells[i] = `"` + strings.ReplaceAll(files.GuardCell(cell), `"`, `""`) + `"`
		}
		content = append(append(content, strings.Join(cells, ",")...), "\r\n"...)
	}
	_, err = w.Write(content)
	return err
}

// sheetRow is the cells that are read back.
type sheetRow struct {
	place                     files.Place
	verdict, translation, key string
}

func (row sheetRow) keyParts() []string { return strings.Split(strings.TrimPrefix(row.key, "k"), "-") }

// maxTitleRows is how far down the header may be.
const maxTitleRows = 20

func parseSheet(name, content string) (rows []sheetRow, err error) {
	place := files.Place{Path: name}
	if !strings.Contains(content, "\r\n") {
		content = strings.ReplaceAll(content, "\r", "\n") // as Excel's Macintosh CSV ends its lines
	}
	for line := range strings.Lines(content) {
		if place.Line++; place.Line > maxTitleRows {
			break
		}
		for _, separator := range ",;\t" {
			header, _ := newSheetReader(line, separator).Read()
			var columns []int
			for _, wanted := range []string{"verdict", "translation", "key"} {
				columns = append(columns, slices.IndexFunc(header, func(cell string) bool { return text.Key(cell) == wanted }))
			}
			if !slices.Contains(columns, -1) {
				return readSheetRows(place, newSheetReader(content[len(line):], separator), columns)
			}
		}
		content = content[len(line):]
	}
	return nil, files.Place{Path: name}.Errorf("save the sheet that Calque wrote as CSV in UTF-8, with its header row", "there are no columns headed verdict, translation and key")
}

func newSheetReader(content string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

func readSheetRows(header files.Place, reader *csv.Reader, columns []int) (rows []sheetRow, err error) {
	for {
		cells, err := reader.Read()
		if syntax := new(csv.ParseError); errors.As(err, &syntax) {
			return nil, files.Place{Path: header.Path, Line: header.Line + syntax.StartLine}.Errorf("put the cell in quotes, and double those inside it", "%v", syntax.Err)
		} else if err != nil {
			return rows, nil
		}
		line, _ := reader.FieldPos(0)
		cell := func(column int) string {
			if columns[column] >= len(cells) {
				return ""
			}
			return strings.TrimSpace(files.UnguardCell(cells[columns[column]]))
		}
		if row := (sheetRow{files.Place{Path: header.Path, Line: header.Line + line}, cell(0), norm.NFC.String(cell(1)), cell(2)}); row.verdict+row.translation+row.key != "" && text.Key(row.key) != "key" {
			rows = append(rows, row)
		}
	}
}

// badSheet is an ErrInvalid that speaks for itself.
type badSheet struct{ error }

func (badSheet) Is(target error) bool { return target == ErrInvalid }

// ReadCSV turns a filled-in sheet into decisions: all of them, or none if a cell is wrong.
func (r *Review) ReadCSV(name string, sheet io.Reader) (Imported, error) {
	content, err := files.ReadAll(name, files.Decode(sheet))
	if err != nil {
		return Imported{}, badSheet{err}
	}
	rows, err := parseSheet(name, string(content))
	if err != nil {
		return Imported{}, badSheet{err}
	}
	return alter(r, func() (Imported, error) {
		imported := Imported{Skipped: []string{}}
		var lines []*line
		decided := map[string]*line{}
		for _, row := range rows {
			d, skipped, err := r.sheetDecision(row)
			switch {
			case err != nil:
				return Imported{}, badSheet{err}
			case skipped != "":
				imported.Skipped = append(imported.Skipped, row.place.String()+": "+skipped)
			case d != nil && decided[d.Key] == nil:
				d.By, lines, decided[d.Key] = "sheet", append(lines, d), d
				*map[Action]*int{Accept: &imported.Accepted, Edit: &imported.Edited, Reject: &imported.Rejected}[d.Do]++
			case d != nil && (d.Do != decided[d.Key].Do || !sameTexts(d.Rows, decided[d.Key].Rows)):
				return Imported{}, badSheet{row.place.Errorf("keep one of them", "a row above has the same key and says otherwise")}
			}
		}
		if len(rows) > 0 && !slices.ContainsFunc(rows, func(row sheetRow) bool { return r.byKey[row.keyParts()[0]] != nil }) {
			return Imported{}, badSheet{files.Place{Path: name}.Errorf("name the output that it was exported from", "none of its rows is in %s", r.output)}
		}
		if len(lines) == 0 {
			return imported, nil
		}
		outcome, err := r.enact(lines, lines, nil)
		imported.Step = outcome.Step
		return imported, err
	})
}

// sheetDecision returns what a row of the sheet decides, if anything, or why it is skipped.
func (r *Review) sheetDecision(row sheetRow) (d *line, skipped string, err error) {
	key := row.keyParts()
	if len(key) != 3 || len(key[2]) != len(asSaved("")) {
		return nil, "", row.place.Errorf("restore it; add new examples to the output itself", "the key is %q, which Calque did not write", row.key)
	}
	action, isKnown := verdicts[text.Key(row.verdict)]
	if !isKnown && row.verdict != "" {
		return nil, "", row.place.Errorf("write ok or no, or leave it empty", "the verdict is %q", row.verdict)
	}
	if asSaved(row.translation) != key[2] && action != Reject {
		switch {
		case row.translation != "":
			action = Edit
		case action == Accept:
			return nil, "", row.place.Errorf("restore it, or change the verdict", "the verdict is %q, but the translation was emptied", row.verdict)
		default:
			action = Reject
		}
	}
	it := r.byKey[key[0]]
	switch {
	case action == "":
		return nil, "", nil
	case r.groupOf[it] == nil:
		return nil, "its source has changed or gone since the sheet was made", nil
	case action == Reject && it.status == Rejected, action != Reject && it.isDone() && asSaved(it.inSheet(it.rows)) == asSaved(row.translation):
		return nil, "", nil
	case it.revision() != key[1]:
		return nil, fmt.Sprintf("%q was changed by someone else since the sheet was made", it.source.Text), nil
	case action == Edit && row.verdict == "" && !strings.ContainsFunc(row.translation, unicode.IsLetter):
		return nil, fmt.Sprintf("%q may be a number or date that the spreadsheet rewrote; write ok beside it if it is meant", row.translation), nil
	case action == Accept && len(it.rows) == 0:
		return nil, "", row.place.Errorf("write one, or change the verdict", "there is no translation to accept")
	case action != Edit:
		return verdict(it, action), "", nil
	}
	typed := []nlu.Utterance{{Text: row.translation}}
	if it.Kind != PromptKind {
		typed = nil
		for line := range strings.Lines(row.translation) {
			u := nlu.Utterance{Text: strings.TrimSpace(line)}
			if it.Kind == "" {
				if u, err = nlu.ParseNotation(u.Text); err != nil {
					return nil, "", row.place.Errorf("", "%v", err)
				}
			}
			if u.Text != "" {
				typed = append(typed, u)
			}
		}
	}
	d = lineFor(it, Edit, nil)
	if d.Rows, err = r.checkedRows(it, typed); err != nil {
		return nil, "", row.place.Errorf("", "%v", err)
	}
	return d, "", nil
}
