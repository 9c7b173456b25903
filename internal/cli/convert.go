package cli

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"calque/nlu/format"
)

const convertGCPercent = 30

func init() { commands = append(commands, newConvertCommand) }

func newConvertCommand() *cobra.Command {
	var outputPath, outputFormat, inputFormat string
	var lang languageFlag
	cmd := &cobra.Command{
		Use:   "convert IN -o OUT",
		Short: "Write a dataset in another format",
		Long: "Write a dataset in another format, and say what that format cannot hold.\n\n" +
			"Formats: " + strings.Join(format.Names(), ", ") + ".",
		Example: "  calque convert nlu.yml -o nlu.jsonl\n  calque convert agent.zip --lang fr --format rasa -o nlu.fr.yml",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := refuseOverwrite(outputPath, args[0]); err != nil {
				return err
			}
			if _, err := format.Named(inputFormat); inputFormat != "" && err != nil {
				return usageError{err}
			}
			// The whole input and output are in memory at once, so trade a little time for a lower peak.
			defer debug.SetGCPercent(debug.SetGCPercent(convertGCPercent))
			doc, err := format.Load(args[0], format.Options{Format: inputFormat, Stdin: cmd.InOrStdin()})
			if err != nil {
				return err
			}
			output, err := newDatasetOutput(cmd, outputPath, outputFormat, doc)
			if err != nil {
				return err
			}
			return convert(cmd, doc, string(lang), output)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&outputPath, "output", "o", "", "the file, folder or zip to write (default: standard output)")
	flags.StringVar(&outputFormat, "format", "", "the output's format (default: by its extension, or else the input's)")
	flags.StringVar(&inputFormat, "input-format", "", "the input's format (default: detected from its content)")
	flags.Var(&lang, "lang", "the language to take from an export that has several, or of one that does not say")
	return cmd
}

func convert(cmd *cobra.Command, doc *format.Document, lang string, output *format.Output) error {
	data, err := doc.Dataset(lang)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(doc.Languages(), func(tag string) bool { return tag == data.Lang })
	var losses []format.Loss
	if output.KeepsInput() && (lang == "" || len(others) == 0) {
		others, err = nil, output.WriteDocument(doc)
	} else {
		losses, err = output.Write(data)
	}
	if err != nil {
		return err
	}
	written := len(data.Utterances)
	for _, loss := range losses {
		if loss.LeftOut {
			written--
		}
	}
	notes := cmd.ErrOrStderr()
	fmt.Fprintf(notes, "Wrote %d of %d examples, from %s to %s.\n", written, len(data.Utterances), doc.Format.Name, output.Format.Name)
	if lang == "" && len(others) > 0 {
		fmt.Fprintf(notes, "Took %s only; --lang picks another of %s.\n", data.Lang, strings.Join(others, ", "))
	}
	if len(losses) > 0 {
		fmt.Fprintf(notes, "What %s cannot hold:\n", output.Format.Name)
		printLosses(notes, losses)
	}
	return nil
}
