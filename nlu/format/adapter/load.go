package adapter

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"calque/internal/files"
)

// Limits on an export, far above real use. A single file is also held to files.MaxFile.
const (
	MaxFiles    = 100_000
	MaxUnzipped = 512 << 20 // bytes in all of a zip's files
)

// LoadTree reads a file, a .gz, a zip or a folder. "-" is standard input.
func LoadTree(path string) (*Tree, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return loadFolder(path)
	}
	if path == "-" {
		return ReadTree("standard input", os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, files.Explain(path, err)
	}
	defer file.Close()
	return ReadTree(path, file)
}

// ReadTree is LoadTree for a file, a .gz or a zip that is already open.
func ReadTree(name string, source io.Reader) (*Tree, error) {
	inner := name
	if strings.EqualFold(filepath.Ext(name), ".gz") {
		var err error
		if source, err = gzip.NewReader(source); err != nil {
			return nil, files.Place{Path: name}.Errorf("compress it again, or drop .gz from its name", "not a gzip file")
		}
		inner = name[:len(name)-len(".gz")]
	}
	data, err := readLimited(name, source)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || strings.EqualFold(filepath.Ext(inner), ".zip") {
		return loadZip(name, data)
	}
	tree := NewFile(inner, data)
	tree.Path = name
	return tree, nil
}

func readLimited(name string, source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, files.MaxFile+1))
	if len(data) > files.MaxFile {
		return nil, files.Place{Path: name}.Errorf("split it", "larger than the limit of %d MB", files.MaxFile>>20)
	}
	return data, files.Explain(name, err)
}

// isClutter reports whether a file or folder belongs to a tool and not to the export.
func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "__pycache__" || name == "node_modules"
}

func tooManyFiles(path string) error {
	return files.Place{Path: path}.Errorf("name the export's own folder or zip", "holds more than the limit of %d files", MaxFiles)
}

func loadFolder(root string) (*Tree, error) {
	tree := &Tree{Path: root, modes: map[string]fs.FileMode{}}
	folder := os.DirFS(root)
	return tree, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return files.Explain(filepath.Join(root, name), err)
		case name == ".":
		case entry.IsDir():
			if _, err := fs.Stat(folder, name+"/pyvenv.cfg"); err == nil || isClutter(entry.Name()) {
				return fs.SkipDir
			}
		case isClutter(entry.Name()):
		case len(tree.files) == MaxFiles:
			return tooManyFiles(root)
		default:
			tree.addFromFolder(name, entry)
		}
		return nil
	})
}

// addFromFolder refuses a link that leads out of the folder, whose target would be copied into the output.
func (t *Tree) addFromFolder(name string, entry fs.DirEntry) {
	path := filepath.Join(t.Path, name)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || !entry.Type().IsRegular() && !files.Contains(t.Path, path) {
		refusal := files.Place{Path: path}.Errorf("put a copy in its place", "is not a plain file inside %s", t.Path)
		t.refused = refusal
		t.put(name, func() ([]byte, error) { return nil, refusal })
		return
	}
	t.modes[name] = info.Mode().Perm()
	t.put(name, func() ([]byte, error) {
		file, err := os.Open(path)
		if err != nil {
			return nil, files.Explain(path, err)
		}
		defer file.Close()
		return readLimited(path, file)
	})
}

func loadZip(zipPath string, data []byte) (*Tree, error) {
	place := files.Place{Path: zipPath}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if archive == nil {
		return nil, place.Errorf("export or copy it again", "the zip is damaged (%v)", err)
	}
	if len(archive.File) > MaxFiles {
		return nil, tooManyFiles(zipPath)
	}
	tree := &Tree{Path: zipPath}
	room := uint64(MaxUnzipped)
	for _, entry := range archive.File {
		name := path.Clean(strings.ReplaceAll(entry.Name, `\`, "/"))
		switch {
		case !filepath.IsLocal(name) || entry.Mode()&fs.ModeSymlink != 0:
			return nil, place.Errorf("export it again", "the entry %q is a link or leads outside the zip", entry.Name)
		case entry.Mode().IsDir() || strings.HasSuffix(entry.Name, `\`) || slices.ContainsFunc(strings.Split(name, "/"), isClutter):
			continue
		case tree.Has(name):
			return nil, place.Errorf("export it again", "two entries are named %q", name)
		case entry.UncompressedSize64 > room: // package zip holds each entry to its stated size
			return nil, place.Errorf("split it", "expands past the limit of %d MB", MaxUnzipped>>20)
		}
		room -= entry.UncompressedSize64
		tree.put(name, func() ([]byte, error) { return unzip(place, entry) })
	}
	tree.unwrap()
	return tree, nil
}

func unzip(place files.Place, entry *zip.File) (data []byte, err error) {
	file, err := entry.Open()
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(file)
	}
	if err != nil {
		return nil, place.Errorf("export or copy it again", "the entry %q is damaged or encrypted (%v)", entry.Name, err)
	}
	return data, nil
}

// unwrap steps into the folder that zipping a folder puts around its files.
func (t *Tree) unwrap() {
	inner, wrapper := map[string]content{}, ""
	for name, read := range t.files {
		first, rest, nested := strings.Cut(name, "/")
		if !nested || wrapper != "" && first != wrapper {
			return
		}
		wrapper, inner[rest] = first, read
	}
	t.files, t.wrapper = inner, wrapper
}
