// Package jsontree holds a JSON file as a tree that can be edited and written back with its key
// order, its numbers and the fields that nobody understands unchanged. Each value knows its line.
//
// The getters accept a nil or mistyped node and return zero values, so paths can be chained:
// root.Get("assets", "intents").Items(). Expect turns a wrong type into an error with its place.
package jsontree

import (
	"encoding/json"
	"slices"
	"strconv"

	"calque/internal/files"
	"calque/nlu"
)

// Kind is the type of a JSON value.
type Kind uint8

const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"missing", "null", "true or false", "a number", "a string", "a list", "an object"}[k]
}

// Node is a JSON value.
type Node struct {
	key      string // in its parent, if that is an object
	raw      string // a scalar as written
	children []*Node
	path     *string
	line     int32
	kind     Kind
}

// New returns a node for a string, bool, int, float64, []string, []*Node or nil. A *Node is
// returned as it is. Any other type is a mistake in the calling code, and panics.
func New(value any) *Node {
	switch v := value.(type) {
	case nil:
		return &Node{kind: Null, raw: "null"}
	case *Node:
		if v == nil {
			return New(nil)
		}
		return v
	case string:
		return &Node{kind: String, raw: string(nlu.AppendJSONString(nil, v))}
	case bool:
		return &Node{kind: Bool, raw: strconv.FormatBool(v)}
	case int:
		return &Node{kind: Number, raw: strconv.Itoa(v)}
	case float64:
		return &Node{kind: Number, raw: strconv.FormatFloat(v, 'f', -1, 64)}
	case []*Node:
		return &Node{kind: Array, children: v}
	case []string:
		list := NewArray()
		for _, s := range v {
			list.Append(s)
		}
		return list
	}
	panic("jsontree: no JSON form for this type")
}

// NewArray returns a list of values, each as New takes it.
func NewArray(values ...any) *Node { return (&Node{kind: Array}).Append(values...) }

// NewObject returns an object of alternating keys and values: NewObject("name", "city", "roles", NewArray()).
func NewObject(pairs ...any) *Node {
	object := &Node{kind: Object, children: make([]*Node, 0, len(pairs)/2)}
	for pair := range slices.Chunk(pairs, 2) {
		object.Set(pair[0].(string), pair[1])
	}
	return object
}

// Kind returns the node's type, which is Missing for nil.
func (n *Node) Kind() Kind {
	if n == nil {
		return Missing
	}
	return n.kind
}

// Place returns where the node was read.
func (n *Node) Place() files.Place {
	if n == nil || n.path == nil {
		return files.Place{}
	}
	return files.Place{Path: *n.path, Line: int(n.line)}
}

// Get follows keys down through objects, and returns nil if one is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		i := n.index(key)
		if i < 0 {
			return nil
		}
		n = n.children[i]
	}
	return n
}

// index finds a key; the last one counts if it repeats, as in encoding/json.
func (n *Node) index(key string) int {
	for i, member := range slices.Backward(n.Members()) {
		if member.key == key {
			return i
		}
	}
	return -1
}

// Expect returns the value of a key, or an error if that is missing or of another kind.
func (n *Node) Expect(key string, kind Kind) (*Node, error) {
	value := n.Get(key)
	if value.Kind() == kind {
		return value, nil
	}
	place := n.Place()
	if value != nil {
		place = value.Place()
	}
	return nil, place.Errorf("make it "+kind.String(), "%q is %s", key, value.Kind())
}

// Optional is Expect for a key that may be missing or null, and then gives nil.
func (n *Node) Optional(key string, kind Kind) (*Node, error) {
	if n.Get(key).Kind() <= Null {
		return nil, nil
	}
	return n.Expect(key, kind)
}

// Items returns the values of a list.
func (n *Node) Items() []*Node {
	if n.Kind() != Array {
		return nil
	}
	return n.children
}

// Members returns the values of an object in order. Each knows its Key.
func (n *Node) Members() []*Node {
	if n.Kind() != Object {
		return nil
	}
	return n.children
}

// Key returns the key of an object's member.
func (n *Node) Key() string { return n.key }

// Text returns a string's value, a number or a bool as written, or else "".
func (n *Node) Text() string {
	switch n.Kind() {
	case String:
		return unquote(n.raw)
	case Number, Bool:
		return n.raw
	}
	return ""
}

// Texts returns the Text of each item of a list.
func (n *Node) Texts() (texts []string) {
	for _, item := range n.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Int returns a whole number, and whether the node is one.
func (n *Node) Int() (int, bool) {
	value, err := strconv.Atoi(n.Text())
	return value, err == nil && n.kind == Number
}

// True reports whether the node is true.
func (n *Node) True() bool { return n.Kind() == Bool && n.raw == "true" }

// Set gives a key of an object a value, as New takes it, in its old position or else last.
// It returns the object.
func (n *Node) Set(key string, value any) *Node {
	member := New(value)
	if member.key != "" && member.key != key {
		moved := *member // it is still a member of another object
		member = &moved
	}
	member.key = key
	if i := n.index(key); i >= 0 {
		n.children[i] = member
	} else {
		n.children = append(n.children, member)
	}
	return n
}

// Delete removes a key from an object.
func (n *Node) Delete(key string) {
	if n.Kind() == Object {
		n.children = slices.DeleteFunc(n.children, func(member *Node) bool { return member.key == key })
	}
}

// Append adds values, each as New takes it, to a list, and returns the list.
func (n *Node) Append(values ...any) *Node {
	for _, value := range values {
		n.children = append(n.children, New(value))
	}
	return n
}

// Replace changes the node in place to a value, as New takes it.
func (n *Node) Replace(value any) {
	other := New(value)
	n.kind, n.raw, n.children = other.kind, other.raw, other.children
}

// Clone returns a deep copy.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	clone := *n
	clone.children = make([]*Node, len(n.children))
	for i, child := range n.children {
		clone.children[i] = child.Clone()
	}
	return &clone
}

// Walk calls visit with the node and all beneath it, each before its children.
func (n *Node) Walk(visit func(*Node)) {
	if n != nil {
		visit(n)
		for _, child := range n.children {
			child.Walk(visit)
		}
	}
}

// Bytes returns the node as a file's text, indented by two spaces.
func (n *Node) Bytes() []byte { return append(New(n).appendTo(nil, "\n"), '\n') }

// Raw returns the node as JSON on one line.
func (n *Node) Raw() json.RawMessage { return New(n).appendTo(nil, "") }

// appendTo writes on one line if newline is empty. Otherwise newline carries the indentation.
func (n *Node) appendTo(out []byte, newline string) []byte {
	if n.kind < Array {
		return append(out, n.raw...)
	}
	brackets, colon, inner := "[]", ":", ""
	if n.kind == Object {
		brackets = "{}"
	}
	if newline != "" {
		colon, inner = ": ", newline+"  "
	}
	out = append(out, brackets[0])
	for i, child := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, inner...)
		if n.kind == Object {
			out = append(nlu.AppendJSONString(out, child.key), colon...)
		}
		out = child.appendTo(out, inner)
	}
	if len(n.children) > 0 {
		out = append(out, newline...)
	}
	return append(out, brackets[1])
}
