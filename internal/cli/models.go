package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"calque/translate"
	"calque/translate/neural"
)

func init() { commands = append(commands, newModelsCommand) }

func newModelsCommand() *cobra.Command {
	cmd := newModelsListCommand()
	cmd.Use, cmd.Short = "models", "List, fetch and remove the translation models on this machine"
	cmd.AddCommand(newModelsListCommand(), newModelsFetchCommand(), newModelsRemoveCommand())
	return cmd
}

func newModelsListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Show the models, and the room that they take",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			models, err := neural.ListStored()
			if err != nil {
				return err
			}
			translations, err := translate.CacheSize()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), map[string]any{"models": append([]*neural.Stored{}, models...), "translations_bytes": translations})
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			if len(models) == 0 {
				fmt.Fprintln(table, "No model yet. The first port fetches one, as does: calque models fetch --to fr")
			} else {
				fmt.Fprintln(table, "model\tready for\tdownloaded\tconverted")
			}
			for _, m := range models {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", m.Name, strings.Join(m.Targets, ", "), megabytes(m.Downloaded), megabytes(m.Converted))
			}
			if translations > 0 {
				fmt.Fprintf(table, "\nRemembered translations take %s.\n", megabytes(translations))
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}

func megabytes(size int64) string { return fmt.Sprintf("%.0f MB", float64(size)/1e6) }

func newModelsFetchCommand() *cobra.Command {
	var model translatorFlags
	var targets languagesFlag
	cmd := &cobra.Command{
		Use:     "fetch [NAME] --to LANG",
		Short:   "Download and convert a model now, to work offline later",
		Example: "  calque models fetch --to fr,de",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			model.names = append(model.names, args...)
			for _, to := range targets {
				translator, err := model.open(cmd, to, newMeter(cmd.ErrOrStderr()))
				if err != nil {
					return err
				}
				translator.Close()
				fmt.Fprintf(cmd.ErrOrStderr(), "Ready to translate from %s to %s.\n", model.from, to)
			}
			return nil
		},
	}
	model.register(cmd)
	cmd.Flags().Var(&targets, "to", "the target language, or several: fr,de,es")
	cmd.MarkFlagRequired("to")
	return cmd
}

func newModelsRemoveCommand() *cobra.Command {
	var translations bool
	cmd := &cobra.Command{
		Use:   "remove [NAME...]",
		Short: "Delete models, or the remembered translations",
		Long: `Delete the converted files of the models that are named, and their downloads. The downloads are in the
Hugging Face cache, so another program that uses the same model will fetch it again.`,
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
			models, _ := neural.ListStored()
			for _, m := range models {
				names = append(names, m.Name)
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 && !translations {
				return usagef("name a model as 'calque models' lists it, or give --translations")
			}
			models, err := neural.ListStored()
			if err != nil {
				return err
			}
			for _, name := range names {
				if !slices.ContainsFunc(models, func(m *neural.Stored) bool { return m.Name == name }) {
					return fmt.Errorf("%s is not on this machine; 'calque models' lists the names", name)
				}
			}
			for _, m := range models {
				if slices.Contains(names, m.Name) {
					if err := m.Remove(); err != nil {
						return err
					}
					fmt.Fprintf(cmd.ErrOrStderr(), "Removed %s, which took %s.\n", m.Name, megabytes(m.Downloaded+m.Converted))
				}
			}
			if translations {
				return translate.ClearCache()
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&translations, "translations", false, "forget every remembered translation")
	return cmd
}
