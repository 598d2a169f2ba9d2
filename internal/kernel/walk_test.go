package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEverySetWalksAlike(t *testing.T) {
	const rows, outcomes = 7, LockstepColumns
	random, locksteps := rand.New(rand.NewPCG(1, 1)), 0
	for trial := range 400 {
		c, keep := &Chain{Start: rows}, make([]uint8, outcomes)
		for row := range rows + 1 {
			span := Span{uint32(len(c.Columns)), 1 + random.Uint32N(14)}
			hop := func() Hop {
				if trial%2 == 0 && row < rows && random.IntN(4) == 0 {
					return Hop{random.Int32N(outcomes), Restart}
				}
				return Hop{random.Int32N(outcomes), random.Int32N(rows)}
			}
			for range span.Width {
				c.Columns = append(c.Columns, Column{random.Uint64(), [2]Hop{hop(), hop()}})
			}
			c.Rows = append(c.Rows, span)
		}
		for i := range keep {
			keep[i] = uint8(random.IntN(2))
		}
		start, steps := make([]Walker, 1+random.IntN(20)), 1+random.IntN(50)
		for i := range start {
			start[i] = Walker{random.Uint64(), random.Int32N(rows)}
		}
		walk := func(k set) ([]Event, []Walker) {
			events, walkers := make([]Event, steps*max(len(start), LockstepWalkers)), slices.Clone(start)
			return events[:k.walk(c, events, walkers, steps, keep)], walkers
		}
		exported := set{walk: func(c *Chain, events []Event, walkers []Walker, steps int, keep []uint8) int {
			locksteps += Count(c.suitsLockstep(len(events), len(walkers), steps, len(keep)))
			return len(c.Walk(events, walkers, steps, keep))
		}}
		wantEvents, wantWalkers := walk(plain)
		for level, k := range append(supported(), exported) {
			if events, walkers := walk(k); !slices.Equal(events, wantEvents) || !slices.Equal(walkers, wantWalkers) {
				t.Fatalf("set %d: events %v and walkers %v, want %v and %v", level, events, walkers, wantEvents, wantWalkers)
			}
		}
	}
	if Level == AVX512 && locksteps < 20 {
		t.Errorf("only %d walks were made in a lockstep", locksteps)
	}
}
