package corpus

import (
	"slices"
	"testing"

	"calque/dict"
	"calque/documents"
)

func TestIrregularFormsMatchTheirLemmas(t *testing.T) {
	side := func(language, typed string) *Side {
		return Analyze([]documents.Document{{ID: "a", Text: typed}}, language)
	}
	english, french := side("en", "children become wood, and drink"), side("fr", "enfants deviennent bois, et boivent")
	c := New(english, french, NewDictionary([]dict.Entry{
		{Source: "child", Target: "enfant"}, {Source: "become", Target: "devenir"},
		{Source: "wood", Target: "bois"}, {Source: "drink", Target: "boire"},
	}, "en", "fr"))
	var links []string
	for e, translations := range c.Forward.To {
		for _, f := range translations {
			links = append(links, english.Word(int32(e))+" "+french.Word(f))
		}
	}
	slices.Sort(links)
	if want := []string{"become deviennent", "children enfants", "drink boivent", "wood bois"}; !slices.Equal(links, want) {
		t.Errorf("got %q", links)
	}
}
