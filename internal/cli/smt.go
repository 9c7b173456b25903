package cli

import "github.com/spf13/cobra"

func init() { commands = append(commands, newSMTCommand) }

// smtCommands are the subcommands of smt. Each file adds its own in init.
var smtCommands []func() *cobra.Command

func newSMTCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "smt", Short: "Train a phrase-based translator from your own translations"}
	for _, newCommand := range smtCommands {
		cmd.AddCommand(newCommand())
	}
	return cmd
}
