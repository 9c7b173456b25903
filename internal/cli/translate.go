package cli

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/translate"
	"calque/translate/engines"
	"calque/translate/neural"
)

const (
	// linesAtOnce keeps the cores busy, and memory flat.
	linesAtOnce = 4096
	// bestMargin prunes a search for one translation, at no measurable cost in quality.
	bestMargin = 2
)

func init() { commands = append(commands, newTranslateCommand) }

func newTranslateCommand() *cobra.Command {
	var (
		model   translatorFlags
		to      languageFlag
		search  translate.Request
		output  string
		asJSON  bool
		noPrune bool
	)
	cmd := &cobra.Command{
		Use:   "translate [FILE] --to LANG",
		Short: "Translate text, one sentence or paragraph a line",
		Long: `Translate each line of FILE, or of standard input. Numbers, addresses, placeholders and markup are kept.
With --nbest, each candidate is a line of: line number, rank, score and text, separated by tabs.`,
		Example: "  echo 'Where is my suitcase?' | calque translate --to fr",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if min(search.Beam, search.NBest) < 1 || max(search.Beam, search.NBest) > neural.MaxBeam {
				return usagef("--beam and --nbest go from 1 to %d", neural.MaxBeam)
			}
			if err := refuseOverwrite(output, slices.Concat(args, model.lexicons, engines.Inputs(model.names))...); err != nil {
				return err
			}
			if search.NBest == 1 && !noPrune {
				search.Margin = bestMargin
			}
			translator, err := model.open(cmd, string(to), newMeter(cmd.ErrOrStderr()))
			if err != nil {
				return err
			}
			defer translator.Close()
			return writeResult(cmd, output, func(w io.Writer) error {
				printer := &translationPrinter{out: bufio.NewWriter(w), asJSON: asJSON, asList: cmd.Flags().Changed("nbest")}
				return translateLines(cmd, args, translate.Prose{Translator: translator, Search: search}, printer)
			})
		},
	}
	model.register(cmd)
	model.registerLexicon(cmd)
	cmd.Flags().Var(&to, "to", "the target language")
	cmd.Flags().IntVar(&search.NBest, "nbest", 1, "how many translations to print for each line")
	cmd.Flags().IntVar(&search.Beam, "beam", 4, "how many hypotheses the search keeps")
	cmd.Flags().BoolVar(&noPrune, "full-beam", false, "keep hypotheses that are far behind the best, as --nbest does")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line, with the candidates and their scores")
	cmd.Flags().StringVarP(&output, "output", "o", "", "the file to write (default: standard output)")
	cmd.MarkFlagRequired("to")
	return cmd
}

// translateLines takes whatever lines have arrived, so that a person or a program that waits for
// each answer gets it, and a file is translated in full batches.
func translateLines(cmd *cobra.Command, args []string, prose translate.Prose, printer *translationPrinter) error {
	lines, stopped := make(chan string, linesAtOnce), make(chan struct{})
	defer close(stopped)
	var readError error
	go func() {
		defer close(lines)
		send := func(_ files.Place, line string) error {
			select {
			case lines <- line:
				return nil
			case <-stopped:
				return io.EOF
			}
		}
		if len(args) == 1 && args[0] != "-" {
			readError = files.Lines(args[0], send)
		} else {
			readError = stdinLines(cmd, send)
		}
	}()
	for line := range lines {
		batch := []string{line}
		for len(lines) > 0 && len(batch) < linesAtOnce {
			batch = append(batch, <-lines)
		}
		results, err := prose.Translate(cmd.Context(), batch)
		if err != nil {
			return err
		}
		if err := printer.print(batch, results); err != nil {
			return err
		}
	}
	return readError
}

type translationPrinter struct {
	out            *bufio.Writer
	asJSON, asList bool
	line           int
}

func (p *translationPrinter) print(sources []string, results [][]translate.Candidate) error {
	type scored struct {
		Text  string  `json:"text"`
		Score float32 `json:"score"`
	}
	for i, candidates := range results {
		p.line++
		switch {
		case p.asJSON:
			row := struct {
				Source     string   `json:"source"`
				Candidates []scored `json:"candidates"`
			}{Source: sources[i]}
			for _, c := range candidates {
				row.Candidates = append(row.Candidates, scored{c.Text, c.Score()})
			}
			if err := printJSON(p.out, row); err != nil {
				return err
			}
		case p.asList:
			for rank, c := range candidates {
				fmt.Fprintf(p.out, "%d\t%d\t%.4f\t%s\n", p.line, rank+1, c.Score(), c.Text)
			}
		default:
			fmt.Fprintln(p.out, candidates[0].Text)
		}
	}
	return p.out.Flush()
}
