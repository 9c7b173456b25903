// A pickle is a run of one-byte instructions, each with an argument whose size the instruction or a
// leading count gives. The library allocates whatever a count says, and running out of memory cannot
// be recovered from, so each pickle's counts are checked against its real length first.

package checkpoint

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/nlpodyssey/gopickle/pickle"
)

const (
	// maxPickleSize is in bytes. A tensor takes about 150.
	maxPickleSize = 16 << 20

	stopInstruction  = '.'
	frameInstruction = 0x95 // its count spans the instructions that follow
)

// The instructions that have an argument, by the size in bytes of the argument or of its count.
var (
	fixedArguments   = map[int]string{1: "Khq\x80\x82", 2: "M\x83", 4: "Jjr\x84", 8: "G"}
	countedArguments = map[int]string{1: "UC\x8a\x8c", 4: "TBX\x8b", 8: "\x8d\x8e\x95\x96"}
	lineArguments    = map[int]string{1: "ILFSVPgp", 2: "ci"} // by the number of lines
)

// pickleStream reads pickles that follow one another.
type pickleStream struct{ rest []byte }

func (s *pickleStream) next(loadStorage func(reference any) (any, error)) (any, error) {
	length := pickleLength(s.rest[:min(len(s.rest), maxPickleSize)])
	if length == 0 {
		return nil, errors.New("its index has no end")
	}
	unpickler := pickle.NewUnpickler(bytes.NewReader(s.rest[:length]))
	unpickler.FindClass = findClass
	unpickler.PersistentLoad = loadStorage
	s.rest = s.rest[length:]
	return unpickler.Load()
}

// pickleLength returns the length of the pickle that starts content, or 0 if it runs past the end.
func pickleLength(content []byte) int {
	for position := 0; position < len(content); {
		instruction := content[position]
		if position++; instruction == stopInstruction {
			return position
		}
		position += sizeIn(fixedArguments, instruction)
		for range sizeIn(lineArguments, instruction) {
			line, _, _ := bytes.Cut(content[min(position, len(content)):], []byte("\n"))
			position += len(line) + 1
		}
		if size := sizeIn(countedArguments, instruction); size > 0 {
			var padded [8]byte
			position += copy(padded[:size], content[position:])
			count := binary.LittleEndian.Uint64(padded[:])
			if count > uint64(len(content)-position) {
				return 0
			}
			if instruction != frameInstruction {
				position += int(count)
			}
		}
	}
	return 0
}

func sizeIn(arguments map[int]string, instruction byte) int {
	for size, instructions := range arguments {
		if strings.IndexByte(instructions, instruction) >= 0 {
			return size
		}
	}
	return 0
}
