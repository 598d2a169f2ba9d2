package main

import (
	"unsafe"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"example.com/triadlab.git/internal/kernel"
)

// shortcut emits Shortcut or ShortcutEach, in a form for each number of terms. Each reads the
// weights of x once, and keeps them in registers until it writes them.
func (m *machine) shortcut(apart bool) {
	taken, done := newLabel(), newLabel()
	build.CMPB(m.safe, operand.U8(0))
	build.JEQ(done)
	for terms := 1; terms <= kernel.ShortcutTerms; terms++ {
		longer := newLabel()
		if terms < kernel.ShortcutTerms {
			build.CMPQ(m.field("Terms"), operand.U8(terms))
			build.JNE(longer)
		}
		if apart {
			m.store(m.a, m.fixedRow(kernel.ScratchRow))
			general := newLabel()
			build.CMPQ(m.field("Uniform"), operand.U8(0))
			build.JEQ(general)
			m.stepEach(terms, true)
			build.JMP(taken)
			place(general)
			m.stepEach(terms, false)
		} else {
			m.stepTogether(terms)
		}
		if terms < kernel.ShortcutTerms {
			build.JMP(taken)
			place(longer)
		}
	}
	place(taken)
	if apart {
		m.load(m.fixedRow(kernel.ScratchRow))
	}
	m.grow()
	m.skip()
	place(done)
}

// skip passes over E instructions.
func (m *machine) skip() {
	skipped := m.operand(operandE)
	build.IMUL3Q(operand.U8(unsafe.Sizeof(kernel.Instruction{})), skipped, skipped)
	build.ADDQ(skipped, m.instruction)
}

func (m *machine) stepTogether(terms int) {
	weights, record := m.pointer(operandA), operand.Mem{Base: m.record}
	// features returns the rows of a point's weights, and where its values start.
	features := func(position operand.Mem) (rows []operand.Mem, values operand.Mem) {
		at, index := load32(position), m.table("Index")
		for k := range terms {
			rows = append(rows, entry(weights, load32(operand.Mem{Base: index, Index: at, Scale: 4, Disp: 4 * k}), 0))
		}
		none := zero()
		build.CMPQ(m.field("Uniform"), operand.U8(0))
		build.CMOVQNE(none, at)
		return rows, operand.Mem{Base: m.values(at)}
	}
	rows, values := features(record.Offset(4))
	targets := squad(m.zeros(len(m.a)))
	for k, row := range rows {
		x := m.broadcast(values.Offset(8 * k))
		for i, sum := range targets {
			build.VFMADD231PD(m.part(row, i), x, sum)
		}
	}
	reward, discount := m.broadcast(record.Offset(8)), m.broadcast(record.Offset(16))
	for _, target := range targets {
		build.VMULPD(discount, target, target)
		build.VADDPD(reward, target, target)
	}

	rows, values = features(record)
	x := make([]vector, terms)
	value := func(k int) vector {
		if x[k] == nil || !m.wide() { // AVX2 has no registers to keep it in
			x[k] = m.broadcast(values.Offset(8 * k))
		}
		return x[k]
	}
	for i, a := range m.a {
		now, held := m.zeros(1)[0], make([]vector, terms)
		for k, row := range rows {
			held[k] = m.copyOf(m.part(row, i))
			build.VFMADD231PD(held[k], value(k), now)
		}
		build.VMULPD(m.apply(build.VSUBPD, targets[i], now), a, a)
		for k, row := range rows {
			build.VFMADD231PD(value(k), a, held[k])
			m.put(held[k], m.part(row, i))
		}
	}
}

// stepEach takes each lane's factor from the scratch row, and leaves its product with δ there.
func (m *machine) stepEach(terms int, uniform bool) {
	weights, record, index, same := m.pointer(operandA), operand.Mem{Base: m.pointer(operandB)}, m.table("Index"), build.XMM()
	factor, left := operand.Mem{Base: build.GP64()}, build.AllocLocal(8)
	build.LEAQ(m.fixedRow(kernel.ScratchRow), factor.Base)
	build.MOVQ(load64(m.field("Lanes")), left)
	build.VMOVSD(m.field("Uniform"), same)
	scalar := func(from operand.Mem) vector {
		x := build.XMM()
		build.VMOVSD(from, x)
		return x
	}
	// dot returns a point's value, and the place, weight and feature of each term.
	dot := func(position operand.Mem) (sum vector, places []operand.Mem, held, x []vector) {
		at := load32(position)
		sum, x = build.XMM(), make([]vector, terms)
		build.VXORPD(sum, sum, sum)
		for k := range x {
			x[k] = same
			if !uniform {
				x[k] = scalar(entry(m.table("Value"), at, k))
			}
		}
		for k := range x {
			row := at
			if k < terms-1 {
				row = build.GP64()
			}
			build.MOVLQZX(operand.Mem{Base: index, Index: at, Scale: 4, Disp: 4 * k}, row)
			places, held = append(places, entry(weights, row, 0)), append(held, scalar(entry(weights, row, 0)))
			build.VFMADD231SD(held[k], x[k], sum)
		}
		return sum, places, held, x
	}
	top := newLabel()
	place(top)
	scale, _, _, _ := dot(record.Offset(4))
	build.VMULSD(record.Offset(2*m.rowBytes()), scale, scale)
	build.VADDSD(record.Offset(m.rowBytes()), scale, scale)
	now, places, held, x := dot(record)
	build.VSUBSD(now, scale, scale)
	build.VMULSD(factor, scale, scale)
	build.VMOVSD(scale, factor)
	for k, at := range places {
		build.VFMADD231SD(x[k], scale, held[k])
		build.VMOVSD(held[k], at)
	}
	for _, p := range []integer{weights, record.Base, factor.Base} {
		build.ADDQ(operand.U8(8), p)
	}
	build.DECQ(left)
	build.JNZ(top)
}
