package adapter

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func zipOf(headers ...zip.FileHeader) *bytes.Buffer {
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	for _, header := range headers {
		archive.CreateRaw(&header)
	}
	archive.Close()
	return &b
}

func TestZipEntries(t *testing.T) {
	link := zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	for _, c := range []struct {
		headers []zip.FileHeader
		want    string
	}{
		{[]zip.FileHeader{{Name: "bot/"}, {Name: "bot/a"}, {Name: `bot\b\c`}, {Name: "__MACOSX/bot/._a"}, {Name: "bot/.DS_Store"}}, "[a b/c]"},
		{[]zip.FileHeader{{Name: "./a"}, {Name: "b/c"}}, "[a b/c]"},
		{[]zip.FileHeader{{Name: "a/../../b"}}, `x.zip: the entry "a/../../b" is a link or leads outside the zip`},
		{[]zip.FileHeader{{Name: `..\b`}}, "leads outside"},
		{[]zip.FileHeader{{Name: "/b"}}, "leads outside"},
		{[]zip.FileHeader{link}, "is a link"},
		{[]zip.FileHeader{{Name: "a"}, {Name: "./a"}}, `two entries are named "a"`},
		{[]zip.FileHeader{{Name: "a", UncompressedSize64: 300 << 20}, {Name: "b", UncompressedSize64: 300 << 20}}, "expands past the limit of 512 MB"},
		{make([]zip.FileHeader, MaxFiles+1), "more than the limit of 100000 files"},
	} {
		tree, err := ReadTree("x.zip", zipOf(c.headers...))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(tree.Names())
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
	if _, err := ReadTree("x.zip", strings.NewReader("PK\x03\x04cut")); !strings.Contains(fmt.Sprint(err), "x.zip: the zip is damaged") {
		t.Error(err)
	}
}

func FuzzZip(f *testing.F) {
	f.Add(zipOf(zip.FileHeader{Name: "a/b"}, zip.FileHeader{Name: "c"}).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if tree, err := ReadTree("x.zip", bytes.NewReader(data)); err == nil {
			for _, name := range tree.Names() {
				if tree.Head(name); !filepath.IsLocal(name) {
					t.Errorf("%q was accepted", name)
				}
			}
		}
	})
}

func treeOf(names ...string) *Tree {
	tree := &Tree{}
	for _, name := range names {
		tree.Put(name, []byte(name))
	}
	return tree
}

// listing names all files under dir, hidden ones included.
func listing(dir string) (names []string) {
	fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names
}

func TestFolderReplacesOnlyItsOwnFiles(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "out")
	for _, step := range []struct {
		users          string // a file that the user adds first
		tree           *Tree
		problem, after string
	}{
		{"", treeOf("a", "a/b"), "not a directory", "[]"},
		{"", treeOf("a", "old/b"), "<nil>", "[out/.calque-files out/a out/old/b]"},
		{".gitignore", treeOf("a", "c"), "<nil>", "[out/.calque-files out/.gitignore out/a out/c]"},
		{"", treeOf("d", "e/../../f"), "would lie outside", "[out/.calque-files out/.gitignore out/a out/c]"},
		{"d", treeOf("d"), "holds d, which Calque did not write; name a new or empty folder", "[out/.calque-files out/.gitignore out/a out/c out/d]"},
	} {
		if step.users != "" {
			os.WriteFile(filepath.Join(dir, step.users), nil, 0o666)
		}
		err := step.tree.WriteFolder(dir)
		if got := fmt.Sprint(listing(parent)); !strings.Contains(fmt.Sprint(err), step.problem) || got != step.after {
			t.Errorf("writing %v gives %v and leaves %s", step.tree.Names(), err, got)
		}
	}
}

func TestFolderKeepsSecretsPrivateAndLinksOut(t *testing.T) {
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "outside")
	os.WriteFile(filepath.Join(dir, "credentials.yml"), nil, 0o600)
	os.WriteFile(outside, nil, 0o600)
	tree, _ := LoadTree(dir)
	copied := filepath.Join(t.TempDir(), "copy")
	if err := tree.WriteFolder(copied); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(filepath.Join(copied, "credentials.yml")); info.Mode().Perm() != 0o600 {
		t.Errorf("the copy has mode %v", info.Mode())
	}
	if err := os.Symlink(outside, filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	tree, _ = LoadTree(dir)
	for _, err := range []error{tree.CheckCopy(), tree.WriteFolder(copied)} {
		if !strings.Contains(fmt.Sprint(err), "link: is not a plain file inside") {
			t.Error(err)
		}
	}
}
