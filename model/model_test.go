package model

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"calque/nlu"
)

func example(line string) nlu.Utterance {
	name, notation, _ := strings.Cut(line, ": ")
	return nlu.Example(name, notation)
}

var assistant = func() *nlu.Dataset {
	data := &nlu.Dataset{Lists: []nlu.List{
		{Labels: []string{"city"}, Entries: []nlu.Entry{{Value: "YUL", Forms: []string{"Montréal"}}, {Forms: []string{"La Nouvelle-Orléans"}}}},
		{Entries: []nlu.Entry{{Value: "savings", Forms: []string{"livret"}}}},
	}}
	for line := range strings.Lines(`light: allume la lumière de l'room(entrée)
light: allume la room(cuisine)
light: allume le room(salon)
light: éclaire la room(chambre)
fly: un vol de city:from(Boston) à city:to(Denver)
fly: je pars de city:from(Paris)
fly: je vais à city:to(Nice)
fly: un billet de city:from(Lyon) à city:to(Boston)
balance: le solde de mon account=savings(compte épargne)
balance: combien sur mon account=checking(compte courant)
play: joue song(la vie en rose) maintenant
play: joue song(ne me quitte pas) maintenant
play: joue song(le temps des cerises)
play: joue song(sous le ciel bleu) maintenant
order: size#1(grande) dish#1(pizza) et size#2(petite) dish#2(salade)
order: size#1(petite) dish#1(soupe) et size#2(grande) dish#2(pizza)
order: size#1(grande) dish#1(salade)
remind: rappelle-moi DATE(le DAY(23) MONTH(mai))
remind: rappelle-moi DATE(le DAY(2) MONTH(juin))
remind: une alerte DATE(en MONTH(avril))
train: from(東京)からto(大阪)まで
train: from(京都)からto(東京)まで
train: from(大阪)からto(奈良)まで`) {
		data.Utterances = append(data.Utterances, example(strings.TrimSpace(line)))
	}
	return data
}()

func train(t testing.TB, data *nlu.Dataset, engine string) *Model {
	t.Helper()
	m, err := Train(data, engine)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEnginesGeneralise(t *testing.T) {
	for _, engine := range Engines {
		m := train(t, assistant, engine)
		wanted := assistant.Utterances
		for _, line := range []string{
			"light: allume la lumière de l’room(entrée)",
			"light: allume la lumière de L'room=\"entrée\"(Entrée)",
			"light: allume la lumière de l'room=\"entrée\"(entre\u0301e)",
			"light: Allume, la room(cuisine) !",
			"light: 🎉 allume la room(chambre)",
			"fly: un vol de city:from(Denver) à city:to(Paris)",
			"fly: je pars de city:from=YUL(Montréal)",
			"fly: je vais à city:to(La Nouvelle-Orléans)",
			"balance: le solde de mon account=savings(livret)",
			"play: joue song(petit papa noël) maintenant",
			"order: size#1(grande) dish#1(soupe) et size#2(grande) dish#2(salade)",
			"remind: rappelle-moi DATE(le DAY(23) MONTH(avril))",
			"train: from(京都)からto(奈良)まで",
			": ?!",
		} {
			wanted = append(wanted[:len(wanted):len(wanted)], example(line))
		}
		for _, want := range wanted {
			got, err := m.Parse(want.Text, 1)
			if err != nil || got[0].String() != want.String() || got[0].Intent != want.Intent {
				t.Errorf("%s: got %s: %v, %v; want %s: %v", engine, got[0].Intent, got, err, want.Intent, want)
			}
		}
	}
}

func TestOneExampleIsEnough(t *testing.T) {
	for _, engine := range Engines {
		for _, only := range []string{"hello", "city(Paris)", "A(A(x)) y"} {
			want := nlu.Example("", only)
			got, err := train(t, &nlu.Dataset{Utterances: []nlu.Utterance{want}}, engine).Parse(want.Text, 3)
			if err != nil || got[0].Check() != nil || len(got[0].Spans) != len(want.Spans) {
				t.Errorf("%s: got %v, %v; want %v", engine, got, err, want)
			}
		}
	}
}

func TestSavedModelsAreIdenticalAndParseAlike(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, engine := range Engines {
		var saved [][]byte
		for _, threads := range []int{1, 4} {
			runtime.GOMAXPROCS(threads)
			m, path := train(t, assistant, engine), filepath.Join(t.TempDir(), "model")
			if err := m.Save(path); err != nil {
				t.Fatal(err)
			}
			loaded, err := Load(path)
			if err != nil {
				t.Fatal(err)
			}
			want, _ := m.Parse("de Paris à Montréal le 2 mai", 5)
			if got, _ := loaded.Parse(want[0].Text, 5); len(got) != 5 || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %v, want five parses: %v", engine, got, want)
			}
			content, _ := os.ReadFile(path)
			saved = append(saved, content)
		}
		if !bytes.Equal(saved[0], saved[1]) {
			t.Errorf("%s: the model depends on the thread count", engine)
		}
	}
}

func FuzzParse(f *testing.F) {
	var models []*Model
	for _, engine := range Engines {
		models = append(models, train(f, assistant, engine))
	}
	for _, u := range assistant.Utterances {
		f.Add(u.Text)
	}
	f.Add(strings.Repeat("joue la vie de Paris le 2 mai ", 200))
	f.Fuzz(func(t *testing.T, s string) {
		s = strings.ToValidUTF8(s[:min(len(s), 10_000)], "")
		for _, m := range models {
			parses, err := m.Parse(s, 4)
			if err != nil {
				t.Fatal(err)
			}
			for i, u := range parses {
				if err := u.Check(); err != nil || u.Text != s {
					t.Fatalf("%q: %v", u.Text, err)
				}
				if !(u.Confidence >= 0 && u.Confidence <= parses[max(i-1, 0)].Confidence && u.Confidence <= 1) {
					t.Fatalf("parse %d of %q has confidence %v", i, s, u.Confidence)
				}
			}
		}
	})
}
