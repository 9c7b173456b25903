package neural

import (
	"math"

	"calque/internal/kernel"
)

// network is an encoder-decoder transformer. It does not change once built.
type network struct {
	*config
	encoder, decoder stack
	output           outputLayer
}

// stack is the encoder or the decoder.
type stack struct {
	heads          int
	embedding      table
	embeddingScale float32
	sinusoids      [][]float32 // Marian: [position]
	distanceBias   [][]float32 // T5: [key position - query position + maxTokens][head]
	layers         []layer
	finalNorm      norm // T5
}

// layer is self-attention, attention to the source in a decoder, and a feed-forward block.
// T5 normalises what goes into each of them, and Marian what comes out.
type layer struct {
	selfNorm, crossNorm, feedNorm norm
	selfQKV, selfOut              linear
	crossQ, crossKV, crossOut     linear
	expand                        linear // when gated, the gate's columns and then the value's
	contract                      linear
	// sparseContract replaces contract when few of its inputs are not zero; it has a row for each.
	sparseContract *kernel.Halves
	contractBias   []float32
}

type norm struct{ gain, bias []float32 }

// table is a matrix that is read a few rows at a time: in half precision, or exactly.
type table struct {
	halves kernel.Halves
	floats []float32
}

func (t *table) row(out []float32, id int32) {
	if t.floats == nil {
		t.halves.Row(out, id)
		return
	}
	copy(out, t.floats[int(id)*len(out):])
}

// linear is an affine map: in int8, or exactly.
type linear struct {
	columns int
	packed  kernel.Weights
	floats  []*float32 // the start of each column's weights
	bias    []float32  // with floats
}

// apply maps each row of in. quantized is scratch memory.
func (l *linear) apply(out, in *kernel.Matrix, quantized *kernel.Activations, finish kernel.Finish) {
	if finish != kernel.Add {
		out.Resize(in.Rows, l.columns)
	}
	if l.floats == nil {
		quantized.Quantize(in)
		kernel.Multiply(out, quantized, &l.packed, 0, finish)
		return
	}
	// A few columns at a time stay in the cache for every row.
	var products [32]float32
	for first := 0; first < l.columns; first += len(products) {
		columns := l.floats[first:min(first+len(products), l.columns)]
		for i := range in.Rows {
			kernel.HeadDots(products[:], in.Row(i), columns, 0, 1)
			results := out.Row(i)[first:]
			for column, product := range products[:len(columns)] {
				product += l.bias[first+column]
				switch finish {
				case kernel.Rectify:
					product = max(product, 0)
				case kernel.Add:
					product += results[column]
				}
				results[column] = product
			}
		}
	}
}

// activations holds each function by its name in config.json. The product itself applies relu.
var activations = map[string]func([]float32){
	"relu":  nil,
	"swish": kernel.Swish,
	"silu":  kernel.Swish,
	"gelu": func(x []float32) {
		for i, value := range x {
			x[i] = value * float32(1+math.Erf(float64(value)/math.Sqrt2)) / 2
		}
	},
	// The tanh form of GELU is x × sigmoid(x × slope), which is swish(x × slope) / slope.
	"gelu_new": func(x []float32) {
		var slopes [256]float32
		for ; len(x) > 0; x = x[min(len(x), len(slopes)):] {
			part := x[:min(len(x), len(slopes))]
			for i, value := range part {
				slopes[i] = 1.5957691 * (1 + 0.044715*value*value)
				part[i] *= slopes[i]
			}
			kernel.Swish(part)
			for i := range part {
				part[i] /= slopes[i]
			}
		}
	},
}

// sinusoids returns Marian's position vectors: sines, then cosines.
func sinusoids(width int) [][]float32 {
	vectors := make([][]float32, maxTokens)
	for position := range vectors {
		vectors[position] = make([]float32, width)
	}
	half := (width + 1) / 2
	for i := range half {
		frequency := math.Pow(10000, -2*float64(i)/float64(width))
		for position, vector := range vectors {
			sine, cosine := math.Sincos(float64(position) * frequency)
			vector[i] = float32(sine)
			if half+i < width {
				vector[half+i] = float32(cosine)
			}
		}
	}
	return vectors
}

// distanceBucket is T5's class for a key that lies some way after its query: exact when near, and
// logarithmic when far. The encoder has half of the buckets for each direction.
func (c *config) distanceBucket(after int, isDecoder bool) int {
	first, buckets, distance := 0, c.Buckets, max(-after, 0)
	if !isDecoder {
		buckets, distance = buckets/2, max(after, -after)
		if after > 0 {
			first = buckets
		}
	}
	exact := buckets / 2
	if distance < exact {
		return first + distance
	}
	// The small term keeps a distance that is exactly on a boundary from rounding down.
	far := math.Log(float64(distance)/float64(exact))/math.Log(float64(c.MaxDistance)/float64(exact))*float64(buckets-exact) + 1e-9
	return first + min(exact+int(far), buckets-1)
}
