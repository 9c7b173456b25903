package neural

import (
	"encoding/json"
	"slices"
	"strings"

	"calque/internal/sentencepiece"
)

const wordStart = "▁"

// vocabulary turns one side's text into token ids and back.
type vocabulary struct {
	model   *sentencepiece.Model
	ids     map[string]int32 // Marian's ids, which are not those of the model; nil for T5
	texts   []string         // by id; empty for a token that is not text
	unknown int32
}

// newVocabulary reads a SentencePiece model and, for Marian, the table of ids.
func newVocabulary(source *modelFiles, modelFile, tableFile string, size int) (*vocabulary, error) {
	content, err := source.read(modelFile)
	if err != nil {
		return nil, err
	}
	v := &vocabulary{texts: make([]string, size)}
	if v.model, err = sentencepiece.Parse(content); err != nil {
		return nil, source.damaged(modelFile, err)
	}
	if tableFile == "" {
		if v.model.Size() > size {
			return nil, source.damaged(modelFile, errMisfit)
		}
		for id := range int32(v.model.Size()) {
			if v.model.IsNormal(id) {
				v.texts[id] = v.model.PieceText(id)
			}
		}
		v.unknown = v.model.UnknownID()
		return v, nil
	}
	if content, err = source.read(tableFile); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(content, &v.ids); err != nil {
		return nil, source.damaged(tableFile, err)
	}
	for piece, id := range v.ids {
		if id < 0 || int(id) >= size {
			return nil, source.damaged(tableFile, errMisfit)
		}
		if !slices.Contains([]string{"<unk>", "<s>", "</s>", "<pad>"}, piece) && !isLanguageToken(piece) {
			v.texts[id] = piece
		}
	}
	v.unknown = v.ids["<unk>"]
	return v, nil
}

// minListedShare is far below the listedShare of a sound model, which is near 1.
const minListedShare = 1.0 / 3

// listedShare returns the share of the SentencePiece model's pieces that have an id in Marian's table.
func (v *vocabulary) listedShare() float64 {
	listed := 0
	for id := range int32(v.model.Size()) {
		if _, found := v.ids[v.model.PieceText(id)]; found {
			listed++
		}
	}
	return float64(listed) / float64(v.model.Size())
}

func isLanguageToken(piece string) bool {
	return strings.HasPrefix(piece, ">>") && strings.HasSuffix(piece, "<<")
}

func (v *vocabulary) encode(s string) []sentencepiece.Piece {
	pieces := v.model.Encode(s)
	if v.ids != nil {
		for i, piece := range pieces {
			id, known := v.ids[piece.Text]
			if !known {
				id = v.unknown
			}
			pieces[i].ID = id
		}
	}
	return pieces
}

// decode returns the text of ids, and the pieces with their places in it. Each unknown token takes
// the next of unknowns, so that what the model cannot read is carried over.
func (v *vocabulary) decode(ids []int32, unknowns []string) (string, []sentencepiece.Piece) {
	var text []byte
	pieces := make([]sentencepiece.Piece, len(ids))
	for i, id := range ids {
		piece := strings.ReplaceAll(v.texts[id], wordStart, " ")
		if id == v.unknown && len(unknowns) > 0 {
			piece, unknowns = unknowns[0], unknowns[1:]
		}
		if len(text) == 0 {
			piece = strings.TrimLeft(piece, " ")
		}
		pieces[i] = sentencepiece.Piece{ID: id, Start: len(text), End: len(text) + len(piece)}
		text = append(text, piece...)
	}
	return strings.TrimRight(string(text), " "), pieces
}

func idsOf(pieces []sentencepiece.Piece) []int32 {
	ids := make([]int32, len(pieces))
	for i, piece := range pieces {
		ids[i] = piece.ID
	}
	return ids
}
