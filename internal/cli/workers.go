// calque-cluster runs four of these very commands, and only does their heavy step elsewhere. So
// flags, checks, messages and outputs cannot drift apart.

package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"calque/corpus"
	"calque/documents"
	"calque/domain/selection"
	"calque/lexicon"
	"calque/translate/engines"
)

// Workers do the steps that can be spread over machines.
type Workers interface {
	OpenTranslator(ctx context.Context, options engines.Options) (*engines.Engine, error)
	Levels(ctx context.Context, options selection.Options, pass selection.Pass, emit func([]selection.Level) error) error
	ScorePool(ctx context.Context, base *corpus.Corpus, method corpus.Method, paths [2][]string) (*corpus.PoolScores, error)
	Count(ctx context.Context, paths []string, language string) (*lexicon.Counts, error)
}

// WorkerCommands returns the commands that use Workers, by the name of their parent in calque.
func WorkerCommands() map[string]*cobra.Command {
	return map[string]*cobra.Command{
		"": newPortCommand(), "smt": newSelectCommand(), "corpus": newCorpusRankCommand(), "lexicon": newLexiconCountCommand(),
	}
}

type workersKey struct{}

// UseWorkers makes a command hand its heavy step to w.
func UseWorkers(cmd *cobra.Command, w Workers) {
	cmd.SetContext(context.WithValue(cmd.Context(), workersKey{}, w))
}

// Usagef returns the error of a wrong call, for Workers.
func Usagef(format string, args ...any) error { return usagef(format, args...) }

// NewProgress returns how Workers show their progress, and print a line.
func NewProgress(out io.Writer) (update func(stage string, done, total int64), note func(message string)) {
	m := newMeter(out)
	return m.update, m.note
}

func workersOf(cmd *cobra.Command) Workers {
	if w, found := cmd.Context().Value(workersKey{}).(Workers); found {
		return w
	}
	return thisProcess{}
}

type thisProcess struct{}

func (thisProcess) OpenTranslator(ctx context.Context, options engines.Options) (*engines.Engine, error) {
	return engines.Open(ctx, options)
}

func (thisProcess) Levels(ctx context.Context, options selection.Options, pass selection.Pass, emit func([]selection.Level) error) error {
	return selection.Levels(ctx, options, pass, emit)
}

func (thisProcess) ScorePool(_ context.Context, base *corpus.Corpus, method corpus.Method, paths [2][]string) (*corpus.PoolScores, error) {
	return base.ScorePool(method, paths)
}

func (thisProcess) Count(_ context.Context, paths []string, language string) (*lexicon.Counts, error) {
	return lexicon.CountStream(documents.In(paths...), language)
}
