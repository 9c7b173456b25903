// Package checkpoint reads the weights of a model from a safetensors or PyTorch file.
//
// Both formats keep raw little-endian numbers, so the file is memory-mapped and Open reads only
// its index. Each tensor is a strided view of some of those bytes, and becomes float32 when asked for.
package checkpoint

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"slices"

	"github.com/edsrzf/mmap-go"
	"github.com/x448/float16"

	"calque/internal/files"
)

const fetchAgain = "delete the file, then download or copy it again"

// File is an open checkpoint. Has and Tensor are safe for concurrent use.
type File struct {
	place   files.Place
	content mmap.MMap
	tensors map[string]*view
}

// Open opens a model.safetensors or pytorch_model.bin, which it tells apart by their content.
func Open(path string) (*File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, files.Explain(path, err)
	}
	defer source.Close()
	f := &File{place: files.Place{Path: path}}
	switch info, err := source.Stat(); {
	case err != nil:
		return nil, files.Explain(path, err)
	case info.IsDir():
		return nil, f.place.Errorf("name a file", "is a folder")
	case info.Size() == 0:
		return nil, f.place.Errorf(fetchAgain, "the file is empty")
	}
	if f.content, err = mmap.Map(source, mmap.RDONLY, 0); err != nil {
		return nil, files.Explain(path, err)
	}
	if f.tensors, err = readIndex(f.place, f.content); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func readIndex(place files.Place, content []byte) (tensors map[string]*view, err error) {
	switch {
	case bytes.HasPrefix(content, []byte("version https://git-lfs")):
		return nil, place.Errorf("run `git lfs pull` in its folder", "a Git LFS pointer, not the weights themselves")
	case bytes.HasPrefix(content, []byte(zipMagic)):
		tensors, err = readTorchZip(content)
	case isTorchLegacy(content):
		tensors, err = readTorchLegacy(content)
	case isSafetensors(content):
		tensors, err = readSafetensors(content)
	default:
		return nil, place.Errorf(fetchAgain, "not a safetensors or PyTorch weights file")
	}
	if unsupported := new(unsupportedError); errors.As(err, unsupported) {
		return nil, place.Errorf("save the model with save_pretrained, as safetensors", "%v", *unsupported)
	}
	if err != nil {
		return nil, place.Errorf(fetchAgain, "the weights file is damaged or cut short (%.200v)", err)
	}
	return tensors, nil
}

// unsupportedError describes a sound file that this package cannot read.
type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }

// Has reports whether the file holds a tensor of that name.
func (f *File) Has(name string) bool { return f.tensors[name] != nil }

// Tensor returns a copy of a tensor's values, in row-major order.
func (f *File) Tensor(name string) (values []float32, shape []int, err error) {
	v := f.tensors[name]
	switch {
	case v == nil:
		return nil, nil, f.place.Errorf("check that the weights and config.json belong to one model", "no tensor named %s", name)
	case v.storage.number.decode == nil:
		return nil, nil, f.place.Errorf("use a model with float32, float16 or bfloat16 weights",
			"tensor %s holds %s numbers", name, v.storage.number.name)
	}
	count, ok := v.count()
	if !ok {
		return nil, nil, f.place.Errorf(fetchAgain, "the weights file is damaged (tensor %s does not fit its storage)", name)
	}
	values = make([]float32, count)
	if count > 0 {
		v.gather(values, 0, v.offset)
	}
	return values, slices.Clone(v.shape), nil
}

// Close releases the file. Values that Tensor has returned stay valid.
func (f *File) Close() error {
	if f.content == nil {
		return nil
	}
	f.tensors = nil
	return files.Explain(f.place.Path, f.content.Unmap())
}

// numberType is the type of a tensor's elements.
type numberType struct {
	name   string
	size   int                                // in bytes
	decode func(values []float32, raw []byte) // nil for a type that weights do not have
}

var (
	float32Type = numberType{"float32", 4, func(values []float32, raw []byte) {
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		}
	}}
	float16Type = numberType{"float16", 2, func(values []float32, raw []byte) {
		for i := range values {
			values[i] = float16.Frombits(binary.LittleEndian.Uint16(raw[2*i:])).Float32()
		}
	}}
	bfloat16Type = numberType{"bfloat16", 2, func(values []float32, raw []byte) {
		for i := range values {
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		}
	}}
)

// storage is a run of numbers in the file, which several tensors may share.
type storage struct {
	number numberType
	length int // in elements
	raw    []byte
}

// view is a tensor. Its offset and strides count elements of its storage.
type view struct {
	storage        *storage
	offset         int
	shape, strides []int
}

// count returns the number of elements, and whether they lie within the storage. A view may not be
// larger than its storage, so that a damaged shape cannot ask for unbounded memory.
func (v *view) count() (count int, ok bool) {
	if slices.Contains(v.shape, 0) {
		return 0, true
	}
	length := len(v.storage.raw) / v.storage.number.size
	count, room := 1, length-1-v.offset
	for axis, size := range v.shape {
		if size > length/count || size > 1 && v.strides[axis] > room/(size-1) {
			return 0, false
		}
		count *= size
		room -= (size - 1) * v.strides[axis]
	}
	return count, room >= 0
}

// gather fills values with the part of the view that spans the axes from axis on and starts at offset.
func (v *view) gather(values []float32, axis, offset int) {
	if number := v.storage.number; axis == len(v.shape) || axis == len(v.shape)-1 && v.strides[axis] == 1 {
		number.decode(values, v.storage.raw[offset*number.size:])
		return
	}
	partSize := len(values) / v.shape[axis]
	for i := range v.shape[axis] {
		v.gather(values[i*partSize:][:partSize], axis+1, offset+i*v.strides[axis])
	}
}
