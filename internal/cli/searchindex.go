package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"calque/search/index"
)

func newSearchIndexCommand() *cobra.Command {
	var (
		language            languageFlag
		output              string
		deletions           []string
		keep, fresh, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "index DOCS... -o INDEX",
		Short: "Make an index of documents, or bring one up to date",
		Long: `Make an index of documents, or bring one up to date.

DOCS are folders of text, Markdown or HTML, or JSON Lines or TREC files; - is JSON Lines on standard input.
A document replaces the one that has its id. What an earlier call took from one of these DOCS, and is no
longer there, is deleted. Documents from elsewhere stay. The whole change is made, or none of it.`,
		Example: "  calque search index help/ --lang en -o help.index\n  calque search index changes.jsonl --keep -o help.index\n  calque search index --delete billing/old.md -o help.index",
		RunE: func(cmd *cobra.Command, sources []string) error {
			switch {
			case len(sources) == 0 && (deletions == nil || fresh):
				return usagef("name the documents to index")
			case output == "" || output == "-":
				return usagef("an index is a folder; name one with -o")
			}
			if err := refuseOverwrite(output, sources...); err != nil {
				return err
			}
			changes, notes, err := index.Update(output, index.UpdateOptions{Sources: sources, Delete: deletions, Language: string(language), Keep: keep, Fresh: fresh})
			if err != nil {
				return err
			}
			for _, note := range notes {
				fmt.Fprintln(cmd.ErrOrStderr(), note)
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), changes)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "%s: %d added, %d updated, %d unchanged, %d deleted; %d in all.\n",
				output, changes.Added, changes.Updated, changes.Unchanged, changes.Deleted, changes.Documents)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.Var(&language, "lang", "the language of the documents (default: that of the index, or en)")
	flags.StringVarP(&output, "output", "o", "", "the `folder` of the index")
	flags.StringArrayVar(&deletions, "delete", nil, "delete the document that has this `id`; may be repeated")
	flags.BoolVar(&keep, "keep", false, "keep the documents that are no longer in DOCS")
	flags.BoolVar(&fresh, "fresh", false, "replace all that the index holds, even if it is damaged or of another version")
	flags.BoolVar(&asJSON, "json", false, "print the counts as JSON")
	return cmd
}
