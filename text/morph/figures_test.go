package morph

import (
	"strconv"
	"testing"
	"time"

	"calque/grammar/builtin"
)

func TestSpellFigures(t *testing.T) {
	for _, c := range []struct{ lang, typed, want string }{
		{"fr", "à 9h30 du soir", "à neuf heures trente du soir"},
		{"fr", "à 21 h 05.", "à vingt et une heures cinq."},
		{"fr", "à 1:15 heures", "à une heure quinze"},
		{"fr", "de 8h00 à 12 h", "de huit heures à douze heures"},
		{"fr", "le 1er mars 2017", "le premier mars deux mille dix-sept"},
		{"fr", "le 21 mars", "le vingt et un mars"},
		{"fr", "1 semaine le 3 mai", ""},
		{"fr", "2 500 euros", ""},
		{"fr", "2 fichiers mp3", ""},
		{"fr", "le 3e jour", ""},
		{"de", "am 3. März 1999 um 21:30 Uhr", "am dritten März neunzehnhundertneunundneunzig um einundzwanzig Uhr dreißig"},
		{"de", "ist heute der 6. März?", "ist heute der sechste März?"},
		{"de", "1. Mai", "erster Mai"},
		{"de", "um 1 Uhr oder 7.00 Uhr", "um ein Uhr oder sieben Uhr"},
		{"de", "die Top 20.", "die Top zwanzig."},
		{"de", "mein 2. Termin", ""},
		{"de", "3,5 Grad", ""},
		{"it", "alle 9", ""},
	} {
		edits := For(c.lang).SpellFigures(c.typed)
		if got := Apply(c.typed, edits); c.want == "" && edits != nil || c.want != "" && got != c.want {
			t.Errorf("%s: got %q, want %q", c.typed, got, c.want)
		}
	}
}

func TestSpelledFiguresAreReadBack(t *testing.T) {
	for _, lang := range []string{"fr", "de"} {
		for _, hundreds := range []int{0, 100, 1900, 2000} {
			for n := hundreds + 2; n < hundreds+100; n++ {
				figures := strconv.Itoa(n)
				spelled := Apply(figures, For(lang).SpellFigures(figures))
				if got, _ := builtin.Parse(lang, builtin.Number, spelled, time.Time{}); got != figures || spelled == figures {
					t.Errorf("%s: %d is spelled %q, and read as %q", lang, n, spelled, got)
				}
			}
		}
	}
}
