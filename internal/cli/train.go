package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/model"
)

func init() { commands = append(commands, newTrainCommand) }

func newTrainCommand() *cobra.Command {
	var output, engine, ontology string
	var lang languageFlag
	var values []string
	cmd := &cobra.Command{
		Use:     "train DATA -o MODEL",
		Short:   "Learn a parser of intents and slots from annotated examples",
		Example: "  calque train nlu.fr.yml --lang fr -o fr.model",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := model.CheckEngine(engine); err != nil {
				return usageError{err}
			}
			if output == "" || output == "-" {
				return usagef("a model is a binary file; give -o a path")
			}
			if err := refuseOverwrite(output, args[0], ontology); err != nil {
				return err
			}
			engine, err := engineFor(cmd, engine, output)
			if err != nil {
				return err
			}
			lists, err := readValueLists(values, output)
			if err != nil {
				return err
			}
			data, err := readDataset(cmd, args[0], string(lang))
			if err != nil {
				return err
			}
			if data.Lists = append(data.Lists, lists...); data.Lang == "" {
				fmt.Fprintln(cmd.ErrOrStderr(), "The data does not name its language. Give --lang, and the parser will know numbers and dates.")
			}
			if data.Ontology, err = describeDataset(cmd, data, ontology); err != nil {
				return err
			}
			trained, err := model.Train(data, engine)
			if err != nil {
				return files.Place{Path: args[0]}.Errorf("", "%v", err)
			}
			if err := trained.Save(output); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Trained a %s on %d examples, and wrote %s.\n", engine, len(data.Utterances), output)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "the model file to write; a .grxml or .gram is an SRGS grammar")
	flags.StringArrayVar(&values, "values", nil, "LABEL=FILE: take a concept's values from an SRGS grammar (repeatable)")
	flags.StringVar(&engine, "engine", model.Engines[0], strings.Join(model.Engines, " or "))
	flags.Var(&lang, "lang", "the examples' language, which also picks one from an export that has several")
	flags.StringVar(&ontology, "ontology", "", "a file from calque ontology, which overrules what is inferred of the slots")
	cmd.MarkFlagRequired("output")
	return cmd
}
