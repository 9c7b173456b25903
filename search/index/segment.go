// A segment is a sealed file that never changes, and holds up to 65,536 documents in the order of
// their ids, so that a document's number fits 16 bits. It is a row of little-endian arrays, each
// after its size in bytes (64 bits) and padded to 8 bytes. They are used where they are mapped:
// nothing is decoded at a query.

package index

import (
	"encoding/binary"
	"io"
	"os"
	"sort"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"calque/documents"
	"calque/internal/files"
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

	mapped  mmap.MMap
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
	size := int(unsafe.Sizeof(T(0)))
	return array{
		func() []byte {
			return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*slice))), size*len(*slice))
		},
		func(b []byte) { *slice = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/size) },
	}
}

// arrays gives the order of the file.
func (s *segment) arrays() []array {
	all := []array{arrayOf(&s.lengths), arrayOf(&s.sources), arrayOf(&s.firstPosting), arrayOf(&s.docs), arrayOf(&s.firstPosition), arrayOf(&s.positions)}
	for _, list := range []*stringList{&s.terms, &s.ids, &s.titles, &s.texts} {
		all = append(all, arrayOf(&list.ends), arrayOf(&list.bytes))
	}
	return all
}

func (s *segment) encode(w io.Writer) error {
	for _, a := range s.arrays() {
		content := a.bytes()
		for _, part := range [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(content))), content, make([]byte, -len(content)&7)} {
			if _, err := w.Write(part); err != nil {
				return err
			}
		}
	}
	return nil
}

// decode checks that the arrays fit together. The seal's checksum answers for what is in them.
func (s *segment) decode(payload []byte) bool {
	for _, a := range s.arrays() {
		if len(payload) < 8 || len(payload)%8 != 0 {
			return false
		}
		size, rest := binary.LittleEndian.Uint64(payload), payload[8:]
		if size > uint64(len(rest)) {
			return false
		}
		a.set(rest[:size])
		payload = rest[size+(-size&7):]
	}
	count := s.size()
	return len(payload) == 0 && count <= maxSegmentDocuments && len(s.sources) == count &&
		len(s.ids.ends) == count && len(s.titles.ends) == count && len(s.texts.ends) == count &&
		len(s.firstPosting) == len(s.terms.ends)+1 && len(s.firstPosition) == len(s.docs)+1
}

func openSegment(path string) (*segment, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, files.Place{Path: path}.Errorf(rebuild, "a part of the index is missing or cannot be read")
	}
	defer file.Close()
	damaged := files.Place{Path: path}.Errorf(rebuild, "the file is damaged or cut short")
	if info, err := file.Stat(); err == nil && info.Size() == 0 {
		return nil, damaged
	}
	s := new(segment)
	if s.mapped, err = mmap.Map(file, mmap.RDONLY, 0); err != nil {
		return nil, files.Explain(path, err)
	}
	payload, err := segmentSeal.Payload(path, s.mapped)
	if err == nil && !s.decode(payload) {
		err = damaged
	}
	if err != nil {
		s.mapped.Unmap()
		return nil, err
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
