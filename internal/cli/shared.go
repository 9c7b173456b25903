package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"calque/internal/files"
)

// eachLine visits the lines of a file, or of the command's standard input for "-".
func eachLine(cmd *cobra.Command, path string, visit func(place files.Place, line string) error) error {
	if path == "-" {
		return stdinLines(cmd, visit)
	}
	return files.Lines(path, visit)
}

// untilSignal returns a context that the first signal ends, so that the command can stop in good
// order. The second ends the process at once.
func untilSignal(cmd *cobra.Command) (ctx context.Context, stop func()) {
	ctx, stop = signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
