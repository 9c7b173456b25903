package srgs

import (
	"fmt"
	"strings"
	"testing"

	"calque/grammar"
	"calque/nlu"
)

type parser interface {
	Parse(text string, n int) ([]nlu.Utterance, error)
}

func parserOf(t testing.TB, d *Document) *Parser {
	t.Helper()
	p, err := NewParser(d)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// best returns the intent and the notation of the best parse, or REJECT.
func best(t testing.TB, p parser, text string) string {
	t.Helper()
	parses, err := p.Parse(text, 1)
	if err != nil {
		t.Fatal(err)
	} else if len(parses) == 0 {
		return "REJECT"
	}
	return strings.TrimSpace(parses[0].Intent + " " + parses[0].String())
}

const (
	cities = ` $city = Nice {out="NCE"} | "Le Havre" {out='LEH'} | Paris;`
	thesis = `$main = ($origin | $destination | $location)<1->;
		$airport = dorval {AIRPORT="YUL"} | trudeau {AIRPORT="YUL"}; $state = florida {STATE="US-FL"};
		$location = $airport airport {LOCATION=AIRPORT} | $state {LOCATION=STATE};
		$origin = from $location {ORIGIN=LOCATION}; $destination = to $location {DESTINATION=LOCATION};`
)

func TestTags(t *testing.T) {
	for _, c := range []struct{ rules, text, want string }{
		{`$main = fly to $city; $city = Nice | Paris;`, "Fly to NICE!", "Fly to city(NICE)!"},
		{`$main = fly to $city; $city = Nice | Paris;`, "fly to Rome", "REJECT"},
		{`$main = yes | yeah {yes};`, "yeah", "main=yes(yeah)"},
		{`tag-format <semantics/1.0-literals>; $main = $x please; $x = equal { a=b };`, "equal please", `main="a=b"(equal) please`},
		{`$main = to $city {out.to=rules.latest(); out.intent="fly"};` + cities, "to le havre", "fly to to=LEH(le havre)"},
		{`$main = $city {out.a=rules.city} $city {out["b"]=rules.city};` + cities, "Paris Nice", "a(Paris) b=NCE(Nice)"},
		{`$main = ($city {$.stop=$$})<1->;` + cities, "Nice Paris", "stop=NCE(Nice) stop(Paris)"},
		{`$main = to $city {out.to=meta.city.text};` + cities, "to Nice", "to to(Nice)"},
		{`$main = $trip {out.to=rules.trip.city}; $trip = to $city {out.city=rules.city};` + cities, "to Nice", "to to=NCE(Nice)"},
		{`$main = $trip {out.trip=rules.trip}; $trip = to $city {out.city=rules.city};` + cities, "to Nice", "to trip(city=NCE(Nice))"},
		{`$main = big {out.size="L"} pizza {out.kind="P"};`, "big pizza", "size=L(big) kind=P(pizza)"},
		{`$main = {out.size="M"} [big {out.size="L"}] pizza;`, "big pizza", "size=L(big) pizza"},
		{`$main = {out.size="M"} [big {out.size="L"}] pizza;`, "pizza", "size=M(pizza)"},
		{`$main = pin {out=""} ($d {out+=rules.d})<2>; $d = one {out=1} | two {out=2};`, "pin two one", "pin main=21(two one)"},
		{`$main = $d {out=rules.d} $d {out=out+rules.d}; $d = forty {out=40} | two {out=2};`, "forty two", "main=42(forty two)"},
		{`$main = $GARBAGE help {out.intent="help"} $GARBAGE;`, "oh help me", "help oh help me"},
		{`$main = /1/ bass {fish} | /3/ bass {guitar};`, "bass", "main=guitar(bass)"},
		{`$main = (a {out.x=1})<0-1 /0.9/> (a {out.y=1})<0-1 /0.2/>;`, "a", "x=1(a)"},
		{`$main = (a {out.x=1})<0-1 /0.2/> (a {out.y=1})<0-1 /0.9/>;`, "a", "y=1(a)"},
		{`$main = $main a | b;`, "b a a", "main(main(b) a) a"},
		{`$main = $a<0-1000>; $a = $b<0-1000> x; $b = y<0-1000> z;`, "z x", "a(b(z) x)"},
		{thesis, "dorval airport", "LOCATION=YUL(AIRPORT=YUL(dorval) airport)"},
		{thesis, "from trudeau airport to florida",
			"ORIGIN=YUL(from LOCATION=YUL(AIRPORT=YUL(trudeau) airport)) DESTINATION=US-FL(to LOCATION=US-FL(STATE=US-FL(florida)))"},
	} {
		if got := best(t, parserOf(t, parse(t, abnfHead+c.rules)), c.text); got != c.want {
			t.Errorf("%s\ngives %s, want %s", c.rules, got, c.want)
		}
	}
}

func TestTagsThatNeedAScriptEngine(t *testing.T) {
	for _, script := range []string{`out=2*3`, `var x=1`, `out=parseInt("1")`, `if (out.a) out.b=1`, `out=global`, `out.a=`, `out="a`} {
		_, err := NewParser(parse(t, abnfHead+"$main = a\n{"+script+"};"))
		wantError(t, err, fmt.Sprintf("g:4: the tag %q needs a script engine, which Calque does not have; write it as", script))
	}
}

func TestAResultHasALimit(t *testing.T) {
	_, err := parserOf(t, parse(t, abnfHead+`$main = {out="x"} (a {out=out+out})<1->;`)).Parse(strings.Repeat("a ", 60), 1)
	wantError(t, err, "the result is past the limit of 100000 bytes")
}

func TestValues(t *testing.T) {
	list, err := parserOf(t, parse(t, abnfHead+`$main = [in] $city {out.city=rules.city};`+cities)).Values("to")
	if want := "{to [to] [{NCE [Nice]} {LEH [Le Havre]} {Paris [Paris]} {NCE [in Nice]} {LEH [in Le Havre]} {Paris [in Paris]}] false}"; err != nil || fmt.Sprint(list) != want {
		t.Errorf("got %v, %v", list, err)
	}
	_, err = parserOf(t, parse(t, abnfHead+`$main = (a | b | c | d)<9>;`)).Values("to")
	wantError(t, err, "more than the limit of 100000 phrases")
}

func TestAnExportParsesAsItsGrammar(t *testing.T) {
	const awkward = `"a\"; }!} </tag> ]]> \\ */"`
	data := &nlu.Dataset{Utterances: []nlu.Utterance{
		nlu.Example("fly", `vol de city:from=NCE(Nice) à city:to=ORE(Orléans)`),
		nlu.Example("fly", `vol d'city:from=ORE(Orléans) via city#1(Paris) puis city#2(Lyon)`),
		nlu.Example("fly", `vers place=FL(city(Miami) state(Floride))`),
		nlu.Example("2 <odd> }", `dis $NULL | <item> {x} "R&D" ; // "SL:X"=`+awkward+`(a*b /2/ [c]) intent(ici)`),
		nlu.Example("NULL", `name(東京)まで`),
	}}
	g := grammar.Induce(data)
	induced, err := grammar.Compile(g)
	if err != nil {
		t.Fatal(err)
	}
	exported, err := Export(g, "fr")
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{"euh vol de Lille à Nice merci", "Paris", "rien"}
	for _, u := range data.Utterances {
		texts = append(texts, u.Text)
	}
	for _, asXML := range []bool{true, false} {
		loaded := parserOf(t, rewritten(t, exported, asXML))
		for _, text := range texts {
			if got, want := best(t, loaded, text), best(t, induced, text); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
	exported.Meta[1].Content = exported.Meta[1].Content[:100]
	_, err = NewParser(exported)
	wantError(t, err, "the meta calque.classifier is damaged; export the grammar again")
}
