// Rasa marks entities inside an example's text, and finds them with one regular expression:
//
//	[words](entity)   [words](entity:value)   [words]{"entity": ...}   [words][{...}, {...}]
//
// The last form puts several labels on the same words, which become spans inside one another.
// The syntax has no escape, but an empty list marks nothing, so [[][] is a plain bracket.

package rasa

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format/adapter"
)

// padding is what Rasa strips from around an example.
const padding = "\n\r "

var (
	entityPattern = regexp.MustCompile(`\[([^\]]+?)\](?:\(([^:)]+?)(?::([^)]+))?\)|(\{[^}]+?\})|\[(.*?)\])`)
	objectPattern = regexp.MustCompile(`\{[^}]+?\}`)
	number        = regexp.MustCompile(`^-?[0-9]`)
	// Rasa's expression ends an object at its first brace, and a list at its first bracket.
	closerEscaper = strings.NewReplacer("}", `\u007d`, "]", `\u005d`)
)

// parseExample reads an example's text and entities.
func parseExample(place files.Place, example string) (nlu.Utterance, error) {
	u := nlu.Utterance{Text: example, Place: place}
	if !strings.Contains(example, "[") || len(example) > nlu.MaxTextBytes {
		return u, u.Check()
	}
	var text strings.Builder
	done := 0
	for _, match := range entityPattern.FindAllStringSubmatchIndex(example, -1) {
		group := func(i int) string { return example[max(match[2*i], 0):max(match[2*i+1], 0)] }
		text.WriteString(example[done:match[0]])
		start := text.Len()
		text.WriteString(group(1))
		done = match[1]
		var stack []nlu.Span
		if group(2) != "" {
			stack = []nlu.Span{{Start: start, End: text.Len(), Label: group(2), Value: group(3)}}
		}
		for _, object := range slices.Backward(objectPattern.FindAllString(group(4)+group(5), -1)) {
			var fields nlu.JSONFields
			if err := json.Unmarshal([]byte(object), &fields); err != nil {
				return u, place.Errorf(`write it as {"entity": "name"}, in straight double quotes`, "the annotation %s is not valid JSON", object)
			}
			stack = []nlu.Span{{
				Start: start, End: text.Len(), Children: stack,
				Label: fields.TakeName("entity"), Value: fields.TakeName("value"), Role: fields.TakeName("role"), Group: fields.TakeName("group"),
			}}
			stack[0].Extra = fields.Rest()
		}
		u.Spans = append(u.Spans, stack...)
	}
	u.Text = text.String() + example[done:]
	return u, u.Check()
}

// formatExample writes an example so that Rasa reads the same back. That cannot be done if a span
// holds a closing bracket.
func formatExample(u nlu.Utterance) (example string, ok bool) {
	for _, s := range u.Spans {
		if strings.Contains(u.Verbatim(s), "]") {
			return "", false
		}
	}
	example = annotate(u, "[")
	if strings.Contains(u.Text, "[") {
		// Plain brackets mostly need no escape, and read better without.
		back, err := parseExample(u.Place, example)
		if back.Intent = u.Intent; err != nil || !adapter.ReadsBack(u, back) {
			example = annotate(u, "[[][]")
		}
	}
	return example, true
}

func annotate(u nlu.Utterance, plainBracket string) string {
	var b strings.Builder
	done := 0
	for _, s := range u.Spans {
		b.WriteString(strings.ReplaceAll(u.Text[done:s.Start], "[", plainBracket))
		b.WriteString("[" + u.Verbatim(s) + "]" + annotation(s, u.Verbatim(s)))
		done = s.End
	}
	b.WriteString(strings.ReplaceAll(u.Text[done:], "[", plainBracket))
	return strings.Trim(b.String(), padding)
}

func annotation(s nlu.Span, words string) string {
	objects := []string{object(s, words)}
	for adapter.IsStack(s) {
		s = s.Children[0]
		objects = append(objects, object(s, words))
	}
	switch {
	case len(objects) > 1:
		return "[" + strings.Join(objects, ", ") + "]"
	case objects[0] == `{"entity": "`+s.Label+`"}` && !strings.ContainsAny(s.Label, ":)"):
		return "(" + s.Label + ")"
	}
	return objects[0]
}

func object(s nlu.Span, words string) string {
	escaped := func(name string) string { return closerEscaper.Replace(string(nlu.AppendJSONString(nil, name))) }
	members := []string{`"entity": ` + escaped(s.Label)}
	if s.Role != "" {
		members = append(members, `"role": `+escaped(s.Role))
	}
	if s.Group != "" {
		members = append(members, `"group": `+escaped(s.Group))
	}
	if string(s.Extra["value"]) == s.Value && number.MatchString(s.Value) {
		members = append(members, `"value": `+s.Value)
	} else if s.Value != "" && s.Value != words {
		members = append(members, `"value": `+escaped(s.Value))
	}
	for _, key := range adapter.ExtraKeys(s.Extra) {
		if key != "entity" && fitsAnnotation(s.Extra[key]) {
			members = append(members, escaped(key)+": "+string(s.Extra[key]))
		}
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func fitsAnnotation(value json.RawMessage) bool { return !bytes.ContainsAny(value, "}]\n") }

// writeExample is formatExample with the losses that it causes.
func writeExample(u nlu.Utterance, losses *[]adapter.Loss) (example string, ok bool) {
	if example, ok = formatExample(u); !ok {
		*losses = append(*losses, adapter.LeftOut(u, "a span holds ], which Rasa cannot mark"))
		return "", false
	}
	nested, extra := false, adapter.HasExtra(u.Extra, exampleMetadata, intentMetadata)
	for s := range nlu.Walk(u.Spans) {
		nested = nested || len(s.Children) > 0 && !adapter.IsStack(*s)
		for _, value := range s.Extra {
			extra = extra || !fitsAnnotation(value)
		}
	}
	if nested {
		*losses = append(*losses, adapter.Changed(u, adapter.InnerSpansReason))
	}
	if extra {
		*losses = append(*losses, adapter.Changed(u, "extra fields other than metadata are dropped"))
	}
	return example, true
}

// synonymClashes finds the spans that will not get their value. Rasa makes each value of an
// annotation a synonym for all entities, in any letter case, so some words can have only one.
func synonymClashes(data *nlu.Dataset) (losses []adapter.Loss) {
	const reason = "the same words stand for two values, but Rasa keeps one synonym for them in all entities"
	values := map[string]string{}
	clashes := func(words, value string) bool {
		key := strings.ToLower(words)
		if values[key] == "" && value != words {
			values[key] = value
		}
		return value != "" && values[key] != "" && values[key] != value
	}
	for _, list := range data.Lists {
		for _, entry := range list.Entries {
			for _, form := range entry.Forms {
				if !list.StandIn && clashes(form, entry.Value) {
					losses = append(losses, adapter.Loss{ID: list.Name, Reason: reason})
				}
			}
		}
	}
	for _, u := range data.Utterances {
		for s := range nlu.Walk(u.Spans) {
			if clashes(u.Verbatim(*s), s.Value) {
				losses = append(losses, adapter.Changed(u, reason))
			}
		}
	}
	return losses
}
