// An output folder may hold .git, so it is not replaced in one rename. Its entries are set aside
// and the new ones moved in, in an order that can be undone from any point.

package adapter

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// setAsideName is the folder that holds the earlier entries until all the new ones are in.
const setAsideName = ".calque-old"

type move struct{ from, to string }

// swapIn replaces the entries of dir by those of stage, and puts all back if a step fails.
func swapIn(dir, stage string) error {
	// undoSwap tells by the earlier manifest that a swap has begun, so an empty folder needs one too.
	manifest := filepath.Join(dir, manifestName)
	if _, err := os.Lstat(manifest); err != nil {
		if err := os.WriteFile(manifest, nil, 0o666); err != nil {
			return err
		}
	}
	moves, err := swapMoves(dir, stage)
	if err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(dir, setAsideName), 0o777); err != nil {
		return err
	}
	for _, m := range moves {
		if err := os.Rename(m.from, m.to); err != nil {
			return errors.Join(err, undoSwap(dir))
		}
	}
	return nil
}

// swapMoves moves each manifest before the files that it lists. The last move completes the swap.
func swapMoves(dir, stage string) ([]move, error) {
	aside := filepath.Join(dir, setAsideName)
	var moves []move
	for _, folders := range []move{{dir, aside}, {stage, dir}} {
		entries, err := os.ReadDir(folders.from)
		if err != nil {
			return nil, err
		}
		var manifest, rest []move
		for _, entry := range entries {
			name := entry.Name()
			m := move{filepath.Join(folders.from, name), filepath.Join(folders.to, name)}
			if name == manifestName {
				manifest = []move{m}
			} else if name[0] != '.' || folders.from == stage {
				rest = append(rest, m)
			}
		}
		moves = append(append(moves, manifest...), rest...)
	}
	return append(moves, move{aside, filepath.Join(stage, setAsideName)}), nil
}

// undoSwap restores a folder whose swap is unfinished. It can itself be interrupted and run again.
func undoSwap(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Lstat(setAsideName); err != nil || !info.IsDir() {
		return nil
	}
	earlierManifest := path.Join(setAsideName, manifestName)
	if _, err := root.Lstat(earlierManifest); err != nil {
		return root.RemoveAll(setAsideName) // no file was set aside
	}
	if manifest, err := root.ReadFile(manifestName); err == nil {
		for name := range strings.Lines(string(manifest)) {
			// A file, then each of its folders that this leaves empty.
			for name = strings.TrimSuffix(name, "\n"); name != "." && filepath.IsLocal(name); name = path.Dir(name) {
				root.Remove(name)
			}
		}
		if err := root.Remove(manifestName); err != nil {
			return err
		}
	}
	entries, err := fs.ReadDir(root.FS(), setAsideName)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name(); name != manifestName {
			if err := root.Rename(path.Join(setAsideName, name), name); err != nil {
				return err
			}
		}
	}
	if err := root.Rename(earlierManifest, manifestName); err != nil {
		return err
	}
	return root.Remove(setAsideName)
}
