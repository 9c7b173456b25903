// Package cluster runs the heavy step of four of Calque's commands on Apache Beam.
//
// The process that the user starts is the driver. It runs calque's own command, and where that
// reaches its heavy step, cuts the work into shards and writes them to the work folder. A Beam
// pipeline hands their names to workers, which write a result beside each. The driver joins the
// results, and the command goes on. Only names pass through the runner.
package cluster

import (
	"errors"
	"flag"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"calque/internal/cli"
	"calque/internal/files"
)

const maxProcesses = 256

// Main runs one call, as a driver or as the worker that a runner starts, and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if isWorkerCall(args) {
		return workerMain(args, stderr)
	}
	root := &cobra.Command{
		Use:   "calque-cluster",
		Short: "Run Calque's corpus-scale jobs on Apache Beam",
		Long: `Run Calque's corpus-scale jobs on Apache Beam. The commands take the flags of calque's own, and give
the same results. With no --runner they run on this machine, on Prism.

Beam's other flags, such as Dataflow's --project and --region, are taken too.`,
	}
	var options settings
	options.register(root)
	for group, cmd := range cli.WorkerCommands() {
		parent := root
		if group != "" {
			parent = &cobra.Command{Use: group, Short: cmd.Short, Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
				return cli.Usagef("name the command: %s %s", group, cmd.Name())
			}}
			root.AddCommand(parent)
		}
		cmd.Example = strings.ReplaceAll(cmd.Example, "  calque ", "  calque-cluster ")
		cmd.RunE = options.drive(cmd.RunE)
		parent.AddCommand(cmd)
	}
	return cli.Execute(root, args, stdin, stdout, stderr)
}

// settings are the flags that calque lacks.
type settings struct {
	work       string
	shardBytes byteSize
	processes  int
	verbose    bool
}

// shownBeamFlags has the help of those that most calls to a cluster need.
var shownBeamFlags = map[string]string{
	"runner":             "the Beam `runner`: prism, flink, spark or dataflow",
	"endpoint":           "the `host:port` of the runner's job server",
	"environment_type":   "how the runner starts workers, as a `type`: DOCKER (its default), PROCESS or LOOPBACK",
	"environment_config": "the `image` for DOCKER, or {\"command\": PATH} for PROCESS (default: this program's path)",
	"parallelism":        "on Flink, the `number` of slots to use",
}

func (s *settings) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&s.work, "work", "", "a `folder`, gs:// or s3:// path that every worker can write; it is kept (default: a temporary one)")
	flags.Var(&s.shardBytes, "shard-size", "the text in a shard, such as 8MB (default: 64kB for port, else 32MB)")
	flags.IntVar(&s.processes, "workers", 1, "with no cluster, the `number` of worker processes that share this machine's cores")
	flags.BoolVar(&s.verbose, "verbose", false, "print the runner's log")
	flag.VisitAll(func(f *flag.Flag) {
		// The driver must wait for its results, and is no worker.
		if f.Name == "async" || f.Name == "worker" {
			return
		}
		added := flags.VarPF(beamFlag(f.Name), f.Name, "", shownBeamFlags[f.Name])
		added.Hidden = added.Usage == ""
		if value, isBool := f.Value.(interface{ IsBoolFlag() bool }); isBool && value.IsBoolFlag() {
			added.NoOptDefVal = "true"
		}
	})
}

// beamFlag sets one of Beam's flags through the flag package, since Beam passes on only those that
// the package knows to be set.
type beamFlag string

func (f beamFlag) String() string         { return "" }
func (f beamFlag) Type() string           { return "string" }
func (f beamFlag) Set(value string) error { return flag.Set(string(f), value) }

type byteSize int64

func (b *byteSize) String() string { return strconv.FormatInt(int64(*b), 10) }
func (b *byteSize) Type() string   { return "size" }
func (b *byteSize) Set(value string) error {
	size, err := humanize.ParseBytes(value)
	if err != nil || size < 1e3 || size > 1e9 {
		return errors.New("give a size from 1kB to 1GB, such as 8MB")
	}
	*b = byteSize(size)
	return nil
}

type runFunc = func(cmd *cobra.Command, args []string) error

// drive returns a command's function with a driver as its workers.
func (s *settings) drive(run runFunc) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		beam.Init()
		if slog.SetDefault(slog.New(slog.DiscardHandler)); s.verbose {
			slog.SetDefault(slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
		}
		if err := s.check(cmd); err != nil {
			return err
		}
		scratch, lock, err := claimScratch()
		if err != nil {
			return err
		}
		defer lock.Unlock()
		d := &driver{settings: *s}
		d.progress, d.note = cli.NewProgress(cmd.ErrOrStderr())
		if d.folder, err = openFolder(s.work, scratch); err != nil {
			return err
		}
		cli.UseWorkers(cmd, d)
		if err := withLocalCopies(cmd, args, filepath.Join(scratch, "copies"), run); err != nil || s.work != "" {
			return err
		}
		return files.Explain(scratch, os.RemoveAll(scratch))
	}
}

func (s *settings) check(cmd *cobra.Command) error {
	switch {
	case s.processes < 1 || s.processes > maxProcesses:
		return cli.Usagef("--workers goes from 1 to %d", maxProcesses)
	case !slices.Contains(runnerNames, runnerName()):
		return cli.Usagef("there is no --runner %q; choose among %s", runnerName(), strings.Join(runnerNames, ", "))
	case isOwnPrism():
		return nil
	case cmd.Flags().Changed("workers"):
		return cli.Usagef("--workers is for runs with no cluster; a runner has its own flag, such as --parallelism or --num_workers")
	case s.work == "":
		return cli.Usagef("name a folder, gs:// or s3:// path that the runner's workers can write, with --work")
	}
	return checkRunner(s.work)
}

// claimScratch returns a folder in the cache that no other call is using. Only a call that succeeds
// removes it, so the next one finds the shards that were finished.
func claimScratch() (string, *flock.Flock, error) {
	dir, err := files.CacheDir("cluster")
	if err != nil {
		return "", nil, err
	}
	for n := 1; ; n++ {
		scratch := filepath.Join(dir, strconv.Itoa(n))
		lock := flock.New(scratch + ".lock")
		if isLocked, err := lock.TryLock(); isLocked || err != nil {
			return scratch, lock, files.Explain(lock.Path(), err)
		}
	}
}
