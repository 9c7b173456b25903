package review

import (
	"path/filepath"
	"slices"
	"testing"

	"calque/internal/testenv"
)

func TestRealExportsKeepAnEditAndThenStayStill(t *testing.T) {
	for _, name := range []string{
		"alexa/askplex/en-US.json", "clu/azure-samples/HomeAutomationDemo.json", "dialogflow-cx/flight-booking",
		"dialogflow-es/temperature-converter/dialogflow-agent", "lex-v2/airline-bot", "rasa/rasa-repo/demo-rasa.yml",
		"snips/snips-nlu/beverage_dataset.json", "srgs/w3c-ir-20021017/test/example-2-places.grxml",
	} {
		t.Run(name, func(t *testing.T) {
			p := emptyProject(t, filepath.Ext(name))
			p.Source, p.script.Lines = testenv.Shared(t, "data/formats/"+name), nil
			p.update()
			r := p.open()
			page := must(r.Page(Query{Kind: ExampleKind, Limit: maxLimit}))
			it := page.Groups[slices.IndexFunc(page.Groups, func(g Group) bool { return len(g.Items[0].Rows) > 0 })].Items[0]
			edited := it.Rows[0]
			edited.Text += " merveille"
			must(decide(r, it.Source.Text, Decision{Action: Edit}, edited.String()))
			must(r.WriteOutput())
			p.replace(p.Output, "merveille", "prodige")
			if report := p.update(); report.HandEdits != 1 || len(report.Notes) > 0 || report.Reviewed != 1 {
				t.Errorf("%d edits, %d reviewed, notes %q", report.HandEdits, report.Reviewed, report.Notes)
			}
			p.replace(p.Output, "prodige", "prodige")
			if report := p.update(); report.HandEdits > 0 || !report.UpToDate() || !must(Check(p.Job))[0].UpToDate() {
				t.Errorf("a third run gave %d edits and %+v", report.HandEdits, report.Changes)
			}
		})
	}
}
