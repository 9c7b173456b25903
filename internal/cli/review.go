package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/internal/web"
	"calque/review"
)

func init() { commands = append(commands, newReviewCommand) }

type reviewCall struct {
	listenFlags
	from, to          languageFlag
	lexicon, output   string
	sheetOut, sheetIn string
	status            string
}

func newReviewCommand() *cobra.Command {
	call := reviewCall{from: "en"}
	cmd := &cobra.Command{
		Use:   "review [OUTPUT]",
		Short: "Check a port or a mined glossary, in a browser or a spreadsheet",
		Long: `Serve a page on which a speaker checks the OUTPUT of calque port, the most useful decisions first.
Each decision is saved at once beside the output, which is written again when the server stops.
With no OUTPUT, it is that of calque.yaml.`,
		Example: `  calque review nlu.fr.yml
  calque review nlu.fr.yml --export sheet.csv
  calque review nlu.fr.yml --import sheet.csv
  calque review --lexicon mined.csv --to fr -o glossary.csv`,
		Args: cobra.MaximumNArgs(1),
		RunE: call.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(&call.to, "to", "the language to review, if there are several; for --lexicon, that of its translations")
	flags.StringVar(&call.sheetOut, "export", "", "write a CSV sheet for a reviewer, in place of serving the page")
	flags.StringVar(&call.status, "status", "", "for --export, only what is pending, accepted, edited, rejected or left-out")
	flags.StringVar(&call.sheetIn, "import", "", "read a filled-in sheet and write the output, in place of serving the page")
	flags.StringVar(&call.lexicon, "lexicon", "", "review this mined lexicon, in place of a port")
	flags.Var(&call.from, "from", "for --lexicon, the language of its terms")
	flags.StringVarP(&call.output, "output", "o", "", "for --lexicon, the glossary to write (default: NAME.reviewed.tsv)")
	call.register(cmd, "127.0.0.1:8090")
	cmd.MarkFlagsMutuallyExclusive("export", "import")
	return cmd
}

func (c *reviewCall) run(cmd *cobra.Command, args []string) error {
	opened, err := c.open(args)
	switch {
	case err != nil:
		return err
	case c.sheetOut != "":
		return c.export(cmd, opened)
	case c.sheetIn != "":
		err = c.readSheet(cmd, opened)
	default:
		err = c.serve(cmd, opened)
	}
	if err != nil {
		return err
	}
	notes, err := opened.WriteOutput()
	if err != nil {
		return err
	}
	progress, err := opened.Progress()
	fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s, with %d of %d items reviewed.\n", opened.Info().Output, progress.ItemsDone, progress.Items)
	for _, note := range notes {
		fmt.Fprintln(cmd.ErrOrStderr(), " ", note)
	}
	return err
}

func (c *reviewCall) open(args []string) (*review.Review, error) {
	switch review.Status(c.status) {
	case "", review.Pending, review.Accepted, review.Edited, review.Rejected, review.LeftOut:
	default:
		return nil, usagef("--status is pending, accepted, edited, rejected or left-out, not %q", c.status)
	}
	switch {
	case c.status != "" && c.sheetOut == "":
		return nil, usagef("--status picks the rows of a sheet; add --export")
	case c.lexicon == "" && c.output != "":
		return nil, usagef("-o is for --lexicon; a port is reviewed in place")
	case c.lexicon == "":
		output, lang, err := reviewedOutput(args, string(c.to))
		if err != nil {
			return nil, err
		}
		return review.Open(output, lang)
	case len(args) > 0:
		return nil, usagef("give a port's output or --lexicon, not both")
	case c.to == "":
		return nil, usagef("name the language of the lexicon's translations with --to")
	}
	if err := refuseOverwrite(c.output, c.lexicon); err != nil {
		return nil, err
	}
	return review.OpenGlossary(c.lexicon, c.output, string(c.from), string(c.to))
}

func (c *reviewCall) export(cmd *cobra.Command, opened *review.Review) error {
	if _, err := os.Stat(c.sheetOut); !errors.Is(err, os.ErrNotExist) && c.sheetOut != "-" {
		return files.Place{Path: c.sheetOut}.Errorf("import or remove it, or give another name", "it exists, and may hold a reviewer's work")
	}
	err := writeResult(cmd, c.sheetOut, func(w io.Writer) error { return opened.WriteCSV(w, review.Query{Status: review.Status(c.status)}) })
	if err == nil && c.sheetOut != "-" {
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. A reviewer writes ok or no under verdict, or changes the translation; read it back with --import.\n", c.sheetOut)
	}
	return err
}

func (c *reviewCall) readSheet(cmd *cobra.Command, opened *review.Review) error {
	sheet, err := files.Open(c.sheetIn)
	if err != nil {
		return err
	}
	defer sheet.Close()
	imported, err := opened.ReadCSV(c.sheetIn, sheet)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%d accepted, %d edited, %d rejected, %d skipped.\n", imported.Accepted, imported.Edited, imported.Rejected, len(imported.Skipped))
	for _, skipped := range imported.Skipped {
		fmt.Fprintln(cmd.ErrOrStderr(), " ", skipped)
	}
	return nil
}

func (c *reviewCall) serve(cmd *cobra.Command, opened *review.Review) error {
	server, err := c.listen()
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Decisions are saved in %s.\n", opened.Info().Decisions)
	go opened.PrepareSearch() // while the reviewer opens the page
	return serveUntilStopped(cmd, server, web.ReviewHandler(opened), web.ReviewTimeout)
}
