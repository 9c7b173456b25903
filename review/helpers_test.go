package review

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "calque/internal/testenv"
	"calque/nlu"
	"calque/nlu/format"
	"calque/port"
	"calque/translate/translatetest"
)

var french = map[string][]string{
	"fly from Boston":      {"vol de Boston", "un vol depuis Boston"},
	"fly from Orleans":     {"vol depuis Orleans"},
	"fly from London":      {"vol depuis Londres/2"},
	"weather in London":    {"météo à Londres/2"},
	"forecast for London":  {"prévisions pour Londres/2"},
	"London":               {"Londres"},
	"cancel my trip":       {"annule mon voyage"},
	"cancel my whole trip": {"annule tout mon voyage"},
	"cancel the booking":   {"annule la réservation"},
	"where is my bag":      {"où est mon sac"},
	"gate 12":              {"porte 13"},
	"savings":              {"épargne"},
	"deposit":              {"dépôt"},
	"Your trip is booked.": {"Votre voyage est réservé."},
	"Have a good flight.":  {"Bon vol."},
}

var trip = []string{
	"fly: fly from city(Boston)", "fly: fly from city(Orleans)", "fly: fly from city(London)",
	"weather: weather in city(London)", "cancel: cancel my trip", "cancel: cancel the booking",
}

// project is a source, its port, and a translator that counts.
type project struct {
	*testing.T
	Job
	script *translatetest.Script
}

// newProject writes examples, each "intent: notation", in a format, and ports them to the same.
func newProject(t *testing.T, formatName, extension string, examples ...string) *project {
	p := emptyProject(t, extension)
	p.Format = formatName
	p.setSource(examples...)
	return p
}

func emptyProject(t *testing.T, extension string) *project {
	dir, script := t.TempDir(), &translatetest.Script{Lines: french}
	return &project{t, Job{
		Source: filepath.Join(dir, "en"+extension), Output: filepath.Join(dir, "fr"+extension), To: []string{"fr"},
		Options: port.Options{Translator: script, Without: []port.Part{port.Varying, port.Copying}},
	}, script}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p *project) setSource(examples ...string) {
	data := &nlu.Dataset{Lang: "en-US"}
	for _, example := range examples {
		intent, notation, _ := strings.Cut(example, ": ")
		data.Utterances = append(data.Utterances, nlu.Example(intent, notation))
	}
	must(must(format.NewOutput(p.Source, p.Format, nil)).Write(data))
}

func (p *project) update() Report {
	p.Helper()
	p.script.Requests = nil
	reports, err := Update(context.Background(), p.Job)
	if err != nil {
		p.Fatal(err)
	}
	return reports[0]
}

func (p *project) updateFails(message string) {
	p.Helper()
	if _, err := Update(context.Background(), p.Job); err == nil || !strings.Contains(err.Error(), message) {
		p.Errorf("got the error %v, want %q", err, message)
	}
}

func (p *project) read(path string) string { return string(must(os.ReadFile(path))) }

func (p *project) write(path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		p.Fatal(err)
	}
}

// replace edits a file, or the files of a folder, by hand.
func (p *project) replace(path, old, new string) {
	p.Helper()
	found := false
	filepath.WalkDir(path, func(name string, entry os.DirEntry, _ error) error {
		if !entry.IsDir() && strings.Contains(p.read(name), old) {
			p.write(name, strings.ReplaceAll(p.read(name), old, new))
			found = true
		}
		return nil
	})
	if !found {
		p.Fatalf("no %q in %s", old, path)
	}
}

// rows returns the output's examples, without their values.
func (p *project) rows() (rows []string) {
	doc := must(format.Load(p.Output, format.Options{}))
	for _, c := range must(readCells(doc, "fr")) {
		if c.Pattern {
			rows = append(rows, slotted(c.Utterance))
		} else if c.kind == "" {
			rows = append(rows, withoutValues(c.Utterance).String())
		}
	}
	return rows
}

func (p *project) expect(has []string, lacks ...string) {
	p.Helper()
	rows := p.rows()
	for _, row := range has {
		if i := slices.Index(rows, row); i < 0 || slices.Contains(rows[i+1:], row) {
			p.Errorf("%q is not once in %q", row, rows)
		}
	}
	for _, row := range lacks {
		if slices.Contains(rows, row) {
			p.Errorf("%q is still in %q", row, rows)
		}
	}
}

func (p *project) open() *Review { return must(Open(p.Output, "")) }

// find returns the item whose source has a text, and its group.
func find(r *Review, source string) (Item, Group) {
	for _, g := range must(r.Page(Query{Search: source})).Groups {
		for _, it := range g.Items {
			if it.Source.Text == source {
				return it, g
			}
		}
	}
	panic("no item " + source)
}

// decide fills in a decision's key, revision and rows.
func decide(r *Review, source string, d Decision, rows ...string) (Outcome, error) {
	it, g := find(r, source)
	d.Key, d.Revision = it.Key, g.Revision
	for _, notation := range rows {
		d.Rows = append(d.Rows, nlu.Example("", notation))
	}
	return r.Decide(d)
}

func shown(r *Review, source string) string {
	it, _ := find(r, source)
	texts := []string{string(it.Status)}
	for _, u := range it.Rows {
		texts = append(texts, u.String())
	}
	return strings.Join(texts, ": ")
}
