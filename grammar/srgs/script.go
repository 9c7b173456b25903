// Tags are read with no script engine. This much of SISR 1.0 is understood:
//
//	tag       = literal | statement (";" statement)*
//	statement = target ("=" | "+=") term ("+" term)* | a call that Export writes
//	target    = out(.name)* | NAME
//	term      = "string" | number | true | false | {} | new Object() | NAME
//	          | (out | rules.latest() | rules.name)(.name)* | meta.(current() | latest() | name).text
//
// A bare NAME is a concept, as in figure 1.2 of the thesis: ORIGIN=LOCATION. The working drafts'
// $, $$ and $name stand for out, rules.latest() and rules.name.

package srgs

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	scriptFormat  = "semantics/1.0"
	literalFormat = "semantics/1.0-literals"

	latest      = "latest()"
	intentField = "intent"
	valueField  = "_value" // the value of a result that has fields too
)

type source uint8

const (
	fromString source = iota
	fromNumber
	fromEmptyObject
	fromOut
	fromRule    // text names it, or is latest
	fromWords   // of the rule that text names, or of current()
	fromConcept // text names it
)

type term struct {
	source source
	text   string
	fields []string
}

type statement struct {
	target    term   // fromOut or fromConcept
	terms     []term // to add up
	call      string // if set, the statement is a call
	arguments []string
}

var (
	lexeme     = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d+(?:\.\d+)?|[\pL_$][\pL\pM\pN_$]*|\+=|\S`)
	identifier = regexp.MustCompile(`^[\pL_$]`)
	numeral    = regexp.MustCompile(`^-?\d`)
	quoteOrAny = regexp.MustCompile(`(?s)\\.|"`)
)

// isLiteral reports whether a tag is its own value. With no declared format, its look decides.
func (d *Document) isLiteral(tag string) bool {
	return d.TagFormat == literalFormat || d.TagFormat == "" && !strings.ContainsAny(tag, "=(")
}

// script returns the statements of a tag, or false if it is beyond what Calque reads.
func (d *Document) script(tag string) ([]statement, bool) {
	if d.isLiteral(tag) {
		literal := strings.TrimSpace(tag)
		if unquoted, ok := unquote(literal); ok && d.TagFormat == "" {
			literal = unquoted
		}
		return []statement{{target: term{source: fromOut}, terms: []term{{text: literal}}}}, true
	}
	s := scanner{rest: slices.DeleteFunc(lexeme.FindAllString(tag, -1), func(l string) bool {
		return strings.HasPrefix(l, "//") || strings.HasPrefix(l, "/*")
	})}
	var statements []statement
	for len(s.rest) > 0 && !s.failed {
		if !s.accept(";") {
			statements = append(statements, s.statement())
		}
	}
	return statements, !s.failed
}

type scanner struct {
	rest   []string
	failed bool
}

func (s *scanner) accept(lexemes ...string) bool {
	found := len(s.rest) >= len(lexemes) && slices.Equal(s.rest[:len(lexemes)], lexemes)
	if found {
		s.rest = s.rest[len(lexemes):]
	}
	return found
}

func (s *scanner) require(condition bool) { s.failed = s.failed || !condition }

func (s *scanner) next() (l string) {
	if s.require(len(s.rest) > 0); !s.failed {
		l, s.rest = s.rest[0], s.rest[1:]
	}
	return l
}

func (s *scanner) statement() (st statement) {
	if len(s.rest) > 1 && (s.rest[0] == addConcept || s.rest[0] == merge) && s.rest[1] == "(" {
		return s.call()
	}
	st.target = s.term()
	s.require(st.target.source == fromOut || st.target.source == fromConcept && len(st.target.fields) == 0)
	if s.accept("+=") {
		st.terms = []term{st.target}
	} else {
		s.require(s.accept("="))
	}
	for more := true; more && !s.failed; more = s.accept("+") {
		st.terms = append(st.terms, s.term())
	}
	return st
}

func (s *scanner) call() statement {
	st := statement{call: s.next(), terms: []term{{source: fromRule, text: latest}}}
	s.require(s.accept("(", "out", ",", "rules", ".", "latest", "(", ")"))
	if st.call == addConcept {
		s.require(s.accept(",", "meta", ".", "latest", "(", ")", ".", "text"))
		for s.accept(",") {
			argument, ok := unquote(s.next())
			s.require(ok)
			st.arguments = append(st.arguments, argument)
		}
		s.require(len(st.arguments) > 0 && st.arguments[0] != "")
	}
	s.require(s.accept(")"))
	return st
}

func (s *scanner) term() term {
	if s.accept("{", "}") || s.accept("new", "Object", "(", ")") {
		return term{source: fromEmptyObject}
	}
	first := s.next()
	if literal, ok := unquote(first); ok {
		return term{text: literal}
	} else if first == "true" || first == "false" {
		return term{text: first}
	} else if numeral.MatchString(first) {
		return term{source: fromNumber, text: first}
	}
	s.require(identifier.MatchString(first))
	path := s.path()
	switch {
	case first == "out" || first == "$":
		return term{fromOut, "", path}
	case first == "$$":
		return term{fromRule, latest, path}
	case strings.HasPrefix(first, "$"):
		return term{fromRule, first[1:], path}
	case first == "rules" && len(path) > 0:
		return term{fromRule, path[0], path[1:]}
	case first == "meta":
		if s.require(len(path) == 2 && path[1] == "text"); !s.failed {
			return term{source: fromWords, text: path[0]}
		}
	}
	return term{fromConcept, first, path}
}

func (s *scanner) path() (names []string) {
	for !s.failed {
		switch {
		case s.accept(".", "latest", "(", ")"):
			names = append(names, latest)
		case s.accept(".", "current", "(", ")"):
			names = append(names, "current()")
		case s.accept("."):
			names = append(names, s.next())
			s.require(identifier.MatchString(names[len(names)-1]))
		case s.accept("["):
			name, ok := unquote(s.next())
			s.require(ok && name != "" && s.accept("]"))
			names = append(names, name)
		default:
			return names
		}
		s.require(len(names) < MaxDepth)
	}
	return names
}

// unquote reads an ECMAScript string, whose usual escapes are JSON's and \'.
func unquote(literal string) (s string, ok bool) {
	if len(literal) < 2 || literal[0] != literal[len(literal)-1] || literal[0] != '"' && literal[0] != '\'' {
		return "", false
	}
	inside := quoteOrAny.ReplaceAllStringFunc(literal[1:len(literal)-1], func(piece string) string {
		switch piece {
		case `\'`:
			return "'"
		case `"`:
			return `\"`
		}
		return piece
	})
	err := json.Unmarshal([]byte(`"`+inside+`"`), &s)
	return s, err == nil
}

// quote writes an ECMAScript string that cannot end the tag around it, in either form.
func quote(s string) string {
	encoded, _ := json.Marshal(s)
	return strings.NewReplacer("{", `\u007b`, "}", `\u007d`).Replace(string(encoded))
}

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
