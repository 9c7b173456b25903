package files

import (
	"fmt"
	"os"
	"path/filepath"
)

// CacheDir returns a folder of Calque's cache: under $CALQUE_CACHE, or else the user's cache folder.
func CacheDir(name string) (string, error) {
	root := os.Getenv("CALQUE_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no cache folder (%w); set CALQUE_CACHE to one", err)
		}
		root = filepath.Join(user, "calque")
	}
	// The cache holds translations of the user's data, so it is private.
	dir := filepath.Join(root, name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("cannot create the cache (%w); set CALQUE_CACHE to a writable folder", err)
	}
	return dir, nil
}

// FolderSize returns the bytes in the files directly within a folder; 0 if there is no such folder.
func FolderSize(path string) (size int64) {
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
	}
	return size
}
