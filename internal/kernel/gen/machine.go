package main

import (
	"fmt"
	"unsafe"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"

	"example.com/triadlab.git/internal/kernel"
)

// A machine emits the interpreter of a kernel.Machine whose rows are so many vectors long.
type machine struct {
	width
	a      squad             // the accumulator
	fields gotypes.Component // of the kernel.Machine

	memory, instruction, event, record, step integer
	safe                                     operand.Mem // a byte: no guard can raise an alarm in this step
	guarded, bounded, exit                   operand.LabelRef
}

// The operands of an instruction.
const (
	operandA = 4 * (iota + 1)
	operandB
	operandC
	operandD
	operandE
	operandF
)

func (w width) machine(vectors int) {
	w.function(fmt.Sprint("machine", vectors*w.lanes), "func(m *Machine, memory []float64, events []Event, steps int) (made int, alarm uint8)", func() {
		m := &machine{
			width: w, a: w.zeros(vectors), fields: build.Dereference(build.Param("m")),
			memory: array("memory"), instruction: build.GP64(), event: array("events"), record: build.GP64(), step: zero(),
			safe: build.AllocLocal(8), guarded: newLabel(), bounded: newLabel(), exit: newLabel(),
		}
		eachStep, dispatch := newLabel(), newLabel()
		build.MOVB(operand.U8(kernel.NoAlarm), address(build.Return("alarm")))
		build.MOVB(operand.U8(0), m.safe)
		place(eachStep)
		build.MOVQ(address(m.fields.Field("Code").Base()), m.instruction)
		build.SUBQ(operand.U8(unsafe.Sizeof(kernel.Instruction{})), m.instruction)
		ahead := load64(m.field("Stride"))
		build.IMUL3Q(operand.U8(kernel.Lookahead), ahead, ahead)
		build.PREFETCHT0(m.recordOf(entry(m.event, ahead, 0)))
		build.LEAQ(m.recordOf(operand.Mem{Base: m.event}), m.record)

		place(dispatch)
		build.ADDQ(operand.U8(unsafe.Sizeof(kernel.Instruction{})), m.instruction)
		m.choose(m.operand(0), 0, kernel.Opcodes, func(op kernel.Opcode) {
			if op == kernel.Next {
				m.next(eachStep)
				return
			}
			m.execute(op)
			build.JMP(dispatch)
		})

		place(m.bounded)
		build.MOVB(operand.U8(kernel.AfterStep), address(build.Return("alarm")))
		build.JMP(m.exit)
		place(m.guarded)
		build.MOVB(operand.U8(kernel.WithinStep), address(build.Return("alarm")))
		place(m.exit)
		m.store(m.a, m.fixedRow(kernel.ScratchRow))
		build.Store(m.step, build.Return("made"))
	})
}

func (m *machine) recordOf(event operand.Mem) operand.Mem {
	outcome := load32(event)
	build.IMULQ(m.field("RecordSize"), outcome)
	return entry(m.table("Records"), outcome, 0)
}

// choose emits a binary search for the opcode. A program repeats, so its branches are foreseen.
func (m *machine) choose(opcode integer, first, last kernel.Opcode, emit func(kernel.Opcode)) {
	if last-first == 1 {
		emit(first)
		return
	}
	middle, upper := (first+last)/2, newLabel()
	build.CMPQ(opcode, operand.U8(middle))
	build.JGE(upper)
	m.choose(opcode, first, middle, emit)
	place(upper)
	m.choose(opcode, middle, last, emit)
}

func (m *machine) next(eachStep operand.LabelRef) {
	build.INCQ(m.step)
	bounds, within := m.row(operandA), newLabel()
	total := m.copyOf(bounds) // a sum keeps a NaN, which a maximum would drop
	for i := range m.a[1:] {
		build.VADDPD(m.part(bounds, i+1), total, total)
	}
	room := m.broadcast(m.field("Safe"))
	build.VPSUBQ(m.abs(total), room, room)
	m.testSigns(room)
	build.SETEQ(m.safe)
	build.JZ(within)
	m.load(bounds)
	m.jumpIfPastLimit(m.a, m.bounded)
	place(within)
	stride := build.GP64()
	build.MOVQ(m.field("Stride"), stride)
	build.LEAQ(entry(m.event, stride, 0), m.event)
	build.CMPQ(m.step, address(build.Param("steps")))
	build.JLT(eachStep)
	build.JMP(m.exit)
}

func (m *machine) execute(op kernel.Opcode) {
	arithmetic := map[kernel.Opcode]binary{
		kernel.Add: build.VADDPD, kernel.Sub: build.VSUBPD, kernel.Mul: build.VMULPD,
		kernel.Div: build.VDIVPD, kernel.Min: build.VMINPD, kernel.Max: build.VMAXPD,
	}
	switch op {
	case kernel.Load:
		m.load(m.row(operandA))
	case kernel.Store:
		m.store(m.a, m.row(operandA))
	case kernel.Abs:
		m.combine(build.VANDPD, m.magnitudeMask())
	case kernel.Sqrt:
		for _, a := range m.a {
			build.VSQRTPD(a, a)
		}
	case kernel.Guard:
		m.guard(func() { m.load(m.row(operandA)) })
	case kernel.Shortcut, kernel.ShortcutEach:
		m.shortcut(op == kernel.ShortcutEach)
	case kernel.Below:
		m.below()
	case kernel.Grow:
		m.grow()
	case kernel.Rank:
		m.rank()
	case kernel.LoadField:
		field := m.broadcast(entry(m.record, m.operand(operandA), 0))
		for _, a := range m.a {
			build.VMOVAPD(field, a)
		}
	case kernel.MulField:
		m.combine(build.VMULPD, m.broadcast(entry(m.record, m.operand(operandA), 0)))
	case kernel.AddField:
		m.combine(build.VADDPD, m.broadcast(entry(m.record, m.operand(operandA), 0)))
	case kernel.DotVectors, kernel.ScaleVector, kernel.ClearVector:
		m.vectorOperation(op)
	case kernel.AddVector, kernel.AddFull:
		m.addVector(op == kernel.AddFull)
	case kernel.DotFeatures:
		m.dot([]squad{m.a}, m.pointer(operandA), m.position(m.record))
	case kernel.AddFeatures:
		m.addFeatures()
	case kernel.TDError:
		m.tdError()
	case kernel.SquaredError:
		m.squaredError()
	case kernel.GatherRecords, kernel.GatherFeatures:
		m.gather(op == kernel.GatherRecords)
	case kernel.DotEach, kernel.AddEach:
		m.byLane(op == kernel.AddEach)
	default:
		row := m.row(operandA)
		for i, a := range m.a {
			arithmetic[op](m.part(row, i), a, a)
		}
	}
}

// guard raises an alarm if what load puts in the accumulator exceeds the limit, unless the step is safe.
func (m *machine) guard(load func()) {
	safe := newLabel()
	build.CMPB(m.safe, operand.U8(0))
	build.JNE(safe)
	load()
	m.jumpIfPastLimit(m.a, m.guarded)
	place(safe)
}

func (m *machine) below() {
	least, count, some := m.row(operandA), m.zeros(1)[0], newLabel()
	for i, a := range m.a {
		const less = operand.U8(0x11)
		build.VMOVAPD(m.indicator(less, m.abs(a), m.part(least, i)), a)
		build.VSUBPD(a, count, count)
	}
	m.jumpIfNegative(count, some)
	m.skip()
	place(some)
}

func (m *machine) rank() {
	const equal = operand.U8(0)
	q, best := operand.Mem{Base: m.pointer(operandA)}, m.newSquad()
	m.clear(m.a)
	for i := range best {
		build.VMOVUPD(m.part(q, i), best[i])
	}
	loop(m.operand(operandE), 1, func() {
		for i, a := range m.a {
			x := m.copyOf(m.part(q, i))
			build.VMAXPD(x, best[i], best[i])
			m.largerMagnitude(a, x, a)
		}
		build.ADDQ(operand.U32(m.rowBytes()), q.Base)
	})
	m.store(best, m.row(operandB))
	sets := squad(m.zeros(len(m.a)))
	loop(m.operand(operandE), 1, func() {
		build.SUBQ(operand.U32(m.rowBytes()), q.Base)
		for i, set := range sets {
			build.VFMADD132PD(constant(2), m.indicator(equal, best[i], m.part(q, i)), set)
		}
	})
	m.store(sets, m.row(operandC))
	m.jumpIfPastLimit(m.a, m.guarded)
}

func (m *machine) field(name string) operand.Mem { return address(m.fields.Field(name)) }

func (m *machine) table(name string) integer { return base(m.fields.Field(name)) }

func load32(from operand.Mem) integer {
	n := build.GP64()
	build.MOVL(from, n.As32())
	return n
}

func load64(from operand.Mem) integer {
	n := build.GP64()
	build.MOVQ(from, n)
	return n
}

func (m *machine) operand(at int) integer { return load32(operand.Mem{Base: m.instruction, Disp: at}) }

func (m *machine) row(at int) operand.Mem { return entry(m.memory, m.operand(at), 0) }

func (m *machine) pointer(at int) integer {
	p := build.GP64()
	build.LEAQ(m.row(at), p)
	return p
}

func (m *machine) rowBytes() int { return len(m.a) * m.bytes() }

func (m *machine) fixedRow(row int) operand.Mem {
	return operand.Mem{Base: m.memory, Disp: row * m.rowBytes()}
}

// part returns one vector of a row.
func (m *machine) part(row operand.Mem, i int) operand.Mem { return row.Offset(i * m.bytes()) }

func (m *machine) load(row operand.Mem) {
	for i, a := range m.a {
		build.VMOVUPD(m.part(row, i), a)
	}
}

func (m *machine) store(x squad, row operand.Mem) {
	for i := range x {
		build.VMOVUPD(x[i], m.part(row, i))
	}
}

// combine sets each vector of the accumulator to itself ∘ x.
func (m *machine) combine(instruction binary, x vector) {
	for _, a := range m.a {
		instruction(x, a, a)
	}
}

// jumpIfPastLimit compares magnitudes as integers, by the sign of their difference.
func (m *machine) jumpIfPastLimit(x squad, to operand.LabelRef) {
	mask, excess := m.magnitudeMask(), vector(nil)
	for i := range x {
		room := m.copyOf(m.part(m.fixedRow(kernel.LimitRow), i))
		build.VPSUBQ(m.apply(build.VANDPD, x[i], mask), room, room)
		if excess != nil {
			build.VORPD(excess, room, room)
		}
		excess = room
	}
	m.jumpIfNegative(excess, to)
}

// loop emits: for n := count; n > 0; n -= by { body }. The count must be positive.
func loop(count integer, by int, body func()) {
	top := newLabel()
	place(top)
	body()
	build.SUBQ(operand.U8(by), count)
	build.JGT(top)
}
