package files

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// WriteSet writes files that belong together into a folder, by name. None appears until all are
// complete. A folder that exists keeps its other files.
func WriteSet(folder string, fills map[string]func(io.Writer) error) error {
	folder = filepath.Clean(folder)
	_, err := os.Stat(folder)
	isNew := err != nil
	stage := TemporaryName(filepath.Join(folder, "new"))
	if isNew {
		stage = TemporaryName(folder)
	}
	if err := os.MkdirAll(stage, 0o777); err != nil {
		return Explain(folder, err)
	}
	defer Claim(stage)()
	defer os.RemoveAll(stage)
	names := slices.Sorted(maps.Keys(fills))
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.IsDir() {
			return Place{Path: filepath.Join(folder, name)}.Errorf("move it away", "is a folder")
		}
		if err := Write(filepath.Join(stage, name), fills[name]); err != nil {
			if staged, isFileError := errors.AsType[*Error](err); isFileError {
				staged.Place.Path = filepath.Join(folder, name) // the name that the user knows
			}
			return err
		}
	}
	if isNew {
		return Explain(folder, os.Rename(stage, folder))
	}
	defer LockFolder(folder)()
	for _, name := range names {
		if err := os.Rename(filepath.Join(stage, name), filepath.Join(folder, name)); err != nil {
			return Explain(filepath.Join(folder, name), err)
		}
	}
	return nil
}
