// The ABNF form, read by recursive descent:
//
//	grammar      = "#ABNF 1.0" [encoding] ";" newline declaration* rule*
//	rule         = ["public" | "private"] $name "=" alternatives ";"
//	alternatives = [/weight/] item+ ("|" [/weight/] item+)*
//	item         = (token | "quoted" | $name | $<uri> | {tag} | (...) | [...]) [!language] [<repeat>]

package srgs

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const reserved = `;=|*+?<>()[]{}/"$!`

var (
	abnfHeader = regexp.MustCompile(`^#ABNF 1\.0(?: [\w.:-]+)?;[ \t]*\n`)
	docExample = regexp.MustCompile(`@example[ \t]*(.*)`)
)

// abnfReader keeps its first error, and from then on sees the end of the file.
type abnfReader struct {
	*Document
	rest     string
	line     int
	examples []string // of the comments since the last rule
	err      error
}

func (d *Document) readABNF(source string) error {
	header := abnfHeader.FindString(source)
	if header == "" {
		return d.at(1).Errorf(`make the first line "#ABNF 1.0 UTF-8;", with nothing else on it`, "the SRGS header is missing or wrong")
	}
	r := abnfReader{Document: d, rest: source[len(header):], line: 2}
	for r.peek() != end {
		r.statement()
		if !r.accept(";") {
			r.unexpected("a semicolon")
		}
	}
	return r.err
}

func (r *abnfReader) fail(err error) {
	if err != nil {
		r.err, r.rest = cmp.Or(r.err, err), ""
	}
}

func (r *abnfReader) unexpected(wanted string) {
	found, remedy := "the end of the file", "add it"
	if c := r.peek(); c != end {
		found, remedy = "'"+string(c)+"'", "add it, or put a word that holds this sign in double quotes"
		if strings.ContainsRune("*+?", c) {
			remedy = "write a repeat as <0->, <1-> or <0-1>, and put a word that holds this sign in double quotes"
		}
	}
	r.fail(r.at(r.line).Errorf(remedy, "expected %s, but found %s", wanted, found))
}

func (r *abnfReader) take(length int) string {
	taken := r.rest[:length]
	r.rest, r.line = r.rest[length:], r.line+strings.Count(taken, "\n")
	return taken
}

const end = -1

// peek skips space and comments, and returns the next character.
func (r *abnfReader) peek() rune {
	for {
		r.take(len(r.rest) - len(strings.TrimLeftFunc(r.rest, unicode.IsSpace)))
		switch {
		case r.rest == "":
			return end
		case strings.HasPrefix(r.rest, "//"):
			comment, _, _ := strings.Cut(r.rest, "\n")
			r.take(len(comment))
			r.unkept = true
		case strings.HasPrefix(r.rest, "/*"):
			examples := docExample.FindAllStringSubmatch(strings.ToValidUTF8(r.between("/*", "*/"), "\uFFFD"), -1)
			for _, m := range examples {
				r.examples = append(r.examples, strings.Join(strings.Fields(m[1]), " "))
			}
			r.unkept = r.unkept || len(examples) == 0
		default:
			c, _ := utf8.DecodeRuneInString(r.rest)
			return c
		}
	}
}

func (r *abnfReader) accept(sign string) bool {
	found := r.peek() != end && strings.HasPrefix(r.rest, sign)
	if found {
		r.take(len(sign))
	}
	return found
}

// between returns the text inside the delimiters that come next.
func (r *abnfReader) between(opening, closing string) string {
	if !strings.HasPrefix(r.rest, opening) {
		r.unexpected(opening)
		return ""
	}
	inside, _, closed := strings.Cut(r.rest[len(opening):], closing)
	if !closed {
		r.fail(r.at(r.line).Errorf("add "+closing, "%s is never closed", opening))
		return ""
	}
	r.take(len(opening) + len(inside) + len(closing))
	return inside
}

// valid checks text that has a meaning. Stray bytes in comments and meta do no harm.
func (r *abnfReader) valid(s string) string {
	if !utf8.ValidString(s) {
		r.fail(r.at(r.line).Errorf("save the file as UTF-8, or declare its encoding on the first line", "not valid UTF-8"))
	}
	return s
}

func (r *abnfReader) word(wanted string) string {
	r.peek()
	length := strings.IndexFunc(r.rest, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(reserved, c) })
	if length < 0 {
		length = len(r.rest)
	}
	if length == 0 {
		r.unexpected(wanted)
	}
	return r.valid(r.take(length))
}

func (r *abnfReader) name() string {
	if !r.accept("$") {
		r.unexpected("$ and the name of a rule")
	}
	return r.word("the name of a rule")
}

func (r *abnfReader) uri() string {
	r.peek()
	return r.valid(r.between("<", ">"))
}

func (r *abnfReader) typedURI() (uri, mediaType string) {
	if uri = r.uri(); strings.HasPrefix(r.rest, "~<") {
		mediaType = r.valid(r.between("~<", ">"))
	}
	return uri, mediaType
}

func (r *abnfReader) quoted() string {
	quote := `"`
	if r.peek() == '\'' {
		quote = "'"
	}
	return strings.ToValidUTF8(r.between(quote, quote), "\uFFFD")
}

func (r *abnfReader) tag() string {
	if strings.HasPrefix(r.rest, "{!{") {
		return r.valid(r.between("{!{", "}!}"))
	}
	return r.valid(r.between("{", "}"))
}

func (r *abnfReader) statement() {
	next, line, keyword := r.peek(), r.line, ""
	if next != '$' && next != '{' {
		keyword = r.word("a declaration or a rule")
	}
	once := func(field *string, value string) {
		if *field != "" {
			r.fail(r.at(line).Errorf("keep one", "%s is declared twice", keyword))
		}
		*field = value
	}
	switch {
	case next == '$' || keyword == "public" || keyword == "private":
		r.rule(keyword == "public")
	case len(r.Rules) > 0:
		r.fail(r.at(line).Errorf("move declarations above the rules, and start each rule with $", "expected a rule"))
	case next == '{':
		r.Tags = append(r.Tags, r.tag())
	case keyword == "language":
		once(&r.Lang, r.word("a language"))
	case keyword == "mode":
		once(&r.Mode, r.word("voice or dtmf"))
	case keyword == "root":
		r.rootLine = line
		once(&r.Root, r.name())
	case keyword == "tag-format":
		once(&r.TagFormat, r.uri())
	case keyword == "base":
		once(&r.Base, r.uri())
	case keyword == "lexicon":
		uri, mediaType := r.typedURI()
		r.Lexicons = append(r.Lexicons, Lexicon{uri, mediaType})
	case keyword == "meta" || keyword == "http-equiv":
		name := r.quoted()
		if !r.accept("is") {
			r.unexpected("the word is")
		}
		r.Meta = append(r.Meta, Meta{name, r.quoted(), keyword != "meta"})
	default:
		r.fail(r.at(line).Errorf("use language, mode, root, tag-format, base, lexicon, meta or http-equiv", "the declaration %q is unknown", keyword))
	}
}

func (r *abnfReader) rule(public bool) {
	rule := &Rule{Line: r.line, Public: public, Examples: r.examples}
	if rule.Name = r.name(); !r.accept("=") {
		r.unexpected("=")
	}
	rule.Body = r.alternatives(0)
	r.Rules, r.examples = append(r.Rules, rule), nil
}

func (r *abnfReader) alternatives(depth int) *Expansion {
	if depth > MaxDepth {
		r.fail(r.tooDeep(r.line))
	}
	var alternatives []*Expansion
	for more := true; more; more = r.accept("|") {
		weight := ""
		if r.peek() == '/' {
			weight = strings.TrimSpace(r.between("/", "/"))
		}
		line := r.line
		var items []*Expansion
		for c := r.peek(); c != end && !strings.ContainsRune(";|)]", c); c = r.peek() {
			items = append(items, r.item(depth))
		}
		if len(items) == 0 {
			r.fail(r.at(line).Errorf("put words in it, or $NULL", "a rule or an alternative is empty"))
		}
		alternative := group(Sequence, line, items)
		alternative.Weight, alternatives = weight, append(alternatives, alternative)
	}
	return group(Choice, alternatives[0].Line, alternatives)
}

func (r *abnfReader) item(depth int) *Expansion {
	line := r.line
	e, err := r.atom(depth)
	for err == nil {
		switch r.peek() {
		case '!':
			r.take(1)
			e = e.in(r.word("a language"))
		case '<':
			if depth++; depth > MaxDepth {
				r.fail(r.tooDeep(line))
			}
			counts, probability, _ := strings.Cut(r.between("<", ">"), "/")
			e, err = r.repeat(line, e, counts, strings.TrimSuffix(strings.TrimSpace(probability), "/"))
		default:
			return e
		}
	}
	r.fail(err)
	return &Expansion{}
}

func (r *abnfReader) atom(depth int) (*Expansion, error) {
	e := &Expansion{Kind: Reference, Line: r.line}
	switch c := r.peek(); {
	case c == '{':
		e.Kind, e.Text = Tag, r.tag()
	case c == '"':
		return r.token(e.Line, r.valid(r.between(`"`, `"`)))
	case r.accept("("):
		return r.bracketed(")", depth), nil
	case r.accept("["):
		return r.repeat(e.Line, r.bracketed("]", depth), "0-1", "")
	case strings.HasPrefix(r.rest, "$<"):
		r.take(1)
		e.Text, e.Type = r.typedURI()
	case c == '$':
		if e.Text = r.name(); isSpecial(e.Text) {
			e.Kind = Special
		} else {
			e.Text = "#" + e.Text
		}
	case c == '=':
		return nil, r.at(e.Line).Errorf("end the rule before this one with a semicolon", "= stands inside a rule")
	default:
		return r.token(e.Line, r.word("a word"))
	}
	return e, nil
}

func (r *abnfReader) bracketed(closing string, depth int) *Expansion {
	if r.accept(closing) {
		return group(Sequence, r.line, nil)
	}
	e := r.alternatives(depth + 1)
	if !r.accept(closing) {
		r.unexpected(closing)
	}
	return e
}
