package cli

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"calque/bitext"
	"calque/domain/selection"
	"calque/internal/files"
	"calque/nlu"
)

func init() { smtCommands = append(smtCommands, newSelectCommand) }

// cellEscaper keeps a pair on one line, in two columns.
var cellEscaper = strings.NewReplacer("\t", " ", "\r", " ")

func newSelectCommand() *cobra.Command {
	var (
		from, to           languageFlag = "en", ""
		options            selection.Options
		domainPath, output string
		asJSON             bool
	)
	cmd := &cobra.Command{
		Use:   "select BITEXT [TARGET] --domain DATA -o OUT.tsv",
		Short: "Keep the pairs of a bitext that are near your application's domain",
		Long: `Keep the pairs of a bitext whose source side is most like the examples of --domain, in their order.
The bitext is read up to three times and never held in memory. With TARGET, the two files are parallel.`,
		Example: "  calque smt select corpus.tsv.gz --domain nlu.yml --keep 0.25 -o near.tsv.gz",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			switch {
			case options.Method != selection.MooreLewis && options.Method != selection.Thesis:
				return usagef("--method is %s or %s, not %q", selection.MooreLewis, selection.Thesis, options.Method)
			case !(options.Share > 0 && options.Share <= 1):
				return usagef("--keep is a share above 0 and up to 1, such as 0.25")
			case cmd.Flags().Changed("delta") && (!(options.Delta > 0) || cmd.Flags().Changed("keep")):
				return usagef("--delta is a number above 0, and takes the place of --keep")
			case slices.Contains(args, "-"):
				return usagef("the bitext is read more than once, so give a file and not standard input")
			case asJSON && (output == "" || output == "-"):
				return usagef("--json takes standard output, so give the pairs a file with -o")
			case strings.Contains(strings.ToLower(output)+".", ".tmx."):
				return usagef("the pairs are written as tab-separated lines, so name the output .tsv or .tsv.gz")
			}
			if err := refuseOverwrite(output, append(args, domainPath)...); err != nil {
				return err
			}
			if options.Domain, err = readDomain(cmd, domainPath, string(from)); err != nil {
				return err
			}
			progress := newMeter(cmd.ErrOrStderr())
			defer progress.finish()
			options.Lang, options.Progress = string(from), progress.update
			options.Levels = workersOf(cmd).Levels
			var report selection.Report
			err = writeResult(cmd, output, func(w io.Writer) (err error) {
				out := bufio.NewWriter(w)
				report, err = selection.Select(cmd.Context(), bitextScanner(cmd, args, string(from), string(to)), options, func(pair bitext.Pair) error {
					_, err := fmt.Fprintf(out, "%s\t%s\n", cellEscaper.Replace(pair.Source), cellEscaper.Replace(pair.Target))
					return err
				})
				if err != nil {
					return err
				}
				return out.Flush()
			})
			if progress.finish(); err != nil {
				return err
			} else if asJSON {
				return printJSON(cmd.OutOrStdout(), report)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Kept %d of %d pairs, on %d lines, at a delta of %.4g. Pairs with an empty side: %d.\n",
				report.Kept, report.Read, report.Written, report.Delta, report.Empty)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&domainPath, "domain", "", "the application's examples in the source language, or a .txt file of sentences")
	flags.Var(&from, "from", "the source language")
	flags.Var(&to, "to", "the target language, for a TMX file")
	flags.StringVar((*string)(&options.Method), "method", string(selection.MooreLewis), "moore-lewis, or thesis, which also repeats the nearest pairs")
	flags.Float64Var(&options.Share, "keep", 0.5, "the size of the output, as a share of the bitext's")
	flags.Float64Var(&options.Delta, "delta", 0, "instead of --keep, the least score of a kept pair, and for thesis the step of repetition")
	flags.StringVarP(&output, "output", "o", "", "the file to write (default: standard output)")
	flags.BoolVar(&asJSON, "json", false, "print the counts as JSON on standard output (needs -o)")
	cmd.MarkFlagRequired("domain")
	return cmd
}

func readDomain(cmd *cobra.Command, path, lang string) (data *nlu.Dataset, err error) {
	if data = (&nlu.Dataset{}); strings.HasSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".txt") {
		err = files.Lines(path, func(_ files.Place, line string) error {
			if strings.TrimSpace(line) != "" {
				data.Utterances = append(data.Utterances, nlu.Utterance{Text: line})
			}
			return nil
		})
	} else {
		data, err = readDataset(cmd, path, lang)
	}
	if err == nil && len(data.Utterances) == 0 {
		err = files.Place{Path: path}.Errorf("give the application's examples, in the source language", "it holds no sentences")
	}
	return data, err
}

// bitextScanner returns a function that reads a bitext anew at each call, and prints its notes once.
func bitextScanner(cmd *cobra.Command, paths []string, from, to string) func(visit func(bitext.Pair) error) error {
	isNoted := false
	return func(visit func(bitext.Pair) error) error {
		notes, err := bitext.Scan(paths, from, to, visit)
		if err == nil && !isNoted {
			for _, note := range notes {
				fmt.Fprintln(cmd.ErrOrStderr(), note)
			}
			isNoted = true
		}
		return err
	}
}
