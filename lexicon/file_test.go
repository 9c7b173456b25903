package lexicon

import (
	"io"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/internal/files"
)

func TestLexiconsComeBack(t *testing.T) {
	folder := t.TempDir()
	term := rapid.OneOf(rapid.StringMatching(`[xé"',;=@<&-]{1,4}( [xy]{1,3})?`), rapid.SampledFrom([]string{"source", "cible", "english", "fr"}))
	rapid.Check(t, func(t *rapid.T) {
		var pairs []Pair
		for _, source := range rapid.SliceOfNDistinct(term, 1, 3, rapid.ID).Draw(t, "sources") {
			example := term.Draw(t, "example")
			for _, target := range rapid.SliceOfN(term, 1, 2).Draw(t, "targets") {
				pairs = append(pairs, Pair{source, target, float64(rapid.IntRange(1, 16).Draw(t, "score")) / 16, example, term.Draw(t, "example")})
			}
		}
		path := filepath.Join(folder, rapid.SampledFrom([]string{"l.tsv", "l.CSV", "l.tbx", "l.csv.gz"}).Draw(t, "name"))
		if err := files.Write(path, func(w io.Writer) error { return Write(w, pairs, FormatOf(path), "en", "fr-CA") }); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(path, "en", "fr-CA"); err != nil || !reflect.DeepEqual(got, pairs) {
			t.Fatalf("got %v, %v; want %v", got, err, pairs)
		}
	})
}

func TestFormats(t *testing.T) {
	pairs := []Pair{{"sum", "somme", 0.00001, "=SUM(A1)\tis a sum", `- la "somme", <ici>`}}
	for format, want := range map[Format]string{
		TSV:       "sum\tsomme\t0.0001\t'=SUM(A1) is a sum\t\"'- la \"\"somme\"\", <ici>\"\n",
		CSV:       "\ufeffsource (en),target (fr),score,source example,target example\nsum,somme,0.0001,'=SUM(A1) is a sum,\"'- la",
		TBX:       `<descrip type="context">- la &#34;somme&#34;, &lt;ici&gt;</descrip>`,
		JSONLines: `{"source":"sum","target":"somme","score":0.00001,"source_example":"=SUM(A1)\tis a sum","target_example":"- la`,
	} {
		var got strings.Builder
		if err := Write(&got, pairs, format, "en", "fr"); err != nil || !strings.Contains(got.String(), want) {
			t.Errorf("%s: got %s, %v", format, &got, err)
		}
	}
}

func TestEvaluate(t *testing.T) {
	list := func(s string) (pairs []Pair) {
		for pair := range strings.FieldsSeq(s) {
			source, target, _ := strings.Cut(pair, "=")
			pairs = append(pairs, Pair{Source: source, Target: target})
		}
		return pairs
	}
	got := Evaluate(list("Cat=Chats dog=loup dog=chien dog=chiens hen=poule"), list("cat=chat cat=chats cat=matou dog=chien cow=vache"), "fr")
	if want := (Outcomes{{"cat", []int{1}, 2, 1}, {"dog", []int{2}, 1, 3}, {"cow", nil, 1, 0}}); !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v", got)
	}
	if figures := [...]float64{got.Precision(1), got.Precision(2), got.Recall(1), got.Recall(5)}; figures != [...]float64{1. / 3, 2. / 3, 0.25, 0.5} {
		t.Errorf("got %v", figures)
	}
}
