package builtin

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"calque/nlu"
)

// thesisDay is the reference time of section 1.2 of the thesis, a Wednesday.
var thesisDay = time.Date(2013, 9, 4, 10, 0, 0, 0, time.UTC)

// rows cuts a table into lines, and those into cells at " = ".
func rows(table string) (cells [][]string) {
	for line := range strings.Lines(strings.TrimSpace(table)) {
		cells = append(cells, strings.Split(strings.TrimSpace(line), " = "))
	}
	return cells
}

func TestParse(t *testing.T) {
	for _, row := range rows(`
		fr date = le 28 = 2013-09-28
		fr-CA date = le 3 = 2013-10-03
		fr date = le 31 = 2013-10-31
		fr date = pour après-demain = 2013-09-06
		fr date = APRES DEMAIN = 2013-09-06
		fr date = le 1er mars = 2014-03-01
		fr date = le 29 février = 2016-02-29
		fr date = le 30 février = none
		fr date = 29 février 2013 = none
		fr date = mardi dernier = 2013-09-03
		fr date = le 3 mai dernier = 2013-05-03
		fr date = 03/10/2013 = 2013-10-03
		fr date = la semaine prochaine = 2013-W37
		fr date = ce week-end = 2013-W36-WE
		fr number = quatre-vingt-dix-sept = 97
		fr number = 1 200,5 = 1200.5
		fr number = moins trois virgule quatorze = -3.14
		fr number = 2,5 millions = 2500000
		fr ordinal = vingt et unième = 21
		fr amount = 1 200,50 € = 1200.50 EUR
		fr amount = douze euros cinquante = 12.50 EUR
		fr time = 17h30 = 17:30
		fr time = huit heures moins le quart du soir = 19:45
		fr time = midi et demi = 12:30
		fr time = 25h = none
		fr duration = 1h30 = PT1H30M
		fr duration = trois quarts d’heure = PT45M
		fr datetime = ce soir à 5h = 2013-09-04T17:00
		fr datetime = ce soir à minuit = 2013-09-05T00:00
		fr datetime = mardi 8 h = 2013-09-10T08:00
		fr yesno = Non merci ! = no
		en date = next Tuesday = 2013-09-10
		en date = Wednesday = 2013-09-04
		en date = next Wednesday = 2013-09-11
		en date = Friday next week = 2013-09-13
		en date = March first = 2014-03-01
		en date = the 4th of July, nineteen seventy-six = 1976-07-04
		en date = 10/03/13 = 2013-10-03
		en date = 2013-10-03 = 2013-10-03
		en date = last March = 2013-03
		en date = two weeks ago = 2013-08-21
		en date = tonight = 2013-09-04
		en date = today's = 2013-09-04
		en datetime = for 5 minutes = PT5M
		en date = 28 = 2013-09-28
		en time = five p. m. = 17:00
		en time = 12 am = 00:00
		en time = quarter to one = 12:45
		en time = seven thirty in the evening = 19:30
		en time = in two hours = 12:00
		en datetime = in two hours = 2013-09-04T12:00
		en datetime = tomorrow morning = 2013-09-05TMO
		en datetime = for 6 am tomorrow = 2013-09-05T06:00
		en datetime = tomorrow = 2013-09-05
		en number = 1,200.5 = 1200.5
		en number = -5 = -5
		en number = -0 = 0
		en number = 1.2.3 = none
		en number = 12345678901234567890 = none
		en number = five apples = none
		en ordinal = the twenty-second = 22
		en amount = $1,200.50 = 1200.50 USD
		en amount = five dollars and seven cents = 5.07 USD
		en amount = 20 = 20
		en duration = an hour and a half = PT1H30M
		en duration = 90 minutes = PT1H30M
		en duration = two and a half years = P2Y6M
		en yesno = yes please = yes
		de number = einundzwanzig = 21
		de number = 1.200,5 = 1200.5
		de ordinal = einundzwanzigsten = 21
		de time = halb acht = 07:30
		de time = fünf vor halb acht abends = 19:25
		de time = 17.30 Uhr = 17:30
		de date = am 3. Oktober = 2013-10-03
		de date = 28.09.2013 = 2013-09-28
		de date = nächsten Montag = 2013-09-09
		de date = diese Woche = 2013-W36
		de duration = eine halbe Stunde = PT30M
		de date = übermorgen = 2013-09-06
		de datetime = Freitagabend um acht = 2013-09-06T20:00
		de datetime = heute Morgen = 2013-09-04TMO
		de duration = anderthalb Stunden = PT1H30M
		de amount = zwölf Euro fünfzig = 12.50 EUR
		es number = mil doscientos treinta y cuatro = 1234
		es ordinal = decimotercero = 13
		es date = pasado mañana = 2013-09-06
		es date = el martes que viene = 2013-09-10
		es date = el primero de marzo de 2014 = 2014-03-01
		es time = a las cinco y media de la tarde = 17:30
		es datetime = mañana por la mañana = 2013-09-05TMO
		es duration = media hora = PT30M
		es yesno = ¡Sí! = yes
		ja number = 5 = none`) {
		lang, kind, _ := strings.Cut(row[0], " ")
		got, ok := Parse(lang, Kind(kind), row[1], thesisDay)
		if !ok {
			got = "none"
		}
		if got != row[2] {
			t.Errorf("%s %q is %s, want %s", row[0], row[1], got, row[2])
		}
	}
}

func TestAMonthLaterStaysInThatMonth(t *testing.T) {
	if got, _ := Parse("en", Date, "in a month", date(2013, 1, 31)); got != "2013-02-28" {
		t.Errorf("got %s", got)
	}
}

func TestFind(t *testing.T) {
	for _, row := range rows(`
		fr = 🎉 un vol le 28 pour deux, à 1 200 € = [date(le 28)2013-09-28 number(deux)2 amount(1 200 €)1200 EUR]
		fr = pendant 2 heures = [duration(pendant 2 heures)PT2H]
		en = May I have a second mp3? = []
		en = No, no tickets at 5 dollars = [yesno(No)no amount(5 dollars)5 USD]
		en = pages 5-6 = [number(5)5 number(6)6]
		de = Achtung, drei Zweige, einsam = [number(drei)3]`) {
		var got []string
		for _, m := range Find(row[0], row[1], thesisDay) {
			got = append(got, fmt.Sprintf("%s(%s)%s", m.Kind, row[1][m.Start:m.End], m.Value))
		}
		if fmt.Sprint(got) != row[2] {
			t.Errorf("%q holds %v, want %s", row[1], got, row[2])
		}
	}
}

func TestInferKinds(t *testing.T) {
	for _, row := range rows(`
		number = two = 3 = 15
		date = tomorrow = on Friday = the 28th
		time = 5 pm = noon = 7
		datetime = tomorrow = 5 pm = tonight
		duration = for 5 minutes = an hour
		amount = $5 = ten euros = 20
		none = Boston = May = Denver`) {
		data := new(nlu.Dataset)
		for _, verbatim := range row[1:] {
			data.Utterances = append(data.Utterances, nlu.Example("", "X("+verbatim+")"))
		}
		o := nlu.InferOntology(data)
		InferKinds("en", o)
		if c := o.Concepts["X"]; string(c.Kind) != strings.TrimPrefix(row[0], "none") {
			t.Errorf("%v: kind %q", row, c.Kind)
		}
	}
}

func TestEveryLanguageHasEveryKind(t *testing.T) {
	for lang, load := range languages {
		for _, kind := range nlu.ValueKinds {
			if load().rules[string(kind)] == nil {
				t.Errorf("%s has no rule %s", lang, kind)
			}
		}
	}
}

func readRules(rules string) (*language, error) {
	return readLanguage(func(string) ([]byte, error) { return []byte(rules), nil }, "xx.txt")
}

func TestNotationErrors(t *testing.T) {
	for rules, want := range map[string]string{
		"one two":            "xx.txt:1: a rule starts with its name and a colon",
		"a: x\n  y\nb: (x":   "xx.txt:3: the brackets do not match",
		"a: x |":             "xx.txt:1: an alternative is empty",
		"a: <a>":             "xx.txt:1: the rule a is not defined above",
		"a: x\nb: <a>\na: y": "xx.txt:3: the rule a is extended after its use",
		"a: {hours=x}":       `xx.txt:1: "x" is not a number`,
		"a: <digits huor>":   `xx.txt:1: there is no field "huor"`,
		"a: <digits 1-2>":    "xx.txt:1: <digits 1-2> is not of the form <rule 1..12 field*2>",
		"a: 12":              "xx.txt:1: 12 holds digits, which need <digits> and a range",
	} {
		if _, err := readRules(rules); err == nil || err.Error() != want+"; see docs/values.md" {
			t.Errorf("%q: got %v, want %s", rules, err, want)
		}
	}
}

func FuzzNotation(f *testing.F) {
	f.Add("a: x:1 | [y] {2 pm EUR}\nnumber: <a 1..2 hour*2> (<numeral> | -)\ncompound: <a>")
	f.Fuzz(func(t *testing.T, rules string) {
		if l, err := readRules(rules); err == nil {
			l.matcher("x xy 1,5").mentions(quantities)
		} else if !strings.HasPrefix(err.Error(), "xx.txt:") {
			t.Errorf("no place in %v", err)
		}
	})
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"le 28 à 17h30, 1 200,50 €", "in 2.5 hours or on 9/28", "einundzwanzig Uhr", "las 5 y media"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for lang := range languages {
			end := 0
			for _, m := range Find(lang, s, thesisDay) {
				if m.Start < end || m.End <= m.Start || m.End > len(s) || m.Value == "" {
					t.Fatalf("%s: bad match %+v", lang, m)
				}
				end = m.End
			}
			Parse(lang, DateTime, s, thesisDay)
			if Compare(lang, s, lang, s) == Different {
				t.Fatalf("%s: differs from itself", lang)
			}
		}
	})
}
