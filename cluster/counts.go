// Counting: workers count their shards. Adding up counts costs nearly as much as making them, so
// when there are many, workers first add up groups of about the square root of their number.

package cluster

import (
	"context"
	"math"
	"slices"

	"calque/documents"
	"calque/lexicon"
)

// mostMergedByDriver counts are added up without a second pipeline.
const mostMergedByDriver = 16

var counting = newJob("Counting", func(_ context.Context, _ folder, language string) (shardFunc[documentShard, *lexicon.Counts], error) {
	return func(ctx context.Context, shard documentShard) (*lexicon.Counts, error) {
		return lexicon.CountStream(shard.stream(ctx), language)
	}, nil
})

// A shard is the names of some results of counting.
var merging = newJob("Merging", func(_ context.Context, f folder, _ string) (shardFunc[[]string, *lexicon.Counts], error) {
	return f.mergeCounts, nil
})

func (f folder) mergeCounts(ctx context.Context, names []string) (*lexicon.Counts, error) {
	shards := make([]*lexicon.Counts, len(names))
	for n, name := range names {
		if err := f.read(ctx, name, &shards[n]); err != nil {
			return nil, err
		}
	}
	if len(shards) == 1 {
		return shards[0], nil
	}
	return lexicon.Merge(shards...)
}

// Count implements cli.Workers.
func (d *driver) Count(ctx context.Context, paths []string, language string) (*lexicon.Counts, error) {
	var all []documentFile
	for _, path := range paths {
		found, err := filesAt(ctx, path)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	counts := counting.on(d)
	if err := d.cutDocuments(ctx, all, func(shard documentShard) error { return counts.add(ctx, shard) }); err != nil {
		return nil, err
	}
	if err := counts.run(ctx, language); err != nil {
		return nil, err
	}
	if n := len(counts.results); n == 0 {
		return lexicon.CountStream(documents.In(), language)
	} else if n <= mostMergedByDriver {
		return d.folder.mergeCounts(ctx, counts.results)
	}
	sums := merging.on(d)
	for group := range slices.Chunk(counts.results, int(math.Ceil(math.Sqrt(float64(len(counts.results)))))) {
		if err := sums.add(ctx, group); err != nil {
			return nil, err
		}
	}
	if err := sums.run(ctx, language); err != nil {
		return nil, err
	}
	return d.folder.mergeCounts(ctx, sums.results)
}
