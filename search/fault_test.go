//go:build linux

package search

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIndexCutShortWhileInUseIsAnError(t *testing.T) {
	s := searcher(t, "en", Options{}, "a: A lost card.")
	must(t, os.Truncate(filepath.Join(s.index.Folder(), "segment-0"), 0))
	if _, err := s.Search(t.Context(), "card", 10); err == nil || !strings.Contains(err.Error(), "cut short while in use") {
		t.Errorf("got %v", err)
	}
}
