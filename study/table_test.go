package study

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"math"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func sampleTable() Table {
	table := Table{Name: "demo", Title: "A demo", Columns: []string{"method", "n", "F1"}}
	table.Add("=vote|é", 50, 77.94)
	table.Add("two\tlines\n", 1000, Fixed{-0.0001, 2})
	table.Add("none", nil, math.NaN())
	table.Note("%d draws", 5)
	return table
}

func TestTableForms(t *testing.T) {
	table := sampleTable()
	var tsv strings.Builder
	if err := table.WriteTSV(&tsv); err != nil {
		t.Fatal(err)
	}
	asJSON, err := json.Marshal(table)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{table.Text(), "A demo\nmethod        n    F1\n=vote|é      50  77.9\ntwo lines  1000  0.00\nnone          -     -\n5 draws\n"},
		{table.Markdown(), "### A demo\n\n| method | n | F1 |\n| --- | ---: | ---: |\n| =vote\\|é | 50 | 77.9 |\n| two lines | 1000 | 0.00 |\n| none |  |  |\n\n5 draws\n"},
		{tsv.String(), "method\tn\tF1\n'=vote|é\t50\t77.9\ntwo lines\t1000\t0.00\nnone\t\t\n"},
		{string(asJSON), `{"columns":["method","n","F1"],"notes":["5 draws"],"rows":[{"F1":77.9,"method":"=vote|é","n":50},` +
			`{"F1":0.00,"method":"two lines","n":1000},{"F1":null,"method":"none","n":null}],"title":"A demo"}`},
	} {
		if c[0] != c[1] {
			t.Errorf("got\n%s\nwant\n%s", c[0], c[1])
		}
	}
}

func TestSaveNamesItsFiles(t *testing.T) {
	table, dir := sampleTable(), t.TempDir()
	table.Plots = []Plot{{}, {Name: "recall"}}
	if err := Save(dir, []Table{table}); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != "demo-recall.svg demo.svg demo.tsv" {
		t.Errorf("saved %s", got)
	}
}

func TestAxesHaveRoundSteps(t *testing.T) {
	for want, values := range map[string][]float64{
		"30 40 50 60 70 80":             {33, 77.9},
		"0.88 0.89 0.90 0.91 0.92 0.93": {0.881, 0.93},
		"-2 0 2 4 6 8":                  {-1, 7},
		"0.0 0.2 0.4 0.6 0.8 1.0":       nil,
	} {
		var labels []string
		newAxis(values, 0, 1).ticks(func(_ float64, label string) { labels = append(labels, label) })
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%v: got %s, want %s", values, got, want)
		}
	}
}

func TestAnyPlotIsWellFormed(t *testing.T) {
	number := rapid.OneOf(rapid.Map(rapid.IntRange(-1e6, 1e6), func(n int) float64 { return float64(n) / 100 }), rapid.Just(math.NaN()))
	rapid.Check(t, func(t *rapid.T) {
		label := "<script>&" + rapid.String().Draw(t, "label")
		plot := Plot{Kind: Kind(rapid.IntRange(0, 2).Draw(t, "kind")), Title: label, XLabel: label, Series: []Series{{Name: label}}}
		if plot.Kind == Bars {
			plot.Categories = []string{label}
		}
		for range rapid.IntRange(0, 4).Draw(t, "points") {
			plot.Series[0].Points = append(plot.Series[0].Points, Point{number.Draw(t, "x"), number.Draw(t, "y"), 1})
		}
		svg := plot.SVG()
		if err := xml.Unmarshal(svg, new(struct{})); err != nil {
			t.Fatal(err)
		}
		for _, wrong := range []string{"NaN", "+Inf", "<script", "%!(", "%!f"} {
			if bytes.Contains(svg, []byte(wrong)) {
				t.Fatalf("%s in\n%s", wrong, svg)
			}
		}
	})
}
