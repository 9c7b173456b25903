package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/dataflow" // each registers its runner
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/flink"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/spark"

	"calque/internal/cli"
)

func init() {
	register.DoFn2x2[context.Context, string, string, error](&shardFn{})
	register.Function1x0(discard)
}

// newPipeline spreads the names of some shards over workers.
func newPipeline(fn shardFn, shards []string) *beam.Pipeline {
	p, s := beam.NewPipelineWithRoot()
	// Without the reshuffle, a runner would leave them all with the worker that made the list.
	done := beam.ParDo(s.Scope(fn.Stage), &fn, beam.Reshuffle(s, beam.CreateList(s, shards)))
	// Prism keeps a core spinning while it waits for a stage with no output, so a quick one comes last.
	beam.ParDo0(s, discard, beam.Reshuffle(s, done))
	return p
}

func discard(string) {}

func runPipeline(ctx context.Context, fn shardFn, shards []string, processes int) error {
	shards = slices.Compact(slices.Sorted(slices.Values(shards)))
	if isOwnPrism() {
		return runOnPrism(ctx, fn, shards, processes)
	}
	_, err := beam.Run(ctx, runnerName(), newPipeline(fn, shards))
	return err
}

// shardFn gives a shard its result, unless an earlier attempt has.
type shardFn struct {
	Folder, Stage, Setup string
}

var (
	// prepared has a function for each shardFn, which prepares its setup once in this process.
	prepared sync.Map
	// running bounds a worker's memory, since a runner may start many shards at once. One uses all the
	// cores for most of its time, and a second fills the gaps.
	running = make(chan struct{}, 2)
)

func (fn *shardFn) ProcessElement(ctx context.Context, shard string) (string, error) {
	running <- struct{}{}
	defer func() { <-running }()
	if err := fn.process(ctx, shard); err != nil {
		return "", fmt.Errorf("%s%w%s", refusalStart, err, refusalEnd)
	}
	return shard, nil
}

func (fn *shardFn) process(ctx context.Context, shard string) error {
	f, name := folder(fn.Folder), resultName(fn.Setup, shard)
	if f.read(ctx, name, nil) == nil {
		return nil
	}
	once, _ := prepared.LoadOrStore(*fn, sync.OnceValues(func() (shardFunc[string, any], error) {
		return preparers[fn.Stage](context.WithoutCancel(ctx), f, fn.Setup)
	}))
	do, err := once.(func() (shardFunc[string, any], error))()
	if err != nil {
		prepared.Delete(*fn) // the runner may try again
		return err
	}
	result, err := do(ctx, shard)
	if err != nil {
		return err
	}
	return f.write(ctx, name, result)
}

// A runner returns a worker's error as text, inside its own. These marks let the driver find it.
const refusalStart, refusalEnd = "<calque>", "</calque>"

var refusal = regexp.MustCompile("(?s)" + refusalStart + "(.*?)" + refusalEnd)

// refusalIn returns the error of a shard, such as bad input, or nil if the runner or a worker broke down.
func refusalIn(err error) error {
	if match := refusal.FindStringSubmatch(err.Error()); match != nil {
		return errors.New(match[1])
	}
	return nil
}

var runnerNames = []string{"prism", "flink", "spark", "dataflow"}

// runnerName also takes the spelling of Beam's other SDKs, such as FlinkRunner.
func runnerName() string {
	return strings.TrimSuffix(strings.ToLower(cmp.Or(*runners.Runner, "prism")), "runner")
}

// isOwnPrism reports whether the driver starts the runner and the workers itself.
func isOwnPrism() bool {
	return runnerName() == "prism" && *jobopts.Endpoint == "" && *jobopts.EnvironmentType == ""
}

// checkRunner finds a wrong call before the input is cut, and fills in Beam's flags.
func checkRunner(work string) error {
	if runnerName() == "dataflow" {
		if !isObject(work) {
			return cli.Usagef("Dataflow's workers cannot see this machine's files; give --work a gs:// path")
		}
		return nil
	}
	if *jobopts.Endpoint != "" {
		// Beam would wait two minutes at each attempt.
		connection, err := net.DialTimeout("tcp", *jobopts.Endpoint, 10*time.Second)
		if err != nil {
			return fmt.Errorf("no job server answers at %s (%w); start it, or correct --endpoint", *jobopts.Endpoint, err)
		}
		connection.Close()
	} else if runnerName() != "prism" {
		return cli.Usagef("name the job server of %s with --endpoint, such as localhost:8099", runnerName())
	}
	if !strings.EqualFold(*jobopts.EnvironmentType, "process") {
		return nil
	}
	// The workers' machines have the program, so it need not be sent.
	*jobopts.WorkerBinary = os.DevNull
	if *jobopts.EnvironmentConfig != "" {
		return nil
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	config, err := json.Marshal(map[string]string{"command": program})
	*jobopts.EnvironmentConfig = string(config)
	return err
}
