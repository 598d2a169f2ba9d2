package main

import (
	"math"
	"unsafe"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"example.com/triadlab.git/internal/kernel"
)

// The places of a lockstepHop's fields, in bits.
const hopFirst, hopOutcome = 8, 16

// walkLockstep needs AVX-512, whose permutations look a table of 64 words up without touching memory.
func (w width) walkLockstep() {
	w.function("walkLockstep", "func(t *lockstepTable, c *lockstep, events []Event, steps int) int", func() {
		table, all := build.Dereference(build.Param("t")), build.Dereference(build.Param("c"))
		thresholds, hops := address(table.Field("Thresholds").Index(0)), address(table.Field("Hops").Index(0).Index(0).Field("Width"))
		counters, latest := address(all.Field("Counters").Index(0)), address(all.Field("Hops").Index(0).Index(0).Field("Width"))
		tags, keep := address(all.Field("Events").Index(0).Field("Outcome")), address(all.Field("Keep").Index(0))
		var counter, hop, tag []vector
		for at := 0; at < 8*kernel.LockstepWalkers; at += w.bytes() {
			counter, hop = append(counter, w.copyOf(counters.Offset(at))), append(hop, w.copyOf(latest.Offset(at)))
			tag = append(tag, w.copyOf(tags.Offset(at)))
		}
		held := w.tableOf(thresholds, func(m operand.Mem) operand.Op { return w.copyOf(m) })
		stored := w.tableOf(hops, func(m operand.Mem) operand.Op { return m })
		low, byteMask := w.copyOf(bits(math.MaxUint32)), w.copyOf(bits(math.MaxUint8))
		events, kept, steps, top := array("events"), zero(), build.Load(build.Param("steps"), build.GP64()), newLabel()

		place(top)
		for i := range counter {
			build.VPADDQ(bits(kernel.RandomStep), counter[i], counter[i])
			offset, rest := w.timesSmall(w.foldedProduct(counter[i], w.apply(build.VPXORQ, counter[i], bits(kernel.RandomMask)), low),
				w.apply(build.VPANDQ, hop[i], byteMask), low)
			lookUp, second := w.indexed(w.apply(build.VPADDQ, offset, w.shiftedDown(hop[i], hopFirst))), build.K()
			const less = operand.U8(1)
			build.VPCMPUQ(less, rest, lookUp(held), second)
			build.VMOVDQA64(lookUp(stored), hop[i])
			build.VPSRLQ(operand.U8(32), hop[i], second, hop[i])

			event, wanted, count := w.apply(build.VPANDQ, w.shiftedDown(hop[i], hopOutcome), byteMask), build.K(), build.GP64()
			build.VPTESTMQ(keep.Offset(i*w.bytes()), w.apply(build.VPSLLVQ, w.copyOf(bits(1)), event), wanted)
			build.VPORQ(tag[i], event, event)
			build.VPCOMPRESSQ(event, wanted, event)
			w.put(event, entry(events, kept, 0))
			build.KMOVB(wanted, count.As32())
			build.POPCNTQ(count, count)
			build.ADDQ(count, kept)
			build.VPADDQ(bits(1<<(8*unsafe.Offsetof(kernel.Event{}.Step))), tag[i], tag[i])
		}
		build.DECQ(steps)
		build.JNZ(top)

		for i := range counter {
			w.put(counter[i], counters.Offset(i*w.bytes()))
			w.put(hop[i], latest.Offset(i*w.bytes()))
		}
		build.Store(kept, build.ReturnIndex(0))
	})
}

func (w width) shiftedDown(x vector, by uint8) vector {
	return w.apply(build.VPSRLQ, x, operand.U8(by))
}

// joined returns the word with the lower half of high above the lower half of low.
func (w width) joined(high, low, lowMask vector) vector {
	const firstOrBothOthers = operand.U8(0xf8)
	word := w.apply(build.VPSLLQ, high, operand.U8(32))
	build.VPTERNLOGQ(firstOrBothOthers, lowMask, low, word)
	return word
}

// timesSmall returns the two words of a b, for b below 2³².
func (w width) timesSmall(a, b, lowMask vector) (high, low vector) {
	lower := w.apply(build.VPMULUDQ, a, b)
	upper := w.apply(build.VPADDQ, w.apply(build.VPMULUDQ, w.shiftedDown(a, 32), b), w.shiftedDown(lower, 32))
	return w.shiftedDown(upper, 32), w.joined(upper, lower, lowMask)
}

// foldedProduct returns the exclusive or of the two words of a b, by long multiplication of halves.
func (w width) foldedProduct(a, b, lowMask vector) vector {
	plus := func(x, y vector) vector { return w.apply(build.VPADDQ, x, y) }
	times := func(x, y vector) vector { return w.apply(build.VPMULUDQ, x, y) }
	aHigh, bHigh, lowest := w.shiftedDown(a, 32), w.shiftedDown(b, 32), times(a, b)
	first := plus(times(aHigh, b), w.shiftedDown(lowest, 32))
	second := plus(times(a, bHigh), w.apply(build.VPANDQ, first, lowMask))
	high := plus(plus(times(aHigh, bHigh), w.shiftedDown(first, 32)), w.shiftedDown(second, 32))
	return w.apply(build.VPXORQ, high, w.joined(second, lowest, lowMask))
}

// A table is 64 words, in registers or in memory.
type table [8]operand.Op

func (w width) tableOf(start operand.Mem, keep func(operand.Mem) operand.Op) (t table) {
	for i := range t {
		t[i] = keep(start.Offset(i * w.bytes()))
	}
	return t
}

// indexed returns a function that looks up the low six bits of each lane of index.
func (w width) indexed(index vector) func(table) vector {
	odd, upper := build.K(), build.K()
	build.VPTESTMQ(bits(16), index, odd)
	build.VPTESTMQ(bits(32), index, upper)
	return func(t table) vector {
		var quarters [4]vector
		for i := range quarters {
			quarters[i] = w.copyOf(t[2*i])
			build.VPERMT2Q(t[2*i+1], index, quarters[i])
		}
		build.VMOVDQA64(quarters[1], odd, quarters[0])
		build.VMOVDQA64(quarters[3], odd, quarters[2])
		build.VMOVDQA64(quarters[2], upper, quarters[0])
		return quarters[0]
	}
}
