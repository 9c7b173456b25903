package review

import (
	"fmt"
	"testing"

	"calque/internal/files"
	"calque/nlu"
)

// BenchmarkAReviewOf100000 times what the page waits for.
func BenchmarkAReviewOf100000(b *testing.B) {
	output, r := b.TempDir()+"/fr.jsonl", &record{header: header{From: "en", To: "fr"}}
	for i := range 100_000 {
		rows := []row{{Text: fmt.Sprintf("réserve le vol %d de city(Ville%d) pour date(demain)", i%40_000, i%5_000), Confidence: float64(i%997) / 997}}
		source := fmt.Sprintf("book flight %d from city(Town%d) for date(tomorrow)", i%40_000, i%5_000)
		r.items = append(r.items, &item{Key: fmt.Sprint(i), ID: fmt.Sprint(i), Intent: "fly", Source: source, Rows: rows, Others: rows})
	}
	if err := files.Write(output+recordSuffix, r.write); err != nil {
		b.Fatal(err)
	}
	review := must(Open(output, ""))
	edit := func(d Decision) func() {
		return func() {
			g := must(review.Page(Query{Status: Pending, Limit: 1})).Groups[0]
			d.Key, d.Revision, d.Term = g.Items[0].Key, g.Revision, g.Items[0].Terms[0]
			d.Term.Translation += "s"
			must(review.Decide(d))
		}
	}
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"open", func() { must(Open(output, "")) }},
		{"page", func() { must(review.Page(Query{Status: Pending, Offset: 30_000})) }},
		{"first search", func() { must(review.Page(Query{Search: "ville42"})) }},
		{"search", func() { must(review.Page(Query{Search: "ville43"})) }},
		{"edit", edit(Decision{Action: Edit, Group: true, Rows: []nlu.Utterance{nlu.Example("", "de city(Ville) date(demain)")}})},
		{"term", edit(Decision{Action: FixTerm})},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}
