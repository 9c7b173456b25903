// Selection: the driver reads the bitext once to draw the sample and cut its source side into shards,
// and once more to write what is kept. Workers score the sentences.

package cluster

import (
	"context"

	"calque/bitext"
	"calque/domain/selection"
	"calque/nlu"
)

type scoringSetup struct {
	Domain *nlu.Dataset
	Lang   string
	Method selection.Method
	Sample selection.Sample
}

// A shard has the source of each pair, or "" if its target is empty. No score needs more.
var scoring = newJob("Scoring", func(_ context.Context, _ folder, setup scoringSetup) (shardFunc[[]string, []selection.Level], error) {
	scorer := selection.Options{Domain: setup.Domain, Lang: setup.Lang, Method: setup.Method}.Scorer(setup.Sample)
	return func(_ context.Context, sources []string) ([]selection.Level, error) {
		pairs := make([]bitext.Pair, len(sources))
		for n, source := range sources {
			pairs[n] = bitext.Pair{Source: source, Target: source}
		}
		return selection.Score(scorer, pairs), nil
	}, nil
})

// Levels implements cli.Workers.
func (d *driver) Levels(ctx context.Context, options selection.Options, pass selection.Pass, emit func([]selection.Level) error) error {
	b, sample := scoring.on(d), selection.NewSample(options.Domain)
	sources := cutter[string]{limit: d.shardSize(defaultShardBytes), emit: func(shard []string) error { return b.add(ctx, shard) }}
	err := pass("Cutting", func(pair bitext.Pair) error {
		if options.Method == selection.MooreLewis {
			sample.Add(pair.Source)
		}
		if pair.Target == "" {
			pair.Source = ""
		}
		return sources.add(pair.Source, int64(len(pair.Source))+1)
	})
	if err == nil {
		err = sources.flush()
	}
	if err == nil {
		err = b.run(ctx, scoringSetup{withoutExtras(options.Domain), options.Lang, options.Method, sample})
	}
	if err != nil {
		return err
	}
	return b.each(ctx, emit)
}

// withoutExtras drops the maps from a dataset. Gob writes them in any order, which would give the
// same setup a new name at each call.
func withoutExtras(data *nlu.Dataset) *nlu.Dataset {
	bare := &nlu.Dataset{Lang: data.Lang, Lists: data.Lists, Regexes: data.Regexes}
	for _, u := range data.Utterances {
		u.Extra, u.Spans = nil, nlu.CloneSpans(u.Spans)
		for span := range nlu.Walk(u.Spans) {
			span.Extra = nil
		}
		bare.Utterances = append(bare.Utterances, u)
	}
	return bare
}
