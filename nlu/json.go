// The JSON form of an utterance is a row of the native format:
//
//	{"id": "7", "text": "to Boston", "intent": "fly", "spans": [{"start": 3, "end": 9, "label": "city"}]}
//
// Offsets count code points. A row may add source and confidence, and a span may add value, role,
// group, confidence and children. Other fields are kept in Extra. So is an id or a value that is
// not a string: the Go field then holds its JSON text, and while that is unchanged it is written
// back with its type.

package nlu

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

var (
	rowFields  = []string{"id", "text", "intent", "spans", "source", "confidence", "pattern"}
	spanFields = []string{"start", "end", "label", "value", "role", "group", "confidence", "children"}
)

// MarshalJSON writes a row of the native format.
func (u Utterance) MarshalJSON() ([]byte, error) {
	row := []byte{'{'}
	row = appendName(row, "id", u.ID, u.Extra)
	row = AppendJSONString(appendKey(row, "text"), u.Text)
	if row = appendName(row, "intent", u.Intent, u.Extra); u.Intent == "" {
		row = append(appendKey(row, "intent"), `""`...)
	}
	row = appendSpans(appendKey(row, "spans"), indexCodePoints(u.Text), u.Spans)
	row = appendName(row, "source", u.Source, u.Extra)
	row = appendConfidence(row, u.Confidence)
	if u.Pattern {
		row = append(appendKey(row, "pattern"), "true"...)
	}
	return append(AppendJSONFields(row, u.Extra, rowFields), '}'), nil
}

func appendSpans(row []byte, index codePointIndex, spans []Span) []byte {
	row = append(row, '[')
	for i, s := range spans {
		if i > 0 {
			row = append(row, ',')
		}
		row = fmt.Appendf(row, `{"start":%d,"end":%d`, index.fromBytes(s.Start), index.fromBytes(s.End))
		row = appendName(row, "label", s.Label, s.Extra)
		row = appendName(row, "value", s.Value, s.Extra)
		row = appendName(row, "role", s.Role, s.Extra)
		row = appendName(row, "group", s.Group, s.Extra)
		row = appendConfidence(row, s.Confidence)
		if len(s.Children) > 0 {
			row = appendSpans(appendKey(row, "children"), index, s.Children)
		}
		row = append(AppendJSONFields(row, s.Extra, spanFields), '}')
	}
	return append(row, ']')
}

func appendKey(row []byte, key string) []byte {
	if row[len(row)-1] != '{' {
		row = append(row, ',')
	}
	return append(AppendJSONString(row, key), ':')
}

func appendName(row []byte, key, name string, extra map[string]json.RawMessage) []byte {
	if name == "" {
		return row
	}
	return AppendJSONName(appendKey(row, key), name, extra[key])
}

func appendConfidence(row []byte, confidence float64) []byte {
	if confidence == 0 || math.IsNaN(confidence) {
		return row
	}
	return strconv.AppendFloat(appendKey(row, "confidence"), confidence, 'g', -1, 64)
}

// AppendJSONFields appends the fields that are not known to an object that is still open.
func AppendJSONFields(row []byte, extra map[string]json.RawMessage, known []string) []byte {
	for _, key := range slices.Sorted(maps.Keys(extra)) {
		if !slices.Contains(known, key) {
			line := bytes.NewBuffer(appendKey(row, key))
			if json.Compact(line, extra[key]) != nil {
				line.WriteString("null")
			}
			row = line.Bytes()
		}
	}
	return row
}

// AppendJSONName appends name as a JSON string, unless it is still the number or other value
// that was read as typed.
func AppendJSONName(to []byte, name string, typed json.RawMessage) []byte {
	if string(typed) == name && name != "" {
		return append(to, typed...)
	}
	return AppendJSONString(to, name)
}

// AppendJSONString appends s as a JSON string, leaving <, > and & readable.
func AppendJSONString(to []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf {
			buffer := bytes.NewBuffer(to)
			encoder := json.NewEncoder(buffer)
			encoder.SetEscapeHTML(false)
			encoder.Encode(s) // a string always encodes
			return buffer.Bytes()[:buffer.Len()-1]
		}
	}
	return append(append(append(to, '"'), s...), '"')
}

// UnmarshalJSON reads a row of the native format. Check then tells whether its spans form a tree.
func (u *Utterance) UnmarshalJSON(row []byte) error {
	var fields JSONFields
	if err := json.Unmarshal(row, &fields); err != nil {
		if errors.As(err, new(*json.SyntaxError)) {
			return fmt.Errorf("not valid JSON (%w); write one whole object on each line", err)
		}
		return errors.New(`the row is not an object; write it as {"text": "..."}`)
	}
	if !fields.has("text") {
		return errors.New(`the row has no "text"; add it`)
	}
	*u = Utterance{Place: u.Place, ID: fields.TakeName("id"), Intent: fields.TakeName("intent"), Source: fields.TakeName("source")}
	var spans []JSONFields
	for _, err := range []error{
		fields.take("text", &u.Text, "a string"),
		fields.take("confidence", &u.Confidence, "a number"),
		fields.take("pattern", &u.Pattern, "true or false"),
		fields.take("spans", &spans, "a list of objects"),
	} {
		if err != nil {
			return err
		}
	}
	err := u.Check() // of the text's length, before offsets are counted into it
	if err != nil {
		return err
	}
	u.Extra = fields.Rest()
	u.Spans, err = readSpans(spans, u.Text, indexCodePoints(u.Text), 1)
	return err
}

func readSpans(objects []JSONFields, text string, index codePointIndex, depth int) (spans []Span, err error) {
	for _, fields := range objects {
		if depth > MaxSpanDepth {
			return nil, fmt.Errorf("spans nest deeper than the limit of %d; flatten them", MaxSpanDepth)
		}
		if !fields.has("start") || !fields.has("end") {
			return nil, fmt.Errorf(`a span of %q lacks "start" or "end"; give it both`, text)
		}
		s := Span{Label: fields.TakeName("label"), Value: fields.TakeName("value"), Role: fields.TakeName("role"), Group: fields.TakeName("group")}
		var children []JSONFields
		for _, key := range []string{"start", "end"} {
			fields[key] = bytes.TrimSuffix(fields[key], []byte(".0")) // as data frames write whole numbers
		}
		for _, err := range []error{
			fields.take("start", &s.Start, "a whole number"),
			fields.take("end", &s.End, "a whole number"),
			fields.take("confidence", &s.Confidence, "a number"),
			fields.take("children", &children, "a list of objects"),
		} {
			if err != nil {
				return nil, err
			}
		}
		s.Start, s.End, s.Extra = index.toBytes(s.Start), index.toBytes(s.End), fields.Rest()
		if s.Children, err = readSpans(children, text, index, depth+1); err != nil {
			return nil, err
		}
		spans = append(spans, s)
	}
	return spans, nil
}

// JSONFields is a JSON object whose known fields are taken out, so that the rest can be kept.
type JSONFields map[string]json.RawMessage

// TakeName removes a string and returns it. A value of another type stays, and its JSON text is
// returned. A missing or null field gives "".
func (f JSONFields) TakeName(key string) (name string) {
	if f.take(key, &name, "") == nil {
		return name
	}
	var compact bytes.Buffer
	json.Compact(&compact, f[key]) // it has been parsed already
	f[key] = compact.Bytes()
	return compact.String()
}

// Rest returns the fields that were not taken, or nil.
func (f JSONFields) Rest() map[string]json.RawMessage {
	if len(f) == 0 {
		return nil
	}
	return f
}

func (f JSONFields) has(key string) bool { return f[key] != nil && string(f[key]) != "null" }

func (f JSONFields) take(key string, into any, kind string) error {
	if raw := f[key]; raw != nil && json.Unmarshal(raw, into) != nil {
		return fmt.Errorf("%q is %.40s; make it %s", key, raw, kind)
	}
	delete(f, key)
	return nil
}
