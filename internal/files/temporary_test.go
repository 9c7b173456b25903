//go:build unix

package files

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestWriteRemovesOnlyWhatInterruptedRunsLeft(t *testing.T) {
	folder := t.TempDir()
	output := filepath.Join(folder, "out.tsv")
	create := func(path string, age time.Duration) string {
		when := time.Now().Add(-age)
		if err := os.WriteFile(path, []byte("half"), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, when, when); err != nil {
			t.Fatal(err)
		}
		return path
	}
	running := create(TemporaryName(output), time.Hour)
	defer Claim(running)()
	abandoned := create(TemporaryName(output), time.Hour)
	kept := []string{
		running,
		create(TemporaryName(output), 0),
		create(TemporaryName(filepath.Join(folder, "own.tsv")), time.Hour),
		create(filepath.Join(folder, ".out.tsv.mine.tmp"), time.Hour),
	}

	if err := WriteBytes(output, []byte("whole")); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(abandoned); err == nil {
		t.Error("the abandoned file is still there")
	}
	for _, path := range kept {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}
