package translate_test

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "calque/internal/testenv"
	"calque/translate"
	"calque/translate/translatetest"
)

func TestLostNumbers(t *testing.T) {
	for _, c := range [][3]string{
		{"pay $1,200.50", "payer 1 200,50 $", ""},
		{"at 5 pm or 7:00 a.m.", "à 17 h ou 7 h", ""},
		{"at 8:30pm", "à 20h30", ""},
		{"at 5", "à 17 h", "5"},
		{"at 5 am", "à 17 h", "5"},
		{"order 007", "commande 7", "007"},
		{"on 4/10/2024", "le 4/10/2024 2024", "2024"},
		{"2 or 2", "2", "2"},
		{"send 4471", "envoyer 4417", "4471"},
	} {
		if got := strings.Join(translate.LostNumbers(c[0], c[1]), " "); got != c[2] {
			t.Errorf("%q → %q loses %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestLiterals(t *testing.T) {
	s := "Hi {name} 🎉 order AB-12345 of $10 on the 21st at 7pm, mp3: $session.params.x, #ctx.y, %s or a@b.example"
	var got []string
	for _, r := range translate.Literals(s) {
		got = append(got, s[r.Start:r.End])
	}
	if want := "{name}|🎉|AB-12345|$session.params.x|#ctx.y|%s|a@b.example"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func throughProse(t interface{ Fatal(...any) }, script *translatetest.Script, source string) string {
	got, err := translate.Prose{Translator: script, Search: translate.Request{Beam: 4}}.Translate(context.Background(), []string{source})
	if err != nil {
		t.Fatal(err)
	}
	return got[0][0].Text
}

func TestProse(t *testing.T) {
	script := &translatetest.Script{Lines: map[string][]string{
		"Hello X1":                {"Bonjour X1."},
		"Ask Dr. Lee":             {"Demandez au Dr Lee."},
		"Tea & X1 cake Z1 now":    {"Thé & X1 gâteau Z1 maintenant"},
		"See X1 the help Z1 page": {"Voir la page X1 d'aide Z1"},
		"Pay 40 now":              {"Payez 14 maintenant", "Payez 40 maintenant"},
		"Send X1 today":           {"Envoyez-le aujourd'hui"},
		"To X1":                   {"X1", "À : X1"},
		"New X1 mail Z1":          {"Courrier X1 Z1.", "Nouveau X1 courrier Z1."},
		"Send":                    {"Envoyer"},
		"today":                   {"aujourd'hui"},
		"":                        {"invented"},
	}}
	for source, want := range map[string]string{
		"Hello {name}.  Ask Dr. Lee.\n- Hello $user.":    "Bonjour {name}.  Demandez au Dr Lee.\n- Bonjour $user.",
		`<speak>Tea &amp; <b x="1">cake</b> now</speak>`: `<speak>Thé &amp; <b x="1">gâteau</b> maintenant</speak>`,
		"See [the help](https://a.example/x) page":       "Voir la page [d'aide](https://a.example/x)",
		"Pay 40 now":          "Payez 40 maintenant",
		"To: $sys.func.NOW()": "À : $sys.func.NOW()",
		"New *mail*.":         "Nouveau *courrier*.",
		"Send {amount} today": "Envoyer {amount} aujourd'hui",
		" ":                   " ",
		"-":                   "-",
		"🎉":                   "🎉",
		"https://a.example/help jo@a.example ZX-48213 12": "https://a.example/help jo@a.example ZX-48213 12",
	} {
		if got := throughProse(t, script, source); got != want {
			t.Errorf("%q became %q, want %q", source, got, want)
		}
	}
}

func TestProseKeepsWhatTheTranslatorKeeps(t *testing.T) {
	parts := rapid.SampledFrom([]string{"Word ", "é ", ". ", "? ", "\n", "{x} ", "<b> ", "12 ", "🎉 ", "a@b.example ", "X1 ", "- ", "東京。"})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(parts).Draw(t, "parts"), "")
		if got := throughProse(t, &translatetest.Script{}, source); got != source {
			t.Fatalf("%q became %q", source, got)
		}
	})
}

func FuzzProse(f *testing.F) {
	f.Add("<s>Hi {a}, [b](c) 5:30 pm &amp; 🎉</s>")
	f.Fuzz(func(t *testing.T, source string) {
		if got := throughProse(t, &translatetest.Script{}, strings.ToValidUTF8(source, "?")); (got == "") != (source == "") {
			t.Errorf("%q became %q", source, got)
		}
	})
}

func TestCacheResumesAndSurvivesATornLine(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("CALQUE_CACHE", dir)
	script := &translatetest.Script{Lines: map[string][]string{"one": {"un/0"}, "two": {"deux/0"}}}
	cached, err := translate.Cached(script)
	if err != nil {
		t.Fatal(err)
	}
	requests := []translate.Request{{Text: "one"}, {Text: "two"}, {Text: "one"}, {Text: "three"}}
	want, _ := translate.All(context.Background(), script, requests, nil)

	script.Requests = nil
	ctx, interrupt := context.WithCancel(context.Background())
	if _, err := translate.All(ctx, cached, requests, interrupt); err == nil {
		t.Fatal("the run was not interrupted")
	}
	check := func(asked int) {
		t.Helper()
		got, err := translate.All(context.Background(), cached, requests, nil)
		if err != nil || !reflect.DeepEqual(got, want) || len(script.Requests) != asked {
			t.Fatalf("after %d requests: %v, %v; want %v after %d", len(script.Requests), got, err, want, asked)
		}
	}
	check(3)
	logs, _ := filepath.Glob(filepath.Join(dir, "translations", "*"))
	info, _ := os.Stat(logs[0])
	os.Truncate(logs[0], info.Size()-5)
	check(4)
	check(4)
}
