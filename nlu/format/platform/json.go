// Package platform holds what the exports of assistant platforms have in common: JSON with a
// known shape, slots that draw on types, lists of synonyms, locales, and rules for names.
package platform

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
)

// Reader takes values out of JSON files and keeps the first error, so that a format's reader can
// state the shape that it expects and check once. After an error it returns zero values.
type Reader struct {
	Tree *adapter.Tree
	Err  error
}

// Fail records an error, unless it is nil or there is an earlier one.
func (r *Reader) Fail(err error) { r.Err = cmp.Or(r.Err, err) }

// File parses a file whose root has one of the kinds.
func (r *Reader) File(name string, kinds ...jsontree.Kind) *jsontree.Node {
	root, err := jsontree.Read(r.Tree, name)
	r.Fail(err)
	for _, kind := range kinds {
		if root.Kind() == kind {
			return root
		}
	}
	r.Fail(r.Tree.Place(name, 1).Errorf("export it again", "holds %s, not %s", root.Kind(), kinds[0]))
	return jsontree.NewObject()
}

// LoneFile is File for an export that is a single file.
func (r *Reader) LoneFile(kinds ...jsontree.Kind) *jsontree.Node {
	name, ok := r.Tree.Lone()
	if !ok {
		r.Fail(r.Tree.Place("", 0).Errorf("name one file", "holds several files, but this format is a single one"))
	}
	return r.File(name, kinds...)
}

// Object returns a member that must be an object.
func (r *Reader) Object(n *jsontree.Node, key string) *jsontree.Node {
	value, err := n.Expect(key, jsontree.Object)
	r.Fail(err)
	return cmp.Or(value, jsontree.NewObject())
}

// Text returns a member that must be a string.
func (r *Reader) Text(n *jsontree.Node, key string) string {
	value, err := n.Expect(key, jsontree.String)
	r.Fail(err)
	return value.Text()
}

// Int returns a member that must be a whole number.
func (r *Reader) Int(n *jsontree.Node, key string) int {
	value, err := n.Expect(key, jsontree.Number)
	r.Fail(err)
	number, _ := strconv.ParseFloat(value.Text(), 64) // some tools write 10 as 10.0
	if number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		r.Fail(value.Place().Errorf("correct it", "%q is %s, which is not an offset", key, value.Text()))
	}
	return int(number)
}

// List returns the items of a list that may be missing or null. Each must be of the kind.
func (r *Reader) List(n *jsontree.Node, key string, kind jsontree.Kind) []*jsontree.Node {
	list, err := n.Optional(key, jsontree.Array)
	r.Fail(err)
	return r.Items(list, kind)
}

// Items is List for a list that is at hand.
func (r *Reader) Items(list *jsontree.Node, kind jsontree.Kind) []*jsontree.Node {
	for _, item := range list.Items() {
		if item.Kind() != kind {
			r.Fail(item.Place().Errorf("make it "+kind.String(), "an item of %s is %s", listName(list), item.Kind()))
			return nil
		}
	}
	return list.Items()
}

func listName(list *jsontree.Node) string {
	if list.Key() == "" {
		return "the list"
	}
	return `"` + list.Key() + `"`
}

// Objects is List for objects.
func (r *Reader) Objects(n *jsontree.Node, key string) []*jsontree.Node {
	return r.List(n, key, jsontree.Object)
}

// Strings is List for strings.
func (r *Reader) Strings(n *jsontree.Node, key string) (texts []string) {
	for _, item := range r.List(n, key, jsontree.String) {
		texts = append(texts, item.Text())
	}
	return texts
}

// ListAt returns the list under a key of an object, which gets an empty one if it has none.
func ListAt(object *jsontree.Node, key string) *jsontree.Node {
	if object.Get(key).Kind() != jsontree.Array {
		object.Set(key, jsontree.NewArray())
	}
	return object.Get(key)
}

// Find returns the first item of a list whose key has that text, or nil.
func Find(list *jsontree.Node, key, text string) *jsontree.Node {
	for _, item := range list.Items() {
		if item.Get(key).Text() == text {
			return item
		}
	}
	return nil
}

// opening also takes a comment or a Markdown fence before the object, which parsing then points at.
var opening = regexp.MustCompile("^((//|/\\*|```).*\\s*)*\\{")

// Mentions reports whether a file is a JSON object that has one of the keys, at any depth. It does
// not parse, so that a damaged file is still recognised. A file of JSON Lines is not one object.
func Mentions(tree *adapter.Tree, name string, keys ...string) bool {
	head := strings.TrimSpace(tree.Head(name))
	first, rest, _ := strings.Cut(head, "\n")
	isRows := strings.HasSuffix(strings.TrimSpace(first), "}") && strings.HasPrefix(strings.TrimSpace(rest), "{")
	if !opening.MatchString(head) || isRows || tree.HasExtension(".jsonl", ".ndjson") {
		return false
	}
	if hasKey(head, keys) {
		return true
	}
	content, _ := tree.Text(name)
	return hasKey(content, keys)
}

func hasKey(content string, keys []string) bool {
	for _, key := range keys {
		for rest, found := content, true; found; {
			if _, rest, found = strings.Cut(rest, `"`+key+`"`); strings.HasPrefix(strings.TrimLeft(rest, " \t\r\n"), ":") {
				return true
			}
		}
	}
	return false
}

// LoneMentions is Mentions for an export that is a single file.
func LoneMentions(tree *adapter.Tree, keys ...string) bool {
	name, lone := tree.Lone()
	return lone && Mentions(tree, name, keys...)
}

// PutLone replaces the content of an export that is a single file.
func PutLone(tree *adapter.Tree, root *jsontree.Node) {
	name, _ := tree.Lone()
	tree.Put(name, root.Bytes())
}

// Digest returns bytes that depend only on the names, from which ids are made.
func Digest(names ...string) [sha256.Size]byte {
	return sha256.Sum256([]byte(strings.Join(names, "\x00")))
}

// UUID returns an id in the form of a version 4 UUID that depends only on the names.
func UUID(names ...string) string {
	b := Digest(names...)
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:16])
}
