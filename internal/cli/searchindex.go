package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"calque/documents"
	"calque/internal/files"
	"calque/search/index"
	"calque/text/stem"
)

// languageSample is how many bytes of text are enough to notice a wrong --lang.
const languageSample = 100_000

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
			writer, err := index.NewWriter(output, string(language), fresh)
			if err != nil {
				return err
			}
			defer writer.Close()
			for _, id := range deletions {
				if !writer.Delete(id) {
					return files.Place{Path: output}.Errorf("a search shows the ids; nothing was changed", "no document has the id %q", id)
				}
			}
			var sample []string
			sampled := 0
			for _, source := range sources {
				name, count := source, 0
				if source == "-" {
					name = ""
				}
				err := documents.Each(source, func(d documents.Document) error {
					if count++; sampled < languageSample {
						opening := d.Text[:min(len(d.Text), languageSample/20)]
						sample, sampled = append(sample, opening), sampled+len(opening)+1
					}
					return writer.Add(name, d)
				})
				if err != nil {
					return err
				}
				// An export that failed must not empty the index.
				if count == 0 {
					return files.Place{Path: source}.Errorf("check the path; nothing was changed", "no documents")
				}
			}
			for _, source := range sources {
				if !keep && source != "-" {
					writer.DeleteMissing(source)
				}
			}
			changes, err := writer.Commit()
			if err != nil {
				return err
			}
			notes := cmd.ErrOrStderr()
			if guess := stem.Guess(writer.Language(), stem.Count(sample...)); guess != "" {
				fmt.Fprintf(notes, "The documents seem to be in %s, not %s. If so, index them again with --lang %[1]s --fresh.\n", guess, writer.Language())
			}
			if changes.Displaced > 0 {
				fmt.Fprintf(notes, "%d of the updated documents had come from another file or folder. To keep both, give them different ids, or index a folder that holds both.\n", changes.Displaced)
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), changes)
			}
			fmt.Fprintf(notes, "%s: %d added, %d updated, %d unchanged, %d deleted; %d in all.\n",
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
