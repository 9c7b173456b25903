package neural

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"calque/internal/checkpoint"
	"calque/internal/files"
	"calque/internal/hub"
	"calque/internal/kernel"
	"calque/text"
)

// fallbackModel serves its three languages when the pair's OPUS-MT model cannot be had.
const fallbackModel = "google-t5/t5-small"

// ErrNoModel means that no default model serves a pair of languages.
var ErrNoModel = errors.New("no translator")

var t5Languages = map[string]string{"de": "German", "fr": "French", "ro": "Romanian"}

// Options says which model to open.
type Options struct {
	From, To string // BCP 47 tags
	Model    string // a name on the hub, or a folder; empty picks the pair's OPUS-MT model
	// Float computes in float32 from the checkpoint: slow, and equal to the transformers library.
	Float bool
	// Progress, if set, follows each download, in bytes.
	Progress func(file string, done, total int64)
	// Note, if set, gets what the user should know: a fallback, or a wait.
	Note func(message string)
}

// Open returns a translator, after downloading and converting its model on first use.
func Open(ctx context.Context, options Options) (*Translator, error) {
	if options.Note == nil {
		options.Note = func(string) {}
	}
	if options.Model != "" {
		return open(ctx, options)
	}
	var first error
	names := defaultModels(text.BaseLanguage(options.From), text.BaseLanguage(options.To))
	for _, options.Model = range names {
		t, err := open(ctx, options)
		if err == nil && options.Model == fallbackModel {
			options.Note(fmt.Sprintf("%s cannot be had, so the weaker %s translates instead.", names[0], fallbackModel))
		}
		if !errors.Is(err, hub.ErrNotFound) && !errors.Is(err, hub.ErrDenied) && !errors.Is(err, hub.ErrOffline) {
			return t, err
		}
		if first == nil {
			first = err
		}
	}
	if errors.Is(first, hub.ErrOffline) {
		return nil, first
	}
	return nil, fmt.Errorf("%w from %s to %s: the hub does not offer %s; name an OPUS-MT or T5 model, or its folder, with --translator",
		ErrNoModel, options.From, options.To, strings.Join(names, " or "))
}

// defaultModels returns the models to try for a pair, the best first.
func defaultModels(from, to string) []string {
	// Some pairs, such as English to Portuguese and Turkish, have only the larger kind.
	names := []string{fmt.Sprintf("Helsinki-NLP/opus-mt-%s-%s", from, to), fmt.Sprintf("Helsinki-NLP/opus-mt-tc-big-%s-%s", from, to)}
	if from == "en" && t5Languages[to] != "" {
		return []string{names[0], fallbackModel}
	}
	return names
}

func open(ctx context.Context, options Options) (*Translator, error) {
	source := &modelFiles{ctx: ctx, name: options.Model, contents: map[string][]byte{}}
	if info, err := os.Stat(options.Model); err != nil || !info.IsDir() {
		if err == nil || !hub.ValidName(options.Model) {
			return nil, fmt.Errorf("%s is not a model's folder or a name on the hub; give one such as Helsinki-NLP/opus-mt-en-fr", options.Model)
		}
		source.hub = hub.FromEnvironment()
		source.hub.Progress = options.Progress
	}
	content, err := source.read("config.json")
	if err != nil {
		return nil, err
	}
	configPath, _ := source.path("config.json")
	c, err := parseConfig(configPath, content)
	if err != nil {
		return nil, err
	}
	t := &Translator{name: options.Model, release: func() error { return nil }}
	if err := t.openVocabularies(source, c, options); err != nil {
		return nil, err
	}
	weights, err := source.weights()
	if err != nil {
		return nil, err
	}
	identity, err := t.identity(source, weights)
	if err != nil {
		return nil, err
	}
	// Kernels round floats in their own order, which can tip a close choice.
	t.id = fmt.Sprintf("neural %s %s %v", identity, kernel.Name(), options.Float)
	if options.Float {
		return t, t.withCheckpoint(source, weights, c, t.buildExact)
	}
	dir, err := files.CacheDir("models")
	if err != nil {
		return nil, err
	}
	name := filepath.Base(options.Model)
	if source.hub != nil {
		name = flatName(options.Model)
	}
	converted := filepath.Join(dir, fmt.Sprintf("%s-%s-%s.bin", name, text.BaseLanguage(options.To), identity))
	if t.load(converted, c) == nil {
		return t, nil
	}
	options.Note(fmt.Sprintf("Preparing %s, once.", options.Model))
	if err := t.withCheckpoint(source, weights, c, func(b *builder) error { return t.convert(ctx, b, converted) }); err != nil {
		return nil, err
	}
	debug.FreeOSMemory()
	return t, t.load(converted, c)
}

func (t *Translator) withCheckpoint(source *modelFiles, path string, c *config, use func(*builder) error) error {
	if err := hub.Verify(path); err != nil {
		return err
	}
	file, err := checkpoint.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	b := &builder{config: c, checkpoint: file, arrays: map[string][]byte{}}
	if err := use(b); b.err == nil {
		return err
	}
	return source.damaged(filepath.Base(path), b.err)
}

func (t *Translator) buildExact(b *builder) (err error) {
	b.exact = true
	if t.network, err = b.network(); err != nil {
		return err
	}
	_, t.views, err = t.observe(context.Background(), calibrationSentences())
	return err
}

func (t *Translator) openVocabularies(source *modelFiles, c *config, options Options) (err error) {
	from, to := text.BaseLanguage(options.From), text.BaseLanguage(options.To)
	wrongPair := func(why string) error {
		return fmt.Errorf("%s does not translate from %s to %s: %s; name another model with --translator", options.Model, options.From, options.To, why)
	}
	if c.isT5() {
		prefix := c.Tasks["translation_"+from+"_to_"+to].Prefix
		if prefix == "" && from == "en" && t5Languages[to] != "" {
			prefix = "translate English to " + t5Languages[to] + ":"
		}
		if prefix == "" {
			return wrongPair("T5 goes from English to French, German or Romanian")
		}
		if t.source, err = newVocabulary(source, "spiece.model", "", c.Vocabulary); err == nil {
			t.target, t.prefix = t.source, idsOf(t.source.encode(prefix))
		}
		return err
	}
	if pair := pairName.FindStringSubmatch(filepath.Base(options.Model)); pair != nil && (pair[1] != from || pair[2] != to) {
		return wrongPair("it goes from " + pair[1] + " to " + pair[2])
	}
	targetTable := "vocab.json"
	if !c.SharedVocabulary {
		targetTable = "target_vocab.json"
	}
	if t.source, err = newVocabulary(source, "source.spm", "vocab.json", c.Vocabulary); err != nil {
		return err
	}
	// Some models on the hub came with the target's table alone, and would write nonsense.
	if t.source.listedShare() < minListedShare {
		return wrongPair("its vocab.json lacks most of the pieces in its source.spm")
	}
	if t.target, err = newVocabulary(source, "target.spm", targetTable, c.DecoderVocabulary); err != nil {
		return err
	}
	if token, found := languageToken(t.source.ids, options.To); !found {
		return wrongPair("it has no token for that target")
	} else if token != "" {
		t.prefix = []int32{t.source.ids[token]}
	}
	return nil
}

// pairName matches the names that give a model's languages. Longer codes may be families of languages,
// and a longer name is a fine-tuned model's, which may end in anything.
var pairName = regexp.MustCompile(`^opus-(?:mt|tatoeba)(?:-tc-big|-tc-base)?-([a-z]{2})-([a-z]{2})$`)

// languageToken returns the token that asks a Marian model for a language, or "" if it has only one.
func languageToken(ids map[string]int32, to string) (token string, found bool) {
	tag := language.Make(to)
	base, _ := tag.Base()
	script, _ := tag.Script()
	codes := []string{strings.ReplaceAll(to, "-", "_")}
	if to == "pt-BR" {
		codes = append(codes, "pob") // OPUS's own code
	}
	// The models name the standard member of a macrolanguage.
	for _, code := range []string{map[string]string{"zh": "cmn", "ar": "arb", "no": "nob", "ms": "zsm", "fa": "pes"}[base.String()], base.ISO3(), base.String()} {
		codes = append(codes, code+"_"+script.String(), code)
	}
	for _, code := range codes {
		if _, found := ids[">>"+code+"<<"]; found {
			return ">>" + code + "<<", true
		}
	}
	return "", !slices.ContainsFunc(slices.Collect(maps.Keys(ids)), isLanguageToken)
}

// identity changes whenever the converted model would. The checkpoint is too large to read at each
// start, so its place, size and date stand for it.
func (t *Translator) identity(source *modelFiles, weights string) (string, error) {
	info, err := os.Stat(weights)
	if err != nil {
		return "", files.Explain(weights, err)
	}
	hash := sha256.New()
	place, _ := filepath.Abs(weights)
	fmt.Fprintln(hash, convertedSeal.Version, place, info.Size(), info.ModTime().UnixNano(), t.prefix)
	for _, name := range slices.Sorted(maps.Keys(source.contents)) {
		hash.Write(source.contents[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8]), nil
}
