// One routine builds a network from a checkpoint or from a converted file. It asks for each array
// by name, with a way to make it: a converted file has them all, and a conversion makes and keeps them.

package neural

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"calque/internal/checkpoint"
	"calque/internal/kernel"
)

var errMisfit = errors.New("it does not fit the model's config.json")

type builder struct {
	*config
	tuning     tuning
	exact      bool             // float32 throughout
	checkpoint *checkpoint.File // nil when arrays holds everything
	arrays     map[string][]byte
	used       []string // the arrays of the last network built
	err        error
}

func (b *builder) network() (*network, error) {
	b.used = nil
	n := &network{config: b.config}
	n.encoder = b.stack("encoder", b.EncoderLayers, b.EncoderHeads, b.EncoderHidden, b.Vocabulary)
	n.decoder = b.stack("decoder", b.DecoderLayers, b.DecoderHeads, b.DecoderHidden, b.DecoderVocabulary)
	n.output = b.outputLayer()
	return n, b.err
}

func (b *builder) stack(side string, layers, heads, hidden, vocabulary int) stack {
	s := stack{heads: heads, embeddingScale: 1, embedding: b.table(b.embeddingName(side), vocabulary)}
	for i := 0; i < layers && b.err == nil; i++ {
		if b.isT5() {
			s.layers = append(s.layers, b.t5Layer(side, i, hidden))
		} else {
			s.layers = append(s.layers, b.marianLayer(side, i, heads, hidden))
		}
	}
	if !b.isT5() {
		if s.sinusoids = sinusoids(b.Width); b.ScaleEmbedding {
			s.embeddingScale = float32(math.Sqrt(float64(b.Width)))
		}
		return s
	}
	s.finalNorm = b.norm(side + ".final_layer_norm")
	biases := b.vector(side+".block.0.layer.0.SelfAttention.relative_attention_bias.weight", b.Buckets*heads)
	for after := -maxTokens; after <= maxTokens && b.err == nil; after++ {
		s.distanceBias = append(s.distanceBias, biases[heads*b.distanceBucket(after, side == "decoder"):][:heads])
	}
	return s
}

func (b *builder) t5Layer(side string, index, hidden int) (l layer) {
	part := func(i int) string { return fmt.Sprintf("%s.block.%d.layer.%d.", side, index, i) }
	self, feed := part(0)+"SelfAttention.", part(1)
	l.selfNorm = b.norm(part(0) + "layer_norm")
	l.selfQKV = b.linear(b.Width, b.attentionWidth, 1, self+"q", self+"k", self+"v")
	l.selfOut = b.linear(b.attentionWidth, b.Width, 1, self+"o")
	if side == "decoder" {
		cross := part(1) + "EncDecAttention."
		l.crossNorm = b.norm(part(1) + "layer_norm")
		l.crossQ = b.linear(b.Width, b.attentionWidth, 1, cross+"q")
		l.crossKV = b.linear(b.Width, b.attentionWidth, 1, cross+"k", cross+"v")
		l.crossOut = b.linear(b.attentionWidth, b.Width, 1, cross+"o")
		feed = part(2)
	}
	l.feedNorm = b.norm(feed + "layer_norm")
	feed += "DenseReluDense."
	if b.gated {
		l.expand = b.linear(b.Width, hidden, 1, feed+"wi_0", feed+"wi_1")
	} else {
		l.expand = b.linear(b.Width, hidden, 1, feed+"wi")
	}
	b.contraction(&l, feed+"wo", hidden, b.tuning.isSparse(side, index))
	return l
}

func (b *builder) marianLayer(side string, index, heads, hidden int) (l layer) {
	name := fmt.Sprintf("model.%s.layers.%d.", side, index)
	self, cross := name+"self_attn.", name+"encoder_attn."
	queryScale := float32(1 / math.Sqrt(float64(b.Width/heads)))
	l.selfNorm = b.norm(name + "self_attn_layer_norm")
	l.selfQKV = b.linear(b.Width, b.Width, queryScale, self+"q_proj", self+"k_proj", self+"v_proj")
	l.selfOut = b.linear(b.Width, b.Width, 1, self+"out_proj")
	if side == "decoder" {
		l.crossNorm = b.norm(name + "encoder_attn_layer_norm")
		l.crossQ = b.linear(b.Width, b.Width, queryScale, cross+"q_proj")
		l.crossKV = b.linear(b.Width, b.Width, 1, cross+"k_proj", cross+"v_proj")
		l.crossOut = b.linear(b.Width, b.Width, 1, cross+"out_proj")
	}
	l.feedNorm = b.norm(name + "final_layer_norm")
	l.expand = b.linear(b.Width, hidden, 1, name+"fc1")
	b.contraction(&l, name+"fc2", hidden, b.tuning.isSparse(side, index))
	return l
}

func (b *builder) contraction(l *layer, name string, hidden int, sparse bool) {
	if !sparse {
		l.contract = b.linear(hidden, b.Width, 1, name)
		return
	}
	rows := kernel.ViewHalves(b.array(name+".sparse", 2*hidden*b.Width, func() []byte {
		weights := b.tensor(name+".weight", hidden*b.Width)
		transposed := make([]float32, len(weights))
		for i, weight := range weights {
			transposed[i%hidden*b.Width+i/hidden] = weight
		}
		return kernel.PackHalves(transposed)
	}), b.Width)
	if l.sparseContract = &rows; !b.isT5() {
		l.contractBias = b.vector(name+".bias", b.Width)
	}
}

func (b *builder) outputLayer() outputLayer {
	o := outputLayer{scale: 1, bias: b.outputBias()}
	if b.isT5() && b.Tied && b.ScaleOutput {
		o.scale = float32(1 / math.Sqrt(float64(b.Width)))
	}
	name := b.outputName()
	if !b.exact {
		o.weights = b.table(name, b.DecoderVocabulary).halves
	}
	if rank := b.tuning.Rank; rank > 0 {
		o.center, o.spread = b.vector(centerArray, b.Width), b.vector(spreadArray, b.Width)
		projection := b.packed(projectionArray, b.Width, rank, nil)
		o.projection, o.screen = &projection, b.packed(screenArray, rank, b.DecoderVocabulary, nil)
		return o
	}
	o.screen = b.affine(name+".all", b.Width, b.DecoderVocabulary, func() ([]float32, []float32) {
		return b.tensor(name, b.DecoderVocabulary*b.Width), o.bias
	})
	return o
}

func (b *builder) outputBias() []float32 {
	// T5 has none, and transformers lets a Marian checkpoint leave it out.
	const name = "final_logits_bias"
	if !b.has(name) {
		return make([]float32, b.DecoderVocabulary)
	}
	return b.vector(name, b.DecoderVocabulary)
}

// embeddingName returns the name of a side's embeddings. A checkpoint may keep only one copy of a
// shared table, under any of its names.
func (b *builder) embeddingName(side string) string {
	switch {
	case b.isT5():
		return b.firstPresent("shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight")
	case b.SharedVocabulary:
		return b.firstPresent("model.shared.weight", "model.encoder.embed_tokens.weight", "model.decoder.embed_tokens.weight", "lm_head.weight")
	}
	return "model." + side + ".embed_tokens.weight"
}

func (b *builder) outputName() string {
	if b.Tied && b.ScaleOutput {
		return b.embeddingName("decoder")
	}
	return b.firstPresent("lm_head.weight", b.embeddingName("decoder"))
}

func (b *builder) firstPresent(names ...string) string {
	for _, name := range names {
		if b.has(name) {
			return name
		}
	}
	return names[0]
}

func (b *builder) has(name string) bool {
	return b.arrays[name] != nil || b.checkpoint != nil && b.checkpoint.Has(name)
}

func (b *builder) norm(name string) norm {
	if b.isT5() {
		return norm{b.vector(name+".weight", b.Width), make([]float32, b.Width)}
	}
	return norm{b.vector(name+".weight", b.Width), b.vector(name+".bias", b.Width)}
}

func (b *builder) table(name string, rows int) table {
	if b.exact {
		return table{floats: b.vector(name, rows*b.Width)}
	}
	return table{halves: kernel.ViewHalves(b.array(name, 2*rows*b.Width, func() []byte {
		return kernel.PackHalves(b.tensor(name, rows*b.Width))
	}), b.Width)}
}

// linear joins maps of the same input into one, and scales the results of the first.
func (b *builder) linear(inputs, columns int, firstScale float32, names ...string) linear {
	return b.affine(names[0], inputs, columns*len(names), func() (weights, bias []float32) {
		for i, name := range names {
			weights = append(weights, b.tensor(name+".weight", inputs*columns)...)
			if b.isT5() {
				bias = append(bias, make([]float32, columns)...)
			} else {
				bias = append(bias, b.tensor(name+".bias", columns)...)
			}
			if i == 0 {
				scale(weights, firstScale)
				scale(bias, firstScale)
			}
		}
		return weights, bias
	})
}

func (b *builder) affine(name string, inputs, columns int, load func() (weights, bias []float32)) linear {
	if !b.exact {
		return b.packed(name, inputs, columns, func() []byte {
			weights, bias := load()
			return kernel.Pack(weights, bias, inputs)
		})
	}
	weights, bias := load()
	l := linear{columns: columns, bias: bias}
	for column := range slices.Chunk(weights, inputs) {
		l.floats = append(l.floats, &column[0])
	}
	return l
}

func (b *builder) packed(name string, inputs, columns int, create func() []byte) linear {
	array := b.array(name, kernel.PackedSize(inputs, columns), create)
	if b.err != nil {
		return linear{}
	}
	return linear{columns: columns, packed: kernel.View(array, inputs, columns)}
}

func (b *builder) vector(name string, length int) []float32 {
	return kernel.Floats(b.array(name, 4*length, func() []byte { return kernel.Bytes(b.tensor(name, length)) }))
}

func (b *builder) array(name string, size int, create func() []byte) []byte {
	if b.arrays[name] == nil && b.checkpoint != nil && b.err == nil {
		b.arrays[name] = create()
	}
	if len(b.arrays[name]) != size {
		b.err = cmp.Or(b.err, fmt.Errorf("%s is missing", name))
	}
	if !slices.Contains(b.used, name) {
		b.used = append(b.used, name)
	}
	return b.arrays[name]
}

// tensor returns a checkpoint's values, or nothing after a failure.
func (b *builder) tensor(name string, count int) []float32 {
	if b.err != nil {
		return nil
	}
	values, _, err := b.checkpoint.Tensor(name)
	switch {
	case err != nil:
		b.err = err
	case len(values) != count:
		b.err = fmt.Errorf("%s has %d values and not %d, so %w", name, len(values), count, errMisfit)
	case slices.ContainsFunc(values, func(x float32) bool { return !(x < 65504 && x > -65504) }):
		b.err = fmt.Errorf("%s holds values that no trained model has", name)
	default:
		return values
	}
	return nil
}

func scale(x []float32, factor float32) {
	if factor != 1 {
		for i := range x {
			x[i] *= factor
		}
	}
}
