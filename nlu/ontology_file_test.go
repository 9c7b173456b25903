package nlu

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/text"
)

func travelOntology() *Ontology {
	u := Example("", "to PLACE(CITY(Boston)) on BRAND(Delta)")
	return InferOntology(&Dataset{Utterances: []Utterance{u, u}})
}

func TestOverlayChangesOnlyWhatTheFileSays(t *testing.T) {
	file, err := parseOntology("o.yaml", []byte(`
concepts:
  BRAND: {translate: no, closed: false}
  CITY:
    values: [007: [yes, null], BOS: boston, no]
  PLACE: {promotions: ORIGIN}
  CTIY: {kind: date}
`))
	if err != nil {
		t.Fatal(err)
	}
	o := travelOntology()
	if got, want := fmt.Sprint(o.Overlay(file)), `[o.yaml:7: the data has no concept "CTIY"; check its spelling]`; got != want {
		t.Errorf("warnings %s, want %s", got, want)
	}
	for label, want := range map[string]string{
		"BRAND":  "&{false true  [] [] map[delta:{Delta  2}]}",
		"CITY":   "&{true false  [] [PLACE] map[boston:{boston BOS 2} no:{no  0} null:{null 007 0} yes:{yes 007 0}]}",
		"PLACE":  "&{true false  [] [ORIGIN] map[boston:{Boston  2}]}",
		"ORIGIN": "&{false false  [] [] map[]}",
	} {
		if got := fmt.Sprint(o.Concepts[label]); got != want {
			t.Errorf("%s is %s, want %s", label, got, want)
		}
	}
}

func TestOntologyErrors(t *testing.T) {
	for content, want := range map[string]string{
		"":                                      "o.yaml: the ontology is empty; write one with calque ontology",
		"nlu: []":                               `o.yaml:1: unknown key "nlu"; use concepts or synonyms`,
		"concepts:\n  a:\n    close: true":      `o.yaml:3: unknown key "close" in the concept "a"; use closed, translate,`,
		"concepts:\n  a:\n    closed: maybe":    `o.yaml:3: "maybe" is not a truth value; use true or false`,
		"concepts:\n  a:\n    kind: colour":     `o.yaml:3: unknown kind "colour"; use number, ordinal,`,
		"concepts:\n  a:\n    kind:":            "o.yaml:3: a text is missing; fill it in or remove it",
		"concepts:\n  a:\n  a:":                 `o.yaml:3: the key "a" is repeated; merge the two`,
		"concepts: [a]":                         "o.yaml:1: this does not fit an ontology; write a label and a colon",
		"concepts:\n\ta:":                       "o.yaml:2: not valid YAML",
		"concepts:\n---\nconcepts:":             "o.yaml:2: a second YAML document starts",
		"synonyms:\n- a: [x]\n- b: [X]":         `o.yaml:3: the form "X" is listed twice; keep it under one value`,
		"synonyms:\n- a: &x [x]\n- b: [*x, *x]": "o.yaml:3: the alias *x is not allowed",
		"synonyms: [[[[a]]]]":                   "o.yaml:1: this does not fit an ontology; write a text",
		strings.Repeat("[", 20_000):             "exceeded max depth",
		strings.Repeat("#", MaxOntologyBytes+1): "o.yaml: larger than the limit of 32 MB",
	} {
		if _, err := parseOntology("o.yaml", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", content, err, want)
		}
	}
}

func TestOntologyFileRoundTrips(t *testing.T) {
	tricky := rapid.SampledFrom([]string{"yes", "007", "null", "~", "a: b", "[x", "# y", "a, b", "*z", "l'été", "<<", strings.Repeat("long ", 300)})
	name := rapid.OneOf(tricky, rapid.StringN(1, 8, -1))
	rapid.Check(t, func(t *rapid.T) {
		want := InferOntology(new(Dataset))
		c := want.concept(name.Draw(t, "label"))
		c.Closed, c.Verbatim = true, rapid.Bool().Draw(t, "verbatim")
		c.Kind, c.Roles = rapid.SampledFrom(ValueKinds).Draw(t, "kind"), []string{name.Draw(t, "role")}
		for _, form := range rapid.SliceOfN(name, 0, 5).Draw(t, "forms") {
			c.Forms[text.Key(form)] = Form{Text: form, Value: rapid.OneOf(name, rapid.Just("")).Draw(t, "value")}
		}
		var written strings.Builder
		if err := want.WriteYAML(&written); err != nil {
			t.Fatal(err)
		}
		file, err := parseOntology("o.yaml", []byte(written.String()))
		got := InferOntology(new(Dataset))
		if got.Overlay(file); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%v: read back otherwise:\n%s", err, written.String())
		}
	})
}

func FuzzOntology(f *testing.F) {
	f.Add("concepts:\n  CITY: {closed: true, kind: date, promotions: [A], values: [a, b: [c]]}\nsynonyms: [d: e]")
	f.Fuzz(func(t *testing.T, content string) {
		file, err := parseOntology("o.yaml", []byte(content))
		if err != nil {
			return
		}
		o := travelOntology()
		o.Overlay(file)
		var written strings.Builder
		if err := o.WriteYAML(&written); err != nil {
			t.Fatal(err)
		}
		if _, err := parseOntology("o.yaml", []byte(written.String())); err != nil {
			t.Fatalf("%v in\n%s", err, written.String())
		}
	})
}
