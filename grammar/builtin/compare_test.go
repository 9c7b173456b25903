package builtin

import (
	"strings"
	"testing"

	"calque/internal/files"
	"calque/internal/testenv"
	"calque/nlu"
)

func TestCompare(t *testing.T) {
	for _, row := range rows(`
		different = next tuesday = fr = le lendemain
		different = next tuesday = fr = mardi dernier
		different = five pm = fr = cinq heures du matin
		different = five pm = fr = 15 h
		different = march first = fr = d'abord en marche
		different = wake me on friday at 7 am = fr = réveille-moi à 7 h
		different = a table for four = fr = une table
		different = a table = fr = une table pour quatre
		different = one ticket = fr = deux billets
		different = 20 dollars = fr = 20 euros
		different = 5 minutes = fr = 5 heures
		different = in an hour = fr = dans une semaine
		different = today = fr = demain
		different = tomorrow morning = fr = demain soir
		different = this weekend = fr = cette semaine
		different = half past eight = de = halb acht
		different = ninety-seven = fr = quatre-vingt-sept
		different = tomorrow = es = por la mañana
		same = 5 pm = fr = 17 h
		same = 5 am = fr = 5 h
		same = a ticket = fr = un billet
		same = one alarm = fr = une alarme
		same = tonight = fr = ce soir
		same = may I have a second look = fr = puis-je revoir
		same = march first = fr = le 1er mars
		same = half past seven = de = halb acht
		same = both lamps = fr = les deux lampes
		same = 90 minutes = es = una hora y media
		same = $1,200.50 = fr = 1 200,50 $
		same = play jazz = fr = joue du jazz
		unknown = a week = fr = huit jours
		unknown = 5 pm = fr = 5 h
		unknown = from 3 to 4 pm = fr = de 15 h à 16 h
		unknown = play Seven Nation Army = fr = joue Seven Nation Army
		unknown = five = ja = 六`) {
		if got := Compare("en", row[1], row[2], row[3]); got.String() != row[0] {
			t.Errorf("%q and %q: %v, want %s", row[1], row[3], got, row[0])
		}
	}
}

func mtopPairs(t testing.TB, lang string) (pairs [][2]string) {
	english := map[string]string{}
	for _, side := range []string{"en", lang} {
		err := files.Lines(testenv.Shared(t, "data/nlu/mtop/"+side+".dev.jsonl.gz"), func(_ files.Place, line string) error {
			var u nlu.Utterance
			err := u.UnmarshalJSON([]byte(line))
			if side == "en" {
				english[u.ID] = u.Text
			} else if source, found := english[u.ID]; found {
				pairs = append(pairs, [2]string{source, u.Text})
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return pairs
}

func tatoebaPairs(t testing.TB, lang string) (pairs [][2]string) {
	err := files.Lines(testenv.Shared(t, "data/bitext/tatoeba.en-"+lang+".dev.tsv.gz"), func(_ files.Place, line string) error {
		source, translation, _ := strings.Cut(line, "\t")
		pairs = append(pairs, [2]string{source, translation})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return pairs
}

// Human translations are taken as right, though some alarms are real errors of theirs.
func TestFalseAlarmsAreRare(t *testing.T) {
	const ceiling = 0.01
	for _, lang := range []string{"fr", "de"} {
		for name, pairs := range map[string][][2]string{"mtop": mtopPairs(t, lang), "tatoeba": tatoebaPairs(t, lang)} {
			var counts [Different + 1]int
			for _, pair := range pairs {
				verdict := Compare("en", pair[0], lang, pair[1])
				if counts[verdict]++; verdict == Different {
					t.Logf("%s | %s", pair[0], pair[1])
				}
			}
			t.Logf("%s %s: %v same, unknown and different", name, lang, counts)
			if float64(counts[Different]) >= ceiling*float64(len(pairs)) {
				t.Errorf("%s %s: %d alarms in %d pairs", name, lang, counts[Different], len(pairs))
			}
		}
	}
}

func TestChangedValuesAreCaught(t *testing.T) {
	spoil := strings.NewReplacer("lundi", "mardi", "samedi", "", "vendredi", "demain", "demain", "hier", "minutes", "secondes", "7", "8", "30", "45", "deux", "trois")
	spoiled, caught := 0, 0
	for _, pair := range mtopPairs(t, "fr") {
		if wrong := spoil.Replace(pair[1]); wrong != pair[1] {
			if spoiled++; Compare("en", pair[0], "fr", wrong) == Different {
				caught++
			} else {
				t.Logf("%s | %s", pair[0], wrong)
			}
		}
	}
	if t.Logf("caught %d of %d", caught, spoiled); caught*100 <= spoiled*95 {
		t.Errorf("caught %d of %d", caught, spoiled)
	}
}

func BenchmarkCompare(b *testing.B) {
	pairs := mtopPairs(b, "fr")
	for i := 0; b.Loop(); i++ {
		Compare("en", pairs[i%len(pairs)][0], "fr", pairs[i%len(pairs)][1])
	}
}
