package sentencepiece

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"
)

const toyPieces = "<unk>/unknown </s>/control ▁=-2 a=-3 b=-3 c=-3 f=-3 i=-3 ab=-4 bc=-4 ▁a=-4 ▁fi=-4 cc=-9 ca/unused <x>/user"

func message(number protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), content)
}

func varint(number protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), value)
}

// modelFile builds a model from pieces written as TEXT=SCORE or TEXT/KIND, and further fields.
func modelFile(pieces string, fields ...[]byte) (content []byte) {
	kinds := map[string]pieceKind{
		"unknown": unknownPiece, "control": controlPiece, "user": userDefinedPiece, "unused": unusedPiece, "byte": bytePiece,
	}
	for piece := range strings.FieldsSeq(pieces) {
		cut := strings.LastIndexAny(piece, "=/")
		detail := varint(3, uint64(kinds[piece[cut+1:]]))
		if score, err := strconv.ParseFloat(piece[cut+1:], 32); err == nil {
			detail = protowire.AppendFixed32(protowire.AppendTag(nil, 2, protowire.Fixed32Type), math.Float32bits(float32(score)))
		}
		content = append(content, message(1, append(message(1, []byte(piece[:cut])), detail...))...)
	}
	return append(content, slices.Concat(fields...)...)
}

// oneRule returns a character map whose double array gives each byte of source a block of its own.
func oneRule(source, replacement string) []byte {
	units := make([]uint32, 256*(len(source)+2))
	node := uint32(0)
	for i := range uint32(len(source)) + 1 {
		block := 256 * (i + 1)
		units[node] |= (node ^ block) << 10
		if int(i) == len(source) {
			units[node] |= 1 << 8
			units[block] = 1 << 31
		} else {
			node = block ^ uint32(source[i])
			units[node] = uint32(source[i])
		}
	}
	content, _ := binary.Append(binary.LittleEndian.AppendUint32(nil, uint32(4*len(units))), binary.LittleEndian, units)
	return message(3, message(2, append(content, replacement+"\x00"...)))
}

func byteModel() []byte {
	pieces := toyPieces
	for value := range 256 {
		pieces += fmt.Sprintf(" <0x%02X>/byte", value)
	}
	return modelFile(pieces, message(2, varint(35, 1)))
}

func mustParse(t testing.TB, content []byte) *Model {
	t.Helper()
	model, err := Parse(content)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestEncode(t *testing.T) {
	plain, ligature := modelFile(toyPieces), modelFile(toyPieces, oneRule("ﬁ", "fi"))
	for _, test := range []struct {
		model      []byte
		text, want string // each piece is PIECE(AS TYPED), with ? before an unknown
	}{
		{plain, "", ""},
		{plain, "   ", ""},
		{plain, "abc", "▁a(a) bc(bc)"},
		{plain, "babc", "▁() b(b) a(a) bc(bc)"}, // ties with b ab c
		{plain, "cca", "▁() c(c) c(c) a(a)"},
		{plain, "  a   b ", "▁a(a) ▁(   ) b(b)"},
		{plain, "a東京b", "▁a(a) ?東京(東京) b(b)"},
		{plain, "a\xffb", "▁a(a) ?\ufffd(\xff) b(b)"},
		{plain, "a</s>", "▁a(a) ?</s>(</s>)"},
		{plain, "a<x>b", "▁a(a) <x>(<x>) b(b)"},
		{ligature, "ﬁ aﬁ", "▁fi(ﬁ) ▁a( a) f() i(ﬁ)"},
		{modelFile(toyPieces, oneRule("x", "b")), "x<x>", "▁() b(x) <x>(<x>)"},
		{byteModel(), "aéz", "▁a(a) <0xC3>() <0xA9>(é) <0x7A>(z)"},
		{modelFile(toyPieces, message(3, varint(3, 0))), "a a", "a(a) ▁a( a)"},
		{modelFile(toyPieces, message(3, varint(4, 0))), " a ", "▁() ▁a( a) ▁( )"},
		{modelFile(toyPieces, message(3, varint(5, 0))), "a b", "? () a(a) ? ( ) b(b)"},
		{modelFile(toyPieces, message(2, varint(24, 1))), "b c", "b(b) ▁( ) c(c) ▁()"},
	} {
		model := mustParse(t, test.model)
		var got []string
		for _, piece := range model.Encode(test.text) {
			name := model.PieceText(piece.ID)
			if piece.ID == model.UnknownID() {
				name = "?" + piece.Text
			}
			got = append(got, name+"("+test.text[piece.Start:piece.End]+")")
		}
		if got := strings.Join(got, " "); got != test.want {
			t.Errorf("Encode(%q) = %s, want %s", test.text, got, test.want)
		}
	}
}

func TestVocabulary(t *testing.T) {
	model := mustParse(t, modelFile("</s>/control <unk>/unknown a=-1 <x>/user"))
	got := fmt.Sprint(model.Size(), model.UnknownID())
	for id := int32(-1); id <= 4; id++ {
		got += fmt.Sprintf(" %s:%t", model.PieceText(id), model.IsNormal(id))
	}
	if want := "4 1 :false </s>:false <unk>:false a:true <x>:false :false"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParseErrors(t *testing.T) {
	for _, test := range []struct {
		content []byte
		want    string
	}{
		{nil, "not a SentencePiece model"},
		{[]byte(`{"model": "unigram"}`), "not a SentencePiece model"},
		{modelFile(toyPieces)[:20], "cut short"},
		{modelFile("a=-1"), "not a SentencePiece model"},
		{modelFile(toyPieces, message(2, varint(3, 2))), "a SentencePiece BPE model, but Calque reads only unigram models"},
		{modelFile("<unk>/unknown =-1"), "piece 1 of the SentencePiece model is damaged"},
		{modelFile("<unk>/unknown a=NaN"), "piece 1 of the SentencePiece model is damaged"},
		{modelFile(toyPieces, message(2, varint(35, 1))), "no piece for 0x00"},
		{modelFile(toyPieces, message(3, message(2, []byte{9, 0, 0, 0, 1}))), "character map of the SentencePiece model is damaged"},
		{make([]byte, maxModelSize+1), "limit of 12 MB"},
	} {
		if _, err := Parse(test.content); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestEncodeFindsTheBestCut(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		scores, pieces := map[string]int{}, "<unk>/unknown"
		for _, piece := range append(rapid.SliceOfDistinct(rapid.StringMatching(`[ab]{2,4}`), rapid.ID).Draw(r, "pieces"), "a", "b", "▁") {
			scores[piece] = rapid.IntRange(-9, -1).Draw(r, piece)
			pieces += fmt.Sprintf(" %s=%d", piece, scores[piece])
		}
		var exhaustive func(text string) int
		exhaustive = func(text string) int {
			if text == "" {
				return 0
			}
			best := math.MinInt
			for piece, score := range scores {
				if rest, ok := strings.CutPrefix(text, piece); ok {
					best = max(best, score+exhaustive(rest))
				}
			}
			return best
		}
		text := rapid.StringMatching(`[ab]{1,10}`).Draw(r, "text")
		total, spelt := 0, ""
		for _, piece := range mustParse(t, modelFile(pieces)).Encode(text) {
			total, spelt = total+scores[piece.Text], spelt+piece.Text
		}
		if want := exhaustive("▁" + text); total != want || spelt != "▁"+text {
			r.Fatalf("%q scores %d, want %d", spelt, total, want)
		}
	})
}

// checkPieces asserts that the pieces are in the vocabulary and lie end to end within the text.
func checkPieces(t *testing.T, model *Model, text string) {
	pieces := model.Encode(text)
	for i, piece := range pieces {
		if piece.ID != model.UnknownID() && piece.Text != model.PieceText(piece.ID) || piece.Text == "" ||
			piece.Start > piece.End || piece.End > len(text) || i > 0 && piece.Start != pieces[i-1].End {
			t.Fatalf("piece %d of %v", i, pieces)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(modelFile(toyPieces, message(2, varint(24, 1))))
	f.Add(modelFile(toyPieces, oneRule("b", " x ")))
	f.Fuzz(func(t *testing.T, content []byte) {
		if model, err := Parse(content); err == nil {
			checkPieces(t, model, " abc <x> ﬁ\x00\xff東 ")
		}
	})
}

func FuzzEncode(f *testing.F) {
	models := []*Model{mustParse(f, modelFile(toyPieces, oneRule("ﬁ", " fi "))), mustParse(f, byteModel())}
	for _, text := range oddFragments {
		f.Add("a" + text + "ﬁ <x>")
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, model := range models {
			checkPieces(t, model, text)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	var pieces strings.Builder
	for range 32_000 {
		pieces.WriteString(" ▁" + strconv.FormatInt(random.Int64N(1<<30), 36) + "=-9")
	}
	content := modelFile("<unk>/unknown" + pieces.String())
	for b.Loop() {
		mustParse(b, content)
	}
}
