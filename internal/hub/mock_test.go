package hub

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const model = "owner/model"

var (
	firstCommit  = strings.Repeat("1", 40)
	secondCommit = strings.Repeat("2", 40)
	weights      = strings.Repeat("0123456789", 100_000)
)

// mockHub answers as the hub does. Files named *.bin are large files, which a second server holds.
type mockHub struct {
	hub, cdn *httptest.Server

	mutex    sync.Mutex
	main     string
	commits  map[string]map[string]string
	requests []string // as "SERVER METHOD FILE [RANGE] [TOKEN]"
	// faults answer the next downloads from the second server, one each.
	faults []http.HandlerFunc
}

// newMockHub also points the environment at the mock and at an empty cache.
func newMockHub(t *testing.T) *mockHub {
	m := &mockHub{main: firstCommit, commits: map[string]map[string]string{
		firstCommit:  {"config.json": "{}", "vocab.json": "first", "sub/a b#.txt": "nested", "empty": "", "model.bin": weights},
		secondCommit: {"config.json": "{}", "vocab.json": "second", "new.json": "new"},
	}}
	m.hub, m.cdn = httptest.NewServer(http.HandlerFunc(m.serveHub)), httptest.NewServer(http.HandlerFunc(m.serveCDN))
	t.Cleanup(m.hub.Close)
	t.Cleanup(m.cdn.Close)
	clearEnvironment(t)
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_ENDPOINT", m.hub.URL+"/")
	return m
}

func clearEnvironment(t *testing.T) {
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		for _, prefix := range []string{"HF_", "HUGGING", "TRANSFORMERS_", "XDG_CACHE_HOME"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "") // restores it afterwards
				os.Unsetenv(name)
			}
		}
	}
}

func newClient() *Client {
	c := FromEnvironment()
	c.retryDelay = time.Millisecond
	return c
}

func (m *mockHub) note(server string, r *http.Request) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	parts := []string{server, r.Method, path.Base(r.URL.Path), r.Header.Get("Range"), r.Header.Get("Authorization")}
	m.requests = append(m.requests, strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
}

// log returns the requests since its last call that start with prefix.
func (m *mockHub) log(prefix string) string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var kept []string
	for _, request := range m.requests {
		if strings.HasPrefix(request, prefix) {
			kept = append(kept, request)
		}
	}
	m.requests = nil
	return strings.Join(kept, "; ")
}

func (m *mockHub) serveHub(w http.ResponseWriter, r *http.Request) {
	m.note("hub", r)
	address, relocated := strings.CutPrefix(r.URL.Path, "/relocated")
	repo, rest, _ := strings.Cut(address[1:], "/resolve/")
	revision, file, _ := strings.Cut(rest, "/")
	if repo == "renamed" {
		http.Redirect(w, r, "/"+model+"/resolve/"+rest, http.StatusTemporaryRedirect)
		return
	}
	if repo != model {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	commit := strings.Replace(revision, mainBranch, m.main, 1)
	if m.commits[commit] == nil {
		w.Header().Set("X-Error-Code", "RevisionNotFound")
		w.WriteHeader(http.StatusNotFound)
		return
	}
	w.Header().Set("X-Repo-Commit", commit)
	switch content, found := m.commits[commit][file]; {
	case !found:
		w.Header().Set("X-Error-Code", "EntryNotFound")
		w.WriteHeader(http.StatusNotFound)
	case strings.HasSuffix(file, ".bin"):
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
		http.Redirect(w, r, m.cdn.URL+"/"+file, http.StatusFound)
	case !relocated:
		http.Redirect(w, r, "/relocated"+r.URL.EscapedPath(), http.StatusTemporaryRedirect)
	default:
		w.Header().Set("ETag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))))
		serve(content)(w, r)
	}
}

func (m *mockHub) serveCDN(w http.ResponseWriter, r *http.Request) {
	m.note("cdn", r)
	handler := serve(weights)
	m.mutex.Lock()
	if len(m.faults) > 0 {
		handler, m.faults = m.faults[0], m.faults[1:]
	}
	m.mutex.Unlock()
	handler(w, r)
}

func serve(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// drop sends the next 1000 bytes of the weights, and closes the connection.
func drop(w http.ResponseWriter, r *http.Request) {
	var from int
	fmt.Sscanf(cmp.Or(r.Header.Get("Range"), "bytes=0-"), "bytes=%d-", &from)
	w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", from, len(weights)-1, len(weights)))
	w.Header().Set("Content-Length", strconv.Itoa(len(weights)-from))
	w.WriteHeader(http.StatusPartialContent)
	w.Write([]byte(weights[from : from+1000]))
	w.(http.Flusher).Flush()
}

func silence(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func stall(w http.ResponseWriter, r *http.Request) {
	drop(w, r)
	silence(w, r)
}

func ignoreRange(w http.ResponseWriter, _ *http.Request) { w.Write([]byte(weights)) }

func mustFetch(t *testing.T, c *Client, file, want string) string {
	t.Helper()
	path, err := c.Fetch(t.Context(), model, file)
	if content, _ := os.ReadFile(path); err != nil || string(content) != want {
		t.Errorf("%s: got %.20q, %v; want %.20q", file, content, err, want)
	}
	return path
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("\n got %v\nwant %s", err, want)
	}
}
