// A sealed file holds a model. It is a 64-byte header, the payload, and the payload's CRC-32C
// (little-endian). The header is the text "calque KIND VERSION\n" padded with zeros, which keeps a
// memory-mapped payload aligned for vector loads.

package files

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
)

const sealHeaderSize = 64

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Seal names one kind of sealed file.
type Seal struct {
	Kind    string // one word
	Version int
	Remedy  string // how the user gets a good file
}

// Write writes a sealed file whose payload fill provides.
func (s Seal) Write(path string, fill func(io.Writer) error) error {
	return Write(path, func(w io.Writer) error {
		header := make([]byte, sealHeaderSize)
		copy(header, fmt.Sprintf("calque %s %d\n", s.Kind, s.Version))
		if _, err := w.Write(header); err != nil {
			return err
		}
		checksum := crc32.New(castagnoli)
		if err := fill(io.MultiWriter(w, checksum)); err != nil {
			return err
		}
		return binary.Write(w, binary.LittleEndian, checksum.Sum32())
	})
}

// Payload checks the content of the sealed file at path and returns the payload within it.
func (s Seal) Payload(path string, content []byte) ([]byte, error) {
	place := Place{Path: path}
	kind, version := SealOf(content)
	switch {
	case kind != s.Kind:
		return nil, place.Errorf(s.Remedy, "not a Calque %s file", s.Kind)
	case version != s.Version:
		return nil, place.Errorf("use the Calque that wrote it, or "+s.Remedy,
			"%s format %d, but this Calque reads format %d", kind, version, s.Version)
	}
	if end := len(content) - 4; end >= sealHeaderSize {
		payload := content[sealHeaderSize:end]
		if crc32.Checksum(payload, castagnoli) == binary.LittleEndian.Uint32(content[end:]) {
			return payload, nil
		}
	}
	return nil, place.Errorf(s.Remedy, "the file is damaged or cut short")
}

// SealOf returns the kind and format version of a sealed file's content, or "" for any other.
func SealOf(content []byte) (kind string, version int) {
	header := bytes.NewReader(content[:min(len(content), sealHeaderSize)])
	if _, err := fmt.Fscanf(header, "calque %s %d\n", &kind, &version); err != nil {
		return "", 0
	}
	return kind, version
}
