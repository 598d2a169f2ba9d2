package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
)

// opFunction emits a kernel that takes an Op.
func (w width) opFunction(name string, body func(op gotypes.Component)) {
	w.function(name, "func(op *Op)", func() { body(build.Dereference(build.Param("op"))) })
}

func entry(array, k integer, further int) operand.Mem {
	return operand.Mem{Base: array, Index: k, Scale: 8, Disp: 8 * further}
}

// listedRow returns the address of the matrix row that rows[k+further] names.
func listedRow(matrix, stride, rows, k integer, further int) integer {
	row := build.GP64()
	build.MOVLQSX(operand.Mem{Base: rows, Index: k, Scale: 4, Disp: 4 * further}, row)
	build.IMULQ(stride, row)
	build.ADDQ(matrix, row)
	return row
}

// sumRows keeps a tile of the result in registers, twice over: for even rows and for odd ones.
func (w width) sumRows() {
	w.opFunction("sumRows", func(op gotypes.Component) {
		matrix, stride, factors := base(op.Field("A")), byteLength(op.Field("Dst")), base(op.Field("B"))
		rows, count := base(op.Field("Rows")), build.Load(op.Field("Rows").Len(), build.GP64())
		w.eachTile(stride, func(cells []cell) {
			k, start := zero(), base(op.Field("C"))
			var even []vector
			for _, c := range cells {
				even = append(even, c.load(start))
			}
			odd := w.zeros(len(cells))
			addRow := func(sums []vector, further int) {
				row, factor := listedRow(matrix, stride, rows, k, further), w.broadcast(entry(factors, k, further))
				for i, c := range cells {
					build.VFMADD231PD(c.source(row), factor, sums[i])
				}
			}
			advance(k, count, 2, func() {
				addRow(even, 0)
				addRow(odd, 1)
			})
			ifLeft(k, count, func(integer) { addRow(even, 0) })
			dst := base(op.Field("Dst"))
			for i, c := range cells {
				c.store(w.apply(build.VADDPD, even[i], odd[i]), dst)
			}
		})
	})
}

// dotRows takes as many rows at a time as there are lanes, so that their sums leave as one
// vector, and then the remaining rows singly.
func (w width) dotRows() {
	w.opFunction("dotRows", func(op gotypes.Component) {
		matrix, x, stride := base(op.Field("A")), base(op.Field("B")), byteLength(op.Field("B"))
		products := func(n int) []vector {
			sums := w.zeros(n)
			w.each(stride, 1, func(c cell) {
				factors, row := c.load(x), build.GP64()
				build.MOVQ(matrix, row)
				for _, sum := range sums {
					build.VFMADD231PD(c.source(row), factors, sum)
					build.ADDQ(stride, row)
				}
			})
			build.LEAQ(operand.Mem{Base: matrix, Index: stride, Scale: uint8(n)}, matrix)
			return sums
		}
		dst, start, bytes := base(op.Field("Dst")), base(op.Field("C")), byteLength(op.Field("Dst"))
		out := cell{width: w, offset: zero()}
		advance(out.offset, bytes, w.bytes(), func() {
			out.store(w.apply(build.VADDPD, w.totals(products(w.lanes)), out.in(start)), dst)
		})
		advance(out.offset, bytes, 8, func() {
			sum := w.reduce(build.VADDPD, products(1)...)
			build.VADDSD(out.in(start), sum, sum)
			build.VMOVSD(sum, out.in(dst))
		})
	})
}

// addOuter keeps a tile of a few rows in registers, as many as there is room for, and walks the chain once for them.
func (w width) addOuter() {
	w.function("addOuter", "func(op *Op) float64", func() {
		squares, top, pointer := w.zeros(tile), newLabel(), build.Load(build.Param("op"), build.GP64())
		op := build.Param("op").Dereference(pointer)
		place(top)
		stride, count := byteLength(op.Field("A")), build.Load(op.Field("Rows").Len(), build.GP64())
		w.eachTile(stride, func(cells []cell) {
			k := zero()
			row := func(r int) integer { return listedRow(base(op.Field("Dst")), stride, base(op.Field("Rows")), k, r) }
			addRows := func(rows int) {
				sums := make([]squad, rows)
				for r := range sums {
					at := row(r)
					sums[r] = make(squad, len(cells)).together(func(i int) vector { return cells[i].load(at) })
				}
				eachTerm(op, pointer, func(term gotypes.Component) {
					a, b := base(term.Field("A")), base(term.Field("B"))
					x := make(squad, len(cells)).together(func(i int) vector { return cells[i].load(a) })
					for r := range sums {
						factor := w.broadcast(entry(b, k, r))
						for i := range cells {
							build.VFMADD231PD(x[i], factor, sums[r][i])
						}
					}
				})
				for r := range sums {
					at := row(r)
					for i, c := range cells {
						c.store(sums[r][i], at)
						build.VFMADD231PD(sums[r][i], sums[r][i], squares[i])
					}
				}
			}
			if w.wide() {
				advance(k, count, 4, func() { addRows(4) })
			}
			advance(k, count, 1, func() { addRows(1) })
		})
		build.Load(op.Field("Then"), pointer)
		build.TESTQ(pointer, pointer)
		build.JNZ(top)
		give(w.reduce(build.VADDPD, squares...), build.ReturnIndex(0))
	})
}

// eachTerm emits: for term := op; term != nil; term = term.Next { body }.
func eachTerm(op gotypes.Component, first integer, body func(term gotypes.Component)) {
	top, pointer := newLabel(), build.GP64()
	build.MOVQ(first, pointer)
	term := op.Field("Next").Dereference(pointer)
	place(top)
	body(term)
	build.Load(term.Field("Next"), pointer)
	build.TESTQ(pointer, pointer)
	build.JNZ(top)
}
