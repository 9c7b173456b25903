package cluster

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"calque/internal/files"
)

// sharedPath is a file of the driver's, or a folder of files, that workers need.
type sharedPath struct {
	Path string // absolute, or if there are copies, its base name
	// Copies are in a work folder that is in an object store.
	Copies []sharedFile
}

type sharedFile struct {
	Path string // starts with the base name
	Hash string
}

// share makes a path readable by workers.
func (f folder) share(ctx context.Context, path string) (sharedPath, error) {
	path, err := filepath.Abs(path)
	if err != nil || f.isShared() {
		return sharedPath{Path: path}, err
	}
	shared := sharedPath{Path: filepath.Base(path)}
	names := []string{shared.Path}
	if entries, err := os.ReadDir(path); err == nil {
		names = nil
		for _, entry := range entries {
			// Stat follows links, of which the hub's cache is made.
			if info, err := os.Stat(filepath.Join(path, entry.Name())); err == nil && info.Mode().IsRegular() {
				names = append(names, shared.Path+"/"+entry.Name())
			}
		}
	}
	for _, name := range names {
		local := filepath.Join(filepath.Dir(path), name)
		hash, err := hashOf(local)
		if err != nil {
			return shared, err
		}
		if err := upload(ctx, local, f.path(hash+".file")); err != nil {
			return shared, err
		}
		shared.Copies = append(shared.Copies, sharedFile{name, hash})
	}
	return shared, nil
}

func hashOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", files.Explain(path, err)
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%.16x", hash.Sum(nil)), files.Explain(path, err)
}

// fetch returns a worker's own paths. Copies go to its cache, once for all the workers of a machine.
func (f folder) fetch(ctx context.Context, all []sharedPath) (paths []string, err error) {
	for _, shared := range all {
		path := shared.Path
		if len(shared.Copies) > 0 {
			if path, err = f.fetchCopies(ctx, shared); err != nil {
				return nil, err
			}
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (f folder) fetchCopies(ctx context.Context, shared sharedPath) (string, error) {
	cache, err := files.CacheDir("cluster-files")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, nameOf(fmt.Append(nil, shared.Copies)))
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", files.Explain(lock.Path(), err)
	}
	defer lock.Unlock()
	for _, file := range shared.Copies {
		if !filepath.IsLocal(file.Path) {
			return "", files.Place{Path: file.Path}.Errorf("rename it", "a worker cannot give a file this name")
		}
		local := filepath.Join(dir, file.Path)
		if hash, _ := hashOf(local); hash != file.Hash {
			if err := download(ctx, f.path(file.Hash+".file"), local); err != nil {
				return "", err
			}
		}
	}
	return filepath.Join(dir, shared.Path), nil
}
