package neural

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"calque/internal/files"
	"calque/internal/hub"
)

const getItAgain = "delete it and get the model again"

// modelFiles finds a model's files, in a folder or on the hub.
type modelFiles struct {
	ctx      context.Context
	name     string
	hub      *hub.Client       // nil for a folder
	contents map[string][]byte // of the small files read so far
}

// path returns where a file is on disk, after downloading it if need be.
func (m *modelFiles) path(file string) (string, error) {
	if m.hub != nil {
		return m.hub.Fetch(m.ctx, m.name, file)
	}
	path := filepath.Join(m.name, file)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", &missingFile{files.Place{Path: m.name}.Errorf("name a model's folder, as the hub lays it out", "there is no %s", file)}
	}
	return path, nil
}

type missingFile struct{ error }

func (*missingFile) Is(target error) bool { return target == hub.ErrNotFound }

func (m *modelFiles) read(file string) ([]byte, error) {
	path, err := m.path(file)
	if err != nil {
		return nil, err
	}
	if err := hub.Verify(path); err != nil {
		return nil, err
	}
	m.contents[file], err = os.ReadFile(path)
	return m.contents[file], files.Explain(path, err)
}

// weights returns the path of the checkpoint, preferring one that needs no download.
func (m *modelFiles) weights() (path string, err error) {
	names := []string{"model.safetensors", "pytorch_model.bin"}
	if m.hub != nil {
		if _, cached := m.hub.Cached(m.name, names[0]); !cached {
			if _, cached := m.hub.Cached(m.name, names[1]); cached {
				slices.Reverse(names)
			}
		}
	}
	if path, err = m.path(names[0]); errors.Is(err, hub.ErrNotFound) {
		if path, secondErr := m.path(names[1]); !errors.Is(secondErr, hub.ErrNotFound) {
			return path, secondErr
		}
	}
	return path, err
}

func (m *modelFiles) damaged(file string, cause error) error {
	if errors.As(cause, new(*files.Error)) {
		return cause
	}
	path, _ := m.path(file)
	return files.Place{Path: path}.Errorf(getItAgain, "the model file is damaged: %v", cause)
}
