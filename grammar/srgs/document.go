// Package srgs reads and writes the W3C's Speech Recognition Grammar Specification 1.0, in its XML
// and ABNF forms.
//
// A Document keeps what a file says: tokens, weights, languages and the text of tags. NewParser
// lowers it to the tree of package grammar, Export raises such a tree, and the formats XML and ABNF
// port it. Nothing that a file names is ever fetched.
package srgs

import (
	"bytes"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"calque/grammar"
	"calque/internal/files"
	"calque/text"
)

// Limits on a grammar, far above real use.
const (
	MaxBytes     = 64 << 20  // of one file
	MaxFiles     = 1000      // that refer to each other
	MaxDepth     = 100       // of nested items
	MaxRepeat    = 1000      // of a repeat count
	MaxUnrolled  = 4_000_000 // items in all rules, once repeats are written out
	MaxShortest  = 10_000    // items in the shortest way through any one item
	MaxPhrases   = 100_000   // that a port or a value list expands to
	maxRecursion = 100       // rounds to find the shortest ways through recursive rules
)

// Document is one grammar file.
type Document struct {
	Path                              string
	IsXML                             bool
	Lang, Mode, Root, TagFormat, Base string
	Lexicons                          []Lexicon
	Meta                              []Meta
	Metadata                          []string // whole <metadata> elements, as written
	Tags                              []string // of the header
	Rules                             []*Rule

	byName     map[string]*Rule
	rootLine   int
	namespaces [][2]string // prefixes and their URIs, which Metadata may use
	unkept     bool        // whether the file has comments or vendors' extensions
}

// Lexicon names a file of pronunciations, which Calque never opens.
type Lexicon struct{ URI, Type string }

// Meta is a named property of a document.
type Meta struct {
	Name, Content string
	HTTP          bool // http-equiv
}

// Rule is a named expansion.
type Rule struct {
	Name     string
	Public   bool
	Examples []string
	Body     *Expansion
	Line     int

	document *Document
}

// Kind is the type of an expansion.
type Kind uint8

// The kinds of expansion, with what their Text holds.
const (
	Token     Kind = iota // one or more words
	Tag                   // a script or a literal
	Reference             // a URI; #name is a rule of the same file
	Special               // NULL, VOID or GARBAGE
	Sequence
	Choice
	Repeat
)

// Expansion is a part of a rule.
type Expansion struct {
	Kind        Kind
	Text        string
	Children    []*Expansion // a repeat has exactly one
	Min, Max    int          // of a repeat; Max may be grammar.Unbounded
	Probability string       // of one more round of a repeat, as written
	Weight      string       // among the alternatives of a choice, as written
	Lang        string
	Type        string // the media type of a reference
	Line        int

	target *Rule // of a reference, once it is linked
}

var (
	declaredEncoding = regexp.MustCompile(`^\s*(?:<\?xml[^>]*encoding\s*=\s*["']|#ABNF +1\.0 +)([\w.:-]+)`)
	ruleName         = regexp.MustCompile(`^[\pL_][\pL\pM\pN_]*$`)
	decimal          = regexp.MustCompile(`^(?:\d+\.?\d*|\.\d+)$`)
	repeatCounts     = regexp.MustCompile(`^\s*(\d+)\s*(?:(-)\s*(\d*)\s*)?$`)
)

// Parse reads a grammar in either form, without following its references to other files.
func Parse(path string, content []byte) (*Document, error) {
	source, err := decode(path, content)
	if err != nil {
		return nil, err
	}
	d := &Document{Path: path, IsXML: strings.HasPrefix(strings.TrimSpace(source), "<")}
	if d.IsXML {
		err = d.readXML(source)
	} else {
		err = d.readABNF(source)
	}
	if err == nil {
		err = d.check()
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// decode follows a byte order mark, or else the declared encoding.
func decode(path string, content []byte) (string, error) {
	if len(content) > MaxBytes {
		return "", files.Place{Path: path}.Errorf("split it", "larger than the limit of %d MB", MaxBytes>>20)
	}
	source := files.Decode(bytes.NewReader(content))
	// A declaration that can be read byte by byte is not in UTF-16, whatever it says.
	if m := declaredEncoding.FindSubmatch(content); m != nil && !bytes.HasPrefix(bytes.ToLower(m[1]), []byte("utf")) {
		encoding, err := htmlindex.Get(string(m[1]))
		if err != nil {
			return "", files.Place{Path: path, Line: 1}.Errorf("save the file as UTF-8, and declare that", "the encoding %s is unknown", m[1])
		}
		source = encoding.NewDecoder().Reader(source)
	}
	decoded, err := io.ReadAll(source)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)), files.Explain(path, err)
}

// Bytes returns the document in the form that IsXML says, as UTF-8.
func (d *Document) Bytes() ([]byte, error) {
	if d.IsXML {
		return d.writeXML(), nil
	}
	return d.writeABNF()
}

func (d *Document) at(line int) files.Place { return files.Place{Path: d.Path, Line: line} }

func (d *Document) meta(name string) string {
	if i := slices.IndexFunc(d.Meta, func(m Meta) bool { return m.Name == name && !m.HTTP }); i >= 0 {
		return d.Meta[i].Content
	}
	return ""
}

// check holds a document to the rules that both forms share, and links its local references.
func (d *Document) check() error {
	if d.Mode != "" && d.Mode != "voice" && d.Mode != "dtmf" {
		return d.at(1).Errorf("use voice or dtmf", "the mode %q is unknown", d.Mode)
	}
	if d.Lang == "" && d.Mode != "dtmf" {
		return d.at(1).Errorf(`add xml:lang="en-US" to <grammar>, or "language en-US;" in ABNF`, "the grammar declares no language")
	}
	if _, err := text.ParseTag(d.Lang); err != nil && d.Lang != "" {
		return d.at(1).Errorf("", "%v", err)
	}
	d.byName = map[string]*Rule{}
	for _, r := range d.Rules {
		switch first := d.byName[r.Name]; {
		case first != nil:
			return d.at(r.Line).Errorf("rename one of them", "rule %s is already defined on line %d", r.Name, first.Line)
		case isSpecial(r.Name):
			return d.at(r.Line).Errorf("rename the rule", "the name %s is reserved", r.Name)
		case !ruleName.MatchString(r.Name):
			return d.at(r.Line).Errorf("use letters, digits and _, and no digit first", "%q cannot name a rule", r.Name)
		}
		d.byName[r.Name], r.document = r, d
	}
	if d.Root != "" && d.byName[d.Root] == nil {
		return d.at(d.rootLine).Errorf(defineIt, "the root rule %s is not defined", d.Root)
	}
	for _, r := range d.Rules {
		for e := range r.Body.all() {
			if err := d.checkExpansion(e); err != nil {
				return err
			}
		}
	}
	return nil
}

const defineIt = "define it, or correct the name"

func (d *Document) checkExpansion(e *Expansion) error {
	if e.Weight != "" && !decimal.MatchString(e.Weight) {
		return d.at(e.Line).Errorf("write one such as 2 or 0.5", "the weight %q is not a plain positive number", e.Weight)
	}
	if e.Probability != "" && (!decimal.MatchString(e.Probability) || number(e.Probability) > 1) {
		return d.at(e.Line).Errorf("write one from 0.0 to 1.0", "%q is not a probability", e.Probability)
	}
	if name, local := strings.CutPrefix(e.Text, "#"); local && e.Kind == Reference {
		if e.target = d.byName[name]; e.target == nil {
			return d.at(e.Line).Errorf(defineIt, "rule %s is used but not defined", name)
		}
	}
	return nil
}

func isSpecial(name string) bool { return name == "NULL" || name == "VOID" || name == "GARBAGE" }

// number returns a checked weight or probability, which is 1 when absent.
func number(written string) float64 {
	if written == "" {
		return 1
	}
	value, _ := strconv.ParseFloat(written, 64)
	return value
}

// all visits e and everything inside it, but not the rules that it refers to.
func (e *Expansion) all() iter.Seq[*Expansion] {
	return func(yield func(*Expansion) bool) { e.contains(func(x *Expansion) bool { return !yield(x) }) }
}

func (e *Expansion) contains(wanted func(*Expansion) bool) bool {
	return wanted(e) || slices.ContainsFunc(e.Children, func(child *Expansion) bool { return child.contains(wanted) })
}

func (e *Expansion) has(kinds ...Kind) bool {
	return e.contains(func(x *Expansion) bool { return slices.Contains(kinds, x.Kind) })
}

// group returns a sequence or a choice of parts, or the only part if that says the same.
func group(kind Kind, line int, parts []*Expansion) *Expansion {
	if len(parts) == 1 && parts[0].Weight == "" {
		return parts[0]
	}
	return &Expansion{Kind: kind, Children: parts, Line: line}
}

// in attaches a language to e. One that is already attached inside wins.
func (e *Expansion) in(lang string) *Expansion {
	if e.Lang == "" {
		e.Lang = lang
	}
	return e
}

func (d *Document) token(line int, words string) (*Expansion, error) {
	if words = strings.Join(strings.Fields(words), " "); words == "" {
		return nil, d.at(line).Errorf("put a word in it, or remove it", "a token is empty")
	}
	return &Expansion{Kind: Token, Text: words, Line: line}, nil
}

func (d *Document) repeat(line int, body *Expansion, counts, probability string) (*Expansion, error) {
	m := repeatCounts.FindStringSubmatch(counts)
	if m == nil {
		return nil, d.at(line).Errorf("write one such as 3, 0-1 or 1-", "%q is not a repeat count", counts)
	}
	e := &Expansion{Kind: Repeat, Children: []*Expansion{body}, Probability: strings.TrimSpace(probability), Line: line}
	e.Min, _ = strconv.Atoi(m[1]) // a count that overflows gives the largest int
	switch e.Max, _ = strconv.Atoi(m[3]); {
	case m[2] == "":
		e.Max = e.Min
	case m[3] == "":
		e.Max = grammar.Unbounded
	case e.Max < e.Min:
		return nil, d.at(line).Errorf("put the smaller count first", "the repeat %s counts backwards", counts)
	}
	if max(e.Min, e.Max) > MaxRepeat {
		return nil, d.at(line).Errorf("lower it, or leave it open as in 1-", "the repeat %s is past the limit of %d", counts, MaxRepeat)
	}
	return e, nil
}

// counts is the written form of a repeat's bounds.
func (e *Expansion) counts() string {
	switch e.Max {
	case e.Min:
		return strconv.Itoa(e.Min)
	case grammar.Unbounded:
		return strconv.Itoa(e.Min) + "-"
	}
	return strconv.Itoa(e.Min) + "-" + strconv.Itoa(e.Max)
}

func (d *Document) tooDeep(line int) error {
	return d.at(line).Errorf("move the inner ones to a rule of their own", "items nest deeper than the limit of %d", MaxDepth)
}
