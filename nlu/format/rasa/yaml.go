// A port changes a YAML file by replacing stretches of its text, so that comments, layout and
// unknown keys stay byte for byte. The parser tells where each scalar starts, and extent finds
// where it ends.

package rasa

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"calque/internal/files"
	"calque/nlu"
)

// Limits on metadata once its aliases are expanded.
const (
	maxMetadataDepth = 100
	maxExpansion     = 64 << 20 // bytes that a file's metadata may exceed the file by
)

var (
	lineBreak    = regexp.MustCompile(`[\n\r\x{85}\x{2028}\x{2029}]`)
	errorLine    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	escapes      = regexp.MustCompile(`\\\\|(?:\\u[0-9a-fA-F]{4})+|\\U[0-9a-fA-F]{8}`)
	properties   = regexp.MustCompile(`^(?:[&!]\S*\s+)*`)
	quotedScalar = regexp.MustCompile(`^(?s:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
	plainScalar  = regexp.MustCompile(`^\pL(?:[\pL\pM\pN _./'’!?()-]*[\pL\pM\pN_./!?)])?$`)
	notAString   = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// yamlFile is one parsed file, and the edits that wait for it.
type yamlFile struct {
	path       string
	text       string // with \n for \r\n
	crlf       bool
	root       *yaml.Node
	lineStarts []int
	edits      []edit
	room       int // bytes that metadata may still take
}

// edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

func parseYAML(path, text string) (*yamlFile, error) {
	f := &yamlFile{path: path, crlf: strings.Contains(text, "\r\n"), room: len(text) + maxExpansion}
	f.text = decodeEscapes(strings.ReplaceAll(text, "\r\n", "\n"))
	decoder := yaml.NewDecoder(strings.NewReader(f.text))
	var document, second yaml.Node
	err := decoder.Decode(&document)
	if err == nil {
		err = decoder.Decode(&second)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		place, problem := files.Place{Path: path}, err.Error()
		if match := errorLine.FindStringSubmatch(problem); match != nil {
			place.Line, _ = strconv.Atoi(match[1])
			problem = problem[len(match[0]):]
		}
		return nil, place.Errorf("check the indentation and quotes near this line", "not valid YAML (%s)", problem)
	}
	if len(second.Content) > 0 && !isNull(second.Content[0]) {
		return nil, f.place(&second).Errorf("remove the --- line, or split the file there", "a second YAML document starts")
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, files.Place{Path: path}.Errorf("start it with nlu:", "not Rasa training data")
	}
	f.root = document.Content[0]
	return f, nil
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// decodeEscapes does as Rasa does: in a file that is all ASCII, \u00e9 is é wherever it stands.
func decodeEscapes(text string) string {
	if !strings.Contains(text, `\`) || !isASCII(text) {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(escape string) string {
		if escape == `\\` {
			return escape
		}
		var units []uint16
		for digits := range strings.SplitSeq(escape[2:], `\u`) {
			code, _ := strconv.ParseUint(digits, 16, 31)
			if code > 0xffff {
				return string(rune(code))
			}
			units = append(units, uint16(code))
		}
		return string(utf16.Decode(units))
	})
}

// protectEscapes keeps Rasa from decoding, or failing on, a \u that is meant as it stands.
func protectEscapes(text string) string {
	if isASCII(text) && (strings.Contains(text, `\u`) || strings.Contains(text, `\U`)) {
		return "# Keep this sign: § (in a file of pure ASCII, Rasa would take a backslash and u for an escape)\n" + text
	}
	return text
}

func (f *yamlFile) place(n *yaml.Node) files.Place { return files.Place{Path: f.path, Line: n.Line} }

func resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n == nil || resolve(n).Tag == "!!null" }

// get returns the value of a key, or nil. It does not follow aliases, so that each stretch of
// the file is edited once.
func get(mapping *yaml.Node, key string) *yaml.Node {
	if mapping != nil && mapping.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(mapping.Content, 2) {
			if pair[0].Value == key {
				return pair[1]
			}
		}
	}
	return nil
}

func items(sequence *yaml.Node) []*yaml.Node {
	if sequence == nil || sequence.Kind != yaml.SequenceNode {
		return nil
	}
	return sequence.Content
}

// checkKeys refuses a repeated key, as Rasa does: one of the two values would be lost.
func (f *yamlFile) checkKeys(mapping *yaml.Node) error {
	seen := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if seen[pair[0].Value] {
			return f.place(pair[0]).Errorf("merge the two, or start a new item with a dash", "the key %s is repeated", pair[0].Value)
		}
		seen[pair[0].Value] = true
	}
	return nil
}

// toJSON returns metadata as JSON, with its keys in order.
func (f *yamlFile) toJSON(n *yaml.Node) (json.RawMessage, error) {
	out, ok := f.appendJSON(nil, n, 0)
	if f.room -= len(out); !ok {
		return nil, f.place(n).Errorf("write it out without aliases",
			"the metadata nests deeper than %d, or its aliases expand past the limit of %d MB", maxMetadataDepth, maxExpansion>>20)
	}
	return out, nil
}

func (f *yamlFile) appendJSON(out []byte, n *yaml.Node, depth int) (_ []byte, ok bool) {
	if n = resolve(n); depth > maxMetadataDepth || len(out) > f.room {
		return nil, false
	}
	switch {
	case isNull(n):
		return append(out, "null"...), true
	case n.Tag == "!!bool":
		return strconv.AppendBool(out, strings.EqualFold(n.Value, "true")), true
	case n.Kind == yaml.ScalarNode && n.Tag != "!!str" && json.Valid([]byte(n.Value)):
		return append(out, n.Value...), true
	case n.Kind == yaml.ScalarNode:
		return nlu.AppendJSONString(out, n.Value), true
	}
	brackets, step := "[]", 1
	if n.Kind == yaml.MappingNode {
		brackets, step = "{}", 2
	}
	out = append(out, brackets[0])
	for i := 0; i < len(n.Content); i += step {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == yaml.MappingNode {
			out = append(nlu.AppendJSONString(out, resolve(n.Content[i]).Value), ':')
		}
		if out, ok = f.appendJSON(out, n.Content[i+step-1], depth+1); !ok {
			return nil, false
		}
	}
	return append(out, brackets[1]), true
}

// lineStart returns the offset of a line, as the parser counts them from 1.
func (f *yamlFile) lineStart(line int) int {
	if f.lineStarts == nil {
		f.lineStarts = []int{0}
		for _, match := range lineBreak.FindAllStringIndex(f.text, -1) {
			f.lineStarts = append(f.lineStarts, match[1])
		}
	}
	if line > len(f.lineStarts) {
		return len(f.text)
	}
	return f.lineStarts[line-1]
}

func (f *yamlFile) offset(n *yaml.Node) int {
	start := f.lineStart(n.Line)
	return min(start+nlu.CodePoints.ToBytes(f.text[start:], n.Column-1), len(f.text))
}

// extent returns the bytes of a scalar or an alias, without its anchor and tag. Body is where a
// block scalar's lines start, after its header.
func (f *yamlFile) extent(n *yaml.Node) (start, body, end int) {
	start = f.offset(n)
	if n.Kind == yaml.AliasNode {
		return start, start, start + len("*") + len(n.Value)
	}
	start += len(properties.FindString(f.text[start:]))
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		return start, start, start + len(quotedScalar.FindString(f.text[start:]))
	}
	body = start
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		body += strings.IndexByte(f.text[start:], '\n') + 1
	}
	// Without quotes there are no escapes, so the value differs from its text in white space only.
	end = body
	for word := range strings.FieldsSeq(n.Value) {
		end += max(strings.Index(f.text[end:], word), 0) + len(word)
	}
	if end = min(end, len(f.text)); body > start {
		end = len(f.text) - len(strings.TrimLeftFunc(f.text[end:], func(r rune) bool { return unicode.IsSpace(r) && !breaksLine(r) }))
	}
	return start, body, end
}

// scalarEdit returns the edit that gives a scalar a new value. A | block stays one if it can.
func (f *yamlFile) scalarEdit(n *yaml.Node, value string) edit {
	start, body, end := f.extent(n)
	lines := strings.Trim(value, "\n")
	first, _ := utf8.DecodeRuneInString(lines)
	if n.Style&yaml.LiteralStyle == 0 || strings.TrimSpace(n.Value) == "" || lines == "" || unicode.IsSpace(first) ||
		strings.ContainsFunc(lines, func(r rune) bool { return r != '\n' && breaksLine(r) }) {
		return edit{start, end, scalar(value)}
	}
	indent := strings.TrimLeft(f.text[body:end], "\n")
	indent = strings.Repeat(" ", max(indentOf(indent)-indentOf(strings.TrimLeft(n.Value, "\n")), 1))
	var b strings.Builder
	for line := range strings.Lines(lines) {
		if line != "\n" {
			b.WriteString(indent)
		}
		b.WriteString(line)
	}
	return edit{body, end, b.String()}
}

func (f *yamlFile) set(n *yaml.Node, value string) {
	if value != resolve(n).Value {
		f.edits = append(f.edits, f.scalarEdit(n, value))
	}
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// breaksLine reports whether YAML or Rasa would end a line at r, or refuse it unquoted.
func breaksLine(r rune) bool {
	return unicode.IsControl(r) && r != '\t' || r == '\u2028' || r == '\u2029' || r == '\ufeff' || r == 0xfffe || r == 0xffff
}

// scalar writes a string so that no version of YAML takes it for anything else.
func scalar(value string) string {
	if plainScalar.MatchString(value) && !notAString.MatchString(value) {
		return value
	}
	return quoted(value)
}

// quoted relies on YAML knowing all of Go's escapes.
func quoted(value string) string { return strconv.QuoteToGraphic(value) }

// edited returns the file with its edits made.
func (f *yamlFile) edited() string {
	slices.SortStableFunc(f.edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	done := 0
	for _, e := range f.edits {
		b.WriteString(f.text[done:max(e.start, done)])
		b.WriteString(e.text)
		done = max(e.end, done)
	}
	b.WriteString(f.text[done:])
	if f.crlf {
		return strings.ReplaceAll(protectEscapes(b.String()), "\n", "\r\n")
	}
	return protectEscapes(b.String())
}
