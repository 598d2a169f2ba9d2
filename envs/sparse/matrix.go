package sparse

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Matrix is stored by rows, each in column order and without zeros.
type Matrix struct {
	rows, cols int
	start      []int
	index      []int32
	value      []float64
}

// An Entry is one term of a Matrix.
type Entry struct {
	Row, Col int
	Value    float64
}

// New builds a matrix from entries in any order. Entries at one position add up.
func New(rows, cols int, entries []Entry) *Matrix {
	byPosition := func(a, b Entry) int { return cmp.Or(a.Row-b.Row, a.Col-b.Col) }
	if !slices.IsSortedFunc(entries, byPosition) {
		entries = slices.Clone(entries)
		slices.SortStableFunc(entries, byPosition)
	}
	return ByRows(rows, cols, len(entries), func(i int, row []Entry) []Entry {
		for ; len(entries) > 0 && entries[0].Row == i; entries = entries[1:] {
			row = append(row, entries[0])
		}
		return row
	})
}

// ByRows builds a matrix one row at a time, with room for count entries. fill appends the entries
// of row i in any order, and need not set their Row. Entries at one position add up.
func ByRows(rows, cols, count int, fill func(i int, row []Entry) []Entry) *Matrix {
	m := growing(rows, cols, count)
	var row []Entry
	for i := range rows {
		row = fill(i, row[:0])
		if byCol := func(a, b Entry) int { return a.Col - b.Col }; !slices.IsSortedFunc(row, byCol) {
			slices.SortStableFunc(row, byCol)
		}
		for k := 0; k < len(row); {
			sum := row[k]
			for k++; k < len(row) && row[k].Col == sum.Col; k++ {
				sum.Value += row[k].Value
			}
			m.push(sum.Col, sum.Value)
		}
		m.endRow()
	}
	return &m
}

// FromRows builds a matrix from dense rows of equal length.
func FromRows(rows [][]float64) *Matrix {
	cols, count := 0, 0
	for _, row := range rows {
		cols, count = len(row), count+floats.Count(func(v float64) bool { return v != 0 }, row)
	}
	m := growing(len(rows), cols, count)
	for _, row := range rows {
		for j, v := range row {
			m.push(j, v)
		}
		m.endRow()
	}
	return &m
}

// Identity returns the n × n identity.
func Identity(n int) *Matrix {
	m := growing(n, n, n)
	for i := range n {
		m.push(i, 1)
		m.endRow()
	}
	return &m
}

// Dims returns the numbers of rows and columns.
func (m *Matrix) Dims() (rows, cols int) { return m.rows, m.cols }

// NonZeros returns the number of stored entries.
func (m *Matrix) NonZeros() int { return len(m.value) }

// Row returns a view of row i.
func (m *Matrix) Row(i int) Vector {
	from, to := m.start[i], m.start[i+1]
	return Listed(m.index[from:to], m.value[from:to:to])
}

// Entries returns the stored entries, row by row.
func (m *Matrix) Entries() []Entry {
	entries := make([]Entry, 0, len(m.value))
	for i := range m.rows {
		for k := m.start[i]; k < m.start[i+1]; k++ {
			entries = append(entries, Entry{i, int(m.index[k]), m.value[k]})
		}
	}
	return entries
}

// Transpose returns mᵀ.
func (m *Matrix) Transpose() *Matrix {
	t := &Matrix{m.cols, m.rows, make([]int, m.cols+1), make([]int32, len(m.index)), make([]float64, len(m.value))}
	for _, j := range m.index {
		t.start[j+1]++
	}
	for j := range m.cols {
		t.start[j+1] += t.start[j]
	}
	next := slices.Clone(t.start)
	for i := range m.rows {
		for k := m.start[i]; k < m.start[i+1]; k++ {
			j := m.index[k]
			t.index[next[j]], t.value[next[j]] = int32(i), m.value[k]
			next[j]++
		}
	}
	return t
}

// MulVec sets dst ← m x.
func (m *Matrix) MulVec(dst, x []float64) {
	for i := range m.rows {
		from, to, sum := m.start[i], m.start[i+1], 0.0
		value := m.value[from:to]
		for k, j := range m.index[from:to][:len(value)] {
			sum += value[k] * x[j]
		}
		dst[i] = sum
	}
}

// Mul returns m b.
func (m *Matrix) Mul(b *mat.Dense) *mat.Dense {
	_, cols := b.Dims()
	product := mat.NewDense(m.rows, cols, nil)
	for i := range m.rows {
		row := m.Row(i)
		for k, j := range row.Index() {
			Dense(b.RawRowView(int(j))).AddTo(product.RawRowView(i), row.Value()[k])
		}
	}
	return product
}

// Dense returns a dense copy.
func (m *Matrix) Dense() *mat.Dense {
	dense := mat.NewDense(m.rows, m.cols, nil)
	for i := range m.rows {
		m.Row(i).AddTo(dense.RawRowView(i), 1)
	}
	return dense
}
