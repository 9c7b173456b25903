// Scanning gives the tokens of text.Tokenize at the cost of one table look-up a word. No token holds
// a space, so the text is cut at spaces into chunks, and each distinct chunk is tokenised once.
//
// A sentence starts after a final mark or a line break, unless it would start in lower case, as it
// does after an abbreviation or in wrapped lines. A full stop after an initial or a short title
// (J., Mr.) ends nothing. A blank line always ends a sentence.

package corpus

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"calque/text"
)

// longestKeptChunk, in bytes, keeps whole sentences of unspaced scripts out of the table.
const longestKeptChunk = 48

// role is what a spelling means for the bounds of sentences.
type role uint8

const (
	lowerCase   role = 1 << iota
	capitalized      // starts with a capital
	abbreviated      // an initial, or a title such as Mrs
	fullStop
	finalMark
	wideMark // a final mark that no space follows
	closing  // a bracket or quotation mark that can only close
	quote    // a mark that closes unless a space comes before it
)

// spelling is a token as typed.
type spelling struct {
	typed, norm  string
	kind         text.Kind
	role         role
	count, inner int // all occurrences, and those that are not the first word of a sentence
}

// piece is a token of a chunk, with its offset there in bytes.
type piece struct{ spelling, offset int32 }

// scanner numbers spellings in the order that it meets them. It serves one goroutine.
type scanner struct {
	spellings   []spelling
	spellingIDs map[string]int32
	chunks      map[string][2]int32 // a range of pieces
	pieces      []piece
	scanned     Text
}

func newScanner() *scanner {
	return &scanner{spellingIDs: map[string]int32{}, chunks: map[string][2]int32{}, scanned: Text{[]int32{}, []Sentence{}}}
}

// scan returns a text whose tokens are spellings. It is valid until the next call.
func (s *scanner) scan(typed string) Text {
	tokens, sentences := s.scanned.Tokens[:0], s.scanned.Sentences[:0]
	var previous, ended role // ended is the final mark that the text so far ends with
	lineBreaks, hasWord := 2, false
	for start := 0; start < len(typed); {
		if isBlank(typed[start]) {
			if typed[start] == '\n' {
				lineBreaks++
			}
			start++
			continue
		}
		end := start + 1
		for end < len(typed) && !isBlank(typed[end]) {
			end++
		}
		for n, piece := range s.split(typed[start:end]) {
			token := &s.spellings[piece.spelling]
			trails := token.role&(finalMark|closing) != 0 || token.role&quote != 0 && n > 0
			mayStart := lineBreaks > 0 || ended != 0 && !trails && (n == 0 || ended&wideMark != 0)
			if lineBreaks > 1 || mayStart && token.role&lowerCase == 0 {
				sentences, hasWord = append(sentences, Sentence{int32(len(tokens)), int32(start) + piece.offset}), false
			}
			switch {
			case token.role&finalMark != 0 && (token.role&fullStop == 0 || previous&abbreviated == 0):
				ended = token.role
			case !trails:
				ended = 0
			}
			if token.count++; hasWord {
				token.inner++
			}
			tokens = append(tokens, piece.spelling)
			previous, lineBreaks, hasWord = token.role, 0, hasWord || token.kind != text.Punct
		}
		start = end
	}
	s.scanned = Text{tokens, sentences}
	return s.scanned
}

func isBlank(b byte) bool { return b <= ' ' && (b == ' ' || b == '\n' || b == '\t' || b == '\r') }

// split returns the tokens of a chunk, valid until the next call.
func (s *scanner) split(chunk string) []piece {
	if known, found := s.chunks[chunk]; found {
		return s.pieces[known[0]:known[1]]
	}
	chunk = strings.Clone(chunk) // so that the table does not keep a streamed document alive
	first := len(s.pieces)
	for _, token := range text.Tokenize(chunk) {
		typed := chunk[token.Start:token.End]
		id, found := s.spellingIDs[typed]
		if !found {
			id = int32(len(s.spellings))
			s.spellingIDs[typed] = id
			s.spellings = append(s.spellings, spelling{typed: typed, norm: normOf(typed, token), kind: token.Kind, role: roleOf(typed)})
		}
		s.pieces = append(s.pieces, piece{id, int32(token.Start)})
	}
	pieces := s.pieces[first:]
	if len(chunk) > longestKeptChunk {
		s.pieces = s.pieces[:first]
	} else {
		s.chunks[chunk] = [2]int32{int32(first), int32(len(s.pieces))}
	}
	return pieces
}

// normOf keeps the symbol ℠ apart from the word SM. A form has one kind, and if that were the kind of
// its commonest spelling, a document's words would depend on the others that are analysed with it.
func normOf(typed string, token text.Token) string {
	if token.Norm != typed && utf8.RuneCountInString(typed) != len(typed) {
		if plain := text.Tokenize(token.Norm); len(plain) == 1 && plain[0].Kind != token.Kind {
			return typed
		}
	}
	return token.Norm
}

func roleOf(typed string) role {
	first, size := utf8.DecodeRuneInString(typed)
	switch {
	case unicode.IsLower(first):
		return lowerCase
	case unicode.IsUpper(first):
		if rest := typed[size:]; rest == "" || rest == "me" || len(rest) <= 2 && strings.Trim(rest, "glmnrst") == "" {
			return capitalized | abbreviated
		}
		return capitalized
	case first == '.':
		return finalMark | fullStop
	case strings.ContainsRune("。！？", first):
		return finalMark | wideMark
	case strings.ContainsRune("!?…؟।", first):
		return finalMark
	case unicode.In(first, unicode.Pe, unicode.Pf):
		return closing
	case first == '"' || first == '\'' || unicode.Is(unicode.Pi, first):
		return quote
	}
	return 0
}
