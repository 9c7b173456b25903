// Package spill holds and sorts more data than fits in memory.
package spill

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/edsrzf/mmap-go"

	"calque/internal/files"
)

const blockSize = 256 << 10

// Space says where data may go. The zero Space keeps everything in memory.
type Space struct {
	Dir    string // for scratch files; "" is the system's temporary folder
	Memory int64  // bytes that one Sorter may hold; 0 means no limit, and no files
}

// Share returns the space of one of several sorters that are in use at once.
func (s Space) Share(among int64) Space {
	if s.Memory > 0 {
		s.Memory = max(1, s.Memory/among)
	}
	return s
}

// Buffer is written once and then read any number of times. In a limited Space, all but its last
// block is in a scratch file. A failed write is reported again by every later call.
type Buffer struct {
	space   Space
	pending []byte
	file    *os.File
	flushed int64
	mapped  mmap.MMap
	err     error
}

// NewBuffer returns an empty buffer, which the caller must close.
func (s Space) NewBuffer() *Buffer { return &Buffer{space: s} }

func (b *Buffer) Write(p []byte) (int, error) {
	b.pending = append(b.pending, p...)
	if b.space.Memory > 0 && len(b.pending) >= blockSize {
		b.flush()
	}
	return len(p), b.err
}

func (b *Buffer) flush() {
	if b.file == nil && b.err == nil {
		if b.file, b.err = os.CreateTemp(b.space.Dir, ".calque-*.tmp"); b.err == nil {
			// Where an open file can lose its name, not even a killed process leaves it behind.
			os.Remove(b.file.Name())
		}
	}
	if b.err == nil {
		_, b.err = b.file.Write(b.pending)
	}
	if b.err != nil && !errors.As(b.err, new(*files.Error)) {
		b.err = files.Explain(cmp.Or(b.space.Dir, os.TempDir()), b.err)
	}
	b.flushed, b.pending = b.flushed+int64(len(b.pending)), b.pending[:0]
}

// Size is the number of bytes written.
func (b *Buffer) Size() int64 { return b.flushed + int64(len(b.pending)) }

// Reader returns the content from its start.
func (b *Buffer) Reader() (*bufio.Reader, error) {
	var content io.Reader = bytes.NewReader(b.pending)
	if b.file != nil {
		content = io.MultiReader(io.NewSectionReader(b.file, 0, b.flushed), content)
	}
	return bufio.NewReaderSize(content, int(min(b.Size(), blockSize/4))), b.err
}

// WriteTo copies the content to w.
func (b *Buffer) WriteTo(w io.Writer) (int64, error) {
	reader, err := b.Reader()
	if err != nil {
		return 0, err
	}
	return reader.WriteTo(w)
}

// Bytes returns the content, memory-mapped if it is in a file. It is valid until Close.
func (b *Buffer) Bytes() ([]byte, error) {
	if b.file == nil {
		return b.pending, b.err
	}
	if b.mapped == nil {
		if b.flush(); b.err == nil {
			b.mapped, b.err = mmap.Map(b.file, mmap.RDONLY, 0)
		}
	}
	return b.mapped, b.err
}

// Close frees the buffer's memory and file.
func (b *Buffer) Close() {
	if b.mapped != nil {
		b.mapped.Unmap()
	}
	if b.file != nil {
		b.file.Close()
		os.Remove(b.file.Name())
	}
	*b = Buffer{space: b.space}
}
