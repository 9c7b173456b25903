// Package model trains, saves and loads a parser of either engine.
//
// A model file is a sealed file (files.Seal) whose payload is one gob value. It holds no map, so
// that the same data gives the same bytes.
package model

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"calque/grammar"
	"calque/grammar/srgs"
	"calque/internal/files"
	"calque/internal/parallel"
	"calque/nlu"
	"calque/nlu/intent"
	"calque/tagger"
	"calque/text"
)

// Parser finds the intent and the spans of a text. It is safe for concurrent use.
type Parser interface {
	// Parse returns up to n distinct parses, the best first, with offsets into the text as typed.
	Parse(text string, n int) ([]nlu.Utterance, error)
}

// Engines names the kinds of model, the default first.
var Engines = []string{"tagger", "grammar"}

const (
	// MaxParses is the longest n-best list.
	MaxParses = 100
	// maxListBytes bounds the length of a text times the number of its parses.
	maxListBytes = 2 * nlu.MaxTextBytes
)

var seal = files.Seal{Kind: "model", Version: 1, Remedy: "make one with calque train"}

// Model is a trained parser. It always gives at least one parse.
type Model struct {
	Lang     string
	Grammar  *grammar.Grammar // nil for a tagger
	parser   Parser
	concepts []concept // sorted by label
}

type stored struct {
	Lang      string
	Tagger    *tagger.Tagger // or else a grammar:
	Root      string
	RuleNames []string
	Rules     []*grammar.Node
	Cues      *intent.Classifier
	Concepts  []concept
}

// CheckEngine fails unless name is one of Engines.
func CheckEngine(name string) error {
	if !slices.Contains(Engines, name) {
		return fmt.Errorf("there is no engine %q; use %s", name, strings.Join(Engines, " or "))
	}
	return nil
}

// Train learns a model from a dataset. An empty engine is the default one.
func Train(data *nlu.Dataset, engine string) (*Model, error) {
	engine = cmp.Or(engine, Engines[0])
	if err := CheckEngine(engine); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(data.Utterances, func(u nlu.Utterance) bool { return hasWords(u.Text) }) {
		return nil, errors.New("there is no example to learn from; add some that hold words")
	}
	data = described(data)
	concepts := summarize(data)
	if engine == "tagger" {
		return &Model{Lang: data.Lang, parser: tagger.Train(data), concepts: concepts}, nil
	}
	learnPhrases(data, concepts)
	return fromGrammar(grammar.Induce(data), data.Lang, concepts)
}

// FromGrammar returns the model of a grammar, whether induced or written by hand.
func FromGrammar(g *grammar.Grammar, lang string) (*Model, error) {
	return fromGrammar(g, lang, nil)
}

func fromGrammar(g *grammar.Grammar, lang string, concepts []concept) (*Model, error) {
	parser, err := compile(g, lang, concepts)
	if err != nil {
		return nil, err
	}
	return &Model{Lang: lang, Grammar: g, parser: parser, concepts: concepts}, nil
}

// Save writes the model whole or not at all.
func (m *Model) Save(path string) error {
	if asXML, named := srgs.FormOf(path); named {
		return m.saveSRGS(path, asXML)
	}
	content := stored{Lang: m.Lang, Concepts: m.concepts}
	content.Tagger, _ = m.parser.(*tagger.Tagger)
	if g := m.Grammar; g != nil {
		content.Root, content.Cues, content.RuleNames = g.Root, g.Cues, slices.Sorted(maps.Keys(g.Rules))
		for _, name := range content.RuleNames {
			content.Rules = append(content.Rules, g.Rules[name])
		}
	}
	return seal.Write(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(content) })
}

// Load reads what Save wrote, or any SRGS grammar.
func Load(path string) (*Model, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var sealed bytes.Buffer
	if _, err := sealed.ReadFrom(io.LimitReader(file, files.MaxFile)); err != nil {
		return nil, files.Explain(path, err)
	}
	if srgs.Detect(path, sealed.Bytes()) {
		return loadSRGS(path)
	}
	payload, err := seal.Payload(path, sealed.Bytes())
	if err != nil {
		return nil, err
	}
	var content stored
	if err := gob.NewDecoder(bytes.NewReader(payload)).Decode(&content); err != nil || len(content.Rules) != len(content.RuleNames) {
		return nil, files.Place{Path: path}.Errorf(seal.Remedy, "the file is damaged")
	}
	if content.Tagger != nil {
		return &Model{Lang: content.Lang, parser: content.Tagger, concepts: content.Concepts}, nil
	}
	g := &grammar.Grammar{Root: content.Root, Rules: map[string]*grammar.Node{}, Cues: content.Cues}
	for i, name := range content.RuleNames {
		g.Rules[name] = content.Rules[i]
	}
	return fromGrammar(g, content.Lang, content.Concepts)
}

// Parse returns from 1 to n parses, the best first. A text with no words, or one that a grammar
// does not cover, gets a parse with no intent and no spans.
func (m *Model) Parse(s string, n int) ([]nlu.Utterance, error) {
	if n < 1 || n > MaxParses {
		return nil, fmt.Errorf("%d parses were asked for; ask for 1 to %d", n, MaxParses)
	}
	if err := (&nlu.Utterance{Text: s}).Check(); err != nil {
		return nil, err
	}
	if n*len(s) > maxListBytes {
		return nil, fmt.Errorf("%d parses of this text would pass the limit of %d bytes; split it, or ask for fewer", n, maxListBytes)
	}
	if hasWords(s) {
		if parses, err := m.parser.Parse(s, n); err != nil || len(parses) > 0 {
			m.giveCanonicalValues(parses)
			return parses, err
		}
	}
	return []nlu.Utterance{{Text: s}}, nil
}

// hasWords seldom needs to tokenise.
func hasWords(s string) bool {
	return strings.ContainsFunc(s, unicode.IsLower) || len(text.Words(s)) > 0
}

// Evaluate parses the text of each gold utterance on all cores, and scores the best parses.
func Evaluate(p Parser, gold []nlu.Utterance) (*nlu.Evaluation, error) {
	guesses, errs := make([]nlu.Utterance, len(gold)), make([]error, len(gold))
	parallel.For(len(gold), func(_, i int) {
		parses, err := p.Parse(gold[i].Text, 1)
		if errs[i] = err; len(parses) > 0 {
			guesses[i] = parses[0]
		}
	})
	evaluation := new(nlu.Evaluation)
	for i, u := range gold {
		if errs[i] != nil {
			return nil, u.Place.Errorf("", "%v", errs[i])
		}
		evaluation.Add(u, guesses[i])
	}
	return evaluation, nil
}
