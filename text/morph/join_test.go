package morph

import (
	"strconv"
	"strings"
	"testing"
)

func TestMend(t *testing.T) {
	rows(`
		fr | vol de ^Orléans         | vol d'Orléans
		fr | vol d'^Paris            | vol de Paris
		fr | vol d’^Le Havre         | vol du Havre
		fr | vol à ^Le Havre         | vol au Havre
		fr | près de ^les halles     | près des halles
		fr | va au ^école            | va à l'école
		fr | va au ^la gare          | va à la gare
		fr | va à l'^cinéma          | va au cinéma
		fr | va à le ^cinéma         | va au cinéma
		fr | Le ^entrée              | L'entrée
		fr | allume l'^cuisine       | allume la cuisine
		fr | ma ^école               | mon école
		fr | mon ^voiture            | ma voiture
		fr | ce ^hôtel               | cet hôtel
		fr | le ^hall                | le hall
		fr | pense à ^le prendre     | pense à le prendre
		fr | mets-le ^en pause       | mets-le en pause
		fr | de Orléans à ^Paris     | de Orléans à Paris
		en | set a ^alarm            | set an alarm
		en | An ^university          | A university
		en | in a ^hour              | in an hour
		es | ir a ^el centro         | ir al centro
		es | vuelo de ^El Salvador   | vuelo de El Salvador
		es | pan y ^higos            | pan e higos
		de | fahr zu ^dem Bahnhof    | fahr zum Bahnhof
		it | vai a ^la stazione      | vai alla stazione
		it | luce di ^l'ingresso     | luce dell'ingresso
		it | luce del ^studio        | luce dello studio
		it | luce dell'^cucina       | luce della cucina
		it | vai a ^La Spezia        | vai a La Spezia
		pt | luz de ^a cozinha       | luz da cozinha
		pt | vá a ^o centro          | vá ao centro
		ja | de ^Orléans             | de Orléans
	`, func(c []string) {
		sentence := strings.Replace(c[1], "^", "", 1)
		if got := Apply(sentence, For(c[0]).Mend(sentence, strings.Index(c[1], "^"))); got != c[2] {
			t.Errorf("%q is mended to %q, want %q", c[1], got, c[2])
		}
	})
}

func TestFits(t *testing.T) {
	rows(`
		fr |               | cuisine | salon         | true
		fr | va à          | Paris   | Lyon          | true
		fr | allume la     | cuisine | salle de bain | true
		fr | allume la     | cuisine | salon         | false
		fr | lampe du      | salon   | garage        | true
		fr | allume la     | cuisine | zorglube      | false
		fr | allume les    | lampes  | lampe         | false
		fr | une nouvelle  | alarme  | rappel        | false
		de | im großen     | Bad     | Wohnzimmer    | true
		de | in der        | Küche   | Flur          | false
		es | apaga la      | luz     | lámpara       | true
		es | apaga la      | luz     | horno         | false
		en | set this      | alarm   | kitchen timer | true
		en | set this      | alarm   | kitchen timers | false
	`, func(c []string) {
		if got := strconv.FormatBool(For(c[0]).Fits(c[1], c[2], c[3])); got != c[4] {
			t.Errorf("%q: %q for %q fits: %s", c[1], c[3], c[2], got)
		}
	})
}
