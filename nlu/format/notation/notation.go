// Package notation reads and writes a text file with an example on each line, in the notation of
// nlu.ParseNotation. An intent and a tab may come first:
//
//	fly	from ORIGIN(CITY(Boston))
package notation

import (
	"errors"
	"regexp"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
)

// Format is the LABEL(words) notation.
var Format = &adapter.Format{
	Name:       "notation",
	Extensions: []string{".txt"},
	Holds:      adapter.Holds{Intents: true, Nested: true, InWord: true, Values: true, Roles: true, Groups: true, Words: true},
	Detect:     detect,
	Loose:      true,
	Read:       read,
	Create:     create,
}

var labelled = regexp.MustCompile(`^[^{<\n](?s:.*?)[\w"]\([^()\n]+\)`)

func detect(tree *adapter.Tree) bool {
	head := tree.LoneHead()
	if head == "" || strings.ContainsRune(head, 0) || strings.HasPrefix(head, `{"`) {
		return false
	}
	return tree.HasExtension(".txt") || tree.HasExtension("") && labelled.MatchString(head)
}

func read(tree *adapter.Tree, _ string) (*nlu.Dataset, error) {
	return adapter.ReadLines(tree, func(line string) (nlu.Utterance, error) {
		intent, example, found := strings.Cut(line, "\t")
		if !found {
			intent, example = "", line
		}
		if example = strings.TrimRight(example, "\t"); strings.Contains(example, "\t") || strings.HasPrefix(intent, `"`) {
			return nlu.Utterance{}, errors.New("the line has quoted cells or a third column; write an intent, a tab and the example, or save it as CSV with a header")
		}
		u, err := nlu.ParseNotation(example)
		u.Intent = strings.TrimSpace(intent)
		return u, err
	})
}

func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	return adapter.WriteLines("data.txt", "", data, func(u nlu.Utterance) (line, refusal string) {
		if line = u.String(); u.Intent != "" {
			line = u.Intent + "\t" + line
		}
		if strings.TrimSpace(line) == "" || strings.HasPrefix(u.Intent, `"`) {
			return "", "it is blank, or its intent starts with a quote"
		}
		return line, ""
	})
}
