package cluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"calque/documents"
	"calque/internal/cli"
	"calque/internal/files"
	"calque/internal/testenv"
)

// asProgram makes the test binary act as calque-cluster, for drivers and their workers.
const asProgram = "CALQUE_CLUSTER_TEST_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// call is a driver process.
type call struct {
	*exec.Cmd
	t      *testing.T
	stderr bytes.Buffer
}

func start(t *testing.T, args ...string) *call {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	t.Cleanup(cancel)
	c := &call{Cmd: exec.CommandContext(ctx, must(os.Executable()), args...), t: t}
	c.Env, c.Stderr = append(os.Environ(), asProgram+"=1"), &c.stderr
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	return c
}

// ends waits for an exit status, and returns the messages.
func (c *call) ends(status int) string {
	c.t.Helper()
	if c.Wait(); c.ProcessState.ExitCode() != status {
		c.t.Fatalf("%v: %v, want status %d:\n%s", c.Args[1:], c.ProcessState, status, &c.stderr)
	}
	return c.stderr.String()
}

// calque runs a local command, and returns all that it prints.
func calque(t *testing.T, status int, args ...string) string {
	t.Helper()
	var printed bytes.Buffer
	if got := cli.Main(args, strings.NewReader(""), &printed, &printed); got != status {
		t.Fatalf("calque %v: status %d, want %d:\n%s", args, got, status, &printed)
	}
	return printed.String()
}

func words(format string, args ...any) []string { return strings.Fields(fmt.Sprintf(format, args...)) }

// inNewFolder moves to an empty folder, with an empty cache.
func inNewFolder(t *testing.T) {
	t.Setenv("CALQUE_CACHE", t.TempDir())
	t.Chdir(t.TempDir())
}

func write(path string, content []byte) {
	if err := files.WriteBytes(path, content); err != nil {
		panic(err)
	}
}

// withData is inNewFolder with a little of each kind of input.
func withData(t *testing.T) {
	shared := must(filepath.Abs(testenv.Shared(t, "data")))
	inNewFolder(t)
	head := func(name, source string, count int) {
		lines := slices.Collect(bytes.Lines(must(files.Read(filepath.Join(shared, source)))))
		write(name, bytes.Join(lines[:min(count, len(lines))], nil))
	}
	head("nlu.jsonl", "nlu/massive/en.dev.jsonl.gz", 300)
	head("dict.tsv", "lexicon/seed.en-fr.tsv.gz", 6000)
	head("pairs.tsv", "bitext/tatoeba.en-fr.test.tsv.gz", 2000)
	write("pairs.tsv", append(must(os.ReadFile("pairs.tsv")), "Wake me up at nine.\t\n\tRéveille-moi.\n\n"...))
	for _, language := range []string{"en", "fr"} {
		var docs []documents.Document
		enough := fmt.Errorf("enough")
		documents.Each(filepath.Join(shared, "comparable/wikipedia."+language+".jsonl.gz"), func(d documents.Document) error {
			if docs = append(docs, d); len(docs) == 400 {
				return enough
			}
			return nil
		})
		// The pool repeats some of the base, and has files for workers to read and one to cut.
		for name, part := range map[string][]documents.Document{
			"base.%s.jsonl": docs[:60], "pool.%s/a.jsonl.gz": docs[50:70], "pool.%s/deep/er/b.jsonl": docs[70:80], "pool.%s/large.jsonl": docs[75:],
		} {
			var content bytes.Buffer
			documents.Write(&content, part)
			write(fmt.Sprintf(name, language), content.Bytes())
		}
		write("pool."+language+"/page.md", []byte("# Paris\n\nParis, France, Europe.\n"))
		write("pool."+language+"/.hidden.txt", []byte("London, England.\n"))
		write("pool."+language+"/picture.png", []byte("\x89PNG"))
	}
}

const (
	base      = "--source base.en.jsonl --target base.fr.jsonl --to fr --dict dict.tsv"
	pool      = base + " --pool-source pool.en --pool-target pool.fr"
	selectJob = "smt select pairs.tsv --domain nlu.jsonl --keep 0.2"
	rankJob   = "corpus rank " + pool
	countJob  = "lexicon count pool.en --lang en"
	portJob   = "port nlu.jsonl --to fr --translator model"
	training  = "smt train pairs.tsv --to fr -o model"
)

func wantEqual(t *testing.T, got, want string) {
	t.Helper()
	if a, b := must(os.ReadFile(got)), must(os.ReadFile(want)); !bytes.Equal(a, b) || len(b) < 100 {
		t.Errorf("%s has %d bytes, and is not the %d of %s", got, len(a), len(b), want)
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want it to hold %q", got, want)
	}
}

func resultsIn(work string) []string { return must(filepath.Glob(filepath.Join(work, "*.result"))) }
