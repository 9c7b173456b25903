package hub

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestDownloadFaults(t *testing.T) {
	type faults = []http.HandlerFunc
	wrong := serve(strings.Replace(weights, "5", "6", 1))
	for _, test := range []struct {
		name   string
		faults faults
		starts string // the offset that each request asked for
		want   string // in the error
	}{
		{"drops that each advance", faults{drop, drop, drop, drop}, "0 1000 2000 3000 4000", ""},
		{"range ignored", faults{drop, ignoreRange}, "0 1000", ""},
		{"range refused", faults{drop, status(416)}, "0 1000 0", ""},
		{"busy", faults{status(503), status(429)}, "0 0 0", ""},
		{"damaged once", faults{wrong}, "0 0", ""},
		{"too long", faults{serve(weights + "!")}, "0 0", ""},
		{"too short", faults{serve(weights[:500])}, "0 500", ""},
		{"always damaged", faults{wrong, wrong, wrong}, "0 0 0", "does not match its size or checksum; run the command again"},
		{"down", faults{status(500), status(500), status(500)}, "0 0 0", "HTTP 500 Internal Server Error; run the command again"},
		{"refused", faults{status(403)}, "0", "access denied"},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := newMockHub(t)
			c := newClient()
			m.faults = test.faults
			if test.want == "" {
				mustFetch(t, c, "model.bin", weights)
			} else {
				_, err := c.Fetch(t.Context(), model, "model.bin")
				expectError(t, err, test.want)
			}
			starts := strings.NewReplacer("cdn GET model.bin bytes=", "", "cdn GET model.bin", "0", "-", "", ";", "")
			expect(t, starts.Replace(m.log("cdn")), test.starts)
			if _, cached := c.Cached(model, "model.bin"); cached != (test.want == "") {
				t.Errorf("cached: %t", cached)
			}
		})
	}
}

func TestStalledServer(t *testing.T) {
	m := newMockHub(t)
	c := newClient()
	mustFetch(t, c, "config.json", "{}")
	c.stallLimit = 300 * time.Millisecond
	m.faults = []http.HandlerFunc{stall, silence, silence}
	_, err := c.Fetch(t.Context(), model, "model.bin")
	expectError(t, err, "the server stopped answering; run the command again, which resumes the download")
}

func TestInterruptedDownloadResumesInTheNextRun(t *testing.T) {
	m := newMockHub(t)
	c := newClient()
	m.faults = []http.HandlerFunc{stall}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c.Progress = func(_ string, done, _ int64) {
		if done == 1000 {
			interrupt()
		}
	}
	if _, err := c.Fetch(ctx, model, "model.bin"); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	var steps []int64
	c = newClient()
	c.Progress = func(file string, done, total int64) {
		if steps = append(steps, done); file != "model.bin" || total != int64(len(weights)) {
			t.Errorf("progress of %s, out of %d", file, total)
		}
	}
	mustFetch(t, c, "model.bin", weights)
	expect(t, m.log("cdn"), "cdn GET model.bin; cdn GET model.bin bytes=1000-")
	if !slices.IsSorted(steps) || steps[0] != 1000 || steps[len(steps)-1] != int64(len(weights)) {
		t.Errorf("progress: %v", steps)
	}
}

func TestClientsShareOneDownload(t *testing.T) {
	m := newMockHub(t)
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() { mustFetch(t, newClient(), "model.bin", weights) })
	}
	group.Wait()
	expect(t, m.log("cdn"), "cdn GET model.bin")
}

func TestTokenStaysOnTheHub(t *testing.T) {
	m := newMockHub(t)
	t.Setenv("HF_TOKEN", "secret")
	if _, err := newClient().Fetch(t.Context(), "renamed", "model.bin"); err != nil {
		t.Fatal(err)
	}
	head, get := "hub HEAD model.bin Bearer secret; ", "hub GET model.bin Bearer secret; "
	expect(t, m.log(""), head+head+get+get+"cdn GET model.bin")
}

func TestOddServers(t *testing.T) {
	headers := func(commit, etag string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Repo-Commit", commit)
			w.Header().Set("ETag", etag)
		}
	}
	const notAHub = "does not answer as a model hub does; check HF_ENDPOINT and any proxy"
	for _, test := range []struct {
		handler http.Handler
		want    string
	}{
		{serve("<title>Sign in to the Wi-Fi</title>"), notAHub},
		{headers("../../outside", "abc"), notAHub},
		{headers(firstCommit, "../../outside"), notAHub},
		{http.RedirectHandler("/again", http.StatusFound), "too many redirects"},
		{status(404), "config.json was not found on 127.0.0.1"},
	} {
		newMockHub(t)
		server := httptest.NewServer(test.handler)
		t.Setenv("HF_ENDPOINT", server.URL)
		_, err := newClient().Fetch(t.Context(), model, "config.json")
		server.Close()
		expectError(t, err, test.want)
		if written, _ := filepath.Glob(filepath.Join(os.Getenv("HF_HOME"), "*")); written != nil {
			t.Errorf("wrote %v", written)
		}
	}
}
