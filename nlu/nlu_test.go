package nlu

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/internal/files"
	_ "calque/internal/testenv"
)

func TestTemplates(t *testing.T) {
	for notation, want := range map[string]string{
		"BOOLEAN(oui) je veux GLOBAL(quitter l’application)": "{BOOLEAN} je veux {GLOBAL} []",
		"LOCATION(CITY(Miami) STATE(Florida)) please":        "{LOCATION} please [{CITY} {STATE} please]",
		"To TO(PLACE(CITY(Oslo)) airport)!":                  "to {TO} [to {PLACE} airport to {CITY} airport]",
		"from city:origin(Boston)":                           "from {city:origin} []",
	} {
		u := Example("", notation)
		if got := fmt.Sprint(u.Template(), u.SecondaryTemplates()); got != want {
			t.Errorf("%s: got %s, want %s", notation, got, want)
		}
	}
	train := []Utterance{Example("", "to CITY(Oslo)")}
	if got := UnseenTemplates(train, []Utterance{Example("", "To CITY(Rome)."), Example("", "CITY(Rome)")}); got != 0.5 {
		t.Errorf("unseen share = %v", got)
	}
}

func TestNotationRoundTrips(t *testing.T) {
	piece := rapid.StringOfN(rapid.RuneFrom([]rune(`aZ1 é(){}\&":#=.-東`)), 1, 6, -1)
	rapid.Check(t, func(t *rapid.T) {
		before, inside, after := piece.Draw(t, "before"), piece.Draw(t, "inside"), piece.Draw(t, "after")
		span := Span{Start: len(before), End: len(before + inside), Label: piece.Draw(t, "label"), Value: piece.Draw(t, "value")}
		u := Utterance{Text: before + inside + after, Spans: []Span{span}}
		if got, err := ParseNotation(u.String()); err != nil || !reflect.DeepEqual(got, u) {
			t.Fatalf("%s read back as %#v, %v", u, got, err)
		}
	})
}

func FuzzParseNotation(f *testing.F) {
	f.Add(`a\&B:c#1="x y"(d E(f)) \(`)
	f.Fuzz(func(t *testing.T, notation string) {
		if u, err := ParseNotation(notation); err == nil {
			if again, err := ParseNotation(u.String()); err != nil || again.Text != u.Text {
				t.Fatalf("%q became %q, then %q, %v", notation, u, again, err)
			}
		}
	})
}

func TestCheckNamesThePlaceAndTheExample(t *testing.T) {
	for want, spans := range map[string][]Span{
		`span A of "to Oslo" reaches past the text`:   {{Start: 3, End: 9, Label: "A"}},
		`span B of "to Oslo" crosses span A`:          {{Start: 4, End: 7, Label: "B"}, {Start: 0, End: 5, Label: "A"}},
		`span B of "to Oslo" reaches past its parent`: {{Start: 3, End: 7, Label: "A", Children: []Span{{End: 2, Label: "B"}}}},
	} {
		u := Utterance{Text: "to Oslo", Spans: spans, Place: files.Place{Path: "nlu.jsonl", Line: 3}}
		if err := u.Check(); err == nil || !strings.HasPrefix(err.Error(), "nlu.jsonl:3: "+want+"; ") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCanonicalValues(t *testing.T) {
	data := &Dataset{Lists: []List{{Entries: []Entry{{"credit", []string{"credit card"}}}}}}
	want := []string{"savings", "credit", "", "", "YUL"}
	for _, notation := range []string{
		"my account(savings)", "my account(Credit Card)",
		"say message(I will be late)", "say message(hello)",
		"from ORIGIN=YUL(AIRPORT(dorval))",
	} {
		data.Utterances = append(data.Utterances, Example("", notation))
	}
	ontology := InferOntology(data)
	for i, u := range data.Utterances {
		if got := ontology.Canonical(u, u.Spans[0]); got != want[i] {
			t.Errorf("%s: value %q, want %q", u, got, want[i])
		}
	}
	if got := ontology.Concepts["AIRPORT"].Promotions; !reflect.DeepEqual(got, []string{"ORIGIN"}) {
		t.Errorf("promotions = %v", got)
	}
}
