// Package top reads and writes the bracketed trees of the TOP corpora. A line is a tree, alone or
// among columns parted by tabs, one of which is the sentence:
//
//	to Boston!	to Boston !	[IN:FLY to [SL:CITY Boston ] ! ]
//
// The root is the intent, and a slot is a span without its SL:. An intent inside a slot is a span
// that keeps its IN:. Plain brackets are written -LSB- and -RSB-, as in the Penn Treebank.
package top

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/text"
)

// Format is TOP brackets.
var Format = &adapter.Format{
	Name:       "top",
	Extensions: []string{".top"},
	Holds:      adapter.Holds{Intents: true, Nested: true, Words: true, Extra: true},
	Detect:     detect,
	Read:       read,
	Create:     create,
}

// header opens a file of TOPv2, whose first column is kept in Extra.
const (
	header = domain + "\tutterance\tsemantic_parse"
	domain = "domain"
)

var (
	escaper   = strings.NewReplacer("[", "-LSB-", "]", "-RSB-")
	unescaper = strings.NewReplacer("-LSB-", "[", "-RSB-", "]")
)

func detect(tree *adapter.Tree) bool {
	first, _, _ := strings.Cut(tree.LoneHead(), "\n")
	return strings.HasPrefix(first, header) || strings.Contains("\t"+first, "\t[IN:") || tree.HasExtension(".top")
}

func read(tree *adapter.Tree, _ string) (*nlu.Dataset, error) {
	hasDomain := false
	return adapter.ReadLines(tree, func(line string) (nlu.Utterance, error) {
		if strings.HasPrefix(line, header) {
			hasDomain = true
			return nlu.Utterance{}, adapter.ErrSkip
		}
		first, rest, _ := strings.Cut(line, "\t")
		if !hasDomain {
			return parseLine(line)
		}
		u, err := parseLine(rest)
		if first != "" {
			u.Extra = nlu.JSONFields{domain: nlu.AppendJSONString(nil, first)}
		}
		return u, err
	})
}

func parseLine(line string) (u nlu.Utterance, err error) {
	columns := strings.Split(strings.TrimRight(line, "\t "), "\t")
	at := len(columns) - 1
	for at >= 0 && !strings.HasPrefix(strings.TrimSpace(columns[at]), "[IN:") {
		at--
	}
	if at < 0 {
		return u, errors.New("the line has no tree; write one as [IN:INTENT words [SL:SLOT words ] ]")
	}
	if u, err = parseTree(columns[at]); err != nil || at == 0 {
		return u, err
	}
	sentences := columns[:at]
	if slices.ContainsFunc(sentences, func(typed string) bool { return adapter.Respace(&u, typed) }) ||
		slices.ContainsFunc(sentences, func(typed string) bool { return text.Key(typed) == text.Key(u.Text) }) {
		return u, nil
	}
	return u, errors.New("the tree does not have the words of its sentence; put them all in, in order: decoupled trees do not say where their slots are")
}

func parseTree(tree string) (u nlu.Utterance, err error) {
	var joined strings.Builder
	var open []nlu.Span
	closed := false
	for word := range strings.FieldsSeq(tree) {
		last := len(open) - 1
		switch {
		case closed:
			return u, fmt.Errorf("%q follows the end of the tree; check its brackets", word)
		case strings.HasPrefix(word, "[IN:") || strings.HasPrefix(word, "[SL:"):
			if len(open) > nlu.MaxSpanDepth {
				return u, fmt.Errorf("spans nest deeper than the limit of %d; flatten them", nlu.MaxSpanDepth)
			}
			// The span's first word comes after a space, unless it opens the text.
			open = append(open, nlu.Span{Start: joined.Len() + min(joined.Len(), 1), Label: strings.TrimPrefix(word[1:], "SL:")})
		case word != "]":
			if joined.Len() > 0 {
				joined.WriteByte(' ')
			}
			joined.WriteString(unescaper.Replace(word))
		case last == 0:
			closed = true
		case open[last].Start >= joined.Len():
			return u, fmt.Errorf("%s has no words; give it some, or remove it", open[last].Label)
		default:
			open[last].End = joined.Len()
			open[last-1].Children = append(open[last-1].Children, open[last])
			open = open[:last]
		}
	}
	if !closed {
		return u, fmt.Errorf("%s is never closed; add a ] with a space before it", open[len(open)-1].Label)
	}
	return nlu.Utterance{Text: joined.String(), Intent: strings.TrimPrefix(open[0].Label, "IN:"), Spans: open[0].Children}, nil
}

func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	opening := ""
	if slices.ContainsFunc(data.Utterances, func(u nlu.Utterance) bool { return u.Extra[domain] != nil }) {
		opening = header + "\n"
	}
	var changes []adapter.Loss
	tree, losses, err := adapter.WriteLines("data.tsv", opening, data, func(u nlu.Utterance) (string, string) {
		renamed, extra := false, adapter.HasExtra(u.Extra, domain)
		rename := func(name *string) {
			joined := strings.Join(strings.Fields(*name), "_")
			*name, renamed = joined, renamed || joined != *name
		}
		rename(&u.Intent)
		for s := range nlu.Walk(u.Spans) {
			rename(&s.Label)
			extra = extra || adapter.HasExtra(s.Extra)
		}
		tree := "\t" + strings.Join(bracket([]string{"[IN:" + u.Intent}, u, u.Spans, 0, len(u.Text)), " ")
		if back, err := parseLine(u.Text + tree); err != nil || !adapter.ReadsBack(u, back) {
			return "", adapter.BracketsReason
		}
		if renamed {
			changes = append(changes, adapter.Changed(u, "spaces in intents and labels become underscores"))
		}
		if extra {
			changes = append(changes, adapter.Changed(u, adapter.ExtraReason))
		}
		if opening == "" {
			return u.Text + "\t" + strings.Join(adapter.Words(u, 0, len(u.Text)), " ") + tree, ""
		}
		var name string
		json.Unmarshal(u.Extra[domain], &name) // any other value leaves the column empty
		return strings.Join(strings.Fields(name), " ") + "\t" + u.Text + tree, ""
	})
	return tree, append(losses, changes...), err
}

// bracket appends the words and spans from start to end, and the bracket that closes them.
func bracket(tree []string, u nlu.Utterance, spans []nlu.Span, start, end int) []string {
	addWords := func(end int) {
		for _, word := range adapter.Words(u, start, end) {
			tree = append(tree, escaper.Replace(word))
		}
	}
	for _, s := range spans {
		addWords(s.Start)
		opening := "[SL:" + s.Label
		if strings.HasPrefix(s.Label, "IN:") {
			opening = "[" + s.Label
		}
		tree, start = bracket(append(tree, opening), u, s.Children, s.Start, s.End), s.End
	}
	addWords(end)
	return append(tree, "]")
}
