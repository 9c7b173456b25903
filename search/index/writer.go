// A writer holds the folder's lock, marks replaced documents as deleted, and writes new ones in
// segments that no manifest names until Commit. Commit also merges, by indexing stored documents
// again: a segment is rewritten once a quarter of it is deleted, and a small one joins the new
// documents when it is at most twice their number. So there are few small segments, and a document is
// rewritten a logarithmic number of times.

package index

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/gofrs/flock"

	"calque/documents"
	"calque/internal/files"
	"calque/text"
)

const lockName = "lock"

// ownFile matches all that a writer can leave in the folder, and nothing else is ever removed.
var ownFile = regexp.MustCompile(`^(manifest|lock|segment-\d+|\.(manifest|segment-\d+)\.\w+\.tmp)$`)

// Changes counts what a writer did.
type Changes struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	Deleted   int `json:"deleted"`
	// Displaced counts those of the updated whose earlier text came from another source.
	Displaced int `json:"displaced"`
	Documents int `json:"documents"` // in the index afterwards
}

// Writer makes one change to an index. Nothing shows until Commit.
type Writer struct {
	old        *Index
	next       manifest
	lock       *flock.Flock
	batch      []sourced
	batchBytes int
	seen       map[string]files.Place // the ids that were given to Add
	numbers    map[string]uint32      // of the sources, as the caller names them
	changes    Changes
	named      []segmentNote // what Close keeps: the segments of the manifest on disk
	replacing  bool          // the manifest on disk is unread, so Close must keep every segment
}

// NewWriter locks the index in a folder, or starts one. An empty language is the index's own, or
// else English. With fresh, what the index holds is dropped at Commit, even if it cannot be read.
func NewWriter(dir, language string, fresh bool) (*Writer, error) {
	if err := claim(dir); err != nil {
		return nil, err
	}
	w := &Writer{old: &Index{dir: dir}, seen: map[string]files.Place{}, numbers: map[string]uint32{}, replacing: true}
	w.lock = flock.New(filepath.Join(dir, lockName), flock.SetPermissions(0o666))
	if locked, err := w.lock.TryLock(); err != nil {
		return nil, files.Explain(dir, err)
	} else if !locked {
		return nil, files.Place{Path: dir}.Errorf("try again when it has finished", "another process is writing this index")
	}
	if err := w.start(language, fresh); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// claim makes the folder, and refuses one that is in other use.
func claim(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return files.Place{Path: dir}.Errorf("name a new folder for the index", "is a file")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return files.Explain(dir, err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return files.Explain(dir, err)
	}
	sealed, _ := os.ReadFile(filepath.Join(dir, manifestName))
	kind, _ := files.SealOf(sealed)
	for _, entry := range entries {
		if name := entry.Name(); kind != manifestSeal.Kind && !ownFile.MatchString(name) && name[0] != '.' {
			return files.Place{Path: dir}.Errorf("name a new or empty folder", "not a search index, and it holds %s", name)
		}
	}
	return nil
}

func (w *Writer) start(language string, fresh bool) error {
	dir := w.old.dir
	_, err := os.Stat(filepath.Join(dir, manifestName))
	exists := !errors.Is(err, os.ErrNotExist)
	if exists {
		old, err := Open(dir)
		switch {
		case err == nil && fresh:
			language, w.next.Next = cmp.Or(language, old.Language()), old.manifest.Next
			old.Close()
		case err == nil:
			w.old, w.named = old, old.manifest.Segments
			w.next = manifest{Sources: old.manifest.Sources, Next: old.manifest.Next}
			if language != "" && text.BaseLanguage(language) != text.BaseLanguage(old.Language()) {
				return files.Place{Path: dir}.Errorf("give each language its own index, or replace this one with --fresh",
					"the index is in %s, not %s", old.Language(), language)
			}
		case !fresh:
			return err
		}
	}
	w.replacing = exists && fresh
	w.next.Language = cmp.Or(language, w.old.Language(), "en")
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if match := segmentName.FindStringSubmatch(entry.Name()); match != nil {
			number, _ := strconv.Atoi(match[1])
			w.next.Next = max(w.next.Next, number+1)
		}
	}
	return files.Explain(dir, err)
}

// Language returns the BCP 47 tag of the documents.
func (w *Writer) Language() string { return w.next.Language }

// Add adds a document, or replaces the one that has its id. source is the file or folder that it
// came from, or "" if there is none.
func (w *Writer) Add(source string, d documents.Document) error {
	if first, twice := w.seen[d.ID]; twice {
		return d.Place.Errorf("give each document its own id, or index the folder that holds both files", "the id %.80q is also that of %s", d.ID, first)
	}
	w.seen[d.ID] = d.Place
	number := w.sourceNumber(source)
	if s, doc := w.old.find(d.ID); s == nil {
		w.changes.Added++
	} else {
		same, moved := s.titles.at(doc) == d.Title && s.texts.at(doc) == d.Text, s.sources[doc] != number
		switch {
		case same:
			if w.changes.Unchanged++; !moved || source == "" {
				return nil
			}
		case moved && source != "":
			w.changes.Displaced++
			fallthrough
		default:
			w.changes.Updated++
		}
		s.delete(doc)
	}
	return w.queue(sourced{d, number})
}

func (w *Writer) sourceNumber(source string) uint32 {
	if number, known := w.numbers[source]; known {
		return number
	}
	name := source
	if source != "" {
		// A relative name holds when the index and its documents are moved together.
		from, _ := filepath.Abs(w.old.dir)
		name, _ = filepath.Abs(source)
		if relative, err := filepath.Rel(from, name); err == nil {
			name = filepath.ToSlash(relative)
		}
	}
	if !slices.Contains(w.next.Sources, name) {
		w.next.Sources = append(w.next.Sources, name)
	}
	w.numbers[source] = uint32(slices.Index(w.next.Sources, name))
	return w.numbers[source]
}

// Delete removes a document that the index had when the writer opened it, and reports whether it did.
func (w *Writer) Delete(id string) bool {
	s, doc := w.old.find(id)
	if s != nil {
		s.delete(doc)
		w.changes.Deleted++
	}
	return s != nil
}

// DeleteMissing removes the documents that once came from a source and were not given to Add.
func (w *Writer) DeleteMissing(source string) {
	number := w.sourceNumber(source)
	for _, s := range w.old.segments {
		for doc := range s.live {
			if _, given := w.seen[s.ids.at(doc)]; !given && s.sources[doc] == number {
				s.delete(doc)
				w.changes.Deleted++
			}
		}
	}
}

func (w *Writer) queue(d sourced) error {
	w.batch, w.batchBytes = append(w.batch, d), w.batchBytes+len(d.ID)+len(d.Title)+len(d.Text)
	if len(w.batch) == maxSegmentDocuments || w.batchBytes >= maxSegmentBytes {
		return w.flush()
	}
	return nil
}

func (w *Writer) flush() error {
	if len(w.batch) == 0 {
		return nil
	}
	name, s := fmt.Sprintf("segment-%d", w.next.Next), buildSegment(w.Language(), w.batch)
	w.next.Next++
	w.next.Segments = append(w.next.Segments, segmentNote{File: name, Digest: s.digest[0]})
	w.batch, w.batchBytes = nil, 0
	return segmentSeal.Write(filepath.Join(w.old.dir, name), s.encode)
}

// Commit makes the whole change visible and durable. Only Close may follow it.
func (w *Writer) Commit() (Changes, error) {
	bySize := slices.SortedStableFunc(slices.Values(w.old.segments), func(a, b *segment) int { return a.size() - b.size() })
	for _, s := range bySize {
		note := segmentNote{File: s.file, Digest: s.digest[0]}
		for doc, deleted := range s.deleted {
			if deleted {
				note.Deleted = append(note.Deleted, doc)
			}
		}
		small := s.size() < maxSegmentDocuments/2 && len(s.texts.bytes) < maxSegmentBytes/2
		if 4*len(note.Deleted) < s.size() && !(small && s.size() <= 2*len(w.batch)) {
			w.next.Segments = append(w.next.Segments, note)
			continue
		}
		for doc := range s.live {
			if err := w.queue(sourced{s.document(doc), s.sources[doc]}); err != nil {
				return Changes{}, err
			}
		}
	}
	if err := w.flush(); err != nil {
		return Changes{}, err
	}
	// After a power cut, the manifest must not name a segment that was lost, nor the old manifest
	// come back without its own.
	files.SyncFolder(w.old.dir)
	if err := w.next.write(w.old.dir); err != nil {
		return Changes{}, err
	}
	files.SyncFolder(w.old.dir)
	w.named, w.replacing = w.next.Segments, false
	w.changes.Documents = w.old.size + w.changes.Added - w.changes.Deleted
	return w.changes, nil
}

// Close drops what was not committed, and unlocks the index. A file that cannot be removed, as on
// Windows while a reader maps it, is left to the next writer.
func (w *Writer) Close() error {
	err := w.old.Close()
	entries, _ := os.ReadDir(w.old.dir)
	for _, entry := range entries {
		name := entry.Name()
		needed := name == manifestName || name == lockName || slices.ContainsFunc(w.named, func(n segmentNote) bool { return n.File == name })
		if !needed && !w.replacing && ownFile.MatchString(name) {
			os.Remove(filepath.Join(w.old.dir, name))
		}
	}
	return errors.Join(err, w.lock.Unlock())
}
