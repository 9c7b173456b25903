// The int8 product.
//
// AVX2 multiplies bytes into 16-bit lanes, and widening each result to 32 bits would take as long
// as the multiplication. So a lane sums a group of 32 products before it is widened, and both
// sides are scaled so that the sum cannot overflow: by Cauchy-Schwarz it is at most the product of
// the two groups' Euclidean norms, which are kept to activationNorm and weightNorm. On real weights
// that costs about half a bit. Every processor computes the same integers.
//
// Inputs are cut into blocks of 64. A block has two groups: inputs 0 and 1 of every four, and
// inputs 2 and 3. Activations are stored as unsigned bytes, with 128 added.
//
//	activations  [tile of 6 rows][block][row][64 inputs]
//	weights      [panel of 16 columns][block][17 lines of 64 bytes]
//
// A block's first line holds [column][group] int16 values: -128 times the group's sum of weights,
// modulo 2^16, which cancels the added 128. Its other lines hold [column][4 inputs] int8 weights.

package kernel

import (
	"encoding/binary"
	"math"
	"unsafe"
)

const (
	tileRows     = 6
	panelColumns = 16
	blockInputs  = 64
	tileBlock    = tileRows * blockInputs
	panelBlock   = 17 * 64

	// ColumnStep is the number of columns that one call of an assembly routine computes: two panels.
	ColumnStep = 2 * panelColumns

	activationNorm = 186
	weightNorm     = 176 // 186 × 176 < 2^15
	// roundingNorm is the most that rounding can add to the norm of a group: √32 / 2.
	roundingNorm = 2.9
	// pairLimit bounds |w0| + |w1| for neighbours, whose two products AVX2 adds with saturation.
	pairLimit = 128
)

// Weights is a quantised matrix with a bias, laid out for Multiply.
type Weights struct {
	Inputs, Columns int
	panels          []byte
	scales, biases  []float32
	offsets         []int32 // -128 times each column's sum, for processors that sum in 32 bits
}

// PackedSize returns the length of what Pack returns for a shape.
func PackedSize(inputs, columns int) int {
	return roundUp(columns, ColumnStep) * (roundUp(inputs, blockInputs)/blockInputs*panelBlock/panelColumns + 12)
}

// View returns the weights that Pack stored in packed, without copying them.
func View(packed []byte, inputs, columns int) Weights {
	padded := roundUp(columns, ColumnStep)
	tail := packed[len(packed)-12*padded:]
	return Weights{
		Inputs: inputs, Columns: columns,
		panels:  packed[:len(packed)-len(tail)],
		scales:  Floats(tail[:4*padded]),
		biases:  Floats(tail[4*padded : 8*padded]),
		offsets: unsafe.Slice((*int32)(unsafe.Pointer(&tail[8*padded])), padded),
	}
}

// Pack quantises a matrix that holds the inputs' weights for each column in turn. bias may be nil.
func Pack(values, bias []float32, inputs int) []byte {
	columns := len(values) / inputs
	packed := make([]byte, PackedSize(inputs, columns))
	w := View(packed, inputs, columns)
	copy(w.biases, bias)
	quantized := make([]int8, roundUp(inputs, blockInputs))
	padded := make([]float32, len(quantized))
	for column := range columns {
		copy(padded, values[column*inputs:][:inputs])
		w.scales[column] = quantizeWeights(quantized, padded)
		for block := range len(quantized) / blockInputs {
			lines := w.block(column, block)
			var sums [2]int32
			for i, weight := range quantized[block*blockInputs:][:blockInputs] {
				lines[64+i/4*64+i%4] = byte(weight)
				sums[i%4/2] -= 128 * int32(weight)
			}
			binary.LittleEndian.PutUint16(lines, uint16(sums[0]))
			binary.LittleEndian.PutUint16(lines[2:], uint16(sums[1]))
			w.offsets[column] += sums[0] + sums[1]
		}
	}
	return packed
}

// block returns a block's lines, from the column's first byte on.
func (w *Weights) block(column, block int) []byte {
	blocks := roundUp(w.Inputs, blockInputs) / blockInputs
	return w.panels[(column/panelColumns*blocks+block)*panelBlock+column%panelColumns*4:]
}

// quantizeWeights rounds one column as finely as the limits allow, and returns its scale.
func quantizeWeights(quantized []int8, column []float32) float32 {
	var pairPeak float32
	for i := 0; i < len(column); i += 2 {
		if pair := abs(column[i]) + abs(column[i+1]); pair > pairPeak {
			pairPeak = pair
		}
	}
	// Rounding adds at most 1 to a pair. The plain routine makes the result the same everywhere.
	_, groupSquares := measurePlain(column)
	scale := max(pairPeak/(pairLimit-1.01), sqrt(groupSquares)/(weightNorm-roundingNorm), math.SmallestNonzeroFloat32)
	for i, weight := range column {
		quantized[i] = int8(math.RoundToEven(float64(weight / scale)))
	}
	return scale
}

// Activations is a quantised matrix, laid out for Multiply. The zero value is ready for Quantize.
type Activations struct {
	rows, blocks int
	tiles        []byte
	scales       []float32
	padded       []float32
}

// Quantize replaces the content with that of m. Each row has its own scale, so a row's results
// never depend on the rest of its batch.
func (a *Activations) Quantize(m *Matrix) {
	width := roundUp(m.Columns, blockInputs)
	a.rows, a.blocks = m.Rows, width/blockInputs
	a.tiles = resize(a.tiles, roundUp(m.Rows, tileRows)*width)
	a.scales = resize(a.scales, roundUp(m.Rows, tileRows))
	clear(a.scales[m.Rows:])
	for i := range m.Rows {
		row := m.Row(i)
		if width != len(row) {
			a.padded = resize(a.padded, width)
			clear(a.padded[copy(a.padded, row):])
			row = a.padded
		}
		peak, groupSquares := active.measure(row)
		a.scales[i] = max(peak/127, sqrt(groupSquares)/(activationNorm-roundingNorm), 1e-20)
		active.quantize(a.tiles[i/tileRows*tileRows*width+i%tileRows*blockInputs:], row, 1/a.scales[i])
	}
}

// Finish says what a product does with each result.
type Finish uint8

const (
	Store   Finish = iota
	Rectify        // store it, or 0 if it is negative
	Add            // add it to what is there
)

// panelJob is the product of every row with ColumnStep columns. The assembly reads its fields.
type panelJob struct {
	tiles     *byte
	rowScales *float32
	panels    *byte
	scales    *float32
	biases    *float32
	offsets   *int32
	out       *float32
	stride    int // bytes between rows of out
	tileCount int
	blocks    int
	floor     float32 // no result is below it
	keep      uint32  // a mask on the bits of what out holds, which is added to the result
}

// Multiply sets out to a × w + bias, for out.Columns columns of w from first on.
// first is a multiple of ColumnStep, and out has a's rows.
func Multiply(out *Matrix, a *Activations, w *Weights, first int, finish Finish) {
	if out.Rows != a.rows || first%ColumnStep != 0 || first+out.Columns > w.Columns || a.blocks*blockInputs != roundUp(w.Inputs, blockInputs) {
		panic("kernel: the shapes of a product do not match")
	}
	if a.rows == 0 {
		return
	}
	job := panelJob{
		tiles: &a.tiles[0], rowScales: &a.scales[0], stride: 4 * out.stride,
		tileCount: roundUp(a.rows, tileRows) / tileRows, blocks: a.blocks, floor: -math.MaxFloat32,
	}
	switch finish {
	case Rectify:
		job.floor = 0
	case Add:
		job.keep = math.MaxUint32
	}
	for done := 0; done < out.Columns; done += ColumnStep {
		column := first + done
		job.panels, job.out = &w.block(column, 0)[0], &out.values[done]
		job.scales, job.biases, job.offsets = &w.scales[column], &w.biases[column], &w.offsets[column]
		active.multiply(&job)
	}
}
