package program

import (
	"slices"

	"example.com/triadlab.git/internal/kernel"
)

// An expr is a flat array of numbers and the way to get it. Its constructors fold constants and
// fuse neighbouring operations. They know algebra, but no calculus.
type expr struct {
	kind     kind
	size     int
	run      func(*kernel.Op)
	operands [3]*expr  // the Op's A, B and C
	data     []float64 // of a constant
	offset   int       // of a block of weights, in the weight vector
}

// A kind tells apart the leaves, and the operations that some rewrite looks for.
type kind int

const (
	other kind = iota
	constant
	weights
	input
	scales

	sum
	difference
	entrywiseProduct
	square
	repeated // one number in every entry
	atLeast
	sumOfRows
	dotOfRows
	outerProduct
)

func constantOf(data []float64) *expr { return &expr{kind: constant, size: len(data), data: data} }

func filled(x float64, size int) *expr { return constantOf(slices.Repeat([]float64{x}, size)) }

// isAll reports whether e is a constant with x in every entry.
func (e *expr) isAll(x float64) bool {
	return e.kind == constant && !slices.ContainsFunc(e.data, func(y float64) bool { return y != x })
}

// apply returns the result of a kernel, which it computes now if the operands are constant.
func apply(k kind, size int, run func(*kernel.Op), operands ...*expr) *expr {
	e := &expr{kind: k, size: size, run: run}
	copy(e.operands[:], operands)
	if slices.ContainsFunc(operands, func(o *expr) bool { return o.kind != constant }) {
		return e
	}
	op := e.op(func(o *expr) []float64 { return o.data })
	op.Dst, op.Rows = make([]float64, size), kernel.UpTo(len(op.B))
	run(&op)
	return constantOf(op.Dst)
}

// op returns e's operands, given where each is stored.
func (e *expr) op(locate func(*expr) []float64) kernel.Op {
	var at [3][]float64
	for i, operand := range e.operands {
		if operand != nil {
			at[i] = locate(operand)
		}
	}
	return kernel.Op{A: at[0], B: at[1], C: at[2]}
}

func add(a, b *expr) *expr {
	for _, pair := range [][2]*expr{{a, b}, {b, a}} {
		x, y := pair[0], pair[1]
		if y.isAll(0) {
			return x
		}
		if (x.kind == sumOfRows || x.kind == dotOfRows) && x.operands[2].isAll(0) {
			return apply(x.kind, x.size, x.run, x.operands[0], x.operands[1], y)
		}
	}
	for _, pair := range [][2]*expr{{a, b}, {b, a}} {
		if x, y := pair[0], pair[1]; y.kind == repeated {
			return apply(sumOfRows, x.size, kernel.Ops.SumRows, filled(1, x.size), y.operands[0], x)
		}
	}
	return arithmetic(sum, addOne, kernel.Ops.Add, a, b)
}

func multiply(a, b *expr) *expr {
	if a == b {
		return arithmetic(square, multiplyOne, kernel.Ops.Mul, a, a)
	}
	for _, pair := range [][2]*expr{{a, b}, {b, a}} {
		x, y := pair[0], pair[1]
		switch left, right := y.operands[0], y.operands[1]; {
		case y.isAll(1):
			return x
		case scalarOf(y) != nil:
			return scale(scalarOf(y), x)
		case y.kind == atLeast && right.isAll(0):
			return apply(other, x.size, kernel.Ops.Gate, x, left)
		case y.kind == difference && left.isAll(1) && right.kind == square:
			return apply(other, x.size, kernel.Ops.CoSquare, x, right.operands[0])
		}
	}
	if a.size == 1 {
		return multiplyNumbers(a, b)
	}
	return apply(entrywiseProduct, a.size, kernel.Ops.Mul, a, b)
}

// gather returns the array whose entry i is x[from[i]], or 0 where from[i] is negative.
func gather(x *expr, from []int32) *expr {
	switch {
	case len(from) == x.size && slices.Equal(from, kernel.UpTo(x.size)):
		return x
	case slices.Max(from) < 0:
		return filled(0, len(from))
	}
	k := other
	if x.size == 1 && slices.Min(from) == 0 {
		k = repeated
	}
	return apply(k, len(from), func(op *kernel.Op) {
		for i, j := range from {
			op.Dst[i] = 0
			if j >= 0 {
				op.Dst[i] = op.A[j]
			}
		}
	}, x)
}

// A matrix is an expr read as rows × cols. If transposed, it is stored column by column.
type matrix struct {
	*expr
	rows, cols int
	transposed bool
}

func (m matrix) transpose() matrix { return matrix{m.expr, m.cols, m.rows, !m.transposed} }

// byRows returns m stored row by row.
func (m matrix) byRows() *expr {
	if !m.transposed {
		return m.expr
	}
	from := make([]int32, m.size)
	for i := range from {
		from[i] = int32(i%m.cols*m.rows + i/m.cols)
	}
	return gather(m.expr, from)
}

// times returns m x for a vector x.
func (m matrix) times(x *expr) *expr {
	if m.transposed {
		return apply(sumOfRows, m.rows, kernel.Ops.SumRows, m.expr, x, filled(0, m.rows))
	}
	return apply(dotOfRows, m.rows, kernel.Ops.DotRows, m.expr, x, filled(0, m.rows))
}

// product returns a b. Dot, outer and matrix-vector products are its cases with a side of 1.
func product(a, b matrix) *expr {
	switch {
	case b.cols == 1 && a.cols > 1:
		return a.times(b.expr)
	case a.rows == 1 && a.cols > 1:
		return b.transpose().times(a.expr)
	}
	k := other
	if a.cols == 1 {
		k = outerProduct
	}
	inner, cols := a.cols, b.cols
	return apply(k, a.rows*cols, func(op *kernel.Op) {
		clear(op.Dst)
		if len(op.B) == 1 { // one long row in place of many short ones
			kernel.Axpy(op.B[0], op.A, op.Dst)
			return
		}
		for i, factor := range op.A {
			kernel.Axpy(factor, op.B[i%inner*cols:][:cols], op.Dst[i/inner*cols:])
		}
	}, a.byRows(), b.byRows())
}
