// A record is JSON Lines, so that it can be committed and compared: a header, a line for each item,
// the fingerprints of the output's lines, and a checksum of the lines above it, without their endings.
//
//	{"calque":"record","version":1,"from":"en","to":"fr","source":"nlu.yml","format":"rasa"}
//	{"key":"5c0e…","id":"7","intent":"fly","source":"to city(London)","rows":[{"text":"à city=London(Londres)"}]}
//	{"file":"","lines":"kQ3v…"}
//	{"checksum":"8d1f03aa"}
//
// Examples are in the notation of nlu.ParseNotation.

package review

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/internal/parallel"
	"calque/nlu"
	"calque/port"
)

const (
	formatVersion = 1
	recordRemedy  = "restore it together with the output, or port with --fresh"
)

// stamp opens both kinds of file.
type stamp struct {
	Calque  string `json:"calque"`
	Version int    `json:"version"`
}

func (s stamp) check(place files.Place, kind, remedy string) error {
	switch {
	case s.Calque != kind:
		return place.Errorf(remedy, "not a Calque %s file", kind)
	case s.Version != formatVersion:
		return place.Errorf("use the Calque that wrote it", "%s format %d, but this Calque reads format %d", kind, s.Version, formatVersion)
	}
	return nil
}

type header struct {
	stamp
	From     string                       `json:"from"`
	To       string                       `json:"to"`
	Source   string                       `json:"source"` // from the record's folder, with slashes; "" for standard input
	Format   string                       `json:"format"`
	Position int                          `json:"position,omitempty"` // among the languages of one output
	Settings map[string]string            `json:"settings,omitempty"` // those that are not the default
	Engine   map[string]string            `json:"engine,omitempty"`
	Closed   []string                     `json:"closed,omitempty"`
	Slots    map[string]port.SlotEvidence `json:"slots,omitempty"`
	Decided  int                          `json:"decided,omitempty"` // the lines of the decisions that the output was written with
}

// item is what the translator made of one part of the source.
type item struct {
	Key       string   `json:"key"` // from the source's content, and kept for life
	Kind      Kind     `json:"kind,omitempty"`
	ID        string   `json:"id,omitempty"`
	Intent    string   `json:"intent,omitempty"` // an entry's list
	Source    string   `json:"source,omitempty"` // an entry's forms, one a line
	Pattern   bool     `json:"pattern,omitempty"`
	Given     bool     `json:"given,omitempty"`     // a trusted or added example, which has no source
	Labels    []string `json:"labels,omitempty"`    // of an entry's list
	Value     string   `json:"value,omitempty"`     // of a ported entry
	Canonical []string `json:"canonical,omitempty"` // of each span of the source
	Basis     string   `json:"basis,omitempty"`     // a fingerprint of what the glossary and ontology say of it
	Rows      []row    `json:"rows,omitempty"`
	LeftOut   string   `json:"left_out,omitempty"`
	Doubts    []string `json:"doubts,omitempty"`
	Others    []row    `json:"others,omitempty"` // the candidates, with their share of a vote as Confidence
	Written   []mark   `json:"written,omitempty"`

	source   nlu.Utterance
	template string
	terms    []term
	after    string // for an added example, the key of the item above it
	state
}

// row is a translation.
type row struct {
	Text       string  `json:"text"`
	Confidence float64 `json:"confidence,omitempty"`
	Number     int     `json:"number,omitempty"` // in its ID, if that is not its position
	// Exact is the whole row, if a person gave more than its text and spans.
	Exact *nlu.Utterance `json:"exact,omitempty"`
}

// UnmarshalJSON takes a row or, in decisions that a person wrote, just its text.
func (r *row) UnmarshalJSON(content []byte) error {
	type fields row
	if content[0] == '"' {
		return json.Unmarshal(content, &r.Text)
	}
	return json.Unmarshal(content, (*fields)(r))
}

// record is one language of a port, as the translator made it and as it was last written.
type record struct {
	header
	items []*item
	added map[string][]mark   // the marks of the examples that only decisions hold
	loose []mark              // of the output's rows that belong to no item
	lines map[string][]uint32 // by the name of each file of the output; "" for a lone file

	isPending bool // it was not renamed into place
}

// recordLine is any line after the header.
type recordLine struct {
	item
	Added string  `json:"added"`
	Loose []mark  `json:"loose"`
	File  *string `json:"file"`
	Lines []byte  `json:"lines"`
}

func fingerprint(bytes int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:bytes])
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func (r *record) write(w io.Writer) error {
	r.stamp = stamp{"record", formatVersion}
	lines := []any{r.header}
	for _, it := range r.items {
		lines = append(lines, it)
	}
	for _, key := range slices.Sorted(maps.Keys(r.added)) {
		lines = append(lines, map[string]any{"added": key, "written": r.added[key]})
	}
	for _, marks := range cut(r.loose, func(m mark) bool { return m[0] == '0' }) {
		lines = append(lines, map[string]any{"loose": marks})
	}
	for _, name := range slices.Sorted(maps.Keys(r.lines)) {
		for _, hashes := range cut(r.lines[name], func(hash uint32) bool { return hash%32 == 0 }) {
			lines = append(lines, map[string]any{"file": name, "lines": packHashes(hashes)})
		}
	}
	sum := crc32.NewIEEE()
	encoder := newEncoder(io.MultiWriter(w, sum))
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintf(w, "{\"checksum\":\"%08x\"}\n", sum.Sum32())
	return err
}

// cut parts a list at places that depend on its content, so that one change alters one part.
func cut[T any](list []T, endsPart func(T) bool) (parts [][]T) {
	const longest = 256
	start := 0
	for i, element := range list {
		if endsPart(element) || i-start == longest || i == len(list)-1 {
			parts, start = append(parts, list[start:i+1]), i+1
		}
	}
	return parts
}

func readRecord(path string) (*record, error) {
	content, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	return parseRecord(path, string(content))
}

func parseRecord(path, content string) (*record, error) {
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(content, "\r\n", "\n")), "\n")
	r, place := &record{added: map[string][]mark{}, lines: map[string][]uint32{}}, files.Place{Path: path}
	if json.Unmarshal([]byte(lines[0]), &r.header) != nil {
		return nil, place.Errorf(recordRemedy, "not a Calque record file")
	}
	if err := r.check(place, "record", recordRemedy); err != nil {
		return nil, err
	}
	sum, last := crc32.NewIEEE(), len(lines)-1
	for _, line := range lines[:last] {
		io.WriteString(sum, line+"\n")
	}
	if lines[last] != fmt.Sprintf(`{"checksum":"%08x"}`, sum.Sum32()) {
		return nil, place.Errorf(recordRemedy, "the file is damaged, cut short or merged from two versions")
	}
	parsed, problems := make([]recordLine, last-1), make([]error, last-1)
	parallel.For(len(parsed), func(_, i int) {
		if problems[i] = json.Unmarshal([]byte(lines[i+1]), &parsed[i]); problems[i] == nil && parsed[i].Key != "" {
			problems[i] = parsed[i].analyse()
		}
	})
	for i := range parsed {
		switch line := &parsed[i]; {
		case problems[i] != nil:
			return nil, files.Place{Path: path, Line: i + 2}.Errorf(recordRemedy, "%v", problems[i])
		case line.Key != "":
			r.items = append(r.items, &line.item)
		case line.Added != "":
			r.added[line.Added] = line.Written
		case line.File != nil:
			r.lines[*line.File] = append(r.lines[*line.File], unpackHashes(line.Lines)...)
		default:
			r.loose = append(r.loose, line.Loose...)
		}
	}
	return r, nil
}
