package cli

import (
	"os"
	"strings"
	"testing"

	"calque/model"
	"calque/nlu"
)

// flights follows figures 1.1 to 1.4 of the thesis.
const flights = `un vol de ORIGIN(LOCATION(AIRPORT=YUL(Dorval))) vers DESTINATION(LOCATION(STATE=US-FL(Floride)))
un vol de ORIGIN(LOCATION(STATE=US-TX(Texas))) vers DESTINATION(LOCATION(AIRPORT=YUL(Trudeau)))
je pars de ORIGIN(LOCATION(STATE=US-FL(Floride)))
je pars de ORIGIN(LOCATION(STATE=US-TX(Texas))) DATE(le 3 mai)
je vais vers DESTINATION(LOCATION(STATE=US-TX(Texas))) DATE(demain)
je pars DATE(le 12) merci
euh merci
merci
je pars DATE(mardi prochain)
je pars DATE=christmas(le 25 décembre)
un train de city:origin(Lyon) vers city:destination(Nice)
un train de city:origin(Nice) vers city:destination(Lyon)
il fait SIGNED(3) degrés
il fait SIGNED(vingt) degrés
`

func flightsFile(t *testing.T) string {
	var rows strings.Builder
	for line := range strings.Lines(flights) {
		if err := printJSON(&rows, nlu.Example("travel", strings.TrimSpace(line))); err != nil {
			t.Fatal(err)
		}
	}
	return tempFile(t, "flights.jsonl", rows.String())
}

// parsed gives the top-level spans of a parse, as slot=value(verbatim).
func parsed(t *testing.T, path, s, expect string) string {
	t.Helper()
	var u nlu.Utterance
	if err := u.UnmarshalJSON([]byte(succeed(t, s, "parse", path, "--now", "2013-09-04", "--expect", expect).stdout)); err != nil {
		t.Fatal(err)
	}
	var spans []string
	for _, span := range u.Spans {
		spans = append(spans, span.Slot()+"="+span.Value+"("+u.Verbatim(span)+")")
	}
	return strings.Join(spans, " ")
}

func TestParseInContext(t *testing.T) {
	for _, engine := range model.Engines {
		path := trainedModel(t, flightsFile(t), "--engine", engine)
		for _, c := range [][3]string{
			{"Floride", "DESTINATION", "DESTINATION=US-FL(Floride)"},
			{"Floride !", "ORIGIN", "ORIGIN=US-FL(Floride)"},
			{"euh Floride merci", "DESTINATION", "DESTINATION=US-FL(Floride)"},
			{"euh Floride merci", "ORIGIN", "ORIGIN=US-FL(Floride)"},
			{"trudeau", "ORIGIN", "ORIGIN=YUL(trudeau)"},
			{"Nice", "city:destination", "city:destination=(Nice)"},
			{"Nice", "city:origin", "city:origin=(Nice)"},
			{"un train de Nice", "city:destination", "city:origin=(Nice)"},
			{"je pars le 28", "", "DATE=2013-09-28(le 28)"},
			{"28", "DATE", "DATE=2013-09-28(28)"},
			{"je pars Demain", "", "DATE=2013-09-05(Demain)"},
			{"je pars le 25 décembre", "", "DATE=christmas(le 25 décembre)"},
			{"il fait 007 degrés", "", "SIGNED=(007)"},
			{"il fait -3 degrés", "", "SIGNED=-3(3)"},
		} {
			if got := parsed(t, path, c[0], c[1]); got != c[2] {
				t.Errorf("%s, %q expecting %q: got %s, want %s", engine, c[0], c[1], got, c[2])
			}
		}
		if got := parsed(t, path, "je pars de Floride", "DESTINATION"); !strings.HasPrefix(got, "ORIGIN=") {
			t.Errorf("%s: a stated origin became %s", engine, got)
		}
	}
}

func TestGrammarFindsAnUnseenDate(t *testing.T) {
	const sentence, want = "plutôt vendredi vingt-sept septembre merci", "DATE=2013-09-27(vendredi vingt-sept septembre)"
	if got := parsed(t, trainedModel(t, flightsFile(t), "--engine", "grammar"), sentence, ""); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	noKind := tempFile(t, "o.yaml", "concepts: {DATE: {kind: none}}")
	if got := parsed(t, trainedModel(t, flightsFile(t), "--engine", "grammar", "--ontology", noKind), sentence, ""); strings.Contains(got, "2013") {
		t.Errorf("with no kind: got %s", got)
	}
}

func TestTrainFollowsTheOntology(t *testing.T) {
	edits := tempFile(t, "o.yaml", `
concepts:
  STATE: {values: [US-ME: Maine]}
  LOCATION: {promotions: [STOPOVER]}
synonyms: [YUL: Montréal]`)
	for _, engine := range model.Engines {
		path := trainedModel(t, flightsFile(t), "--engine", engine, "--ontology", edits)
		for s, want := range map[string]string{"Maine": "STOPOVER=US-ME(Maine)", "Montréal": "STOPOVER=YUL(Montréal)"} {
			if got := parsed(t, path, s, "STOPOVER"); got != want {
				t.Errorf("%s: got %s, want %s", engine, got, want)
			}
		}
	}
}

func TestOntologyCommand(t *testing.T) {
	data := flightsFile(t)
	written := succeed(t, "", "ontology", data, "--lang", "fr").stdout
	for _, want := range []string{
		"  AIRPORT:\n    closed: true\n    translate: true\n    promotions: [LOCATION]\n    values:\n      - YUL: [Dorval, Trudeau]\n",
		"    kind: date\n",
		"    roles: [destination, origin]\n    values:\n      - Lyon\n      - Nice\n",
	} {
		if !strings.Contains(written, want) {
			t.Errorf("no %q in\n%s", want, written)
		}
	}
	edited := strings.Replace(written, "translate: true", "translate: false", 1)
	path := tempFile(t, "o.yaml", edited)
	for _, c := range [][2]string{{"--fresh=false", edited}, {"--fresh", written}} {
		notes := succeed(t, "", "ontology", data, "--lang", "fr", "-o", path, c[0]).stderr
		if got, err := os.ReadFile(path); err != nil || string(got) != c[1] || notes != "" {
			t.Errorf("%s: %v, %s, wrote\n%s", c[0], err, notes, got)
		}
	}
	warnings := succeed(t, "", "ontology", data, "--lang", "ja", "-o", tempFile(t, "o.yaml", "concepts: {DAET: {kind: date}}")).stderr
	if !strings.Contains(warnings, `o.yaml:1: the data has no concept "DAET"`) || !strings.Contains(warnings, `"ja" has no built-in grammars`) {
		t.Errorf("warnings: %s", warnings)
	}
}

func TestParseRefusesAWrongContext(t *testing.T) {
	path := trainedModel(t, flightsFile(t))
	for flag, want := range map[string]string{
		"--expect=GOAL":     `no concept "GOAL"; use one of AIRPORT, DATE, DESTINATION,`,
		"--expect=city:via": `the concept "city" has no role "via"; use one of destination, origin`,
		"--expect=DATE:end": `the concept "DATE" has no roles; drop ":end"`,
		"--now=04/09/2013":  "write it as 2013-09-04 or 2013-09-04T17:30",
	} {
		if got := run("", "parse", path, flag, "Floride"); got.status != 2 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want %s", flag, got, want)
		}
	}
}
