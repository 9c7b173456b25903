// Helpers for the formats that give each example a line of its own.

package adapter

import (
	"errors"
	"strings"
	"unicode"

	"calque/internal/files"
	"calque/nlu"
	"calque/text"
)

var breaksToSpaces = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ")

// ReadLines reads a lone file with an example on each line that is not blank. An error from parse
// gets the line's place.
func ReadLines(tree *Tree, parse func(line string) (nlu.Utterance, error)) (*nlu.Dataset, error) {
	data := &nlu.Dataset{}
	return data, tree.LoneLines(func(place files.Place, line string) error {
		if strings.TrimSpace(line) == "" {
			return nil
		}
		u, err := parse(line)
		switch {
		case errors.Is(err, ErrSkip):
			return nil
		case err != nil:
			return place.Errorf("", "%v", err)
		}
		u.Place = place
		data.Utterances = append(data.Utterances, u)
		return nil
	})
}

// ErrSkip tells ReadLines that a line is not an example, such as a header.
var ErrSkip = errors.New("not an example")

// WriteLines returns a lone file with what write gives for each example, and a line ending. Write
// may instead give a reason to leave the example out. It never sees a tab or a line break.
func WriteLines(name, header string, data *nlu.Dataset, write func(nlu.Utterance) (line, refusal string)) (*Tree, []Loss, error) {
	var losses []Loss
	out := []byte(header)
	for _, u := range data.Utterances {
		flat := u
		flat.Text, flat.Intent = breaksToSpaces.Replace(u.Text), breaksToSpaces.Replace(u.Intent)
		line, refusal := write(flat)
		switch {
		case refusal != "":
			losses = append(losses, LeftOut(u, refusal))
			continue
		case flat.Text != u.Text || flat.Intent != u.Intent:
			losses = append(losses, Changed(u, "tabs and line breaks become spaces"))
		}
		out = append(append(out, line...), '\n')
	}
	return NewFile(name, out), losses, nil
}

// Words cuts the text of u from start to end into tokens, punctuation included. It drops nothing
// but white space, so Respace can undo it.
func Words(u nlu.Utterance, start, end int) (words []string) {
	for field := range strings.FieldsSeq(u.Text[start:end]) {
		done := 0
		for i, token := range text.Tokenize(field) {
			if i > 0 {
				words, done = append(words, field[done:token.Start]), token.Start
			}
		}
		words = append(words, field[done:])
	}
	return words
}

// Respace moves u onto a text that differs from its own in white space only, such as the sentence
// that its tokens came from. For any other text it changes nothing, and returns false.
func Respace(u *nlu.Utterance, typed string) bool {
	if u.Text == typed {
		return true
	}
	// starts and ends map the offsets in u.Text at which a character starts or ends.
	starts, ends := make([]int, len(u.Text)+1), make([]int, len(u.Text)+1)
	rest, previous := typed, 0
	for i, r := range u.Text {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		starts[i], ends[i] = len(typed)-len(rest), previous
		if !unicode.IsSpace(r) {
			var found bool
			if rest, found = strings.CutPrefix(rest, string(r)); !found {
				return false
			}
			previous = len(typed) - len(rest)
		}
	}
	if strings.TrimSpace(rest) != "" {
		return false
	}
	starts[len(u.Text)], ends[len(u.Text)] = len(typed), previous
	for s := range nlu.Walk(u.Spans) {
		s.Start, s.End = starts[s.Start], ends[s.End]
	}
	u.Text = typed
	return true
}

// ReadsBack reports whether an utterance that was written and parsed again is the same, apart from
// white space at the edges of its spans.
func ReadsBack(written, parsed nlu.Utterance) bool {
	outline := func(u nlu.Utterance) string {
		parts := []string{u.Intent, strings.TrimSpace(u.Text)}
		for s := range nlu.Walk(u.Spans) {
			parts = append(parts, s.Label, strings.TrimSpace(u.Verbatim(*s)))
		}
		return strings.Join(parts, "\x00")
	}
	return parsed.Check() == nil && outline(written) == outline(parsed)
}
