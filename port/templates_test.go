package port

import (
	"context"
	"slices"
	"strings"
	"testing"

	"calque/bitext"
	"calque/nlu"
	"calque/translate"
	"calque/translate/translatetest"
)

// pairs returns a bitext of lines "source = target".
func pairs(rows ...string) func(func(bitext.Pair) error) error {
	return func(visit func(bitext.Pair) error) error {
		for _, row := range rows {
			source, target, _ := strings.Cut(row, " = ")
			if err := visit(bitext.Pair{Source: source, Target: target}); err != nil {
				return err
			}
		}
		return nil
	}
}

// withTemplates stands in for training. In the script, labels are spelled as the replacer says.
func withTemplates(options Options, spelling *strings.Replacer, script lines, trainedOn *[]string) Options {
	spelled := lines{}
	for source, targets := range script {
		for _, target := range targets {
			spelled[spelling.Replace(source)] = append(spelled[spelling.Replace(source)], spelling.Replace(target))
		}
	}
	options.train = func(scan func(func(bitext.Pair) error) error) (translate.Translator, func(), error) {
		return &translatetest.Script{Lines: spelled}, func() {}, scan(func(pair bitext.Pair) error {
			*trainedOn = append(*trainedOn, pair.Source+" = "+pair.Target)
			return nil
		})
	}
	return options
}

func TestABitextBecomesTemplates(t *testing.T) {
	data := dataset("CITY(Vancouver) in YEAR(2010)", "CITY(London)")
	var got []string
	mustPort(t, data, lines{"London": {"Londres"}}, withTemplates(Options{Method: Deductive, Bitext: pairs(
		"Vancouver 2010 Olympics = Jeux olympiques de Vancouver 2010", "London calling = Ici Londres", "Jack London wrote = Il écrivait",
	)}, strings.NewReplacer(), nil, &got))
	want := strings.NewReplacer("CITY", labelPrefix+"a", "YEAR", labelPrefix+"b").Replace(
		"CITY YEAR Olympics = Jeux olympiques de CITY YEAR | CITY calling = Ici CITY | Jack London wrote = Il écrivait")
	if strings.Join(got, " | ") != want {
		t.Errorf("trained on %q", got)
	}
}

// Figures 4.6 and 4.7.
func TestTemplateTranslator(t *testing.T) {
	const source = "from Boston to London this Saturday returning Monday"
	data := dataset("from FROM(CITY(Boston)) to TO(CITY(London)) this LEAVE(DAY(Saturday)) returning RETURN(DAY(Monday))")
	script := lines{"London": {"Londres"}, "Saturday": {"samedi"}, "Monday": {"lundi"}, source: {
		"De Boston pour Londres ce samedi rendre lundi.", "Ce samedi de Boston à Londres retour lundi."}}
	spelling := strings.NewReplacer("CITY", labelPrefix+"a", "DAY", labelPrefix+"b")
	const template, lossy = "from CITY to CITY this DAY returning DAY", "ce/4 DAY/5 de/0 CITY/1 retour/6 DAY/7"
	const want = "ce LEAVE=Saturday(DAY=Saturday(samedi)) de FROM(CITY(Boston)) à TO=London(CITY=London(Londres)) retour RETURN=Monday(DAY=Monday(lundi))"
	for _, c := range []struct {
		method    Method
		templates []string
		want      string
	}{
		{Deductive, []string{lossy, "ce/4 DAY/5 de/0 CITY/1 à/2,3 CITY/3 retour/6 DAY/7"}, want},
		{Deductive, []string{"à/2 CITY/3 de/0 CITY/1 DAY/5 DAY/7"},
			"à TO=London(CITY=London(Londres)) de FROM(CITY(Boston)) LEAVE=Saturday(DAY=Saturday(samedi)) RETURN=Monday(DAY=Monday(lundi))"},
		{Restrictive, []string{lossy, "ce DAY de CITY à CITY retour DAY"}, want},
		{Restrictive, []string{lossy}, `left out: "De Boston pour Londres ce samedi rendre lundi." ` + unconforming},
	} {
		options := withTemplates(Options{Method: c.method, Bitext: pairs("a = b")}, spelling, lines{template: c.templates}, new([]string))
		expect(t, mustPort(t, data, script, options), c.want)
	}
}

func TestTemplateTranslatorIsTrained(t *testing.T) {
	data := dataset("a train to CITY(London)", "a bus from CITY(Rome)")
	rows := slices.Repeat([]string{"a train = un train", "a bus = un bus", "to Rome = pour Rome", "from London = depuis Londres", "Rome = Rome", "a bus to Rome = un bus pour Rome"}, 3)
	expect(t, mustPort(t, data, lines{"London": {"Londres"}}, Options{Method: Deductive, Bitext: pairs(rows...)}),
		"un train pour CITY=London(Londres) | un bus depuis CITY(Rome)")
}

// Figures 4.8 and 4.9. The last translation swaps the cities, and its labels follow its own words.
func TestPredictiveModel(t *testing.T) {
	data := dataset("AMOUNT(NUMBER(20)) roubles", "at TIME(NUMBER(7))", "from FROM(CITY(Paris)) to TO(CITY(London))")
	script := lines{"20 roubles": {"20 roubles"}, "at 7": {"vers 7"}, "London": {"Londres"}, "from Paris to London": {"de Londres à Paris"}}
	rows := []string{"300 roubles = 300 roubles", "at 9 = vers 9", "from London to Paris = de Londres à Paris"}
	for range 3 {
		rows = append(rows, "the cat saw 2 mice = le chat vit vers 2 souris", "he was cold = il avait froid", "it rains = il pleut")
	}
	expect(t, mustPort(t, data, script, Options{Method: Predictive, Bitext: pairs(rows...)}),
		"AMOUNT(NUMBER(20)) roubles | vers TIME(NUMBER(7)) | de FROM=London(CITY=London(Londres)) à TO(CITY(Paris))")
}

// Thesis 4.6.4 c: dollars are common in the bitext and yens are not.
func TestOvergenerationFromABitext(t *testing.T) {
	data := dataset("1320 CURRENCY(yens)", "10 CURRENCY(dollars) and 32 cents")
	options := Options{Method: TranslateAndTag, Overgenerate: 2, OvergenerateFrom: FromBitext, Bitext: pairs("It costs ten dollars. = Ça coûte dix dollars.")}
	expect(t, mustPort(t, data, nil, options), "1320 CURRENCY(yens) | 1320 CURRENCY(dollars) | 10 CURRENCY(dollars) and 32 cents")
}

func TestMethodsThatNeedABitext(t *testing.T) {
	for want, options := range map[string]Options{
		"the method deductive needs a bitext":     {Method: Deductive},
		"over-generation from a bitext needs one": {Overgenerate: 2, OvergenerateFrom: FromBitext},
		errEmptyBitext.Error():                    {Method: Predictive, Bitext: pairs("alone")},
	} {
		options.From, options.To, options.Translator = "en", "fr", &translatetest.Script{}
		if _, err := Port(context.Background(), &nlu.Dataset{}, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}
