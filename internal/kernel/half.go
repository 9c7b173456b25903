package kernel

import (
	"encoding/binary"
	"unsafe"

	"github.com/x448/float16"
)

// Halves is a table of half-precision rows, for work that reads only a few of them.
type Halves struct {
	width  int
	values []uint16
}

// PackHalves rounds values to half precision.
func PackHalves(values []float32) []byte {
	packed := make([]byte, 2*len(values))
	for i, value := range values {
		binary.LittleEndian.PutUint16(packed[2*i:], float16.Fromfloat32(value).Bits())
	}
	return packed
}

// ViewHalves returns the rows that PackHalves stored in packed, without copying them.
func ViewHalves(packed []byte, width int) Halves {
	return Halves{width, unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(packed))), len(packed)/2)}
}

// Dots sets out[i] to the product of x with row indices[i].
func (h Halves) Dots(out, x []float32, indices []int32) {
	h.routines(indices).halfDots(out[:len(indices)], x[:h.width], h.values, indices)
}

// AddRows adds to out each row that indices lists, times the weight at the row's own index.
func (h Halves) AddRows(out, weights []float32, indices []int32) {
	h.routines(indices).halfMix(out[:h.width], weights[:len(h.values)/h.width], h.values, indices)
}

// Row sets out to one row.
func (h Halves) Row(out []float32, index int32) {
	clear(out)
	row := Halves{h.width, h.values[int(index)*h.width:][:h.width]}
	row.AddRows(out, unitWeight, firstRow)
}

var unitWeight, firstRow = []float32{1}, []int32{0}

func (h Halves) routines(indices []int32) *set {
	if len(indices) == 0 || h.width%wideStep != 0 {
		return &plain
	}
	return &active
}
