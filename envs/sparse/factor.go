package sparse

import (
	"math/bits"
	"slices"

	"example.com/triadlab.git/internal/kernel"
)

// factors hold I − K = (I − L)(D − U), with L strictly lower, U strictly upper and D diagonal.
// All three are non-negative, so elimination needs no pivoting. Rows of U are not in column order.
type factors struct {
	lower, upper Matrix
	pivot        []float64
}

// factor eliminates the chain's states in order. If the chain knows its leak, each pivot is the sum
// of what leaves the state instead of one minus what stays, so that nothing is ever subtracted and
// small probabilities keep their digits (Grassmann, Taksar and Heyman 1985).
//
// Products are rounded before they are added, so that every processor gives the same bits.
//
// Unless complete, it drops the entries that elimination would create, which gives a preconditioner.
func (c Chain) factor(complete bool) (*factors, error) {
	const longRow = 32 // an incomplete factorization gains too little from these for their cost
	n := c.Moves.rows
	f := &factors{lower: growing(n, n, c.Moves.NonZeros()), upper: growing(n, n, c.Moves.NonZeros()), pivot: make([]float64, n)}
	leak := slices.Clone(c.Leak)
	row := workRow{value: make([]float64, n), left: make([]uint64, n/64+1)}
	for i := range n {
		moves := c.Moves.Row(i)
		row.diagonal, row.right = int32(i), row.right[:0]
		row.add(moves, 1)
		first := i
		if len(moves.Index()) > 0 {
			first = int(moves.Index()[0])
		}
		for word := first / 64; word <= i/64; word++ {
			for row.left[word] != 0 {
				j := 64*word + bits.TrailingZeros64(row.left[word])
				row.left[word] &= row.left[word] - 1
				share := row.take(j) / f.pivot[j]
				f.lower.push(j, share)
				if onward := f.upper.Row(j); complete {
					row.add(onward, share)
				} else if len(onward.Index()) < longRow {
					row.addToExisting(onward, share)
				}
				if leak != nil {
					leak[i] += float64(share * leak[j])
				}
			}
		}
		leaving := 0.0
		for _, j := range row.right {
			move := row.take(int(j))
			f.upper.push(int(j), move)
			leaving += move
		}
		f.lower.endRow()
		f.upper.endRow()
		f.pivot[i] = 1 - row.take(i)
		if complete && leak != nil {
			f.pivot[i] = leak[i] + leaving
		}
		if !(f.pivot[i] > 0) {
			return nil, ErrSingular
		}
	}
	return f, nil
}

// A workRow is the row being eliminated, stored densely with the positions of its entries.
type workRow struct {
	value    []float64
	diagonal int32
	left     []uint64 // a bit for each entry before the diagonal
	right    []int32
}

func (r *workRow) add(v Vector, scale float64) {
	value, terms := r.value, v.value
	for k, j := range v.Index() {
		if value[j] == 0 {
			if j < r.diagonal {
				r.left[j/64] |= 1 << (j % 64)
			} else if j > r.diagonal {
				r.right = append(r.right, j)
			}
		}
		value[j] += float64(scale * terms[k])
	}
}

func (r *workRow) addToExisting(v Vector, scale float64) {
	for k, j := range v.Index() {
		if r.value[j] != 0 || j == r.diagonal {
			r.value[j] += scale * v.Value()[k]
		}
	}
}

func (r *workRow) take(j int) float64 {
	x := r.value[j]
	r.value[j] = 0
	return x
}

// solve sets x ← (I − K)⁻¹ x, or x ← (I − Kᵀ)⁻¹ x if transposed.
func (f *factors) solve(x []float64, transposed bool) {
	if transposed {
		for i := range x {
			x[i] /= f.pivot[i]
			f.upper.Row(i).AddTo(x, x[i])
		}
		for i := len(x) - 1; i >= 0; i-- {
			f.lower.Row(i).AddTo(x, x[i])
		}
		return
	}
	for i := range x {
		x[i] += f.lower.Row(i).Dot(x)
	}
	for i := len(x) - 1; i >= 0; i-- {
		x[i] = (x[i] + f.upper.Row(i).Dot(x)) / f.pivot[i]
	}
}

// manyColumns is the least number of columns that solveMany is faster for.
const manyColumns = 16

// solveMany is solve for the columns' elements at states. It works on a row of all columns at a time.
func (f *factors) solveMany(states []int, columns [][]float64) {
	width := len(columns)
	x := make([]float64, len(states)*width)
	row := func(i int) []float64 { return x[i*width:][:width] }
	substitute := func(i int, known Vector) {
		kernel.Ops.SumRows(&kernel.Op{Dst: row(i), A: x, B: known.Value(), Rows: known.Index(), C: row(i)})
	}
	for i, state := range states {
		for j, column := range columns {
			row(i)[j] = column[state]
		}
		substitute(i, f.lower.Row(i))
	}
	for i, state := range slices.Backward(states) {
		substitute(i, f.upper.Row(i))
		for j, column := range columns {
			row(i)[j] /= f.pivot[i]
			column[state] = row(i)[j]
		}
	}
}

// growing returns a matrix to be filled row by row with push and endRow.
func growing(rows, cols, entries int) Matrix {
	return Matrix{rows, cols, make([]int, 1, rows+1), make([]int32, 0, entries), make([]float64, 0, entries)}
}

func (m *Matrix) push(col int, value float64) {
	if value != 0 {
		m.index, m.value = append(m.index, int32(col)), append(m.value, value)
	}
}

func (m *Matrix) endRow() { m.start = append(m.start, len(m.value)) }
