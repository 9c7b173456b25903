package rasa_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"calque/internal/testenv"
	"calque/nlu"
	"calque/nlu/format"
	"calque/nlu/format/adapter"
	"calque/nlu/format/rasa"
)

const everything = `version: "3.1"
# Travel
nlu:
- intent: fly   # the main one
  metadata: &mood {sentiment: neutral, n: 1}
  examples: |
    - to [Boston](city)
    # a note
    - to [NYC](city:New York) 🎉

    - drop me
- intent: faq/hours
  examples:
  - text: |
      when do you open
    metadata:
      checked: true
  # between
  - text: drop me too
  - text: 'at [9]{"entity": "hour", "value": 9}'
    metadata: *mood
- intent: "yes"
  examples: "- ok\n- sure"
- intent: gone
  examples: |
    - drop it
- synonym: New York
  examples: |
    - the big apple
- lookup: city
  examples: |
    - Boston
    - London
- regex: code
  examples: |
    - \d{5}
responses:
  utter_faq/hours:
  - text: From nine,
      every day.  # folded
    buttons: [{title: Thanks, payload: /thank}, {title: More, payload: tell me more}, {title: Stop, payload: stop_now}]
  - text: |-
      Hello {name}
      and welcome
stories:
- story: s
  steps: [{intent: fly}]
`

const everythingPorted = `version: "3.1"
# Travel
nlu:
- intent: fly   # the main one
  metadata: &mood {sentiment: neutral, n: 1}
  examples: |
    - TO [BOSTON]{"entity": "city", "value": "Boston"}
    # a note
    - TO [NYC]{"entity": "city", "value": "New York"} 🎉
- intent: faq/hours
  examples:
  - text: |
      WHEN DO YOU OPEN
    metadata:
      checked: true
  - text: |
      WHEN DO YOU OPEN?
    metadata:
      checked: true
  # between
  - text: "AT [9]{\"entity\": \"hour\", \"value\": 9}"
    metadata: *mood
- intent: "yes"
  examples: "- OK\n- SURE"
- intent: gone
  examples: ""
- synonym: New York
  examples: |
    - NEW YORK
    - THE BIG APPLE
- lookup: city
  examples: |
    - BOSTON
    - LONDON
- regex: code
  examples: |
    - \d{5}
responses:
  utter_faq/hours:
  - text: "FROM NINE, EVERY DAY."  # folded
    buttons: [{title: THANKS, payload: /thank}, {title: MORE, payload: TELL ME MORE}, {title: STOP, payload: stop_now}]
  - text: |-
      HELLO {NAME}
      AND WELCOME
stories:
- story: s
  steps: [{intent: fly}]
`

// awkward are examples that a careless writer would garble, as intent and notation.
var awkward = [][2]string{
	{"light", `allume la lumière de l'room(entrée)`},
	{"light", `room(Schlafzimmer)lampe`},
	{"book", `🎉 book city(Paris)`},
	{"book", `from(東京)からto(大阪)まで`},
	{"book", `from city:origin#1(Boston) to city:destination="New York"(NYC)`},
	{"book", `to place(city(Rome))`},
	{"yes", `a="no"(nope)`}, {"no", `a=on(lit)`}, {"on", `a=null(none)`}, {"null", `a=007(Bond)`}, {"007", `yes`},
	{"text", `[urgent] call name(Bob)`},
	{"text", `see [this]\(link\) and [that]{x} or [a][b]`},
	{"text", `a [ b name(Bob)\(junior\)`},
	{"text", `note: {x} # not a comment`},
	{"text", `- starts with a dash`},
	{"text", `"a:b"="x}y]"(odd)`},
	{"text", `${HOME} is C:\\users`},
	{"lines", "two\nlines"},
}

func open(t testing.TB, content string) *format.Document {
	t.Helper()
	doc, err := format.Open(adapter.NewFile("nlu.yml", []byte(content)), "rasa")
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func dataset(t testing.TB, doc *format.Document) *nlu.Dataset {
	t.Helper()
	data, err := doc.Dataset("en")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func written(t testing.TB, doc *format.Document) string {
	t.Helper()
	var b strings.Builder
	if err := (&format.Output{Stdout: &b}).WriteDocument(doc); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func created(t testing.TB, examples ...[2]string) (string, []format.Loss) {
	t.Helper()
	data := &nlu.Dataset{}
	for _, e := range examples {
		data.Utterances = append(data.Utterances, nlu.Example(e[0], e[1]))
	}
	doc, losses, err := format.Create(rasa.Format, data)
	if err != nil {
		t.Fatal(err)
	}
	return written(t, doc), losses
}

// shout ports to upper case. It drops the examples that ask for it, and doubles questions.
func shout(data *nlu.Dataset) *nlu.Dataset {
	upper := func(s string) string {
		return strings.Map(func(r rune) rune {
			if 'a' <= r && r <= 'z' {
				return r - 'a' + 'A'
			}
			return r
		}, s)
	}
	source := data.Utterances
	data.Lang, data.Utterances = "fr", nil
	for _, u := range source {
		if strings.HasPrefix(u.Text, "drop") {
			continue
		}
		for s := range nlu.Walk(u.Spans) {
			if s.Value == "" {
				s.Value = u.Verbatim(*s)
			}
		}
		u.Source, u.Text = u.ID, upper(u.Text)
		data.Utterances = append(data.Utterances, u)
		if strings.HasPrefix(u.Text, "WHEN") {
			u.Text += "?"
			data.Utterances = append(data.Utterances, u)
		}
	}
	for _, list := range data.Lists {
		for _, entry := range list.Entries {
			for i, form := range entry.Forms {
				entry.Forms[i] = upper(form)
			}
		}
	}
	for i := range data.Prompts {
		data.Prompts[i].Text = upper(data.Prompts[i].Text)
	}
	return data
}

func shouted(t testing.TB, doc *format.Document) *format.Document {
	t.Helper()
	ported, _, err := doc.Port("en", shout(dataset(t, doc)))
	if err != nil {
		t.Fatal(err)
	}
	return ported
}

func block(example string) string { return "nlu:\n- intent: i\n  examples: |\n    - " + example + "\n" }

var syntaxes = [][2]string{
	{`to [Boston](city)`, `to city(Boston)`},
	{`to [NYC](city:New York)`, `to city="New York"(NYC)`},
	{`[LA]{"entity": "city", "role": "to", "group": "1", "value": "x"}`, `city:to#1=x(LA)`},
	{`[iphone][{"entity": "device"}, {"entity": "brand", "value": "apple"}]`, `device(brand=apple(iphone))`},
	{`[two]{"entity": "n", "value": 2}`, `n=2(two)`},
	{`[a] (b) [c]`, `[a] \(b\) [c]`},
	{`[a][b] c`, `a c`},
	{`caf\u00e9 \ud83d\ude00`, `café 😀`},
	{`é \u00e9`, `é \\u00e9`},
	{``, ``},
}

func TestEntitySyntaxes(t *testing.T) {
	for _, c := range syntaxes {
		if u := dataset(t, open(t, block(c[0]))).Utterances[0]; u.String() != c[1] || u.Place.String() != "nlu.yml:4" {
			t.Errorf("%s gives %s at %s, want %s", c[0], u, u.Place, c[1])
		}
	}
}

func TestReadsEveryPart(t *testing.T) {
	data := dataset(t, open(t, everything))
	opening := data.Utterances[3]
	for _, c := range [][2]string{
		{fmt.Sprint(data.Lists), "[{New York [] [{New York [New York the big apple]}] false} {city [city] [{ [Boston]} { [London]}] false}]"},
		{fmt.Sprint(data.Regexes), `[{code [\d{5}]}]`},
		{fmt.Sprint(data.Prompts[:2]), "[{utter_faq/hours[0].text From nine, every day. nlu.yml:39} {utter_faq/hours[0].buttons[0].title Thanks nlu.yml:41}]"},
		{string(data.Utterances[0].Extra["intent_metadata"]), `{"sentiment":"neutral","n":1}`},
		{opening.Intent + " " + string(opening.Extra["metadata"]), `faq/hours {"checked":true}`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestPortChangesOnlyTheWords(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n"} {
		got := written(t, shouted(t, open(t, strings.ReplaceAll(everything, "\n", ending))))
		if got != strings.ReplaceAll(everythingPorted, "\n", ending) {
			t.Errorf("got:\n%s", got)
		}
	}
}

// styles are ways to write YAML whose scalars are hard to find the ends of.
var styles = []string{
	"responses:\n  u: [{image: 🎉é, text: a b}, {text: 'it''s'}]",
	"responses:\n  u:\n  - text: &a !!str hi there # c\n  - text: *a\n  - text: \"a \\\" b\n      c\"\n",
	"responses:\n  u:\n  - text: >- # why\n      a\n      b\n\n      c  \n  # next\n  - text: |+\n      d\n\n  - text: e",
	"responses:\n  u:\n  - text: |2\n        a\n      b\n  - text:\n      c\n",
	"nlu:\n  - intent: i\n    examples: &e | # why\n\n      - a \t\n      -b\n  - intent: j\n    examples: *e\n",
	"nlu:\n- examples: |-\n    - a\u2028    - b\n  intent: i\n- {intent: j, examples: '- c'}",
	"nlu:\n- intent: i\n  examples:\n    -\n      text: a\n    - metadata: {k: v}\n      text: when",
	"nlu:\n- intent: i\n  examples:\n  - metadata:\n      k: v\n# note\n    text: when\n  - text: |\n      a\n      b",
	"---\nnlu:\n- intent: i\n  examples: |\n    # only this stays\n    - drop\n- intent: j\n  examples: |\n    - a\n...\n",
}

func TestPortOfEveryStyle(t *testing.T) {
	summary := func(data *nlu.Dataset) (texts []string) {
		for _, u := range data.Utterances {
			texts = append(texts, u.Intent+" "+u.Text+" "+string(u.Extra["metadata"]))
		}
		for _, prompt := range data.Prompts {
			texts = append(texts, prompt.Text)
		}
		return texts
	}
	for _, content := range styles {
		doc := open(t, content)
		ported := shouted(t, doc)
		if got, want := summary(dataset(t, ported)), summary(shout(dataset(t, doc))); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("got %q, want %q, from:\n%s", got, want, written(t, ported))
		}
	}
}

func TestPortOfFlowStyle(t *testing.T) {
	data := dataset(t, shouted(t, open(t, "nlu: [{intent: i, examples: [{text: when, metadata: {a: 1}}, {text: drop}]}]")))
	if got := fmt.Sprintf("%s %s", data.Utterances, data.Utterances[1].Extra["metadata"]); got != `[WHEN WHEN?] {"a":1}` {
		t.Error(got)
	}
}

func TestAwkwardExamplesSurvive(t *testing.T) {
	for _, e := range awkward {
		content, losses := created(t, e)
		got := dataset(t, open(t, content)).Utterances[0]
		if want := nlu.Example(e[0], e[1]); got.String() != want.String() || got.Intent != want.Intent || len(losses) > 0 {
			t.Errorf("%s comes back as %s %s, losing %v, from:\n%s", e, got.Intent, got, losses, content)
		}
	}
}

func TestLossesAreReported(t *testing.T) {
	for _, c := range [][3]string{
		{"i", `a(x]y)`, "a span holds ]"},
		{"i", `a(x b(y))`, "inner spans are dropped"},
		{"", `hello`, "gets the intent inform"},
		{"i", `account=credit(carte) or item=map(Carte)`, "the same words stand for two values"},
	} {
		if _, losses := created(t, [2]string{c[0], c[1]}); len(losses) != 1 || !strings.Contains(losses[0].Reason, c[2]) {
			t.Errorf("%s loses %v, want %s", c[1], losses, c[2])
		}
	}
}

func TestErrors(t *testing.T) {
	bomb := "a0: &a0 [" + strings.Repeat("x", 1000) + "]\n"
	for i := 1; i < 10; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for _, c := range [][2]string{
		{block(`[a]{entity: b}`), `nlu.yml:4: the annotation {entity: b} is not valid JSON; write it as`},
		{block(`[a]{"role": "b"}`), `nlu.yml:4: a span of "a" has no label`},
		{block("a\n    b"), `nlu.yml:5: Rasa would skip the line "b"; start it with a dash`},
		{"nlu:\n- intent: i\n  examples:\n  - hi", "nlu.yml:4: an example in a list has no text:; put | after examples:"},
		{"nlu:\n- intnet: i\n  examples: x", "nlu.yml:2: these examples belong to nothing"},
		{"nlu:\n- intent:\n  examples: x", "nlu.yml:2: the intent has no name"},
		{block("a") + "  intent: j", "nlu.yml:5: the key intent is repeated"},
		{"nlu:\n  intent: i", "nlu.yml:2: nlu: is not a list"},
		{"nlu:\n- intent: i\n\texamples: x", "not valid YAML (found a tab"},
		{block("a") + "---\n" + block("b"), "nlu.yml:5: a second YAML document starts"},
		{bomb + block("a") + "  metadata: *a9", "nlu.yml:15: the metadata nests deeper than 100, or its aliases expand past"},
		{"nlu: " + strings.Repeat("[", 20_000), "exceeded max depth"},
	} {
		if _, err := open(t, c[0]).Dataset(""); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.80q gives %v, want %s", c[0], err, c[1])
		}
	}
}

func TestProject(t *testing.T) {
	tree := &adapter.Tree{}
	project := map[string][2]string{
		"config.yml":       {"language: en # ours\npipeline:\n", "language: fr # ours\npipeline:\n"},
		"domain.yml":       {"intents: [i]\nresponses:\n  utter_hi:\n  - text: hi\n", "intents: [i]\nresponses:\n  utter_hi:\n  - text: HI\n"},
		"data/nlu/a.yml":   {block("hello"), block("HELLO")},
		"data/stories.yml": {"stories: []\n", "stories: []\n"},
		"tests/nlu.yml":    {block("held out"), block("held out")},
		"actions/run.py":   {"pass\n", "pass\n"},
		"models/1.tar.gz":  {"model", ""},
	}
	for name, content := range project {
		tree.Put(name, []byte(content[0]))
	}
	doc, err := format.Open(tree, "")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := (&format.Output{Path: dir}).WriteDocument(shouted(t, doc)); err != nil {
		t.Fatal(err)
	}
	for name, content := range project {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != content[1] {
			t.Errorf("%s is %q, want %q", name, got, content[1])
		}
	}
}

// readWithRasa prints, for each file on standard input, the examples that Rasa's own reader finds.
const readWithRasa = `
import json, sys
from rasa.shared.nlu.training_data.formats.rasa_yaml import RasaYAMLReader
files = []
for content in json.load(sys.stdin):
    reader = RasaYAMLReader()
    reader.reads(content)
    files.append([
        " | ".join([m.get_full_intent(), m.get("text")] + [
            " ".join(str(e.get(key, "")) for key in ("start", "end", "entity", "role", "group", "value"))
            for e in m.get("entities", [])])
        for m in reader.training_examples])
print(json.dumps(files))
`

func TestRasaReadsTheSame(t *testing.T) {
	python := testenv.RasaPython(t)
	remade, _, err := format.Create(rasa.Format, dataset(t, open(t, everything)))
	if err != nil {
		t.Fatal(err)
	}
	contents := []string{everything, everythingPorted, written(t, remade)}
	for _, c := range syntaxes {
		contents = append(contents, block(c[0]))
	}
	for _, e := range awkward {
		content, _ := created(t, e)
		contents = append(contents, content)
	}
	shared, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/formats/rasa"), "*", "*.yml"))
	for _, path := range shared {
		doc, err := format.Load(path, format.Options{})
		if err != nil {
			t.Fatal(err)
		}
		contents = append(contents, written(t, doc), written(t, shouted(t, doc)))
	}
	input, _ := json.Marshal(contents)
	var stderr strings.Builder
	command := exec.Command(python, "-W", "ignore", "-c", readWithRasa)
	command.Stdin, command.Stderr = strings.NewReader(string(input)), &stderr
	output, err := command.Output()
	var theirs [][]string
	if err != nil || json.Unmarshal(output, &theirs) != nil {
		t.Fatal(err, stderr.String())
	}
	for i, content := range contents {
		var ours []string
		for _, u := range dataset(t, open(t, content)).Utterances {
			line := u.Intent + " | " + u.Text
			for s := range nlu.Walk(u.Spans) {
				if s.Value == "" {
					s.Value = u.Verbatim(*s)
				}
				line += fmt.Sprintf(" | %d %d %s %s %s %s", nlu.CodePoints.FromBytes(u.Text, s.Start), nlu.CodePoints.FromBytes(u.Text, s.End), s.Label, s.Role, s.Group, s.Value)
			}
			ours = append(ours, line)
		}
		if !slices.Equal(ours, theirs[i]) {
			t.Errorf("we read %q, and Rasa %q, from:\n%s", ours, theirs[i], content)
		}
	}
}

// FuzzPort checks that whatever is read can be ported, and that the port then reads as it should.
func FuzzPort(f *testing.F) {
	for _, content := range append(styles, everything) {
		f.Add(content)
	}
	for _, c := range syntaxes {
		f.Add(block(c[0]))
	}
	f.Fuzz(func(t *testing.T, content string) {
		doc, err := format.Open(adapter.NewFile("nlu.yml", []byte(content)), "rasa")
		if err != nil {
			return
		}
		data, err := doc.Dataset("en")
		if err != nil {
			return
		}
		want := shout(data)
		ported, losses, err := doc.Port("en", want)
		if err != nil && strings.Contains(content, "*") {
			return // an alias to something that was dropped
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := dataset(t, ported); len(losses) == 0 && len(got.Utterances) != len(want.Utterances) {
			t.Errorf("the port has %v, want %v", got.Utterances, want.Utterances)
		}
	})
}
