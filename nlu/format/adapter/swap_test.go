package adapter

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestSwapKilledAtAnyStepLeavesOneWholeVersion(t *testing.T) {
	earlier := map[string]string{manifestName: "a.yml\ndata/b.yml\n", ".git/HEAD": "mine", "a.yml": "old", "data/b.yml": "old"}
	staged := map[string]string{manifestName: "a.yml\ndata/deep/c.yml\nz.yml\n", "a.yml": "new", "data/deep/c.yml": "new", "z.yml": "new"}
	later := maps.Clone(staged)
	later[".git/HEAD"] = "mine"

	for done := 0; ; done++ {
		dir, stage := folderOf(t, earlier), folderOf(t, staged)
		moves, err := swapMoves(dir, stage)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.Mkdir(filepath.Join(dir, setAsideName), 0o777); err != nil {
			t.Fatal(err)
		}
		for _, m := range moves[:done] {
			if err := os.Rename(m.from, m.to); err != nil {
				t.Fatal(err)
			}
		}
		if err := CheckFolder(dir); err != nil {
			t.Fatalf("after %d moves: %v", done, err)
		}
		want := earlier
		if done == len(moves) {
			want = later
		}
		if got := contentOf(t, dir); !maps.Equal(got, want) {
			t.Errorf("after %d moves: got %v, want %v", done, got, want)
		}
		if done == len(moves) {
			return
		}
	}
}

func folderOf(t *testing.T, content map[string]string) string {
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range content {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func contentOf(t *testing.T, dir string) map[string]string {
	content := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		content[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return content
}
