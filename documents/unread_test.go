package documents

import (
	"path/filepath"
	"slices"
	"testing"

	"calque/internal/files"
)

func TestUnreadCountsOfficeFiles(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"a.txt", "logo.png", "old/b.PDF", "old/c.docx", ".git/d.pdf"} {
		if err := files.WriteBytes(filepath.Join(folder, name), nil); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{folder + ": PDF and office files are not read (2, such as old/b.PDF); convert them to text."}
	if got := Unread(folder, filepath.Join(folder, "a.txt"), "-"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
