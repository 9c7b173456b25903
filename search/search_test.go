package search

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"calque/dict"
	"calque/documents"
	_ "calque/internal/testenv"
	"calque/search/index"
	"calque/translate/translatetest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write adds documents, each written as "id: text".
func write(t testing.TB, dir, language string, docs ...string) {
	w, err := index.NewWriter(dir, language, false)
	must(t, err)
	defer w.Close()
	for _, d := range docs {
		id, text, _ := strings.Cut(d, ": ")
		must(t, w.Add("", documents.Document{ID: id, Text: text}))
	}
	_, err = w.Commit()
	must(t, err)
}

// resource takes entries written as "word=translation" or "word=translation=weight", parted by commas.
func resource(name, rows string) []Resource {
	var entries []dict.Entry
	for row := range strings.SplitSeq(rows, ", ") {
		cells := strings.Split(row+"=1", "=")
		weight, _ := strconv.ParseFloat(cells[2], 64)
		entries = append(entries, dict.Entry{Source: cells[0], Target: cells[1], Weight: weight})
	}
	return []Resource{NewResource(name, entries)}
}

func searcher(t testing.TB, language string, options Options, docs ...string) *Searcher {
	dir := t.TempDir()
	write(t, dir, language, docs...)
	x, err := index.Open(dir)
	must(t, err)
	s, err := New(x, options)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func ask(t testing.TB, s *Searcher, query string) Results {
	t.Helper()
	results, err := s.Search(t.Context(), query, 10)
	must(t, err)
	return results
}

// best returns the first hit as "id: snippet", with its highlights in brackets, or else the note.
func best(results Results) string {
	if len(results.Hits) == 0 {
		return results.Note
	}
	same := func(s string) string { return s }
	return results.Hits[0].ID + ": " + results.Hits[0].Marked(same, func(s string) string { return "[" + s + "]" })
}

func wantBest(t *testing.T, s *Searcher, cases map[string]string) {
	t.Helper()
	for query, want := range cases {
		if got := best(ask(t, s, query)); got != want {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
}

var help = []string{
	"password: Change your password in the settings.",
	"word: Pass a word to the agent.",
	"card: Order a new credit card.",
	"credit: A card game earns no credit.",
	"child: Accounts for children.",
	"screen: 🎉 The screen\n\n holds   your balance.",
	"mortgage: Mortgage rates in Boston.",
	"verify: Authentication takes a minute.",
}

var french = resource("fr.tsv", "mot de passe=password, mot=word, passe=pass, carte=card, carte=map, crédit=credit, "+
	"enfant=child, écran=screen, tenir=to hold, solde=balance, solde=sale, licorne=unicorn")

func TestIdiomsJoinedWordsAndRepeats(t *testing.T) {
	words := resource("fr.tsv", "partir=leave, à partir de=from, système de fichiers=file system, solde=balance")
	s := searcher(t, "en", Options{From: "fr", Dictionaries: words}, "leave: Leave now.", "disk: Check a filesystem.", "money: Your balance.")
	wantBest(t, s, map[string]string{"système de fichiers": "disk: Check a [filesystem]."})
	weight := func(query string, word int) float64 { return ask(t, s, query).Words[word].Weight }
	if alone, inIdiom, elided := weight("partir", 0), weight("à partir de zéro", 0), weight("à partir d'un", 0); inIdiom >= alone/2 || elided != inIdiom {
		t.Errorf("partir weighs %v alone, %v in an idiom, and %v if that is elided", alone, inIdiom, elided)
	}
	if first, second := weight("solde, solde", 0), weight("solde, solde", 1); second >= first {
		t.Errorf("a word weighs %v, and %v when it is repeated", first, second)
	}
}

func TestFrenchQueries(t *testing.T) {
	s := searcher(t, "en", Options{From: "fr", Dictionaries: french, Lexicons: resource("mined.tsv", "hypothèque=mortgage=0.6")}, help...)
	wantBest(t, s, map[string]string{
		"mes mots de passe":      "password: Change your [password] in the settings.",
		"carte de crédit":        "card: Order a new [credit] [card].",
		"enfants":                "child: Accounts for [children].",
		"L’E\u0301CRAN tient":    "screen: 🎉 The [screen] [holds] your balance.",
		"ecran":                  "screen: 🎉 The [screen] holds your balance.",
		"hypothèques à Boston":   "mortgage: [Mortgage] rates in [Boston].",
		"authentification":       "verify: [Authentication] takes a minute.",
		`-solde* AND id:"(x]^2~`: "screen: 🎉 The screen holds your [balance].",
		" ?! ":                   "the query is empty",
		"de la":                  "the query has only words too common to search for",
		"licorne zzz":            "no word of the query has a translation that a document holds",
	})
	results := ask(t, s, "solde licorne")
	want := []Translation{{"balance", []string{"balanc"}, 1, 1, []string{"fr.tsv"}}}
	if !reflect.DeepEqual(results.Words[0].Translations, want) || !slices.Equal(results.Unknown, []string{"licorne"}) {
		t.Errorf("explained as %+v", results)
	}
	if _, err := s.Search(t.Context(), strings.Repeat("é", MaxQuery+1), 1); !errors.Is(err, ErrTooLong) {
		t.Errorf("a long query gave %v", err)
	}
}

func TestThePapersWeights(t *testing.T) {
	options := Options{From: "fr", Model: Indri, Dictionaries: french, Lexicons: resource("mined.tsv", "carte=game=0.4, carte=card=0.3")}
	var got []string
	for _, word := range ask(t, searcher(t, "en", options, help...), "Trouver des documents qui parlent des cartes à Boston").Words {
		for _, translation := range word.Translations {
			got = append(got, fmt.Sprint(word.Text, ">", translation.Text, " ", translation.Weight))
		}
	}
	if want := []string{"cartes>card 25", "cartes>game 0.4", "Boston>Boston 25"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestThePapersScores(t *testing.T) {
	docs := []string{"a: card card game", "b: game", "c: zebra zebra zebra zebra"}
	options := Options{From: "fr", Dictionaries: french, Lexicons: resource("mined.tsv", "carte=game=0.4")}
	for model, want := range map[Model]float64{
		// The collection has 8 terms. The second word occurs nowhere, so it counts as half an occurrence.
		Indri: (math.Log((25*2+0.4+2500*(25*2+0.4*2)/8)/(3+2500)) + math.Log(2500*0.5/8/(3+2500))) / 2,
		Plain: math.Log(1+(3-1.8+0.5)/(1.8+0.5)) * 2.4 / (2.4 + 1.2*(0.25+0.75*3/(8./3))),
	} {
		options.Model = model
		if got := ask(t, searcher(t, "en", options, docs...), "carte licorne").Hits[0]; got.ID != "a" || math.Abs(float64(got.Score)-want) > 1e-5 {
			t.Errorf("%s: %s scores %v, want a at %v", model, got.ID, got.Score, want)
		}
	}
}

func TestStopPhrases(t *testing.T) {
	for _, c := range []struct{ language, query, want string }{
		{"en", "Floods\nFind documents which report about floods.", "Floods\nfloods."},
		{"en", "Relevant documents will discuss kites", "kites"},
		{"en", "how to find documents on my disk", "how to find documents on my disk"},
		{"fr-CA", "Trouvez des documents parlant d’inondations", "inondations"},
		{"de", "Finde Dokumente, die über Drachen berichten", "Drachen berichten"},
		{"es", "Encontrar documentos sobre cometas", "cometas"},
		{"ja", "凧", "凧"},
	} {
		if got := stopPhrases(c.language)(c.query); got != c.want {
			t.Errorf("%q gave %q, want %q", c.query, got, c.want)
		}
	}
}

func TestOwnLanguage(t *testing.T) {
	wantBest(t, searcher(t, "en", Options{}, help...), map[string]string{
		"credit cards": "card: Order a new [credit] [card].",
		"pasword":      "password: Change your [password] in the settings.",
		"zebra":        "no document holds a word of the query",
	})
}

func TestARepeatedWordWeighsMore(t *testing.T) {
	words := ask(t, searcher(t, "en", Options{}, "a: loan loan loan loan loan", "b: perhaps"), "loan perhaps").Words
	if words[0].Weight <= words[1].Weight {
		t.Errorf("explained as %+v", words)
	}
}

func TestALexiconGivesWayToTheDictionaries(t *testing.T) {
	options := Options{From: "fr", Dictionaries: french, Lexicons: resource("mined.tsv", "écran=agent=0.5, taux=rate=0.5, boston=word=0.5")}
	for _, word := range ask(t, searcher(t, "en", options, help...), "écran taux boston").Words {
		want := map[string]string{"écran": "screen", "taux": "rate", "boston": "boston"}[word.Text]
		if got := word.Translations[0]; got.Text != want || got.Weight < 0.85 {
			t.Errorf("%s is %+v, want mostly %s", word.Text, got, want)
		}
	}
}

func TestAParticleTellsOppositesApart(t *testing.T) {
	docs := []string{"in: How to log in to your account.", "out: Logging out.", "on: Turn on alerts for payments.", "off: Turn off alerts."}
	wantBest(t, searcher(t, "en", Options{}, docs...), map[string]string{
		"log in":         "in: How to [log] [in] to your account.",
		"logged out":     "out: [Logging] [out].",
		"turn on alerts": "on: [Turn] [on] [alerts] for payments.",
	})
	dictionary := resource("d", "connecter=log in, déconnecter=log out")
	wantBest(t, searcher(t, "en", Options{From: "fr", Dictionaries: dictionary}, docs...), map[string]string{
		"me connecter":   "in: How to [log in] to your account.",
		"me déconnecter": "out: [Logging out].",
	})
}

func TestCompounds(t *testing.T) {
	german := resource("de.tsv", "Kredit=credit, Karte=card, Hypothek=mortgage, Zins=rate")
	wantBest(t, searcher(t, "en", Options{From: "de", Dictionaries: german}, help...), map[string]string{
		"Kreditkarten":     "card: Order a new [credit] [card].",
		"Hypothekenzinsen": "mortgage: [Mortgage] [rates] in Boston.",
	})
}

func TestScriptsWithoutSpaces(t *testing.T) {
	japanese := []string{"kyoto: 京都の支店は九時に開きます。", "tokyo: 東京の都市", "password: パスワードを変更する"}
	wantBest(t, searcher(t, "ja", Options{}, japanese...), map[string]string{
		"京都":      "kyoto: [京都]の支店は九時に開きます。",
		"ﾊﾟｽﾜｰﾄﾞ": "password: [パスワード]を変更する",
	})
	wantBest(t, searcher(t, "ja", Options{From: "en", Dictionaries: resource("d", "Kyoto=京都, branch=支店")}, japanese...), map[string]string{
		"branches in Kyoto": "kyoto: [京都]の[支店]は九時に開きます。",
	})
	wantBest(t, searcher(t, "en", Options{From: "zh", Dictionaries: resource("d", "密码=password, 更改=change, 码=word")}, help...), map[string]string{
		"如何更改密码？": "password: [Change] your [password] in the settings.",
	})
}

func TestATranslatorChoosesSensesAndFillsGaps(t *testing.T) {
	docs := []string{"card: Your card is ready.", "map: Your map is ready.", "loan: Ask for a loan."}
	script := &translatetest.Script{Lines: map[string][]string{"la carte": {"the map/1"}, "un prêt": {"a loan/1", "a credit/1"}, "emprunter": {"get a loan"}}}
	s := searcher(t, "en", Options{From: "fr", Dictionaries: french, Translator: script}, docs...)
	wantBest(t, s, map[string]string{"la carte": "map: Your [map] is ready.", "un prêt": "loan: Ask for a [loan].", "emprunter": "loan: Ask for a [loan]."})
	if got := ask(t, s, "la carte").Words[0].Translations; len(got) != 2 || !slices.Equal(got[0].Origins, []string{"fr.tsv", fromTranslator}) {
		t.Errorf("explained as %+v", got)
	}
}

func TestSnippetIsTheBestStretch(t *testing.T) {
	filler := strings.Repeat("Nothing much is said here. ", 20)
	got := best(ask(t, searcher(t, "en", Options{}, "a: A card. "+filler+"Block a stolen card at once. "+filler), "stolen card"))
	if !strings.HasPrefix(got, "a: … Block a [stolen] [card] at once.") || !strings.HasSuffix(got, " …") || len(got) > snippetLength+20 {
		t.Errorf("got %q", got)
	}
}

func TestAnyQueryGetsSoundHighlights(t *testing.T) {
	pieces := rapid.OneOf(rapid.SampledFrom([]string{"card ", "carte ", "mot de passe", "password", "é", "京", "\n", ". ", "\xff", "🎉", strings.Repeat("x", 90)}), rapid.StringN(0, 4, -1))
	texts := rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(pieces, 0, 40).Draw(t, "pieces"), "") })
	docs := slices.Clone(help)
	for n := range 60 {
		docs = append(docs, fmt.Sprint(n, ": ", strings.ToValidUTF8(texts.Example(n), "")))
	}
	s := searcher(t, "en", Options{From: "fr", Dictionaries: french, Translator: new(translatetest.Script)}, docs...)
	rapid.Check(t, func(r *rapid.T) {
		for _, hit := range ask(t, s, texts.Draw(r, "query")).Hits {
			done := 0
			for _, h := range hit.Highlights {
				if h.Start < done || h.End <= h.Start || h.End > len([]rune(hit.Snippet)) {
					r.Fatalf("%v in %q", hit.Highlights, hit.Snippet)
				}
				done = h.End
			}
			if !(hit.Score > 0) {
				r.Fatalf("the score is %v", hit.Score)
			}
		}
	})
}

func TestSearchersFollowTheIndex(t *testing.T) {
	s := searcher(t, "en", Options{From: "fr", Dictionaries: french}, help...)
	dir := s.index.Folder()
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			for range 100 {
				if results, err := s.Search(t.Context(), "carte", 10); err != nil || len(results.Hits) != 2 {
					t.Errorf("got %v, %v", results, err)
				}
			}
		})
	}
	for n := range 5 {
		write(t, dir, "", fmt.Sprint("new: Unicorn ", n))
	}
	group.Wait()
	wantBest(t, s, map[string]string{"licorne": "new: [Unicorn] 4"})

	// A deployment builds an index elsewhere, and moves it into place. Windows cannot while it is open.
	for n := 0; n < 2 && runtime.GOOS != "windows"; n++ {
		built := filepath.Join(t.TempDir(), "built")
		write(t, built, "en", fmt.Sprint("moved: Unicorn ", n))
		must(t, os.RemoveAll(dir))
		must(t, os.Rename(built, dir))
		wantBest(t, s, map[string]string{"licorne": fmt.Sprint("moved: [Unicorn] ", n)})
	}
}

func TestALargeDictionaryIsCachedUntilItChanges(t *testing.T) {
	cache, path := t.TempDir(), filepath.Join(t.TempDir(), "d.tsv")
	t.Setenv("CALQUE_CACHE", cache)
	read := func() string {
		resources, err := ReadResources([]string{path}, "fr", "en")
		must(t, err)
		return resources[0].shelf("ecr")
	}
	for _, translation := range []string{"screen", "shield"} {
		must(t, os.WriteFile(path, []byte("Écran\t"+translation+"\t0.5\n"+strings.Repeat("mot\tword\n", worthCaching/8)), 0o600))
		first, second := read(), read()
		copies, _ := filepath.Glob(filepath.Join(cache, "dictionaries", "*"))
		if len(copies) != 1 {
			t.Fatalf("the cache holds %v", copies)
		}
		must(t, os.Truncate(copies[0], 200))
		if want := "ecr\tÉcran\t" + translation + "\t0.5\t1\n"; first != want || second != want || read() != want {
			t.Errorf("read %q, then %q, then %q; want %q", first, second, read(), want)
		}
	}
}

func TestStoredShelvesOpen(t *testing.T) {
	content, err := os.ReadFile("testdata/format1.shelves")
	must(t, err)
	payload, err := resourceSeal.Payload("format1.shelves", content)
	must(t, err)
	if got := string(payload[32:]); got != resource("", "mot de passe=password, écran=screen=0.5")[0].lines {
		t.Errorf("the file holds %q", got)
	}
}

func TestLikeness(t *testing.T) {
	for pair, want := range map[[2]string]float64{{"card", "card"}: 1, {"carte", "card"}: 0.6, {"theatre", "theater"}: 1 - 1./7, {"a", "abc"}: 0} {
		if got := likeness(pair[0], pair[1]); got < want-1e-9 || got > want+1e-9 {
			t.Errorf("%v: got %v, want %v", pair, got, want)
		}
	}
}

func TestSnippetDoesNotRepeatTheTitle(t *testing.T) {
	for document, want := range map[string]string{
		"Lost bags\nGo to the desk.":   "Go to the desk.",
		"Lost bags go to the desk.\nA": "Lost bags go to the desk.\nA",
		"Lost bags":                    "",
	} {
		if got := afterTitle(document, "Lost bags"); got != want {
			t.Errorf("%q gave %q, want %q", document, got, want)
		}
	}
}
