package program

import "example.com/triadlab.git/internal/kernel"

// Gorgonia broadcasts a number by writing it out as an array. The rewrites here keep it a number,
// and turn sums into dot products, which makes means and normalisations several times cheaper.

// scalarOf returns the number that fills an array of several entries, or nil if there is none.
func scalarOf(e *expr) *expr {
	switch {
	case e.kind == repeated:
		return e.operands[0]
	case e.size > 1 && e.kind == constant && e.isAll(e.data[0]):
		return filled(e.data[0], 1)
	}
	return nil
}

// factors splits e into a number and an array, if it is their product. If not, the number is 1.
func factors(e *expr) (number, array *expr) {
	if e.kind == sumOfRows && e.operands[1].size == 1 && e.operands[2].isAll(0) {
		return e.operands[1], e.operands[0]
	}
	if number := scalarOf(e); number != nil {
		return number, filled(1, e.size)
	}
	return filled(1, 1), e
}

// scale returns a number times an array. That is a sum of one row, into which add can fuse a term.
func scale(number, x *expr) *expr {
	inner, array := factors(x)
	number = multiply(number, inner)
	switch {
	case number.isAll(1):
		return array
	case array.isAll(1):
		return spread(number, x.size)
	}
	return apply(sumOfRows, x.size, kernel.Ops.SumRows, array, number, filled(0, x.size))
}

// total returns the sum of x's entries.
func total(x *expr) *expr {
	number, array := factors(x)
	a, b := array, filled(1, x.size)
	if array.kind == entrywiseProduct || array.kind == square {
		a, b = array.operands[0], array.operands[1]
	}
	return multiply(number, matrix{a, 1, a.size, false}.times(b))
}

// coefficient splits a single number into a constant and the rest, which is 1 if there is none.
func coefficient(e *expr) (float64, *expr) {
	switch {
	case e.kind == constant:
		return e.data[0], filled(1, 1)
	case e.kind == entrywiseProduct && e.operands[0].kind == constant:
		return e.operands[0].data[0], e.operands[1]
	}
	return 1, e
}

// withCoefficient returns c times a single number. A weighted sum takes c into its weights.
func withCoefficient(c float64, e *expr) *expr {
	switch {
	case c == 1:
		return e
	case e.kind == dotOfRows && e.operands[1].kind == constant && e.operands[2].isAll(0):
		return apply(dotOfRows, 1, e.run, e.operands[0], scale(filled(c, 1), e.operands[1]), e.operands[2])
	}
	return apply(entrywiseProduct, 1, multiplyOne, filled(c, 1), e)
}

// multiplyNumbers and divideNumbers gather the constants in a chain of single numbers into one.
func multiplyNumbers(a, b *expr) *expr {
	c, x := coefficient(a)
	d, y := coefficient(b)
	switch {
	case x.isAll(1):
		x = y
	case !y.isAll(1):
		x = apply(entrywiseProduct, 1, multiplyOne, x, y)
	}
	return withCoefficient(c*d, x)
}

func divideNumbers(a, b *expr) *expr {
	c, x := coefficient(a)
	d, y := coefficient(b)
	if !y.isAll(1) {
		x = apply(other, 1, divideOne, x, y)
	}
	return withCoefficient(c/d, x)
}

// The arithmetic of single numbers, for which a vector kernel costs more than it saves.
func addOne(op *kernel.Op)      { op.Dst[0] = op.A[0] + op.B[0] }
func subtractOne(op *kernel.Op) { op.Dst[0] = op.A[0] - op.B[0] }
func multiplyOne(op *kernel.Op) { op.Dst[0] = op.A[0] * op.B[0] }
func divideOne(op *kernel.Op)   { op.Dst[0] = op.A[0] / op.B[0] }

// arithmetic returns the entry-by-entry result of one or many, whichever suits the size.
func arithmetic(k kind, one, many func(*kernel.Op), a, b *expr) *expr {
	if a.size == 1 {
		return apply(k, 1, one, a, b)
	}
	return apply(k, a.size, many, a, b)
}
