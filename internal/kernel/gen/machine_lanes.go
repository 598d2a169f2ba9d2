package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"example.com/triadlab.git/internal/kernel"
)

// The instructions in which each lane visits rows of its own. They use plain loads, which are
// several times as fast as the processor's own gather and scatter.

// halves returns the address of lane 0's half E of the row B. Those of further lanes follow every 8 bytes.
func (m *machine) halves() integer {
	p := m.pointer(operandB)
	build.LEAQ(operand.Mem{Base: p, Index: m.operand(operandE), Scale: 4}, p)
	return p
}

// gather transposes four numbers of each lane at a time.
func (m *machine) gather(records bool) {
	var positions, source, count integer
	if records {
		positions, source, count = m.event, m.table("Records"), load64(m.field("RecordSize"))
	} else {
		positions, source, count = m.halves(), m.table("Table"), m.operand(operandD)
	}
	dst := m.pointer(operandA)
	loop(count, 4, func() {
		for i := range m.a {
			columns := m.transposed(func(lane int) operand.Mem {
				at := load32(operand.Mem{Base: positions, Disp: 8 * (i*m.lanes + lane)})
				if records {
					build.IMULQ(m.field("RecordSize"), at)
				}
				return entry(source, at, 0)
			})
			for k, column := range columns {
				m.put(column, m.part(operand.Mem{Base: dst, Disp: k * m.rowBytes()}, i))
			}
		}
		build.ADDQ(operand.U8(32), source)
		build.ADDQ(operand.U32(4*m.rowBytes()), dst)
	})
}

// laneGroup is how many lanes DotEach and AddEach take at a time, and unrolledTerms the most terms
// for which they have a form without a loop.
const laneGroup, unrolledTerms = 4, 4

// byLane emits DotEach or AddEach, in a form for each small number of terms of a uniform value, and a general one.
func (m *machine) byLane(add bool) {
	weights, positions, index, numbers := m.pointer(operandA), m.halves(), m.table("Index"), build.GP64()
	further := zero()
	if add {
		m.grow()
		m.store(m.a, m.fixedRow(kernel.ScratchRow))
		build.LEAQ(m.fixedRow(kernel.ScratchRow), numbers)
	} else {
		build.LEAQ(m.row(operandC), numbers)
		further = m.operand(operandD)
		build.LEAQ(operand.Mem{Base: index, Index: further, Scale: 4}, index)
	}
	// eachLane calls body for a group of lanes, with each one's position and number: its sum, or its factor.
	count := build.AllocLocal(8)
	build.MOVQ(load64(m.field("Lanes")), count)
	eachGroup := func(body func(numbers []vector)) {
		top, held := newLabel(), make([]vector, laneGroup)
		place(top)
		for lane := range held {
			held[lane] = build.XMM()
			if add {
				build.VMOVSD(operand.Mem{Base: numbers, Disp: 8 * lane}, held[lane])
			} else {
				build.VXORPD(held[lane], held[lane], held[lane])
			}
		}
		body(held)
		for lane := range held {
			if !add {
				build.VMOVSD(held[lane], operand.Mem{Base: numbers, Disp: 8 * lane})
			}
		}
		for _, p := range []integer{weights, positions, numbers} {
			build.ADDQ(operand.U8(8*laneGroup), p)
		}
		build.SUBQ(operand.U8(laneGroup), count)
		build.JGT(top)
	}
	term := func(lane int, row operand.Mem, value, number vector) {
		weight := entry(weights, load32(row), lane)
		if !add {
			build.VFMADD231SD(weight, value, number)
			return
		}
		x := build.XMM()
		build.VMOVSD(weight, x)
		build.VFMADD231SD(value, number, x)
		build.VMOVSD(x, weight)
	}
	position := func(lane int) integer { return load32(operand.Mem{Base: positions, Disp: 8 * lane}) }

	general, done, uniform := newLabel(), newLabel(), build.XMM()
	build.CMPQ(m.field("Uniform"), operand.U8(0))
	build.JEQ(general)
	build.VMOVSD(m.field("Uniform"), uniform)
	for terms := 1; terms <= unrolledTerms; terms++ {
		longer := newLabel()
		build.CMPQ(m.field("Terms"), operand.U8(terms))
		build.JNE(longer)
		eachGroup(func(held []vector) {
			for lane := range held {
				at := position(lane)
				for k := range terms {
					term(lane, operand.Mem{Base: index, Index: at, Scale: 4, Disp: 4 * k}, uniform, held[lane])
				}
			}
		})
		build.JMP(done)
		place(longer)
	}

	// Here the lanes take turns at each term, and the tables move on instead of the positions.
	place(general)
	values, first := m.table("Value"), build.AllocLocal(16)
	build.LEAQ(entry(values, further, 0), values)
	build.MOVQ(index, first)
	build.MOVQ(values, first.Offset(8))
	left := build.AllocLocal(8)
	eachGroup(func(held []vector) {
		top := newLabel()
		build.MOVQ(first, index)
		build.MOVQ(first.Offset(8), values)
		build.MOVQ(load64(m.field("Terms")), left)
		place(top)
		for lane := range held {
			at, value := position(lane), build.XMM()
			build.VMOVSD(entry(values, at, 0), value)
			term(lane, operand.Mem{Base: index, Index: at, Scale: 4}, value, held[lane])
		}
		build.ADDQ(operand.U8(4), index)
		build.ADDQ(operand.U8(8), values)
		build.DECQ(left)
		build.JNZ(top)
	})
	place(done)
}
