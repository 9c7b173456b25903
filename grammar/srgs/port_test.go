package srgs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/internal/testenv"
	"calque/nlu"
	"calque/nlu/format/adapter"
)

// fakePort ports a grammar with a function from an example's notation, or a form, to its
// translations, which are parted by ¦.
func fakePort(t testing.TB, d *Document, translate func(string) string) (*Document, []adapter.Loss) {
	t.Helper()
	p, err := newPlan(d)
	if err != nil {
		t.Fatal(err)
	}
	ported := &nlu.Dataset{Lang: "fr"}
	for i := range p.dataset.Utterances {
		source := &p.dataset.Utterances[i]
		source.ID = strconv.Itoa(i)
		for translation := range strings.SplitSeq(translate(source.String()), "¦") {
			if u, err := nlu.ParseNotation(translation); err == nil && translation != "" {
				u.Source = source.ID
				ported.Utterances = append(ported.Utterances, u)
			}
		}
	}
	for _, list := range p.dataset.Lists {
		list.Entries = slices.Clone(list.Entries)
		for i, entry := range list.Entries {
			list.Entries[i].Forms = strings.Split(translate(strings.Join(entry.Forms, "¦")), "¦")
		}
		ported.Lists = append(ported.Lists, list)
	}
	return p.port(p.dataset, ported)
}

func TestPort(t *testing.T) {
	for _, c := range []struct {
		name, rules  string
		replacements []string
		want, losses string
	}{{
		"variants are factored, and words that were the result are kept as it",
		`public $main = [please] go to $city {out.to=rules.city}; $city = London | Rome {out="ROM"};`,
		[]string{"please go to", "merci d'aller à", "go to city:to=London(London)", "aller à city:to=London(Londres)¦partir à city:to=London(Londres) !", "=London", "=London", "London", "Londres"},
		`public $main = (merci "d'aller" | aller | partir) à $city {out.to=rules.city}; $city = Londres {out="London"} | Rome {out="ROM"};`, "",
	}, {
		"the word before a slot suits each of its values",
		`$main = from $city {out.from=rules.city}; $city = Orly {out=1} | Nice {out=2};`,
		[]string{"from city", "vol d'city"},
		`$main = vol ("d'" | de) $city {out.from=rules.city}; $city = Orly {out=1} | Nice {out=2};`, "",
	}, {
		"tags move with their slots",
		`$main = $size {out.s=rules.latest()} $kind {out.k=rules.latest()} {out.intent="buy"}; $size = big {out="L"}; $kind = tea {out="T"};`,
		[]string{"size:s=L(big) kind:k=T(tea)", "kind:k(thé) size:s(grand)", "big", "grande", "tea", "thé"},
		`$main = $kind {out.k=rules.latest()} $size {out.s=rules.latest()} {out.intent="buy"}; $size = (grande | grand) {out="L"}; $kind = thé {out="T"};`, "",
	}, {
		"an order that changes the result is refused",
		`$main = $a {out=rules.latest()} and $b {out+=rules.latest()}; $a = x {out=1}; $b = y {out=2};`,
		[]string{"a=1(x) and b=2(y)", "b(y) et a(x)"},
		`$main = $a {out=rules.latest()} and!en $b {out+=rules.latest()}; $a = x {out=1}; $b = y {out=2};`, orderReason + sourceReason,
	}, {
		"scripts, loops, weights, languages and special rules stay",
		`$main = $GARBAGE dial $d<2-4 /0.5/> {out=f(rules.d)} (ciao)!it $<builtin:digits>; $d = /2/ one {out=1} | two {out=2};`,
		[]string{"dial", "compose", "one", "un", "two", "deux"},
		`$main = $GARBAGE compose $d<2-4 /0.5/> {out=f(rules.d)} ciao!it $<builtin:digits>; $d = /2/ un {out=1} | deux {out=2};`, "",
	}, {
		"two values never share their words",
		`$main = my (loan {out.a="L"} | credit {out.a="C"});`,
		[]string{"my", "mon", "loan", "crédit", "credit", "crédit"},
		`$main = mon (crédit {out.a="L"} | credit!en {out.a="C"});`, "a form is dropped because " + ambiguousReason + sourceReason,
	}, {
		"a lost slot leaves the example out",
		`$main = (call | ring) $who {out.who=rules.who}; $who = Ann {A};`,
		[]string{"call", "appelle", "ring who=A(Ann)", "sonne"},
		`$main = appelle $who {out.who=rules.who}; $who = Ann {A};`, slotsReason,
	}, {
		"a literal grammar gets literals",
		`$main = yes | yeah {yes} | no;`,
		[]string{"yes", "oui", "yeah", "ouais", "no", "non"},
		`$main = (oui | ouais) {yes} | non {no};`, "",
	}} {
		ported, losses := fakePort(t, parse(t, abnfHead+c.rules), strings.NewReplacer(c.replacements...).Replace)
		reasons := ""
		for _, loss := range losses {
			reasons += loss.Reason
		}
		if got := rulesOf(t, ported); got != c.want || reasons != c.losses || ported.Lang != "fr" || ported.Root != "main" {
			t.Errorf("%s:\n got %s\nwant %s\nlosses: %v", c.name, got, c.want, losses)
		}
	}
}

func phrasesOf(t testing.TB, d *Document) (phrases []string) {
	t.Helper()
	p := parserOf(t, d)
	utterances, err := p.grammar.Expand(p.grammar.Root, MaxPhrases)
	if err != nil {
		t.Fatal(err)
	}
	for _, u := range utterances {
		phrases = append(phrases, u.Text)
	}
	slices.Sort(phrases)
	return slices.Compact(phrases)
}

func TestAPortThatChangesNoWordKeepsPhrasesAndResults(t *testing.T) {
	bank, err := os.ReadFile(filepath.Join(testenv.Root(), "examples", "bank.grxml"))
	if err != nil {
		t.Fatal(err)
	}
	wide := abnfHead + `$main = (a | b | c) [d | e | f] (g | h | i) [j | k] (l | m) {out.intent="x"};`
	for _, source := range []string{string(bank), abnfHead + thesis, wide} {
		d := parse(t, source)
		ported, losses := fakePort(t, d, func(s string) string { return s })
		ported = rewritten(t, ported, true)
		phrases := phrasesOf(t, d)
		if got := phrasesOf(t, ported); !slices.Equal(got, phrases) || len(losses) > 0 {
			t.Errorf("%d phrases became %d, with the losses %v", len(phrases), len(got), losses)
		}
		before, after := parserOf(t, d), parserOf(t, ported)
		for _, phrase := range phrases {
			if got, want := best(t, after, phrase), best(t, before, phrase); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}

func TestFactoringKeepsExactlyThePhrases(t *testing.T) {
	phrase := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 4)
	rapid.Check(t, func(r *rapid.T) {
		var rows [][]*Expansion
		var want []string
		for _, words := range rapid.SliceOfN(phrase, 1, 12).Draw(r, "phrases") {
			want = append(want, strings.Join(words, " "))
			rows = append(rows, tokens(want[len(want)-1]))
		}
		slices.Sort(want)
		d := &Document{Lang: "en", Root: "main", Rules: []*Rule{{Name: "main", Body: factor(rows)}}}
		if got := phrasesOf(t, rewritten(t, d, false)); !slices.Equal(got, slices.Compact(want)) {
			r.Fatalf("%s gives %q", rulesOf(t, d), got)
		}
	})
}

func TestExpansionHasALimit(t *testing.T) {
	rules := "$main = a;"
	for i := range MaxPhrases/maxProduct + 1 {
		rules += fmt.Sprintf("$r%d = [a] [b] [c] [d] [e] [f];", i)
	}
	_, err := newPlan(parse(t, abnfHead+rules))
	wantError(t, err, "g:3: the rules expand past the limit of 100000 phrases; split the grammar")
}
