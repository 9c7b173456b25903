// Encoding finds the cut of the normalised text whose pieces have the highest total score, by
// Viterbi search over byte positions. A character that is not itself a piece may be an unknown,
// which scores below every piece. Neighbouring unknowns then merge, or are spelt out as bytes.

package sentencepiece

import (
	"slices"
	"unicode/utf8"
)

const (
	unknownPenalty = 10
	// scoreLimit is where running scores restart from zero, so that a long text keeps their precision.
	scoreLimit = 100_000
)

// Piece is one token of an encoded text.
type Piece struct {
	Text string // normalised, with ▁ for a space; for an unknown, the text that it stands for
	ID   int32
	// Start and End are byte offsets into the text as typed, and take in the spaces that ▁ stands for.
	// Of several pieces that come from one character, all but the last are empty.
	Start, End int
}

// step is the last piece of the best cut of the text up to some position.
type step struct {
	score  float32 // of the whole cut
	id     int32
	length int32 // of the piece in bytes; 0 while no cut ends here
}

// Encode cuts text into pieces. It adds no start or end marker.
func (m *Model) Encode(text string) []Piece {
	normalized, origins := m.normalizer.normalize(text)
	best := m.search(normalized)
	pieces := make([]Piece, 0, len(normalized)/4+1)
	for end := len(normalized); end > 0; {
		id, start := best[end].id, end-int(best[end].length)
		if id == m.unknownID && m.byteFallback {
			for i, last := end-1, origins[end]; i >= start; i, last = i-1, origins[start] {
				byteID := m.byteIDs[normalized[i]]
				pieces = append(pieces, Piece{m.entries[byteID].text, byteID, origins[start], last})
			}
		} else {
			for id == m.unknownID && start > 0 && best[start].id == id {
				start -= int(best[start].length)
			}
			pieces = append(pieces, Piece{normalized[start:end], id, origins[start], origins[end]})
		}
		end = start
	}
	slices.Reverse(pieces)
	return pieces
}

// search returns the best step for each position of text where a cut can end.
//
// Cuts with the same pieces in another order tie but for rounding, so the sums are those of
// SentencePiece 0.2.3: in 32 bits, and of two equal cuts the one with the longer last piece wins.
func (m *Model) search(text string) []step {
	best := make([]step, len(text)+1)
	furthest := 0
	for start := 0; start < len(text); {
		if score := best[start].score; score < -scoreLimit || score > scoreLimit {
			for i := start; i <= furthest; i++ {
				best[i].score -= score
			}
		}
		offer := func(id int32, length int, score float32) {
			score += best[start].score
			if held := &best[start+length]; held.length == 0 || score > held.score {
				*held = step{score, id, int32(length)}
			}
			furthest = max(furthest, start+length)
		}
		_, characterLength := utf8.DecodeRuneInString(text[start:])
		characterIsPiece := false
		m.matchable.prefixes(text[start:], func(id int32, length int) {
			offer(id, length, m.entries[id].score)
			characterIsPiece = characterIsPiece || length == characterLength
		})
		if !characterIsPiece {
			offer(m.unknownID, characterLength, m.lowestScore-unknownPenalty)
		}
		start += characterLength
	}
	return best
}
