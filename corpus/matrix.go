package corpus

import (
	"fmt"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

const (
	// MaxPairs is the most pairs of documents that a Matrix holds: 6 GB.
	MaxPairs = 3_000_000_000
	// bandRows rows are interleaved, so that a column is read almost as quickly as a row.
	bandRows = 8
)

// Matrix has a 16-bit score for each source document, a row, against each target document. Its memory
// is outside Go's heap, whose collector would let as much garbage gather again.
type Matrix struct {
	size   [2]int // rows and columns
	cells  []uint16
	memory mmap.MMap
}

func newMatrix(rows, columns int) (*Matrix, error) {
	if rows*columns > MaxPairs {
		return nil, fmt.Errorf("%d by %d documents are too many to hold every pair's score (the limit is %d million pairs); use the default method, fewer documents or fewer --candidates",
			rows, columns, MaxPairs/1_000_000)
	}
	cells := max(1, (rows+bandRows-1)/bandRows*bandRows*columns)
	memory, err := mmap.MapRegion(nil, 2*cells, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("no room for the %d MB of scores of %d by %d documents: %w", 2*cells>>20, rows, columns, err)
	}
	preferLargePages(memory)
	return &Matrix{[2]int{rows, columns}, unsafe.Slice((*uint16)(unsafe.Pointer(&memory[0])), cells), memory}, nil
}

// Close frees the matrix.
func (m *Matrix) Close() {
	m.cells = nil
	_ = m.memory.Unmap() // fails only for memory that is not mapped
}

// offset places a row or a column. A cell is at the sum of their two offsets.
func (m *Matrix) offset(h Half, n int) int {
	if h == TargetHalf {
		return n * bandRows
	}
	return n/bandRows*bandRows*m.size[TargetHalf] + n%bandRows
}

func (m *Matrix) cell(row, column int) *uint16 {
	return &m.cells[m.offset(SourceHalf, row)+m.offset(TargetHalf, column)]
}

// At returns a score.
func (m *Matrix) At(row, column int) uint16 { return *m.cell(row, column) }

// ScorePairs returns M, times FullScore, for every pair of selected documents.
func (c *Corpus) ScorePairs(chosen Selection) (*Matrix, error) {
	m, err := newMatrix(len(chosen[SourceHalf]), len(chosen[TargetHalf]))
	if err != nil {
		return nil, err
	}
	c.scorePairs(SourceHalf, chosen[SourceHalf], chosen[TargetHalf], func(row, firstColumn int, scores []uint16) {
		cells := m.cells[m.offset(SourceHalf, row)+m.offset(TargetHalf, firstColumn):]
		for n, score := range scores {
			cells[n*bandRows] = score
		}
	})
	return m, nil
}
