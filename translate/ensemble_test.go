package translate_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"calque/dict"
	"calque/text"
	"calque/translate"
	"calque/translate/translatetest"
)

// listOnly is a translator with none of the optional abilities.
type listOnly struct{ translate.Translator }

func (listOnly) Abilities() translate.Abilities { return translate.Abilities{} }

func knows(source string, translations ...string) *translatetest.Script {
	return &translatetest.Script{Lines: map[string][]string{source: translations}}
}

func answer(t *testing.T, translator translate.Translator, request translate.Request) (candidates []translate.Candidate, texts string) {
	t.Helper()
	answers, err := translate.All(context.Background(), translator, []translate.Request{request}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for i, c := range answers[0] {
		if all = append(all, c.Text); request.Given == nil && i > 0 && c.Score() > answers[0][i-1].Score() {
			t.Errorf("%q scores more than the candidate before it", c.Text)
		}
		if want := len(text.Tokenize(request.Text)) * len(text.Tokenize(c.Text)); request.Attention && len(c.Attention) != want {
			t.Errorf("%q has %d attention values, want %d", c.Text, len(c.Attention), want)
		}
	}
	return answers[0], strings.Join(all, " | ")
}

func TestEnsemble(t *testing.T) {
	const source = "book a flight"
	judge := knows(source, "livre un vol", "réserve un vol")
	second, third := listOnly{knows(source, "Réserve un vol", "réservez un avion")}, listOnly{knows(source, "réserve un vol")}
	for _, c := range []struct {
		members []translate.Translator
		request translate.Request
		want    string
	}{
		{[]translate.Translator{judge, second, third}, translate.Request{NBest: 3, Attention: true}, "réserve un vol | livre un vol | réservez un avion"},
		{[]translate.Translator{listOnly{judge}, second, third}, translate.Request{Beam: 2}, "réserve un vol"},
		{[]translate.Translator{second, judge}, translate.Request{NBest: 3, Required: []string{"avion"}}, "réservez un avion"},
		{[]translate.Translator{second, judge}, translate.Request{Given: []string{"b", "a"}}, "b | a"},
		{[]translate.Translator{listOnly{knows(source)}, second}, translate.Request{}, "Réserve un vol"},
		{[]translate.Translator{listOnly{knows(source, "un")}, listOnly{knows(source, "deux")}}, translate.Request{}, "un"},
	} {
		c.request.Text = source
		if _, got := answer(t, translate.Ensemble(c.members...), c.request); got != c.want {
			t.Errorf("%+v gives %s, want %s", c.request, got, c.want)
		}
	}
	if got := translate.Ensemble(second, judge).Abilities(); got != judge.Abilities() || translate.Ensemble(second, third).Abilities() != second.Abilities() {
		t.Errorf("abilities: %+v", got)
	}
}

func TestLexicon(t *testing.T) {
	var lexicon []dict.Entry
	for _, row := range []string{"overdraft=découvert bancaire", "overdraft=dépassement", "savings=épargne", "swift=rapide", "chat=discussion", "cat=chat", "minutes=procès-verbal", "minute=minute"} {
		source, target, _ := strings.Cut(row, "=")
		lexicon = append(lexicon, dict.Entry{Source: source, Target: target})
	}
	for _, c := range [][3]string{
		{"my overdraft limit", "ma/0 limite/2 de overdraft", "ma limite de découvert bancaire | ma limite de overdraft"},
		{"savings rate", "Taux/1 de savings", "Taux d'épargne | Taux de savings"},
		{"savings", "Savings", "Épargne | Savings"},
		{"play taylor swift", "joue taylor swift", "joue taylor swift"},
		{"call Swift", "appelle Swift", "appelle Swift"},
		{"ten minutes", "dix minutes", "dix minutes"},
		{"open the chat", "ouvre le chat", "ouvre le chat"},
	} {
		if _, got := answer(t, translate.WithLexicon(listOnly{knows(c[0], c[1])}, lexicon, "fr"), translate.Request{Text: c[0], NBest: 2, Attention: true}); got != c[2] {
			t.Errorf("%s gives %s, want %s", c[0], got, c[2])
		}
	}
	// A translator that scores picks among the entries, and refuses those that it finds far less likely.
	long := "overdraft" + strings.Repeat(" mot", 30)
	for want, translations := range map[string][]string{"dépassement": {"overdraft", "dépassement"}, long: {long}} {
		if _, got := answer(t, translate.WithLexicon(knows("overdraft", translations...), lexicon, "fr"), translate.Request{Text: "overdraft"}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	translator := translate.WithLexicon(listOnly{knows("overdraft fees", "overdraft frais/1")}, lexicon, "fr")
	if got, _ := answer(t, translator, translate.Request{Text: "overdraft fees", Attention: true}); !slices.Equal(got[0].Attention, []float32{1, 0, 1, 0, 0, 1}) {
		t.Errorf("attention: %v", got[0].Attention)
	}
	if _, got := answer(t, translator, translate.Request{Text: "overdraft fees", Required: []string{"overdraft"}}); got != "overdraft frais" {
		t.Errorf("a required word became %s", got)
	}
}
