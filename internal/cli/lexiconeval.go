package cli

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/lexicon"
)

func newLexiconEvalCommand() *cobra.Command {
	var (
		from, to  languageFlag = "en", ""
		reference string
		asJSON    bool
	)
	cmd := &cobra.Command{
		Use:   "eval LEXICON",
		Short: "Score a lexicon against reference translations",
		Long: `Score a lexicon against reference translations.

Precision at N is the share of the reference's terms that have a right translation among their first
N candidates. Recall is the share of reference translations that are there. A candidate is right when
it has the stem of a reference translation, and a term with no candidate counts as wrong.`,
		Example: "  calque lexicon eval glossary.tsv --reference termbase.tbx --to fr",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			mined, err := lexicon.Read(args[0], string(from), string(to))
			if err != nil {
				return err
			}
			wanted, err := lexicon.Read(reference, string(from), string(to))
			if err != nil {
				return err
			}
			outcomes := lexicon.Evaluate(mined, wanted, string(to))
			missing := len(slices.DeleteFunc(slices.Clone(outcomes), func(o lexicon.Outcome) bool { return o.Offered > 0 }))
			if missing == len(outcomes) {
				return files.Place{Path: reference}.Errorf("check that both files have the --from language in their first column",
					"%s has none of these terms", args[0])
			}
			figures := map[string]float64{"terms": float64(len(outcomes)), "missing": float64(missing)}
			table := fmt.Sprintf("%d terms, %d with no candidate\ntop  precision  recall\n", len(outcomes), missing)
			for _, top := range []int{1, 5, 20} {
				precision, recall := percent1(outcomes.Precision(top)), percent1(outcomes.Recall(top))
				figures[fmt.Sprint("p@", top)], figures[fmt.Sprint("r@", top)] = precision, recall
				table += fmt.Sprintf("%3d  %9.1f  %6.1f\n", top, precision, recall)
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), figures)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), table)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&reference, "reference", "", "a dictionary `file` with the right translations")
	flags.Var(&from, "from", "the language of the terms")
	flags.Var(&to, "to", "the language of the translations")
	flags.BoolVar(&asJSON, "json", false, "print the figures as JSON")
	for _, name := range []string{"reference", "to"} {
		_ = cmd.MarkFlagRequired(name) // fails only for a flag that does not exist
	}
	return cmd
}

// percent1 returns a share as a percentage with one decimal, rounding a tie to the even digit.
func percent1(share float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(100*share, 'f', 1, 64), 64)
	return rounded
}
