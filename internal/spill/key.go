// A key is a list of numbers in a form whose byte order is the order of the lists. Each number
// takes one to five bytes, of which the first is never zero and gives the length; a zero ends the list.

package spill

import "encoding/binary"

// AppendKey appends a list of numbers to a record.
func AppendKey(record []byte, numbers []uint32) []byte {
	for _, n := range numbers {
		switch {
		case n < 0x7f:
			record = append(record, byte(n+1))
		case n < 0x60<<8:
			record = append(record, 0x80+byte(n>>8), byte(n))
		case n < 0x1f<<16:
			record = append(record, 0xe0+byte(n>>16), byte(n>>8), byte(n))
		default:
			record = binary.BigEndian.AppendUint32(append(record, 0xff), n)
		}
	}
	return append(record, 0)
}

// CutKey appends to numbers the list that opens a record, and returns the rest of the record too.
func CutKey(numbers []uint32, record []byte) ([]uint32, []byte) {
	for {
		switch first := uint32(record[0]); {
		case first == 0:
			return numbers, record[1:]
		case first < 0x80:
			numbers, record = append(numbers, first-1), record[1:]
		case first < 0xe0:
			numbers, record = append(numbers, (first-0x80)<<8|uint32(record[1])), record[2:]
		case first < 0xff:
			numbers, record = append(numbers, (first-0xe0)<<16|uint32(record[1])<<8|uint32(record[2])), record[3:]
		default:
			numbers, record = append(numbers, binary.BigEndian.Uint32(record[1:])), record[5:]
		}
	}
}
