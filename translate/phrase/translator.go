package phrase

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"calque/align"
	"calque/dict"
	"calque/internal/files"
	"calque/internal/pack"
	"calque/internal/parallel"
	"calque/text"
	"calque/translate"
)

// decoderVersion is part of the ID. Raise it when the same model would give other answers.
const decoderVersion = 3

// Options are the settings of Open.
type Options struct {
	From, To string // the model must be for these languages; "" accepts any
	// Lexicon adds translations, above all for the words that the bitext lacked, in any inflection.
	Lexicon []dict.Entry
}

// Translator is a translate.Translator. It is safe for concurrent use.
type Translator struct {
	model    *model
	id       string
	decoders sync.Pool
	release  func() error
}

// Open memory-maps the model in a folder. The caller must close it.
func Open(dir string, options Options) (*Translator, error) {
	t := new(Translator)
	release, err := pack.Map(seal, filepath.Join(dir, modelFile), func(payload []byte) error {
		parts, err := pack.Split(payload)
		if err != nil {
			return err
		}
		m, err := newModel(parts)
		if err != nil {
			return err
		}
		for _, tags := range [2][2]string{{options.From, m.From}, {options.To, m.To}} {
			if tags[0] != "" && text.BaseLanguage(tags[0]) != text.BaseLanguage(tags[1]) {
				return files.Place{Path: dir}.Errorf("train one for that pair with calque smt train",
					"the model translates %s to %s, not %s to %s", m.From, m.To, options.From, options.To)
			}
		}
		if err := checkDirections(options.Lexicon, m.source, m.target); err != nil {
			return err
		}
		stored, err := decodeEntries(parts[lexiconPart])
		m.lexicon = newLexicon(m, slices.Concat(options.Lexicon, stored))
		hash := sha256.Sum256(slices.Concat(parts[headerPart], encodeEntries(options.Lexicon)))
		t.model, t.id = m, fmt.Sprintf("phrase-%d-%x", decoderVersion, hash[:12])
		return err
	})
	if err != nil {
		return nil, err
	}
	t.release, t.decoders.New = release, func() any { return newDecoder(t.model) }
	return t, nil
}

// Close releases the model's file.
func (t *Translator) Close() error { return t.release() }

// ID changes with the model and the lexicon.
func (t *Translator) ID() string { return t.id }

// Abilities leaves out scoring, since most given translations cannot be made of the table's phrases.
func (t *Translator) Abilities() translate.Abilities {
	return translate.Abilities{Attention: true, Constraints: true}
}

// Translate answers the requests on all cores.
func (t *Translator) Translate(ctx context.Context, requests []translate.Request, deliver func(int, []translate.Candidate)) error {
	var delivering sync.Mutex
	decoders := make([]*decoder, parallel.Workers())
	parallel.For(len(requests), func(worker, index int) {
		if ctx.Err() != nil {
			return
		}
		if decoders[worker] == nil {
			decoders[worker] = t.decoders.Get().(*decoder)
		}
		candidates := decoders[worker].answer(requests[index])
		delivering.Lock()
		defer delivering.Unlock()
		deliver(index, candidates)
	})
	for _, d := range decoders {
		if d != nil {
			t.decoders.Put(d)
		}
	}
	return ctx.Err()
}

func holds(s, phrase string) bool {
	return len(text.Words(phrase)) == 0 || len(translate.Occurrences(s, phrase)) > 0
}

func (d *decoder) answer(request translate.Request) (candidates []translate.Candidate) {
	if request.Given != nil {
		return nil
	}
	s, wanted := d.newSentence(request.Text), max(request.NBest, 1)
	if len(s.units) == 0 || !d.require(s, request.Required) {
		return nil
	}
	var best, offset float32
	tried := 0
	for result := range d.derivations(s, max(defaultBeam, request.Beam, wanted)) {
		if tried++; tried == 1 {
			// Scores are not probabilities, but their differences act as log-odds. The best translation
			// is given the probability of its phrases, tempered since each has many near equals.
			const temper = 0.4
			best, offset = result.score, temper*d.features(s, result)[targetGivenSource]
		}
		if request.Margin > 0 && best-result.score > request.Margin || tried > 4*wanted {
			break
		}
		words := d.outputWords(s, result)
		c := translate.Candidate{Text: d.write(s, words), LogProb: offset + result.score - best}
		if slices.ContainsFunc(candidates, func(other translate.Candidate) bool { return other.Text == c.Text }) ||
			slices.ContainsFunc(request.Required, func(phrase string) bool { return !holds(c.Text, phrase) }) {
			continue
		}
		// The length is the source's, so that Score ranks candidates as the search did.
		if c.Length = len(s.units) + 1; request.Attention && len(s.units) <= align.MaxTokens {
			c.Attention = attention(s, c.Text, words)
		}
		if candidates = append(candidates, c); len(candidates) == wanted {
			break
		}
	}
	return candidates
}
