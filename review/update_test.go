package review

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"calque/dict"
	"calque/nlu"
	"calque/port"
	"calque/text/morph"
)

var formats = map[string]string{
	"jsonl": ".jsonl", "csv": ".csv", "rasa": ".yml", "conll": ".conll", "massive": ".jsonl", "notation": ".txt", "top": ".tsv",
	"luis": ".json", "clu": ".json", "snips": ".json", "alexa": ".json", "dialogflow-es": "", "dialogflow-cx": "", "lex": "",
}

func TestEveryFormatKeepsEditsAndTranslatesOnlyWhatChanged(t *testing.T) {
	for name, extension := range formats {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, name, extension, trip...)
			p.update()
			p.replace(p.Output, "voyage", "périple")
			p.setSource(slices.Concat([]string{"cancel: where is my bag"}, trip[:5])...)
			if changes := must(Check(p.Job))[0]; len(changes.New) != 1 || len(changes.Deleted) != 1 || changes.UpToDate() {
				t.Errorf("the check gave %+v", changes)
			}
			report := p.update()
			for _, request := range p.script.Requests {
				if !strings.Contains(request.Text, "bag") {
					t.Errorf("%q was translated again", request.Text)
				}
			}
			if report.HandEdits != 1 || len(report.Notes) > 0 {
				t.Errorf("%d edits, notes %q", report.HandEdits, report.Notes)
			}
			p.expect([]string{"annule mon périple", "où est mon sac"}, "annule mon voyage", "annule la réservation")
			before := p.read(p.Output + recordSuffixOf(p))
			if report = p.update(); len(p.script.Requests)+report.HandEdits > 0 || p.read(p.Output+recordSuffixOf(p)) != before || !must(Check(p.Job))[0].UpToDate() {
				t.Errorf("a second run changed something: %+v", report.Changes)
			}
			if got := shown(p.open(), "cancel my trip"); got != "edited: annule mon périple" {
				t.Errorf("the review shows %s", got)
			}
			p.Options.Formality = morph.Informal
			if report = p.update(); !slices.Equal(report.Settings, []string{"formality"}) || len(p.script.Requests) == 0 {
				t.Errorf("other settings gave %+v", report.Changes)
			}
			p.expect([]string{"annule mon périple"}, "annule mon voyage")
		})
	}
}

func recordSuffixOf(p *project) string {
	return strings.TrimPrefix(stemsOf(p.Output)[0], p.Output) + recordSuffix
}

func TestAddedAndDeletedRowsStay(t *testing.T) {
	for _, c := range []struct{ format, extension, deleted, after, added string }{
		{"rasa", ".yml", "    - annule la réservation\n", "- annule mon voyage\n", "    - laisse tomber\n"},
		{"notation", ".txt", "cancel\tannule la réservation\n", "annule mon voyage\n", "cancel\tlaisse tomber\n"},
		{"jsonl", ".jsonl", "annule la réservation", "Boston\"}],", ""},
	} {
		t.Run(c.format, func(t *testing.T) {
			p := newProject(t, c.format, c.extension, trip...)
			p.update()
			if c.format == "jsonl" {
				lines := slices.Collect(strings.Lines(p.read(p.Output)))
				p.write(p.Output, `{"text": "laisse tomber", "intent": "cancel"}`+"\n"+strings.Join(lines[:len(lines)-1], ""))
			} else {
				p.replace(p.Output, c.deleted, "")
				p.replace(p.Output, c.after, c.after+c.added)
			}
			for _, source := range [][]string{trip, append([]string{"fly: where is my bag"}, trip...), slices.Delete(slices.Clone(trip), 4, 5)} {
				p.setSource(source...)
				if report := p.update(); len(report.Notes) > 0 {
					t.Errorf("notes: %q", report.Notes)
				}
				p.expect([]string{"laisse tomber"}, "annule la réservation")
			}
			os.Remove(p.Output)
			p.update()
			p.expect([]string{"laisse tomber"}, "annule la réservation")
			p.replace(p.Output, "laisse tomber", "laisse tomber ça")
			p.update()
			p.expect([]string{"laisse tomber ça"}, "laisse tomber")
		})
	}
}

const bank = `version: "3.1"
nlu:
- intent: cancel
  examples: |
    - cancel my trip
    - cancel the booking
- synonym: savings
  examples: |
    - savings
    - deposit
- lookup: city
  examples: |
    - London
    - Boston
responses:
  utter_done:
  - text: Your trip is booked.
  - text: Have a good flight.
`

func TestEditsOfListsPromptsAndAllElseStay(t *testing.T) {
	for _, c := range []struct{ name, old, new string }{
		{"an edited form", "- dépôt\n", "- livret\n"},
		{"an added form", "- épargne\n", "- bas de laine\n    - épargne\n"},
		{"a deleted form", "    - épargne\n    - dépôt\n", "    - dépôt\n"},
		{"an added lookup entry", "- Boston\n", "- Boston\n    - Lyon\n"},
		{"an added list", "responses:", "- lookup: gare\n  examples: |\n    - Part-Dieu\nresponses:"},
		{"an edited prompt", "Bon vol.", "Excellent voyage à vous !"},
		{"an added prompt", "Bon vol.\n", "Bon vol.\n  - text: À bientôt.\n"},
		{"a deleted prompt", "  utter_done:\n  - text: Votre voyage est réservé.\n", "  utter_done:\n"},
		{"a comment", "- intent: cancel\n", "# relu\n- intent: cancel\n"},
		{"a comment beside an edit", "    - annule mon voyage\n", "    # relu\n    - annule le voyage\n"},
		{"a new intent", "nlu:\n", "nlu:\n- intent: local\n  examples: |\n    - salut toi\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := emptyProject(t, ".yml")
			p.write(p.Source, bank)
			p.update()
			p.replace(p.Output, c.old, c.new)
			want := p.read(p.Output)
			for _, step := range [][4]string{
				{"booking\n", "booking\n    - where is my bag\n", "réservation\n", "réservation\n    - où est mon sac\n"},
				{"    - cancel the booking\n", "", "    - annule la réservation\n", ""},
			} {
				p.replace(p.Source, step[0], step[1])
				want = strings.Replace(want, step[2], step[3], 1)
				if notes := p.update().Notes; p.read(p.Output) != want || len(notes) > 0 {
					t.Fatalf("notes %q, and got\n%s\nwant\n%s", notes, p.read(p.Output), want)
				}
			}
			if !must(Check(p.Job))[0].UpToDate() {
				t.Error("an edit by hand fails the check")
			}
		})
	}
}

func TestWhatCannotBeKeptIsBackedUp(t *testing.T) {
	p := emptyProject(t, ".yml")
	p.write(p.Source, bank)
	p.update()
	p.replace(p.Output, `"3.1"`, `"3.0"`)
	edited := p.read(p.Output)
	p.replace(p.Source, `"3.1"`, `"3.2"`)
	if notes := p.update().Notes; len(notes) != 1 || !strings.Contains(notes[0], "fr.yml.backup1") || p.read(filepath.Join(p.Output+".backup1", "fr.yml")) != edited {
		t.Errorf("notes %q, output\n%s", notes, p.read(p.Output))
	}
}

func TestASourceChangesAfterItsCorrection(t *testing.T) {
	for _, c := range []struct{ source, shown, note string }{
		{"cancel: Cancel my trip!", "edited: annule mon périple", ""},
		{"stop: cancel my trip", "edited: annule mon périple", ""},
		{"cancel: cancel my whole trip", "pending: annule mon périple: annule tout mon voyage", "is kept beside the new translation"},
		{"cancel: cancel my what(trip)", "pending: annule mon what(voyage)", "offers that as a candidate"},
		{"cancel: where is my bag", "pending: où est mon sac", `so is its correction "annule mon périple"`},
	} {
		p := newProject(t, "rasa", ".yml", trip...)
		p.update()
		must(decide(p.open(), "cancel my trip", Decision{Action: Edit}, "annule mon périple"))
		p.setSource(slices.Replace(slices.Clone(trip), 4, 5, c.source)...)
		notes := strings.Join(p.update().Notes, "")
		_, notation, _ := strings.Cut(c.source, ": ")
		if got := shown(p.open(), nlu.Example("", notation).Text); got != c.shown || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: got %s, with the notes %q", c.source, got, notes)
		}
	}
}

func TestAGlossaryTermRetranslatesOnlyItsExamples(t *testing.T) {
	p := newProject(t, "jsonl", ".jsonl", trip...)
	p.update()
	p.Options.Glossary = []dict.Entry{{Source: "booking", Target: "réservation"}}
	if report := p.update(); len(report.Affected) != 1 || report.Kept != 5 {
		t.Errorf("got %+v", report.Changes)
	}
}

func TestASlotDoesNotOpenAsItsValuesGrow(t *testing.T) {
	p := newProject(t, "jsonl", ".jsonl", trip...)
	p.update()
	before, more := p.read(p.Output), slices.Clone(trip)
	for letter := 'a'; letter <= 'z'; letter++ {
		more = append(more, fmt.Sprintf("fly: fly from city(Town%c)", letter))
	}
	p.setSource(more...)
	if p.update(); !strings.HasPrefix(p.read(p.Output), before) || !strings.Contains(before, `"value":"London"`) {
		t.Errorf("was\n%s\nand is\n%s", before, p.read(p.Output))
	}
}

func TestAnOutputWithNoRecord(t *testing.T) {
	p := newProject(t, "rasa", ".yml", trip...)
	p.update()
	os.Remove(p.Output + recordSuffix)
	p.updateFails("may hold a person's work, and there is no fr.yml.record to tell")

	p = newProject(t, "jsonl", ".jsonl", trip...)
	p.update()
	os.Remove(p.Output + recordSuffix)
	p.replace(p.Output, "voyage", "périple")
	if report := p.update(); report.HandEdits != 1 {
		t.Errorf("%d rows were adopted", report.HandEdits)
	}
	p.expect([]string{"annule mon périple"}, "annule mon voyage")
}

func TestAnUnreadableOutputIsLeftAlone(t *testing.T) {
	p := newProject(t, "jsonl", ".jsonl", trip...)
	p.update()
	p.write(p.Output, "{corrected")
	if p.updateFails("can no longer be read"); p.read(p.Output) != "{corrected" {
		t.Error("it was replaced")
	}
}

func TestFreshMovesPeoplesWorkToABackup(t *testing.T) {
	p := newProject(t, "rasa", ".yml", trip...)
	p.update()
	first := p.read(p.Output)
	if p.Fresh = true; len(p.update().Notes) > 0 {
		t.Error("an untouched port was backed up")
	}
	must(decide(p.open(), "cancel my trip", Decision{Action: Reject}))
	p.replace(p.Output, "réservation", "commande")
	notes, folder := p.update().Notes, p.Output+".backup1"
	if p.read(p.Output) != first || len(notes) != 1 || !strings.Contains(notes[0], folder) ||
		!strings.Contains(p.read(filepath.Join(folder, "fr.yml")), "commande") || !strings.Contains(p.read(filepath.Join(folder, "fr.yml.decisions")), "reject") {
		t.Errorf("notes %q, output\n%s", notes, p.read(p.Output))
	}
}

func TestACrashBetweenTheRecordAndTheOutput(t *testing.T) {
	for _, outputWasWritten := range []bool{false, true} {
		p := newProject(t, "rasa", ".yml", trip[:5]...)
		p.update()
		record, output := p.read(p.Output+recordSuffix), p.read(p.Output)
		p.setSource(trip[1:]...)
		p.update()
		os.Rename(p.Output+recordSuffix, p.Output+pendingSuffix)
		if p.write(p.Output+recordSuffix, record); !outputWasWritten {
			p.write(p.Output, output)
		}
		p.replace(p.Output, "voyage", "périple")
		if report := p.update(); report.HandEdits != 1 || exists(p.Output+pendingSuffix) {
			t.Errorf("written %v: %d edits", outputWasWritten, report.HandEdits)
		}
		p.expect([]string{"annule mon périple", "annule la réservation"}, "vol de city(Boston)")
	}
}

func TestAFreshCloneNeedsNoTranslator(t *testing.T) {
	p := newProject(t, "rasa", ".yml", trip...)
	p.update()
	must(decide(p.open(), "cancel my trip", Decision{Action: Edit}, "annule tout"))
	clone := emptyProject(t, ".yml")
	for _, name := range []string{"en.yml", "fr.yml", "fr.yml.record", "fr.yml.decisions"} {
		content := p.read(filepath.Join(filepath.Dir(p.Source), name))
		if strings.Contains(content, filepath.Dir(p.Source)) {
			t.Errorf("%s holds a path", name)
		}
		p.write(filepath.Join(filepath.Dir(clone.Source), name), strings.ReplaceAll(content, "\n", "\r\n"))
	}
	clone.Options.Translator = nil
	if changes := must(Check(clone.Job))[0]; !changes.Unwritten {
		t.Errorf("an unwritten decision gave %+v", changes)
	}
	if report := clone.update(); report.HandEdits > 0 || !must(Check(clone.Job))[0].UpToDate() {
		t.Errorf("got %+v", report)
	}
	clone.expect([]string{"annule tout"})
}

func TestSeveralLanguagesInOneOutput(t *testing.T) {
	p := newProject(t, "dialogflow-es", "", trip...)
	p.To = []string{"fr", "de"}
	p.update()
	if got := must(Languages(p.Output)); !slices.Equal(got, []string{"de", "fr"}) {
		t.Errorf("the languages are %v", got)
	}
	r := must(Open(p.Output, "fr"))
	must(decide(r, "cancel my trip", Decision{Action: Edit}, "annule tout"))
	must(r.WriteOutput())
	p.expect([]string{"annule tout"})
	if got := shown(must(Open(p.Output, "de")), "cancel my trip"); got != "pending: annule mon voyage" || !must(Check(p.Job))[1].UpToDate() {
		t.Errorf("the other language has %s", got)
	}
	p.To = p.To[:1]
	p.updateFails("add that language to --to")
}

func TestAFirstUpdateIsAPlainPort(t *testing.T) {
	p := newProject(t, "jsonl", ".jsonl", trip...)
	p.Options.Without, p.Options.Trusted = nil, []nlu.Utterance{nlu.Example("cancel", "Annule mon voyage"), nlu.Example("cancel", "on arrête")}
	var printed strings.Builder
	p.Output, p.Stdout = "-", &printed
	report, options := p.update(), p.Options
	options.From, options.To = "en", "fr"
	plain := must(port.Port(context.Background(), report.Source, options))
	plain.Include(options.Trusted)
	want := ""
	for _, u := range plain.Dataset.Utterances {
		want += string(must(u.MarshalJSON())) + "\n"
	}
	if files := must(os.ReadDir(filepath.Dir(p.Source))); printed.String() != want || len(files) != 1 {
		t.Errorf("%d files; got\n%s\nwant\n%s", len(files), printed.String(), want)
	}
}

func TestDecisionsFollowARenamedValue(t *testing.T) {
	const source = `nlu:
- intent: fly
  examples: |
    - fly from [London](city)
    - weather in [London](city)
    - forecast for [London](city)
- synonym: LON
  examples: |
    - London
`
	p := emptyProject(t, ".yml")
	p.write(p.Source, source)
	p.update()
	p.replace(p.Output, "prévisions", "la prévision")
	r := p.open()
	must(decide(r, "fly from London", Decision{Action: Accept}))
	must(decide(r, "weather in London", Decision{Action: Edit}, "le temps à city(Londres)"))
	p.write(p.Source, strings.Replace(source, "LON", "LHR", 1))
	p.update()
	p.expect([]string{"le temps à city(Londres)", "la prévision pour city(Londres)"})
	if got := p.read(p.Output); strings.Contains(got, "LON") || strings.Count(got, `"value": "LHR"`) != 3 {
		t.Errorf("got\n%s", got)
	}
	if report := p.update(); report.HandEdits > 0 || !must(Check(p.Job))[0].UpToDate() {
		t.Errorf("a second run gave %+v", report.Changes)
	}
}

func TestARunSaysWhatItLeavesOut(t *testing.T) {
	p, said := newProject(t, "jsonl", ".jsonl", trip...), ""
	p.Note = func(message string) { said += message + "\n" }
	p.Options.Trusted = []nlu.Utterance{nlu.Example("cancel", "laisse tomber")}
	p.Engine = func(string) (map[string]string, error) { return map[string]string{"translator": "mine"}, nil }
	p.update()
	must(decide(p.open(), "cancel my trip", Decision{Action: Accept}))
	if p.update(); said != "" {
		t.Errorf("the same run said %s", said)
	}
	p.Options.Trusted, p.Engine = nil, nil
	p.setSource(append(trip, "cancel: where is my bag")...)
	p.write(p.Output+decisionsSuffix, p.read(p.Output+decisionsSuffix)+`{"do":"acc`)
	p.update()
	for _, want := range []string{"made with translator mine", "pass --trusted again", "is unfinished"} {
		if !strings.Contains(said, want) {
			t.Errorf("%q is not in %s", want, said)
		}
	}
}

func TestLinksBesideAnOutputAreNotFollowed(t *testing.T) {
	for name, message := range map[string]string{"fr.yml" + pendingSuffix: "", "fr.yml" + decisionsSuffix: "it is a link", ".fr.yml.lock": "it is a link"} {
		p, other := newProject(t, "rasa", ".yml", trip...), filepath.Join(t.TempDir(), "other")
		p.write(other, "{}")
		if err := os.Symlink(other, filepath.Join(filepath.Dir(p.Output), name)); err != nil {
			t.Skip(err)
		}
		if message == "" {
			p.update()
		} else {
			p.updateFails(message)
		}
		if got := p.read(other); got != "{}" {
			t.Errorf("%s led to writing %s", name, got)
		}
	}
}

func TestLostDecisionsAndACutOutputStopThePort(t *testing.T) {
	p := newProject(t, "rasa", ".yml", trip...)
	p.update()
	p.replace(p.Output, "voyage", "périple")
	p.update()
	output, decisions := p.read(p.Output), p.read(p.Output+decisionsSuffix)
	for _, c := range []struct{ output, decisions, message string }{
		{output, "", "lacks 1 of the 1 decisions"},
		{"# read\n" + output[:strings.Index(output, "    - ")+9], decisions, "cut short"},
	} {
		p.write(p.Output, c.output)
		p.write(p.Output+decisionsSuffix, c.decisions)
		p.updateFails(c.message)
		if p.read(p.Output) != c.output || p.read(p.Output+decisionsSuffix) != c.decisions {
			t.Errorf("%s: a file was changed", c.message)
		}
	}
	os.Remove(p.Output)
	p.update()
	p.expect([]string{"annule mon périple"}, "annule mon voyage")
}
