// Porting: the driver runs the whole port with a translator that spreads each large round of
// requests over workers. The steps between the rounds need all the examples, and stay on the driver.

package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"slices"

	"calque/internal/cli"
	"calque/translate"
	"calque/translate/engines"
	"calque/translate/phrase"
	"calque/translate/remote"
)

// requestShardBytes is about 1,500 sentences, or a minute of a neural model on one core.
const requestShardBytes = 64e3

type translatingSetup struct {
	From, To         string
	Models, Lexicons []sharedPath
	Float            bool
	// ID is the driver's translator's, so that another model's results get other names.
	ID string
}

var translating = newJob("Translating", func(ctx context.Context, f folder, setup translatingSetup) (shardFunc[[]translate.Request, [][]translate.Candidate], error) {
	options := engines.Options{From: setup.From, To: setup.To, Float: setup.Float, Caching: engines.CacheNothing}
	var err error
	if options.Names, err = f.fetch(ctx, setup.Models); err != nil {
		return nil, err
	}
	if options.Lexicons, err = f.fetch(ctx, setup.Lexicons); err != nil {
		return nil, err
	}
	engine, err := engines.Open(ctx, options) // it lasts as long as the worker
	return func(ctx context.Context, requests []translate.Request) ([][]translate.Candidate, error) {
		return translate.All(ctx, engine, requests, nil)
	}, err
})

// OpenTranslator implements cli.Workers.
func (d *driver) OpenTranslator(ctx context.Context, options engines.Options) (*engines.Engine, error) {
	if len(options.Names) == 0 && !isOwnPrism() {
		return nil, cli.Usagef("name the model with --translator, so that no worker falls back on another")
	}
	if slices.ContainsFunc(options.Names, remote.IsAddress) || !slices.Equal(engines.Inputs(options.Names), options.Names) {
		return nil, cli.Usagef("a server or Moses's files translate no faster from a cluster; use calque port")
	}
	isFresh := options.Caching == engines.CacheNothing
	options.Caching = engines.CacheNothing
	engine, err := engines.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	t := &spreadTranslator{Translator: engine.Translator, driver: d, options: options}
	if engine.Translator = t; isFresh {
		t.salt = rand.Text()
	} else if len(options.Names) != 1 || !phrase.IsModel(options.Names[0]) {
		// As in calque port, which can then use the answers. A phrase model is faster than the cache.
		if engine.Translator, err = translate.Cached(t); err != nil {
			engine.Close()
			return nil, err
		}
	}
	return engine, nil
}

// spreadTranslator gives the answers of the translator within it.
type spreadTranslator struct {
	translate.Translator
	driver  *driver
	options engines.Options
	salt    string            // keeps --fresh from finding earlier results
	setup   *translatingSetup // made when first needed, since it may upload the model
}

func (t *spreadTranslator) Translate(ctx context.Context, requests []translate.Request, deliver func(int, []translate.Candidate)) error {
	shards := byGroup(requests, t.driver.shardSize(requestShardBytes))
	if len(shards) < 2 {
		// The driver is as quick as one worker, and has already started.
		return t.Translator.Translate(ctx, requests, deliver)
	}
	if err := t.share(ctx); err != nil {
		return err
	}
	b := translating.on(t.driver)
	for _, indices := range shards {
		shard := make([]translate.Request, len(indices))
		for n, index := range indices {
			shard[n] = requests[index]
			shard[n].Group = ""
		}
		if err := b.add(ctx, shard); err != nil {
			return err
		}
	}
	if err := b.run(ctx, *t.setup); err != nil {
		return err
	}
	return b.each(ctx, func(answers [][]translate.Candidate) error {
		for n, index := range shards[0] {
			deliver(index, answers[n])
		}
		shards = shards[1:]
		return nil
	})
}

func (t *spreadTranslator) share(ctx context.Context) error {
	if t.setup != nil {
		return nil
	}
	setup := translatingSetup{From: t.options.From, To: t.options.To, Float: t.options.Float, ID: t.ID() + t.salt}
	for _, name := range t.options.Names {
		model := sharedPath{Path: name}
		// What is no folder is a name on the hub, which each worker downloads.
		if _, err := os.Stat(name); err == nil {
			if model, err = t.driver.folder.share(ctx, name); err != nil {
				return err
			}
		}
		setup.Models = append(setup.Models, model)
	}
	for _, path := range t.options.Lexicons {
		lexicon, err := t.driver.folder.share(ctx, path)
		if err != nil {
			return err
		}
		setup.Lexicons = append(setup.Lexicons, lexicon)
	}
	t.setup = &setup
	return nil
}

// byGroup deals the indices of requests into shards of about limit bytes of text. A template's group
// stays in one shard, unless it alone would fill one.
func byGroup(requests []translate.Request, limit int64) (shards [][]int) {
	order := make([]int, len(requests))
	for n := range order {
		order[n] = n
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(requests[a].Group, requests[b].Group) })
	var start int
	var size, groupSize int64
	for n, index := range order {
		if group := requests[index].Group; n > 0 && (group != requests[order[n-1]].Group || groupSize >= limit) {
			if groupSize = 0; size >= limit {
				shards, start, size = append(shards, order[start:n]), n, 0
			}
		}
		length := int64(len(requests[index].Text))
		size, groupSize = size+length, groupSize+length
	}
	if start < len(order) {
		shards = append(shards, order[start:])
	}
	return shards
}
