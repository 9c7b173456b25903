package nlu

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// Unit is what a file format's offsets count. Spans in memory count bytes.
type Unit uint8

const (
	CodePoints Unit = iota
	UTF16
)

// FromBytes converts a byte offset into text.
func (unit Unit) FromBytes(text string, offset int) int {
	count := 0
	for _, r := range text[:offset] {
		count += unit.width(r)
	}
	return count
}

// ToBytes converts an offset into text to bytes. One that lies outside the text, or inside a
// surrogate pair, gives a byte offset that Check refuses for the same reason.
func (unit Unit) ToBytes(text string, offset int) int {
	if offset < 0 {
		return -1
	}
	for i, r := range text {
		if offset == 0 {
			return i
		}
		if offset -= unit.width(r); offset < 0 {
			return i + utf8.UTFMax/2
		}
	}
	return len(text) + min(offset, 1)
}

func (unit Unit) width(r rune) int {
	if unit == UTF16 {
		return utf16.RuneLen(r)
	}
	return 1
}

// codePointIndex converts many offsets into one text without counting from its start each time.
// It holds the byte offset of each code point, and then the text's length.
type codePointIndex []int

func indexCodePoints(text string) codePointIndex {
	index := make(codePointIndex, 0, len(text)+1)
	for offset := range text {
		index = append(index, offset)
	}
	return append(index, len(text))
}

// fromBytes is CodePoints.FromBytes.
func (index codePointIndex) fromBytes(offset int) int {
	count, _ := slices.BinarySearch(index, offset)
	return count
}

// toBytes is CodePoints.ToBytes.
func (index codePointIndex) toBytes(offset int) int {
	switch {
	case offset < 0:
		return -1
	case offset >= len(index):
		return index[len(index)-1] + 1
	}
	return index[offset]
}
