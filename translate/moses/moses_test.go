package moses

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"calque/text"
	"calque/translate"
)

const (
	input = "turn on the hall light\ndon &apos;t call me !\n\n"
	list  = `0 ||| allume la lumière de l&apos; entrée ||| LM0= -21.5 TM0= -1 -2 ||| -3.5 ||| 0-1=0 2=1 4=2 3=3-5 ||| 0-0 1-0 2-1 4-2 3-5 
0 ||| allume la lumière de l&apos; entrée ||| LM0= -21.5 TM0= -1 -3 ||| -3.9 ||| 0-4=0-5 ||| 0-0 
0 ||| allume |0-1| le|DET hall |2-3| lumière |4-4| ||| LM0= -30 TM0= -1 -2 ||| -6.5 ||| 0-1=0 2-3=1-2 4=3 ||| 0-0 2-1 3-2 4-3 
1 ||| ne m&apos; appelle pas ! ||| -9 -1 ||| -102 ||| 1-0 3-1 2-2 1-3 4-4
2 |||  ||| 0 ||| 0 ||| 
`
)

func open(input, list string) (*Translator, error) {
	return parse("in.txt", []byte(input), "out.nbest", strings.NewReader(list), "fr")
}

// describe writes each candidate's words, each with the source words that it comes from.
func describe(t *Translator, request translate.Request) string {
	answers, _ := translate.All(context.Background(), t, []translate.Request{request}, nil)
	sources := text.Tokenize(request.Text)
	var b strings.Builder
	for _, c := range answers[0] {
		fmt.Fprintf(&b, "[%s %.2f]", c.Text, c.Score())
		for i, share := range c.Attention {
			if target := text.Tokenize(c.Text)[i/len(sources)]; share > 0 && target.Kind != text.Punct {
				fmt.Fprintf(&b, " %s<%s", target.Norm, sources[i%len(sources)].Norm)
			}
		}
	}
	return b.String()
}

func TestAnswers(t *testing.T) {
	translator, err := open(input, list)
	if err != nil {
		t.Fatal(err)
	}
	for want, request := range map[string]translate.Request{
		"[allume la lumière de l'entrée -0.30][allume le hall lumière -0.80]":                          {Text: "turn on the hall light", NBest: 5},
		"[allume le hall lumière -0.80]":                                                               {Text: "turn on the hall light", Required: []string{"Hall"}},
		"[allume la lumière de l'entrée -0.30] allume<turn allume<on la<the lumière<light entrée<hall": {Text: "Turn on, the hall light.", Attention: true},
		"[ne m'appelle pas ! -0.30] ne<t m<me appelle<call pas<t":                                      {Text: "Don’t call me!", Attention: true},
		"": {Text: "a new\nsentence"},
	} {
		if got := describe(translator, request); got != want {
			t.Errorf("%q gives %s, want %s", request.Text, got, want)
		}
	}
	if got := translator.Missing(); !slices.Equal(got, []string{"a new sentence"}) {
		t.Errorf("missing: %q", got)
	}
	plain, err := open(input, "0 ||| allume ||| 0 ||| -1 ||| 0-4=0\n")
	if err != nil || plain.Abilities().Attention || plain.ID() == translator.ID() {
		t.Errorf("a list with no links: %+v, %v", plain, err)
	}
}

func TestDetokenize(t *testing.T) {
	for tokens, want := range map[string]string{
		"it &apos;s a well @-@ known ( old ) &quot; trick &quot; , no ?": `it's a well-known (old) "trick", no?`,
		"東京 から 5 km &#124; R &amp; D":                                    "東京から 5 km | R & D",
	} {
		if got, _ := detokenize(tokensOf(tokens), "en"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][3]string{
		{input, "allume la lumière", "out.nbest:1: the line is not: number"},
		{input, "\n3 ||| a ||| 0 ||| 0", `out.nbest:2: there is no sentence "3": the input has 3`},
		{input, "0 ||| a ||| 0 ||| nan", `the total "nan" is not a number`},
		{input, "0 ||| a ||| 0 ||| 0 ||| 5-0", "the link 5-0 does not fit 5 source and 1 target tokens"},
		{list, input, "in.txt:1: this is an n-best list"},
	} {
		if _, err := open(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v, want %s", c[1], err, c[2])
		}
	}
}

func FuzzList(f *testing.F) {
	f.Add(input, list)
	f.Fuzz(func(t *testing.T, input, list string) {
		if translator, err := open(input, list); err == nil {
			for line := range strings.Lines(input) {
				describe(translator, translate.Request{Text: strings.Join(tokensOf(line), " "), NBest: 3, Attention: true})
			}
		}
	})
}
