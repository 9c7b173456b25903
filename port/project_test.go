package port

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"calque/nlu"
	"calque/translate/translatetest"
)

func TestProjectKeepsTextsAndIDs(t *testing.T) {
	data := dataset("the color=red(red) car", "untranslated", "A(one) B(two)")
	translations := []nlu.Utterance{{ID: "9", Text: "orphelin"}, {ID: "3", Text: "douze"}, {ID: "1", Text: "La  voiture ROUGE !"}}
	script := &translatetest.Script{Lines: lines{"the red car": {"La/0  voiture/2 ROUGE/1 !"}}}
	got, err := Project(context.Background(), data, translations, Options{From: "en", To: "fr", Translator: script})
	if err != nil {
		t.Fatal(err)
	}
	summary := fmt.Sprint(got.Dataset.Utterances, got.Untranslated, got.Unmatched, " ", got.Dataset.Utterances[0].ID, " ", got.LeftOut[0].Reason)
	if want := `[La  voiture color=red(ROUGE) !] [2] [9] 1 "douze" has too few words for its spans`; summary != want {
		t.Errorf("\n got %s\nwant %s", summary, want)
	}
}

// The same names come back in every paragraph, and the translation splits one of its sentences.
func TestProjectOnLongProse(t *testing.T) {
	var source, want strings.Builder
	for i := range 150 {
		fmt.Fprintf(&source, "The minister visited PLACE(Toronto) on day %d, and then left at once. PERSON(Martin) did not say anything. ", i)
		fmt.Fprintf(&want, "Le ministre a visité PLACE(Toronto) le jour %d. Puis il est parti. PERSON(Martin) n'a rien dit du tout. ", i)
	}
	target := nlu.Example("", want.String())
	got, err := Project(context.Background(), dataset(source.String()), []nlu.Utterance{{ID: "1", Text: target.Text}}, Options{From: "en", To: "fr"})
	if err != nil || len(got.Dataset.Utterances) != 1 || got.Dataset.Utterances[0].String() != target.String() {
		t.Errorf("got %.600s, %v", fmt.Sprint(got.Dataset.Utterances, got.LeftOut), err)
	}
}
