package port

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/dict"
	_ "calque/internal/testenv"
	"calque/nlu"
	"calque/text/morph"
	"calque/translate/translatetest"
)

type lines = map[string][]string

// dataset reads examples in the thesis's notation, each after an optional "intent: ".
func dataset(examples ...string) *nlu.Dataset {
	data := &nlu.Dataset{}
	for i, example := range examples {
		intent, notation, hasIntent := strings.Cut(example, ": ")
		if !hasIntent {
			intent, notation = "", example
		}
		u := nlu.Example(intent, notation)
		u.ID = fmt.Sprint(i + 1)
		data.Utterances = append(data.Utterances, u)
	}
	return data
}

func mustPort(t interface{ Fatal(...any) }, data *nlu.Dataset, script lines, options Options) *Result {
	if options.From = "en"; options.To == "" {
		options.To = "fr"
	}
	options.Translator = &translatetest.Script{Lines: script}
	if options.Ontology == nil {
		// Most cases have one example, which would leave its slots open and their values unchecked.
		options.Ontology = nlu.InferOntology(data)
		for _, concept := range options.Ontology.Concepts {
			concept.Closed = concept.Closed || len(concept.Forms) == 1
		}
	}
	result, err := Port(context.Background(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (r *Result) String() string {
	var rows []string
	for _, u := range r.Dataset.Utterances {
		rows = append(rows, u.String())
	}
	for _, left := range r.LeftOut {
		rows = append(rows, "left out: "+left.Reason)
	}
	return strings.Join(rows, " | ")
}

var hardCases = []struct {
	to, source string
	script     lines
	want       string
}{
	{"fr", "the light in the room(hall)", lines{"the light in the hall": {"La/0 lumière/1 de/2 l/3'entrée/4."}, "hall": {"L'entrée"}},
		"la lumière de l'room=hall(entrée)"},
	{"fr", "a flight to city(Le Havre)", lines{"a flight to Le Havre": {"Un/0 vol/1 au/2,3 Havre."}, "Le Havre": {"Le Havre", "Havre"}},
		`un vol au city="Le Havre"(Havre)`},
	{"de", "to the place(station)", lines{"to the station": {"Zum/0,1 Bahnhof/2."}, "station": {"Der Bahnhof"}},
		"zum place=station(Bahnhof)"},
	{"ja", "from from(Tokyo) to to(Osaka)", lines{"from Tokyo to Osaka": {"東/1京/1か/0ら/0大/3阪/3ま/2で/2。"}, "Tokyo": {"東京"}, "Osaka": {"大阪"}},
		"from=Tokyo(東京)からto=Osaka(大阪)まで"},
	{"fr", "from city(Victoria) with person(Victoria)", lines{"from Victoria with Victoria": {"De/0 Victoria/1 avec/2 Victoria/3."}},
		"de city(Victoria) avec person(Victoria)"},
	{"fr", "from city:origin(Boston) to city:destination(Denver)", lines{"from Boston to Denver": {"À/2 Denver depuis/0 Boston."}},
		"à city:destination(Denver) depuis city:origin(Boston)"},
	{"fr", "🎉 a trip to city(Paris)", lines{"X1 a trip to Paris": {"X1 Un/1 voyage/2 à/3 Paris."}},
		"🎉 Un voyage à city(Paris)"},
	{"fr", "LOCATION(CITY(Miami) STATE(Florida)) weather", lines{"Miami Florida weather": {"Météo/2 à Miami Floride/1."}, "Florida": {"Floride"}, "Miami Florida": {"Miami Floride"}},
		`Météo à LOCATION="Miami Florida"(CITY(Miami) STATE=Florida(Floride))`},
	{"fr", "ticket 4471", lines{"ticket 4471": {"Billet/0 4417.", "Billet/0 4471."}}, "billet 4471"},
	{"fr", "ticket 4471", lines{"ticket 4471": {"Billet/0 4417."}}, `left out: "Billet 4417." changes the number 4471`},
	{"fr", "a flight to city(Le Havre)", lines{"a flight to Le Havre": {"Un/0 vol/1 à/2 Le Havre."}}, `un vol au city="Le Havre"(Havre)`},
	{"de", "a hotel", lines{"a hotel": {"- Ein/0 Hotel."}}, "ein Hotel"},
	{"fr", "My card is lost. It was new and blue.", lines{"my card is lost it was new and blue": {"Carte/1 perdue/3."}}, `left out: "Carte perdue." drops a sentence`},
	{"fr", " ", nil, "left out: it is blank"},
	{"fr", "-", lines{"": {"invented"}}, "-"},
	{"fr", "🎉", lines{"X1": {"invented"}}, "🎉"},
	{"fr", "url(https://a.example/help)", lines{"X1": {"invented"}}, "url(https://a.example/help)"},
	{"fr", "jo@a.example ZX-48213", lines{"X1 Z1": {"invented"}}, "jo@a.example ZX-48213"},
	{"fr", "Yep, thanks!", lines{"yep thanks": {"invented"}}, "Ouais, merci!"},
}

func TestHardCases(t *testing.T) {
	for _, options := range []Options{{}, {Fast: true}, {Method: TranslateAndTag}, {Method: ClassifyAndVote, Transfer: EdgeSearch}} {
		for _, c := range hardCases {
			options.To = c.to
			if got := mustPort(t, dataset(c.source), c.script, options).String(); got != c.want {
				t.Errorf("%s by %q:\n got %s\nwant %s", c.source, options.Method, got, c.want)
			}
		}
	}
}

func TestOneExampleLeavesASlotOpen(t *testing.T) {
	script := lines{"say hello": {"Dire/0 bonjour/1."}, "send hello": {"Envoyer/0 bonjour/1."}, "hello": {"bonjour"}}
	for want, data := range map[string]*nlu.Dataset{
		"dire message(bonjour)": dataset("say message(hello)"),
		"dire message=hello(bonjour) | envoyer message=hello(bonjour)": dataset("say message(hello)", "send message(hello)"),
	} {
		expect(t, mustPort(t, data, script, Options{Ontology: nlu.InferOntology(data), Without: []Part{Varying}}), want)
	}
}

func TestCompounds(t *testing.T) {
	data := dataset("the room(bedroom) device(lamp)")
	script := lines{"the bedroom lamp": {"Die/0 Schlafzimmerlampe/1,2."}, "bedroom": {"Schlafzimmer"}, "lamp": {"Lampe"}}
	expect(t, mustPort(t, data, script, Options{To: "de"}), `die room=bedroom(Schlafzimmer)device=lamp(lampe)`)
	expect(t, mustPort(t, data, script, Options{To: "de", WholeWords: true}), `left out: "Die Schlafzimmerlampe." lacks the words of a span`)
	script["the bedroom lamp"] = append(script["the bedroom lamp"], "Die/0 Lampe/2 im Schlafzimmer/1.")
	expect(t, mustPort(t, data, script, Options{To: "de", WholeWords: true}), `die device=lamp(Lampe) im room=bedroom(Schlafzimmer)`)
}

func expect(t *testing.T, result *Result, want string) {
	t.Helper()
	if got := result.String(); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestSpokenTimesKeepTheirHalfOfTheDay(t *testing.T) {
	for to, want := range map[string]string{"fr": "At time=0(five o'clock in the evening)", "de": "At time=0(seventeen o'clock)"} {
		j, err := newJob(context.Background(), dataset("at time(five p. m.)"), Options{From: "en", To: to})
		if err != nil {
			t.Fatal(err)
		}
		if got := j.dress(j.examples[0].source, fullDress).String(); got != want {
			t.Errorf("%s: got %s", to, got)
		}
	}
}

func TestSpokenNumbersGoThroughFigures(t *testing.T) {
	script := lines{
		"on 21 March at 21:30":       {"Am/0 21/1. März/2 um/3 21:30/4 Uhr/4."},
		"on Friday 29 February 2020": {"Am/0 Freitag/1 den/2 29/2. Februar/3 2020/4."},
		"on 21 March at 9":           {"Am/0 21/1. März/2 um/3 9/4."},
		"may two people come":        {"Dürfen/0 2/1 Leute/2 kommen/3?"},
		"21 March":                   {"21. März"},
	}
	for source, want := range map[string]string{
		"on date(twenty one march) at time(nine thirty p. m.)":             "am date(einundzwanzigsten März) um time(einundzwanzig Uhr dreißig)",
		"on date(friday twenty ninth of february two thousand and twenty)": "am date(Freitag den neunundzwanzigsten Februar zweitausendzwanzig)",
		"on date(21 March) at time(9)":                                     "am date(21. März) um time(9)",
		"may two people come":                                              "dürfen zwei Leute kommen",
	} {
		data := dataset(source)
		result := mustPort(t, data, script, Options{To: "de", Ontology: nlu.InferOntology(data), Without: []Part{Varying}})
		expect(t, result, want)
	}
	data := dataset("room twelve")
	data.Lists = []nlu.List{{Labels: []string{"date"}, Entries: []nlu.Entry{{Forms: []string{"march twenty first"}}}}}
	result := mustPort(t, data, script, Options{To: "de", Glossary: []dict.Entry{{Source: "room twelve", Target: "Saal 12"}}})
	if got := fmt.Sprint(result, result.Dataset.Lists[0].Entries); got != "Saal 12 [{march twenty first [einundzwanzigster März]}]" {
		t.Errorf("got %s", got)
	}
}

func TestASecondRowDiffersInMoreThanAgreement(t *testing.T) {
	for second, want := range map[string]string{"Mon/0 valise/1 est/2 perdue/3.": "", "Ma/0 valise/1 est/2 égarée/3.": " | ma valise est égarée"} {
		script := lines{"my suitcase is lost": {"Ma/0 valise/1 est/2 perdue/3.", second}}
		expect(t, mustPort(t, dataset("my suitcase is lost"), script, Options{}), "ma valise est perdue"+want)
	}
}

func TestACountLeavesThePrepositionOutside(t *testing.T) {
	script := lines{"we need one ticket": {"Besoin/1 d/2'un/2 billet/3."}, "one": {"d'un", "un"}}
	expect(t, mustPort(t, dataset("we need passengers(one) ticket"), script, Options{}), "besoin d'passengers=one(un) billet")
}

func TestAChangedAmountIsCopied(t *testing.T) {
	for translation, want := range map[string]string{"Payer/0 25/2 $/1": "payer sum(£25)", "Payer/0 25/2 £/1": "payer sum(25 £)"} {
		data := dataset("pay sum(£25)")
		expect(t, mustPort(t, data, lines{"pay £25": {translation}}, Options{Ontology: nlu.InferOntology(data), Without: []Part{Varying}}), want)
	}
}

func TestCandidatesThatDisagreeLowerConfidence(t *testing.T) {
	confidence := func(other string) float64 {
		script := lines{"a cab": {"Un/0 taxi/1.", other}, "cab": {"taxi"}}
		return mustPort(t, dataset("a ride(cab)"), script, Options{}).Dataset.Utterances[0].Confidence
	}
	if agreed, disputed := confidence("Le/0 taxi/1."), confidence("Une/0 cabine/1."); agreed <= disputed {
		t.Errorf("%v when they agree, and %v when they do not", agreed, disputed)
	}
}

func TestFormality(t *testing.T) {
	data, script := dataset("cancel my order please"), lines{"cancel my order": {"Annulez/0 ma/1 commande/2."}}
	formal, informal := "annulez ma commande s'il vous plaît", "annule ma commande s'il te plaît"
	expect(t, mustPort(t, data, script, Options{}), informal+" | "+formal)
	expect(t, mustPort(t, data, script, Options{Formality: morph.Formal}), formal)
	expect(t, mustPort(t, data, script, Options{Formality: morph.Informal}), informal)
}

func TestPeopleKeepTheirNames(t *testing.T) {
	script := lines{"for robin": {"Pour/0 merle/1."}, "robin": {"merle"}, "for james": {"Pour/0 Jacques/1."}, "james": {"Jacques"}}
	for label, isKept := range map[string]bool{"first_name": true, "name": true, "topic": false} {
		var examples []string
		for _, name := range []string{"robin", "james", "priya", "tejav", "arora"} {
			examples = append(examples, fmt.Sprintf("for %s(%s)", label, name))
		}
		if got := mustPort(t, dataset(examples...), script, Options{}).String(); strings.Contains(got, "(robin)") != isKept || strings.Contains(got, "(james)") != isKept {
			t.Errorf("got %s", got)
		}
	}
}

func TestNamesAreCopied(t *testing.T) {
	data := dataset("by artist(Adele)", "by artist(Prince)", "by artist(Nina Simone)", "by artist(Tina Turner)", "a song of artist(Iron Maiden)")
	script := lines{"a song of Iron Maiden": {"Une/0 chanson/1 de/2 vierge/4 ferrée/3."}, "a song of X1": {}, "Iron Maiden": {"vierge ferrée"}}
	if got := mustPort(t, data, script, Options{}).String(); !strings.HasSuffix(got, "une chanson d'artist(Iron Maiden)") {
		t.Errorf("got %s", got)
	}
}

func TestANameKeepsItsOrder(t *testing.T) {
	data := dataset("to who(Oslo)", "to who(Lima)", "to who(Paris)", "to who(Raj Sri)")
	got := mustPort(t, data, lines{"to Raj Sri": {"À/0 Sri/2 Raj/1."}, "Raj Sri": {"Raj Sri"}}, Options{Without: []Part{Varying}}).String()
	if !strings.HasSuffix(got, " who(Raj Sri)") {
		t.Errorf("got %s", got)
	}
}

func TestDictatedCodesAreCopied(t *testing.T) {
	data := dataset("code ref(sad 589)", "code ref(jv 65 jh)", "code ref(g 75 f)", "with bags(1 bag)")
	script := lines{
		"code sad 589": {"Code/0 triste/1 589/2."}, "code X1": {}, "sad 589": {"triste 589"}, "jv 65 jh": {"65 jv jh"}, "g 75 f": {"aigu 75 f"},
		"with 1 bag": {"Avec/0 1/1 sac/2."}, "1 bag": {"1 sac"},
	}
	got := mustPort(t, data, script, Options{Ontology: nlu.InferOntology(data), Without: []Part{Varying}}).String()
	if want := "code ref(sad 589) | code ref(jv 65 jh) | code ref(g 75 f) | avec bags(1 sac)"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestNamesWithTheirOwnTranslation(t *testing.T) {
	data := dataset("to place(Oslo)", "to place(Lima)", "to place(Paris)", "to place(Rome)", "to place(Germany)")
	data.Lists = []nlu.List{{Labels: []string{"place"}, Entries: []nlu.Entry{{Forms: []string{"Spain"}}, {Forms: []string{"Quito"}}}}}
	result := mustPort(t, data, lines{"to Germany": {"En/0 Allemagne/1."}, "Germany": {"Allemagne"}, "Spain": {"Espagne"}}, Options{})
	if got := fmt.Sprint(result, result.Dataset.Lists[0].Entries); !strings.HasSuffix(got, "en place=Germany(Allemagne) [{Spain [Spain Espagne]} { [Quito]}]") {
		t.Errorf("got %s", got)
	}
}

func TestStandInsNeverShow(t *testing.T) {
	data := dataset("my item(parcel AB1234)", "the item(parcel AB1234)", "a item(parcel AB1234) 🎉 X1 🎉 ZX12345,000")
	data.Lists = []nlu.List{{Labels: []string{"item"}, Entries: []nlu.Entry{{Forms: []string{"parcel AB1234"}}}}}
	result := mustPort(t, data, nil, Options{To: "nl"})
	if got := strings.ToUpper(fmt.Sprint(result, result.Dataset.Lists)); strings.Count(got, "X1 ") != 1 || strings.Count(got, "AB1234") != 4 || !strings.Contains(got, "ZX12345") {
		t.Errorf("got %s", got)
	}
}

func TestGlossaryIsObeyedEverywhere(t *testing.T) {
	data := dataset("my account(savings) with Acme Pay", "account(savings)")
	data.Lists = []nlu.List{{Labels: []string{"account"}, Entries: []nlu.Entry{{Forms: []string{"savings"}}, {Value: "CHK", Forms: []string{"checking"}}}}}
	data.Prompts = []nlu.Prompt{{Text: "Your savings: {amount}"}}
	script := lines{
		"my livret with Acme Pay": {"Mon/0 livret avec/2 Acme Payer/4.", "Mon/0 livret avec/2 Acme Pay."},
		"savings":                 {"économies"}, "checking": {"courant"}, "Your savings X1": {"Vos économies : X1", "Votre livret : X1"},
	}
	result := mustPort(t, data, script, Options{Glossary: []dict.Entry{{Source: "Savings", Target: "livret"}, {Source: "Acme Pay", Target: "Acme Pay"}}})
	expect(t, result, "mon account=savings(livret) avec Acme Pay | account=savings(livret)")
	if got := fmt.Sprint(result.Dataset.Lists[0].Entries, " ", result.Dataset.Prompts[0].Text); got != "[{savings [livret]} {CHK [courant]}] Votre livret : {amount}" {
		t.Errorf("got %s", got)
	}
}

func TestTrustedExamples(t *testing.T) {
	data := dataset("talk to TIME(Noel)", "my account(savings)", "a timer")
	script := lines{
		"talk to Noel": {"Parler/0 à/1 Noel."}, "please talk to Noel": {}, "savings": {"économies"}, "my savings": {"Mes/0 économies/1.", "Mon/0 livret/1."},
		"a timer": {"Un/0 chronomètre/1.", "Un/0 minuteur/1."},
	}
	trusted := dataset("parler à PERSON(Anne)", "ouvrir un account=savings(livret)", "lancer un minuteur").Utterances
	result := mustPort(t, data, script, Options{Trusted: trusted, Without: []Part{Varying}})
	expect(t, result, `mon account=savings(livret) | un minuteur | left out: "Parler à Noel." `+vetoed)
	if result.Include(trusted[:1]); !strings.Contains(result.String(), "| parler à PERSON(Anne) |") {
		t.Errorf("got %s", result)
	}
}

func TestTheSourcesOwnAmbiguityIsNoCollision(t *testing.T) {
	result := mustPort(t, dataset("quit: halt", "pause: halt", "pause: hold"), lines{"halt": {"stop"}, "hold": {"stop"}}, Options{})
	if len(result.Collisions) > 0 {
		t.Errorf("got %v", result.Collisions)
	}
}

func TestCollisions(t *testing.T) {
	data := dataset("quit: halt", "pause: hold", "a: same", "b: same", "pay: card(debit)", "pay: card(charge)")
	result := mustPort(t, data, lines{"halt": {"Arrêt/0."}, "hold": {"Arrêt/0."}, "debit": {"Débit/0."}, "charge": {"Débit/0."}}, Options{})
	want := []Collision{{Text: "arrêt", Intents: []string{"pause", "quit"}}, {Text: "débit", Slot: "card", Values: []string{"charge", "debit"}}}
	if !reflect.DeepEqual(result.Collisions, want) {
		t.Errorf("got %+v", result.Collisions)
	}
}

func TestOvergeneration(t *testing.T) {
	data := dataset("how about DAY(Monday)", "returning on DAY(Sunday)")
	data.Lists = []nlu.List{{Labels: []string{"DAY"}, Entries: []nlu.Entry{{Forms: []string{"Friday"}}}}}
	for from, want := range map[ValueSource]bool{FromData: false, FromOntology: true} {
		got := mustPort(t, data, nil, Options{To: "nl", Method: ClassifyAndVote, Overgenerate: 6, OvergenerateFrom: from}).String()
		if !strings.Contains(got, "how about DAY(Sunday)") || strings.Contains(got, "how about DAY(Friday)") != want {
			t.Errorf("from %s: %s", from, got)
		}
	}
}

func TestRefillingMendsTheJoint(t *testing.T) {
	for verbatim, want := range map[string]string{"Le Havre": "du city(Havre) à city(Lyon)", "Orléans": "d'city(Orléans) à city(Lyon)"} {
		if got, ok := refilled(nlu.Example("", "de city(Paris) à city(Lyon)"), 0, verbatim, morph.For("fr")); !ok || got.String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// Whatever the translator says, every example is ported with its own labels or listed, the input
// is untouched, and the threads make no difference.
func TestNothingIsLostSilently(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("to the l' Paris 7 , ? - please X1 🎉 東 vous de le é a@b.example"))
	phrase := rapid.Map(rapid.SliceOfN(word, 1, 4), func(words []string) string { return strings.Join(words, " ") })
	labels := func(u nlu.Utterance) (names []string) {
		for span := range nlu.Walk(u.Spans) {
			names = append(names, span.Slot())
		}
		return slices.Sorted(slices.Values(names))
	}
	rapid.Check(t, func(t *rapid.T) {
		var examples []string
		script := lines{}
		for range rapid.IntRange(1, 4).Draw(t, "count") {
			shape := rapid.SampledFrom([]string{"%s %s %s", "%s A(%s) %s", "A(%s) %s A:r(%s)", "B(%s A(%s)) %s"}).Draw(t, "shape")
			examples = append(examples, fmt.Sprintf(shape, phrase.Draw(t, "a"), phrase.Draw(t, "b"), phrase.Draw(t, "c")))
		}
		data := dataset(examples...)
		script[data.Utterances[0].Text] = []string{phrase.Draw(t, "translation"), data.Utterances[0].Text + " " + phrase.Draw(t, "more")}
		options := Options{Method: rapid.SampledFrom([]Method{Consensus, TranslateAndTag, ClassifyAndVote}).Draw(t, "method"), Overgenerate: rapid.IntRange(0, 2).Draw(t, "more")}
		result, accounted := mustPort(t, data, script, options), map[string]int{}
		for _, u := range result.Dataset.Utterances {
			source := data.Utterances[slices.IndexFunc(data.Utterances, func(s nlu.Utterance) bool { return s.ID == u.Source })]
			if accounted[u.Source] = 1; u.Check() != nil || !slices.Equal(labels(u), labels(source)) || !(u.Confidence > 0 && u.Confidence <= 1) {
				t.Fatalf("%s became %s, at %v", source, u, u.Confidence)
			}
		}
		for _, left := range result.LeftOut {
			accounted[left.Example.ID]++
		}
		for _, u := range data.Utterances {
			if accounted[u.ID] != 1 {
				t.Fatalf("%s is accounted for %d times", u, accounted[u.ID])
			}
		}
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		if again := mustPort(t, data, script, options); !reflect.DeepEqual(again, result) || !reflect.DeepEqual(data, dataset(examples...)) {
			t.Fatalf("%s, then %s", result, again)
		}
	})
}
