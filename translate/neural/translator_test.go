package neural

import (
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/internal/testenv"
	"calque/internal/testmodel"
	"calque/translate"
)

func tinyTranslator(t *testing.T) *Translator {
	t.Setenv("CALQUE_CACHE", t.TempDir())
	return openModel(t, Options{Model: testmodel.Marian(t)})
}

func answers(t *testing.T, translator *Translator, requests ...translate.Request) [][]translate.Candidate {
	t.Helper()
	all, err := translate.All(context.Background(), translator, requests, nil)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestAnswersDependOnNeitherBatchNorThreads(t *testing.T) {
	translator := tinyTranslator(t)
	var requests []translate.Request
	for i, sentence := range calibrationSentences() {
		requests = append(requests, translate.Request{Text: sentence, NBest: 1 + i%5, Margin: float32(i % 3), Attention: true})
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	together := answers(t, translator, requests...)
	for i, request := range requests {
		if alone := answers(t, translator, request)[0]; len(alone) == 0 || !reflect.DeepEqual(alone, together[i]) {
			t.Fatalf("%q: alone %v, together %v", request.Text, alone, together[i])
		}
	}
}

func TestForcedScoresEqualTheSearchs(t *testing.T) {
	translator := tinyTranslator(t)
	w := &worker{network: translator.network}
	found := decodeAlone(t, w, translator.prepare(translate.Request{Text: "the flight to Paris", NBest: 4}, nil))
	var translations [][]int32
	for _, end := range found {
		translations = append(translations, end.tokens())
	}
	s := translator.prepare(translate.Request{Text: "the flight to Paris"}, nil)
	s.search = newForcing(&node{sentence: s, token: translator.network.Start}, translations)
	for i, end := range decodeAlone(t, w, s) {
		if !near(end.logProb, found[i].logProb, 1e-4) {
			t.Errorf("%v: forced %v, found %v", translations[i], end.logProb, found[i].logProb)
		}
	}
}

func TestRequiredPhrasesAppear(t *testing.T) {
	translator := tinyTranslator(t)
	required := []string{"compte Zéro", "🎉 42"}
	candidates := answers(t, translator, translate.Request{Text: "the flight to Paris is late", NBest: 4, Required: required})[0]
	for _, c := range candidates {
		if slices.ContainsFunc(required, func(phrase string) bool { return translate.Occurrences(c.Text, phrase) == nil }) {
			t.Errorf("%q lacks one of %q", c.Text, required)
		}
	}
	if len(candidates) == 0 {
		t.Error("no candidates")
	}
}

func TestBlankAndOverlongTextsGetNothing(t *testing.T) {
	got := answers(t, tinyTranslator(t), translate.Request{Text: " "}, translate.Request{Text: strings.Repeat("a ", maxTokens)})
	if got[0] != nil || got[1] != nil {
		t.Errorf("got %v", got)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := translate.All(ctx, tinyTranslator(t), []translate.Request{{Text: "a"}, {Text: "b"}}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestShortlistKeepsTheBest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var list shortlist
		var scores, kept []float32
		for _, score := range rapid.SliceOfN(rapid.IntRange(0, 60), shortlistLength+1, 2*shortlistLength).Draw(t, "scores") {
			list.choices, scores = append(list.choices, choice{logProb: float32(score)}), append(scores, float32(score))
		}
		list.sift()
		for _, c := range list.choices {
			kept = append(kept, c.logProb)
		}
		slices.Sort(scores)
		if slices.Sort(kept); !slices.Equal(kept, scores[len(scores)-shortlistLength:]) || list.threshold != kept[0] {
			t.Fatalf("kept %v of %v", kept, scores)
		}
	})
}

func TestDamagedModelsAreNamed(t *testing.T) {
	t.Setenv("CALQUE_CACHE", t.TempDir())
	for _, name := range []string{"config.json", "vocab.json", "source.spm", "model.safetensors"} {
		dir := testmodel.Marian(t)
		file := filepath.Join(dir, name)
		content, _ := os.ReadFile(file)
		os.WriteFile(file, content[:len(content)/2-1], 0o600)
		if _, err := Open(context.Background(), Options{From: "en", To: "fr", Model: dir}); err == nil || !strings.Contains(err.Error(), file+":") || !strings.Contains(err.Error(), "again") {
			t.Errorf("half of %s: %v", name, err)
		}
		os.Remove(file)
		if _, err := Open(context.Background(), Options{From: "en", To: "fr", Model: dir}); err == nil || !strings.Contains(err.Error(), "there is no "+name) {
			t.Errorf("no %s: %v", name, err)
		}
	}
}

func TestConvertsOnceAndAgainWhenDamaged(t *testing.T) {
	cache, conversions := t.TempDir(), 0
	t.Setenv("CALQUE_CACHE", cache)
	options := Options{Model: testmodel.Marian(t), Note: func(string) { conversions++ }}
	use := func() [][]translate.Candidate {
		translator := openModel(t, options)
		defer translator.Close()
		return answers(t, translator, translate.Request{Text: "the flight"})
	}
	want := use()
	use()
	converted, _ := filepath.Glob(filepath.Join(cache, "models", "*"))
	if len(converted) != 1 || conversions != 1 {
		t.Fatalf("%d conversions gave %v", conversions, converted)
	}
	os.Truncate(converted[0], 1000)
	if got := use(); conversions != 2 || !reflect.DeepEqual(got, want) {
		t.Errorf("after %d conversions: %v, want %v", conversions, got, want)
	}
}

// serveHub serves a model under one name, and refuses all others as the hub does.
func serveHub(t *testing.T, name, dir string) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content, err := os.ReadFile(filepath.Join(dir, path.Base(r.URL.Path)))
		if !strings.HasPrefix(r.URL.Path, "/"+name+"/resolve/") || err != nil {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		w.Header().Set("X-Repo-Commit", strings.Repeat("a", 40))
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))))
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		w.Write(content)
	}))
	t.Cleanup(server.Close)
	for variable, value := range map[string]string{"HF_ENDPOINT": server.URL, "HF_HUB_CACHE": t.TempDir(), "CALQUE_CACHE": t.TempDir(), "HF_HUB_OFFLINE": ""} {
		t.Setenv(variable, value)
	}
	return server
}

func TestThePairPicksTheModel(t *testing.T) {
	for _, name := range []string{"Helsinki-NLP/opus-mt-en-fr", fallbackModel} {
		server := serveHub(t, name, testmodel.Marian(t))
		var notes string
		options := Options{Note: func(note string) { notes += note }}
		if got := openModel(t, options).Name(); got != name || strings.Contains(notes, "cannot be had") != (name == fallbackModel) {
			t.Errorf("opened %s, saying %q; want %s", got, notes, name)
		}
		if _, err := Open(context.Background(), Options{From: "en", To: "sw"}); !errors.Is(err, ErrNoModel) || !strings.Contains(err.Error(), "--translator") {
			t.Errorf("a pair with no model: %v", err)
		}
		server.Close()
		t.Setenv("HF_HUB_OFFLINE", "1")
		openModel(t, options)
		if _, err := Open(context.Background(), Options{From: "en", To: "it"}); err == nil || !strings.Contains(err.Error(), "HF_HUB_OFFLINE") {
			t.Errorf("offline: %v", err)
		}
	}
}

func TestANameGivesThePair(t *testing.T) {
	t.Setenv("CALQUE_CACHE", t.TempDir())
	for name, want := range map[string]string{
		"opus-mt-en-de": "it goes from en to de", "opus-mt-tc-big-fr-en": "it goes from fr to en",
		"opus-mt-en-fr-finetuned-en-to-fr": "", "opus-mt-en-fr-v2": "",
	} {
		dir := filepath.Join(t.TempDir(), name)
		if err := os.Rename(testmodel.Marian(t), dir); err != nil {
			t.Fatal(err)
		}
		if want == "" {
			openModel(t, Options{Model: dir})
		} else if _, err := Open(context.Background(), Options{From: "en", To: "fr", Model: dir}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", name, err, want)
		}
	}
}

func TestATableForAnotherLanguageIsRefused(t *testing.T) {
	t.Setenv("CALQUE_CACHE", t.TempDir())
	dir := testmodel.Marian(t)
	os.WriteFile(filepath.Join(dir, "vocab.json"), []byte(`{"</s>": 0, "<unk>": 1, "▁네": 2, ".": 3}`), 0o600)
	if _, err := Open(context.Background(), Options{From: "en", To: "ko", Model: dir}); err == nil || !strings.Contains(err.Error(), "lacks most of the pieces") {
		t.Error(err)
	}
}

func TestTheOutputBiasIsOptional(t *testing.T) {
	t.Setenv("CALQUE_CACHE", t.TempDir())
	dir := testmodel.Marian(t)
	file := filepath.Join(dir, "model.safetensors")
	content, _ := os.ReadFile(file)
	os.WriteFile(file, []byte(strings.Replace(string(content), "final_logits_bias", "other_logits_bias", 1)), 0o600)
	if bias := openModel(t, Options{Model: dir}).network.output.bias; slices.Min(bias) != 0 || slices.Max(bias) != 0 {
		t.Errorf("the bias is %v", bias)
	}
}

func TestLanguageToken(t *testing.T) {
	if got, _ := languageToken(map[string]int32{">>por<<": 1, ">>pob<<": 2}, "pt-BR"); got != ">>pob<<" {
		t.Errorf("pt-BR: %q", got)
	}
	ids := map[string]int32{">>fra<<": 1, ">>cmn_Hans<<": 2, ">>cmn_Hant<<": 3, ">>pt_BR<<": 4, ">>es<<": 5}
	for tag, want := range map[string]string{"fr-CA": ">>fra<<", "zh": ">>cmn_Hans<<", "zh-TW": ">>cmn_Hant<<", "pt-BR": ">>pt_BR<<", "es": ">>es<<", "fi": ""} {
		if got, found := languageToken(ids, tag); got != want || found != (want != "") {
			t.Errorf("%s: %q, %v; want %q", tag, got, found, want)
		}
	}
}

func TestARealModel(t *testing.T) {
	translator := openModel(t, Options{Model: testenv.Model(t)})
	got := answers(t, translator,
		translate.Request{Text: "The red car.", Beam: 4, Attention: true},
		translate.Request{Text: "I want to open the account.", Beam: 4, Required: []string{"livret"}})
	c := got[0][0]
	if c.Text != "La voiture rouge." {
		t.Fatalf("got %q", c.Text)
	}
	for target, source := range []int{0, 2, 1} {
		if row := c.Attention[4*target:][:4]; slices.Index(row, slices.Max(row)) != source {
			t.Errorf("word %d attends to %v", target, row)
		}
	}
	if constrained := got[1][0].Text; len(translate.Occurrences(constrained, "livret")) != 1 {
		t.Errorf("got %q", constrained)
	}
	if translator.network.output.projection == nil {
		t.Error("calibration found no screen")
	}
}

func FuzzParseConfig(f *testing.F) {
	f.Add([]byte(`{"model_type":"t5","d_model":8,"vocab_size":9,"num_layers":1,"num_heads":2,"d_kv":4,"d_ff":8}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		if c, err := parseConfig("config.json", content); err == nil && (c.distanceBucket(maxTokens, false) >= c.Buckets || c.distanceBucket(-maxTokens, true) < 0) {
			t.Errorf("%s has buckets out of range", content)
		}
	})
}
