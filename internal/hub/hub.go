// Package hub downloads model files from the Hugging Face hub into the cache that its Python
// client keeps, so that either finds what the other fetched.
//
// A cached file is returned without a network call. The first file fetched from a model fixes its
// commit, and later files come from that commit even if the model has changed since. To get a newer
// version, delete the model's folder in the cache.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"calque/internal/files"
)

// Fetch wraps these errors in a message with a remedy.
var (
	ErrNotFound = errors.New("not found")
	// ErrDenied is also the hub's answer for a model that does not exist.
	ErrDenied = errors.New("access denied")
	// ErrOffline means offline mode, or no network.
	ErrOffline = errors.New("offline")
)

// Client fetches files. It is safe for concurrent use.
type Client struct {
	// Progress, if set, is called as a download advances. Sizes are in bytes; total is -1 if unknown.
	Progress func(file string, done, total int64)

	cacheDir   string // "" if the user has no home folder
	endpoint   string
	token      string
	offlineBy  string // the variable that turns offline mode on, if any
	transport  http.RoundTripper
	stallLimit time.Duration // the longest silence from a server
	retryDelay time.Duration // before the first retry; it doubles
	commits    sync.Map      // by model name, so that another process cannot change one under us
}

// FromEnvironment returns a client set up by the variables that the Python client reads.
func FromEnvironment() *Client {
	c := &Client{
		cacheDir:   cmp.Or(pathVariable("HF_HUB_CACHE"), pathVariable("HUGGINGFACE_HUB_CACHE")),
		endpoint:   strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		token:      strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"))),
		transport:  newTransport(),
		stallLimit: stallLimit(),
		retryDelay: 500 * time.Millisecond,
	}
	tokenPath := pathVariable("HF_TOKEN_PATH")
	if home := hubHome(); home != "" {
		c.cacheDir = cmp.Or(c.cacheDir, filepath.Join(home, "hub"))
		tokenPath = cmp.Or(tokenPath, filepath.Join(home, "token"))
	}
	if c.token == "" {
		saved, _ := os.ReadFile(tokenPath) // most users have none
		c.token = strings.TrimSpace(string(saved))
	}
	for _, name := range []string{"TRANSFORMERS_OFFLINE", "HF_HUB_OFFLINE"} {
		if slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv(name))) {
			c.offlineBy = name
		}
	}
	return c
}

// hubHome is ~/.cache/huggingface on every system, unless a variable moves it.
func hubHome() string {
	if home := pathVariable("HF_HOME"); home != "" {
		return home
	}
	if cache := pathVariable("XDG_CACHE_HOME"); cache != "" {
		return filepath.Join(cache, "huggingface")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".cache", "huggingface")
	}
	return ""
}

// pathVariable expands a leading ~, which a .env file or a Dockerfile leaves as it is.
func pathVariable(name string) string {
	path := os.Getenv(name)
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	return path
}

func stallLimit() time.Duration {
	if limit, err := time.ParseDuration(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT") + "s"); err == nil && limit > 0 {
		return limit
	}
	return 15 * time.Second
}

var namePattern = regexp.MustCompile(`^(\w([\w.-]{0,94}\w)?/)?\w([\w.-]{0,94}\w)?$`)

// ValidName reports whether repo has the form of a model's name on the hub: "owner/name" or "name".
func ValidName(repo string) bool {
	return namePattern.MatchString(repo) && !strings.Contains(repo, "--") && !strings.Contains(repo, "..") &&
		!strings.HasSuffix(repo, ".git")
}

// Cached returns the path of a model's file if the cache has it. It never uses the network.
func (c *Client) Cached(repo, file string) (path string, ok bool) {
	cache, err := c.cacheOf(repo, file)
	if err != nil {
		return "", false
	}
	commit := c.knownCommit(cache)
	if path = cache.snapshotPath(commit, file); commit == "" || !isFile(path) {
		return "", false
	}
	return path, true
}

// Fetch returns the path of a model's file in the cache, after downloading it if it is not there.
func (c *Client) Fetch(ctx context.Context, repo, file string) (path string, err error) {
	if path, ok := c.Cached(repo, file); ok {
		return path, nil
	}
	cache, err := c.cacheOf(repo, file)
	if err != nil {
		return "", err
	}
	if commit := c.knownCommit(cache); commit != "" && isFile(cache.absentPath(commit, file)) {
		return "", noSuchFile(repo, file)
	}
	if c.offlineBy != "" {
		return "", fmt.Errorf("%s: %s is not in the cache, and Calque is %w; unset %s, or give the path of a folder that holds the model",
			repo, file, ErrOffline, c.offlineBy)
	}
	path, err = c.fetchRemote(ctx, cache, file)
	if err != nil {
		return "", c.explain(ctx, repo, file, err)
	}
	return path, nil
}

func (c *Client) fetchRemote(ctx context.Context, cache modelCache, file string) (string, error) {
	remote, err := c.describePinned(ctx, cache, file)
	if err != nil {
		return "", err
	}
	if remote.absent {
		if err := files.WriteBytes(cache.absentPath(remote.commit, file), nil); err != nil {
			return "", err
		}
		return "", errNoSuchFile
	}
	unlock, err := cache.lock(ctx, remote.etag)
	if err != nil {
		return "", err
	}
	defer unlock()
	path, blob := cache.snapshotPath(remote.commit, file), cache.blobPath(remote.etag)
	if isFile(path) {
		return path, nil // another process fetched it while we waited
	}
	if checkDigest(blob, remote.etag) != nil {
		if err := c.download(ctx, remote, file, blob); err != nil {
			return "", err
		}
	}
	return path, link(blob, path)
}

// describePinned describes a file at the model's commit, which it fixes if none is known yet.
// It asks for the main branch first, because some mirrors serve nothing else.
func (c *Client) describePinned(ctx context.Context, cache modelCache, file string) (remoteFile, error) {
	remote, err := c.describe(ctx, cache.repo, mainBranch, file)
	if err != nil {
		return remote, err
	}
	if err := cache.pin(ctx, remote.commit); err != nil {
		return remote, err
	}
	commit := c.knownCommit(cache)
	if commit == remote.commit {
		return remote, nil
	}
	remote, err = c.describe(ctx, cache.repo, commit, file)
	if errors.Is(err, statusError(http.StatusNotFound)) || err == nil && remote.commit != commit {
		return remote, staleError{cache.dir}
	}
	return remote, err
}

// knownCommit returns the commit that a model's files come from, or "" before its first download.
func (c *Client) knownCommit(cache modelCache) string {
	commit, known := c.commits.Load(cache.repo)
	if !known {
		saved := cache.readRef()
		if saved == "" {
			return ""
		}
		commit, _ = c.commits.LoadOrStore(cache.repo, saved)
	}
	return commit.(string)
}
