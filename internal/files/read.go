package files

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxLine is the longest line that Lines accepts, in bytes.
	MaxLine = 16 << 20
	// MaxFile is the largest text that Read accepts, in bytes after decompression.
	MaxFile = 512 << 20

	saveAsUTF8 = "save the file as UTF-8"
)

// Open returns a file's text, decompressed if its name ends in .gz. "-" is standard input.
func Open(path string) (io.ReadCloser, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, Explain(path, err)
		}
	}
	var source io.Reader = file
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		var err error
		if source, err = gzip.NewReader(file); err != nil {
			file.Close()
			return nil, Place{Path: path}.Errorf("compress it again, or drop .gz from its name", "not a gzip file")
		}
	}
	return struct {
		io.Reader
		io.Closer
	}{Decode(source), file}, nil
}

// Decode turns bytes into UTF-8 text, following a byte order mark.
func Decode(source io.Reader) io.Reader {
	return transform.NewReader(source, unicode.BOMOverride(transform.Nop))
}

// Read returns a file's whole text, as Open gives it.
func Read(path string) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(path, file)
}

// ReadAll returns all the text of source, which errors call name.
func ReadAll(name string, source io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(source, MaxFile+1))
	if err != nil {
		return nil, Explain(name, err)
	}
	if len(content) > MaxFile {
		return nil, Place{Path: name}.Errorf("split it", "larger than the limit of %d MB", MaxFile>>20)
	}
	if !utf8.Valid(content) {
		place := Place{Path: name}
		for line := range bytes.Lines(content) {
			if place.Line++; !utf8.Valid(line) {
				break
			}
		}
		return nil, place.Errorf(saveAsUTF8, "not valid UTF-8")
	}
	return content, nil
}

// Lines calls visit with each line of a file, without its line ending, until visit fails.
func Lines(path string, visit func(place Place, line string) error) error {
	file, err := Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return ScanLines(path, file, visit)
}

// ScanLines is Lines over text that is already open, which errors call name.
func ScanLines(name string, source io.Reader, visit func(place Place, line string) error) error {
	place := Place{Path: name}
	if name == "-" {
		place.Path = "standard input"
	}
	scanner := bufio.NewScanner(source)
	scanner.Buffer(make([]byte, 64<<10), MaxLine)
	for scanner.Scan() && scanner.Err() == nil {
		place.Line++
		if !utf8.Valid(scanner.Bytes()) {
			return place.Errorf(saveAsUTF8, "not valid UTF-8")
		}
		if err := visit(place, scanner.Text()); err != nil {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		place.Line++
		return place.Errorf("put one item on each line", "the line is longer than the limit of %d MB", MaxLine>>20)
	}
	return Explain(place.Path, scanner.Err())
}

// Explain turns a system error about path into an Error with a remedy. It keeps nil.
func Explain(path string, err error) error {
	if err == nil {
		return nil
	}
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	remedy := "check the path and the disk"
	switch {
	case errors.Is(err, fs.ErrNotExist):
		remedy = "check the path"
	case errors.Is(err, fs.ErrPermission):
		remedy = "check its permissions"
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, gzip.ErrChecksum):
		remedy = "the file is damaged, so copy it again"
	}
	return Place{Path: path}.Errorf(remedy, "%v", err)
}
