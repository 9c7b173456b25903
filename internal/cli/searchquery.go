package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/search"
	"calque/search/trec"
)

const (
	hitsForQuery = 10
	hitsForTopic = 1000
)

func newSearchQueryCommand() *cobra.Command {
	var (
		searching            searchFlags
		topics, output, name string
		top                  int
		explain, asJSON      bool
	)
	cmd := &cobra.Command{
		Use:   "query INDEX [TEXT]",
		Short: "Find the documents that answer a query",
		Long: `Find the documents that answer a query. The query is only words: no character has a special meaning.

With no TEXT, each line of standard input is a query, and is answered as soon as it is read.
--topics takes lines of an id, a tab and a query, or TREC or CLEF topics, and prints a TREC run.`,
		Example: `  calque search query help.index --from fr --dict fr-en.tsv "changer mon mot de passe" --explain
  calque search query help.index --from fr --dict fr-en.tsv --lexicon mined.tsv --topics topics.tsv -o fr.run`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case topics != "" && len(args) > 1:
				return usagef("give a query or --topics, not both")
			case top < 1 && cmd.Flags().Changed("top"):
				return usagef("--top must be 1 or more")
			case output != "" && files.Contains(args[0], output):
				return usagef("the output %s is inside the index; give -o another path", output)
			}
			if err := refuseOverwrite(output, append(searching.inputs(), topics)...); err != nil {
				return err
			}
			searcher, closeSearcher, err := searching.open(cmd, args[0])
			if err != nil {
				return err
			}
			defer closeSearcher()
			if topics != "" {
				run, err := runTopics(cmd, searcher, topics, cmp.Or(top, hitsForTopic))
				if err != nil {
					return err
				}
				return writeResult(cmd, output, func(w io.Writer) error { return run.Write(w, name) })
			}
			return writeResult(cmd, output, func(w io.Writer) error {
				answer := func(query string, oneOfMany bool) error {
					results, err := searcher.Search(cmd.Context(), query, cmp.Or(top, hitsForQuery))
					if oneOfMany && errors.Is(err, search.ErrTooLong) {
						results = search.Results{Query: query, Hits: []search.Hit{}, Note: err.Error()}
					} else if err != nil {
						return err
					}
					if !explain {
						results.Words = nil
					}
					if asJSON {
						return printJSON(w, results)
					}
					return printResults(w, cmd.ErrOrStderr(), results, oneOfMany)
				}
				if len(args) > 1 {
					return answer(strings.Join(args[1:], " "), false)
				}
				if isTerminal(cmd.InOrStdin()) {
					fmt.Fprintln(cmd.ErrOrStderr(), "Type one query a line, and Ctrl-D to end.")
				}
				return stdinLines(cmd, func(_ files.Place, line string) error { return answer(line, true) })
			})
		},
	}
	searching.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&topics, "topics", "", "a `file` of queries, for which to print a TREC run")
	flags.StringVar(&name, "run-name", "calque", "the last column of the run")
	flags.IntVar(&top, "top", 0, "how many hits to print (default: 10, or 1000 with --topics)")
	flags.BoolVar(&explain, "explain", false, "show each word's translations, their weights and where they came from")
	flags.BoolVar(&asJSON, "json", false, "print each answer as one line of JSON")
	flags.StringVarP(&output, "output", "o", "", "the file to write (default: standard output)")
	cmd.MarkFlagsMutuallyExclusive("topics", "explain")
	cmd.MarkFlagsMutuallyExclusive("topics", "json")
	return cmd
}

func runTopics(cmd *cobra.Command, searcher *search.Searcher, path string, top int) (trec.Run, error) {
	topics, err := trec.ReadTopics(path)
	if err != nil {
		return nil, err
	}
	run, err := searcher.Run(cmd.Context(), topics, top)
	if err != nil {
		return nil, err
	}
	var empty []string
	for _, ranking := range run {
		if len(ranking.Hits) == 0 {
			empty = append(empty, ranking.Topic)
		}
	}
	if empty != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "%d of %d topics found nothing, so the run has no line for them: %.300s\n", len(empty), len(run), strings.Join(empty, ", "))
	}
	return run, nil
}

// printResults ends an answer with a blank line if it is one of many.
func printResults(w, notes io.Writer, results search.Results, oneOfMany bool) error {
	mark := func(s string) string { return "**" + s + "**" }
	if isTerminal(w) && os.Getenv("NO_COLOR") == "" {
		mark = func(s string) string { return "\x1b[1m" + s + "\x1b[22m" }
	}
	var page strings.Builder
	table := tabwriter.NewWriter(&page, 0, 0, 2, ' ', 0)
	for _, word := range results.Words {
		if fmt.Fprintf(table, "%s (weight %.2f)", printable(word.Text), word.Weight); len(word.Translations) == 0 {
			fmt.Fprint(table, ": nothing in the index")
		}
		for _, t := range word.Translations {
			fmt.Fprintf(table, "\n  %.3f\t%s\tin %d\t%s", t.Weight, printable(t.Text), t.Documents, strings.Join(t.Origins, ", "))
		}
		fmt.Fprintln(table)
	}
	if table.Flush(); results.Words != nil {
		page.WriteByte('\n')
	}
	for n, hit := range results.Hits {
		heading := fmt.Sprintf("%d. %s  (%.2f)  %s", n+1, printable(hit.ID), hit.Score, printable(hit.Title))
		fmt.Fprintf(&page, "%s\n   %s\n", strings.TrimSpace(heading), hit.Marked(printable, mark))
	}
	if oneOfMany {
		page.WriteByte('\n')
	}
	if results.Note != "" {
		fmt.Fprintf(notes, "No results: %s.\n", results.Note)
	} else if results.Unknown != nil {
		fmt.Fprintf(notes, "Nothing was found for: %s\n", printable(strings.Join(results.Unknown, ", ")))
	}
	_, err := io.WriteString(w, page.String())
	return err
}

// printable keeps a document's text from steering the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}
