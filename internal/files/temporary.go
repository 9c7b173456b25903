package files

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	randomLength    = 8
	temporarySuffix = ".tmp"
	// timeToClaim is ample for a process to go from creating a temporary file to claiming it.
	timeToClaim = 10 * time.Second
)

// TemporaryName returns an unused hidden name in the folder of path.
func TemporaryName(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:randomLength]+temporarySuffix)
}

// Claim marks a file or folder named by TemporaryName as in use, and removes those that
// interrupted runs left for the same path. It does its best, since neither is needed for a right result.
func Claim(temporary string) (release func()) {
	if runtime.GOOS == "windows" {
		return func() {} // a lock there would bar this process's own writes
	}
	own := lockOf(temporary)
	own.TryLock()
	folder, name := filepath.Dir(temporary), filepath.Base(temporary)
	prefix := name[:len(name)-randomLength-len(temporarySuffix)]
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		other := entry.Name()
		if other == name || len(other) != len(name) || !strings.HasPrefix(other, prefix) || !strings.HasSuffix(other, temporarySuffix) {
			continue
		}
		info, err := entry.Info()
		if err != nil || !info.IsDir() && !info.Mode().IsRegular() || time.Since(info.ModTime()) < timeToClaim {
			continue
		}
		lock := lockOf(filepath.Join(folder, other))
		if abandoned, _ := lock.TryLock(); abandoned {
			os.RemoveAll(lock.Path())
			lock.Close()
		}
	}
	return func() { own.Close() }
}

// LockFolder waits until no other run has locked the folder. It does its best: the folder may not
// exist yet, and Windows and some network file systems cannot lock one.
func LockFolder(path string) (release func()) {
	lock := lockOf(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() && runtime.GOOS != "windows" {
		lock.Lock()
	}
	return func() { lock.Close() }
}

func lockOf(existing string) *flock.Flock { return flock.New(existing, flock.SetFlag(os.O_RDONLY)) }
