package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"calque/corpus"
	"calque/internal/files"
)

type improveCall struct {
	input      corpusFlags
	outside    poolFlags
	options    corpus.Options
	scoreFiles []string
	output     string
	asJSON     bool
}

func newCorpusImproveCommand() *cobra.Command {
	var call improveCall
	cmd := &cobra.Command{
		Use:   "improve",
		Short: "Keep the documents that have counterparts, and add useful ones from a pool",
		Long: `Keep the documents that have counterparts in the other language, and add useful ones from a pool.

The folder gets source.jsonl and target.jsonl, for the --source and --target of other commands, the
documents that were left out, and report.html.`,
		Example: `  calque corpus improve --source docs/en --target docs/fr --to fr --dict en-fr.tsv -o better \
      --pool-source wiki.en.jsonl --pool-target wiki.fr.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return call.run(cmd) },
	}
	call.input.register(cmd)
	call.outside.register(cmd)
	call.outside.registerPruning(cmd)
	flags := cmd.Flags()
	flags.StringVar((*string)(&call.options.Method), "method", string(corpus.Cover), "one of "+listOf(corpus.Methods))
	flags.IntVar(&call.options.Words, "add-words", 0, "the most words to add (default: as many as the corpus has; no limit for cluster and greedy)")
	flags.Float64Var(&call.options.Depth, "depth", corpus.DefaultDepth, "for cluster, θ: keep what lies at this share of the tree's depth, or deeper")
	flags.Float64Var(&call.options.Threshold, "threshold", corpus.DefaultThreshold, "for greedy, the least M of a pair")
	flags.Uint64Var(&call.options.Seed, "seed", 1, "for random, the seed")
	flags.StringArrayVar(&call.scoreFiles, "pool-scores", nil, "a `file` that corpus rank wrote for this corpus (repeats)")
	flags.StringVarP(&call.output, "output", "o", "", "the `folder` to write")
	flags.BoolVar(&call.asJSON, "json", false, "print the report as one JSON object")
	_ = cmd.MarkFlagRequired("output")
	return cmd
}

func (call *improveCall) check(cmd *cobra.Command) error {
	o, given := call.options, cmd.Flags().Changed
	info, err := os.Stat(call.output)
	switch {
	case call.output == "" || call.output == "-" || err == nil && !info.IsDir():
		return usagef("-o %s is not a folder; name a folder for the documents and the report", call.output)
	case given("depth") && o.Method != corpus.Cluster:
		return usagef("--depth is for --method cluster")
	case given("threshold") && o.Method != corpus.Greedy:
		return usagef("--threshold is for --method greedy")
	case !(0 < o.Depth && o.Depth <= 1 && 0 < o.Threshold && o.Threshold <= 1):
		return usagef("--depth and --threshold must be above 0 and at most 1")
	case given("add-words") && o.Words < 1:
		return usagef("--add-words must be 1 or more; to add nothing, give no pool")
	case (given("add-words") || given("pool-scores") || o.Method == corpus.Random) && len(call.outside.inputs()) == 0:
		return usagef("there is nothing to add from; give --pool-source or --pool-target")
	}
	for _, input := range slices.Concat(call.input.inputs(), call.outside.inputs(), call.scoreFiles) {
		if files.Contains(input, call.output) {
			return usagef("the output %s lies in the input %s, and would be read as documents; give -o another path", call.output, input)
		}
		for _, name := range corpus.SavedNames {
			if err := refuseOverwrite(filepath.Join(call.output, name), input); err != nil {
				return err
			}
		}
	}
	return nil
}

func (call *improveCall) run(cmd *cobra.Command) error {
	pool, err := call.outside.pool(call.options.Method)
	if err != nil {
		return err
	}
	if err := call.check(cmd); err != nil {
		return err
	}
	base, err := call.input.load(cmd)
	if err != nil {
		return err
	}
	if len(call.scoreFiles) > 0 {
		pool.Scores = base.NewPoolScores(pool.Method)
	}
	for _, path := range call.scoreFiles {
		if err := pool.Scores.AddFile(path); err != nil {
			return err
		}
	}
	held, counts, err := base.ReadPool(pool)
	if err != nil {
		return err
	}
	meter := newMeter(cmd.ErrOrStderr())
	defer meter.finish()
	for h, count := range counts {
		if count.Repeated > 0 {
			meter.note(fmt.Sprintf("the pool's %s: passed over %d of %d documents, whose text came before", corpus.Half(h), count.Repeated, count.Documents))
		}
		if count.Pruned() {
			meter.note(fmt.Sprintf("the pool's %s: pruned %d documents to %d candidates", corpus.Half(h), count.Documents-count.Repeated, count.Candidates))
		}
	}
	call.options.Progress = meter.update
	candidates := base.WithPool(held)
	choice, err := candidates.Improve(call.options)
	if err != nil {
		return err
	}
	meter.finish()
	report, err := candidates.Report(choice, counts)
	if err != nil {
		return err
	}
	if err := report.Save(call.output); err != nil {
		return err
	}
	if report.AddedWords > 0 && report.After.M < report.Before.M {
		meter.note("M fell: the added documents bring words that the other side lacks, so the pool may be on other subjects; " +
			"see the report's clusters, and lower --add-words or give a closer pool")
	}
	if call.asJSON {
		return printJSON(cmd.OutOrStdout(), report)
	}
	printImprovement(cmd.OutOrStdout(), report, call.output)
	return nil
}

func printImprovement(w io.Writer, r *corpus.Report, folder string) {
	fmt.Fprintf(w, "M %.3f before and %.3f after", r.Before.M, r.After.M)
	if r.HasPool() {
		fmt.Fprintf(w, ", against %.3f for as much random text of the corpus and pool", r.RandomM)
	} else if r.LeftOut.Documents != [2]int{} {
		fmt.Fprintf(w, ", against %.3f if as much is left out at random", r.RandomM)
	}
	fmt.Fprintln(w)
	fmt.Fprintf(w, "vocabulary kept: %.1f%%\n", 100*r.VocabularyKept)
	for h, side := range [2]corpus.SideScore{r.Before.Source, r.Before.Target} {
		fmt.Fprintf(w, "%s: kept %d of %d documents and added %d, in %s\n", side.Language, r.Kept[h], side.Documents, r.Added[h],
			filepath.Join(folder, corpus.Half(h).String()+".jsonl"))
	}
	fmt.Fprintln(w, "report:", filepath.Join(folder, "report.html"))
}

func newCorpusRankCommand() *cobra.Command {
	var (
		input          corpusFlags
		outside        poolFlags
		method, output string
	)
	cmd := &cobra.Command{
		Use:   "rank",
		Short: "Score part of a large pool ahead of corpus improve",
		Long: `Score part of a large pool against a corpus, so that machines can share the work.

Give the files to corpus improve as --pool-scores, with the same corpus, dictionary and method.`,
		Example: "  calque corpus rank --source en --target fr --to fr --dict en-fr.tsv --pool-source part7.jsonl -o part7.scores",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			pool, err := outside.pool(corpus.Method(method))
			if err != nil {
				return err
			}
			if err := refuseOverwrite(output, slices.Concat(input.inputs(), outside.inputs())...); err != nil {
				return err
			}
			base, err := input.load(cmd)
			if err != nil {
				return err
			}
			scores, err := workersOf(cmd).ScorePool(cmd.Context(), base, pool.Method, pool.Paths)
			if err != nil {
				return err
			}
			return scores.Save(output)
		},
	}
	input.register(cmd)
	outside.register(cmd)
	cmd.Flags().StringVar(&method, "method", string(corpus.Cover), "the method that improve will use: "+listOf(corpus.Methods))
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write")
	_ = cmd.MarkFlagRequired("output")
	cmd.MarkFlagsOneRequired("pool-source", "pool-target")
	return cmd
}
