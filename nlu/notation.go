// The text form of an utterance is the thesis's notation: from ORIGIN(CITY(Boston)).
//
// A label is the run of ASCII letters, digits and _ . - just before an opening parenthesis. It may
// be followed by :role, #group and =value. Any of the four is written in "quotes" when it holds
// other characters. A backslash makes the next character plain text, and \& is nothing: it parts a
// label from a word that touches it, as in Schlafzimmer\&DEVICE(lampe).

package nlu

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const namePattern = `([A-Za-z0-9_][A-Za-z0-9_.\-]*|"(?:[^"\\]|\\.)*")`

var (
	plainName   = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.\-]*$`)
	joinsLabel  = regexp.MustCompile(`[A-Za-z0-9_"][.\-]*[:#=]?$`)
	notationCue = regexp.MustCompile(`(?s)\\.|\)|` + namePattern + `(?::` + namePattern + `)?(?:#` + namePattern + `)?(?:=` + namePattern + `)?\(|\(`)
	escaper     = strings.NewReplacer(`\`, `\\`, `(`, `\(`, `)`, `\)`)
)

// String returns the text and spans in the thesis's notation.
func (u Utterance) String() string {
	var b strings.Builder
	u.writeNotation(&b, u.Spans, 0, len(u.Text))
	return b.String()
}

func (u Utterance) writeNotation(b *strings.Builder, spans []Span, start, end int) {
	writeText := func(plain string) {
		plain = escaper.Replace(plain)
		if len(u.Spans) > 0 {
			plain = strings.ReplaceAll(plain, `"`, `\"`)
		}
		b.WriteString(plain)
	}
	for _, s := range spans {
		writeText(u.Text[start:s.Start])
		if joinsLabel.MatchString(u.Text[start:s.Start]) {
			b.WriteString(`\&`)
		}
		for i, name := range []string{s.Label, s.Role, s.Group, s.Value} {
			if name == "" {
				continue
			}
			if !plainName.MatchString(name) {
				name = strconv.Quote(name)
			}
			b.WriteString([]string{"", ":", "#", "="}[i] + name)
		}
		b.WriteByte('(')
		u.writeNotation(b, s.Children, s.Start, s.End)
		b.WriteByte(')')
		start = s.End
	}
	writeText(u.Text[start:end])
}

// ParseNotation reads the form that String writes.
func ParseNotation(notation string) (Utterance, error) {
	var text strings.Builder
	open := []Span{{}} // the root, then the spans that are not closed yet
	done := 0
	for _, match := range notationCue.FindAllStringSubmatchIndex(notation, -1) {
		text.WriteString(notation[done:match[0]])
		done = match[1]
		switch cue := notation[match[0]:match[1]]; {
		case cue == `\&`:
		case cue[0] == '\\':
			text.WriteString(cue[1:])
		case cue == "(":
			return Utterance{}, errors.New(`a parenthesis has no label; write \( for a plain one`)
		case cue == ")":
			last := len(open) - 1
			if last == 0 {
				return Utterance{}, errors.New(`a parenthesis closes nothing; write \) for a plain one`)
			}
			open[last].End = text.Len()
			open[last-1].Children = append(open[last-1].Children, open[last])
			open = open[:last]
		case len(open) > MaxSpanDepth:
			return Utterance{}, fmt.Errorf("spans nest deeper than the limit of %d; flatten them", MaxSpanDepth)
		default:
			s := Span{Start: text.Len()}
			for i, field := range []*string{&s.Label, &s.Role, &s.Group, &s.Value} {
				if start := match[2+2*i]; start >= 0 {
					*field = notation[start:match[3+2*i]]
					if unquoted, err := strconv.Unquote(*field); err == nil {
						*field = unquoted
					}
				}
			}
			open = append(open, s)
		}
	}
	if len(open) > 1 {
		return Utterance{}, fmt.Errorf("%s( is never closed; add a closing parenthesis", open[len(open)-1].Label)
	}
	text.WriteString(notation[done:])
	u := Utterance{Text: text.String(), Spans: open[0].Children}
	return u, u.Check()
}

// Example returns an utterance written in the thesis's notation, and panics if that is malformed.
// It is for examples in code and tests.
func Example(intent, notation string) Utterance {
	u, err := ParseNotation(notation)
	if err != nil {
		panic(err)
	}
	u.Intent = intent
	return u
}
