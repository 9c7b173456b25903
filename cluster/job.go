package cluster

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"calque/internal/files"
)

const (
	defaultShardBytes = 32e6
	// attempts is how often a pipeline is submitted. Prism retries nothing itself.
	attempts = 3
)

// job is one kind of work. Its three types must suit gob.
type job[Setup, Shard, Result any] struct {
	stage string // what the progress calls it, and how a worker finds it
}

// shardFunc does one shard on a worker. It must be safe for concurrent use.
type shardFunc[Shard, Result any] func(ctx context.Context, shard Shard) (Result, error)

// preparers has, for each stage, how a worker turns a setup into a function of a shard's name.
var preparers = map[string]func(ctx context.Context, f folder, setup string) (shardFunc[string, any], error){}

// setupFile is what every shard of a job needs.
type setupFile[Setup any] struct {
	Stage    string
	Revision string // of the driver's source, which a worker must share
	Program  string // tells this build's results from another's
	Setup    Setup
}

// newJob registers a job. A worker calls prepare once for each setup.
func newJob[Setup, Shard, Result any](stage string, prepare func(context.Context, folder, Setup) (shardFunc[Shard, Result], error)) job[Setup, Shard, Result] {
	preparers[stage] = func(ctx context.Context, f folder, name string) (shardFunc[string, any], error) {
		var file setupFile[Setup]
		if err := f.read(ctx, name+".setup", &file); err != nil {
			return nil, err
		}
		if file.Revision != revision() {
			return nil, fmt.Errorf("a worker was built from revision %q, and the driver from %q; install the same calque-cluster everywhere", revision(), file.Revision)
		}
		do, err := prepare(ctx, f, file.Setup)
		return func(ctx context.Context, name string) (any, error) {
			var shard Shard
			if err := f.read(ctx, name+".shard", &shard); err != nil {
				return nil, err
			}
			return do(ctx, shard)
		}, err
	}
	return job[Setup, Shard, Result]{stage}
}

var revision = sync.OnceValue(func() string {
	if info, found := debug.ReadBuildInfo(); found {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return ""
})

// driver is the cli.Workers of one call.
type driver struct {
	settings
	folder   folder
	progress func(stage string, done, total int64)
	note     func(message string)
}

func (d *driver) shardSize(byDefault int64) int64 { return cmp.Or(int64(d.shardBytes), byDefault) }

// batch is the shards of one run of a job.
type batch[Setup, Shard, Result any] struct {
	job[Setup, Shard, Result]
	*driver
	shards  []string
	results []string // set by run
}

func (j job[Setup, Shard, Result]) on(d *driver) *batch[Setup, Shard, Result] {
	return &batch[Setup, Shard, Result]{job: j, driver: d}
}

func (b *batch[Setup, Shard, Result]) add(ctx context.Context, shard Shard) error {
	name, err := b.folder.add(ctx, ".shard", shard)
	b.shards = append(b.shards, name)
	return err
}

// run returns when every shard has its result.
func (b *batch[Setup, Shard, Result]) run(ctx context.Context, setup Setup) error {
	if len(b.shards) == 0 {
		return nil
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	info, err := os.Stat(program)
	if err != nil {
		return files.Explain(program, err)
	}
	name, err := b.folder.add(ctx, ".setup", setupFile[Setup]{b.stage, revision(), stampOf(info.Size(), info.ModTime()), setup})
	if err != nil {
		return err
	}
	for _, shard := range b.shards {
		b.results = append(b.results, resultName(name, shard))
	}
	for attempt := 1; ; attempt++ {
		err := b.submit(ctx, shardFn{Folder: string(b.folder), Stage: b.stage, Setup: name})
		if err == nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		} else if refusal := refusalIn(err); refusal != nil {
			return refusal
		} else if attempt == attempts {
			return fmt.Errorf("the job failed %d times; the same command goes on from the shards that are done: %w", attempts, err)
		}
		b.note(fmt.Sprintf("Trying the unfinished shards again: %v", err))
	}
}

func stampOf(size int64, modified time.Time) string {
	return fmt.Sprint(size, " ", modified.UnixNano())
}

// submit runs the pipeline once, and follows its progress by the results that appear.
func (b *batch[Setup, Shard, Result]) submit(ctx context.Context, fn shardFn) error {
	ended := make(chan error, 1)
	go func() { ended <- runPipeline(ctx, fn, b.shards, b.processes) }()
	total, interval := int64(len(b.shards)), time.Second
	if !b.folder.isShared() {
		interval = 10 * time.Second
	}
	b.progress(b.stage, 0, total)
	defer b.progress(b.stage, total, total)
	for ticks := time.Tick(interval); ; {
		select {
		case err := <-ended:
			return err
		case <-ticks:
			// A listing that fails costs only the progress.
			present, _ := b.folder.names(ctx, fn.Setup)
			var done int64
			for _, name := range b.results {
				if present[name] {
					done++
				}
			}
			b.progress(b.stage, done, total)
		}
	}
}

// each visits the results, in the order of their shards.
func (b *batch[Setup, Shard, Result]) each(ctx context.Context, visit func(Result) error) error {
	for _, name := range b.results {
		var result Result
		if err := b.folder.read(ctx, name, &result); err != nil {
			return err
		}
		if err := visit(result); err != nil {
			return err
		}
	}
	return nil
}
