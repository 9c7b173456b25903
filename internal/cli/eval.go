package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/model"
	"calque/nlu"
)

func init() { commands = append(commands, newEvalCommand) }

func newEvalCommand() *cobra.Command {
	var asJSON bool
	var lang languageFlag
	cmd := &cobra.Command{
		Use:     "eval MODEL TEST",
		Short:   "Score a parser on annotated examples, by slot and by intent",
		Example: "  calque eval fr.model test.fr.jsonl",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			trained, err := model.Load(args[0])
			if err != nil {
				return err
			}
			test, err := readDataset(cmd, args[1], cmp.Or(string(lang), trained.Lang))
			if err != nil {
				return err
			}
			if len(test.Utterances) == 0 {
				return files.Place{Path: args[1]}.Errorf("add some", "there is no example to score")
			}
			evaluation, err := model.Evaluate(trained, test.Utterances)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), evaluation.Scores())
			}
			return printEvaluation(cmd.OutOrStdout(), evaluation)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the overall figures as one JSON object")
	cmd.Flags().Var(&lang, "lang", "the language to take from the test set (default: the model's)")
	return cmd
}

func printEvaluation(w io.Writer, e *nlu.Evaluation) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	printTallies(table, "slot", e.BySlot)
	printTallies(table, "intent", e.ByIntent)
	s := e.Scores()
	fmt.Fprintf(table, "%d examples: intent accuracy %.1f, exact match %.1f\n", e.Intents.Wanted, s.Intent, s.Exact)
	fmt.Fprintf(table, "slots: precision %.1f, recall %.1f, F1 %.1f (%.1f with nested spans)\n", s.Precision, s.Recall, s.F1, s.F1Nested)
	return table.Flush()
}

// printTallies writes a row for each name, the most wanted first.
func printTallies(table io.Writer, kind string, tallies map[string]nlu.Tally) {
	fmt.Fprintf(table, "%s\twanted\t found\tprecision\trecall\t   F1\n", kind)
	for _, name := range slices.SortedFunc(maps.Keys(tallies), func(a, b string) int {
		return cmp.Or(tallies[b].Wanted-tallies[a].Wanted, cmp.Compare(a, b))
	}) {
		t := tallies[name]
		fmt.Fprintf(table, "%s\t%6d\t%6d\t%9.1f\t%6.1f\t%5.1f\n", cmp.Or(name, "(none)"), t.Wanted, t.Found, t.Precision(), t.Recall(), t.F1())
	}
	fmt.Fprintln(table)
}
