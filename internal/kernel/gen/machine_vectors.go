package main

import (
	"unsafe"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"example.com/triadlab.git/internal/kernel"
)

// The instructions in which all lanes visit the same rows of a vector.

func (m *machine) vectorOperation(op kernel.Opcode) {
	a, b := operand.Mem{Base: m.pointer(operandA)}, operand.Mem{Base: m.pointer(operandB)}
	if op == kernel.DotVectors {
		m.clear(m.a)
	}
	rows, none := m.operand(operandE), newLabel()
	build.TESTQ(rows, rows)
	build.JZ(none)
	loop(rows, 1, func() {
		for i, scale := range m.a {
			x := m.copyOf(m.part(a, i))
			switch op {
			case kernel.DotVectors:
				build.VFMADD231PD(m.part(b, i), x, scale)
				continue
			case kernel.AddVector:
				build.VFMADD231PD(m.part(b, i), scale, x)
			case kernel.ScaleVector:
				build.VMULPD(scale, x, x)
			default:
				build.VXORPD(x, x, x)
			}
			m.put(x, m.part(a, i))
		}
		build.ADDQ(operand.U32(m.rowBytes()), a.Base)
		build.ADDQ(operand.U32(m.rowBytes()), b.Base)
	})
	place(none)
	switch op {
	case kernel.AddVector:
		m.grow()
	case kernel.ScaleVector:
		bound := m.row(operandC)
		m.store(m.a.together(func(i int) vector { return m.apply(build.VMULPD, m.abs(m.a[i]), m.part(bound, i)) }), bound)
	}
}

func (m *machine) clear(x squad) {
	for _, v := range x {
		build.VXORPD(v, v, v)
	}
}

// grow emits C ← C + |a| D.
func (m *machine) grow() {
	bound, largest, mask := m.row(operandC), m.row(operandD), m.magnitudeMask()
	for i, a := range m.a {
		sum := m.copyOf(m.part(bound, i))
		build.VFMADD231PD(m.part(largest, i), m.apply(build.VANDPD, a, mask), sum)
		m.put(sum, m.part(bound, i))
	}
}

// position returns half E of the positions at an address.
func (m *machine) position(positions integer) integer {
	return load32(operand.Mem{Base: positions, Index: m.operand(operandE), Scale: 4})
}

// eachFeature calls body with the row and the value of each feature, of several points in step.
// It leaves each position at the next point's.
func (m *machine) eachFeature(weights integer, positions []integer, body func(point int, row operand.Mem, value vector)) {
	index, values := m.table("Index"), m.table("Value")
	loop(load64(m.field("Terms")), 1, func() {
		for point, at := range positions {
			body(point, entry(weights, load32(operand.Mem{Base: index, Index: at, Scale: 4}), 0), m.broadcast(entry(values, at, 0)))
			build.INCQ(at)
		}
	})
}

func (m *machine) dot(sums []squad, weights integer, positions ...integer) {
	for _, sum := range sums {
		m.clear(sum)
	}
	m.eachFeature(weights, positions, func(point int, row operand.Mem, value vector) {
		for i, sum := range sums[point] {
			build.VFMADD231PD(m.part(row, i), value, sum)
		}
	})
}

func (m *machine) addFeatures() {
	m.eachFeature(m.pointer(operandA), []integer{m.position(m.record)}, func(_ int, row operand.Mem, value vector) {
		for i, scale := range m.a {
			x := m.copyOf(m.part(row, i))
			build.VFMADD231PD(value, scale, x)
			m.put(x, m.part(row, i))
		}
	})
	m.grow()
}

func (m *machine) newSquad() squad { return m.a.together(func(int) vector { return m.vector() }) }

func (m *machine) tdError() {
	record, now, next := operand.Mem{Base: m.record}, m.newSquad(), m.newSquad()
	m.dot([]squad{now, next}, m.pointer(operandA), load32(record), load32(record.Offset(4)))
	for i, a := range m.a {
		m.largerMagnitude(now[i], next[i], a)
	}
	m.jumpIfPastLimit(m.a, m.guarded)
	reward, discount := m.broadcast(record.Offset(8)), m.broadcast(record.Offset(16))
	for i, a := range m.a {
		build.VMULPD(discount, next[i], a)
		build.VADDPD(reward, a, a)
		build.VSUBPD(now[i], a, a)
	}
}

func (m *machine) squaredError() {
	var t kernel.Target
	weights, at, target, largest := m.pointer(operandA), zero(), operand.Mem{Base: m.table("Targets")}, squad(m.zeros(len(m.a)))
	count := build.AllocLocal(8)
	build.MOVQ(build.Load(m.fields.Field("Targets").Len(), build.GP64()), count)
	m.clear(m.a)
	top, values := newLabel(), m.newSquad()
	place(top)
	m.dot([]squad{values}, weights, at)
	truth, factor := m.broadcast(target), m.broadcast(target.Offset(int(unsafe.Offsetof(t.Factor))))
	for i, v := range values {
		m.largerMagnitude(largest[i], v, largest[i])
		build.VSUBPD(truth, v, v)
		build.VMULPD(factor, v, v)
		build.VFMADD231PD(v, v, m.a[i])
	}
	build.ADDQ(operand.U8(unsafe.Sizeof(t)), target.Base)
	build.DECQ(count)
	build.JNZ(top)
	m.store(largest, m.row(operandC))
}
