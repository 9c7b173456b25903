package grammar

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "calque/internal/testenv"
	"calque/nlu"
	"calque/text"
)

func rooted(root *Node) *Grammar {
	return &Grammar{Root: "root", Rules: map[string]*Node{"root": root}}
}

func compile(t rapid.TB, g *Grammar) *Parser {
	t.Helper()
	p, err := Compile(g)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func notations(utterances []nlu.Utterance) (written []string) {
	for _, u := range utterances {
		written = append(written, u.String())
	}
	return written
}

func parses(t rapid.TB, p *Parser, s string, n int) []string {
	t.Helper()
	found, err := p.Parse(s, n)
	if err != nil {
		t.Fatal(err)
	}
	return notations(found)
}

// expectParses checks that the text of each notation parses to that notation.
func expectParses(t *testing.T, p *Parser, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if got := parses(t, p, nlu.Example("", want).Text, 1); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// airports is the grammar of the thesis's figure 1.2, under a root that figure 1.3 makes robust.
func airports(root func(...*Node) *Node) *Grammar {
	valued := func(label, value, words string) *Node { return Concept(Tag{Label: label, Value: value}, Words(words)) }
	higher := func(label string, body *Node) *Node { return Concept(Tag{Label: label, Inherits: true}, body) }
	return &Grammar{Root: "root", Rules: map[string]*Node{
		"airport":     Choice(valued("AIRPORT", "YUL", "dorval"), valued("AIRPORT", "YUL", "trudeau")),
		"state":       valued("STATE", "US-FL", "florida"),
		"location":    higher("LOCATION", Choice(Sequence(Ref("airport"), Words("airport")), Ref("state"))),
		"origin":      higher("ORIGIN", Sequence(Words("from"), Ref("location"))),
		"destination": higher("DESTINATION", Sequence(Words("to"), Ref("location"))),
		"root":        root(Ref("airport"), Ref("state"), Ref("location"), Ref("origin"), Ref("destination")),
	}}
}

func TestFigure1_2(t *testing.T) {
	p := compile(t, airports(Choice))
	expectParses(t, p,
		"LOCATION=YUL(AIRPORT=YUL(dorval) airport)",
		"ORIGIN=YUL(from LOCATION=YUL(AIRPORT=YUL(trudeau) airport))",
		"DESTINATION=US-FL(to LOCATION=US-FL(STATE=US-FL(florida)))",
		"LOCATION=US-FL(STATE=US-FL(florida))")
	if got := parses(t, p, "to florida please", 1); got != nil {
		t.Errorf("a grammar that is not robust parsed %q", got)
	}
}

func TestFigure1_3(t *testing.T) {
	want := []string{
		"DESTINATION=US-FL(to LOCATION=US-FL(STATE=US-FL(florida))) please",
		"to LOCATION=US-FL(STATE=US-FL(florida)) please",
		"to STATE=US-FL(florida) please",
		"to florida please",
	}
	if got := parses(t, compile(t, airports(Robust)), "to florida please", 9); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFigure2_5(t *testing.T) {
	data := &nlu.Dataset{}
	for _, example := range []string{
		"montrer le chèque CHECK_NUMBER(vingt et un)", "PAY(payer) ma facture CREDIT_CARD(mastercard)", "ce DATE(vendredi)",
		"AMOUNT(trois cent deux dollars)", "NUMBER(six) ORDER(dernières) TRX_LIST(transactions)",
	} {
		data.Utterances = append(data.Utterances, nlu.Example("", example))
	}
	for label, forms := range map[string][]string{
		"DATE": {"jeudi 8 août", "samedi"}, "AMOUNT": {"dix-sept dollars", "30 dollars"}, "CREDIT_CARD": {"visa"}, "CHECK_NUMBER": {"104"},
	} {
		data.Lists = append(data.Lists, nlu.List{Labels: []string{label}, Entries: []nlu.Entry{{Forms: forms}}})
	}
	expectParses(t, compile(t, Induce(data)),
		"ce DATE(jeudi 8 août)",
		"AMOUNT(dix-sept dollars)",
		"PAY(payer) ma facture CREDIT_CARD(visa) ce DATE(samedi)",
		"montrer le chèque CHECK_NUMBER(104) au montant de AMOUNT(30 dollars)",
		"PAY(payer) la facture CREDIT_CARD(mastercard)")
}

func TestInducedGrammarPrefersHigherConcepts(t *testing.T) {
	data := &nlu.Dataset{Utterances: []nlu.Utterance{
		nlu.Example("", "ORIGIN(from LOCATION(STATE(florida)))"),
		nlu.Example("", "DESTINATION(to LOCATION(STATE(texas)))"),
		nlu.Example("", "LOCATION=MIA(CITY(miami) STATE(florida)) please"),
	}}
	expectParses(t, compile(t, Induce(data)),
		"LOCATION(STATE(florida))", "DESTINATION(to LOCATION(STATE(florida))) thanks",
		"LOCATION=MIA(CITY(miami) STATE(florida))", "LOCATION(CITY(miami) STATE(texas))")
}

func TestCostsRankAmbiguousValues(t *testing.T) {
	london := func(value string) *Node { return Concept(Tag{Label: "CITY", Value: value}, Words("london")) }
	found, _ := compile(t, rooted(Choice(london("CA").Costing(1), london("UK")))).Parse("London", 5)
	if got := notations(found); !slices.Equal(got, []string{"CITY=UK(London)", "CITY=CA(London)"}) {
		t.Fatalf("got %q", got)
	}
	if got := fmt.Sprintf("%.3f %.3f", found[0].Confidence, found[1].Confidence); got != "1.000 0.368" {
		t.Errorf("confidences are %s", got)
	}
}

func TestExpand(t *testing.T) {
	for _, c := range []struct {
		root *Node
		want string
	}{
		{Sequence(Repeat(Words("please"), 0, 1), Choice(Words("go"), Words("stop"))), "go|stop|please go|please stop"},
		{Repeat(Words("a"), 1, Unbounded), "a|a a|a a a"},
		{Choice(Words("a"), Sequence(Ref("root"), Words("b"))), "a|a b|a b b"},
		{Sequence(Words("de l'"), Concept(Tag{Label: "room"}, Words("entrée")), Wildcard()), "de l'room(entrée)"},
		{Sequence(Words("to"), Concept(Tag{Label: "A"}, Concept(Tag{Label: "B"}, Words("x")))), "to A(B(x))"},
		{Sequence(Concept(Tag{Label: "from"}, Words("東京")), Words("から")), "from(東京)から"},
	} {
		found, err := rooted(c.root).Expand("root", 10)
		if got := strings.Join(notations(found), "|"); got != c.want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, c.want)
		}
	}
}

func TestCompileErrors(t *testing.T) {
	for want, root := range map[string]*Node{
		`rule "city" is used but not defined`: Ref("city"),
		"a repeat goes from 3 to 2 times":     Repeat(Words("a"), 3, 2),
		"a cost is -1":                        {Cost: -1},
		"unrolls past the limit":              Repeat(Repeat(Sequence(), 1e6, 1e6), 1e6, 1e6),
	} {
		if _, err := Compile(rooted(root)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func steps(t *testing.T, p *Parser, s string) int {
	t.Helper()
	c := chart{Parser: p}
	if found, err := c.derive(text.Words(s), 1); len(found) != 1 {
		t.Fatalf("no parse of %q: %v", s, err)
	}
	return c.steps
}

func TestStepsIgnoreRulesThatCannotMatch(t *testing.T) {
	for name, shape := range map[string]func(own *Node) *Node{
		"own first word":   func(own *Node) *Node { return Sequence(own, Words("the light")) },
		"shared beginning": func(own *Node) *Node { return Sequence(Words("turn on the"), own) },
		"after a slot":     func(own *Node) *Node { return Sequence(Words("turn"), Concept(Tag{Label: "S"}, Ref("state")), own) },
		"own option":       func(own *Node) *Node { return Sequence(Repeat(own, 0, 1), Choice(Words("turn"), own), own) },
		"own loop":         func(own *Node) *Node { return Sequence(Repeat(own, 0, Unbounded), own) },
	} {
		count := func(rules int) int {
			g := &Grammar{Root: "root", Rules: map[string]*Node{"state": Choice(Words("on"), Words("off"))}}
			pieces := []*Node{Sequence(Words("turn"), Ref("state"), Words("the light"))}
			for i := range rules {
				rule := fmt.Sprint(i)
				g.Rules[rule], pieces = Concept(Tag{Intent: rule}, shape(Words(rule))), append(pieces, Ref(rule))
			}
			g.Rules["root"] = Robust(pieces...)
			return steps(t, compile(t, g), "please turn on the light")
		}
		if few, many := count(100), count(3000); few != many {
			t.Errorf("%s: %d steps with 100 other rules, %d with 3,000", name, few, many)
		}
	}
}

func TestStepsAreLinearInLength(t *testing.T) {
	p := compile(t, Induce(&nlu.Dataset{Utterances: []nlu.Utterance{
		nlu.Example("", "play song(let it be) by artist(the beatles)"), nlu.Example("", "play song(help)"),
	}}))
	count := func(copies int) int { return steps(t, p, strings.Repeat("play let it go by the who ", copies)) }
	if first, second := count(20)-count(10), count(210)-count(200); first != second {
		t.Errorf("ten more phrases take %d steps after 10, and %d after 200", first, second)
	}
}

func TestAmbiguityPastTheLimitIsRefused(t *testing.T) {
	p := compile(t, rooted(Choice(Words("a"), Sequence(Ref("root"), Ref("root")))))
	if _, err := p.Parse(strings.Repeat("a ", 1000), 1); err == nil || !strings.Contains(err.Error(), "limit of 4000000 steps; split the text") {
		t.Errorf("got %v", err)
	}
}

func randomNode(t *rapid.T, depth int) *Node {
	kinds := []Kind{KindWords, KindWords, KindRef, KindSequence, KindChoice, KindRepeat, KindConcept}
	if depth == 0 {
		kinds = kinds[:3]
	}
	child := func() *Node { return randomNode(t, depth-1) }
	switch rapid.SampledFrom(kinds).Draw(t, "kind") {
	case KindRef:
		return Ref(rapid.SampledFrom([]string{"root", "other"}).Draw(t, "rule"))
	case KindSequence:
		return Sequence(child(), child())
	case KindChoice:
		return Choice(child(), child().Costing(1), child().Costing(2))
	case KindRepeat:
		return Repeat(child(), rapid.IntRange(0, 1).Draw(t, "min"), rapid.SampledFrom([]int{1, 2, Unbounded}).Draw(t, "max"))
	case KindConcept:
		return Concept(Tag{Label: "X"}, child())
	}
	return Words(rapid.SampledFrom([]string{"a", "b", "a b", ""}).Draw(t, "words"))
}

const impossible = 1e9

// cheapest is the plain version of the parser: the least cost of n over words, given that of each
// rule over each run of words.
func cheapest(n *Node, words []string, known map[string]float64) float64 {
	best := float64(impossible)
	split := func(first, rest *Node, from int) {
		for i := from; i <= len(words); i++ {
			best = min(best, cheapest(first, words[:i], known)+cheapest(rest, words[i:], known))
		}
	}
	switch n.Kind {
	case KindWords:
		if n.Text == strings.Join(words, " ") {
			best = 0
		}
	case KindRef:
		best += known[fmt.Sprint(n.Text, words)]
	case KindSequence:
		split(n.Children[0], n.Children[1], 0)
	case KindRepeat:
		if n.Min == 0 && len(words) == 0 {
			best = 0
		} else if n.Max != 0 {
			split(n.Children[0], Repeat(n.Children[0], 0, max(n.Max-1, Unbounded)), 1-n.Min)
		}
	default:
		for _, child := range n.Children {
			best = min(best, cheapest(child, words, known))
		}
	}
	return best + n.Cost
}

func TestParserFindsTheCheapestParse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := &Grammar{Root: "root", Rules: map[string]*Node{"root": randomNode(t, 3), "other": randomNode(t, 2)}}
		p := compile(t, g)
		texts := strings.Split(",a,b,a a,a b,b a,b b,a a a,a a b,a b a,a b b,b a a,b a b,b b a,b b b", ",")
		known := map[string]float64{} // costs less impossible, so that a missing one is impossible
		for _, s := range texts {
			words := strings.Fields(s)
			for range 3 {
				for name, body := range g.Rules {
					known[fmt.Sprint(name, words)] = min(cheapest(body, words, known)-impossible, 0)
				}
			}
			want := known[fmt.Sprint("root", words)] + impossible
			found, err := p.Derive(s, 3)
			if err != nil || (len(found) == 0) != (want == impossible) || len(found) > 0 && int(found[0].Cost) != int(want) {
				t.Fatalf("%q: got %v, %v; want cost %v", s, found, err, want)
			}
		}
	})
}
