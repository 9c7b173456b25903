// A model takes room in two places: its download, in the hub's cache, and a converted file for each
// target language, in Calque's. The hub's cache also holds other programs' models, which are not listed.

package neural

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/internal/hub"
)

// Stored is a model that takes room on this machine.
type Stored struct {
	Name       string   `json:"name"`
	Targets    []string `json:"targets"` // the languages that it is converted for
	Downloaded int64    `json:"downloaded_bytes"`
	Converted  int64    `json:"converted_bytes"`
	onHub      bool
	files      []string
}

var convertedName = regexp.MustCompile(`^(.+)-([a-z]+)-[0-9a-f]{16}\.bin$`)

// flatName is a name on the hub as part of a file's name.
func flatName(repo string) string { return strings.ReplaceAll(repo, "/", "--") }

// ListStored returns the models that Calque has converted, and the downloads that it would pick by default.
func ListStored() ([]*Stored, error) {
	dir, err := files.CacheDir("models")
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, files.Explain(dir, err)
	}
	converted := map[string]*Stored{}
	for _, entry := range entries {
		name := convertedName.FindStringSubmatch(entry.Name())
		info, err := entry.Info()
		if name == nil || err != nil {
			continue
		}
		if converted[name[1]] == nil {
			converted[name[1]] = &Stored{Name: name[1]}
		}
		s := converted[name[1]]
		s.Targets, s.Converted = slices.Compact(append(s.Targets, name[2])), s.Converted+info.Size()
		s.files = append(s.files, filepath.Join(dir, entry.Name()))
	}
	var list []*Stored
	listed := map[string]bool{}
	for repo, size := range hub.FromEnvironment().Stored() {
		s := Stored{Targets: []string{}}
		if known := converted[flatName(repo)]; known != nil {
			s = *known
		} else if repo != fallbackModel && !strings.HasPrefix(repo, "Helsinki-NLP/opus-mt-") {
			continue
		}
		s.Name, s.Downloaded, s.onHub = repo, size, true
		list, listed[flatName(repo)] = append(list, &s), true
	}
	maps.DeleteFunc(converted, func(name string, _ *Stored) bool { return listed[name] })
	list = slices.AppendSeq(list, maps.Values(converted))
	slices.SortFunc(list, func(a, b *Stored) int { return strings.Compare(a.Name, b.Name) })
	return list, nil
}

// Remove deletes the model's download and its converted files. A model in a folder of the user's stays there.
func (s *Stored) Remove() error {
	for _, file := range s.files {
		if err := os.Remove(file); err != nil && !os.IsNotExist(err) {
			return files.Explain(file, err)
		}
	}
	if !s.onHub {
		return nil
	}
	return hub.FromEnvironment().Remove(s.Name)
}
