// Normalising rewrites text from left to right. At each step a user-defined piece is kept as it is;
// failing that, the longest rule of the model's character map applies; failing that, one character
// is copied. Spaces are then trimmed, merged and written as ▁, and one is added in front so that the
// first word looks like any other.
//
// The character map is a 32-bit length, a Darts-clone double array of that many bytes, and a pool
// of replacements that each end in a zero byte. The array maps a rule's source to an offset in the pool.

package sentencepiece

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"
)

const spaceSymbol = "▁"

type normalizer struct {
	rules             charsMap
	protected         trie   // the user-defined pieces
	space             string // what a space is written as
	addDummySpace     bool
	spaceIsSuffix     bool // the dummy space ends the text instead of starting it
	removeExtraSpaces bool
}

// normalize returns the rewritten text and, for each of its bytes and for its end, an offset into text.
func (n *normalizer) normalize(text string) (normalized string, origins []int) {
	position := 0
	for n.removeExtraSpaces && position < len(text) {
		replacement, length := n.rewritePrefix(text[position:])
		if replacement != " " {
			break
		}
		position += length
	}
	if position == len(text) {
		return "", nil
	}
	out := make([]byte, 0, 2*len(text)+len(n.space))
	origins = make([]int, 0, cap(out)+1)
	write := func(part string) {
		for i := range len(part) {
			if part[i] == ' ' {
				out = append(out, n.space...)
			} else {
				out = append(out, part[i])
			}
		}
		for len(origins) < len(out) {
			origins = append(origins, position)
		}
	}
	if n.addDummySpace && !n.spaceIsSuffix {
		write(" ")
	}
	for afterSpace := true; position < len(text); {
		replacement, length := n.rewritePrefix(text[position:])
		if n.removeExtraSpaces && afterSpace {
			replacement = strings.TrimLeft(replacement, " ")
		}
		if replacement != "" {
			write(replacement)
			afterSpace = strings.HasSuffix(replacement, " ")
		}
		position += length
	}
	for n.removeExtraSpaces && bytes.HasSuffix(out, []byte(n.space)) {
		end := len(out) - len(n.space)
		position = origins[end]
		out, origins = out[:end], origins[:end]
	}
	if n.addDummySpace && n.spaceIsSuffix {
		write(" ")
	}
	return string(out), append(origins, position)
}

// rewritePrefix returns what replaces the first length bytes of text, which is not empty.
func (n *normalizer) rewritePrefix(text string) (replacement string, length int) {
	n.protected.prefixes(text, func(_ int32, pieceLength int) { length = pieceLength })
	if length > 0 {
		return text[:length], length
	}
	if replacement, length = n.rules.longestRule(text); length > 0 {
		return replacement, length
	}
	character, length := utf8.DecodeRuneInString(text)
	if character == utf8.RuneError {
		return string(utf8.RuneError), length
	}
	return text[:length], length
}

type charsMap struct {
	units        []unit
	replacements string
}

// unit is one cell of a double array.
type unit uint32

func (u unit) hasLeaf() bool  { return u>>8&1 == 1 }
func (u unit) value() int     { return int(u &^ (1 << 31)) }
func (u unit) label() uint32  { return uint32(u & (1<<31 | 0xFF)) }
func (u unit) offset() uint32 { return uint32(u >> 10 << (u & (1 << 9) >> 6)) }

func parseCharsMap(content []byte) (charsMap, error) {
	if len(content) == 0 {
		return charsMap{}, nil
	}
	if len(content) < 4 || int64(binary.LittleEndian.Uint32(content)) > int64(len(content)-4) {
		return charsMap{}, errors.New("the character map of the SentencePiece model is damaged")
	}
	size, content := binary.LittleEndian.Uint32(content), content[4:]
	units := make([]unit, size/4)
	for i := range units {
		units[i] = unit(binary.LittleEndian.Uint32(content[4*i:]))
	}
	return charsMap{units, string(content[size:])}, nil
}

// longestRule returns what replaces the first length bytes of text. Length is 0 if no rule applies.
func (c *charsMap) longestRule(text string) (replacement string, length int) {
	size := uint32(len(c.units))
	if size == 0 {
		return "", 0
	}
	node := c.units[0].offset()
	for i := range len(text) {
		node ^= uint32(text[i])
		if node >= size || c.units[node].label() != uint32(text[i]) {
			break
		}
		cell := c.units[node]
		node ^= cell.offset()
		if cell.hasLeaf() && node < size && c.units[node].value() < len(c.replacements) {
			replacement, _, _ = strings.Cut(c.replacements[c.units[node].value():], "\x00")
			length = i + 1
		}
	}
	return replacement, length
}
