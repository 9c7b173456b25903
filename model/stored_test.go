package model

import (
	"path/filepath"
	"testing"
)

// The files hold parsers of examples/airline.yml. They are never written again: a new format adds its own.
func TestStoredModelsStillOpen(t *testing.T) {
	for _, engine := range Engines {
		m, err := Load(filepath.Join("testdata", "format1."+engine))
		if err != nil {
			t.Fatal(err)
		}
		parses, err := m.Parse("book a flight to Rome on Friday", 1)
		if want := "book a flight to city:destination(Rome) on day(Friday)"; err != nil || parses[0].Intent != "book_flight" || parses[0].String() != want {
			t.Errorf("%s: got %v, %v", engine, parses, err)
		}
	}
}
