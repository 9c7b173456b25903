// Package pack lays arrays end to end, so that they can be used in place from a memory-mapped file.
//
// A pack is the number of parts and the size of each, as little-endian uint64, then the parts, each
// padded to a multiple of eight bytes. A part may be a pack itself.
package pack

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"sync"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"calque/internal/files"
)

// ErrMalformed says that bytes are not the pack that was expected.
var ErrMalformed = errors.New("its parts do not fit together")

// Part is content of a known size, such as a bytes.Reader or a spill.Buffer.
type Part interface {
	io.WriterTo
	Size() int64
}

// Write writes a pack.
func Write(w io.Writer, parts ...Part) error {
	header := binary.LittleEndian.AppendUint64(nil, uint64(len(parts)))
	for _, part := range parts {
		header = binary.LittleEndian.AppendUint64(header, uint64(part.Size()))
	}
	if _, err := w.Write(header); err != nil {
		return err
	}
	for _, part := range parts {
		if _, err := part.WriteTo(w); err != nil {
			return err
		}
		if _, err := w.Write(make([]byte, -part.Size()&7)); err != nil {
			return err
		}
	}
	return nil
}

// Split returns the parts of a pack, which share its memory.
func Split(content []byte) ([][]byte, error) {
	size := uint64(len(content))
	if size < 8 || binary.LittleEndian.Uint64(content) >= size/8 {
		return nil, ErrMalformed
	}
	parts := make([][]byte, binary.LittleEndian.Uint64(content))
	at := uint64(8 + 8*len(parts))
	for n := range parts {
		length := binary.LittleEndian.Uint64(content[8+8*n:])
		if at > size || length > size-at {
			return nil, ErrMalformed
		}
		parts[n], at = content[at:at+length], at+length+-length&7
	}
	return parts, nil
}

// View returns a part as an array of T, which must hold no pointers.
func View[T any](part []byte) []T {
	var item T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(part))), len(part)/int(unsafe.Sizeof(item)))
}

// Bytes is the reverse of View.
func Bytes[T any](items []T) []byte {
	var item T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(item)))
}

// Map memory-maps a sealed file, checks it, and gives its payload to use. If use succeeds, the
// payload stays valid until release is called.
func Map(seal files.Seal, path string, use func(payload []byte) error) (release func() error, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, files.Explain(path, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && (info.IsDir() || info.Size() == 0) {
		_, err = seal.Payload(path, nil)
		return nil, err
	}
	content, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, files.Explain(path, err)
	}
	payload, err := seal.Payload(path, content)
	if err == nil {
		if err = use(payload); errors.Is(err, ErrMalformed) {
			err = files.Place{Path: path}.Errorf(seal.Remedy, "the file is damaged: %v", err)
		}
	}
	if err != nil {
		content.Unmap()
		return nil, err
	}
	return sync.OnceValue(content.Unmap), nil
}
