package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"calque/study"
)

func init() { commands = append(commands, newStudyCommand) }

// studyCommands holds a constructor for each study, appended by its file's init.
var studyCommands []func() *cobra.Command

func newStudyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "study NAME",
		Short: "Run an experiment of the papers on your data, as tables and plots",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, newCommand := range studyCommands {
		cmd.AddCommand(newCommand())
	}
	return cmd
}

// studyOutput holds the flags that say how a study shows its tables.
type studyOutput struct {
	dir                string
	asJSON, asMarkdown bool
}

func (o *studyOutput) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&o.dir, "output", "o", "", "also save the tables as TSV and the plots as SVG in this `folder`")
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "print the tables as one JSON object")
	cmd.Flags().BoolVar(&o.asMarkdown, "markdown", false, "print the tables as Markdown")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
}

// check refuses, before the work starts, a folder that cannot be used or that holds an input.
func (o *studyOutput) check(inputs ...string) error {
	if info, err := os.Stat(o.dir); o.dir == "-" || err == nil && !info.IsDir() {
		return usagef("-o %s is not a folder; name a folder for the tables and plots", o.dir)
	}
	return refuseOverwrite(o.dir, inputs...)
}

// show prints the tables, and then saves them if asked, so that a failure to save loses nothing.
func (o *studyOutput) show(cmd *cobra.Command, tables ...study.Table) error {
	if err := o.print(cmd, tables); err != nil || o.dir == "" {
		return err
	}
	return study.Save(o.dir, tables)
}

func (o *studyOutput) print(cmd *cobra.Command, tables []study.Table) error {
	byName := map[string]study.Table{}
	var pages []string
	for _, table := range tables {
		byName[table.Name] = table
		if o.asMarkdown {
			pages = append(pages, table.Markdown())
		} else {
			pages = append(pages, table.Text())
		}
	}
	if o.asJSON {
		return printJSON(cmd.OutOrStdout(), byName)
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), strings.Join(pages, "\n"))
	return err
}
