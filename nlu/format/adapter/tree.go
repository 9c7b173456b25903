package adapter

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"calque/internal/files"
)

// headSize is how much of a file Head gives.
const headSize = 64 << 10

// Tree is the files of an export: a lone file, a folder or a zip. Names are relative and use /.
// A folder's files are read only when asked for. The zero Tree is an empty folder.
type Tree struct {
	Path    string // where it was read from, for messages
	lone    bool
	wrapper string // the one folder that a zip held everything in
	files   map[string]content
	modes   map[string]fs.FileMode // of a folder's files, so that a copy of a secret stays private
	refused error                  // why one of a folder's files cannot be read
}

type content func() ([]byte, error)

// NewFile returns a tree that is a lone file.
func NewFile(name string, data []byte) *Tree {
	t := &Tree{Path: name, lone: true}
	t.Put(path.Base(filepath.ToSlash(name)), data)
	return t
}

// Lone returns the name of the file, if the tree is a lone file and not a folder or a zip.
func (t *Tree) Lone() (name string, ok bool) {
	if !t.lone || len(t.files) != 1 {
		return "", false
	}
	return t.Names()[0], true
}

// Names returns the names of all files, sorted.
func (t *Tree) Names() []string { return slices.Sorted(maps.Keys(t.files)) }

// Has reports whether there is a file of that name.
func (t *Tree) Has(name string) bool { return t.files[name] != nil }

// Put adds or replaces a file. A name built from the user's data goes through FileName first.
func (t *Tree) Put(name string, data []byte) {
	t.put(name, func() ([]byte, error) { return data, nil })
}

func (t *Tree) put(name string, read content) {
	if t.files == nil {
		t.files = map[string]content{}
	}
	t.files[name] = read
}

// Delete removes a file from the tree, never from the disk.
func (t *Tree) Delete(name string) { delete(t.files, name) }

// Clone returns a tree whose files can be put and deleted without changing t.
func (t *Tree) Clone() *Tree {
	clone := *t
	clone.files = maps.Clone(t.files)
	return &clone
}

// CheckCopy fails if a folder holds something that cannot be copied, which reading it may not notice.
func (t *Tree) CheckCopy() error { return t.refused }

// Place returns the place of a line of a file; 0 means the whole file.
func (t *Tree) Place(name string, line int) files.Place {
	if t.lone {
		return files.Place{Path: t.Path, Line: line}
	}
	return files.Place{Path: filepath.Join(t.Path, t.wrapper, name), Line: line}
}

// Bytes returns a file as it is stored. The caller must not change it.
func (t *Tree) Bytes(name string) ([]byte, error) {
	if !t.Has(name) {
		return nil, files.Explain(t.Place(name, 0).Path, fs.ErrNotExist)
	}
	return t.files[name]()
}

// Text returns a file as checked UTF-8, without a byte order mark.
func (t *Tree) Text(name string) (string, error) {
	data, err := t.Bytes(name)
	if err != nil {
		return "", err
	}
	data, err = files.ReadAll(t.Place(name, 0).Path, files.Decode(bytes.NewReader(data)))
	return string(data), err
}

// Head returns the start of a file's text, for Detect; "" if it cannot be read.
func (t *Tree) Head(name string) string {
	data, _ := t.Bytes(name)
	head, _ := io.ReadAll(io.LimitReader(files.Decode(bytes.NewReader(data)), headSize))
	return string(head)
}

// LoneHead is Head of a lone file, without leading white space; "" for a folder.
func (t *Tree) LoneHead() string {
	name, _ := t.Lone()
	return strings.TrimLeft(t.Head(name), " \t\r\n")
}

// HasExtension reports whether the tree is a lone file whose name has one of these endings.
func (t *Tree) HasExtension(extensions ...string) bool {
	name, _ := t.Lone()
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// LoneLines calls visit with each line of a lone file, without its line ending, until visit fails.
func (t *Tree) LoneLines(visit func(place files.Place, line string) error) error {
	name, ok := t.Lone()
	if !ok {
		return files.Place{Path: t.Path}.Errorf("name one file", "holds several files, but this format is a single one")
	}
	data, err := t.Bytes(name)
	if err != nil {
		return err
	}
	return files.ScanLines(t.Path, files.Decode(bytes.NewReader(data)), visit)
}

// FileName makes one element of a path out of a name from the user's data. Two names may give
// the same result.
func FileName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name)
	if name == "" || name[0] == '.' {
		return "_" + name
	}
	return name
}
