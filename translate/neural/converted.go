// A converted model is a sealed file whose payload is a uint32 length, that many bytes of JSON
// (a convertedIndex), and the arrays, each on a 64-byte boundary. It is memory-mapped. Since it can
// be made again from the checkpoint, one that is damaged or of another version is simply replaced.

package neural

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/edsrzf/mmap-go"

	"calque/internal/files"
)

var convertedSeal = files.Seal{Kind: "translator", Version: 1, Remedy: "delete it"}

type convertedIndex struct {
	Tuning tuning
	Arrays []arrayEntry
}

type arrayEntry struct {
	Name string
	Size int
}

func padding(size int) int { return -size & 63 }

// save writes the arrays of the last network built.
func (b *builder) save(path string) error {
	index := convertedIndex{Tuning: b.tuning}
	for _, name := range b.used {
		index.Arrays = append(index.Arrays, arrayEntry{name, len(b.arrays[name])})
	}
	encoded, err := json.Marshal(index)
	if err != nil {
		return err
	}
	parts := [][]byte{append(binary.LittleEndian.AppendUint32(nil, uint32(len(encoded))), encoded...)}
	for _, name := range b.used {
		parts = append(parts, b.arrays[name])
	}
	return convertedSeal.Write(path, func(w io.Writer) error {
		for _, part := range parts {
			if _, err := w.Write(part); err != nil {
				return err
			}
			if _, err := w.Write(make([]byte, padding(len(part)))); err != nil {
				return err
			}
		}
		return nil
	})
}

// load gives t the network in a converted file.
func (t *Translator) load(path string, c *config) (err error) {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			content.Unmap()
		}
	}()
	payload, err := convertedSeal.Payload(path, content)
	if err != nil {
		return err
	}
	errShort := errors.New("the converted model is cut short")
	if len(payload) < 4 {
		return errShort
	}
	var index convertedIndex
	at := 4 + int(binary.LittleEndian.Uint32(payload))
	if err := json.Unmarshal(payload[4:min(at, len(payload))], &index); err != nil {
		return err
	}
	b := &builder{config: c, tuning: index.Tuning, arrays: map[string][]byte{}}
	for _, array := range index.Arrays {
		if at += padding(at); array.Size < 0 || at+array.Size > len(payload) {
			return errShort
		}
		b.arrays[array.Name], at = payload[at:at+array.Size], at+array.Size
	}
	t.views, t.release = index.Tuning.Views, sync.OnceValue(content.Unmap)
	t.network, err = b.network()
	return err
}
