package sentencepiece

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"calque/internal/files"
	"calque/internal/testenv"
)

var referenceLines = flag.Int("lines", 300, "lines of each corpus to compare with the reference")

var oddFragments = []string{
	" ", "  ", "\t", "\n", "\r\n", "\u00a0", "\u3000", "\u200b", "\u200d", "\ufeff", "\x00", "\x01", "\x7f", "\ufffd", "▁",
	"ﬁ", "½", "㍿", "ﷺ", "…", "´", "¨", "e\u0301", "\u0301", "ẞ", "İ", "Ｆｕｌｌ", "ｶﾞ", "\u1112\u1161\u11ab", "한국어", "東京",
	"مرحبا", "नमस्ते", "สวัสดี", "Привет", "👩‍👩‍👧", "🇫🇷", "\U0010ffff", "<unk>", "</s>", "<cls>", "<sep>", "<0x41>",
	"the", "a b", "e.", "l’été", "000", "00000", "....", "-----", "www", "aaaa", "!!!",
}

// referenceTexts returns real sentences, one text long enough to restart the scores, and odd ones.
func referenceTexts(t *testing.T) (texts []string) {
	for _, corpus := range []string{"flores.en-fr.test", "flores.en-de.test", "diabla.en-fr", "ntrex.en-fr"} {
		err := files.Lines(testenv.Shared(t, "data/bitext/"+corpus+".tsv.gz"), func(place files.Place, line string) error {
			if place.Line <= *referenceLines {
				texts = append(texts, strings.Split(line, "\t")...)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	texts = append(texts, strings.Join(texts[:600], " 00000 "))
	random := rand.New(rand.NewPCG(1, 1))
	for range 5 * *referenceLines {
		var text strings.Builder
		for range random.IntN(10) {
			if random.IntN(4) == 0 {
				text.WriteRune(random.Int32N(1 << (7 + random.IntN(11))))
			} else {
				text.WriteString(oddFragments[random.IntN(len(oddFragments))])
			}
		}
		texts = append(texts, text.String())
	}
	return texts
}

func TestAgreesWithTheReference(t *testing.T) {
	dir, texts := t.TempDir(), referenceTexts(t)
	input, _ := json.Marshal(texts)
	command := exec.Command(testenv.Python(t), "testdata/reference.py", dir, testenv.Model(t))
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var reference map[string][]string
	if err := json.Unmarshal(output, &reference); err != nil || len(reference) != 5 {
		t.Fatalf("%d models, %v", len(reference), err)
	}
	t.Logf("%d texts", len(texts))
	for name, want := range reference {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(filepath.Join(dir, name+".model"))
			if err != nil {
				t.Fatal(err)
			}
			model := mustParse(t, content)
			for i, text := range texts {
				var got strings.Builder
				for _, piece := range model.Encode(text) {
					fmt.Fprintf(&got, "%d:%d:%d:%s ", piece.ID, piece.Start, piece.End, piece.Text)
				}
				if got.String() != want[i] {
					t.Fatalf("%.500q\n got %.2000q\nwant %.2000q", text, got.String(), want[i])
				}
			}
		})
	}
}
