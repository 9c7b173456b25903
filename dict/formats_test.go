package dict

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"calque/internal/files"
)

const (
	teiSample = `<TEI><teiHeader/><text><body><entry><form><orth>key</orth><pron>ki</pron><form type="infl"><orth>keys</orth></form></form>
<sense><cit type="trans"><quote>clé</quote></cit><cit type="trans"><quote> touche
</quote></cit><cit type="example"><quote>my key</quote><cit type="trans"><quote>ma clé</quote></cit></cit></sense></entry>
<entry><form><orth>door</orth></form><trans><tr>porte</tr></trans></entry></body></text></TEI>`
	tbxSample = `<martif><text><body><termEntry><langSet xml:lang="de"><tig><term>Konto</term></tig></langSet>
<langSet xml:lang="FR"><tig><term>account</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
<tig><term>livret</term></tig><ntig><termGrp><term>compte</term><termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termGrp></ntig></langSet>
<langSet xml:lang="en-GB"><tig><term>bank <hi>account</hi></term></tig></langSet></termEntry></body></text></martif>`
	// The articles start at 0, 16 and 67.
	dictdArticles = "00-database-url\nkey /ki/ <n>\n1. clé <fem>, clef\nopens\n2. touche  \ndoor\n[arch.] porte\nan opening\n"
	dictdIndex    = "00databaseurl\tA\tQ\nkey\tQ\tz\ndoor\tBD\te\n"
)

func readAmong(t *testing.T, name string, contents ...string) string {
	t.Helper()
	folder := t.TempDir()
	for n := 0; n < len(contents); n += 2 {
		if err := os.WriteFile(filepath.Join(folder, contents[n]), []byte(contents[n+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	entries, err := ReadBetween(filepath.Join(folder, name), "en", "fr")
	if err != nil {
		return strings.TrimPrefix(err.Error(), folder+string(filepath.Separator))
	}
	var pairs []string
	for _, e := range entries {
		pairs = append(pairs, e.Source+"="+e.Target)
	}
	return strings.Join(pairs, " ")
}

func TestOtherFormats(t *testing.T) {
	newTBX := strings.NewReplacer("martif", "tbx", "termEntry", "conceptEntry", "langSet", "langSec", "ntig", "termSec", "tig", "termSec").Replace(tbxSample)
	for _, c := range []struct{ name, content, want string }{
		{"en-fr.txt", "key clé\nkey touche\n", "key=clé key=touche"},
		{"eng-fra.tei", teiSample, "key=clé key=touche door=porte"},
		{"words.xml", teiSample, "key=clé key=touche door=porte"},
		{"fra-eng.tei", teiSample, "clé=key touche=key porte=door"},
		{"eng-deu.tei", teiSample, "eng-deu.tei: by its name it goes from en to de, not from en to fr; check --from and --to, or rename the file"},
		{"a.tei", "<html/>", "a.tei:1: not TEI: the outer element is <html>; download the dictionary again"},
		{"terms.tbx", tbxSample, "bank account=compte bank account=livret"},
		{"terms.xml", newTBX, "bank account=compte bank account=livret"},
		{"a.tbx", strings.Replace(tbxSample, "FR", "es", 1), "a.tbx: there is no column for fr, only for de, es, en-GB; add one, or check the languages that you asked for"},
		{"a.tbx", tbxSample[:200], "a.tbx:2: not well-formed XML: unexpected EOF; export the termbase again as TBX"},
	} {
		if got := readAmong(t, c.name, c.name, c.content); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestDictd(t *testing.T) {
	for _, name := range []string{"d.index", "d.dict"} {
		if got, want := readAmong(t, name, "d.index", dictdIndex, "d.dict", dictdArticles), "key=clé key=clef key=touche door=porte"; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if got := readAmong(t, "d.index", "d.index", dictdIndex, "d.dict", dictdArticles[:70]); !strings.HasPrefix(got, "d.index:3: the line does not point to an article") {
		t.Errorf("cut short: %s", got)
	}
}

func FuzzOtherFormats(f *testing.F) {
	for _, seed := range []string{teiSample, tbxSample, dictdArticles} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		entries, _ := reader{path: "f.xml", from: "en", to: "fr"}.parseXML(content)
		headwords, translations := parseArticle(content)
		for _, e := range appendPairs(entries, headwords, translations, files.Place{}) {
			if e.Source == "" || e.Target == "" {
				t.Errorf("blank entry %+v", e)
			}
		}
	})
}
