package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"calque/port"
	"calque/translate/engines"
)

func init() { commands = append(commands, newProjectCommand) }

// noModel is the --translator that leaves project to its aligner.
const noModel = "none"

func newProjectCommand() *cobra.Command {
	var call portFlags
	var to languageFlag
	var translations string
	cmd := &cobra.Command{
		Use:   "project DATA --translations ROWS.jsonl --to LANG -o OUT",
		Short: "Place the spans of annotated data on translations that you already have",
		Long: `Place the spans of annotated data on given translations, which are rows {"id", "text"}.
The texts and IDs stay as they are. A translator's attention is used as evidence; with
--translator none, or a pair that has no model, the spans are placed by word alignment alone.`,
		Example: "  calque project en.jsonl --translations fr.jsonl --to fr -o annotated.fr.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			doc, data, err := call.source(cmd, args[0])
			if err != nil {
				return err
			}
			output, err := call.destination(cmd, doc, string(to), args[0], translations)
			if err != nil {
				return err
			}
			given, err := readDataset(cmd, translations, string(to))
			if err != nil {
				return err
			}
			progress := newMeter(cmd.ErrOrStderr())
			defer progress.finish()
			options, err := call.options(cmd, port.Options{Progress: progress.follow(string(to))}, data, string(to), output)
			if err != nil {
				return err
			}
			if !slices.Contains(call.names, noModel) {
				switch release, err := call.useTranslator(cmd, &options, progress); {
				case errors.Is(err, engines.ErrNoModel):
					progress.note("No translator was found for this pair, so the spans are placed by word alignment alone.")
				case err != nil:
					return err
				default:
					defer release()
				}
			}
			if options.Translator == nil && len(data.Lists)+len(data.Prompts) > 0 {
				progress.note("With no translator, the lists and prompts stay in the source language.")
			}
			result, err := port.Project(cmd.Context(), data, given.Utterances, options)
			if err != nil {
				return err
			}
			losses, err := output.WritePort(options.From, result.Dataset)
			if err != nil {
				return err
			}
			rememberOutput(output.Path)
			progress.finish()
			s := summarize(data, result.Dataset, result.LeftOut, losses[0], output.Path)
			s.Untranslated, s.Unmatched = result.Untranslated, result.Unmatched
			return s.print(cmd, call.asJSON)
		},
	}
	call.register(cmd)
	cmd.Flags().Var(&to, "to", "the language of the translations")
	cmd.Flags().StringVar(&translations, "translations", "", `the translations, as rows {"id", "text"}`)
	cmd.MarkFlagRequired("to")
	cmd.MarkFlagRequired("translations")
	return cmd
}
