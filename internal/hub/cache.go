// The cache has the layout of the huggingface_hub Python package:
//
//	models--OWNER--NAME/
//		refs/main               the commit in use
//		blobs/ETAG              a file's content, named by its hash
//		blobs/ETAG.incomplete   a download that can be resumed
//		snapshots/COMMIT/FILE   a link to a blob
//		.no_exist/COMMIT/FILE   an empty mark that the commit has no such file
//	.locks/models--OWNER--NAME/ETAG.lock
//
// The hash is SHA-256 for a large (LFS) file, and Git's blob SHA-1 for the others.

package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"calque/internal/files"
)

const (
	mainBranch   = "main"
	lockInterval = 50 * time.Millisecond
)

var (
	sha1Pattern   = regexp.MustCompile(`^[0-9a-f]{40}$`)
	sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// modelCache is the part of the cache that holds one model.
type modelCache struct {
	repo, dir, lockDir string
}

// cacheOf also checks the names, which must not lead out of the cache.
func (c *Client) cacheOf(repo, file string) (modelCache, error) {
	switch _, err := filepath.Localize(file); {
	case !ValidName(repo):
		return modelCache{}, fmt.Errorf("%q is not a model name; write it as on the hub, such as Helsinki-NLP/opus-mt-en-fr", repo)
	case err != nil || file == ".":
		return modelCache{}, fmt.Errorf("%q is not the name of a file within a model", file)
	case c.cacheDir == "":
		return modelCache{}, errors.New("no home folder to keep models in; set HF_HOME to a folder")
	}
	name := "models--" + strings.ReplaceAll(repo, "/", "--")
	return modelCache{repo, filepath.Join(c.cacheDir, name), filepath.Join(c.cacheDir, ".locks", name)}, nil
}

func (m modelCache) refPath() string { return filepath.Join(m.dir, "refs", mainBranch) }

func (m modelCache) blobPath(etag string) string { return filepath.Join(m.dir, "blobs", etag) }

func (m modelCache) snapshotPath(commit, file string) string {
	return filepath.Join(m.dir, "snapshots", commit, file)
}

func (m modelCache) absentPath(commit, file string) string {
	return filepath.Join(m.dir, ".no_exist", commit, file)
}

// readRef returns the commit in use, or "" if none is recorded or the record is damaged.
func (m modelCache) readRef() string {
	content, _ := os.ReadFile(m.refPath())
	return sha1Pattern.FindString(strings.TrimSpace(string(content)))
}

// pin records commit as the one in use, unless there is one already.
func (m modelCache) pin(ctx context.Context, commit string) error {
	unlock, err := m.lock(ctx, mainBranch)
	if err != nil {
		return err
	}
	defer unlock()
	if m.readRef() != "" {
		return nil
	}
	// Python's cache scan rejects a ref that has no snapshot folder.
	if err := os.MkdirAll(m.snapshotPath(commit, ""), 0o777); err != nil {
		return err
	}
	return files.WriteBytes(m.refPath(), []byte(commit))
}

// lock waits for other processes and goroutines that hold the same name.
func (m modelCache) lock(ctx context.Context, name string) (unlock func() error, err error) {
	if err := os.MkdirAll(m.lockDir, 0o777); err != nil {
		return nil, err
	}
	// The mode lets a group share one cache, as in Python.
	lock := flock.New(filepath.Join(m.lockDir, name+".lock"), flock.SetPermissions(0o664))
	if _, err := lock.TryLockContext(ctx, lockInterval); err != nil {
		return nil, &fs.PathError{Op: "lock", Path: m.lockDir, Err: err}
	}
	return lock.Unlock, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// link makes path lead to blob: by a symbolic link, or where the system has none, a hard link or a copy.
func link(blob, path string) error {
	target, err := filepath.Rel(filepath.Dir(path), blob)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	os.Remove(path) // a link whose blob was deleted
	if symlink(target, path) == nil || hardLink(blob, path) == nil {
		return nil
	}
	source, err := os.Open(blob)
	if err != nil {
		return err
	}
	defer source.Close()
	return files.Write(path, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

// Tests replace these, to stand for file systems that lack them.
var symlink, hardLink = os.Symlink, os.Link

// Verify reads a file that Fetch or Cached returned and checks it against the hash that names its
// blob. A file that is linked to no blob, as in a user's own folder, has no known hash and passes.
func Verify(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return files.Explain(path, err)
	}
	dir := filepath.Dir(path)
	for filepath.Base(dir) != "snapshots" {
		if dir == filepath.Dir(dir) {
			return nil
		}
		dir = filepath.Dir(dir)
	}
	cache := modelCache{dir: filepath.Dir(dir)}
	blobs, _ := os.ReadDir(cache.blobPath(""))
	for _, blob := range blobs {
		if blobInfo, err := os.Stat(cache.blobPath(blob.Name())); err != nil || !os.SameFile(info, blobInfo) {
			continue
		}
		if err = checkDigest(path, blob.Name()); err == errCorrupt {
			return files.Place{Path: path}.Errorf("delete it, and the next run downloads it again",
				"the cached file is damaged (it does not match its checksum)")
		}
		return files.Explain(path, err)
	}
	return nil
}

// checkDigest returns errCorrupt if a file lacks the hash that etag gives. A mirror's etag may be no hash.
func checkDigest(path, etag string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var digest hash.Hash
	switch {
	case sha256Pattern.MatchString(etag):
		digest = sha256.New()
	case sha1Pattern.MatchString(etag):
		info, err := file.Stat()
		if err != nil {
			return err
		}
		digest = sha1.New()
		fmt.Fprintf(digest, "blob %d\x00", info.Size())
	default:
		return nil
	}
	if _, err := io.Copy(digest, file); err != nil {
		return err
	}
	if hex.EncodeToString(digest.Sum(nil)) != etag {
		return errCorrupt
	}
	return nil
}
