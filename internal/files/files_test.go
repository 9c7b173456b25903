package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLines(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"plain.txt", "a\né", "a|é|"},
		{"windows.txt", "\ufeffa\r\né\r\n", "a|é|"},
		{"utf16.txt", "\xff\xfea\x00\n\x00\xe9\x00", "a|é|"},
		{"packed.txt.gz", "a\né\n", "a|é|"},
		{"latin1.txt", "a\n\xe9\n", "latin1.txt:2: not valid UTF-8; save the file as UTF-8"},
		{"long.txt", strings.Repeat("a", MaxLine+1), "long.txt:1: the line is longer than the limit of 16 MB; put one item on each line"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := WriteBytes(path, []byte(c.content)); err != nil {
			t.Fatal(err)
		}
		got := ""
		if err := Lines(path, func(_ Place, line string) error { got += line + "|"; return nil }); err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	failure := errors.New("stop")
	err := Write(path, func(w io.Writer) error {
		w.Write(make([]byte, 1<<20))
		return failure
	})
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, failure) || string(content) != "old" || len(entries) != 1 {
		t.Errorf("error %v, %d bytes, %d files", err, len(content), len(entries))
	}
}

func TestSeal(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model")
	seal := Seal{"toy", 1, "train it again"}
	if err := seal.Write(path, func(w io.Writer) error { _, err := io.WriteString(w, "payload"); return err }); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(path)
	if payload, err := seal.Payload(path, content); string(payload) != "payload" || err != nil {
		t.Fatalf("got %q, %v", payload, err)
	}
	for length := range content {
		if _, err := seal.Payload(path, content[:length]); err == nil || !strings.Contains(err.Error(), seal.Remedy) {
			t.Errorf("cut to %d bytes: %v", length, err)
		}
	}
	seal.Version = 2
	if _, err := seal.Payload(path, content); err == nil || !strings.Contains(err.Error(), "toy format 1, but this Calque reads format 2") {
		t.Errorf("another version: %v", err)
	}
}

func TestContains(t *testing.T) {
	root := t.TempDir()
	for path, want := range map[string]bool{root: true, filepath.Join(root, "new", "file"): true, root + "-beside": false} {
		if Contains(root, path) != want {
			t.Errorf("Contains(%s) = %v", path, !want)
		}
	}
}
