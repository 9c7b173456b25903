// A PyTorch file holds a pickled dictionary of tensors. The pickle gives each tensor's offset, shape
// and strides, and refers by key to a storage that is kept outside it, in one of two layouts.
//
// Since PyTorch 1.6 the file is an uncompressed zip, with the pickle in NAME/data.pkl and each
// storage in NAME/data/KEY. Before, it was five pickles in a row (a magic number, a version, facts
// about the machine, the dictionary, and a list of keys) and then the storages in the order of that
// list, each after its 64-bit count of elements.
//
// Unpickling runs no code: only the few names that a dictionary of tensors needs are known. The
// library's own PyTorch loader is not used, because it reads every storage into memory at once.

package checkpoint

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/nlpodyssey/gopickle/types"
)

const (
	zipMagic    = "PK\x03\x04"
	legacyMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19" // 0x1950a86a20f9469cfc6c, pickled
)

var storageTypes = map[string]numberType{
	"torch.FloatStorage":    float32Type,
	"torch.HalfStorage":     float16Type,
	"torch.BFloat16Storage": bfloat16Type,
	"torch.DoubleStorage":   {name: "float64", size: 8},
	"torch.LongStorage":     {name: "int64", size: 8},
	"torch.IntStorage":      {name: "int32", size: 4},
	"torch.ShortStorage":    {name: "int16", size: 2},
	"torch.CharStorage":     {name: "int8", size: 1},
	"torch.ByteStorage":     {name: "uint8", size: 1},
	"torch.BoolStorage":     {name: "bool", size: 1},
}

func readTorchZip(content []byte) (tensors map[string]*view, err error) {
	defer recoverAsError(&err)
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	records := map[string][]byte{}
	for _, record := range archive.File {
		_, name, _ := strings.Cut(record.Name, "/")
		if records[name], err = storedBytes(content, record); err != nil {
			return nil, err
		}
	}
	if records["data.pkl"] == nil {
		return nil, unsupportedError("a zip file, but not one of PyTorch weights")
	}
	if string(records["byteorder"]) == "big" {
		return nil, unsupportedError("the weights were saved on a big-endian machine")
	}
	tensors, storages, err := unpickleTensors(&pickleStream{records["data.pkl"]})
	for key, s := range storages {
		s.raw = records["data/"+key]
	}
	return tensors, err
}

// storedBytes returns a zip record in place, once its checksum holds.
func storedBytes(content []byte, record *zip.File) ([]byte, error) {
	if record.Method != zip.Store {
		return nil, unsupportedError("a compressed zip file, which PyTorch does not write for weights")
	}
	start, err := record.DataOffset()
	if err != nil {
		return nil, err
	}
	if start > int64(len(content)) || record.UncompressedSize64 > uint64(int64(len(content))-start) {
		return nil, fmt.Errorf("%s runs past the end", record.Name)
	}
	raw := content[start:][:record.UncompressedSize64]
	// PyTorch can be told to skip checksums, and then writes zero.
	if record.CRC32 != 0 && crc32.ChecksumIEEE(raw) != record.CRC32 {
		return nil, fmt.Errorf("wrong checksum for %s", record.Name)
	}
	return raw, nil
}

func isTorchLegacy(content []byte) bool {
	return bytes.Contains(content[:min(len(content), 32)], []byte(legacyMagic))
}

func readTorchLegacy(content []byte) (tensors map[string]*view, err error) {
	defer recoverAsError(&err)
	source := &pickleStream{content}
	for range 3 {
		if _, err := source.next(nil); err != nil {
			return nil, err
		}
	}
	tensors, storages, err := unpickleTensors(source)
	if err != nil {
		return nil, err
	}
	keys, err := source.next(nil)
	if err != nil {
		return nil, err
	}
	rest := source.rest
	for _, key := range *keys.(*types.List) {
		s := storages[key.(string)]
		if len(rest) < 8 || s.length > (len(rest)-8)/s.number.size {
			return nil, errors.New("a storage runs past the end")
		}
		if binary.LittleEndian.Uint64(rest) != uint64(s.length) {
			return nil, errors.New("a storage has the wrong length")
		}
		end := 8 + s.length*s.number.size
		s.raw, rest = rest[8:end], rest[end:]
	}
	return tensors, nil
}

// recoverAsError turns a panic into an error. The libraries panic on some damaged files, and so do
// this file's assertions about the form of a pickle.
func recoverAsError(err *error) {
	if recover() != nil {
		*err = errors.New("its index is malformed")
	}
}

// unpickleTensors reads the dictionary of tensors. The storages, by key, still lack their bytes.
func unpickleTensors(source *pickleStream) (map[string]*view, map[string]*storage, error) {
	storages := map[string]*storage{}
	// A reference is ("storage", type, key, device, length).
	root, err := source.next(func(reference any) (any, error) {
		parts := *reference.(*types.Tuple)
		key := parts[2].(string)
		if storages[key] == nil {
			storages[key] = &storage{number: parts[1].(numberType), length: natural(parts[4])}
		}
		return storages[key], nil
	})
	if err != nil {
		return nil, nil, err
	}
	tensors := map[string]*view{}
	keep := func(name, value any) {
		if tensor, isTensor := value.(*view); isTensor {
			tensors[name.(string)] = tensor
		}
	}
	switch dictionary := root.(type) {
	case *types.OrderedDict:
		for name, item := range dictionary.Map {
			keep(name, item.Value)
		}
	case *types.Dict:
		for _, item := range *dictionary {
			keep(item.Key, item.Value)
		}
	}
	if len(tensors) == 0 {
		return nil, nil, unsupportedError("the PyTorch file is not a dictionary of tensors")
	}
	return tensors, storages, nil
}

func findClass(module, name string) (any, error) {
	name = module + "." + name
	if number, found := storageTypes[name]; found {
		return number, nil
	}
	switch name {
	case "torch._utils._rebuild_tensor_v2":
		return function(rebuildTensor), nil
	case "torch._utils._rebuild_parameter":
		return function(func(args []any) any { return args[0] }), nil
	}
	return nil, unsupportedError(fmt.Sprintf("the PyTorch file holds %.80q, which is not a plain tensor", name))
}

// function stands for a Python function that a pickle calls.
type function func(args []any) any

func (f function) Call(args ...any) (any, error) { return f(args), nil }

// rebuildTensor takes a storage, an offset, a shape and strides, then what only training needs.
func rebuildTensor(args []any) any {
	v := &view{storage: args[0].(*storage), offset: natural(args[1])}
	strides := *args[3].(*types.Tuple)
	for axis, size := range *args[2].(*types.Tuple) {
		v.shape = append(v.shape, natural(size))
		v.strides = append(v.strides, natural(strides[axis]))
	}
	return v
}

func natural(value any) int {
	if value.(int) < 0 {
		panic("negative size")
	}
	return value.(int)
}
