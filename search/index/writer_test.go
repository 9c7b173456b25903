package index

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"calque/documents"
	"calque/internal/files"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, message string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("got the error %v, want %q", err, message)
	}
}

// add takes documents written as "id: text".
func add(t testing.TB, w *Writer, source string, docs ...string) {
	t.Helper()
	for _, d := range docs {
		id, text, _ := strings.Cut(d, ": ")
		must(t, w.Add(source, documents.Document{ID: id, Text: text}))
	}
}

func change(t testing.TB, dir string, edit func(*Writer)) Changes {
	t.Helper()
	w, err := NewWriter(dir, "", false)
	must(t, err)
	defer w.Close()
	edit(w)
	changes, err := w.Commit()
	must(t, err)
	return changes
}

func build(t testing.TB, docs ...string) string {
	dir := t.TempDir()
	change(t, dir, func(w *Writer) { add(t, w, "", docs...) })
	return dir
}

func open(t testing.TB, dir string) *Index {
	t.Helper()
	x, err := Open(dir)
	must(t, err)
	t.Cleanup(func() { x.Close() })
	return x
}

func contents(x *Index) string {
	var all []string
	for _, s := range x.segments {
		for doc := range s.live {
			all = append(all, s.ids.at(doc)+": "+s.texts.at(doc))
		}
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}

func TestASourceIsMirroredAndOthersAreKept(t *testing.T) {
	dir := t.TempDir()
	change(t, dir, func(w *Writer) {
		add(t, w, "help", "a: one", "b: two", "c: three")
		add(t, w, "blog", "x: post", "y: reply")
	})
	before := open(t, dir)
	got := change(t, dir, func(w *Writer) {
		add(t, w, "./help/", "a: one", "b: deux", "d: four", "y: mine")
		w.DeleteMissing("./help/")
	})
	if want := (Changes{Added: 1, Updated: 2, Unchanged: 1, Deleted: 1, Displaced: 1, Documents: 5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := contents(open(t, dir)); got != "a: one, b: deux, d: four, x: post, y: mine" {
		t.Errorf("the index holds %s", got)
	}
	if got := contents(before); !before.Changed() || got != "a: one, b: two, c: three, x: post, y: reply" {
		t.Errorf("an earlier reader sees %s", got)
	}
}

func TestSegmentsStayFewAndBounded(t *testing.T) {
	dir := t.TempDir()
	for n := range 40 {
		change(t, dir, func(w *Writer) { add(t, w, "", fmt.Sprint(n, ": word")) })
	}
	entries, _ := os.ReadDir(dir)
	if x := open(t, dir); x.Lookup("word").Documents != 40 || len(x.segments) > 5 || len(entries) != len(x.segments)+2 {
		t.Errorf("%d documents in %d segments and %d files", x.Size(), len(x.segments), len(entries))
	}
	change(t, dir, func(w *Writer) {
		for n := range maxSegmentDocuments + 1 {
			add(t, w, "", fmt.Sprint("more", n, ": word"))
		}
	})
	x := open(t, dir)
	all := x.BM25([]Set{{1, []Member{{x.Lookup("word"), 1}}}}, 1.2, 0.75, 1<<30)
	if len(all) != maxSegmentDocuments+41 || all[0].ID() != "more9999" {
		t.Errorf("found %d documents, %s first", len(all), all[0].ID())
	}
}

func TestWriterRefusals(t *testing.T) {
	dir := build(t, "a: one")
	_, err := NewWriter(dir, "fr", false)
	wantError(t, err, "the index is in en, not fr")

	w, err := NewWriter(dir, "", true)
	must(t, err)
	_, err = NewWriter(dir, "", false)
	wantError(t, err, "another process is writing this index")
	must(t, w.Add("", documents.Document{ID: "b", Place: files.Place{Path: "d.jsonl", Line: 1}}))
	wantError(t, w.Add("", documents.Document{ID: "b", Place: files.Place{Path: "d.jsonl", Line: 7}}), `d.jsonl:7: the id "b" is also that of d.jsonl:1`)
	must(t, w.Close())
	if got := contents(open(t, dir)); got != "a: one" {
		t.Errorf("a writer that did not commit left %q", got)
	}

	other := t.TempDir()
	must(t, os.WriteFile(filepath.Join(other, "manifest"), []byte("cargo, and then passengers"), 0o600))
	must(t, os.WriteFile(filepath.Join(other, "notes.md"), nil, 0o600))
	_, err = NewWriter(other, "", true)
	wantError(t, err, "not a search index, and it holds notes.md")
	_, err = Open(t.TempDir())
	wantError(t, err, "not a search index; make one with")
}

func TestADamagedIndexIsRefusedByNameAndCanBeReplaced(t *testing.T) {
	half := func(b []byte) []byte { return b[:len(b)/2] }
	foreign, err := os.ReadFile(filepath.Join(build(t, "a: teapot"), "segment-0"))
	must(t, err)
	for _, c := range []struct {
		file    string
		damage  func([]byte) []byte
		message string
	}{
		{"manifest", half, "manifest: the file is damaged or cut short"},
		{"manifest", func(b []byte) []byte { return bytes.Replace(b, []byte("index 1"), []byte("index 7"), 1) }, "manifest: index format 7, but this Calque reads format 1"},
		{"segment-0", half, "segment-0: the file is damaged or cut short"},
		{"segment-0", func([]byte) []byte { return nil }, "segment-0: not a Calque segment file"},
		{"segment-0", func([]byte) []byte { return foreign }, "segment-0: the file is part of another index"},
		{"segment-0", func(b []byte) []byte { return bytes.Replace(b, []byte("kettle"), []byte("settle"), 1) }, "segment-0: the file is damaged"},
	} {
		dir := build(t, "a: kettle")
		content, err := os.ReadFile(filepath.Join(dir, c.file))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, c.file), c.damage(content), 0o600))
		_, err = Open(dir)
		wantError(t, err, c.message)
		_, err = NewWriter(dir, "", false)
		wantError(t, err, c.message)

		w, err := NewWriter(dir, "", true)
		must(t, err)
		add(t, w, "", "b: new")
		_, err = w.Commit()
		must(t, err)
		must(t, w.Close())
		if got := contents(open(t, dir)); got != "b: new" {
			t.Errorf("the fresh index holds %q", got)
		}
	}
}

func TestStoredIndexOpens(t *testing.T) {
	x := open(t, filepath.Join("testdata", "format1"))
	hits := x.BM25([]Set{{1, []Member{{x.Lookup("reset", "password"), 1}}}}, 1.2, 0.75, 10)
	if x.Size() != 4 || len(hits) != 1 || hits[0].Document() != (documents.Document{ID: "password", Title: "Passwords", Text: "Reset your password from the sign-in page."}) {
		t.Errorf("found %d of %d documents in %s", len(hits), x.Size(), contents(x))
	}
}

// generation returns the whole collection at a step: each step rewrites one document in seven.
func generation(step int) []string {
	docs := make([]string, 70)
	for n := range docs {
		docs[n] = fmt.Sprintf("%02d: step %d", n, max(0, step-(step+n)%7))
	}
	return append(docs, fmt.Sprint("last: ", step))
}

func stepOf(x *Index) int {
	s, doc := x.find("last")
	step, _ := strconv.Atoi(s.texts.at(doc))
	return step
}

func TestAKilledWriterLeavesAWholeIndex(t *testing.T) {
	const variable = "CALQUE_TEST_WRITE_FOREVER"
	if dir := os.Getenv(variable); dir != "" {
		for step := stepOf(open(t, dir)) + 1; ; step++ {
			change(t, dir, func(w *Writer) { add(t, w, "docs", generation(step)...) })
			fmt.Println(step)
		}
	}
	dir, random := build(t, generation(0)...), rand.New(rand.NewPCG(3, 4))
	check := func(committed int) {
		x := open(t, dir)
		if step := stepOf(x); step < committed || contents(x) != strings.Join(generation(step), ", ") {
			t.Fatalf("after step %d the index holds %s", committed, contents(x))
		}
	}
	for range 20 {
		writer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), variable+"="+dir)
		pipe, err := writer.StdoutPipe()
		must(t, err)
		must(t, writer.Start())
		output, committed := bufio.NewReader(pipe), 0
		if _, err := fmt.Fscanln(output, &committed); err != nil {
			said, _ := io.ReadAll(output)
			t.Fatalf("the writer could not carry on: %s", said)
		}
		check(committed) // while it writes
		time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
		must(t, writer.Process.Kill())
		for err == nil {
			_, err = fmt.Fscanln(output, &committed)
		}
		writer.Wait()
		check(committed)
	}
	change(t, dir, func(*Writer) {})
	if entries, _ := os.ReadDir(dir); len(entries) != len(open(t, dir).segments)+2 {
		t.Errorf("the next writer left %v", entries)
	}
}

func FuzzSegment(f *testing.F) {
	var seed bytes.Buffer
	must(f, buildSegment("en", []sourced{{Document: documents.Document{ID: "a", Text: "one word"}}}).encode(&seed))
	f.Add(seed.Bytes())
	f.Fuzz(func(t *testing.T, payload []byte) {
		var s segment
		var again bytes.Buffer
		if s.decode(payload) == nil && (s.encode(&again) != nil || new(segment).decode(again.Bytes()) != nil) {
			t.Error("a segment that was read could not be written")
		}
	})
}
