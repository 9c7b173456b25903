// Scoring a pool: each worker analyses the base corpus once, and scores its shards against it.

package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"calque/corpus"
	"calque/dict"
	"calque/documents"
	"calque/internal/cli"
)

type rankingSetup struct {
	Method     corpus.Method
	From, To   string
	Base       [2][]documents.Document
	Dictionary []dict.Entry
}

type poolShard struct {
	Half  corpus.Half
	Shard documentShard
}

type shardScores struct {
	Half   corpus.Half
	Scores map[corpus.Key]float32
}

var ranking = newJob("Ranking", func(_ context.Context, _ folder, setup rankingSetup) (shardFunc[poolShard, shardScores], error) {
	base := corpus.New(corpus.Analyze(setup.Base[corpus.SourceHalf], setup.From), corpus.Analyze(setup.Base[corpus.TargetHalf], setup.To),
		corpus.NewDictionary(setup.Dictionary, setup.From, setup.To))
	return func(ctx context.Context, pool poolShard) (shardScores, error) {
		scores, err := base.ScoreStream(setup.Method, pool.Half, pool.Shard.stream(ctx))
		return shardScores{pool.Half, scores}, err
	}, nil
})

// ScorePool implements cli.Workers.
func (d *driver) ScorePool(ctx context.Context, base *corpus.Corpus, method corpus.Method, paths [2][]string) (*corpus.PoolScores, error) {
	b := ranking.on(d)
	for h, paths := range paths {
		half := corpus.Half(h)
		all, err := checkedPool(ctx, base, half, paths)
		if err != nil {
			return nil, err
		}
		if err := d.cutDocuments(ctx, all, func(shard documentShard) error { return b.add(ctx, poolShard{half, shard}) }); err != nil {
			return nil, err
		}
	}
	err := b.run(ctx, rankingSetup{method, base.Source.Language, base.Target.Language,
		[2][]documents.Document{base.Source.Documents, base.Target.Documents}, base.Dictionary.Entries})
	if err != nil {
		return nil, err
	}
	scores := base.NewPoolScores(method)
	return scores, b.each(ctx, func(shard shardScores) error {
		maps.Copy(scores.Scores[shard.Half], shard.Scores)
		return nil
	})
}

// checkedPool lists the files of half a pool, and reads as much of each path as the local checks need.
func checkedPool(ctx context.Context, base *corpus.Corpus, half corpus.Half, paths []string) (all []documentFile, err error) {
	enough, hasWords := errors.New("enough is read"), false
	readStart := func(path string, visit func(documents.Document) error) error {
		found, err := filesAt(ctx, path)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(found, func(file documentFile) bool { return file.Stamp == "" }) {
			return cli.Usagef("the start of a pool is read twice, so give files, and not standard input or a pipe: %s", path)
		}
		all = append(all, found...)
		count := 0
		err = documentShard{Files: found}.stream(ctx)(func(d documents.Document) error {
			if count++; count > corpus.CheckedDocuments && hasWords {
				return enough
			}
			hasWords = hasWords || strings.ContainsFunc(d.Text, unicode.IsLetter)
			return visit(d)
		})
		if err == enough {
			return nil
		}
		return err
	}
	err = base.PoolDocuments(half, paths, readStart)(func(documents.Document) error { return nil })
	return all, err
}
