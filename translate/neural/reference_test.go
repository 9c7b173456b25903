package neural

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"calque/internal/testenv"
	"calque/translate"
)

// reference is what testdata/reference.py recorded from the transformers library.
type reference struct {
	Model string
	Cases []struct {
		Source, Target string
		SourceIDs      []int32 `json:"source_ids"`
		TargetIDs      []int32 `json:"target_ids"`
		Logits         [][]float32
		Attention      [][][][]float32 `json:"cross_attention"`
		Beams          []struct {
			IDs   []int32
			Score float32
		}
	}
}

func recordReferences(t *testing.T) (references map[string]reference) {
	dir := t.TempDir()
	for _, extra := range [][]string{nil, {"--model", testenv.Model(t)}} {
		if out, err := exec.Command(testenv.Python(t), append([]string{"testdata/reference.py", dir}, extra...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	references = map[string]reference{}
	for _, path := range paths {
		var r reference
		content, _ := os.ReadFile(path)
		if err := json.Unmarshal(content, &r); err != nil || len(r.Cases) == 0 {
			t.Fatalf("%s: %v", path, err)
		}
		references[filepath.Base(path)] = r
	}
	if len(references) < 4 {
		t.Fatalf("only %d models were recorded", len(references))
	}
	return references
}

func openModel(t *testing.T, options Options) *Translator {
	t.Helper()
	options.From, options.To = "en", "fr"
	translator, err := Open(context.Background(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { translator.Close() })
	return translator
}

// decodeAlone runs one sentence, and returns the last node of each translation.
func decodeAlone(t *testing.T, w *worker, s *sentence) (ends []*node) {
	s.done = func(results []*node) { ends = results }
	queue := []*sentence{nil, s}
	next := func() *sentence {
		s := queue[len(queue)-1]
		queue = queue[:max(len(queue)-1, 1)]
		return s
	}
	if err := w.run(context.Background(), next, 1, 1); err != nil {
		t.Fatal(err)
	}
	return ends
}

func near(a, b, tolerance float32) bool { return math.Abs(float64(a-b)) <= float64(tolerance) }

func TestAgreesWithTransformers(t *testing.T) {
	t.Setenv("CALQUE_CACHE", t.TempDir())
	for name, r := range recordReferences(t) {
		t.Run(name, func(t *testing.T) {
			exact, quantized := openModel(t, Options{Model: r.Model, Float: true}), openModel(t, Options{Model: r.Model})
			// A half-precision checkpoint holds rounded position vectors, which transformers uses and we recompute.
			tolerance := float32(1e-3)
			if _, err := os.Stat(filepath.Join(r.Model, "pytorch_model.bin")); err == nil {
				tolerance = 1e-2
			}
			var drift float32
			for _, c := range r.Cases {
				forced := translate.Request{Text: c.Source, Given: []string{c.Target}}
				s := exact.prepare(forced, nil)
				for layer, heads := range c.Attention {
					for head := range heads {
						s.views = append(s.views, view{{layer, head, 1}})
					}
				}
				end := decodeAlone(t, &worker{network: exact.network}, s)[0]
				if !slices.Equal(s.source, c.SourceIDs) || !slices.Equal(end.tokens(), c.TargetIDs) {
					t.Fatalf("%q: tokens %v and %v, want %v and %v", c.Source, s.source, end.tokens(), c.SourceIDs, c.TargetIDs)
				}
				for n := end.parent; n != nil; n = n.parent {
					// Log-probabilities are logits less a constant.
					want := c.Logits[n.position]
					for token, logit := range want {
						if got := n.choices[token].logProb - n.choices[0].logProb + want[0]; !near(got, logit, 3*tolerance) {
							t.Fatalf("%q, step %d: logit %d is %v, want %v", c.Source, n.position, token, got, logit)
						}
					}
					for i, v := range s.views {
						for position, weight := range c.Attention[v[0].Layer][v[0].Head][n.position] {
							if got := n.gaze[i*len(s.source)+position]; !near(got, weight, tolerance) {
								t.Fatalf("%q, step %d: head %v gives %v, want %v", c.Source, n.position, v, got, weight)
							}
						}
					}
				}

				s = exact.prepare(translate.Request{Text: c.Source, NBest: 4}, nil)
				search := s.search.(*beamSearch)
				search.maxLength = 40
				search.allowed = func(token int32) bool { return exact.network.isT5() || token != exact.network.Pad }
				ends := decodeAlone(t, &worker{network: exact.network}, s)
				for rank, want := range c.Beams {
					if got := ends[rank]; !slices.Equal(got.tokens(), want.IDs) || !near(got.logProb/float32(got.position), want.Score, tolerance) {
						t.Errorf("%q, rank %d: %v at %v, want %v at %v", c.Source, rank, got.tokens(), got.logProb/float32(got.position), want.IDs, want.Score)
					}
				}

				rough := decodeAlone(t, &worker{network: quantized.network}, quantized.prepare(forced, nil))[0]
				drift += float32(math.Abs(float64((rough.logProb - end.logProb) / min(end.logProb, -float32(end.position)))))
			}
			if drift /= float32(len(r.Cases)); drift > 0.06 {
				t.Errorf("int8 scores are %.0f%% off the float ones", 100*drift)
			}
		})
	}
}
