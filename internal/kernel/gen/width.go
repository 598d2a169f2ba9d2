package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	vector  = reg.VecVirtual
	integer = reg.Register
	binary  = func(...operand.Op) // an instruction such as VADDPD
)

// A width is an instruction set. Its methods in this file are all that differs between them.
type width struct {
	name  string
	lanes int
}

func (w width) wide() bool { return w.lanes == 8 }

func (w width) bytes() int { return 8 * w.lanes }

// function emits a kernel around body.
func (w width) function(name, signature string, body func()) {
	build.TEXT(name+w.name, attr.NOSPLIT, signature)
	build.Pragma("noescape")
	body()
	build.VZEROUPPER()
	build.RET()
}

func (w width) vector() vector {
	if w.wide() {
		return build.ZMM()
	}
	return build.YMM()
}

// apply returns a ∘ b in a new register.
func (w width) apply(instruction binary, a, b operand.Op) vector {
	result := w.vector()
	instruction(b, a, result)
	return result
}

func (w width) copyOf(x operand.Op) vector {
	result := w.vector()
	build.VMOVUPD(x, result)
	return result
}

func (w width) put(x vector, to operand.Mem) { build.VMOVUPD(x, to) }

// jumpIfNegative jumps if any lane of x has its sign bit set.
func (w width) jumpIfNegative(x vector, to operand.LabelRef) {
	w.testSigns(x)
	build.JNZ(to)
}

// testSigns sets the zero flag if no lane of x has.
func (w width) testSigns(x vector) {
	if w.wide() {
		signs := build.K()
		build.VPMOVQ2M(x, signs)
		build.KORTESTB(signs, signs)
	} else {
		build.VTESTPD(x, x)
	}
}

func (w width) magnitudeMask() vector { return w.copyOf(bits(math.MaxInt64)) }

// largerMagnitude sets dst to the larger of |a| and |b|. It may be a, but not b.
func (w width) largerMagnitude(a, b, dst vector) {
	if w.wide() {
		const largerWithoutSign = operand.U8(0b1011)
		build.VRANGEPD(largerWithoutSign, a, b, dst)
		return
	}
	build.VANDPD(bits(math.MaxInt64), a, dst)
	build.VMAXPD(w.abs(b), dst, dst)
}

// transposed returns the four columns of a matrix that has a row of four numbers for each lane.
func (w width) transposed(row func(lane int) operand.Mem) [4]vector {
	var rows [4]vector
	for i := range rows {
		rows[i] = w.vector()
		if w.wide() { // rows 0|2, 1|3, 4|6 and 5|7
			first := i/2*4 + i%2
			build.VBROADCASTF64X4(row(first), rows[i])
			build.VINSERTF64X4(operand.U8(1), row(first+2), rows[i], rows[i])
		} else {
			build.VMOVUPD(row(i), rows[i])
		}
	}
	var columns [4]vector
	for i, unpack := range []binary{build.VUNPCKLPD, build.VUNPCKHPD} {
		columns[i], columns[i+2] = w.pairsOfLanes(w.apply(unpack, rows[0], rows[1]), w.apply(unpack, rows[2], rows[3]))
	}
	return columns
}

// pairsOfLanes returns the even and the odd pairs of lanes of a, followed by those of b.
func (w width) pairsOfLanes(a, b vector) (even, odd vector) {
	even, odd = w.vector(), w.vector()
	if w.wide() {
		build.VSHUFF64X2(operand.U8(0x88), b, a, even)
		build.VSHUFF64X2(operand.U8(0xdd), b, a, odd)
	} else {
		build.VPERM2F128(operand.U8(0x20), b, a, even)
		build.VPERM2F128(operand.U8(0x31), b, a, odd)
	}
	return even, odd
}

func (w width) zeros(n int) []vector {
	all := make([]vector, n)
	for i := range all {
		all[i] = w.vector()
		build.VXORPD(all[i], all[i], all[i])
	}
	return all
}

func (w width) broadcast(x operand.Op) vector {
	result := w.vector()
	build.VBROADCASTSD(x, result)
	return result
}

var constants = map[uint64]operand.Mem{}

// bits returns memory that holds the pattern in every lane.
func bits(pattern uint64) operand.Mem {
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = build.GLOBL(fmt.Sprintf("x%016x", pattern), attr.RODATA|attr.NOPTR)
		for lane := range 8 {
			build.DATA(8*lane, operand.U64(pattern))
		}
	}
	return constants[pattern]
}

func constant(x float64) operand.Mem { return bits(math.Float64bits(x)) }

func (w width) abs(x vector) vector { return w.apply(build.VANDPD, x, bits(math.MaxInt64)) }

// atLeastZero returns 1 where x ≥ 0, and 0 elsewhere.
func (w width) atLeastZero(x vector) vector {
	const greaterOrEqual = operand.U8(0x1d)
	return w.indicator(greaterOrEqual, x, constant(0))
}

// indicator returns 1 where a compares so with b, and 0 elsewhere.
func (w width) indicator(comparison operand.U8, a vector, b operand.Op) vector {
	result := w.vector()
	if w.wide() {
		holds := build.K()
		build.VCMPPD(comparison, b, a, holds)
		build.VMOVUPD_Z(constant(1), holds, result)
		return result
	}
	build.VCMPPD(comparison, b, a, result)
	return w.apply(build.VANDPD, result, constant(1))
}

var window operand.Mem // eight lanes on, then eight off

// firstLanes returns a mask of as many lanes as the given bytes fill.
func (w width) firstLanes(bytes integer) reg.Register {
	if window.Base == nil {
		window = build.GLOBL("window", attr.RODATA|attr.NOPTR)
		for lane := range 16 {
			build.DATA(8*lane, operand.I64(lane/8-1))
		}
	}
	from := build.GP64()
	build.LEAQ(window.Offset(64), from)
	build.SUBQ(bytes, from)
	mask := w.copyOf(operand.Mem{Base: from})
	if !w.wide() {
		return mask
	}
	k := build.K()
	build.VPMOVQ2M(mask, k)
	return k
}

// A cell is one vector's worth of every array in a loop.
type cell struct {
	width
	offset integer      // in bytes
	index  int          // further whole vectors
	mask   reg.Register // nil unless the arrays end inside the cell
}

func (c cell) in(array integer) operand.Mem {
	return operand.Mem{Base: array, Index: c.offset, Scale: 1, Disp: c.index * c.bytes()}
}

// load reads the cell of an array. Lanes past the end are zero.
func (c cell) load(array integer) vector {
	if c.mask == nil {
		return c.copyOf(c.in(array))
	}
	x := c.vector()
	if c.wide() {
		build.VMOVUPD_Z(c.in(array), c.mask, x)
	} else {
		build.VMASKMOVPD(c.in(array), c.mask, x)
	}
	return x
}

// source is load for a last operand, which may stay in memory.
func (c cell) source(array integer) operand.Op {
	if c.mask == nil {
		return c.in(array)
	}
	return c.load(array)
}

func (c cell) store(x vector, array integer) {
	switch {
	case c.mask == nil:
		build.VMOVUPD(x, c.in(array))
	case c.wide():
		build.VMOVUPD(x, c.mask, c.in(array))
	default:
		build.VMASKMOVPD(x, c.mask, c.in(array))
	}
}

// reduce combines every lane of the vectors into the low lane of the result.
func (w width) reduce(combine binary, all ...vector) reg.Register {
	for len(all) > 1 {
		all = append(all[2:len(all):len(all)], w.apply(combine, all[0], all[1]))
	}
	x, upper := all[0], build.YMM()
	if w.wide() {
		build.VEXTRACTF64X4(operand.U8(1), x, upper)
		combine(upper, x.AsY(), x.AsY())
	}
	build.VEXTRACTF128(operand.U8(1), x.AsY(), upper.AsX())
	combine(upper.AsX(), x.AsX(), x.AsX())
	build.VUNPCKHPD(x.AsX(), x.AsX(), upper.AsX())
	combine(upper.AsX(), x.AsX(), x.AsX())
	return x.AsX()
}

// totals returns the vector whose lane i is the sum of the lanes of all[i]. Each round halves the
// number of vectors by adding the even parts of a pair to the odd parts: first lanes, then pairs of lanes.
func (w width) totals(all []vector) vector {
	for round := 0; len(all) > 1; round++ {
		var halved []vector
		for i := 0; i < len(all); i += 2 {
			var even, odd vector
			if round == 0 {
				even, odd = w.apply(build.VUNPCKLPD, all[i], all[i+1]), w.apply(build.VUNPCKHPD, all[i], all[i+1])
			} else {
				even, odd = w.pairsOfLanes(all[i], all[i+1])
			}
			halved = append(halved, w.apply(build.VADDPD, even, odd))
		}
		all = halved
	}
	return all[0]
}
