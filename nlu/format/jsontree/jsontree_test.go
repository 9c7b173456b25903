package jsontree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"calque/internal/files"
)

const document = `{
  "z": 1.50,
  "a": [
    "caf\u00e9",
    {},
    null
  ],
  "big": 12345678901234567890,
  "ssml": "<speak/>"
}
`

func parse(text string) (*Node, error) { return Parse(files.Place{Path: "a.json"}, text) }

func TestUntouchedValuesPassThrough(t *testing.T) {
	root, err := parse(document)
	if err != nil || string(root.Bytes()) != document {
		t.Fatalf("%v\n%s", err, root.Bytes())
	}
	if first := root.Get("a").Items()[0]; first.Text() != "café" || first.Place().String() != "a.json:4" {
		t.Errorf("%s at %s", first.Text(), first.Place())
	}
	edited := root.Clone()
	edited.Set("z", NewObject("on", true, "list", []string{"<a>"})).Set("copy", edited.Get("big")).Delete("ssml")
	edited.Get("a").Append(2).Items()[1].Replace("x")
	want := `{"z":{"on":true,"list":["<a>"]},"a":["caf\u00e9","x",null,2],"big":12345678901234567890,"copy":12345678901234567890}`
	if got := string(edited.Raw()); got != want || string(root.Bytes()) != document {
		t.Errorf("got %s from\n%s", got, root.Bytes())
	}
}

func TestErrors(t *testing.T) {
	root, _ := parse(document)
	failure := func(_ *Node, err error) string { return fmt.Sprint(err) }
	for _, c := range [][2]string{
		{failure(parse("{\n\"a\": 1,\n}")), "a.json:3: not valid JSON (invalid character '}'"},
		{failure(parse("")), "a.json:1: not valid JSON (unexpected end"},
		{failure(parse(strings.Repeat("[", 201) + strings.Repeat("]", 201))), "a.json:1: the JSON nests deeper than the limit of 200; flatten it"},
		{failure(root.Expect("z", Array)), `a.json:2: "z" is a number; make it a list`},
		{failure(root.Expect("y", String)), `a.json:1: "y" is missing; make it a string`},
		{failure(root.Optional("y", String)), "<nil>"},
	} {
		if !strings.HasPrefix(c[0], c[1]) {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

// FuzzParse holds the tree equal to what encoding/json reads.
func FuzzParse(f *testing.F) {
	f.Add(document)
	decode := func(data []byte) (value any) {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		decoder.Decode(&value)
		return value
	}
	f.Fuzz(func(t *testing.T, text string) {
		if root, err := parse(text); err == nil && !reflect.DeepEqual(decode(root.Bytes()), decode([]byte(text))) {
			t.Errorf("%s is written as %s", text, root.Bytes())
		}
	})
}
