package srgs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	abnfHead = "#ABNF 1.0;\nlanguage en; root $main;\n" // the rules start on line 3
	xmlHead  = `<grammar xmlns="` + namespace + `" version="1.0" xml:lang="en" root="main">` + "\n"
)

func xmlRule(content string) string {
	return xmlHead + `<rule id="main">` + content + "</rule></grammar>"
}

func parse(t testing.TB, source string) *Document {
	t.Helper()
	d, err := Parse("g", []byte(source))
	if err == nil {
		err = d.link(true)
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// rulesOf returns the rules in ABNF, on one line.
func rulesOf(t testing.TB, d *Document) string {
	t.Helper()
	content, err := (&Document{Rules: d.Rules}).writeABNF()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(strings.TrimPrefix(string(content), "#ABNF 1.0 UTF-8;")), " ")
}

const everything = `#ABNF 1.0 UTF-8;
language en-US;
mode voice;
root $main;
tag-format <semantics/1.0>;
base <./>;
lexicon <words.pls>~<application/pls+xml>;
meta "note" is 'a "b" & <c>';
http-equiv "Expires" is "0";
{var n = 1 < 2};

/** @example one two */
public $main = /2/ one [two | $NULL] {!{ out = {} }!}
  | /.5/ "New York"!en-GB (oui | non)!fr
  | $digit<2-5 /0.8/> $GARBAGE "R&D"<1-> ($VOID)!de ();

$digit = (/3/ zero) $main<0>;
`

func TestBothFormsKeepEverything(t *testing.T) {
	got, _ := rewritten(t, rewritten(t, parse(t, everything), true), false).Bytes()
	if string(got) != everything {
		t.Errorf("got\n%s", got)
	}
}

func TestDeclaredEncodings(t *testing.T) {
	for _, source := range []string{
		"#ABNF 1.0 ISO-8859-1;\r\nlanguage fr; $main = caf\xe9;",
		`<?xml version="1.0" encoding="windows-1252"?>` + xmlRule("caf\xe9"),
		`<?xml version="1.0" encoding="utf-16"?>` + xmlRule("ca<!-- saved again as UTF-8 -->fé"),
		"\ufeff" + `<?xml version="1.0" encoding="ISO-8859-1"?>` + xmlRule("café"),
	} {
		if got := rulesOf(t, parse(t, source)); got != "$main = café;" {
			t.Errorf("%q gives %s", source, got)
		}
	}
}

func doubling(rules int) (source string) {
	for i := range rules {
		source += fmt.Sprintf("$r%d = $r%d $r%[2]d; ", i, i+1)
	}
	return source + fmt.Sprintf("$r%d = {x}; $main = $r0;", rules)
}

var damaged = []struct{ source, want string }{
	{"", "g:1: the SRGS header is missing or wrong; make the first line"},
	{"#ABNF 1.0 KLINGON;\n", "g:1: the encoding KLINGON is unknown; save the file as UTF-8"},
	{"#ABNF 1.0;\n$main = a;", "g:1: the grammar declares no language; add"},
	{abnfHead + "$main = caf\xe9;", "g:3: not valid UTF-8; save"},
	{abnfHead + "$main = a\n$b = c;", "g:4: = stands inside a rule; end the rule before this one"},
	{abnfHead + "$main = (a\n| b;", "g:4: expected ), but found ';'"},
	{abnfHead + "$main = a*;", "g:3: expected a word, but found '*'; write a repeat as <0->"},
	{abnfHead + "$main = a {x;\n\n", "g:3: { is never closed; add }"},
	{abnfHead + "$main = a |;", "g:3: a rule or an alternative is empty"},
	{abnfHead + "$main = /-1/ a | b;", `g:3: the weight "-1" is not a plain positive number`},
	{abnfHead + "$main = a<0-1 /1.5/>;", `g:3: "1.5" is not a probability`},
	{abnfHead + "$main = a<3-2>;", "g:3: the repeat 3-2 counts backwards"},
	{abnfHead + "$main = a;\n$main = b;", "g:4: rule main is already defined on line 3; rename"},
	{abnfHead + "$main =\n$b;", "g:4: rule b is used but not defined; define it"},
	{abnfHead + "$main = a<99999999999999999999>;", "is past the limit of 1000; lower it"},
	{abnfHead + "$main = " + strings.Repeat("(", 1e5), "g:3: items nest deeper than the limit of 100"},
	{abnfHead + "$main = a" + strings.Repeat("<1>", 1e5), "g:3: items nest deeper than the limit of 100"},
	{abnfHead + "$main = ((a<0-1000>)<0-1000>)<0-1000>;", "g:3: the grammar unrolls past the limit of 4000000 items"},
	{abnfHead + doubling(80), "g:3: the shortest phrase here is past the limit of 10000 items"},
	{xmlRule("<item>a\n"), "g:3: the XML is damaged: element <item> closed by </rule>"},
	{xmlHead + `<rule id="main">a`, "g:2: the XML is damaged: unexpected EOF"},
	{xmlRule("a\n\"b"), "g:3: a double quote is never closed"},
	{xmlRule("<one-of>\na</one-of>"), `g:3: the text "a" is out of place`},
	{xmlRule("<itme/>"), "g:2: <itme> cannot stand here; move it"},
	{xmlRule("<ruleref/>"), "g:2: <ruleref> names no one rule"},
	{xmlRule(strings.Repeat("<item>", 1e5)), "g:2: items nest deeper than the limit of 100"},
	{`<!DOCTYPE grammar [<!ENTITY x SYSTEM "other.txt">]>` + xmlRule("&x;"), "g:2: the XML is damaged: invalid character entity &x;; write & as &amp;"},
	{"<grammar/>", "g:1: <grammar> is not an SRGS grammar; put everything in one <grammar xmlns="},
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %s", err, want)
	}
}

func TestDamagedFiles(t *testing.T) {
	for _, c := range damaged {
		d, err := Parse("g", []byte(c.source))
		if err == nil {
			err = d.link(false)
		}
		wantError(t, err, c.want)
	}
	_, err := Parse("g", make([]byte, MaxBytes+1))
	wantError(t, err, "g: larger than the limit of 64 MB")
}

func TestReferencesStayInTheFolder(t *testing.T) {
	outer := t.TempDir()
	write := func(name, rules string) string {
		path := filepath.Join(outer, name)
		os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(abnfHead+rules), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	outside := write("outside.gram", "$main = a;")
	write("app/beside.gram", "$main = a | $<main.gram>; $hidden = b;")
	write("app/sub/inner.gram", "$main = $<../beside.gram>;")
	cases := map[string]string{
		"../outside.gram":                   "main.gram:3: ../outside.gram lies outside the grammar's folder",
		"%2e%2e/outside.gram":               "lies outside the grammar's folder",
		filepath.ToSlash(outside):           "is not a relative file",
		"file:" + filepath.ToSlash(outside): "Calque never fetches a URI",
		"builtin:grammar/digits":            "Calque never fetches a URI",
		"sub":                               "there is no grammar file",
		"beside.gram#hidden":                "is a private rule; make it public",
	}
	if os.Symlink(outside, filepath.Join(outer, "app", "link.gram")) == nil {
		cases["link.gram"] = "lies outside the grammar's folder"
	}
	for uri, want := range cases {
		_, err := Load(write("app/main.gram", "$main = $<"+uri+">;"))
		wantError(t, err, want)
	}
	if d, err := Load(write("app/main.gram", "$main = $<sub/inner.gram>;")); err != nil || logicalParse(d, "a") == "REJECT" {
		t.Errorf("references inside the folder fail: %v", err)
	}
}

// fuzz checks that whatever is read can be used, and is written in a form that reads back the same.
func fuzz(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		d, err := Parse(filepath.Join("absent", "g"), []byte(source))
		if err != nil || d.link(false) != nil {
			return
		}
		if _, err := d.Bytes(); err != nil {
			return
		}
		once := rewritten(t, d, d.IsXML)
		first, _ := once.Bytes()
		if second, _ := rewritten(t, once, d.IsXML).Bytes(); string(first) != string(second) {
			t.Errorf("wrote\n%s\nand then\n%s", first, second)
		}
		if p, err := NewParser(d); err == nil {
			parses, _ := p.Parse("one two", 2)
			for _, u := range parses {
				if err := u.Check(); err != nil {
					t.Error(err)
				}
			}
		}
		if _, err := newPlan(d); err == nil {
			ported, _ := fakePort(t, d, strings.ToUpper)
			rewritten(t, ported, true)
		}
	})
}

func FuzzABNF(f *testing.F) {
	fuzz(f, everything, abnfHead+`$main = $n {out.a=rules.n+1; B='x'} [$n {out.c.d=rules.latest()}]; $n = one {out=1} | two;`)
}

func FuzzXML(f *testing.F) {
	fuzz(f, string(parse(f, everything).writeXML()), xmlRule(`one <item repeat="0-1">two<tag>out.a="b"</tag></item>`))
}
