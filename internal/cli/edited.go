// project keeps no record as port does. So the cache has a fingerprint of each output as project wrote
// it, which keeps the next run from writing over corrections.

package cli

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"calque/internal/files"
	"calque/review"
)

// fingerprints returns where the fingerprint of a file or folder is kept, and what it is now.
func fingerprints(path string) (record, current string, err error) {
	hash := sha256.New()
	err = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(hash, file)
		return err
	})
	if err != nil {
		return "", "", err
	}
	dir, err := files.CacheDir("outputs")
	absolute, _ := filepath.Abs(path)
	return filepath.Join(dir, fmt.Sprintf("%x", sha256.Sum256([]byte(absolute)))), fmt.Sprintf("%x", hash.Sum(nil)), err
}

// rememberOutput does what it can: a cache that cannot be written is no reason to fail a finished port.
func rememberOutput(path string) {
	if record, current, err := fingerprints(path); err == nil {
		files.WriteBytes(record, []byte(current))
	}
}

func wasEdited(path string) bool {
	if languages, _ := review.Languages(path); len(languages) > 0 {
		return true // it is a port's, which may hold decisions
	}
	record, current, err := fingerprints(path)
	if err != nil {
		return false
	}
	written, err := os.ReadFile(record)
	return err == nil && string(written) != current
}
