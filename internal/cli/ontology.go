package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"calque/grammar/builtin"
	"calque/internal/files"
	"calque/model"
	"calque/nlu"
)

func init() { commands = append(commands, newOntologyCommand) }

func newOntologyCommand() *cobra.Command {
	var output string
	var fresh bool
	var lang languageFlag
	cmd := &cobra.Command{
		Use:     "ontology DATA",
		Short:   "Write what is inferred of each slot, in a file that you can edit",
		Example: "  calque ontology nlu.yml --lang en -o ontology.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := refuseOverwrite(output, args[0]); err != nil {
				return err
			}
			data, err := readDataset(cmd, args[0], string(lang))
			if err != nil {
				return err
			}
			earlier := ""
			if info, err := os.Stat(output); err == nil && info.Size() > 0 && !fresh {
				earlier = output
			}
			ontology, err := describeDataset(cmd, data, earlier)
			if err != nil {
				return err
			}
			if len(ontology.Concepts) == 0 {
				return files.Place{Path: args[0]}.Errorf("annotate some examples", "there is no slot to describe")
			}
			if data.Lang == "" {
				fmt.Fprintln(cmd.ErrOrStderr(), "The data does not name its language; give --lang to have dates and numbers recognised.")
			}
			return writeResult(cmd, output, ontology.WriteYAML)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "the YAML file to write")
	flags.BoolVar(&fresh, "fresh", false, "drop the settings and values that the output already holds")
	flags.Var(&lang, "lang", "the examples' language, which also picks one from an export that has several")
	return cmd
}

// describeDataset returns the data's ontology under the user's file, if path names one.
func describeDataset(cmd *cobra.Command, data *nlu.Dataset, path string) (_ *nlu.Ontology, err error) {
	var file *nlu.OntologyFile
	if path != "" {
		if file, err = nlu.ReadOntology(path); err != nil {
			return nil, err
		}
	}
	ontology, warnings := model.Describe(data, file)
	for _, label := range slices.Sorted(maps.Keys(ontology.Concepts)) {
		if ontology.Concepts[label].Kind != "" && !builtin.Supports(data.Lang) {
			warnings = append(warnings, files.Place{Path: path}.Errorf("check --lang",
				"the kind of %q has no effect, since the language %q has no built-in grammars", label, data.Lang))
		}
	}
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "Warning:", warning)
	}
	return ontology, nil
}

// dialogueFlags are the flags of parse that give it a context.
type dialogueFlags struct {
	now    momentFlag
	expect string
}

func (f *dialogueFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(&f.now, "now", "the reference time of dates, as 2013-09-04 or 2013-09-04T17:30 (default: the present)")
	cmd.Flags().StringVar(&f.expect, "expect", "", "the LABEL or LABEL:ROLE that the dialogue asked for, to which a bare value is promoted")
}

func (f *dialogueFlags) load(path string) (model.Parser, error) {
	loaded, err := model.Load(path)
	if err != nil {
		return nil, err
	}
	parser, err := loaded.InContext(model.Context{Now: time.Time(f.now), Expect: f.expect})
	if err != nil {
		return nil, usagef("--expect: %v", err)
	}
	return parser, nil
}

// momentFlag is a flag that holds a date, with or without a time and an offset from UTC.
type momentFlag time.Time

func (f *momentFlag) Type() string { return "time" }

func (f *momentFlag) String() string {
	if time.Time(*f).IsZero() {
		return ""
	}
	return time.Time(*f).Format(time.RFC3339)
}

func (f *momentFlag) Set(value string) error {
	for _, layout := range []string{time.DateOnly, time.DateTime, time.RFC3339, "2006-01-02 15:04", "2006-01-02T15:04", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00"} {
		if moment, err := time.ParseInLocation(layout, value, time.Local); err == nil {
			*f = momentFlag(moment)
			return nil
		}
	}
	return errors.New("write it as 2013-09-04 or 2013-09-04T17:30")
}
