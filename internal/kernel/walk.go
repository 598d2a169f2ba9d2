package kernel

import (
	"math/bits"
	"sync"
)

// The constants of the wyrand generator.
const (
	RandomStep = 0xa0761d6478bd642f
	RandomMask = 0xe7037ed1a0b428db
)

// Random advances a wyrand counter and returns 64 random bits.
func Random(counter *uint64) uint64 {
	*counter += RandomStep
	hi, lo := bits.Mul64(*counter, *counter^RandomMask)
	return hi ^ lo
}

// A Chain holds many discrete distributions, a row each, for Walker's alias method:
// a draw picks one of the row's columns uniformly, then one of that column's two hops.
// It must not change once it has been walked.
type Chain struct {
	Rows    []Span
	Columns []Column
	Start   int32 // the row that is drawn from after a Restart

	tabulated sync.Once
	table     *lockstepTable
}

// A Span is the place of a row among the Columns.
type Span struct{ First, Width uint32 }

// A Column is a choice between two hops.
type Column struct {
	Threshold uint64 // the chance of Hops[0], out of 2⁶⁴
	Hops      [2]Hop
}

// A Hop is what a draw yields: an outcome's number, and the row to draw from next.
type Hop struct{ Outcome, Next int32 }

// Restart is the Next of a hop after which the next row is drawn from Start.
const Restart = -1

// A Walker is one trajectory's random numbers and position.
type Walker struct {
	Counter uint64
	Row     int32
}

// An Event is one step of one walker.
type Event struct {
	Outcome      uint32
	Walker, Step uint16
}

// Draw spends the high part of random × width on the column, and the low part on the hop.
func (c *Chain) Draw(row int32, random uint64) Hop {
	span := c.Rows[row]
	offset, rest := bits.Mul64(random, uint64(span.Width))
	column := &c.Columns[uint64(span.First)+offset]
	_, below := bits.Sub64(column.Threshold, rest, 0)
	return column.Hops[below&1]
}

// Walk advances every walker by steps, in turns, and returns the events whose outcome has
// keep = 1. It trusts keep to cover every outcome. All instruction sets give the same events.
// It may be faster if events has room for LockstepWalkers walkers.
func (c *Chain) Walk(events []Event, walkers []Walker, steps int, keep []uint8) []Event {
	if steps == 0 || len(walkers) == 0 {
		return events[:0]
	}
	if c.suitsLockstep(len(events), len(walkers), steps, len(keep)) {
		return events[:c.walkInLockstep(events, walkers, steps, keep)]
	}
	return events[:active.walk(c, events[:steps*len(walkers)], walkers, steps, keep)]
}

func walkGo(c *Chain, events []Event, walkers []Walker, steps int, keep []uint8) (kept int) {
	for step := range steps {
		for i := range walkers {
			w := &walkers[i]
			hop := c.Draw(w.Row, Random(&w.Counter))
			if hop.Next == Restart {
				hop.Next = c.Draw(c.Start, Random(&w.Counter)).Next
			}
			w.Row = hop.Next
			events[kept] = Event{uint32(hop.Outcome), uint16(i), uint16(step)}
			kept += int(keep[hop.Outcome])
		}
	}
	return kept
}
