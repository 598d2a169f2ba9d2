package kernel

// The sizes at which a Chain is walked in vector registers.
const (
	// LockstepWalkers is how many walkers step together. Fewer than half as many are faster in turns.
	LockstepWalkers = 16
	// LockstepColumns bounds the columns, and with them the rows, and the outcomes.
	LockstepColumns = 64
)

// A lockstepTable is a small Chain, laid out to be looked up by vector permutations.
type lockstepTable struct {
	Thresholds [LockstepColumns]uint64
	Hops       [LockstepColumns][2]lockstepHop
}

// A lockstepHop is a Hop together with the Span of its Next.
type lockstepHop struct{ Width, First, Outcome, Next uint8 }

// A lockstep holds walkers side by side.
type lockstep struct {
	Counters [LockstepWalkers]uint64
	Hops     [LockstepWalkers][2]lockstepHop // each walker's latest hop comes first
	Events   [LockstepWalkers]Event          // each walker's next, without the outcome
	Keep     [LockstepWalkers]uint64         // a bit for each outcome; none where there is no walker
}

func (c *Chain) lockstepHop(h Hop) lockstepHop {
	span := c.Rows[h.Next]
	return lockstepHop{uint8(span.Width), uint8(span.First), uint8(h.Outcome), uint8(h.Next)}
}

// tabulate leaves the table nil if the Chain is too large for one, or restarts.
func (c *Chain) tabulate() {
	if len(c.Columns) > LockstepColumns || len(c.Rows) > LockstepColumns {
		return
	}
	t := new(lockstepTable)
	for i, column := range c.Columns {
		t.Thresholds[i] = column.Threshold
		for k, hop := range column.Hops {
			if hop.Next == Restart {
				return
			}
			t.Hops[i][k] = c.lockstepHop(hop)
		}
	}
	c.table = t
}

// suitsLockstep reports whether walkInLockstep can make a walk, and is the faster.
func (c *Chain) suitsLockstep(events, walkers, steps, outcomes int) bool {
	if Level < AVX512 || walkers < LockstepWalkers/2 || walkers > LockstepWalkers || events < LockstepWalkers*steps || outcomes > LockstepColumns {
		return false
	}
	c.tabulated.Do(c.tabulate)
	return c.table != nil
}

// walkInLockstep is walkGo with a walker in each lane of a vector.
func (c *Chain) walkInLockstep(events []Event, walkers []Walker, steps int, keep []uint8) int {
	var all lockstep
	var keepBits uint64
	for outcome, bit := range keep {
		keepBits |= uint64(bit) << (outcome % LockstepColumns)
	}
	for i, w := range walkers {
		all.Counters[i], all.Hops[i][0], all.Events[i].Walker, all.Keep[i] = w.Counter, c.lockstepHop(Hop{Next: w.Row}), uint16(i), keepBits
	}
	kept := walkLockstep(c.table, &all, events, steps)
	for i := range walkers {
		walkers[i].Counter, walkers[i].Row = all.Counters[i], int32(all.Hops[i][0].Next)
	}
	return kept
}
