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
	if op == kernel.ScaleVector {
		bound := m.row(operandC)
		m.store(m.a.together(func(i int) vector { return m.apply(build.VMULPD, m.abs(m.a[i]), m.part(bound, i)) }), bound)
	}
}

// addVector emits a loop for each form of AddVector or AddFull, and the choice among them.
func (m *machine) addVector(full bool) {
	const none, nextFeatures, vector = 0, 1, 2 // the kinds of second term
	done := newLabel()
	for _, scales := range []bool{false, true} {
		for second := range vector + 1 {
			if second == nextFeatures && !full {
				continue
			}
			other := newLabel()
			if !scales {
				build.CMPL(operand.Mem{Base: m.instruction, Disp: operandC}, operand.U8(0))
				build.JNE(other)
			}
			if second != vector {
				build.CMPL(operand.Mem{Base: m.instruction, Disp: operandF}, operand.U8(second))
				build.JNE(other)
			}
			terms := []term{{m.a, m.pointer(operandB), full}}
			if full {
				terms[0].from = m.values(load32(operand.Mem{Base: m.record, Index: m.operand(operandB), Scale: 4}))
			}
			switch second {
			case nextFeatures:
				terms = append(terms, term{m.rowAt(operandD), m.values(load32(operand.Mem{Base: m.record, Disp: 4})), true})
			case vector:
				terms = append(terms, term{m.rowAt(operandD), m.pointer(operandF), false})
			}
			m.addTerms(scales, terms)
			build.JMP(done)
			if !scales || second != vector {
				place(other)
			}
		}
	}
	place(done)
}

// A term is a row of factors times a vector, whose entries are rows or, if shared, single numbers.
type term struct {
	factors squad
	from    integer
	shared  bool
}

func (m *machine) rowAt(at int) squad {
	row := m.row(at)
	return m.a.together(func(i int) vector { return m.copyOf(m.part(row, i)) })
}

func (m *machine) values(position integer) integer {
	build.LEAQ(entry(m.table("Value"), position, 0), position)
	return position
}

func (m *machine) addTerms(scales bool, terms []term) {
	var keep squad
	if scales {
		keep = m.rowAt(operandC)
	}
	dst := operand.Mem{Base: m.pointer(operandA)}
	loop(m.operand(operandE), 1, func() {
		shared := make([]vector, len(terms))
		for k, t := range terms {
			if t.shared {
				shared[k] = m.broadcast(operand.Mem{Base: t.from})
			}
		}
		for i := range m.a {
			x := m.copyOf(m.part(dst, i))
			if scales {
				build.VMULPD(keep[i], x, x)
			}
			for k, t := range terms {
				if t.shared {
					build.VFMADD231PD(shared[k], t.factors[i], x)
				} else {
					build.VFMADD231PD(m.part(operand.Mem{Base: t.from}, i), t.factors[i], x)
				}
			}
			m.put(x, m.part(dst, i))
		}
		build.ADDQ(operand.U32(m.rowBytes()), dst.Base)
		for _, t := range terms {
			if t.shared {
				build.ADDQ(operand.U8(8), t.from)
			} else {
				build.ADDQ(operand.U32(m.rowBytes()), t.from)
			}
		}
	})
}

func (m *machine) clear(x squad) {
	for _, v := range x {
		build.VXORPD(v, v, v)
	}
}

// grow emits C ← C + |a| D, unless C is 0.
func (m *machine) grow() {
	done := newLabel()
	defer place(done)
	build.CMPL(operand.Mem{Base: m.instruction, Disp: operandC}, operand.U8(0))
	build.JEQ(done)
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
// If the values are uniform it reads the first point's, which stay in the cache.
func (m *machine) eachFeature(weights integer, positions []integer, body func(point int, row operand.Mem, value vector)) {
	k := load64(m.field("Terms")) // counts up to 0, from the end of the lists
	var index, values []integer
	for _, at := range positions {
		end, rows := build.GP64(), m.table("Index")
		build.LEAQ(operand.Mem{Base: at, Index: k, Scale: 1}, end)
		build.LEAQ(operand.Mem{Base: rows, Index: end, Scale: 4}, rows)
		build.CMPQ(m.field("Uniform"), operand.U8(0))
		build.CMOVQNE(k, end)
		index, values = append(index, rows), append(values, m.values(end))
	}
	build.NEGQ(k)
	top := newLabel()
	place(top)
	for point := range positions {
		body(point, entry(weights, load32(operand.Mem{Base: index[point], Index: k, Scale: 4}), 0), m.broadcast(entry(values[point], k, 0)))
	}
	build.INCQ(k)
	build.JNZ(top)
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
	m.guard(func() {
		for i, a := range m.a {
			m.largerMagnitude(now[i], next[i], a)
		}
	})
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
	build.ADDQ(m.field("Terms"), at)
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
