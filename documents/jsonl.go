// A line is an object with a text, and optionally an id and a title. Other keys are ignored.

package documents

import (
	"encoding/json"
	"strconv"
	"strings"

	"calque/internal/files"
)

const lineForm = `write each line as {"id": "…", "title": "…", "text": "…"}`

// identifier is a JSON string or number.
type identifier string

func (id *identifier) UnmarshalJSON(value []byte) error {
	if value[0] == '"' {
		return json.Unmarshal(value, (*string)(id))
	}
	return json.Unmarshal(value, (*json.Number)(id))
}

func readJSONLines(path, name string, visit func(Document) error) error {
	return files.Lines(path, func(place files.Place, line string) error {
		if strings.TrimSpace(line) == "" {
			return nil
		}
		var row struct {
			ID    identifier
			Title string
			Text  *string
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			return place.Errorf(lineForm, "not a document: %s", strings.TrimPrefix(err.Error(), "json: "))
		}
		if row.Text == nil {
			return place.Errorf(lineForm, "the document has no text")
		}
		if row.ID == "" {
			row.ID = identifier(name + ":" + strconv.Itoa(place.Line))
		}
		return visit(Document{string(row.ID), row.Title, *row.Text, place})
	})
}
