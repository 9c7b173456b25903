// These tests hold each assistant platform to its own rules, on small exports written out in full.

package format

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
)

// export is files by name, with ' for " and ` for '. One file is a lone file.
type export map[string]string

var requote = strings.NewReplacer("'", `"`, "`", "'")

func (e export) tree() *adapter.Tree {
	tree := &adapter.Tree{}
	for name, content := range e {
		if len(e) == 1 {
			return adapter.NewFile(name, []byte(requote.Replace(content)))
		}
		tree.Put(name, []byte(requote.Replace(content)))
	}
	return tree
}

const lexLocale = "B/BotLocales/en_US/"

var platformExports = map[string]export{
	"alexa": {"en-US.json": `{'interactionModel':{'languageModel':{'invocationName':'trip','intents':[
		{'name':'Go','own':1.50,'samples':['go from {a} to {b}','find {q}'],'slots':[{'name':'a','type':'Room','samples':['in {a}']},
			{'name':'b','type':'Room'},{'name':'q','type':'AMAZON.SearchQuery'}]},{'name':'Stay','samples':['stay']}],
		'types':[{'name':'Room','values':[{'id':'H','name':{'value':'hall'}},{'name':{'value':'kitchen'}}]}]},
		'prompts':[{'id':'p','variations':[{'type':'SSML','value':'<speak>to {b}?</speak>'}]}]}}`},
	"lex": {
		lexLocale + "BotLocale.json":                `{'name':'English (US)','identifier':'en_US','voiceSettings':{'voiceId':'Ivy'}}`,
		lexLocale + "Intents/Go/Intent.json":        `{'name':'Go','identifier':'AAAAAAAAAA','sampleUtterances':[{'utterance':'go to {a}'}]}`,
		lexLocale + "Intents/Go/Slots/a/Slot.json":  `{'name':'a','slotTypeName':'Room','valueElicitationSetting':{'x':{'plainTextMessage':{'value':'where?'}}}}`,
		lexLocale + "SlotTypes/Room/SlotType.json":  `{'name':'Room','slotTypeValues':[{'sampleValue':{'value':'hall'}}]}`,
		"B/BotLocales/it_IT/Intents/Go/Intent.json": `{'name':'Go','identifier':'BBBBBBBBBB','sampleUtterances':[{'utterance':'vai'}]}`,
	},
	"dialogflow-es": {
		"agent.json": `{'language':'en','supportedLanguages':['it']}`,
		"intents/Go.json": `{'name':'Go','responses':[{'parameters':[{'name':'a','dataType':'@Room','prompts':[{'lang':'en','value':'where?'}]}],
			'messages':[{'lang':'en','speech':['to $a']},{'lang':'it','speech':'a $a'},{'lang':'en','payload':{'text':'raw'}}]}]}`,
		"intents/Go_usersays_en.json": `[{'data':[{'text':'🎉 to'},{'text':' lobby','alias':'a','meta':'@Room'},{'text':' now','meta':'@sys.ignore'}]},
			{'isTemplate':true,'data':[{'text':'go to @Room:a.'}]}]`,
		"intents/Go_usersays_it.json":   `[{'data':[{'text':'vai'}]}]`,
		"entities/Room.json":            `{'name':'Room'}`,
		"entities/Room_entries_en.json": `[{'value':'hall','synonyms':['hall','lobby']}]`,
	},
	"dialogflow-cx": {
		"agent.json":                         `{'defaultLanguageCode':'en'}`,
		"intents/Go/Go.json":                 `{'displayName':'Go','parameters':[{'id':'a','entityType':'@Room'}]}`,
		"intents/Go/trainingPhrases/en.json": `{'trainingPhrases':[{'parts':[{'text':'to '},{'text':'hall','parameterId':'a'}]}]}`,
		"entityTypes/Room/Room.json":         `{'displayName':'Room','kind':'KIND_LIST'}`,
		"entityTypes/Room/entities/en.json":  `{'entities':[{'value':'hall','synonyms':['hall'],'languageCode':'en'}]}`,
		"flows/F/F.json":                     `{'entryFulfillment':{'messages':[{'text':{'text':['where?']},'languageCode':'en'}]}}`,
	},
	"clu": {"p.json": `{'projectFileVersion':'1','metadata':{'language':'en-us'},'assets':{'intents':[{'category':'Go'}],
		'entities':[{'category':'a','list':{'sublists':[{'listKey':'hall','synonyms':[{'language':'en-us','values':['lobby']}]}]},
			'regex':{'expressions':[{'language':'en-us','regexPattern':'R[0-9]'}]}}],
		'utterances':[{'text':'🎉 lobby','intent':'Go','dataset':'Test','entities':[{'category':'a','offset':3,'length':5}]}]}}`},
	"luis": {"a.json": `{'luis_schema_version':'6.0.0','culture':'en-us','intents':[{'name':'Go'}],
		'entities':[{'name':'trip','children':[{'name':'a','instanceOf':'Room'}]}],'phraselists':[{'name':'Room','words':'x,y'}],
		'closedLists':[{'name':'Room','roles':['to'],'subLists':[{'canonicalForm':'hall','list':['lobby']}]}],
		'utterances':[{'text':'🎉 lobby','intent':'Go','entities':[{'entity':'a','startPos':3,'endPos':7},{'entity':'trip','startPos':3,'endPos':7}]}],
		'patterns':[{'pattern':'^(go|walk) [up] to {Room:to}[?]','intent':'Go'}]}`},
	"snips": {"d.json": `{'language':'en','entities':{'Room':{'use_synonyms':false,'data':[{'value':'hall','synonyms':[]}]}},
		'intents':{'Go':{'utterances':[{'data':[{'text':'to '},{'text':'hall','entity':'Room','slot_name':'a'}]}]}}}`},
}

func TestPlatformsAreRead(t *testing.T) {
	for name, want := range map[string]string{
		"alexa":         "go from a(hall) to b(kitchen)|find q(pizza)|in a(hall)|stay|<speak>to {b}?</speak>",
		"lex":           "go to a(hall)|where?",
		"dialogflow-es": "🎉 to a=hall(lobby) now|go to a(hall).|where?|to $a",
		"dialogflow-cx": "to a(hall)|where?",
		"clu":           "🎉 a=hall(lobby)",
		"luis":          "🎉 trip(a=hall(lobby))|go up to Room:to(hall)|go to Room:to(hall)|walk up to Room:to(hall)|walk to Room:to(hall)",
		"snips":         "to a(hall)",
	} {
		doc := must(Open(platformExports[name].tree(), ""))(t)
		data := must(doc.Dataset("en"))(t)
		var got []string
		for _, u := range data.Utterances {
			got = append(got, u.String())
		}
		for _, prompt := range data.Prompts {
			got = append(got, prompt.Text)
		}
		if doc.Format.Name != name || strings.Join(got, "|") != want {
			t.Errorf("%s is read as %s: %q, want %q", name, doc.Format.Name, got, want)
		}
	}
}

// portRows ports an export with each prompt in capitals, and rows of the form "2 notation", whose
// number is that of the source example. It returns the files on one line, then the losses.
func portRows(t *testing.T, name, lang string, rows []string) string {
	doc := must(Open(platformExports[name].tree(), name))(t)
	source := must(doc.Dataset("en"))(t)
	ported := &nlu.Dataset{Lang: lang, Lists: source.Lists}
	for _, prompt := range source.Prompts {
		ported.Prompts = append(ported.Prompts, nlu.Prompt{ID: prompt.ID, Text: strings.Replace(prompt.Text, "where", "WHERE", 1)})
	}
	for _, row := range rows {
		origin := source.Utterances[row[0]-'1']
		u := nlu.Example(origin.Intent, row[2:])
		u.Source, u.Pattern = origin.ID, origin.Pattern
		ported.Utterances = append(ported.Utterances, u)
	}
	result, losses, err := doc.Port(source.Lang, ported)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, file := range result.tree.Names() {
		fmt.Fprintf(&out, "%s %s\n", file, must(jsontree.Read(result.tree, file))(t).Raw())
	}
	return out.String() + fmt.Sprint(losses)
}

func TestPlatformPorts(t *testing.T) {
	many := []string{}
	for i := range 1501 {
		many = append(many, fmt.Sprint("1 va ", i))
	}
	for _, c := range []struct {
		format, lang string
		rows, want   []string
	}{
		{"alexa", "fr", []string{"1 🎉 Va, d’a(entrée) à l'b(office) ?"}, []string{"fr-FR.json", "['Va de {a} au {b}','Va de {a} à la {b}']", "'own':1.50", "invocation name is kept"}},
		{"alexa", "fr", []string{"1 Qu’est-ce - la n. b. a. de a(x)'s fin."}, []string{"['Qu`est-ce la n. b. a. de {a} fin']"}},
		{"alexa", "fr", []string{"3 dans a=hall(entrée)"}, []string{"'samples':['dans {a}']", "{'id':'H','name':{'value':'hall','synonyms':['entrée']}}", "keeps the source`s"}},
		{"alexa", "ja", []string{"1 a(東京)からb(大阪)まで"}, []string{"ja-JP.json", "['{a} から {b} まで']"}},
		{"alexa", "fr", []string{"1 salle 2", "1 cinq €", "2 q(x) ?", "2 q(x) de a(y)", "1 a(x) et a(y)", "1 z(x)"}, []string{"it has digits", "a sign such as", "needs a carrier phrase", "cannot share a sample", "one slot twice", "its intent lacks"}},
		{"alexa", "fr", []string{"1 va", "1 reste", "1 Va !", "4 reste"}, []string{"'samples':['va']", "'samples':['reste']", "another intent has the same", "it repeats"}},
		{"lex", "fr", []string{"1 va 2 fois à a=hall(entrée)?"}, []string{"'va 2 fois à {a} ?'", "'French (France)','identifier':'fr_FR','voiceSettings':{'voiceId':'Lea'", "WHERE?", "'hall'},'synonyms':[{'value':'entrée'}]"}},
		{"lex", "it", []string{"1 vai all'a(ingresso)"}, []string{"'BBBBBBBBBB','sampleUtterances':[{'utterance':'vai'},{'utterance':'vai al {a}'},{'utterance':'vai alla {a}'}]", "it_IT/Intents/Go/Slots/a/Slot.json"}},
		{"lex", "fr", append(many, "1 "+strings.Repeat("a", 501)), []string{"'va 1499'}]", "limit of 1500 samples", "limit of 500 characters"}},
		{"dialogflow-es", "fr-FR", []string{"1 à l'a=hall(entrée)", "2 va à l'a(entrée)"}, []string{"['it','fr-fr']", "'à l`','userDefined':false},{'text':'entrée','alias':'a','meta':'@Room'", "'va à l`@Room:a'", "['hall','lobby','entrée']", "{'lang':'fr-fr','value':'WHERE?'}", "{'lang':'fr-fr','payload':{'text':'raw'}}"}},
		{"dialogflow-es", "it", []string{"1 vai", "1 corri"}, []string{"['it']", "[{'data':[{'text':'vai'}]},{'id':", "'raw'}}]", "it repeats"}},
		{"dialogflow-cx", "de-DE", []string{"1 zum a=hall(Flur)"}, []string{"'supportedLanguageCodes':['de']", "KIND_MAP", "['hall','Flur'],'languageCode':'de'", "['WHERE?']},'languageCode':'de'"}},
		{"clu", "fr", []string{"1 🎉 l'a=hall(entrée)"}, []string{"'offset':5,'length':6}],'dataset':'Test'", "{'language':'fr','values':['lobby','entrée']}", "{'language':'fr','regexPattern':'R[0-9]'}", "'multilingual':true"}},
		{"luis", "fr", []string{"1 🎉 l'trip(a=hall(entrée))", "2 va à Room:to(x) ?"}, []string{"'fr-fr'", "[{'entity':'trip','startPos':5,'endPos':10},{'entity':'a',", "'^va à {Room:to}[?]'", "['lobby','entrée']"}},
		{"luis", "fr", []string{"2 sors de l'Room:to(entrée)"}, []string{"'^sors (de l`|du |de la ){Room:to}'"}},
		{"snips", "pt-BR", []string{"1 ao a=hall(átrio)"}, []string{"'pt_br'", "'use_synonyms':true", "['átrio']"}},
	} {
		got := portRows(t, c.format, c.lang, c.rows)
		for _, want := range c.want {
			if !strings.Contains(got, requote.Replace(want)) {
				t.Errorf("the %s port to %s lacks %s:\n%.3000s", c.format, c.lang, want, got)
			}
		}
	}
}

func TestDamagedPlatformExports(t *testing.T) {
	for _, c := range [][4]string{ // format, old, new, message
		{"alexa", "find {q}", "find {z}", `en-US.json:2: the sample "find {z}" uses {z}, which is not a slot of Go`},
		{"alexa", "find {q}", "find {q", `en-US.json:2: the sample "find {q" has an unmatched brace`},
		{"alexa", "['stay']", "['stay',]", "en-US.json:3: not valid JSON"},
		{"lex", "'go to {a}'", "7", `Intent.json:1: "utterance" is a number`},
		{"dialogflow-es", "true,'data'", "true,'date'", `Go_usersays_en.json:2: "data" is missing`},
		{"dialogflow-cx", "['hall']", "[null]", `en.json:1: an item of "synonyms" is null`},
		{"clu", "'length':5", "'length':6", `p.json:4: span a of "🎉 lobby" reaches past the text`},
		{"clu", "'offset':3", "'offset':1", "cuts a character in two"},
		{"luis", "[up]", "[up", "a.json:5: the pattern"},
		{"luis", "[up]", strings.Repeat("(a|b)", 10), "more wordings than the limit of 1000"},
		{"luis", "'entity':'a'", "'entity':'b'", `a.json:4: there is no entity "b"`},
		{"clu", "'offset':3", "'offset':2.5", `p.json:4: "offset" is 2.5, which is not an offset`},
		{"snips", ",'slot_name':'a'", "", `d.json:2: "slot_name" is missing`},
	} {
		damaged := export{}
		for name, content := range platformExports[c[0]] {
			damaged[name] = strings.Replace(content, c[1], c[2], 1)
		}
		doc, err := Open(damaged.tree(), c[0])
		if err == nil {
			_, err = doc.Dataset("")
		}
		if err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%s with %s: got %v, want %s", c[0], c[2], err, c[3])
		}
	}
}

// FuzzPlatforms replaces one file of an export. What is then read must be portable and read back.
func FuzzPlatforms(f *testing.F) {
	for name, files := range platformExports {
		for i, file := range slices.Sorted(maps.Keys(files)) {
			f.Add(name, uint8(i), files[file])
		}
	}
	f.Fuzz(func(t *testing.T, name string, index uint8, content string) {
		files := maps.Clone(platformExports[name])
		if files == nil {
			return
		}
		files[slices.Sorted(maps.Keys(files))[int(index)%len(files)]] = content
		doc, err := Open(files.tree(), name)
		if err != nil {
			return
		}
		source, err := doc.Dataset("")
		if err != nil {
			return
		}
		if result, _, err := doc.Port(source.Lang, fakePort(source, "it", 1)); err == nil {
			must(result.Dataset(""))(t)
		}
	})
}
