package files

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write fills a temporary file beside path and renames it into place, so that a failure leaves
// what was there. A name that ends in .gz is compressed. "" and "-" are standard output.
func Write(path string, fill func(io.Writer) error) error {
	if path == "" || path == "-" {
		return fillBuffered(os.Stdout, false, fill)
	}
	compress := strings.HasSuffix(strings.ToLower(path), ".gz")
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	existing, err := os.Stat(target)
	switch {
	case err != nil:
	case existing.IsDir():
		return Place{Path: path}.Errorf("name a file", "is a folder")
	case !existing.Mode().IsRegular():
		// Renaming over a device or a pipe would replace it.
		device, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return Explain(path, err)
		}
		defer device.Close()
		return fillBuffered(device, compress, fill)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return Explain(path, err)
	}
	temporary, err := os.OpenFile(TemporaryName(target), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return Explain(path, err)
	}
	defer Claim(temporary.Name())()
	defer os.Remove(temporary.Name())
	defer temporary.Close()
	if existing != nil {
		if err := temporary.Chmod(existing.Mode().Perm()); err != nil {
			return Explain(path, err)
		}
	}
	if err := fillBuffered(temporary, compress, fill); err != nil {
		if pathError := new(fs.PathError); errors.As(err, &pathError) && pathError.Path == temporary.Name() {
			return Explain(path, err)
		}
		return err
	}
	if err := errors.Join(temporary.Sync(), temporary.Close()); err != nil {
		return Explain(path, err)
	}
	return Explain(path, os.Rename(temporary.Name(), target))
}

// WriteBytes is Write for content that is already in memory.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// SyncFolder makes the names in a folder durable. It does its best: Windows and some network file
// systems cannot.
func SyncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		folder.Sync()
		folder.Close()
	}
}

func fillBuffered(file io.Writer, compress bool, fill func(io.Writer) error) error {
	if compress {
		compressor := gzip.NewWriter(file)
		if err := fillBuffered(compressor, false, fill); err != nil {
			return err
		}
		return compressor.Close()
	}
	buffer := bufio.NewWriterSize(file, 256<<10)
	if err := fill(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// Contains reports whether path is root or lies inside it, under any name or link.
// Commands use it to refuse an output that would overwrite their input.
func Contains(root, path string) bool {
	rootInfo, err := os.Stat(root)
	if err != nil {
		return false
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	for path, _ = filepath.Abs(path); ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(rootInfo, info) {
			return true
		}
		if path == filepath.Dir(path) {
			return false
		}
	}
}
