package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type outcome struct {
	status         int
	stdout, stderr string
}

// run calls the command line as a shell would.
func run(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := Main(args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// succeed is run for a call that must work.
func succeed(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	got := run(stdin, args...)
	if got.status != 0 {
		t.Fatalf("calque %v: status %d\n%s", args, got.status, got.stderr)
	}
	return got
}

// fail is run for a call that must end with the status and the message.
func fail(t *testing.T, status int, message string, args ...string) {
	t.Helper()
	if got := run("", args...); got.status != status || !strings.Contains(got.stderr, message) {
		t.Errorf("calque %v: status %d, said %q; want %d and %q", args, got.status, got.stderr, status, message)
	}
}

// tempFile writes a file in a new folder and returns its path.
func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWrongCallsExitWithTwo(t *testing.T) {
	fail(t, 2, "unknown flag", "--no-such-flag")
	if got := succeed(t, "", "--version"); !strings.Contains(got.stdout, version) {
		t.Errorf("--version printed %q", got.stdout)
	}
}
