package bitext

import (
	"errors"
	"io"
	"strings"
	"testing"
)

// endless repeats a text for ever, so only a reader that streams can get anything from it.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestScanningStreams(t *testing.T) {
	const unit = `<tu><tuv xml:lang="en"><seg>say "yes"</seg></tuv><tuv xml:lang="fr"><seg>dis oui</seg></tuv></tu>`
	enough := errors.New("enough")
	for name, scan := range map[string]func(visit func(Pair) error) error{
		"quoted columns": func(visit func(Pair) error) error {
			_, err := scanText("a.tsv", &endless{text: `"say ""yes"""` + "\tdis oui\n"}, "", "", visit)
			return err
		},
		"TMX": func(visit func(Pair) error) error {
			_, err := scanText("a.tmx", io.MultiReader(strings.NewReader("<tmx><body>"), &endless{text: unit}), "en", "fr", visit)
			return err
		},
		"parallel files": func(visit func(Pair) error) error {
			return scanParallel([]string{"a", "b"}, []io.Reader{&endless{text: "say \"yes\"\n"}, &endless{text: "dis oui\n"}}, visit)
		},
	} {
		count := 0
		err := scan(func(pair Pair) error {
			if pair.Source != `say "yes"` || pair.Target != "dis oui" {
				t.Fatalf("%s: pair %d is %q", name, count, pair)
			}
			if count++; count > openingLines+10 {
				return enough
			}
			return nil
		})
		if err != enough {
			t.Errorf("%s: %v", name, err)
		}
	}
}
