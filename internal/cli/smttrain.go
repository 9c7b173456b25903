package cli

import (
	"fmt"
	"io"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"calque/bitext"
	"calque/dict"
	"calque/translate/phrase"
)

func init() { smtCommands = append(smtCommands, newSMTTrainCommand) }

func newSMTTrainCommand() *cobra.Command {
	var (
		from, to        languageFlag = "en", ""
		memory                       = memoryFlag(phrase.DefaultMemory)
		output, tune    string
		dictionaries    []string
		untuned, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "train BITEXT [TARGET] --to LANGUAGE -o DIR",
		Short: "Train a translator, whose folder is then a --translator",
		Long: `Train a phrase-based translator, whose folder is then a --translator.

BITEXT is a TMX file, or has a sentence and its translation on each line, parted by a tab or |||.
With TARGET, the two files are parallel, line by line. Without --tune, up to 1,000 pairs are
held out to tune the weights on. An earlier model in DIR is replaced once the new one is whole.`,
		Example: "  calque smt train memory.tmx --to fr -o en-fr\n  calque smt train train.tsv --to de --tune dev.tsv --dict words.tsv --memory 4G -o en-de",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if from == to {
				return usagef("--from and --to are both %s; name two languages", from)
			}
			if output == "" || output == "-" {
				return usagef("a model is a folder; name one with -o")
			}
			progress := newMeter(cmd.ErrOrStderr())
			defer progress.finish()
			training := phrase.Training{
				From: string(from), To: string(to), Untuned: untuned, Memory: int64(memory),
				Progress: func(stage string, done, total int) { progress.update(stage, int64(done), int64(total)) },
			}
			scan := func(paths ...string) phrase.Scan {
				return func(visit func(bitext.Pair) error) error {
					notes, err := bitext.Scan(paths, training.From, training.To, visit)
					for _, note := range notes {
						progress.note(note)
					}
					return err
				}
			}
			if tune != "" {
				training.Tune = []bitext.Pair{}
				if err := scan(tune)(func(pair bitext.Pair) error {
					training.Tune = append(training.Tune, pair)
					return nil
				}); err != nil {
					return err
				}
			}
			for _, path := range dictionaries {
				entries, err := dict.ReadBetween(path, training.From, training.To)
				if err != nil {
					return err
				}
				training.Dictionaries = append(training.Dictionaries, entries...)
			}
			// Left alone, the collector would let the heap grow to twice what is in use.
			defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64(memory)))
			ctx, stop := untilSignal(cmd)
			defer stop()
			report, err := phrase.Train(ctx, scan(args...), output, training)
			if progress.finish(); err != nil && ctx.Err() != nil {
				return fmt.Errorf("interrupted; %s is as it was", output)
			} else if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), report)
			}
			printTraining(cmd.ErrOrStderr(), report, output, untuned)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.Var(&from, "from", "the source language")
	flags.Var(&to, "to", "the target language")
	flags.StringVarP(&output, "output", "o", "", "the model's folder")
	flags.StringVar(&tune, "tune", "", "a bitext to tune the weights on: about 1,000 pairs like those to be translated")
	flags.BoolVar(&untuned, "no-tune", false, "keep the default weights, and hold nothing out")
	flags.StringArrayVar(&dictionaries, "dict", nil, "a dictionary to keep in the model, for words that the bitext lacks; may be repeated")
	flags.Var(&memory, "memory", "about how much memory to use, as 500M or 8G; the rest goes to scratch files beside the model")
	flags.BoolVar(&asJSON, "json", false, "print the counts as JSON")
	cmd.MarkFlagRequired("to")
	cmd.MarkFlagRequired("output")
	cmd.MarkFlagsMutuallyExclusive("tune", "no-tune")
	return cmd
}

func printTraining(w io.Writer, r phrase.Report, dir string, untuned bool) {
	leftOut := func(skipped phrase.Skipped, why string) {
		if skipped.Count > 0 {
			fmt.Fprintf(w, "Left out %d %s, the first at %s.\n", skipped.Count, why, skipped.First)
		}
	}
	leftOut(r.Empty, "with an empty side")
	leftOut(r.Long, fmt.Sprintf("with over %d words a side", phrase.MaxUnits))
	leftOut(r.Uneven, "with sides of very different lengths")
	fmt.Fprintf(w, "Learnt %d phrase pairs from %d sentence pairs.\n", r.PhrasePairs, r.Pairs-r.HeldOut)
	switch {
	case r.HeldOut > 0:
		fmt.Fprintf(w, "Tuned on %d held-out pairs, to BLEU %.1f. With --tune or --no-tune, none is held out.\n", r.TunedOn, r.TuningBLEU)
	case r.TunedOn > 0:
		fmt.Fprintf(w, "Tuned on %d pairs, to BLEU %.1f.\n", r.TunedOn, r.TuningBLEU)
	case !untuned:
		fmt.Fprintln(w, "There are too few pairs to hold some out, so the weights are not tuned.")
	}
	fmt.Fprintf(w, "Use it with --translator %s\n", dir)
}

// memoryFlag is a number of bytes, given in megabytes or gigabytes.
type memoryFlag int64

// leastMemory leaves the aligner shards that are worth learning from.
const leastMemory = 100 << 20

func (f *memoryFlag) Type() string { return "size" }
func (f *memoryFlag) String() string {
	return strconv.FormatFloat(float64(*f)/(1<<30), 'g', 3, 64) + "G"
}
func (f *memoryFlag) Set(value string) error {
	value = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(value), "B"), "I")
	for suffix, unit := range map[string]float64{"M": 1 << 20, "G": 1 << 30} {
		digits, found := strings.CutSuffix(value, suffix)
		if size, err := strconv.ParseFloat(strings.TrimSpace(digits), 64); found && err == nil && size*unit >= leastMemory && size*unit < 1<<60 {
			*f = memoryFlag(size * unit)
			return nil
		}
	}
	return fmt.Errorf("give a size of %dM or more, such as 500M or 8G", leastMemory>>20)
}
