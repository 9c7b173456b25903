// Package engines opens a translator of any kind from the name that a user gives it.
package engines

import (
	"context"
	"errors"
	"slices"

	"calque/dict"
	"calque/translate"
	"calque/translate/neural"
)

// ErrNoModel means that no translator was named, and no default one serves the pair.
var ErrNoModel = neural.ErrNoModel

// Caching says whose answers are kept in Calque's cache folder.
type Caching int

const (
	CacheRemote  Caching = iota // those of servers, which cost time or money to ask again
	CacheAll                    // local models' too, so that a long job can resume
	CacheNothing                // nor are old answers read
)

// Options says what to open. Only the languages are required.
type Options struct {
	From, To string // BCP 47 tags
	// Names are values of --translator. Several vote together; none picks the pair's OPUS-MT model.
	Names []string
	// Lexicon is soft evidence for words that a translator does not know, the best translation first.
	Lexicon []dict.Entry
	Caching Caching
	// Float runs neural models in float32: slow, and equal to the transformers library.
	Float bool
	// Progress, if set, follows each download, in bytes.
	Progress func(file string, done, total int64)
	// Note, if set, gets what the user should know: a fallback, or a wait.
	Note func(message string)
}

// Engine is an open translator. It is safe for concurrent use.
type Engine struct {
	translate.Translator
	closers []func() error
}

// Close frees the models. The engine must not be used afterwards.
func (e *Engine) Close() error {
	var failures []error
	for _, release := range e.closers {
		failures = append(failures, release())
	}
	return errors.Join(failures...)
}

// Open returns the named translators as one.
func Open(ctx context.Context, options Options) (*Engine, error) {
	if options.Note == nil {
		options.Note = func(string) {}
	}
	names := options.Names
	if len(names) == 0 {
		names = []string{""}
	}
	engine := &Engine{}
	var members []translate.Translator
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			continue
		}
		member, err := engine.open(ctx, name, options)
		if err != nil {
			return nil, errors.Join(err, engine.Close())
		}
		members = append(members, member)
	}
	engine.Translator = translate.Ensemble(members...)
	return engine, nil
}

func (e *Engine) open(ctx context.Context, name string, options Options) (translate.Translator, error) {
	model, err := neural.Open(ctx, neural.Options{From: options.From, To: options.To, Model: name, Float: options.Float, Progress: options.Progress, Note: options.Note})
	if err != nil {
		return nil, err
	}
	e.closers = append(e.closers, model.Close)
	if options.Caching == CacheAll {
		return translate.Cached(model)
	}
	return model, nil
}
