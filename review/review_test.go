package review

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"calque/dict"
	"calque/nlu"
)

func reviewed(t *testing.T, examples ...string) (*project, *Review) {
	p := newProject(t, "jsonl", ".jsonl", examples...)
	p.update()
	return p, p.open()
}

func TestDecisions(t *testing.T) {
	const boston, orleans, london, weather = "fly from Boston", "fly from Orleans", "fly from London", "weather in London"
	for name, c := range map[string]struct {
		source string
		Decision
		row  string
		want map[string]string
	}{
		"accept one": {boston, Decision{Action: Accept}, "", map[string]string{boston: "accepted: vol de city(Boston)", orleans: "pending: vol depuis city(Orleans)"}},
		"accept all": {boston, Decision{Action: Accept, Group: true}, "", map[string]string{orleans: "accepted: vol depuis city(Orleans)"}},
		"reject":     {boston, Decision{Action: Reject}, "", map[string]string{boston: "rejected"}},
		"pick": {boston, Decision{Action: Pick, Candidate: 1, Group: true}, "", map[string]string{
			boston: "edited: un vol depuis city(Boston)", london: "edited: un vol depuis city=London(Londres)"}},
		"a template, with elision": {boston, Decision{Action: Edit, Group: true}, "je pars de city(Boston)", map[string]string{
			orleans: "edited: je pars d'city(Orleans)", london: "edited: je pars de city=London(Londres)"}},
		"a span's edge": {london, Decision{Action: Edit}, "vol city(depuis Londres )!", map[string]string{london: "edited: vol city=London(depuis Londres) !"}},
		"a term": {london, Decision{Action: FixTerm, Term: Term{Label: "city", Source: "london", Translation: "Le Havre"}}, "", map[string]string{
			london: "pending: vol depuis city=London(Le Havre)", weather: "pending: météo au city=London(Havre)", boston: "pending: vol de city(Boston)"}},
		"the terms of an edit": {london, Decision{Action: Edit, Terms: true}, "vol de city(Londinium)", map[string]string{weather: "pending: météo à city=London(Londinium)"}},
		"a left-out example":   {"gate 12", Decision{Action: Edit}, "porte 12", map[string]string{"gate 12": "edited: porte 12"}},
	} {
		t.Run(name, func(t *testing.T) {
			p, r := reviewed(t, append(trip, "gate: gate 12")...)
			before := p.read(p.Output)
			outcome := must(decide(r, c.source, c.Decision, slices.DeleteFunc([]string{c.row}, func(s string) bool { return s == "" })...))
			for source, want := range c.want {
				if got, reopened := shown(r, source), shown(p.open(), source); got != want || reopened != want {
					t.Errorf("%s: got %q, and after opening again %q; want %q", source, got, reopened, want)
				}
			}
			if must(r.WriteOutput()); p.read(p.Output) == before || p.update().HandEdits > 0 {
				t.Error("the output was not written, or not recognised")
			}
			if undone := must(r.Undo("")); undone.Step != outcome.Step || undone.Changed != outcome.Changed || undone.Progress.ItemsDone > 0 {
				t.Errorf("did %+v, undid %+v", outcome, undone)
			}
			if must(r.WriteOutput()); p.read(p.Output) != before {
				t.Errorf("after the undo:\n%s", p.read(p.Output))
			}
		})
	}
}

func TestFixesReachLaterExamplesAndSpareAPersonsOwn(t *testing.T) {
	p, r := reviewed(t, trip[0], trip[2])
	must(decide(r, "fly from London", Decision{Action: Edit}, "départ city(Londres)"))
	must(decide(r, "fly from Boston", Decision{Action: Edit, Group: true}, "je pars de city(Boston)"))
	p.setSource(trip...)
	p.update()
	p.expect([]string{"départ city(Londres)", "je pars d'city(Orleans)"})
}

func TestAgreementIsNeverGuessed(t *testing.T) {
	p := newProject(t, "jsonl", ".jsonl", "go: visit place(kitchen)", "go: visit place(garden)")
	p.script.Lines = map[string][]string{"visit kitchen": {"visite cuisine/1"}, "visit garden": {"visite jardin/1"}, "kitchen": {"cuisine"}, "garden": {"jardin"}}
	p.update()
	r := p.open()
	if outcome := must(decide(r, "visit kitchen", Decision{Action: Edit, Group: true}, "va dans la place(cuisine)")); outcome.Skipped != 1 {
		t.Errorf("the garden became %s", shown(r, "visit garden"))
	}
	must(decide(r, "visit kitchen", Decision{Action: FixTerm, Term: Term{Label: "place", Source: "kitchen", Translation: "salon"}}))
	if it, _ := find(r, "visit kitchen"); it.Status != Pending || !strings.Contains(it.Reasons[0], "may no longer agree") {
		t.Errorf("got %+v", it)
	}
}

func TestWrongDecisionsAreRefused(t *testing.T) {
	p, r := reviewed(t, append(trip, "gate: gate 12")...)
	for message, d := range map[string]Decision{
		"no action":                {Action: "undo"},
		"no candidate 9":           {Action: Pick, Candidate: 9},
		"from 1 to 200":            {Action: Edit},
		"is blank":                 {Action: Edit, Rows: []nlu.Utterance{{Text: " "}}},
		"not one line":             {Action: Edit, Rows: []nlu.Utterance{{Text: "a\nb"}}},
		"past the text":            {Action: Edit, Rows: []nlu.Utterance{{Text: "a", Spans: []nlu.Span{{End: 3, Label: "city"}}}}},
		"has no slot town":         {Action: Edit, Rows: []nlu.Utterance{nlu.Example("", "town(a)")}},
		`has no city "x"`:          {Action: FixTerm, Term: Term{Label: "city", Source: "x", Translation: "y"}},
		"no translation to accept": {Action: Accept},
	} {
		if _, err := decide(r, "gate 12", d); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
	if _, err := r.Decide(Decision{Key: "none"}); !errors.Is(err, ErrNotFound) || exists(p.Output+decisionsSuffix) {
		t.Errorf("got %v, or something was saved", err)
	}
}

func TestPages(t *testing.T) {
	_, r := reviewed(t, append(trip, "gate: gate 12")...)
	must(decide(r, "cancel my trip", Decision{Action: Accept}))
	first := must(r.Page(Query{Limit: 1})).Groups[0]
	for want, q := range map[string]Query{
		"gate 12":                             {Status: LeftOut},
		"weather in {city}":                   {Search: "MÉTÉO london"},
		"cancel the booking":                  {Intent: "cancel", Status: Pending},
		"cancel my trip":                      {Status: Accepted},
		"fly from {city} | weather in {city}": {Slot: "city"},
		"":                                    {Kind: PromptKind},
	} {
		var got []string
		for _, g := range must(r.Page(q)).Groups {
			got = append(got, g.Template)
		}
		if slices.Sort(got); strings.Join(got, " | ") != want {
			t.Errorf("%+v gave %q", q, got)
		}
	}
	page := must(r.Page(Query{After: first.ID, Offset: 1, Limit: 2}))
	if p := page.Progress; page.Total != 5 || page.Groups[0].Rank != 3 || len(page.Groups) != 2 || p.Items != 7 || p.ItemsDone != 1 || p.LeftOut != 1 {
		t.Errorf("got %+v", page)
	}
	if it, g := find(r, "fly from Boston"); it.Candidates[0].Votes <= 0 || len(must(r.Group(g.ID, 1, 9)).Items) != 2 {
		t.Errorf("got %+v", g)
	}
}

func TestTwoReviewersNeverOverwriteEachOther(t *testing.T) {
	p, _ := reviewed(t, trip...)
	it, g := find(p.open(), "cancel my trip")
	results := make([]error, 8)
	var all sync.WaitGroup
	for i := range results {
		r := p.open()
		all.Go(func() {
			_, results[i] = r.Decide(Decision{Action: Edit, Key: it.Key, Revision: g.Revision, Rows: []nlu.Utterance{{Text: fmt.Sprint("version ", i)}}})
		})
	}
	all.Wait()
	winner := slices.Index(results, nil)
	for i, err := range results {
		if i != winner && !errors.Is(err, ErrConflict) {
			t.Errorf("reviewer %d got %v", i, err)
		}
	}
	if got := shown(p.open(), "cancel my trip"); got != fmt.Sprint("edited: version ", winner) {
		t.Errorf("%d won, but got %s", winner, got)
	}
}

func TestThePageAndAHandEditBothCount(t *testing.T) {
	p, r := reviewed(t, trip...)
	must(decide(r, "cancel my trip", Decision{Action: Edit}, "annule tout"))
	p.replace(p.Output, "voyage", "périple")
	must(r.WriteOutput())
	p.expect([]string{"annule tout", "annule mon périple"}, "annule mon voyage")
	p.setSource(trip[1:]...)
	if _, err := r.WriteOutput(); err == nil || !strings.Contains(err.Error(), "has changed since it was ported: the decisions are saved") {
		t.Errorf("got %v", err)
	}
}

func TestASaveCutShortAtAnyByteLosesOnlyItself(t *testing.T) {
	p, r := reviewed(t, trip...)
	path := p.Output + decisionsSuffix
	must(decide(r, "cancel my trip", Decision{Action: Reject}))
	acknowledged := len(p.read(path))
	must(decide(r, "fly from Boston", Decision{Action: Accept, Group: true}))
	whole := p.read(path)
	for end := range len(whole) {
		want := map[bool]int{true: 1}[end >= acknowledged-1] + map[bool]int{true: 3}[end == len(whole)-1]
		if log, err := parseLog(path, []byte(whole[:end])); err != nil || len(log.lines) != want {
			t.Fatalf("cut at %d: %v, %v", end, log, err)
		}
	}
	for _, end := range []int{acknowledged - 1, len(whole) - 20} {
		p.write(path, whole[:end])
		must(decide(p.open(), "cancel the booking", Decision{Action: Accept}))
		if progress := must(p.open().Progress()); progress.ItemsDone != 2 {
			t.Errorf("cut at %d: %+v", end, progress)
		}
	}
}

func TestTheSheetGoesOutAndComesBack(t *testing.T) {
	p, r := reviewed(t, append(trip, "sum: =SUM\\(A1\\)", "sum: -2+3")...)
	var out strings.Builder
	if err := r.WriteCSV(&out, Query{}); err != nil || !strings.Contains(out.String(), `"'-2+3"`) || strings.Contains(out.String(), `"=`) {
		t.Fatalf("%v\n%s", err, out.String())
	}
	read := func(sheet string) (Imported, error) { return r.ReadCSV("s.csv", strings.NewReader(sheet)) }
	if imported := must(read(out.String())); imported.Step != "" {
		t.Errorf("an untouched sheet gave %+v", imported)
	}
	if imported := must(read(strings.ReplaceAll(out.String(), "é", "e\u0301"))); imported.Step != "" {
		t.Errorf("a sheet with combining accents gave %+v", imported)
	}
	filled := strings.NewReplacer(
		`"vol depuis city(Londres)"`, `"départ de city(Londres)"`, `"","cancel my trip"`, `"OK","cancel my trip"`,
		`"annule la réservation"`, `""`, `"vol de city(Boston)"`, `"de city(Boston)"`, `"'-2+3","","sum"`, `"1","","sum"`,
	).Replace(out.String())
	for broken, message := range map[string]string{
		strings.Replace(filled, `"OK"`, `"maybe"`, 1):           `the verdict is "maybe"; write ok or no`,
		strings.Replace(filled, `départ de city(`, `de ci(`, 1): "the source has no slot ci",
		strings.Replace(filled, `"key"`, `"clé"`, 1):            "s.csv: there are no columns headed",
		strings.Replace(filled, `"annule mon voyage"`, `""`, 1): "the translation was emptied",
		"verdict,translation,key\nok,salut,k0-0-000000\n":       "none of its rows is in",
		filled + "ok,,bonjour,,,,,,\n":                          `s.csv:10: the key is ""`,
	} {
		if _, err := read(broken); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), message) || exists(p.Output+decisionsSuffix) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
	must(decide(r, "fly from Boston", Decision{Action: Reject}))
	saved := "Revue;;\n" + strings.ReplaceAll(strings.TrimPrefix(filled, "\ufeff"), `","`, `";"`)
	if got := must(read(saved)); got.Accepted != 1 || got.Edited != 1 || got.Rejected != 1 || len(got.Skipped) != 2 {
		t.Errorf("got %+v", got)
	}
	if got := shown(r, "fly from London"); got != "edited: départ de city=London(Londres)" || must(read(saved)).Step != "" {
		t.Errorf("got %s, or a second reading decided again", got)
	}
	if undone := must(r.Undo("")); undone.Changed != 3 {
		t.Errorf("the undo changed %d", undone.Changed)
	}
}

func TestListsAndPromptsAreReviewedToo(t *testing.T) {
	p := emptyProject(t, ".yml")
	p.write(p.Source, strings.Replace(bank, "cancel the booking", "weather in [London](city)", 1))
	p.update()
	r := p.open()
	must(decide(r, "Have a good flight.", Decision{Action: Edit}, "Bon voyage !"))
	must(decide(r, "savings\ndeposit", Decision{Action: Edit}, "livret"))
	must(decide(r, "weather in London", Decision{Action: FixTerm, Term: Term{Label: "city", Source: "London", Translation: "Londinium"}}))
	must(r.WriteOutput())
	if got := p.read(p.Output); !strings.Contains(got, "Bon voyage !") || !strings.Contains(got, "- livret\n- synonym: London") || strings.Contains(got, "Londres") {
		t.Errorf("got\n%s", got)
	}
}

func TestAMinedGlossary(t *testing.T) {
	p := emptyProject(t, ".tsv")
	p.write(p.Source, "bank\trive\t0.5\nbank\tbanque\t0.4\nloan\tprêt\t0.9\nfee\tfée\t0.3\nrate\ttaux\t0.8\n")
	r := must(OpenGlossary(p.Source, "", "en", "fr"))
	must(decide(r, "bank", Decision{Action: Pick, Candidate: 1}))
	must(decide(r, "loan", Decision{Action: Accept}))
	must(decide(r, "fee", Decision{Action: Edit}, "frais"))
	output := filepath.Join(filepath.Dir(p.Source), "en.reviewed.tsv")
	must(r.WriteOutput())
	p.write(output, p.read(output)+"card\tcarte\t1\n")
	must(r.Undo(""))
	notes, got := must(r.WriteOutput()), ""
	for _, entry := range must(dict.ReadGlossary(output, "en", "fr")) {
		got += entry.Source + "=" + entry.Target + " "
	}
	if got != "card=carte bank=banque loan=prêt " || !strings.Contains(notes[0], "2 of the 4 words are not reviewed") {
		t.Errorf("got %q and %q", got, notes)
	}
}

func TestAGlossarysOtherColumnsAreNeverLost(t *testing.T) {
	const team = "en,fr,de,note\ncard,carte,Karte,agreed\n"
	p := emptyProject(t, ".csv")
	p.write(p.Source, "bank,banque,0.4\n")
	p.write(p.Output, team)
	if _, err := OpenGlossary(p.Source, p.Output, "en", "fr"); err == nil || !strings.Contains(err.Error(), "give -o a new path") {
		t.Errorf("got %v", err)
	}
	os.Remove(p.Output)
	r := must(OpenGlossary(p.Source, p.Output, "en", "fr"))
	must(decide(r, "bank", Decision{Action: Accept}))
	if notes := append(must(r.WriteOutput()), must(r.WriteOutput())...); len(notes) > 0 {
		t.Errorf("an untouched glossary gave %q", notes)
	}
	p.write(p.Output, team)
	if notes := must(r.WriteOutput()); len(notes) != 1 || p.read(filepath.Join(p.Output+".backup1", "fr.csv")) != team {
		t.Errorf("got %q", notes)
	}
}

// The stored files were made by an Update of trip, an edit with its group and terms, and an edit by hand.
func TestStoredFilesStillOpen(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	p := &project{T: t, Job: Job{Output: filepath.Join(dir, "fr.yml")}}
	r := p.open()
	if got := shown(r, "fly from Orleans") + " | " + shown(r, "cancel my trip"); got != "edited: je pars d'city(Orleans) | edited: annule mon périple" {
		t.Errorf("got %s", got)
	}
	record, decisions := p.read(p.Output+recordSuffix), p.read(p.Output+decisionsSuffix)
	for _, c := range []struct{ suffix, content, message string }{
		{decisionsSuffix, decisions + "<<<<<<< HEAD\n", "fr.yml.decisions:5: not a decision"},
		{decisionsSuffix, strings.Replace(decisions, `"version":1`, `"version":2`, 1), "decisions format 2"},
		{recordSuffix, record[:len(record)/2], "fr.yml.record: the file is damaged, cut short"},
		{recordSuffix, strings.Replace(record, `"version":1`, `"version":2`, 1), "record format 2"},
	} {
		p.write(p.Output+c.suffix, c.content)
		if _, err := Open(p.Output, ""); err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("got %v, want %q", err, c.message)
		}
	}
}
