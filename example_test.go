package calque_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"calque"
	"calque/corpus"
)

// This example downloads a translation model the first time.
func ExamplePort() {
	report, err := calque.Port(context.Background(), calque.PortJob{Data: "examples/airline.yml", To: "fr", Output: "airline.fr.yml"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(report.Ported.Utterances), "rows,", len(report.LeftOut), "examples left out")
}

func ExampleTrain() {
	parser, err := calque.Train("examples/airline.yml", "en")
	if err != nil {
		log.Fatal(err)
	}
	parse, err := parser.Parse("I need two tickets to Rome")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(parse.Intent)
	for _, span := range parse.Spans {
		fmt.Println(span.Label, parse.Text[span.Start:span.End])
	}
	// Output:
	// book_flight
	// passengers two
	// city Rome
}

func ExampleLoadParser() {
	parser, err := calque.LoadParser("examples/bank.grxml")
	if err != nil {
		log.Fatal(err)
	}
	parse, err := parser.Parse("how much money is in my savings account")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(parse.Intent)
	// Output: balance
}

func ExampleMineLexicon() {
	pairs, err := calque.MineLexicon(corpus.Paths{
		From: "en", Source: []string{"examples/help/en"},
		To: "fr", Target: []string{"examples/help/fr"},
		Dictionaries: []string{"examples/en-fr.tsv"},
	}, "reservation")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pairs[0].Source, pairs[0].Target)
	// Output: reservation réservation
}

func ExampleOpenIndex() {
	dir, err := os.MkdirTemp("", "index")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if _, err := calque.UpdateIndex(dir, "en", "examples/help/en"); err != nil {
		log.Fatal(err)
	}
	searcher, err := calque.OpenIndex(dir, "fr", "examples/fr-en.tsv")
	if err != nil {
		log.Fatal(err)
	}
	defer searcher.Close()
	results, err := searcher.Search(context.Background(), "ma valise est perdue", 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(results.Hits[0].Title)
	// Output: Lost baggage
}
