package dict

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/internal/testenv"
	"calque/text"
)

// show writes entries as "source=target", with a weight other than 1 after a star, or the error.
func show(entries []Entry, err error) string {
	if err != nil {
		return err.Error()
	}
	shown := make([]string, len(entries))
	for n, e := range entries {
		if shown[n] = e.Source + "=" + e.Target; e.Weight != 1 {
			shown[n] += fmt.Sprint("*", e.Weight)
		}
	}
	return strings.Join(shown, " | ")
}

func TestSpreadsheetsGiveTheCleanFilesEntries(t *testing.T) {
	const want = "cat=chat*0.5 | well, then=eh bien"
	for name, content := range map[string]string{
		"clean":           "cat\tchat\t0.5\nwell, then\teh bien\n",
		"BOM and CRLF":    "\ufeffcat\tchat\t0.5\r\nwell, then\teh bien\r\n",
		"CR":              "cat\tchat\t0.5\rwell, then\teh bien",
		"semicolons":      "cat;chat;0,5\nwell, then;eh bien;\n",
		"commas":          "cat, chat, 0.5\n\"well, then\",eh bien,\n",
		"quoted":          "\"cat\"\t\"chat\"\t\"0.5\"\n\"well,\nthen\"\t\" eh  bien\"\n",
		"sep line":        "sep=;\ncat;chat;0.5\nwell, then;eh bien\n",
		"roles":           "Source term;Target term;Weight\ncat;chat;0,5\nwell, then;eh bien\n",
		"moved columns":   "id\tscore\tTranslation\tWord\tnote\n1\t0.5\tchat\tcat\tpet\n2\t\teh bien\twell, then\n",
		"title":           "Pets, March;;\n;;\ncat;chat;0,5\n;;\nwell, then;eh bien;\n;;\n",
		"title, header":   "Pets\nExported\t2024\n\nEnglish\tFrançais\tweight\ncat\tchat\t0.5\nwell, then\teh bien\n",
		"margin, comment": "\tcat\tchat\t0.5\n# more\n\twell, then\teh bien\n",
	} {
		path := filepath.Join(t.TempDir(), "d.txt")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := show(ReadBetween(path, "", "")); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestDictionaries(t *testing.T) {
	for _, c := range [][2]string{
		{"english\tanglais\nsource\tsource\nword\tmot\n", "english=anglais | source=source | word=mot"},
		{"cat\tKatze\nit\tes\nno\tde\n", "cat=Katze | it=es | no=de"},
		{"to\tde\nfrom\tde\n", "to=de | from=de"},
		{"\"\t«\n5\" disk\tdisque\n", `"=« | 5" disk=disque`},
		{"\"a\tb\nc\td\"\n", `"a=b | c=d"`},
		{"#\tdièse\n", "#=dièse"},
		{"", "d: no entries; " + rowForm},
		{"cat chat\ndog\n", `d:1: "cat chat" has no translation; write each row as a term, a tab and its translation`},
		{"cat\tchat\n\ndog\n", `d:3: "dog" has no translation; ` + rowForm},
		{"cat\tchat\n\tchien\n", "d:2: the row has no term in column 1; fill it in, or delete the row"},
		{"\tchat\t0.5\n", "d:1: the row has no term in column 1;"},
		{"cat\tchat\tmatou\n", `d:1: the weight "matou" is not a number; give each translation its own row`},
		{"cat\tchat\tNaN\n", `d:1: the weight "NaN" is not a number;`},
		{"cat\tchat\t1,234\n", `d:1: the comma in the weight "1,234" could mark thousands or decimals;`},
		{"cat,chat\n\"dog,chien\nhen,poule\n", "d:2: a quotation mark is out of place or not closed;"},
		{"c\x00a\x00t\x00", "d: not a text file;"},
	} {
		entries, err := reader{path: "d"}.parse(c[0])
		if got := show(entries, err); got != c[1] && (err == nil || !strings.HasPrefix(got, c[1])) {
			t.Errorf("%q: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestGlossaries(t *testing.T) {
	const several = "Our terms\nde,EN,note,fr-FR,fr_CA\nE-Mail,email,,mail,courriel\n,Acme,brand\nKonto,account\n"
	for _, c := range []struct{ content, from, to, want string }{
		{"Acme\naccount\tcompte\nZip\t\n", "en", "fr", "Acme=Acme | account=compte | Zip=Zip"},
		{"Acme\nSmith, Jones & Co\nZip\n", "en", "fr", "Acme=Acme | Smith, Jones & Co=Smith, Jones & Co | Zip=Zip"},
		{"", "en", "fr", ""},
		{"```tsv\nAcme\naccount\tcompte\n```\n", "en", "fr", "Acme=Acme | account=compte"},
		{"~~~\naccount,compte\n~~~\n", "en", "fr", "account=compte"},
		{"en,fr,note\ncat,chat,a\tb\ndog,chien\n", "en", "fr", "cat=chat | dog=chien"},
		{several, "en", "fr-CA", "email=courriel | Acme=Acme"},
		{several, "en-GB", "de", "email=E-Mail | Acme=Acme | account=Konto"},
		{"French (fr-CA)\tTerm (en)\ncourriel\temail\n", "en", "fr", "email=courriel"},
		{"term\tde\tfr\nemail\tE-Mail\tmail\n", "en", "fr", "email=mail"},
		{"en\tyo\nwater\tomi\n", "en", "yo", "water=omi"},
		{several, "en", "es", "g:2: there is no column for es, only for de, en, fr-FR, fr-CA; add one, or check the languages that you asked for"},
		{several, "en", "fr", `g:2: the columns "fr-FR" and "fr_CA" could both be fr; head each with a full tag such as fr-CA, and ask for one of them`},
	} {
		if got := show(reader{"g", c.from, c.to, true}.parse(c.content)); got != c.want {
			t.Errorf("%q from %s to %s: got %s, want %s", c.content, c.from, c.to, got, c.want)
		}
	}
}

func TestAnyTermsSurviveASpreadsheet(t *testing.T) {
	term := rapid.StringMatching(`[xyzé",;]{1,4}( [xyz]{1,3})?`)
	rapid.Check(t, func(t *rapid.T) {
		records := rapid.SliceOfN(rapid.SliceOfN(term, 2, 2), 1, 5).Draw(t, "records")
		var content strings.Builder
		writer := csv.NewWriter(&content)
		writer.Comma = rapid.SampledFrom([]rune("\t;,")).Draw(t, "separator")
		if err := writer.WriteAll(append([][]string{{"source", "target"}}, records...)); err != nil {
			t.Fatal(err)
		}
		entries, err := reader{path: "d.csv"}.parse(content.String())
		if !slices.EqualFunc(entries, records, func(e Entry, r []string) bool { return e.Source == r[0] && e.Target == r[1] }) {
			t.Fatalf("%q gave %s", content.String(), show(entries, err))
		}
	})
}

func vocabulary(s string) Vocabulary {
	words := map[string]bool{}
	for _, word := range text.Words(s) {
		words[word.Norm] = true
	}
	return func(word string) bool { return words[word] }
}

func TestCheckDirection(t *testing.T) {
	english, french := vocabulary("the black cat and the dog chat by mail"), vocabulary("le chat noir et le chien")
	for _, c := range []struct {
		content  string
		target   Vocabulary
		reversed bool
	}{
		{"Dog\tchien\nblack cat\tchat noir\n", french, false},
		{"chien\tDog\nchat noir\tblack cat\n", nil, true},
		{"chien\thound\nnoir\tdark\n", french, true},
		{"chien\thound\nnoir\tdark\n", nil, false},
		{"email\tmail\n", nil, false},
	} {
		entries, _ := reader{path: "d"}.parse(c.content)
		err := CheckDirection(entries, english, c.target)
		if (err != nil) != c.reversed || err != nil && !strings.HasPrefix(err.Error(), "d: the columns are the wrong way round: 2 entries") {
			t.Errorf("%q: got %v", c.content, err)
		}
	}
}

func TestRealDictionariesDirection(t *testing.T) {
	english := vocabulary("please set an alarm for seven in the morning and tell me what the weather is like today")
	for name, reversed := range map[string]bool{"freedict.en-fr": false, "freedict.fr-en": true} {
		entries, err := ReadBetween(testenv.Shared(t, "data/dict/"+name+".tsv.gz"), "", "")
		if err != nil {
			t.Fatal(err)
		}
		if err := CheckDirection(entries, english, nil); (err != nil) != reversed {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Title\nen;fr;de;weight\n\"a\";b;;0,5\nc\n", true)
	f.Add("term\tfr (fr-CA)\n\ta\tb\t1\n", false)
	f.Fuzz(func(t *testing.T, content string, glossary bool) {
		for _, r := range []reader{{path: "d"}, {"d", "en", "fr", glossary}} {
			entries, err := r.parse(content)
			if err != nil && !strings.HasPrefix(err.Error(), "d:") {
				t.Errorf("the error names no file: %v", err)
			}
			for _, e := range entries {
				if e.Source == "" || e.Target == "" || e.Place.Line < 1 || strings.ContainsAny(e.Source+e.Target, "\t\n") {
					t.Errorf("bad entry %+v", e)
				}
			}
		}
	})
}
