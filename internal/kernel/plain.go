package kernel

import (
	"math"
	"unsafe"

	"github.com/x448/float16"
)

var plain = set{
	name:     "plain",
	multiply: multiplyPlain, measure: measurePlain, quantize: quantizePlain,
	moments: momentsPlain, rescale: rescalePlain, maximum: maximumPlain, exp: expPlain, swish: swishPlain,
	headDots: headDotsPlain, headMix: headMixPlain,
	above: abovePlain, halfDots: halfDotsPlain, halfMix: halfMixPlain,
}

func multiplyPlain(job *panelJob) {
	rows, stride := job.tileCount*tileRows, job.stride/4
	tiles := unsafe.Slice(job.tiles, job.tileCount*job.blocks*tileBlock)
	panels := unsafe.Slice(job.panels, 2*job.blocks*panelBlock)
	out := unsafe.Slice(job.out, (rows-1)*stride+ColumnStep)
	scales, biases := unsafe.Slice(job.scales, ColumnStep), unsafe.Slice(job.biases, ColumnStep)
	for row, rowScale := range unsafe.Slice(job.rowScales, rows) {
		var sums [ColumnStep]int32
		for block := range job.blocks {
			inputs := tiles[(row/tileRows*job.blocks+block)*tileBlock+row%tileRows*blockInputs:]
			for i := 0; i < blockInputs; i += 4 {
				a0, a1, a2, a3 := int32(inputs[i])-128, int32(inputs[i+1])-128, int32(inputs[i+2])-128, int32(inputs[i+3])-128
				for panel := range 2 {
					line := (*[64]byte)(panels[(panel*job.blocks+block)*panelBlock+64+i*16:])
					for column := range panelColumns {
						w := line[4*column : 4*column+4]
						sums[panel*panelColumns+column] += a0*int32(int8(w[0])) + a1*int32(int8(w[1])) + a2*int32(int8(w[2])) + a3*int32(int8(w[3]))
					}
				}
			}
		}
		for column, sum := range sums {
			result := &out[row*stride+column]
			*result = max(float32(sum)*rowScale*scales[column]+biases[column], job.floor) + math.Float32frombits(math.Float32bits(*result)&job.keep)
		}
	}
}

// measurePlain returns the greatest magnitude in row, and the greatest sum of squares of a group.
func measurePlain(row []float32) (peak, groupSquares float32) {
	for ; len(row) > 0; row = row[blockInputs:] {
		var squares [2]float32
		for i, x := range row[:blockInputs] {
			if abs(x) > peak {
				peak = abs(x)
			}
			squares[i%4/2] += float32(x * x)
		}
		groupSquares = max(groupSquares, squares[0], squares[1])
	}
	return peak, groupSquares
}

// quantizePlain writes a row into its place in each block of a tile.
func quantizePlain(tile []byte, row []float32, factor float32) {
	for i, x := range row {
		tile[i/blockInputs*tileBlock+i%blockInputs] = byte(int32(math.RoundToEven(float64(x*factor))) + 128)
	}
}

func momentsPlain(x []float32) (sum, squares float32) {
	for _, value := range x {
		sum += value
		squares += value * value
	}
	return sum, squares
}

func rescalePlain(out, x, gain, bias []float32, shift, factor float32) {
	for i, value := range x {
		out[i] = (value-shift)*factor*gain[i] + bias[i]
	}
}

func maximumPlain(x []float32) float32 {
	greatest := float32(-math.MaxFloat32)
	for _, value := range x {
		greatest = max(greatest, value)
	}
	return greatest
}

// expLimit keeps powers of e clear of subnormal numbers, which are slow, even after a product.
const expLimit = 60

func expPlain(out, x []float32, shift float32) (sum float32) {
	for i, value := range x {
		out[i] = float32(math.Exp(float64(max(value-shift, -expLimit))))
		sum += out[i]
	}
	return sum
}

func swishPlain(x []float32) {
	for i, value := range x {
		x[i] = value / (1 + float32(math.Exp(float64(min(-value, expLimit)))))
	}
}

func headDotsPlain(scores, query []float32, rows []*float32, offset, heads int) {
	width := len(query) / heads
	for i, start := range rows {
		row := unsafe.Slice(start, offset+len(query))[offset:]
		for head := range heads {
			var sum float32
			for j := head * width; j < (head+1)*width; j++ {
				sum += query[j] * row[j]
			}
			scores[i*heads+head] = sum
		}
	}
}

func headMixPlain(out, weights []float32, rows []*float32, offset, heads int) {
	clear(out)
	width := len(out) / heads
	for i, start := range rows {
		row := unsafe.Slice(start, offset+len(out))[offset:]
		for head, weight := range weights[i*heads:][:heads] {
			for j := head * width; j < (head+1)*width; j++ {
				out[j] += weight * row[j]
			}
		}
	}
}

func abovePlain(indices []int32, x []float32, threshold float32) (count int) {
	for i, value := range x {
		if value > threshold {
			indices[count] = int32(i)
			count++
		}
	}
	return count
}

func halfDotsPlain(out, x []float32, table []uint16, indices []int32) {
	for i, index := range indices {
		var sum float32
		for j, half := range table[int(index)*len(x):][:len(x)] {
			sum += x[j] * float16.Frombits(half).Float32()
		}
		out[i] = sum
	}
}

func halfMixPlain(out, weights []float32, table []uint16, indices []int32) {
	for _, index := range indices {
		for j, half := range table[int(index)*len(out):][:len(out)] {
			out[j] += weights[index] * float16.Frombits(half).Float32()
		}
	}
}
