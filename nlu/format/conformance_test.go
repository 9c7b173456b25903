// These tests run over every registered format, so a new one joins them by registering.

package format

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"calque/internal/testenv"
	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/text"
)

// sample has inputs that have broken other tools. Its lists give the values that its spans have.
func sample() *nlu.Dataset {
	data := &nlu.Dataset{Lang: "en-US", Lists: []nlu.List{{
		Name: "city", Labels: []string{"city"},
		Entries: []nlu.Entry{
			{Value: "New York", Forms: []string{"New York", "NYC"}},
			{Value: "Boston", Forms: []string{"Boston"}},
			{Value: "Denver", Forms: []string{"Denver"}},
			{Value: "Paris", Forms: []string{"Paris"}},
			{Value: "Victoria", Forms: []string{"Victoria"}},
		},
	}}}
	for _, e := range [][2]string{
		{"greet", `hello there`},
		{"fly", `fly to city="New York"(NYC)`},
		{"fly", `from city:origin(Boston) to city:destination(Denver)`},
		{"fly", `🎉 book city(Paris)`},
		{"fly", `start(東京)からend(大阪)まで`},
		{"meet", `from city(Victoria) with person(Victoria)`},
		{"light", `allume la lumière de l'room(entrée)`},
		{"light", `die room(Schlafzimmer)lampe`},
		{"order", `a pizza(size(large) topping(ham) pizza) please`},
		{"order", `topping#1(ham) and topping#2(egg)`},
		{"yes", `no`},
		{"null", `007`},
		{"note", `[urgent] call \(me\) at {x} # soon: "now", or; never`},
		{"note", `=1+1`},
	} {
		data.Utterances = append(data.Utterances, nlu.Example(e[0], e[1]))
	}
	assignIDs(data.Utterances)
	return data
}

// eachCreated runs a test on each format that can be written from nothing.
func eachCreated(t *testing.T, test func(t *testing.T, f *Format)) {
	for _, f := range formats {
		if f.Create != nil {
			t.Run(f.Name, func(t *testing.T) { test(t, f) })
		}
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// saveAndLoad sends a document through the disk and detection.
func saveAndLoad(t *testing.T, doc *Document) *Document {
	t.Helper()
	name, lone := doc.tree.Lone()
	if !lone {
		name = "export.zip"
	}
	output := &Output{Path: filepath.Join(t.TempDir(), name), zip: !lone}
	if err := output.WriteDocument(doc); err != nil {
		t.Fatal(err)
	}
	back := must(Load(output.Path, Options{}))(t)
	if back.Format != doc.Format {
		t.Fatalf("%s is detected as %s", doc.Format.Name, back.Format.Name)
	}
	return back
}

// outline is what must survive in any format: the intent, the slots, and the words if it has them.
func outline(u nlu.Utterance, holds Holds) string {
	parts := []string{u.Intent}
	if holds.Words && !u.Pattern {
		parts = append(parts, strings.TrimSpace(u.Text))
	}
	for s := range nlu.Walk(u.Spans) {
		parts = append(parts, s.Slot()+"#"+s.Group)
		if holds.Words && !u.Pattern {
			parts = append(parts, strings.TrimSpace(u.Verbatim(*s)))
		}
	}
	return strings.Join(parts, "|")
}

// compare fails for each example of want that got lacks, or has with another canonical value,
// unless the writer said so.
func compare(t *testing.T, holds Holds, want, got *nlu.Dataset, losses []Loss) {
	t.Helper()
	excused := map[string]bool{}
	for _, loss := range losses {
		excused[loss.ID] = true
	}
	_, found := adapter.GroupBy(got.Utterances, func(u nlu.Utterance) string { return outline(u, holds) })
	ontology := nlu.InferOntology(got)
	checked := 0
	for _, u := range want.Utterances {
		if excused[cmp.Or(u.Source, u.ID)] {
			continue
		}
		checked++
		sameValues := func(back nlu.Utterance) bool {
			return slices.EqualFunc(slices.Collect(nlu.Walk(u.Spans)), slices.Collect(nlu.Walk(back.Spans)), func(a, b *nlu.Span) bool {
				return a.Value == "" || a.Value == cmp.Or(ontology.Canonical(back, *b), back.Verbatim(*b))
			})
		}
		if same := found[outline(u, holds)]; same == nil {
			t.Errorf("%s %s is lost without a word", u.Intent, u)
		} else if holds.Values && holds.Words && !u.Pattern && !slices.ContainsFunc(same, sameValues) {
			t.Errorf("%s comes back as %s, with another value", u, same[0])
		}
	}
	if holds.Words && checked < len(want.Utterances)/2 || len(got.Utterances) < len(want.Utterances)/2 {
		t.Errorf("%d of %d examples come back, and %d unchanged: %v", len(got.Utterances), len(want.Utterances), checked, losses)
	}
}

// fakePort translates as a port does, by shifting each lower-case ASCII letter. Offsets stay true.
func fakePort(data *nlu.Dataset, lang string, shift rune) *nlu.Dataset {
	translate := func(s string) string {
		return strings.Map(func(r rune) rune {
			if 'a' <= r && r <= 'z' {
				return 'a' + (r-'a'+shift)%26
			}
			return r
		}, s)
	}
	ported := &nlu.Dataset{Lang: lang, Regexes: data.Regexes, Prompts: data.Prompts}
	ontology := nlu.InferOntology(data)
	for _, source := range data.Utterances {
		u := source
		u.ID, u.Source, u.Text, u.Spans = u.ID+"-"+lang, u.ID, translate(u.Text), nlu.CloneSpans(u.Spans)
		for s := range nlu.Walk(u.Spans) {
			// A platform resolves values through lists, so only listed ones must survive.
			if concept := ontology.Concepts[s.Label]; concept.Forms[text.Key(source.Verbatim(*s))].Value != "" {
				s.Value = ontology.Canonical(source, *s)
			}
		}
		ported.Utterances = append(ported.Utterances, u)
	}
	for _, list := range data.Lists {
		list.Entries = slices.Clone(list.Entries)
		for i, entry := range list.Entries {
			list.Entries[i].Forms = nil
			for _, form := range entry.Forms {
				list.Entries[i].Forms = append(list.Entries[i].Forms, translate(form))
			}
		}
		ported.Lists = append(ported.Lists, list)
	}
	return ported
}

// checkPorts ports a document to two languages in turn, and reads each back.
func checkPorts(t *testing.T, doc *Document) {
	source := must(doc.Dataset(""))(t)
	for i, lang := range []string{"fr-FR", "de-DE"} {
		if _, has := doc.Language(lang); has {
			lang = []string{"nl-NL", "it-IT"}[i]
		}
		ported := fakePort(source, lang, rune(1+i))
		result, losses, err := doc.Port(source.Lang, ported)
		if err != nil {
			t.Fatal(err)
		}
		result = saveAndLoad(t, result)
		if _, has := result.Language(lang); !has {
			lang = text.BaseLanguage(lang)
		}
		compare(t, doc.Format.Holds, ported, must(result.Dataset(lang))(t), losses)
		if (&Output{Format: doc.Format, input: doc, keeps: true}).SeveralLanguages() {
			compare(t, doc.Format.Holds, source, must(result.Dataset(source.Lang))(t), nil)
		}
	}
	if again := must(doc.Dataset(""))(t); !reflect.DeepEqual(again, source) {
		t.Error("porting changed the source document")
	}
}

func TestRoundTrip(t *testing.T) {
	eachCreated(t, func(t *testing.T, f *Format) {
		data := sample()
		doc, losses, err := Create(f, data)
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(data, sample()) {
			t.Error("writing changed the dataset")
		}
		if again, _, _ := Create(f, data); !maps.Equal(contents(t, doc), contents(t, again)) {
			t.Error("the same data gives other bytes")
		}
		doc = saveAndLoad(t, doc)
		compare(t, f.Holds, data, must(doc.Dataset(""))(t), losses)
		checkPorts(t, doc)
	})
}

func contents(t *testing.T, doc *Document) map[string]string {
	all := map[string]string{}
	for _, name := range doc.tree.Names() {
		all[name] = string(must(doc.tree.Bytes(name))(t))
	}
	return all
}

// sharedExports returns every export under a folder: each folder of a known format, and each file
// of one that is not in such a folder. The grammars of the SRGS suite have tests of their own.
func sharedExports(t *testing.T, root string) map[string]*Document {
	exports := map[string]*Document{}
	fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			t.Fatal(err)
		}
		if name == "srgs" || name == "_licences" {
			return fs.SkipDir
		}
		if !strings.Contains(name, "/") {
			return nil
		}
		doc, err := Load(filepath.Join(root, name), Options{})
		switch {
		case err != nil && !strings.Contains(err.Error(), "not in a known format"):
			t.Errorf("%s: %v", name, err)
		case err != nil:
		case doc.Format.Layout == adapter.Folder && entry.IsDir():
			exports[name] = doc
			return fs.SkipDir
		default:
			exports[name] = doc
		}
		return nil
	})
	return exports
}

func TestSharedExports(t *testing.T) {
	exports := sharedExports(t, testenv.Shared(t, "data/formats"))
	if exports["rasa/financial-demo/nlu.yml"] == nil {
		t.Fatal("the shared exports were not found")
	}
	for name, doc := range exports {
		t.Run(name, func(t *testing.T) {
			data := must(doc.Dataset(""))(t)
			if len(data.Utterances) == 0 {
				t.Fatal("no examples")
			}
			if !slices.Equal(slices.Sorted(maps.Values(contents(t, doc))), slices.Sorted(maps.Values(contents(t, saveAndLoad(t, doc))))) {
				t.Error("writing it changes it")
			}
			checkPorts(t, doc)
			native, losses, err := Create(must(Named("jsonl"))(t), data)
			if err != nil {
				t.Fatal(err)
			}
			compare(t, native.Format.Holds, data, must(native.Dataset(""))(t), losses)
		})
	}
}

// TestAnyTextSurvivesOrIsReported writes examples made of the characters that formats give meaning to.
func TestAnyTextSurvivesOrIsReported(t *testing.T) {
	piece := rapid.SampledFrom(strings.Split(`a|é|東|🎉| |#|: |'|"|[|]|(|)|{|}|\|\u0041|-|=|,|;|O|[IN:|-LSB-| : |`+"\t|\n", "|"))
	pieces := func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(piece, 0, 4).Draw(t, "pieces"), "") }
	eachCreated(t, func(t *testing.T, f *Format) {
		if !f.Holds.Words || !f.Holds.Intents {
			t.Skip("the format does not keep whole examples")
		}
		rapid.Check(t, func(t *rapid.T) {
			before, inside, after := pieces(t), pieces(t)+"x"+pieces(t), pieces(t)
			u := nlu.Utterance{ID: "1", Intent: "say", Text: before + inside + after}
			u.Spans = []nlu.Span{{Start: len(before), End: len(before + inside), Label: "thing"}}
			doc, losses, err := Create(f, &nlu.Dataset{Utterances: []nlu.Utterance{nlu.Example("greet", "hello"), u}})
			if err != nil {
				t.Fatal(err)
			}
			back, err := doc.Dataset("")
			if err != nil {
				t.Fatal(err)
			}
			same := func(other nlu.Utterance) bool { return outline(other, f.Holds) == outline(u, f.Holds) }
			if !slices.ContainsFunc(losses, func(loss Loss) bool { return loss.ID == u.ID }) && !slices.ContainsFunc(back.Utterances, same) {
				t.Fatalf("%q comes back as %q", u, back.Utterances)
			}
		})
	})
}

// FuzzRead gives each format of one file any bytes. What it accepts must be sound, and writable.
func FuzzRead(f *testing.F) {
	for _, format := range formats {
		if doc, _, err := Create(format, sample()); err == nil {
			if name, lone := doc.tree.Lone(); lone {
				f.Add(format.Name, must(doc.tree.Bytes(name))(f))
			}
		}
	}
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		tree := adapter.NewFile("input", content)
		detect(tree)
		doc, err := Open(tree, name)
		if err != nil {
			return
		}
		data, err := doc.Dataset("")
		if err != nil || doc.Format.Create == nil || len(data.Utterances) == 0 {
			return
		}
		for _, u := range data.Utterances {
			if !utf8.ValidString(u.Text) || u.Place.Path == "" {
				t.Fatalf("%q at %q is not sound", u.Text, u.Place)
			}
		}
		if doc, _, err = Create(doc.Format, data); err == nil {
			must(doc.Dataset(""))(t)
		}
	})
}
