package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// stateOf returns a process's state and parent, or "" if it is gone.
func stateOf(pid int) (state string, parent int) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, fields, _ := strings.Cut(string(stat), ") ")
	fmt.Sscan(fields, &state, &parent)
	return state, parent
}

func isAlive(pid int) bool {
	state, _ := stateOf(pid)
	return state != "" && state != "Z"
}

// workers returns the living children of a driver.
func (c *call) workers() (pids []int) {
	for _, entry := range must(os.ReadDir("/proc")) {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if state, parent := stateOf(pid); parent == c.Process.Pid && state != "Z" {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

func await(t *testing.T, what string, isSo func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !isSo(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for " + what)
		}
	}
}

// atWork returns the workers of a driver as soon as they have written a result, and what they have written.
func (c *call) atWork(work string) (workers []int, results map[string]os.FileInfo) {
	c.t.Helper()
	await(c.t, "a result", func() bool {
		workers = c.workers()
		return len(workers) > 0 && len(resultsIn(work)) > 0 || !isAlive(c.Process.Pid)
	})
	if len(workers) == 0 {
		c.t.Fatalf("the call ended too soon:\n%s", c.ends(0))
	}
	results = map[string]os.FileInfo{}
	for _, path := range resultsIn(work) {
		results[path] = must(os.Stat(path))
	}
	return workers, results
}

func wantUntouched(t *testing.T, results map[string]os.FileInfo) {
	t.Helper()
	for path, before := range results {
		if !os.SameFile(before, must(os.Stat(path))) {
			t.Errorf("%s was made again", path)
		}
	}
}

func TestKilledWorker(t *testing.T) {
	withData(t)
	calque(t, 0, words(training)...)
	// Each job must outlast the wait for its first result.
	write("pairs.tsv", []byte(strings.Repeat(string(must(os.ReadFile("pairs.tsv"))), 4)))
	for _, job := range []string{selectJob, rankJob, countJob, portJob} {
		t.Run(strings.Fields(job)[0], func(t *testing.T) {
			dir := t.TempDir()
			calque(t, 0, words("%s -o %s/local.jsonl", job, dir)...)
			c := start(t, words("%s --shard-size 1kB --work %s/work -o %[2]s/spread.jsonl", job, dir)...)
			workers, done := c.atWork(dir + "/work")
			syscall.Kill(workers[0], syscall.SIGKILL)
			wantText(t, c.ends(0), "Trying the unfinished shards again")
			wantEqual(t, dir+"/spread.jsonl", dir+"/local.jsonl")
			wantUntouched(t, done)
		})
	}
}

func TestWorkersThatAlwaysDie(t *testing.T) {
	withData(t)
	c := start(t, words("%s --shard-size 1kB -o spread", countJob)...)
	await(t, "the driver's end", func() bool {
		for _, pid := range c.workers() {
			syscall.Kill(pid, syscall.SIGKILL)
		}
		return !isAlive(c.Process.Pid)
	})
	wantText(t, c.ends(1), "the job failed 3 times")
}

func TestKilledDriver(t *testing.T) {
	withData(t)
	calque(t, 0, words("%s -o local", countJob)...)
	args := words("%s --shard-size 1kB -o spread", countJob)
	c := start(t, args...)
	work := filepath.Join(os.Getenv("CALQUE_CACHE"), "cluster", "1")
	workers, _ := c.atWork(work)
	c.Process.Kill()
	c.Wait()
	await(t, "the worker's end", func() bool { return !isAlive(workers[0]) })
	if _, err := os.Stat("spread"); err == nil {
		t.Error("the killed call left an output")
	}

	// The next call takes up the results, but for one that is damaged.
	done := map[string]os.FileInfo{}
	for _, path := range resultsIn(work) {
		done[path] = must(os.Stat(path))
	}
	damaged := resultsIn(work)[0]
	delete(done, damaged)
	os.Truncate(damaged, 70)
	start(t, append(args, "--work", work)...).ends(0)
	wantEqual(t, "spread", "local")
	wantUntouched(t, done)
}

func TestTwoCallsAtOnce(t *testing.T) {
	withData(t)
	calque(t, 0, words("%s -o local", selectJob)...)
	for _, flags := range []string{"", "--work work"} {
		a, b := start(t, words("%s %s --shard-size 2kB -o a", selectJob, flags)...), start(t, words("%s %s --shard-size 2kB -o b", selectJob, flags)...)
		a.ends(0)
		b.ends(0)
		wantEqual(t, "a", "local")
		wantEqual(t, "b", "local")
	}
}
