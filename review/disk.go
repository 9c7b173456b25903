// The record and the output cannot be replaced together. So the new record is written under another
// name, then the output, and then the record is renamed. After a crash there are two records, and the
// one that counts is the one whose lines are nearer to the output's.

package review

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"calque/internal/files"
	"calque/nlu/format"
	"calque/nlu/format/adapter"
)

const (
	recordSuffix    = ".record"
	pendingSuffix   = ".record.new"
	decisionsSuffix = ".decisions"
)

// stemOf returns the path of a language's record and decisions, less their endings.
func stemOf(output, lang string, isShared bool) string {
	if isShared {
		return filepath.Clean(output) + "@" + lang
	}
	return filepath.Clean(output)
}

// stemsOf returns the stems of all the records beside an output.
func stemsOf(output string) (stems []string) {
	folder, base := filepath.Split(filepath.Clean(output))
	entries, _ := os.ReadDir(filepath.Clean(folder)) // a folder that cannot be listed shows no record
	for _, entry := range entries {
		stem, isRecord := strings.CutSuffix(strings.TrimSuffix(entry.Name(), ".new"), recordSuffix)
		if isRecord && (stem == base || strings.HasPrefix(stem, base+"@")) {
			stems = append(stems, folder+stem)
		}
	}
	return slices.Compact(stems)
}

// glance changes whenever a stem's files do.
func glance(stem string) (seen string) {
	for _, suffix := range []string{recordSuffix, pendingSuffix, decisionsSuffix} {
		if info, err := os.Stat(stem + suffix); err == nil {
			seen += fmt.Sprint(suffix, info.Size(), info.ModTime().UnixNano())
		}
	}
	return seen
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// refuseLink keeps a link that came with someone else's repository from leading a write elsewhere.
func refuseLink(path string) error {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return files.Place{Path: path}.Errorf("remove it, or put the file itself there", "it is a link")
	}
	return nil
}

// lock waits until no other process is writing an output or its decisions, and keeps them out.
func lock(output string) (unlock func(), err error) {
	folder, base := filepath.Split(filepath.Clean(output))
	path := filepath.Join(folder, "."+base+".lock")
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, files.Explain(output, err)
	}
	if err := refuseLink(path); err != nil {
		return nil, err
	}
	for {
		held := flock.New(path, flock.SetPermissions(0o666))
		if err := held.Lock(); err != nil {
			return nil, files.Explain(path, err)
		}
		// The last holder removes the file, and a lock on a removed file keeps nobody out.
		locked, err := held.Stat()
		if named, _ := os.Stat(path); err == nil && named != nil && os.SameFile(locked, named) {
			return func() {
				failed := os.Remove(path)
				if held.Close(); failed != nil {
					os.Remove(path) // Windows removes only what nobody has open
				}
			}, nil
		}
		held.Close()
	}
}

// version is the files of an output, as lines. A lone file has the name "".
type version struct {
	tree   *adapter.Tree
	lines  map[string][][]byte
	hashes map[string][]uint32
}

func versionOf(tree *adapter.Tree) (*version, error) {
	v := &version{tree, map[string][][]byte{}, map[string][]uint32{}}
	for _, name := range tree.Names() {
		content, err := tree.Bytes(name)
		if err != nil {
			return nil, err
		}
		if _, lone := tree.Lone(); lone {
			name = ""
		}
		if len(content) > 0 {
			v.lines[name] = splitLines(content)
			v.hashes[name] = hashLines(v.lines[name])
		}
	}
	return v, nil
}

// readOutput returns nil if there is nothing at path, or nothing in it.
func readOutput(path string) (*version, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() && info.Size() == 0 {
		return nil, nil
	}
	tree, err := adapter.LoadTree(path)
	if err != nil {
		return nil, err
	}
	v, err := versionOf(tree)
	if err != nil || len(v.lines) == 0 {
		return nil, err
	}
	return v, nil
}

// nameIn returns the tree's own name for one of its files.
func nameIn(tree *adapter.Tree, name string) string {
	if lone, ok := tree.Lone(); ok {
		return lone
	}
	return name
}

func (v *version) has(hashes map[string][]uint32) bool {
	return v != nil && maps.EqualFunc(v.hashes, hashes, slices.Equal)
}

// distance counts the lines that only one of a version and a record has.
func (v *version) distance(r *record) (lines int) {
	balance := map[uint32]int{}
	for sign, hashes := range map[int]map[string][]uint32{1: v.hashes, -1: r.lines} {
		for _, hash := range slices.Concat(slices.Collect(maps.Values(hashes))...) {
			balance[hash] += sign
		}
	}
	for _, count := range balance {
		lines += max(count, -count)
	}
	return lines
}

// cells reads a version that a person may have edited.
func (v *version) cells(r *record) ([]cell, *format.Format, error) {
	doc, err := format.Open(v.tree, r.Format)
	if err != nil {
		return nil, nil, err
	}
	cells, err := readCells(doc, r.To)
	return cells, doc.Format, err
}

func unreadable(err error) error {
	return fmt.Errorf("the output was edited, and can no longer be read (mend it, or delete it to have it written again): %w", err)
}

// load returns a stem's record, which is nil if there is none, and its decisions.
func load(output, stem string) (*ledger, error) {
	seen := glance(stem)
	var r *record
	var err error
	if exists(stem + recordSuffix) {
		if r, err = readRecord(stem + recordSuffix); err != nil {
			return nil, err
		}
	}
	if pending, err := readRecord(stem + pendingSuffix); err == nil {
		before := &record{}
		if r != nil {
			before = r
		}
		if disk, _ := readOutput(output); disk == nil || disk.distance(pending) <= disk.distance(before) {
			r, pending.isPending = pending, true
		}
	}
	if r == nil {
		return nil, nil
	}
	log, err := readLog(stem + decisionsSuffix)
	if err != nil {
		return nil, err
	}
	l := newLedger(stem, r, log)
	l.seen = seen
	return l, nil
}

// backup is a new folder beside an output, made when the first file is put in it.
type backup struct{ output, folder string }

func (b *backup) put(name string, content []byte) (path string, err error) {
	for n := 1; b.folder == ""; n++ {
		if folder := filepath.Clean(b.output) + ".backup" + strconv.Itoa(n); !exists(folder) {
			b.folder = folder
		}
	}
	if name == "" {
		name = strings.TrimSuffix(filepath.Base(b.output), ".gz")
	}
	path = filepath.Join(b.folder, name)
	return path, files.WriteBytes(path, content)
}
