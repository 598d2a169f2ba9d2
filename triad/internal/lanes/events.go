package lanes

import (
	"slices"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/equation"
	"example.com/triadlab.git/triad/learn"
)

// This many steps are sampled at a time, over all seeds: enough to repay bringing a frame into the cache.
const walkedEvents = 1 << 13

// events holds experience on its way to the weights.
type events struct {
	keep   []uint8        // by outcome: 0 where the step changes nothing
	skips  bool           // some outcome is not kept
	grid   []kernel.Event // by step, then seed
	drawn  []kernel.Event // before they are sorted by seed
	counts [MaxLanes]int  // by seed: its events in the grid
	row    []float64      // zeros, as long as the weights
}

// SetOutcomes tells the Block the transition of each outcome that Walk's sampler numbers.
func (b *Block) SetOutcomes(outcomes []learn.Transition) {
	b.keep = make([]uint8, len(outcomes))
	b.machine.Records = kernel.Aligned((len(outcomes) + 1) * b.machine.RecordSize)
	idle, kept, all := &learn.Transition{From: b.points, Behavior: 1}, 0.0, 0.0
	for i := range outcomes {
		t := &outcomes[i]
		all += t.Behavior
		if b.ignores(t) {
			t = idle
		} else {
			b.keep[i], kept = 1, kept+t.Behavior
		}
		b.setRecord(i, t)
	}
	b.setRecord(len(outcomes), idle)
	if b.apart && kept > 0.6*all { // sorting out a few idle steps costs more than making them
		b.keep = slices.Repeat([]uint8{1}, len(outcomes))
	}
	b.skips = slices.Contains(b.keep, 0)
}

func (b *Block) ignores(t *learn.Transition) bool {
	return t.Ratio == 0 && b.step.IgnoresZeroRatio && !b.decays
}

func (b *Block) setRecord(i int, t *learn.Transition) {
	record, points := b.machine.Records[i*b.machine.RecordSize:], [2]int{t.From, t.To}
	if t.Discount == 0 {
		points[equation.XNext] = b.points
	}
	record[0], record[1], record[2], record[3] = kernel.Positions(b.slots[points[0]]*b.pointSize, b.slots[points[1]]*b.pointSize), t.Reward, t.Discount, t.Ratio
	for k := firstFreeField; k < len(b.fields); k++ {
		switch f := b.fields[k]; f {
		case given(equation.Pi):
			record[k] = t.Target
		case given(equation.B):
			record[k] = t.Behavior
		default:
			record[k] = b.product(points[f.A], points[f.B])
		}
	}
}

// product returns the inner product of two points' features.
func (b *Block) product(p, q int) float64 {
	if max(p, q) == b.points {
		return 0
	}
	if b.row == nil {
		b.row = make([]float64, b.size)
	}
	b.features.Row(p).AddTo(b.row, 1)
	product := b.features.Row(q).Dot(b.row)
	b.features.Row(p).AddTo(b.row, -1)
	return product
}

// Walk samples so many steps with each seed's walker, and learns from them.
func (b *Block) Walk(s *envs.Sampler, walkers []envs.Walker, steps int) {
	for steps > 0 && b.running > 0 {
		n := min(steps, walkedEvents/max(len(walkers), 4))
		b.reserve(n)
		if b.skips {
			b.sampleKept(s, walkers, n)
		} else {
			s.Fill(b.grid, walkers, n, b.keep)
			for seed := range walkers {
				b.counts[seed] = n
			}
		}
		b.learn(n)
		steps -= n
	}
}

// reserve makes room for so many steps. The machine may read on past the last, and needs valid outcomes there.
func (b *Block) reserve(steps int) {
	if size := (steps+kernel.Lookahead+1)*max(b.seeds, sampledSeeds) + MaxLanes; len(b.grid) < size {
		b.grid = make([]kernel.Event, size)
	}
}

// sampleKept fills the grid with the steps that change something. Where a seed has fewer than
// another, it gets the outcome after the last, which changes nothing.
func (b *Block) sampleKept(s *envs.Sampler, walkers []envs.Walker, steps int) {
	if len(b.drawn) < steps*sampledSeeds {
		b.drawn = make([]kernel.Event, steps*sampledSeeds)
	}
	seeds, grid := len(walkers), b.grid
	for first := 0; first < seeds; first += sampledSeeds {
		var next [sampledSeeds]int
		for i := range next {
			next[i] = first + i
		}
		group := walkers[first:min(first+sampledSeeds, seeds)]
		for _, e := range s.Fill(b.drawn, group, steps, b.keep) {
			at := &next[e.Walker%sampledSeeds]
			grid[*at] = e
			*at += seeds
		}
		for i := range group {
			b.counts[first+i] = next[i] / seeds
		}
	}
	if !b.apart {
		return
	}
	most := slices.Max(b.counts[:seeds])
	for seed, count := range b.counts[:seeds] {
		for ; count < most; count++ {
			grid[count*seeds+seed] = kernel.Event{Outcome: uint32(len(b.keep))}
		}
	}
}

// Learn learns from the given transitions, equally many for each seed.
func (b *Block) Learn(bySeed [][]learn.Transition) {
	steps := len(bySeed[0])
	b.reserve(steps)
	if size := (steps*len(bySeed) + 1) * b.machine.RecordSize; len(b.machine.Records) < size {
		b.machine.Records = kernel.Aligned(size)
	}
	for seed, transitions := range bySeed {
		for step := range transitions {
			i := step*len(bySeed) + seed
			b.setRecord(i, &transitions[step])
			b.grid[i] = kernel.Event{Outcome: uint32(i), Step: uint16(step)}
		}
		b.counts[seed] = steps
	}
	b.learn(steps)
}

// learn trains every frame on the grid, which spans so many steps.
func (b *Block) learn(steps int) {
	b.machine.Stride, b.machine.Code = b.seeds, b.update
	for _, f := range b.frames {
		events, count := b.grid[f.seed:], b.counts[f.seed]
		if b.apart {
			count = slices.Max(b.counts[:b.seeds])
		}
		for done, n := 0, count; done < count && f.running > 0; done += n {
			if b.settle != nil { // such a rule skips no step
				n = min(count-done, settlePeriod-(b.steps+done)%settlePeriod)
			}
			b.train(&b.machine, f, events[done*b.seeds:], n, func(event, lane int) int {
				return b.steps + int(events[(done+event)*b.seeds+lane*kernel.Count(b.apart)].Step)
			})
			if b.settle != nil && (b.steps+done+n)%settlePeriod == 0 {
				b.runOnce(b.settle, f)
			}
		}
	}
	b.steps += steps
}
