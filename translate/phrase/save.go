package phrase

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/internal/pack"
)

// scratchFolder checks that a model may be written to dir, and returns the nearest folder that exists.
func scratchFolder(dir string) (string, error) {
	const remedy = "name a new folder, an empty one, or an earlier model"
	place := files.Place{Path: dir}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return "", place.Errorf(remedy, "is a file")
	}
	entries, err := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.IsDir() || !strings.HasPrefix(e.Name(), ".") }) && !holdsOurFile(dir) {
		return "", place.Errorf(remedy, "the folder holds other files, and is not a phrase-based model")
	}
	for errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		_, err = os.Stat(dir)
	}
	if err != nil {
		return "", files.Explain(place.Path, err)
	}
	// Find out now, and not after hours, if nothing can be written.
	probe, err := os.CreateTemp(dir, ".calque-*.tmp")
	if err != nil {
		return "", files.Explain(place.Path, err)
	}
	return dir, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// holdsOurFile reports whether a folder's model file is one of any version, perhaps cut short, and
// not something else of that name.
func holdsOurFile(dir string) bool {
	file, err := os.Open(filepath.Join(dir, modelFile))
	if err != nil {
		return false
	}
	defer file.Close()
	opening, err := io.ReadAll(io.LimitReader(file, 64))
	kind, _ := files.SealOf(opening)
	return err == nil && (kind == seal.Kind || len(opening) == 0)
}

func (b *builder) save(ctx context.Context, dir string) error {
	parts := make([]pack.Part, partCount)
	for n, part := range b.parts {
		checksum := crc32.NewIEEE()
		if _, err := part.WriteTo(watchedWriter{ctx, checksum}); err != nil {
			return err
		}
		parts[n], b.header.Content = part, b.header.Content+fmt.Sprintf("%08x", checksum.Sum32())
	}
	encoded, err := json.Marshal(b.header)
	if err != nil {
		return err
	}
	parts[headerPart] = bytes.NewReader(encoded)
	_, missing := os.Stat(dir)
	err = seal.Write(filepath.Join(dir, modelFile), func(w io.Writer) error { return pack.Write(watchedWriter{ctx, w}, parts...) })
	if err != nil && missing != nil {
		os.Remove(dir) // only if it is empty
	}
	return err
}

// watchedWriter fails once its context is done.
type watchedWriter struct {
	ctx context.Context
	io.Writer
}

func (w watchedWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}
