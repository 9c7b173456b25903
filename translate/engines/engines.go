// Package engines opens a translator of any kind from the name that a user gives it.
package engines

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"calque/dict"
	"calque/internal/files"
	"calque/translate"
	"calque/translate/moses"
	"calque/translate/neural"
	"calque/translate/phrase"
	"calque/translate/remote"
)

// ErrNoModel means that no translator was named, and no default one serves the pair.
var ErrNoModel = neural.ErrNoModel

// Caching says whose answers are kept in Calque's cache folder.
type Caching int

const (
	CacheRemote  Caching = iota // those of servers, which cost time or money to ask again
	CacheAll                    // neural models' too, so that a long job can resume
	CacheNothing                // nor are old answers read
)

// Options says what to open. Only the languages are required.
type Options struct {
	From, To string // BCP 47 tags
	// Names are values of --translator. Several vote together; none picks the pair's OPUS-MT model.
	Names []string
	// Lexicons are paths of dictionaries: soft evidence for words that a translator does not know.
	Lexicons []string
	Caching  Caching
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
	var lexicon []dict.Entry
	for _, path := range options.Lexicons {
		entries, err := dict.ReadBetween(path, options.From, options.To)
		if err != nil {
			return nil, err
		}
		lexicon = append(lexicon, entries...)
	}
	engine := &Engine{}
	var members []translate.Translator
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			continue
		}
		member, err := engine.open(ctx, name, lexicon, options)
		if err != nil {
			return nil, errors.Join(err, engine.Close())
		}
		members = append(members, member)
	}
	engine.Translator = translate.Ensemble(members...)
	return engine, nil
}

// open returns one translator, with its cache and the lexicon.
func (e *Engine) open(ctx context.Context, name string, lexicon []dict.Entry, options Options) (t translate.Translator, err error) {
	isCached := options.Caching == CacheAll
	switch {
	case remote.IsAddress(name):
		server, err := remote.Open(ctx, remote.Options{From: options.From, To: options.To, Address: name, Note: options.Note})
		if err != nil {
			return nil, err
		}
		t, isCached, e.closers = server, options.Caching != CacheNothing, append(e.closers, server.Close)
	case strings.HasPrefix(name, mosesPrefix):
		if t, err = e.openMoses(name, options); err != nil {
			return nil, err
		}
		// A cache would hide the sentences that the files lack.
		isCached = false
	case name != "" && phrase.IsModel(name):
		model, err := phrase.Open(name, phrase.Options{From: options.From, To: options.To, Lexicon: lexicon})
		if err != nil {
			return nil, err
		}
		// It weighs the lexicon in its own search, and is faster than the cache.
		t, lexicon, isCached, e.closers = model, nil, false, append(e.closers, model.Close)
	default:
		model, err := neural.Open(ctx, neural.Options{From: options.From, To: options.To, Model: name, Float: options.Float, Progress: options.Progress, Note: options.Note})
		if err != nil {
			return nil, err
		}
		t, e.closers = model, append(e.closers, model.Close)
	}
	if isCached {
		if t, err = translate.Cached(t); err != nil {
			return nil, err
		}
	}
	return translate.WithLexicon(t, lexicon, options.To), nil
}

const mosesPrefix = "moses:"

// Inputs returns the files and folders that some translators read, which no output may replace.
func Inputs(names []string) (paths []string) {
	for _, name := range names {
		if pair, isMoses := strings.CutPrefix(name, mosesPrefix); isMoses {
			paths = append(paths, strings.Split(pair, ",")...)
		} else if !remote.IsAddress(name) {
			paths = append(paths, name)
		}
	}
	return paths
}

// mosesFiles returns the input and the list, if a name is moses:INPUT,NBEST.
func mosesFiles(name string) (paths []string, named bool) {
	paths = Inputs([]string{name})
	return paths, len(paths) == 2 && !slices.Contains(paths, "")
}

// openMoses reads moses:INPUT,NBEST. Closing it lists the sentences that Moses has yet to translate.
func (e *Engine) openMoses(name string, options Options) (translate.Translator, error) {
	paths, named := mosesFiles(name)
	if !named {
		return nil, fmt.Errorf("%s does not name two files; write moses:INPUT,NBEST, the sentences that Moses read and the list that it wrote", name)
	}
	t, err := moses.Open(paths[0], paths[1], options.To)
	if err != nil {
		return nil, err
	}
	e.closers = append(e.closers, func() error {
		missing, path := t.Missing(), paths[0]+".missing"
		if len(missing) == 0 {
			// An earlier run's list would be added to the input twice.
			os.Remove(path)
			return nil
		}
		advice := fmt.Sprintf("They are in %s: tokenise them, add them to %s, run Moses, and run this again.", path, paths[0])
		err := files.WriteBytes(path, []byte(strings.Join(missing, "\n")+"\n"))
		if err != nil {
			advice = err.Error()
		}
		options.Note(fmt.Sprintf("%s has no translation for %d of the sentences. %s", paths[1], len(missing), advice))
		return err
	})
	return t, nil
}
