// A folder is written beside its place and then moved in. It carries a hidden list of its files,
// so that a later run can replace them, and can refuse a folder that holds anything else.

package adapter

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"calque/internal/files"
)

const manifestName = ".calque-files"

// zipTime dates every entry, so that the same input gives the same bytes.
var zipTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// WriteZip writes the tree as a zip.
func (t *Tree) WriteZip(w io.Writer) error {
	archive := zip.NewWriter(w)
	err := t.eachFile(func(name string, data []byte) error {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: path.Join(t.wrapper, name), Method: zip.Deflate, Modified: zipTime})
		if err == nil {
			_, err = entry.Write(data)
		}
		return err
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

func (t *Tree) eachFile(visit func(name string, data []byte) error) error {
	for _, name := range t.Names() {
		if !filepath.IsLocal(name) {
			return files.Place{Path: t.Path}.Errorf("rename what it is named after", "the file %q would lie outside the output", name)
		}
		data, err := t.Bytes(name)
		if err == nil {
			err = visit(name, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckFolder fails unless dir is new, empty, or holds only what WriteFolder wrote there.
// Hidden files at its top, such as .git, do not count, and are left alone. If a run was killed
// while it replaced the files, the earlier ones are put back first.
func CheckFolder(dir string) error {
	defer files.LockFolder(dir)()
	return checkFolder(dir)
}

func checkFolder(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return files.Explain(dir, err)
	case !info.IsDir():
		return files.Place{Path: dir}.Errorf("name a folder or a .zip", "is a file, but the output has several")
	}
	if err := undoSwap(dir); err != nil {
		return files.Place{Path: dir}.Errorf("they are in its folder "+setAsideName, "an interrupted run set files aside that cannot be put back (%v)", err)
	}
	manifest, _ := os.ReadFile(filepath.Join(dir, manifestName))
	ours := map[string]bool{}
	for name := range strings.SplitSeq(string(manifest), "\n") {
		ours[name] = true
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && name[0] == '.'; {
		case err != nil:
			return files.Explain(filepath.Join(dir, name), err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || ours[name]:
			return nil
		}
		return files.Place{Path: dir}.Errorf("name a new or empty folder", "holds %s, which Calque did not write", name)
	})
}

// WriteFolder writes the tree as a folder that passes CheckFolder, whole or not at all.
func (t *Tree) WriteFolder(dir string) error {
	defer files.LockFolder(dir)()
	if err := checkFolder(dir); err != nil {
		return err
	}
	_, err := os.Stat(dir)
	isNew := errors.Is(err, fs.ErrNotExist)
	stage := files.TemporaryName(filepath.Join(dir, "new"))
	if isNew {
		stage = files.TemporaryName(filepath.Clean(dir))
	}
	if err := os.MkdirAll(stage, 0o777); err != nil {
		return files.Explain(dir, err)
	}
	defer files.Claim(stage)()
	defer os.RemoveAll(stage)
	write := func(name string, data []byte) error {
		target := filepath.Join(stage, name)
		err := os.MkdirAll(filepath.Dir(target), 0o777)
		if err == nil {
			err = os.WriteFile(target, data, cmp.Or(t.modes[name], 0o666)|0o200)
		}
		return files.Explain(filepath.Join(dir, name), err)
	}
	if err := write(manifestName, []byte(strings.Join(t.Names(), "\n")+"\n")); err != nil {
		return err
	}
	if err := t.eachFile(write); err != nil {
		return err
	}
	if isNew {
		return files.Explain(dir, os.Rename(stage, dir))
	}
	return files.Explain(dir, swapIn(dir, stage))
}
