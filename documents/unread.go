package documents

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// officeKinds hold text that a user may expect to be read, unlike pictures and style sheets.
var officeKinds = []string{".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".ppt", ".pptx"}

// Unread returns a note for each folder in which Each passes over PDF or office documents.
func Unread(folders ...string) (notes []string) {
	for _, folder := range folders {
		var names []string
		// Reading the folder reports its faults.
		_ = walk(folder, func(_, name string) error {
			if slices.Contains(officeKinds, strings.ToLower(path.Ext(name))) {
				names = append(names, name)
			}
			return nil
		})
		if names != nil {
			notes = append(notes, fmt.Sprintf("%s: PDF and office files are not read (%d, such as %s); convert them to text.", folder, len(names), names[0]))
		}
	}
	return notes
}
