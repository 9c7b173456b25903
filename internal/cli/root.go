// Package cli is the command line: one file a command, each with its flags, a library call and
// its printing.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/text"
)

// version is set by the linker in a release.
var version = "0.1.0-dev"

// commands holds a constructor from each command's file.
var commands []func() *cobra.Command

// usageError is a wrong call, as opposed to a failed job.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs one call and returns its exit status: 0, 1 for a failed job, or 2 for a wrong call.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{Use: "calque", Short: "Take a language application to a new language"}
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	return Execute(root, args, stdin, stdout, stderr)
}

// Execute is Main for any tree of commands.
func Execute(root *cobra.Command, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	started := false
	root.Version, root.SilenceErrors, root.SilenceUsage = version, true, true
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	addCompletions(root)
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(context.Background())
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, root.Name()+":", err)
	if !started || errors.As(err, new(usageError)) {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return 2
	}
	return 1
}

// languageFlag is a flag that holds a checked BCP 47 tag.
type languageFlag string

func (f *languageFlag) String() string { return string(*f) }
func (f *languageFlag) Type() string   { return "language" }
func (f *languageFlag) Set(value string) error {
	tag, err := text.ParseTag(strings.TrimSpace(value))
	*f = languageFlag(tag)
	return err
}

// refuseOverwrite fails if writing output would replace one of the inputs.
func refuseOverwrite(output string, inputs ...string) error {
	for _, input := range inputs {
		if output != "" && output != "-" && files.Contains(output, input) {
			return usagef("the output %s would overwrite the input %s; give -o another path", output, input)
		}
	}
	return nil
}

// refuseAmongDocuments also fails if output lies in an input folder, where it could replace a document.
func refuseAmongDocuments(output string, inputs ...string) error {
	if err := refuseOverwrite(output, inputs...); err != nil || output == "" || output == "-" {
		return err
	}
	for _, input := range inputs {
		if files.Contains(input, output) {
			return usagef("the output %s lies among the documents of %s; give -o another path", output, input)
		}
	}
	return nil
}

// writeResult sends a result to the -o path, whole or not at all, or else to standard output.
func writeResult(cmd *cobra.Command, output string, fill func(io.Writer) error) error {
	if output == "" || output == "-" {
		return fill(cmd.OutOrStdout())
	}
	return files.Write(output, fill)
}

// stdinLines calls visit with each line of standard input.
func stdinLines(cmd *cobra.Command, visit func(place files.Place, line string) error) error {
	return files.ScanLines("-", files.Decode(cmd.InOrStdin()), visit)
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
