// Package testmodel writes a tiny Marian model with random weights, so that tests can run the real
// translator with no download. Its translations are nonsense.
package testmodel

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"
	"google.golang.org/protobuf/encoding/protowire"

	"calque/internal/kernel"
)

const width, hidden = 64, 128

// Marian writes the model to a new folder, as the hub lays it out, and returns the folder.
func Marian(t testing.TB) string {
	t.Helper()
	pieces := append([]string{"<unk>"}, strings.Fields("▁ ▁the ▁to ▁le ▁la ▁de ▁vol ▁flight ▁Paris ▁compte")...)
	for _, character := range "abcdefghijklmnopqrstuvwxyzéABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,?!'-" {
		pieces = append(pieces, string(character))
	}
	ids := map[string]int{"</s>": 0}
	for _, piece := range append(pieces, "<pad>") {
		ids[piece] = len(ids)
	}
	vocabulary, _ := json.Marshal(ids)
	dir := t.TempDir()
	for name, content := range map[string][]byte{
		"source.spm": spm(pieces), "target.spm": spm(pieces), "vocab.json": vocabulary, "model.safetensors": weights(t, len(ids)),
		"config.json": fmt.Appendf(nil, `{"model_type": "marian", "d_model": %d, "vocab_size": %d, "activation_function": "swish",
			"encoder_layers": 1, "decoder_layers": 1, "encoder_attention_heads": 1, "decoder_attention_heads": 1,
			"encoder_ffn_dim": %[3]d, "decoder_ffn_dim": %[3]d, "eos_token_id": 0, "pad_token_id": %[4]d, "decoder_start_token_id": %[4]d}`,
			width, len(ids), hidden, len(ids)-1),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// spm returns a SentencePiece model whose first piece is the unknown one.
func spm(pieces []string) (model []byte) {
	for i, piece := range pieces {
		entry := protowire.AppendString(protowire.AppendTag(nil, 1, protowire.BytesType), piece)
		entry = protowire.AppendFixed32(protowire.AppendTag(entry, 2, protowire.Fixed32Type), math.Float32bits(-1))
		if i == 0 {
			entry = protowire.AppendVarint(protowire.AppendTag(entry, 3, protowire.VarintType), 2)
		}
		model = protowire.AppendBytes(protowire.AppendTag(model, 1, protowire.BytesType), entry)
	}
	for _, spec := range []protowire.Number{2, 3} {
		model = protowire.AppendBytes(protowire.AppendTag(model, spec, protowire.BytesType), nil)
	}
	return model
}

func weights(t testing.TB, vocabulary int) []byte {
	random, tensors := rand.New(rand.NewPCG(1, 1)), map[string]safetensors.TensorView{}
	add := func(name string, count int, mean, spread float64) []float32 {
		values := make([]float32, count)
		for i := range values {
			values[i] = float32(mean + spread*random.NormFloat64())
		}
		tensor, err := safetensors.NewTensorView(safetensors.F32, []uint64{uint64(count)}, kernel.Bytes(values))
		if err != nil {
			t.Fatal(err)
		}
		tensors[name] = tensor
		return values
	}
	layer := func(name string, inputs, outputs int, mean float64) {
		add(name+".weight", inputs*outputs, mean, 0.2)
		add(name+".bias", outputs, 0, 0.1)
	}
	add("model.shared.weight", vocabulary*width, 0, 0.3)
	add("final_logits_bias", vocabulary, 0, 0.1)[0] = 3 // so that sentences end
	for _, attention := range []string{"encoder.layers.0.self_attn", "decoder.layers.0.self_attn", "decoder.layers.0.encoder_attn"} {
		for _, part := range []string{"q", "k", "v", "out"} {
			layer("model."+attention+"."+part+"_proj", width, width, 0)
		}
		layer("model."+attention+"_layer_norm", 1, width, 1)
	}
	for _, side := range []string{"model.encoder.layers.0.", "model.decoder.layers.0."} {
		layer(side+"fc1", width, hidden, 0)
		layer(side+"fc2", hidden, width, 0)
		layer(side+"final_layer_norm", 1, width, 1)
	}
	content, err := safetensors.Serialize(tensors, nil)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
