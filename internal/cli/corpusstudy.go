package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"calque/corpus"
	"calque/lexicon"
	"calque/study"
)

func init() { studyCommands = append(studyCommands, newLexiconStudyCommand) }

type lexiconStudyCall struct {
	input   corpusFlags
	outside poolFlags
	out     studyOutput
	methods []string
	task    study.LexiconTask
}

func newLexiconStudyCommand() *cobra.Command {
	var call lexiconStudyCall
	cmd := &cobra.Command{
		Use:   "lexicon",
		Short: "Measure what improving a corpus adds to a mined lexicon (Li et al., tables 1 and 2)",
		Long: `Measure what improving a corpus adds to a mined lexicon (Li et al., tables 1 and 2).

A tenth of the dictionary is held out. With the rest, the corpus is improved by each method and mined
for the held-out words. Precision and recall are given by the words' frequency.`,
		Example: `  calque study lexicon --source docs/en --target docs/fr --to fr --dict en-fr.tsv \
      --pool-source wiki.en.jsonl --pool-target wiki.fr.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return call.run(cmd) },
	}
	call.input.register(cmd)
	call.outside.register(cmd)
	call.outside.registerPruning(cmd)
	call.out.register(cmd)
	flags, mining := cmd.Flags(), &call.task.Mining
	flags.StringSliceVar(&call.methods, "methods", []string{"random", "greedy", "cluster", "cover"}, "the `methods` of corpus improve to compare; random needs a pool")
	flags.IntVar(&call.task.Words, "add-words", 0, "the most words that each method adds (default: as many as the corpus has)")
	flags.StringVar((*string)(&mining.Method), "miner", string(lexicon.Standard), "the method of lexicon mine: one of "+listOf(lexicon.Methods))
	flags.StringVar((*string)(&mining.Weighting), "weighting", string(lexicon.Weightings[0]), "for --miner standard, one of "+listOf(lexicon.Weightings))
	flags.IntVar(&mining.Top, "top", lexicon.DefaultTop, "the `number` of a word's candidates that count")
	flags.Uint64Var(&call.task.Seed, "seed", 1, "the seed of the hold-out and of the random corpus")
	return cmd
}

func (call *lexiconStudyCall) check(cmd *cobra.Command) error {
	mining, given := call.task.Mining, cmd.Flags().Changed
	switch {
	case !slices.Contains(lexicon.Methods, mining.Method):
		return usagef("there is no --miner %q; choose among %s", mining.Method, listOf(lexicon.Methods))
	case !slices.Contains(lexicon.Weightings, mining.Weighting):
		return usagef("there is no --weighting %q; choose among %s", mining.Weighting, listOf(lexicon.Weightings))
	case given("weighting") && mining.Method != lexicon.Standard:
		return usagef("--weighting is for --miner standard")
	case mining.Top < 1 || given("add-words") && call.task.Words < 1:
		return usagef("--top and --add-words must be 1 or more")
	}
	return call.out.check(slices.Concat(call.input.inputs(), call.outside.inputs())...)
}

func (call *lexiconStudyCall) run(cmd *cobra.Command) (err error) {
	task := call.task
	for _, name := range call.methods {
		method := corpus.Method(name)
		if task.Pool, err = call.outside.pool(method); err != nil {
			return err
		}
		if method != corpus.Random || len(call.outside.inputs()) > 0 {
			task.Methods = append(task.Methods, method)
		}
	}
	if err := call.check(cmd); err != nil {
		return err
	}
	if task.Corpus, err = call.input.load(cmd); err != nil {
		return err
	}
	meter := newMeter(cmd.ErrOrStderr())
	defer meter.finish()
	task.Progress = meter.update
	tables, err := study.Lexicon(cmd.Context(), task)
	if err != nil {
		return err
	}
	meter.finish()
	return call.out.show(cmd, tables...)
}
