// Package native reads and writes Calque's own format: JSON Lines, each the JSON form of an
// nlu.Utterance.
package native

import (
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
)

// Format is Calque's JSON Lines.
var Format = &adapter.Format{
	Name:       "jsonl",
	Extensions: []string{".jsonl", ".ndjson"},
	Holds:      adapter.Holds{Intents: true, Nested: true, InWord: true, Values: true, Roles: true, Groups: true, Words: true, Extra: true},
	Detect:     detect,
	Loose:      true,
	Read:       read,
	Create:     create,
}

func detect(tree *adapter.Tree) bool {
	first, _, _ := strings.Cut(tree.LoneHead(), "\n")
	return tree.HasExtension(".jsonl", ".ndjson") || strings.HasPrefix(first, "{") && strings.Contains(first, `"text"`)
}

func read(tree *adapter.Tree, _ string) (*nlu.Dataset, error) {
	return adapter.ReadLines(tree, func(line string) (u nlu.Utterance, err error) {
		err = u.UnmarshalJSON([]byte(line))
		return u, err
	})
}

func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	out := make([]byte, 0, roughSize(data))
	for _, u := range data.Utterances {
		row, err := u.MarshalJSON()
		if err != nil {
			return nil, nil, err
		}
		out = append(append(out, row...), '\n')
	}
	return adapter.NewFile("data.jsonl", out), nil, nil
}

// roughSize errs high, since growing a large buffer holds two copies of it at once.
func roughSize(data *nlu.Dataset) (size int) {
	const perObject = 100
	for _, u := range data.Utterances {
		size += len(u.ID) + len(u.Text) + len(u.Intent) + perObject*(1+len(u.Spans))
		for key, value := range u.Extra {
			size += len(key) + len(value) + len(`,"":`)
		}
	}
	return size
}
