package cli

import (
	"path/filepath"
	"testing"
)

func TestOutputMayNotLieAmongTheDocuments(t *testing.T) {
	documents := t.TempDir()
	for output, refused := range map[string]bool{
		filepath.Join(documents, "baggage.md"):     true,
		filepath.Join(t.TempDir(), "glossary.csv"): false,
		"-": false,
	} {
		if err := refuseAmongDocuments(output, documents); (err != nil) != refused {
			t.Errorf("%s: %v", output, err)
		}
	}
}
