// Package massive reads and writes the JSON Lines of the MASSIVE corpus:
//
//	{"id": "7", "locale": "en-US", "intent": "fly", "utt": "to boston", "annot_utt": "to [city : boston]"}
//
// The spans come from annot_utt. So does the text, unless utt differs from it in spaces only, as
// it does for scripts that are written without them.
package massive

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/text"
)

// Format is MASSIVE's JSON Lines.
var Format = &adapter.Format{
	Name:      "massive",
	Holds:     holds,
	Detect:    detect,
	Languages: languages,
	Read:      read,
	Port:      port,
	Create:    create,
}

var (
	holds  = adapter.Holds{Intents: true, InWord: true, Words: true, Extra: true}
	slot   = regexp.MustCompile(`\[([^\[\]]+?) : ([^\[\]]+)\]`)
	locale = regexp.MustCompile(`"locale" *: *"([^"]*)"`)
	// ownFields are those that a row never takes from Extra.
	ownFields = []string{"locale", "utt", "annot_utt"}
)

func detect(tree *adapter.Tree) bool {
	first, _, _ := strings.Cut(tree.LoneHead(), "\n")
	return strings.HasPrefix(first, "{") && strings.Contains(first, `"annot_utt"`) && strings.Contains(first, `"utt"`)
}

// languageOf returns a row's locale as a tag, or "".
func languageOf(line string) (tag string) {
	if match := locale.FindStringSubmatch(line); match != nil {
		tag, _ = text.ParseTag(match[1])
	}
	return tag
}

func languages(tree *adapter.Tree) (tags []string, err error) {
	err = tree.LoneLines(func(_ files.Place, line string) error {
		if tag := languageOf(line); tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
		return nil
	})
	return tags, err
}

func read(tree *adapter.Tree, lang string) (*nlu.Dataset, error) {
	return adapter.ReadLines(tree, func(line string) (u nlu.Utterance, err error) {
		if tag := languageOf(line); tag != "" && lang != "" && tag != lang {
			return u, adapter.ErrSkip
		}
		var fields nlu.JSONFields
		if err := json.Unmarshal([]byte(line), &fields); err != nil {
			return u, fmt.Errorf("not a JSON object (%v); write one whole object on each line", err)
		}
		if fields["utt"] == nil {
			return u, errors.New(`the row has no "utt"; add it`)
		}
		typed := fields.TakeName("utt")
		if u = parse(fields.TakeName("annot_utt")); u.Text == "" {
			u.Text = typed
		}
		adapter.Respace(&u, typed)
		u.ID, u.Intent, u.Source = fields.TakeName("id"), fields.TakeName("intent"), fields.TakeName("source")
		for _, key := range ownFields {
			delete(fields, key)
		}
		u.Extra = fields.Rest()
		return u, nil
	})
}

func parse(annotated string) (u nlu.Utterance) {
	var plain strings.Builder
	done := 0
	for _, match := range slot.FindAllStringSubmatchIndex(annotated, -1) {
		plain.WriteString(annotated[done:match[0]])
		start := plain.Len()
		plain.WriteString(annotated[match[4]:match[5]])
		u.Spans = append(u.Spans, nlu.Span{Start: start, End: plain.Len(), Label: annotated[match[2]:match[3]]})
		done = match[1]
	}
	u.Text = plain.String() + annotated[done:]
	return u
}

func annotate(u nlu.Utterance) string {
	var b strings.Builder
	done := 0
	for _, s := range u.Spans {
		b.WriteString(u.Text[done:s.Start] + "[" + s.Label + " : " + u.Verbatim(s) + "]")
		done = s.End
	}
	return b.String() + u.Text[done:]
}

// port keeps the rows that a file of several locales has in the target's, ahead of the new ones.
func port(tree *adapter.Tree, source, ported *nlu.Dataset) ([]adapter.Loss, error) {
	var kept []byte
	err := tree.LoneLines(func(_ files.Place, line string) error {
		if ported.Lang != source.Lang && languageOf(line) == ported.Lang {
			kept = append(append(kept, line...), '\n')
		}
		return nil
	})
	fitted, losses := holds.Fit(ported)
	rows, more := appendRows(kept, fitted)
	name, _ := tree.Lone()
	tree.Put(name, rows)
	return append(losses, more...), err
}

func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	rows, losses := appendRows(nil, data)
	return adapter.NewFile("data.jsonl", rows), losses, nil
}

func appendRows(rows []byte, data *nlu.Dataset) (_ []byte, losses []adapter.Loss) {
	for _, u := range data.Utterances {
		annotated := annotate(u)
		back := parse(annotated)
		if back.Intent = u.Intent; !adapter.ReadsBack(u, back) {
			losses = append(losses, adapter.LeftOut(u, adapter.BracketsReason))
			continue
		}
		if slices.ContainsFunc(u.Spans, func(s nlu.Span) bool { return adapter.HasExtra(s.Extra) }) {
			losses = append(losses, adapter.Changed(u, "the extra fields of spans are dropped"))
		}
		rows = nlu.AppendJSONName(append(rows, `{"id":`...), u.ID, u.Extra["id"])
		rows = nlu.AppendJSONString(append(rows, `,"locale":`...), data.Lang)
		rows = nlu.AppendJSONName(append(rows, `,"intent":`...), u.Intent, u.Extra["intent"])
		rows = nlu.AppendJSONString(append(rows, `,"utt":`...), u.Text)
		rows = nlu.AppendJSONString(append(rows, `,"annot_utt":`...), annotated)
		if u.Source != "" {
			rows = nlu.AppendJSONName(append(rows, `,"source":`...), u.Source, u.Extra["source"])
		}
		rows = append(nlu.AppendJSONFields(rows, u.Extra, append(ownFields, "id", "intent", "source")), "}\n"...)
	}
	return rows, losses
}
