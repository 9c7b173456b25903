package rasa

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
)

// noIntent stands in for the intent that Rasa requires of every example.
const noIntent = "inform"

var (
	responsePath = regexp.MustCompile(`^(utter_[^\[]*)\[\d+\]\.(text)?`)
	notInName    = regexp.MustCompile(`[^\pL\pN]+`)
)

// writer builds a new file.
type writer struct {
	strings.Builder
	losses []adapter.Loss
}

func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	w := &writer{}
	w.WriteString("version: \"3.1\"\nnlu:\n")
	keys, groups := adapter.GroupBy(data.Utterances, func(u nlu.Utterance) string { return u.Intent + "\x00" + string(u.Extra[intentMetadata]) })
	for _, key := range keys {
		w.writeIntent(groups[key])
	}
	for _, list := range data.Lists {
		if !list.StandIn {
			w.writeList(list)
		}
	}
	for _, regex := range data.Regexes {
		w.writeBlock("regex", regex.Name, regex.Patterns)
	}
	w.writeResponses(data.Prompts)
	return adapter.NewFile("nlu.yml", []byte(protectEscapes(w.String()))), append(w.losses, synonymClashes(data)...), nil
}

func (w *writer) writeIntent(utterances []nlu.Utterance) {
	var block, list strings.Builder
	needsList := false
	intent := utterances[0].Intent
	if intent == "" {
		intent = noIntent
	}
	for _, u := range utterances {
		example, ok := writeExample(u, &w.losses)
		if !ok {
			continue
		}
		if u.Intent == "" {
			w.losses = append(w.losses, adapter.Changed(u, "an example without an intent gets the intent "+noIntent))
		}
		needsList = needsList || u.Extra[exampleMetadata] != nil || strings.ContainsFunc(example, breaksLine)
		block.WriteString("    " + blockLine(example) + "\n")
		list.WriteString("  - text: " + scalar(example) + "\n" + metadataLine("    ", u.Extra[exampleMetadata]))
	}
	if block.Len() == 0 {
		return
	}
	fmt.Fprintf(w, "- intent: %s\n%s", scalar(intent), metadataLine("  ", utterances[0].Extra[intentMetadata]))
	if needsList {
		w.WriteString("  examples:\n" + list.String())
	} else {
		w.WriteString("  examples: |\n" + block.String())
	}
}

// metadataLine writes JSON as YAML's flow style, which it is but for some escapes.
func metadataLine(indent string, metadata json.RawMessage) string {
	if metadata == nil {
		return ""
	}
	var b strings.Builder
	decoder := json.NewDecoder(bytes.NewReader(metadata))
	decoder.UseNumber()
	for done := int64(0); ; done = decoder.InputOffset() {
		token, err := decoder.Token()
		if err != nil {
			return indent + "metadata: " + b.String() + "\n"
		}
		source := bytes.TrimSpace(metadata[done:decoder.InputOffset()])
		if source[0] == ',' || source[0] == ':' {
			b.WriteString(string(source[0]) + " ")
			source = bytes.TrimSpace(source[1:])
		}
		if s, isString := token.(string); isString {
			source = []byte(quoted(s))
		}
		b.Write(source)
	}
}

// writeList writes a list's forms as a lookup table for each of its slots, and its values as synonyms.
func (w *writer) writeList(list nlu.List) {
	tables := list.Labels
	for _, entry := range list.Entries {
		if w.writeSynonym(entry); entry.Value == "" && len(tables) == 0 {
			tables = []string{list.Name}
		}
	}
	for _, name := range tables {
		w.writeBlock("lookup", name, distinctForms(list.Entries...))
	}
}

func (w *writer) writeSynonym(entry nlu.Entry) {
	if entry.Value != "" {
		w.writeBlock("synonym", entry.Value, slices.DeleteFunc(distinctForms(entry), func(form string) bool { return form == entry.Value }))
	}
}

func distinctForms(entries ...nlu.Entry) (forms []string) {
	seen := map[string]bool{"": true}
	for _, entry := range entries {
		for _, form := range entry.Forms {
			if !seen[form] {
				seen[form], forms = true, append(forms, form)
			}
		}
	}
	return forms
}

func (w *writer) writeBlock(kind, name string, examples []string) {
	if len(examples) > 0 {
		fmt.Fprintf(w, "- %s: %s\n  examples: |\n", kind, scalar(name))
	}
	for _, example := range examples {
		w.WriteString("    " + blockLine(example) + "\n")
	}
}

// blockLine writes an example as a line of a block, with spaces for the breaks that it cannot hold.
func blockLine(example string) string {
	return strings.TrimRight("- "+strings.Map(func(r rune) rune {
		if breaksLine(r) {
			return ' '
		}
		return r
	}, example), " ")
}

// writeResponses keeps the names of Rasa's own prompts, and makes names of the IDs of others.
func (w *writer) writeResponses(prompts []nlu.Prompt) {
	var names []string
	texts := map[string][]string{}
	for _, prompt := range prompts {
		name := "utter_" + strings.Trim(notInName.ReplaceAllString(prompt.ID, "_"), "_")
		if match := responsePath.FindStringSubmatch(prompt.ID); match != nil {
			if name = match[1]; match[2] == "" {
				w.losses = append(w.losses, adapter.Loss{ID: prompt.ID, Reason: "buttons and cards are kept only when a folder is written as a folder"})
				continue
			}
		}
		if texts[name] == nil {
			names = append(names, name)
		}
		texts[name] = append(texts[name], prompt.Text)
	}
	if len(names) > 0 {
		w.WriteString("responses:\n")
	}
	for _, name := range names {
		fmt.Fprintf(w, "  %s:\n", scalar(name))
		for _, text := range texts[name] {
			fmt.Fprintf(w, "  - text: %s\n", scalar(text))
		}
	}
}
