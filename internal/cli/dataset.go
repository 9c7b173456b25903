package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"calque/nlu"
	"calque/nlu/format"
)

// lossExamples is how many IDs printLosses names for each reason.
const lossExamples = 3

// loadDocument opens an export in any format. "-" is the command's standard input.
func loadDocument(cmd *cobra.Command, path string) (*format.Document, error) {
	return format.Load(path, format.Options{Stdin: cmd.InOrStdin()})
}

// readDataset returns one language of an export, or its default one if lang is "".
func readDataset(cmd *cobra.Command, path, lang string) (*nlu.Dataset, error) {
	doc, err := loadDocument(cmd, path)
	if err != nil {
		return nil, err
	}
	return doc.Dataset(lang)
}

// newDatasetOutput checks the -o and --format of a command that writes a dataset.
func newDatasetOutput(cmd *cobra.Command, path, formatName string, input *format.Document) (*format.Output, error) {
	output, err := format.NewOutput(path, formatName, input)
	if err != nil {
		return nil, usageError{err}
	}
	output.Stdout = cmd.OutOrStdout()
	return output, nil
}

// printLosses writes a line for each reason: how often it applies, and to what.
func printLosses(w io.Writer, losses []format.Loss) {
	var reasons []string
	ids := map[string][]string{}
	for _, loss := range losses {
		reason := loss.Reason
		if loss.LeftOut {
			reason = "left out because " + reason
		}
		if ids[reason] == nil {
			reasons = append(reasons, reason)
		}
		ids[reason] = append(ids[reason], loss.ID)
	}
	for _, reason := range reasons {
		named := ids[reason]
		if len(named) > lossExamples {
			named = append(named[:lossExamples:lossExamples], "…")
		}
		fmt.Fprintf(w, "  %s (%d: %s)\n", reason, len(ids[reason]), strings.Join(named, ", "))
	}
}
