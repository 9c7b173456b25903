package cli

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"calque/internal/testenv"
)

func TestMiningTakesUpCounts(t *testing.T) {
	counts := t.TempDir()
	t.Chdir(filepath.Join(testenv.Root(), "examples"))
	call := func(status int, line string) string {
		t.Helper()
		var printed bytes.Buffer
		if got := Main(strings.Fields(strings.ReplaceAll(line, "@", counts+"/")), nil, &printed, &printed); got != status {
			t.Fatalf("%s: status %d: %s", line, got, &printed)
		}
		return printed.String()
	}
	call(0, "lexicon count help/en/baggage.md --lang en -o @first")
	call(0, "lexicon count help/en/boarding.md help/en/refunds.md --lang en -o @rest")
	const mine = "lexicon mine --source help/en --target help/fr --to fr --dict en-fr.tsv --words en-fr.tsv"
	if plain, counted := call(0, mine), call(0, mine+" --counts @first --counts @rest"); counted != plain || !strings.Contains(plain, "\t") {
		t.Errorf("with counts:\n%s\nwithout:\n%s", counted, plain)
	}
	call(1, mine+" --counts @first")
}
