package stem

import (
	"strings"
	"testing"

	"calque/text"
)

func TestStemsAndStopWords(t *testing.T) {
	for _, c := range []struct{ tag, text, want string }{
		{"en", "She doesn't like the running dogs", "like run dog"},
		{"fr-CA", "Jusqu’à l'entrée des CHEVAUX", "entré cheval"},
		{"fr", "les sommes et les avions", "somm avion"},
		{"de", "die großen Häuser", "gross haus"},
		{"sw", "Watoto wa shule", "watoto wa shule"},
	} {
		var stems []string
		for _, word := range text.Words(c.text) {
			if !For(c.tag).IsStop(word.Norm) {
				stems = append(stems, For(c.tag).Stem(word.Norm))
			}
		}
		if got := strings.Join(stems, " "); got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.tag, c.text, got, c.want)
		}
	}
}

func TestGuess(t *testing.T) {
	french := strings.Repeat("Le train de nuit est parti de la gare avec une heure de retard, et il ne sera pas à Lyon avant le matin. ", 3)
	for _, c := range []struct{ expected, text, want string }{
		{"fr", french, ""},
		{"en", french, "fr"},
		{"en", "le train de nuit", ""},
		{"sw", french, ""},
	} {
		if got := Guess(c.expected, Count(c.text)); got != c.want {
			t.Errorf("expecting %s of %.20q: got %q, want %q", c.expected, c.text, got, c.want)
		}
	}
}
