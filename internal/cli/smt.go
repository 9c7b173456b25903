package cli

import "github.com/spf13/cobra"

func init() { commands = append(commands, newSMTCommand) }

// smtCommands are the subcommands of smt. Each file adds its own in init.
var smtCommands []func() *cobra.Command

func newSMTCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "smt",
		Short: "Train a phrase-based translator from your own translations",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return usagef("name a command: train, select, lm or perplexity") },
	}
	for _, newCommand := range smtCommands {
		cmd.AddCommand(newCommand())
	}
	return cmd
}
