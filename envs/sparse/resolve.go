package sparse

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

var (
	// ErrSingular means that the series I + K + K² + … has no sum that a float64 can hold.
	ErrSingular = errors.New("the linear system has no finite solution")
	// ErrTooHard means that iteration stalled on a system too large and tangled to eliminate.
	ErrTooHard = errors.New("the linear system mixes too slowly to iterate and is too large to eliminate")
)

// Resolve returns (I − k)⁻¹ b, for a non-negative k whose spectral radius is below 1.
func Resolve(k *Matrix, b *mat.Dense) (*mat.Dense, error) {
	rows, cols := b.Dims()
	columns := make([][]float64, cols)
	for j := range columns {
		columns[j] = mat.Col(nil, j, b)
	}
	if err := (Chain{Moves: k}).Sum(columns...); err != nil {
		return nil, err
	}
	x := mat.NewDense(rows, cols, nil)
	for j, column := range columns {
		x.SetCol(j, column)
	}
	return x, nil
}

// ResolveVec is Resolve for one column.
func ResolveVec(k *Matrix, b []float64) ([]float64, error) {
	x := slices.Clone(b)
	if err := (Chain{Moves: k}).Sum(x); err != nil {
		return nil, err
	}
	return x, nil
}

// A Chain is a Markov chain that may stop.
type Chain struct {
	Moves *Matrix // K: square and non-negative
	// Leak is the probability of stopping, 1 − K·1, from a source that did not subtract. It may be
	// nil; with it, elimination keeps its accuracy however long the chain runs.
	Leak []float64
}

// Sum replaces each column x by (I − K)⁻¹ x: the expected total of x until the chain stops.
func (c Chain) Sum(columns ...[]float64) error { return c.solve(columns, false) }

// solve takes the strongly connected components one at a time, each after those it depends on.
func (c Chain) solve(columns [][]float64, transposed bool) error {
	components, of := c.Moves.Components()
	if transposed {
		slices.Reverse(components)
	}
	local := make([]int, len(of))
	for _, states := range components {
		if !transposed {
			c.cross(states, of, func(i, j int, p float64) {
				for _, x := range columns {
					x[i] += float64(p * x[j])
				}
			})
		}
		if err := c.solveComponent(states, local, columns, transposed); err != nil {
			return err
		}
		if transposed {
			c.cross(states, of, func(i, j int, p float64) {
				for _, x := range columns {
					x[j] += float64(p * x[i])
				}
			})
		}
	}
	for _, x := range columns {
		if slices.ContainsFunc(x, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
			return ErrSingular
		}
	}
	return nil
}

// cross visits the moves that leave a component.
func (c Chain) cross(states, of []int, visit func(i, j int, p float64)) {
	for _, i := range states {
		row := c.Moves.Row(i)
		for k, j := range row.Index() {
			if of[j] != of[i] {
				visit(i, int(j), row.Value()[k])
			}
		}
	}
}

// within returns the chain on the given states, in their order, which stops on leaving them.
// local is scratch space with an element for each state of c, all zero between calls.
func (c Chain) within(states, local []int) Chain {
	count := 0
	for k, i := range states {
		local[i] = k + 1
		count += len(c.Moves.Row(i).Index())
	}
	leak := make([]float64, len(states))
	moves := ByRows(len(states), len(states), count, func(k int, entries []Entry) []Entry {
		row := c.Moves.Row(states[k])
		for e, j := range row.Index() {
			if local[j] > 0 {
				entries = append(entries, Entry{Col: local[j] - 1, Value: row.Value()[e]})
			} else {
				leak[k] += row.Value()[e]
			}
		}
		slices.SortFunc(entries, func(a, b Entry) int { return a.Col - b.Col }) // quicker than a stable sort
		return entries
	})
	for k, i := range states {
		local[i] = 0
		if c.Leak != nil {
			leak[k] += c.Leak[i]
		}
	}
	if c.Leak == nil {
		leak = nil
	}
	return Chain{moves, leak}
}

// solveComponent eliminates where the graph has small cuts, as chains and grids do. A graph
// without them usually mixes fast, and there iteration needs few steps.
func (c Chain) solveComponent(states, local []int, columns [][]float64, transposed bool) error {
	const (
		small        = 24  // any order of elimination will do
		iterations   = 600 // the cost of elimination, per entry and column, at which iteration wins
		longRow      = 100
		unaffordable = 2e11 // a minute or so
	)
	if len(states) == 1 {
		return c.solveState(states[0], columns)
	}
	block := c.within(states, local)
	n, entries := len(states), block.Moves.NonZeros()
	dense := entries > longRow*n && n > longRow*len(columns) // such a graph has no small cuts to look for
	if dense {
		columns = block.iterate(states, columns, transposed)
		if len(columns) == 0 {
			return nil
		}
	}
	if n > small {
		order, cost := dissect(block.Moves)
		if !dense && cost > iterations*float64(entries*len(columns)) {
			columns = block.iterate(states, columns, transposed)
			if len(columns) == 0 {
				return nil
			}
		}
		if cost > unaffordable && cost > iterations*float64(entries*len(columns)) {
			return ErrTooHard
		}
		for k, i := range order {
			order[k] = states[i]
		}
		states, block = order, c.within(order, local)
	}
	f, err := block.factor(true)
	if err != nil {
		return err
	}
	if len(columns) >= manyColumns && !transposed {
		f.solveMany(states, columns)
		return nil
	}
	update(states, columns, func(x []float64) bool {
		f.solve(x, transposed)
		return true
	})
	return nil
}

func (c Chain) solveState(i int, columns [][]float64) error {
	staying, leaving := 0.0, 0.0
	row := c.Moves.Row(i)
	for k, j := range row.Index() {
		if int(j) == i {
			staying = row.Value()[k]
		} else {
			leaving += row.Value()[k]
		}
	}
	pivot := 1 - staying
	if c.Leak != nil && staying > 0 {
		pivot = c.Leak[i] + leaving
	}
	if !(pivot > 0) {
		return ErrSingular
	}
	for _, x := range columns {
		x[i] /= pivot
	}
	return nil
}

// iterate solves for the columns' elements at states, and returns the columns it could not finish.
func (c Chain) iterate(states []int, columns [][]float64, transposed bool) [][]float64 {
	f, err := c.factor(false)
	if err != nil {
		return columns
	}
	k := c.Moves
	if transposed {
		k = k.Transpose()
	}
	return update(states, columns, func(x []float64) bool {
		// Without a leak nothing bounds the spectral radius, but a true sum of K's powers has x's sign.
		positive := slices.Min(x) >= 0
		return gmres(k, func(z []float64) { f.solve(z, transposed) }, x) &&
			(!positive || slices.Min(x) >= -1e-9*slices.Max(x))
	})
}

// update passes each column's elements at states through solve, until it fails.
// It returns the columns that are left.
func update(states []int, columns [][]float64, solve func([]float64) bool) [][]float64 {
	x := make([]float64, len(states))
	for done, column := range columns {
		for k, i := range states {
			x[k] = column[i]
		}
		if !solve(x) {
			return columns[done:]
		}
		for k, i := range states {
			column[i] = x[k]
		}
	}
	return nil
}
