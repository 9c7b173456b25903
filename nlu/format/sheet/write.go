package sheet

import (
	"encoding/json"
	"strconv"
	"strings"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format/adapter"
)

// port keeps the sheet's columns and its separator.
func port(tree *adapter.Tree, _, ported *nlu.Dataset) ([]adapter.Loss, error) {
	l, _, err := open(tree)
	if err != nil {
		return nil, err
	}
	content, losses := l.write(ported)
	name, _ := tree.Lone()
	tree.Put(name, content)
	return losses, nil
}

func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	content, losses := newLayout(',', []string{"id", "intent", "text"}).write(data)
	return adapter.NewFile("data.csv", content), losses, nil
}

// widen adds the columns that data needs.
func (l layout) widen(data *nlu.Dataset) layout {
	known := map[string]bool{}
	for _, key := range l.extraKeys() {
		known[key] = true
	}
	for _, u := range data.Utterances {
		for _, need := range []struct {
			field  string
			needed bool
		}{{"intent", u.Intent != ""}, {"annotated", len(u.Spans) > 0}, {"source", u.Source != ""}, {"confidence", u.Confidence != 0}} {
			if need.needed && !l.has(need.field) {
				l.columns[need.field], l.header = len(l.header), append(l.header, need.field)
			}
		}
		for _, key := range adapter.ExtraKeys(u.Extra) {
			if !known[key] && len(l.header) < maxColumns && len(newLayout(',', []string{key}).columns) == 0 {
				known[key], l.header = true, append(l.header, key)
			}
		}
	}
	return l
}

// maxColumns keeps rows whose extra fields all differ from making a sheet of quadratic size.
const maxColumns = 200

func (l layout) write(data *nlu.Dataset) (out []byte, losses []adapter.Loss) {
	l = l.widen(data)
	// Without a byte order mark, Excel takes UTF-8 for the system's code page.
	out = l.appendRow([]byte("\ufeff"), l.header)
	fields, keys := make([]string, len(l.header)), l.extraKeys()
	for field, i := range l.columns {
		fields[i] = field
	}
	cells := make([]string, len(l.header))
	for _, u := range data.Utterances {
		values := map[string]string{"id": u.ID, "intent": u.Intent, "text": u.Text, "source": u.Source}
		if len(u.Spans) > 0 || !l.has("text") {
			values["annotated"] = u.String()
		}
		if u.Confidence != 0 {
			values["confidence"] = strconv.FormatFloat(u.Confidence, 'f', -1, 64)
		}
		for i := range cells {
			cells[i] = values[fields[i]]
			if raw := u.Extra[keys[i]]; fields[i] == "" && raw != nil && json.Unmarshal(raw, &cells[i]) != nil {
				cells[i] = string(raw)
			}
		}
		dropped := adapter.HasExtra(u.Extra, keys...)
		for s := range nlu.Walk(u.Spans) {
			dropped = dropped || adapter.HasExtra(s.Extra)
		}
		if dropped {
			losses = append(losses, adapter.Changed(u, "extra fields that cannot have a column are dropped"))
		}
		out = l.appendRow(out, cells)
	}
	return out, losses
}

// appendRow quotes a cell with any separator in it, since the spreadsheet may assume another one.
func (l layout) appendRow(out []byte, cells []string) []byte {
	for i, cell := range cells {
		if i > 0 {
			out = append(out, byte(l.separator))
		}
		cell = files.GuardCell(cell)
		if strings.ContainsAny(cell, ",;\t\"\r\n") || strings.TrimSpace(cell) != cell {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		out = append(out, cell...)
	}
	return append(out, "\r\n"...)
}
