package text

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "calque/internal/testenv"
)

func TestTokenize(t *testing.T) {
	for typed, want := range map[string]string{
		"Allume, la cuisine !":          "Allume|,|la|cuisine|!",
		"de l’entrée":                   "de|l|’|entrée",
		"l'entre\u0301e":                "l|'|entre\u0301e",
		"$1,200.50 at 7:30pm.":          "$|1,200.50|at|7:30|pm|.",
		"東京から大阪":                        "東|京|か|ら|大|阪",
		"👨‍👩‍👧 book":                    "👨‍👩‍👧|book",
		"see https://a.example/x?y=1.":  "see|https://a.example/x?y=1|.",
		"mail jo.b+1@mail.example, now": "mail|jo.b+1@mail.example|,|now",
		"नमस्ते दुनिया":                 "नमस्ते|दुनिया",
		" \t":                           "",
	} {
		var got []string
		for _, token := range Tokenize(typed) {
			got = append(got, typed[token.Start:token.End])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("Tokenize(%q) = %q, want %s", typed, got, want)
		}
	}
}

func TestSpellingsShareAKey(t *testing.T) {
	for want, spellings := range map[string][]string{
		"l entrée":          {"l'entrée", "l’entrée", "L'Entrée", "l'entre\u0301e", "l’ entrée", "l´entrée", "l'en\u00adtrée"},
		"allume la cuisine": {"Allume, la cuisine !", "allume\u00a0la  cuisine"},
		"strasse 12":        {"Straße １２", "STRASSE 12"},
	} {
		for _, spelling := range spellings {
			if got := Key(spelling); got != want {
				t.Errorf("Key(%q) = %q, want %q", spelling, got, want)
			}
		}
	}
}

func TestParseTag(t *testing.T) {
	if got, err := ParseTag("FR_ca"); got != "fr-CA" || err != nil {
		t.Errorf("ParseTag(FR_ca) = %q, %v", got, err)
	}
	if _, err := ParseTag("french"); err == nil || !strings.Contains(err.Error(), "such as fr") {
		t.Errorf("ParseTag(french): %v", err)
	}
}

func checkTokens(t interface{ Fatalf(string, ...any) }, s string) {
	end := 0
	for _, token := range Tokenize(s) {
		if token.Start < end || token.End <= token.Start || token.End > len(s) {
			t.Fatalf("token %+v of %q is out of order", token, s)
		}
		end = token.End
	}
}

func TestTokensAreOrderedSlicesOfTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkTokens(t, rapid.String().Draw(t, "text")) })
}

func FuzzTokenize(f *testing.F) {
	f.Add("l’entrée 7:30 a@b.example 東京 \xff")
	f.Fuzz(func(t *testing.T, s string) { checkTokens(t, s) })
}
