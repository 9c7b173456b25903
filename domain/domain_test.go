package domain

import (
	"testing"

	"calque/nlu"
)

func examples(notations ...string) (all []nlu.Utterance) {
	for _, notation := range notations {
		all = append(all, nlu.Example("", notation))
	}
	return all
}

func TestLabel(t *testing.T) {
	data := examples(
		// Figure 4.8: NUMBER is terminal, and has three terminal parents.
		"AMOUNT(NUMBER(20)) roubles", "AMOUNT(NUMBER(5)) roubles please", "at TIME(NUMBER(7))", "cheque CHECK_ID(NUMBER(412))", "option NUMBER(2)",
		"from ORIGIN(PLACE(CITY(York))) to DESTINATION(PLACE(CITY(New York)))",
		"pay day:due(Friday)", "since day:start(Monday)",
		"the KIND(new) list", "what is new", "anything new", "call PERSON(me)",
	)
	ontology := nlu.InferOntology(&nlu.Dataset{Utterances: data})
	tagger, model := SourceTagger(Enumerate(data, ontology, "en"), ontology, "en"), Train(data, Promote(data, ontology))
	scores := map[string]float64{}
	for _, want := range examples(
		"AMOUNT(NUMBER(300)) roubles", "option NUMBER(7)", "cheque CHECK_ID(NUMBER(5)) at TIME(NUMBER(20))",
		"to DESTINATION(PLACE(CITY(york))), from ORIGIN(PLACE(CITY(New York)))", "since day:start(Friday)", "give me a new hat", "",
	) {
		got := nlu.Utterance{Text: want.Text}
		if got.Spans, scores[want.Text] = model.Label(want.Text, tagger.Find(want.Text)); got.String() != want.String() {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if scores["300 roubles"] <= scores["give me a new hat"] {
		t.Errorf("scores: %v", scores)
	}
}
