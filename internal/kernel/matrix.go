package kernel

// Matrix holds rows of float32 values, padded so that Multiply can write whole tiles.
// The zero value is ready for Resize.
type Matrix struct {
	Rows, Columns int
	stride        int
	values        []float32
}

// Resize sets the shape, reusing memory. The content is then undefined.
func (m *Matrix) Resize(rows, columns int) {
	// The extra vector keeps a column from falling into a single cache set.
	m.Rows, m.Columns, m.stride = rows, columns, roundUp(columns, ColumnStep)+vectorWidth
	m.values = resize(m.values, roundUp(rows, tileRows)*m.stride)
}

// Row returns one row.
func (m *Matrix) Row(i int) []float32 { return m.values[i*m.stride:][:m.Columns] }

func resize[T any](buffer []T, length int) []T {
	if cap(buffer) < length {
		return make([]T, length, length+length/4)
	}
	return buffer[:length]
}
