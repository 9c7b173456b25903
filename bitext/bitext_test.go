package bitext

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// show writes pairs as "source=target", then the notes.
func show(b Bitext) string {
	var shown []string
	for _, pair := range b.Pairs {
		shown = append(shown, pair.Source+"="+pair.Target)
	}
	return strings.Join(append(shown, b.Notes...), " | ")
}

func check(t *testing.T, content, from, to, want string) {
	t.Helper()
	b, err := Parse("b", strings.NewReader(content), from, to)
	if got := show(b); err == nil && got != want || err != nil && (want == "" || !strings.HasPrefix(err.Error(), want)) {
		t.Errorf("%q: got %s, %v; want %s", content, got, err, want)
	}
}

func TestLines(t *testing.T) {
	for _, c := range [][2]string{
		{"", ""},
		{"a b\tc\r\n\"d\t e \n", `a b=c | "d=e`},
		{"a ||| b\n ||| c\nd |||\n", "a=b | =c | d="},
		{"a\t\n\n\tb\n", "a= | = | =b"},
		{"a ||| b\tc\nd\te\n", "a ||| b=c | d=e"},
		{"a\tb\nc\n", "a=b | c= | b:2: no separator, so the translation is taken as empty"},
		{"a\tb\t\nc\td\t1\ne\tf\t2\n", "a=b | c=d | e=f | b:2 and 1 more: columns after the second are ignored"},
		{"\"a\"\tb\n", `"a"=b`},
		{"\" a \"\t\" b \"\n", `" a "=" b "`},
		{"\"a\"\t\"b\"\n", "a=b | b:1: the quotation marks that a spreadsheet puts around cells are removed"},
		{"a\tb\n\"\"\"c\"\" d\"\te\n", `a=b | "c" d=e | b:2: the quotation marks that a spreadsheet puts around cells are removed`},
		{"a;b\nc;d\n", "b:1: the line has one column; part each text from its translation with a tab or |||"},
		{"a\tb\rc\td\r", "b:1: lines end in a carriage return alone;"},
		{"a\tb\ncaf\xe9\tc\n", "b:2: not valid UTF-8;"},
		{"a\x00\t\x00b\x00", "b:1: the line holds a zero byte;"},
	} {
		check(t, c[0], "en", "", c[1])
	}
}

// memory returns a TMX file with a unit on each line from the second. A unit is "en:cat|fr:chat".
func memory(units ...string) string {
	content := `<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="1.4"><header/><body>`
	for _, unit := range units {
		content += "\n<tu><note>no</note>"
		for variant := range strings.SplitSeq(unit, "|") {
			tag, segment, _ := strings.Cut(variant, ":")
			content += fmt.Sprintf(`<tuv xml:lang=%q><prop type="x">no</prop><seg>%s</seg></tuv>`, tag, segment)
		}
		content += "</tu>"
	}
	return content + "</body></tmx>"
}

func TestTMX(t *testing.T) {
	several := memory("fr-FR:mail|EN-us:email|fr-CA:courriel|de:E-Mail", "en:cat|fr:chat")
	for _, c := range []struct{ content, from, to, want string }{
		{memory("fr:chat|en:cat"), "en", "", "cat=chat"},
		{memory(), "en", "", ""},
		{several, "en", "fr-CA", "email=courriel | cat=chat"},
		{several, "de", "en", "E-Mail=email | =cat | b:3: the unit lacks text in de or in en"},
		{memory("en-GB:colour|en:color"), "en", "en-GB", "color=colour"},
		{memory(`en:<bpt i="1">&lt;a title="<sub>no</sub>"></bpt>R<ept i="1">&lt;/a></ept>&amp;D<ph>&lt;br></ph><hi>n<it pos="begin">{</it>ow</hi>|fr:<![CDATA[a<b]]>
			<ut>}</ut>&#233;`), "en", "fr", "R&D now=a<b é"},
		{`<tmx version="1.1"><body><tu><tuv lang="EN"><seg>a</seg></tuv><tuv lang="FR"><seg>b</seg></tuv></tu></body></tmx>`, "en", "fr", "a=b"},
		{several, "en", "", "b: the languages are: de, en, en-US, fr, fr-CA, fr-FR; choose the target language with --to"},
		{memory("en:a|fr-FR:b"), "en", "fr-CA", "b: no text in fr-CA; the languages are: en, fr-FR;"},
		{memory("de:a|fr:b"), "en", "fr", "b: no text in en; the languages are: de, fr; choose the source language with --from"},
		{memory(":a"), "en", "fr", "b:2: <tuv> has no xml:lang;"},
		{memory("en:<tu/>"), "en", "fr", "b:2: <tu> is not at its place"},
		{memory("en:" + strings.Repeat("<hi>", 200)), "en", "fr", "b:2: elements are nested deeper than the limit of 100;"},
		{memory("en:caf\xe9"), "en", "fr", "b:2: not well-formed XML: invalid UTF-8; save the file as UTF-8"},
		{strings.TrimSuffix(several, "</tmx>"), "en", "de", "b:3: not well-formed XML: unexpected EOF;"},
		{`<?xml version="1.0"?><xliff/>`, "en", "fr", "b:1: not TMX: the outer element is <xliff>;"},
	} {
		check(t, c.content, c.from, c.to, c.want)
	}
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEntitiesAreNeverExpanded(t *testing.T) {
	for _, definition := range []string{fmt.Sprintf("SYSTEM %q", write(t, "private", "text")), `"text"`} {
		content := strings.Replace(memory("en:&e;|fr:b"), `SYSTEM "tmx14.dtd"`, "[<!ENTITY e "+definition+">]", 1)
		check(t, content, "en", "fr", "b:2: not well-formed XML: invalid character entity &e;; declared entities are never expanded")
	}
}

func TestParallelFiles(t *testing.T) {
	source := write(t, "en", "\ufeffa\tb\r\n\r\nc")
	if b, err := ReadParallel(source, write(t, "fr", "d\ne\n\n")); show(b) != "a\tb=d | =e | c=" {
		t.Errorf("got %s, %v", show(b), err)
	}
	short := write(t, "fr", "d\ne\n")
	if _, err := ReadParallel(source, short); err == nil || !strings.Contains(err.Error(), source+" has 3 and "+short+" has 2") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a\tb\n\nc ||| d\n")
	f.Add(memory("en:a<ph>x</ph><hi>b</hi>|fr:c", "fr-CA:&amp;"))
	f.Fuzz(func(t *testing.T, content string) {
		b, err := Parse("b", strings.NewReader(content), "en", "")
		if err != nil && !strings.HasPrefix(err.Error(), "b:") {
			t.Errorf("the error names no file: %v", err)
		}
		for _, pair := range b.Pairs {
			if pair.Place.Line < 1 || strings.Contains(pair.Source+pair.Target, "\n") {
				t.Errorf("bad pair %+v", pair)
			}
		}
	})
}
