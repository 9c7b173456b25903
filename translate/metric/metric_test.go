package metric

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"calque/internal/testenv"
)

func TestHandCounted(t *testing.T) {
	if got, want := strings.Join(Tokenize("L'eau (3.5%), 7-up &amp; co."), "|"), "L'eau|(|3.5|%|)|,|7|-|up|&|co|."; got != want {
		t.Errorf("tokens %s, want %s", got, want)
	}
	stats := CountBLEU("the the cat sat", "the cat sat on it")
	if want := (BLEUStats{{4, 5, 3}, {3, 4, 2}, {2, 3, 1}, {1, 2, 0}}); stats != want {
		t.Errorf("statistics %v, want %v", stats, want)
	}
	if got, want := stats.Score(), 100*math.Exp(-0.25)*math.Pow(3.0/4*2/3/2/2, 0.25); math.Abs(got-want) > 1e-9 {
		t.Errorf("BLEU %v, want %v", got, want)
	}
	if (BLEUStats{}).Score() != 0 || ChrF(nil, nil) != 0 {
		t.Error("nothing must score 0")
	}
}

func TestAgreesWithSacreBLEU(t *testing.T) {
	pieces := strings.Split("le |chat |L'été |3|.|,|-| |\u202f|?|&amp;|\"|東京|dort |/|\x1c", "|")
	random := rand.New(rand.NewPCG(1, 2))
	corpora := make([][2][]string, 300)
	for n := range corpora {
		for range 1 + n%4 {
			var hypothesis, reference string
			for range random.IntN(20) {
				piece := pieces[random.IntN(len(pieces))]
				hypothesis += strings.Repeat(piece, min(1, random.IntN(5)))
				reference += strings.Repeat(piece, min(1, random.IntN(5)))
			}
			corpora[n] = [2][]string{append(corpora[n][0], hypothesis), append(corpora[n][1], reference)}
		}
	}
	python := exec.Command(testenv.Python(t), "-c", `import json, sys, sacrebleu
print([[m.corpus_score(h, [r]).score for m in (sacrebleu.BLEU(), sacrebleu.CHRF())] for h, r in json.load(sys.stdin.buffer)])`)
	input, _ := json.Marshal(corpora)
	python.Stdin = bytes.NewReader(input)
	output, err := python.Output()
	var want [][2]float64
	if err != nil || json.Unmarshal(output, &want) != nil {
		t.Fatalf("sacreBLEU: %v: %s", err, output)
	}
	for n, c := range corpora {
		if bleu, chrF := BLEU(c[0], c[1]), ChrF(c[0], c[1]); !(math.Abs(bleu-want[n][0])+math.Abs(chrF-want[n][1]) < 1e-9) {
			t.Errorf("%q: %v and %v, want %v", c, bleu, chrF, want[n])
		}
	}
}
