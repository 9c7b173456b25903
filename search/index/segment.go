// A segment is a sealed file that never changes, and holds up to 65,536 documents in the order of
// their ids, so that a document's number fits 16 bits. It is a pack of little-endian arrays, which
// are used where they are mapped: nothing is decoded at a query.

package index

import (
	"bytes"
	"hash/crc32"
	"io"
	"os"
	"sort"
	"unsafe"

	"calque/documents"
	"calque/internal/files"
	"calque/internal/pack"
)

const (
	formatVersion = 1
	rebuild       = "index the documents again with --fresh"
)

var segmentSeal = files.Seal{Kind: "segment", Version: formatVersion, Remedy: rebuild}

type segment struct {
	ids, titles, texts stringList // by document
	lengths            []float32  // by document, in terms
	sources            []uint32   // by document, into the manifest's list
	terms              stringList // sorted
	firstPosting       []uint32   // by term, and one more
	docs               []uint16   // by posting, rising within a term
	firstPosition      []uint32   // by posting, and one more: a difference is a term's count in a document
	positions          []uint32
	digest             []uint32 // one number, which the manifest repeats

	release func() error
	file    string
	deleted []bool // by document; nil if none is
}

// stringList holds strings end to end.
type stringList struct {
	ends  []uint32
	bytes []byte
}

func (l *stringList) add(s string) {
	l.bytes = append(l.bytes, s...)
	l.ends = append(l.ends, uint32(len(l.bytes)))
}

// at returns a string that lasts only as long as its segment is open.
func (l *stringList) at(n int) string {
	var start uint32
	if n > 0 {
		start = l.ends[n-1]
	}
	content := l.bytes[start:l.ends[n]]
	return unsafe.String(unsafe.SliceData(content), len(content))
}

// find returns the place of s in a sorted list, or the place where it would go.
func (l *stringList) find(s string) (int, bool) {
	n := sort.Search(len(l.ends), func(n int) bool { return l.at(n) >= s })
	return n, n < len(l.ends) && l.at(n) == s
}

// array reads and sets one of a segment's slices as bytes.
type array struct {
	bytes func() []byte
	set   func([]byte)
}

func arrayOf[T byte | uint16 | uint32 | float32](slice *[]T) array {
	return array{func() []byte { return pack.Bytes(*slice) }, func(b []byte) { *slice = pack.View[T](b) }}
}

// arrays gives the order of the file.
func (s *segment) arrays() []array {
	all := []array{arrayOf(&s.digest), arrayOf(&s.lengths), arrayOf(&s.sources), arrayOf(&s.firstPosting), arrayOf(&s.docs), arrayOf(&s.firstPosition), arrayOf(&s.positions)}
	for _, list := range []*stringList{&s.terms, &s.ids, &s.titles, &s.texts} {
		all = append(all, arrayOf(&list.ends), arrayOf(&list.bytes))
	}
	return all
}

// sign gives a new segment its digest, so that other documents make another manifest, even in a
// new index that is put in the place of an old one.
func (s *segment) sign() {
	var sum uint32
	for _, a := range s.arrays() {
		sum = crc32.Update(sum, crc32.IEEETable, a.bytes())
	}
	s.digest = []uint32{sum}
}

func (s *segment) encode(w io.Writer) error {
	var parts []pack.Part
	for _, a := range s.arrays() {
		parts = append(parts, bytes.NewReader(a.bytes()))
	}
	return pack.Write(w, parts...)
}

// decode checks that the arrays fit together. The seal's checksum answers for what is in them.
func (s *segment) decode(payload []byte) error {
	parts, err := pack.Split(payload)
	if err != nil || len(parts) != len(s.arrays()) {
		return pack.ErrMalformed
	}
	for n, a := range s.arrays() {
		a.set(parts[n])
	}
	count := s.size()
	fits := len(s.digest) == 1 && count <= maxSegmentDocuments && len(s.sources) == count &&
		len(s.ids.ends) == count && len(s.titles.ends) == count && len(s.texts.ends) == count &&
		len(s.firstPosting) == len(s.terms.ends)+1 && len(s.firstPosition) == len(s.docs)+1
	if !fits {
		return pack.ErrMalformed
	}
	return nil
}

func openSegment(path string, digest uint32) (s *segment, err error) {
	place := files.Place{Path: path}
	if _, err := os.Stat(path); err != nil {
		return nil, place.Errorf(rebuild, "a part of the index is missing or cannot be read")
	}
	s = new(segment)
	if s.release, err = pack.Map(segmentSeal, path, s.decode); err != nil {
		return nil, err
	}
	if s.digest[0] != digest {
		s.release()
		return nil, place.Errorf(rebuild, "the file is part of another index")
	}
	return s, nil
}

// size counts deleted documents too.
func (s *segment) size() int { return len(s.lengths) }

func (s *segment) isLive(doc int) bool { return s.deleted == nil || !s.deleted[doc] }

func (s *segment) delete(doc int) {
	if s.deleted == nil {
		s.deleted = make([]bool, s.size())
	}
	s.deleted[doc] = true
}

// live yields the numbers of the documents that are not deleted.
func (s *segment) live(yield func(int) bool) {
	for doc := range s.size() {
		if s.isLive(doc) && !yield(doc) {
			return
		}
	}
}

// document's strings last only as long as the segment is open.
func (s *segment) document(doc int) documents.Document {
	return documents.Document{ID: s.ids.at(doc), Title: s.titles.at(doc), Text: s.texts.at(doc)}
}
