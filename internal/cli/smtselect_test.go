package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSelectCommand(t *testing.T) {
	domain := tempFile(t, "domain.txt", "book a flight\n\nbook a hotel\ncancel my flight\n")
	source := tempFile(t, "a.en", "The cat sleeps.\nBook my\tflight.\n\nThe dog eats.\nThe cat eats.\nThe dog sleeps.\nThe bird sings.\n")
	target := tempFile(t, "a.fr", "Le chat dort.\nRéserve mon vol.\nSeul\nb\nc\nd\ne\n")
	for _, method := range []string{"moore-lewis", "thesis"} {
		got := succeed(t, "", "smt", "select", source, target, "--domain", domain, "--keep", "0.1", "--method", method)
		if got.stdout != "Book my flight.\tRéserve mon vol.\n" || !strings.Contains(got.stderr, "Kept 1 of 7 pairs") {
			t.Errorf("%s: %+v", method, got)
		}
	}
	output := filepath.Join(t.TempDir(), "near.tsv")
	fail(t, 1, "has 7 and "+domain+" has 4", "smt", "select", source, domain, "--domain", domain, "-o", output)
	if _, err := os.Stat(output); err == nil {
		t.Error("a failed selection left a file")
	}
	fail(t, 1, "it holds no sentences", "smt", "select", source, target, "--domain", tempFile(t, "empty.txt", "\n"))
	fail(t, 2, "--keep is a share", "smt", "select", source, "--domain", domain, "--keep", "25")
	fail(t, 2, "not standard input", "smt", "select", "-", "--domain", domain)
	fail(t, 2, "would overwrite", "smt", "select", source, "--domain", domain, "-o", domain)
}
