// Tables for the small formats, which are alike enough to share them.

package format

import (
	"fmt"
	"strings"
	"testing"

	"calque/nlu"
	"calque/nlu/format/adapter"
)

// describe reads a file, and gives its format and each example's line, intent and notation.
func describe(name, content string) string {
	doc, err := Open(adapter.NewFile(name, []byte(content)), "")
	if err != nil {
		return err.Error()
	}
	data, err := doc.Dataset("")
	if err != nil {
		return err.Error()
	}
	description := doc.Format.Name
	for _, u := range data.Utterances {
		description += fmt.Sprintf(" | %d %s %s", u.Place.Line, u.Intent, u)
	}
	return description
}

func TestReading(t *testing.T) {
	for _, c := range [][3]string{
		{"a", "\ufeff" + `{"text": "🎉 to Paris", "spans": [{"start": 5, "end": 10.0, "label": "city"}]}` + "\r\n\r\n" + `{"text": "hi", "intent": "greet"}`, "jsonl | 1  🎉 to city(Paris) | 3 greet hi"},
		{"a.txt", "-DOCSTART- -X- O\n\nU.N. NNP I-ORG\nAnn NNP I-PER\nLee NNP I-PER\nBo NNP B-PER\n", "conll | 3  ORG(U.N.) PER(Ann Lee) PER(Bo)"},
		{"a", "# text: l'an 2000!\n# intent: x\n1\tl'\tx\tO\n2\tan\tx\tB-date\n3\t2000\tx\tE-date\n4\t!\tx\tO\n\n#\tO\n5\tS-n\n", "conll | 1 x l'date(an 2000)! | 8  # n(5)"},
		{"a", `{"locale": "ja-JP", "intent": "x", "utt": "明日の天気", "annot_utt": "[date : 明日] の天気"}`, "massive | 1 x date(明日)の天気"},
		{"a", `{"locale": "en-US", "utt": "a", "annot_utt": "a"}` + "\n" + `{"locale": "fr-FR", "utt": "b", "annot_utt": "b"}`, "massive | 1  a"},
		{"a", "[IN:GO to [SL:TO [IN:FIND [SL:WHO Ann ] 's ] ] ]", `top | 1 GO to TO("IN:FIND"(WHO(Ann) 's))`},
		{"a.tsv", "Rome?\tRome ?\t[IN:GO [SL:TO Rome ] ? ]", "top | 1 GO TO(Rome)?"},
		{"a.tsv", "domain\tutterance\tsemantic_parse\nmap\tgo!\t[IN:GO go ! ]", "top | 2 GO go!"},
		{"a", "fly\tfrom ORIGIN(CITY(Boston))\n\nhello", "notation | 1 fly from ORIGIN(CITY(Boston)) | 3  hello"},
		{"a", "greet\thello\nfly\tto city(Rome)", "notation | 1 greet hello | 2 fly to city(Rome)"},
		{"a.csv", "\ufeffsep=;\r\nOur examples;\r\n;\r\n Intent ;Utterance\r\ngreet;\"hi; you\"\r\n;\r\nsum;'=1+1\r\n", "csv | 5 greet hi; you | 7 sum =1+1"},
		{"a", "intent, text\ngreet, \"hi, you\"", "csv | 2 greet hi, you"},
		{"a", "text\tlabel\tannotated\nto Rome\tfly\tto city(Rome)\n'tis (so)\tyes\n", `csv | 2 fly to city(Rome) | 3 yes 'tis \(so\)`},
	} {
		if got := describe(c[0], c[1]); got != c[2] {
			t.Errorf("%q gives %s, want %s", c[1], got, c[2])
		}
	}
}

func TestReadingErrors(t *testing.T) {
	const good = `{"text": "ok"}` + "\n"
	for _, c := range [][3]string{
		{"a", good + `{"text": "hi", "spans": [{"start": 0, "end": 3, "label": "x"}]}`, `a:2: span x of "hi" reaches past the text; correct its start and end`},
		{"a", `{"text": "abc", "spans": [{"start": 0, "end": 2, "label": "x"}, {"start": 1, "end": 3, "label": "y"}]}`, `a:1: span y of "abc" crosses span x`},
		{"a", good + `{"text": "hi`, "a:2: not valid JSON"},
		{"a", good + `{"txt": "hi"}`, `a:2: the row has no "text"; add it`},
		{"a", good + `[1]`, "a:2: the row is not an object"},
		{"a", `{"text": "a", "spans": [{"start": "0", "end": 1}]}`, `a:1: "start" is "0"; make it a whole number`},
		{"a", good + "{\"text\": \"caf\xe9\"}", "a:2: not valid UTF-8; save the file as UTF-8"},
		{"a.conll", "to\tO\nRome\tcity", `a.conll:2: the line "Rome\tcity" has no tag; end it with O, B-label or I-label`},
		{"a", `{"utt": "a", "annot_utt": "a"}` + "\n{}", `a:2: the row has no "utt"`},
		{"a", "[IN:GO [SL:TO Rome ]", "a:1: IN:GO is never closed"},
		{"a", "[IN:GO go ] ]", `a:1: "]" follows the end of the tree`},
		{"a", "[IN:GO [SL:TO ] ]", "a:1: TO has no words"},
		{"a", "go to Rome\t[IN:GO [SL:TO Rome ] ]", "a:1: the tree does not have the words of its sentence"},
		{"a", "[IN:GO " + strings.Repeat("[SL:A ", 100), "a:1: spans nest deeper than the limit of 32"},
		{"a.txt", "hi\nto CITY(Rome", "a.txt:2: CITY( is never closed"},
		{"a.csv", "hi,greet", "a.csv: no column is headed text or utterance; put a row"},
		{"a.csv", "text,intent\nhi, you,greet", "a.csv:2: the row has more cells than the header"},
		{"a.csv", "text,intent\n\"hi,greet\nyo,greet", "a.csv:2: extraneous or missing"},
		{"a.csv", "text,annotated\nto Rome,to city(Paris)", `a.csv:2: the text is "to Rome", but the annotated text is "to Paris"`},
		{"a.csv", "text,confidence\nhi,high", `a.csv:2: the confidence is "high"`},
		{"a", `{"text": "a", "spans": [{"start": null, "end": 1}]}`, `a:1: a span of "a" lacks "start" or "end"`},
		{"a.txt", "greet\thi\tnote", "a.txt:1: the line has quoted cells or a third column"},
		{"a.txt", "hi\rbye\r", "a.txt: its lines end in a bare CR; save it with LF or CRLF"},
		{"a.txt", "h\x00i\x00", "a.txt: holds NUL bytes; save it as text in UTF-8"},
		{"a.pdf", "%PDF-1.7", "a.pdf: not in a known format; Calque reads"},
		{"a.yml", " \n", "a.yml: is empty"},
	} {
		if got := describe(c[0], c[1]); !strings.HasPrefix(got, c[2]) {
			t.Errorf("%.80q gives %s, want %s", c[1], got, c[2])
		}
	}
}

func loneText(t *testing.T, doc *Document) string {
	name, _ := doc.tree.Lone()
	return contents(t, doc)[name]
}

func TestWriting(t *testing.T) {
	u := nlu.Example("light", `de l'room=hall(entrée)!`)
	u.ID = "7"
	for name, want := range map[string]string{
		"jsonl":    `{"id":"7","text":"de l'entrée!","intent":"light","spans":[{"start":5,"end":11,"label":"room","value":"hall"}]}` + "\n",
		"conll":    "# id = 7\n# text = de l'entrée!\n# intent = light\nde\tO\nl\tO\n'\tO\nentrée\tB-room\n!\tO\n\n",
		"massive":  `{"id":"7","locale":"fr","intent":"light","utt":"de l'entrée!","annot_utt":"de l'[room : entrée]!"}` + "\n",
		"top":      "de l'entrée!\tde l ' entrée !\t[IN:light de l ' [SL:room entrée ] ! ]\n",
		"notation": "light\tde l'room=hall(entrée)!\n",
		"csv":      "\ufeffid,intent,text,annotated\r\n7,light,de l'entrée!,de l'room=hall(entrée)!\r\n",
	} {
		doc, _, err := Create(must(Named(name))(t), &nlu.Dataset{Lang: "fr", Utterances: []nlu.Utterance{u}})
		if got := loneText(t, must(doc, err)(t)); got != want {
			t.Errorf("%s gives %q, want %q", name, got, want)
		}
	}
}

func TestNoCellRunsAsAFormula(t *testing.T) {
	for typed, cell := range map[string]string{
		"=1+1": "'=1+1", "+33 1": "'+33 1", "-": "'-", "@home": "'@home", " =1": "' =1", "＝1": "'＝1",
		"'=1": "''=1", "'tis": "'tis", "\t1": "\"'\t1\"", "a;=1": `"a;=1"`,
	} {
		doc, _, err := Create(must(Named("csv"))(t), &nlu.Dataset{Utterances: []nlu.Utterance{{ID: "1", Text: typed}}})
		if got := loneText(t, must(doc, err)(t)); !strings.HasSuffix(got, "\n1,,"+cell+"\r\n") {
			t.Errorf("%q is written as %q", typed, got)
		}
		if back := must(doc.Dataset(""))(t).Utterances[0].Text; back != typed {
			t.Errorf("%q comes back as %q", typed, back)
		}
	}
}

func TestPortKeepsWhatItDoesNotUnderstand(t *testing.T) {
	for _, c := range [][2]string{
		{`{"id": 1, "text": "a", "by": {"x": [1]}}`, `{"id":"1-fr","text":"b","intent":"","spans":[],"source":"1","by":{"x":[1]}}` + "\n"},
		{"Id;Utterance;Note;Intent\n1;a;old;x\n", "\ufeffId;Utterance;Note;Intent;source\r\n1-fr;b;old;x;1\r\n"},
		{"# id = 1\n# dialect = V\na\tO\n", "# id = 1-fr\n# source = 1\n# text = b\n# dialect = V\nb\tO\n\n"},
		{"domain\tutterance\tsemantic_parse\nmap\ta\t[IN:X a ]\n", "domain\tutterance\tsemantic_parse\nmap\tb\t[IN:X b ]\n"},
		{
			`{"id": "1", "locale": "en-US", "partition": "dev", "intent": 3, "utt": "a", "annot_utt": "a"}` + "\n" + `{"locale": "fr-FR", "utt": "ours"}`,
			`{"locale": "fr-FR", "utt": "ours"}` + "\n" + `{"id":"1-fr","locale":"fr-FR","intent":3,"utt":"b","annot_utt":"b","source":"1","partition":"dev"}` + "\n",
		},
	} {
		doc := must(Open(adapter.NewFile("a", []byte(c[0])), ""))(t)
		ported, losses, err := doc.Port("en", fakePort(must(doc.Dataset("en"))(t), "fr", 1))
		if got := loneText(t, must(ported, err)(t)); got != c[1] || len(losses) > 0 {
			t.Errorf("%q is ported as %q, losing %v; want %q", c[0], got, losses, c[1])
		}
	}
}

func TestIDsAreUniqueAndStable(t *testing.T) {
	ids := func(name, content string) (ids []string) {
		for _, u := range must(must(Open(adapter.NewFile(name, []byte(content)), ""))(t).Dataset(""))(t).Utterances {
			ids = append(ids, u.ID)
		}
		return ids
	}
	if got := fmt.Sprint(ids("a.csv", "id,text\n7,a\n7~2,b\n7,c")); got != "[7 7~2 7~3]" {
		t.Error(got)
	}
	if before, after := ids("a.txt", "b"), ids("a.txt", "a\nb\nb"); after[1] != before[0] || after[2] != before[0]+"~2" {
		t.Errorf("%v became %v", before, after)
	}
}

func TestLanguage(t *testing.T) {
	doc := &Document{languages: []string{"en-US", "en-GB", "fr"}}
	for lang, want := range map[string]string{"en": "en-US", "en-gb": "en-GB", "en-AU": "", "fr-CA": "fr", "de": "", "": ""} {
		if got, _ := doc.Language(lang); got != want {
			t.Errorf("%q stands for %q, want %q", lang, got, want)
		}
	}
}
