package phrase

import (
	"fmt"
	"testing"

	"calque/bitext"
	"calque/dict"
)

func TestAnAdjectiveAgreesWithANounThatItWasNeverSeenWith(t *testing.T) {
	// There are too many nouns for all to be common words. Only the last three letters tell the genders apart.
	var pairs []bitext.Pair
	for n := range 2 * commonWords {
		name := fmt.Sprintf("%c%c", 'b'+n%20, 'b'+n/20)
		gender := [2][3]string{{"le ", "petit ", "ame"}, {"la ", "petite ", "ome"}}[n/20%2]
		source, target := "z"+name+"ing", "z"+name+gender[2]
		pairs = append(pairs, bitext.Pair{Source: "the " + source, Target: gender[0] + target})
		if n%20 > 0 {
			pairs = append(pairs, bitext.Pair{Source: "the small " + source, Target: gender[0] + gender[1] + target})
		}
	}
	dir, _ := train(t, pairs, Training{})
	translator := open(t, dir, dict.Entry{Source: "flame", Target: "flame"}, dict.Entry{Source: "dome", Target: "dome"})
	for source, want := range map[string]string{
		"the small zbbing": "le petit zbbame", "the small zbcing": "la petite zbcome",
		"the small flame": "le petit flame", "the small dome": "la petite dome",
	} {
		if got := best(translator, source); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}
