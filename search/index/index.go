// Package index stores documents on disk and ranks them against weighted synonym sets.
//
// An index is a folder of segments, and a manifest that names them and their deleted documents.
// A writer adds segments, then replaces the manifest in one step, so a reader sees the whole of a
// change or none of it, and a writer that is killed leaves only files that nothing names.
// Scores depend on the live documents alone, never on the history of the index.
package index

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"calque/internal/files"
	"calque/internal/parallel"
)

const manifestName = "manifest"

var (
	manifestSeal = files.Seal{Kind: "index", Version: formatVersion, Remedy: rebuild}
	segmentName  = regexp.MustCompile(`^segment-(\d+)$`)
)

// manifest is stored as sealed JSON.
type manifest struct {
	Language string        `json:"language"`
	Sources  []string      `json:"sources"` // the files and folders that were indexed, relative to the index
	Next     int           `json:"next"`    // the number of the next segment: a name is never used twice
	Segments []segmentNote `json:"segments"`
}

type segmentNote struct {
	File    string `json:"file"`
	Digest  uint32 `json:"digest"`
	Deleted []int  `json:"deleted,omitempty"`
}

// Index is the state of an index when it was opened. It is safe for concurrent use.
type Index struct {
	dir      string
	sealed   []byte // the manifest's file
	manifest manifest
	segments []*segment
	size     int     // live documents
	length   float64 // their terms
}

// Open maps the index in a folder and verifies its checksums.
func Open(dir string) (*Index, error) {
	for {
		sealed, err := os.ReadFile(filepath.Join(dir, manifestName))
		if err != nil {
			if _, absent := os.Stat(dir); absent != nil || errors.Is(err, fs.ErrPermission) {
				return nil, files.Explain(dir, err)
			}
			return nil, files.Place{Path: dir}.Errorf("make one with: calque search index DOCS -o INDEX", "not a search index")
		}
		x := &Index{dir: dir, sealed: sealed}
		if err = x.load(); err == nil {
			return x, nil
		}
		x.Close()
		// A writer may have merged a segment away since the manifest was read.
		if !x.Changed() {
			return nil, err
		}
	}
}

func (x *Index) load() error {
	path := filepath.Join(x.dir, manifestName)
	payload, err := manifestSeal.Payload(path, x.sealed)
	if err != nil {
		return err
	}
	damaged := files.Place{Path: path}.Errorf(rebuild, "the file does not describe this index")
	if json.Unmarshal(payload, &x.manifest) != nil {
		return damaged
	}
	notes := x.manifest.Segments
	x.segments = make([]*segment, len(notes))
	failures := make([]error, len(notes))
	parallel.For(len(notes), func(_, n int) {
		if failures[n] = damaged; segmentName.MatchString(notes[n].File) {
			x.segments[n], failures[n] = openSegment(filepath.Join(x.dir, notes[n].File), notes[n].Digest)
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	for n, s := range x.segments {
		s.file = notes[n].File
		for _, doc := range notes[n].Deleted {
			if doc < 0 || doc >= s.size() {
				return damaged
			}
			s.delete(doc)
		}
		for doc := range s.live {
			x.size++
			x.length += float64(s.lengths[doc])
		}
	}
	return nil
}

func (m manifest) write(dir string) error {
	return manifestSeal.Write(filepath.Join(dir, manifestName), func(w io.Writer) error { return json.NewEncoder(w).Encode(m) })
}

// Close unmaps the index. Its Postings and Hits must not be used afterwards.
func (x *Index) Close() error {
	var err error
	for _, s := range x.segments {
		if s != nil {
			err = errors.Join(err, s.release())
		}
	}
	x.segments = nil
	return err
}

// Changed reports whether the index has been changed or replaced since it was opened.
func (x *Index) Changed() bool {
	sealed, err := os.ReadFile(filepath.Join(x.dir, manifestName))
	return err == nil && !bytes.Equal(sealed, x.sealed)
}

// Language returns the BCP 47 tag of the documents.
func (x *Index) Language() string { return x.manifest.Language }

// Size returns the number of documents.
func (x *Index) Size() int { return x.size }

func (x *Index) find(id string) (*segment, int) {
	for _, s := range x.segments {
		if doc, found := s.ids.find(id); found && s.isLive(doc) {
			return s, doc
		}
	}
	return nil, 0
}

// TermsFrom yields the terms that have a prefix. A term may come several times, or be in deleted
// documents only. The strings last until Close.
func (x *Index) TermsFrom(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, s := range x.segments {
			for n, _ := s.terms.find(prefix); n < len(s.terms.ends) && strings.HasPrefix(s.terms.at(n), prefix); n++ {
				if !yield(s.terms.at(n)) {
					return
				}
			}
		}
	}
}

// Folder returns the path that Open was given.
func (x *Index) Folder() string { return x.dir }
