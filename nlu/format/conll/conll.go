// Package conll reads and writes CoNLL BIO: a token and its tag on each line, and a blank line
// after each example. Comments give what tokens cannot, as in the xSID corpus:
//
//	# id = 7
//	# text = to Boston!
//	# intent = fly
//	to	O
//	Boston	B-city
//	!	O
//
// The tag is the last column, in BIO, IOB1, BIOES or BILOU. The token is the first, or the second
// if the first counts the tokens.
package conll

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format/adapter"
)

// Format is CoNLL BIO.
var Format = &adapter.Format{
	Name:       "conll",
	Extensions: []string{".conll", ".bio", ".iob"},
	Holds:      adapter.Holds{Intents: true, Words: true, Extra: true},
	Detect:     detect,
	Read:       read,
	Create:     create,
}

// otherColumns is the key in Extra for the columns between token and tag, which are not written.
const otherColumns = "columns"

var (
	comment    = regexp.MustCompile(`^# +([\w.-]+) *[=:] ?(.*)$`)
	commentKey = regexp.MustCompile(`^[\w.-]+$`)
)

func isTag(tag string) bool {
	return tag == "O" || len(tag) > 2 && tag[1] == '-' && strings.IndexByte("BIESLU", tag[0]) >= 0
}

// columns cuts a line at its tabs, or if it has none at its spaces.
func columns(line string) []string {
	if line = strings.TrimSpace(line); strings.Contains(line, "\t") {
		return strings.Split(line, "\t")
	}
	return strings.Fields(line)
}

func isTokenLine(line string) bool {
	fields := columns(line)
	return len(fields) > 1 && isTag(fields[len(fields)-1]) && !comment.MatchString(line)
}

// detect wants the first three lines that are not comments, or all if there are fewer, to be tagged.
func detect(tree *adapter.Tree) bool {
	tagged := 0
	for line := range strings.Lines(tree.LoneHead()) {
		if line = strings.TrimSpace(line); isTokenLine(line) {
			tagged++
		} else if line != "" && line[0] != '#' && tagged < 3 {
			return tree.HasExtension(".conll", ".bio", ".iob")
		}
		if tagged == 3 {
			break
		}
	}
	return tagged > 0
}

// sentence gathers the lines of one example.
type sentence struct {
	place    files.Place
	comments map[string]string
	rows     [][]string
}

func read(tree *adapter.Tree, _ string) (*nlu.Dataset, error) {
	data := &nlu.Dataset{}
	s := sentence{comments: map[string]string{}}
	finish := func() {
		if len(s.rows) > 0 {
			data.Utterances = append(data.Utterances, s.utterance())
		}
		s = sentence{comments: map[string]string{}}
	}
	err := tree.LoneLines(func(place files.Place, line string) error {
		if s.place.Line == 0 {
			s.place = place
		}
		switch {
		case strings.TrimSpace(line) == "", strings.HasPrefix(line, "-DOCSTART-"):
			finish()
		case isTokenLine(line):
			if s.rows = append(s.rows, columns(line)); len(s.rows) > nlu.MaxTextBytes {
				return s.place.Errorf("put a blank line after each example", "the example is longer than the limit of %d bytes", nlu.MaxTextBytes)
			}
		case line[0] != '#':
			return place.Errorf("end it with O, B-label or I-label", "the line %.60q has no tag", line)
		default:
			if match := comment.FindStringSubmatch(line); match != nil {
				if len(s.rows) > 0 {
					finish()
					s.place = place
				}
				s.comments[match[1]] = strings.TrimSpace(match[2])
			}
		}
		return nil
	})
	finish()
	return data, err
}

func (s sentence) utterance() nlu.Utterance {
	u := nlu.Utterance{Place: s.place, ID: s.comments["id"], Intent: s.comments["intent"], Source: s.comments["source"]}
	counted := true
	for i, row := range s.rows {
		counted = counted && len(row) > 2 && row[0] == strconv.Itoa(i+1)
	}
	var joined strings.Builder
	var others []string
	open := false
	for i, row := range s.rows {
		if counted {
			row = row[1:]
		}
		if i > 0 {
			joined.WriteByte(' ')
		}
		start, tag := joined.Len(), row[len(row)-1]
		joined.WriteString(row[0])
		others = append(others, strings.Join(row[1:len(row)-1], "\t"))
		switch last := len(u.Spans) - 1; {
		case tag == "O":
		case open && strings.Contains("IEL", tag[:1]) && u.Spans[last].Label == tag[2:]:
			u.Spans[last].End = joined.Len()
		default:
			u.Spans = append(u.Spans, nlu.Span{Start: start, End: joined.Len(), Label: tag[2:]})
		}
		open = tag[0] == 'B' || tag[0] == 'I'
	}
	u.Text = joined.String()
	adapter.Respace(&u, s.comments["text"])
	extra := nlu.JSONFields{}
	for key, value := range s.comments {
		// xSID's slots repeat the tags as offsets, which a port would make false.
		if !slices.Contains([]string{"id", "text", "intent", "source", "slots"}, key) {
			extra[key] = nlu.AppendJSONString(nil, value)
		}
	}
	if slices.ContainsFunc(others, func(other string) bool { return other != "" && other != u.Intent }) {
		extra[otherColumns], _ = json.Marshal(others) // strings always encode
	}
	u.Extra = extra.Rest()
	return u
}

func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	var dropped []adapter.Loss
	tree, losses, err := adapter.WriteLines("data.conll", "", data, func(u nlu.Utterance) (string, string) {
		rows, ok := tagRows(u)
		if !ok {
			return "", "it is blank, or a span or label of it cannot be a tag"
		}
		comments, complete := commentLines(u)
		if !complete {
			dropped = append(dropped, adapter.Changed(u, "extra fields that are not one line of text are dropped"))
		}
		return comments + rows, ""
	})
	return tree, append(losses, dropped...), err
}

func commentLines(u nlu.Utterance) (lines string, complete bool) {
	complete = !slices.ContainsFunc(u.Spans, func(s nlu.Span) bool { return adapter.HasExtra(s.Extra) })
	add := func(key, value string) {
		if !commentKey.MatchString(key) || strings.ContainsAny(value, "\r\n") {
			complete = false
		} else if value != "" {
			lines += "# " + key + " = " + value + "\n"
		}
	}
	add("id", u.ID)
	add("source", u.Source)
	add("text", u.Text)
	add("intent", u.Intent)
	for _, key := range adapter.ExtraKeys(u.Extra) {
		var value string
		complete = json.Unmarshal(u.Extra[key], &value) == nil && complete
		add(key, value)
	}
	return lines, complete
}

func tagRows(u nlu.Utterance) (rows string, ok bool) {
	var b strings.Builder
	tag := func(start, end int, first, rest string) {
		for _, word := range adapter.Words(u, start, end) {
			b.WriteString(word + "\t" + first + "\n")
			first = rest
		}
	}
	done := 0
	for _, s := range u.Spans {
		if strings.TrimSpace(u.Verbatim(s)) == "" || strings.ContainsAny(s.Label, "\t\r\n") || strings.TrimSpace(s.Label) != s.Label {
			return "", false
		}
		tag(done, s.Start, "O", "O")
		tag(s.Start, s.End, "B-"+s.Label, "I-"+s.Label)
		done = s.End
	}
	tag(done, len(u.Text), "O", "O")
	return b.String(), b.Len() > 0
}
