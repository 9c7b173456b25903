// Package sentencepiece cuts text into the pieces of a SentencePiece unigram model, as the
// reference library does.
//
// A model file is a ModelProto protocol buffer. These of its fields bear on encoding:
//
//	1 pieces           1 text, 2 score, 3 type; a piece's id is its position
//	2 trainer_spec     3 model_type, 24 treat_whitespace_as_suffix, 35 byte_fallback
//	3 normalizer_spec  2 precompiled_charsmap, 3 add_dummy_prefix, 4 remove_extra_whitespaces,
//	                   5 escape_whitespaces
package sentencepiece

import (
	"errors"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// maxModelSize is in bytes. The largest vocabularies in use take about 5 MB.
const maxModelSize = 12 << 20

// pieceKind has the values of the file format.
type pieceKind uint8

const (
	normalPiece pieceKind = iota + 1
	unknownPiece
	controlPiece
	userDefinedPiece
	unusedPiece
	bytePiece
)

const unigramType = 1

var (
	otherModelTypes = map[uint64]string{2: "BPE", 3: "word", 4: "character"}
	errMalformed    = errors.New("not a SentencePiece model, or one that is cut short")
)

type entry struct {
	text  string
	score float32 // a log probability
	kind  pieceKind
}

// Model is a unigram tokenizer. It is safe for concurrent use.
type Model struct {
	entries      []entry
	matchable    trie // the pieces that text can spell
	normalizer   normalizer
	unknownID    int32
	byteFallback bool
	byteIDs      [256]int32
	lowestScore  float32 // of the normal pieces
}

// Parse reads the content of a .model or .spm file.
func Parse(content []byte) (*Model, error) {
	if len(content) > maxModelSize {
		return nil, fmt.Errorf("larger than the limit of %d MB for a SentencePiece model", maxModelSize>>20)
	}
	m := &Model{normalizer: normalizer{addDummySpace: true, removeExtraSpaces: true, space: spaceSymbol}}
	// Counting the fields first is quicker than growing the list of pieces. The second pass reports errors.
	fields := 0
	eachField(content, func(field) error { fields++; return nil })
	m.entries = make([]entry, 0, fields)
	err := eachField(content, func(f field) error {
		switch f.number {
		case 1:
			return m.readPiece(f.bytes)
		case 2:
			return eachField(f.bytes, m.readTrainerField)
		case 3:
			return eachField(f.bytes, m.readNormalizerField)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := m.index(); err != nil {
		return nil, err
	}
	return m, nil
}

// Size returns the number of pieces. Ids run from 0 to Size()-1.
func (m *Model) Size() int { return len(m.entries) }

// PieceText returns the text of a piece, or "" for an id that the model lacks.
func (m *Model) PieceText(id int32) string { return m.entry(id).text }

// UnknownID returns the id that stands for text which no piece spells.
func (m *Model) UnknownID() int32 { return m.unknownID }

// IsNormal reports whether id is a learnt piece of text, and not an unknown, control,
// user-defined, unused or byte piece.
func (m *Model) IsNormal(id int32) bool { return m.entry(id).kind == normalPiece }

func (m *Model) entry(id int32) entry {
	if id < 0 || int(id) >= len(m.entries) {
		return entry{}
	}
	return m.entries[id]
}

func (m *Model) readPiece(message []byte) error {
	piece := entry{kind: normalPiece}
	err := eachField(message, func(f field) error {
		switch f.number {
		case 1:
			piece.text = string(f.bytes)
		case 2:
			piece.score = math.Float32frombits(uint32(f.value))
		case 3:
			piece.kind = pieceKind(f.value)
		}
		return nil
	})
	if score := float64(piece.score); err == nil && (piece.text == "" || math.IsNaN(score) || math.IsInf(score, 0)) {
		err = fmt.Errorf("piece %d of the SentencePiece model is damaged", len(m.entries))
	}
	m.entries = append(m.entries, piece)
	return err
}

func (m *Model) readTrainerField(f field) error {
	switch f.number {
	case 3:
		if name, known := otherModelTypes[f.value]; known {
			return fmt.Errorf("a SentencePiece %s model, but Calque reads only unigram models", name)
		}
		if f.value != unigramType {
			return errMalformed
		}
	case 24:
		m.normalizer.spaceIsSuffix = f.value != 0
	case 35:
		m.byteFallback = f.value != 0
	}
	return nil
}

func (m *Model) readNormalizerField(f field) (err error) {
	switch f.number {
	case 2:
		m.normalizer.rules, err = parseCharsMap(f.bytes)
	case 3:
		m.normalizer.addDummySpace = f.value != 0
	case 4:
		m.normalizer.removeExtraSpaces = f.value != 0
	case 5:
		if f.value == 0 {
			m.normalizer.space = " "
		}
	}
	return err
}

// index builds what Encode looks up, and checks that the pieces can cover any text.
func (m *Model) index() error {
	m.unknownID = -1
	m.lowestScore = math.MaxFloat32
	bytePieces := map[string]int32{}
	for id, piece := range m.entries {
		switch piece.kind {
		case normalPiece:
			m.lowestScore = min(m.lowestScore, piece.score)
		case userDefinedPiece:
			// Above any cut into learnt pieces, whose scores are negative.
			m.entries[id].score = float32(0.1 * float64(len(piece.text)-1))
		case unknownPiece:
			m.unknownID = int32(id)
		case bytePiece:
			bytePieces[piece.text] = int32(id)
		}
	}
	if m.unknownID < 0 {
		return errMalformed
	}
	if m.byteFallback {
		for value := range m.byteIDs {
			id, found := bytePieces[fmt.Sprintf("<0x%02X>", value)]
			if !found {
				return fmt.Errorf("the SentencePiece model falls back on bytes, but has no piece for 0x%02X", value)
			}
			m.byteIDs[value] = id
		}
	}
	m.matchable = newTrie(m.entries, normalPiece, userDefinedPiece)
	m.normalizer.protected = newTrie(m.entries, userDefinedPiece)
	return nil
}

// field is one field of a protocol buffer: a number in value, or else a string or message in bytes.
type field struct {
	number protowire.Number
	value  uint64
	bytes  []byte
}

func eachField(message []byte, visit func(field) error) error {
	for len(message) > 0 {
		number, wireType, size := protowire.ConsumeTag(message)
		if size < 0 {
			return errMalformed
		}
		message = message[size:]
		f := field{number: number}
		switch wireType {
		case protowire.VarintType:
			f.value, size = protowire.ConsumeVarint(message)
		case protowire.Fixed32Type:
			var bits uint32
			bits, size = protowire.ConsumeFixed32(message)
			f.value = uint64(bits)
		case protowire.BytesType:
			f.bytes, size = protowire.ConsumeBytes(message)
		default:
			size = protowire.ConsumeFieldValue(number, wireType, message)
		}
		if size < 0 {
			return errMalformed
		}
		message = message[size:]
		if err := visit(f); err != nil {
			return err
		}
	}
	return nil
}
