package translate

import (
	"os"

	"calque/internal/files"
)

const cacheFolder = "translations"

// CacheSize returns the bytes that remembered translations take.
func CacheSize() (int64, error) {
	dir, err := files.CacheDir(cacheFolder)
	return files.FolderSize(dir), err
}

// ClearCache forgets every remembered translation.
func ClearCache() error {
	dir, err := files.CacheDir(cacheFolder)
	if err != nil {
		return err
	}
	return files.Explain(dir, os.RemoveAll(dir))
}
