// Package encoding/json checks the syntax. The scanner here then only has to cut valid text into
// nodes, whose scalars stay slices of it.

package jsontree

import (
	"encoding/json"
	"errors"
	"strings"

	"calque/internal/files"
	"calque/nlu/format/adapter"
)

// MaxDepth is the deepest nesting that Parse accepts.
const MaxDepth = 200

// Read parses a file of a tree.
func Read(tree *adapter.Tree, name string) (*Node, error) {
	text, err := tree.Text(name)
	if err != nil {
		return nil, err
	}
	return Parse(tree.Place(name, 1), text)
}

// Parse parses JSON text that starts at a place.
func Parse(start files.Place, text string) (*Node, error) {
	start.Line = max(start.Line, 1)
	if data := []byte(text); !json.Valid(data) {
		err := json.Unmarshal(data, new(struct{}))
		if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
			start.Line += strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
		}
		return nil, start.Errorf("correct it, or export it again", "not valid JSON (%v)", err)
	}
	s := scanner{rest: text, path: &start.Path, line: int32(start.Line)}
	return s.value(1)
}

type scanner struct {
	rest string
	path *string
	line int32
}

func (s *scanner) value(depth int) (*Node, error) {
	first := s.next()
	n := &Node{path: s.path, line: s.line}
	switch first {
	case '{', '[':
		return n, s.container(n, depth)
	case '"':
		n.kind, n.raw = String, s.quoted()
		return n, nil
	case 'n':
		n.kind = Null
	case 't', 'f':
		n.kind = Bool
	default:
		n.kind = Number
	}
	end := strings.IndexAny(s.rest, ",]} \t\r\n")
	if end < 0 {
		end = len(s.rest)
	}
	n.raw = s.take(end)
	return n, nil
}

func (s *scanner) container(n *Node, depth int) error {
	if depth > MaxDepth {
		return n.Place().Errorf("flatten it", "the JSON nests deeper than the limit of %d", MaxDepth)
	}
	if n.kind = Array; s.take(1) == "{" {
		n.kind = Object
	}
	for c := s.next(); c != '}' && c != ']'; c = s.next() {
		key := ""
		if n.kind == Object {
			key = unquote(s.quoted())
		}
		child, err := s.value(depth + 1)
		if err != nil {
			return err
		}
		child.key, n.children = key, append(n.children, child)
	}
	s.take(1)
	return nil
}

// next skips white space and separators, and returns the byte after them.
func (s *scanner) next() byte {
	for ; ; s.take(1) {
		switch c := s.rest[0]; c {
		case '\n':
			s.line++
		case ' ', '\t', '\r', ',', ':':
		default:
			return c
		}
	}
}

func (s *scanner) quoted() string {
	end := 1
	for ; s.rest[end] != '"'; end++ {
		if s.rest[end] == '\\' {
			end++
		}
	}
	return s.take(end + 1)
}

func (s *scanner) take(length int) (taken string) {
	taken, s.rest = s.rest[:length], s.rest[length:]
	return taken
}

func unquote(raw string) (text string) {
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	json.Unmarshal([]byte(raw), &text) // raw is a valid string
	return text
}
