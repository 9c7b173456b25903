package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"calque/internal/files"
)

func newLexiconCountCommand() *cobra.Command {
	var (
		language languageFlag
		output   string
	)
	cmd := &cobra.Command{
		Use:   "count DOCS... --lang LANG -o FILE",
		Short: "Count co-occurrences ahead of lexicon mine",
		Long: `Count which words occur near each other in documents of one language, so that machines can share the work.

Give the files to lexicon mine as --counts. Those of a language must cover its documents exactly once.`,
		Example: "  calque lexicon count docs/en --lang en -o en.counts",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := refuseAmongDocuments(output, paths...); err != nil {
				return err
			}
			counts, err := workersOf(cmd).Count(cmd.Context(), paths, string(language))
			if err != nil {
				return err
			}
			if counts.IsEmpty() {
				return files.Place{Path: strings.Join(paths, ", ")}.Errorf("give documents that hold text", "there are no words to count")
			}
			return counts.Save(output)
		},
	}
	cmd.Flags().Var(&language, "lang", "the language of the documents")
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write")
	_ = cmd.MarkFlagRequired("lang")
	_ = cmd.MarkFlagRequired("output")
	return cmd
}
