package lanes

import (
	"math/bits"

	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/equation"
	"example.com/triadlab.git/triad/internal/stream"
)

// maxActions is the most actions of a state, whose greedy ones a float64 must hold as a set.
const maxActions = 32

// control holds what lanes need to follow their own action values. Each run then has a stream of its
// own, so the lanes are the seeds of one cell. A step takes up to three programs, with Go between
// them: rank the present states and act, look at the next states, and update.
type control struct {
	rankStates, look []kernel.Instruction

	// Rows:
	states                 uint32 // the positions of the lanes' present states
	q                      uint32 // the first of a row for each action
	best, greedy, expected uint32 // the largest q, the set of actions that have it, and the mean q under the policy
}

// compileControl makes the programs that come before the update.
func (c *compiler) compileControl() {
	c.states, c.q, c.best, c.greedy, c.expected = c.allocate(1), c.allocate(c.actions), c.allocate(1), c.allocate(1), c.allocate(1)
	features := uint32(0)
	if c.block > 0 {
		features = c.allocate((c.block + 3) &^ 3)
	}
	c.rank(features, c.fieldRows, equation.XNext)
	c.look, c.code = c.code, nil
	c.rank(features, c.states, equation.X)
	c.rankStates, c.code = c.code, nil
}

// rank finds the action values of the states whose positions are in one half of a row.
func (c *compiler) rank(features, positions, half uint32) {
	width := c.machine.Width
	if c.block > 0 {
		c.emit(kernel.Instruction{Op: kernel.GatherFeatures, A: features, B: positions, D: uint32(c.block+3) &^ 3, E: half})
	}
	for action := range c.actions {
		q := c.q + uint32(action*width)
		if c.block > 0 {
			c.emit(kernel.Instruction{Op: kernel.DotVectors, A: features, B: c.entries(equation.W) + uint32(action*c.block*width), E: uint32(c.block)})
			c.do(kernel.Store, q)
		} else {
			c.emit(kernel.Instruction{Op: kernel.DotEach, A: c.vectors[equation.W], B: positions, C: q, D: uint32(action * c.machine.Terms), E: half})
		}
	}
	c.emit(kernel.Instruction{Op: kernel.Rank, A: c.q, B: c.best, C: c.greedy, E: uint32(c.actions)})
	c.emit(kernel.Instruction{Op: kernel.Next, A: c.zeros})
}

// Act takes so many steps with each seed's actor, and learns from them.
func (b *Block) Act(a *stream.Actors, steps int) {
	f, events := b.frames[0], make([]kernel.Event, MaxLanes)
	row := func(at uint32) []float64 { return f.memory[at:][:len(a.Lanes)] }
	run := func(code []kernel.Instruction) {
		b.machine.Code = code
		b.train(&b.machine, f, events, 1, func(int, int) int { return b.steps })
	}
	states, greedy, stateSize := row(b.states), row(b.greedy), b.actions*b.pointSize
	amends := a.Noisy() || !b.OffPolicy || b.step.Uses(equation.XNext, -1) || b.NeedsProbabilities()
	for end := b.steps + steps; b.steps < end && b.running > 0; b.steps++ {
		if a.Prepare() {
			for lane := range states {
				states[lane] = kernel.Positions(a.State(lane)*stateSize, 0)
			}
			run(b.rankStates)
		}
		a.Step(greedy, events)
		run(b.look)
		if amends {
			b.amend(a, f)
		}
		run(b.update)
	}
}

// NeedsProbabilities reports whether the rule reads π or b.
func (b *Block) NeedsProbabilities() bool {
	return b.step.Reads(equation.Pi) || b.step.Reads(equation.B)
}

// amend puts into each lane's record what its outcome does not decide.
func (b *Block) amend(a *stream.Actors, f *frame) {
	width, expects := b.machine.Width, !b.OffPolicy && b.step.Reads(equation.VExpected)
	for lane := range a.Lanes {
		l, own := &a.Lanes[lane], f.memory[lane:]
		record := own[b.fieldRows:]
		if a.Noisy() {
			record[rewardField*width] = l.Reward
		}
		for k := firstFreeField; k < len(b.fields); k++ {
			switch b.fields[k] {
			case given(equation.Pi):
				record[k*width] = l.Target
			case given(equation.B):
				record[k*width] = l.Behavior
			}
		}
		own[b.expected] = 0
		if record[discountField*width] == 0 {
			continue
		}
		next := bits.TrailingZeros64(uint64(int64(own[b.greedy]))) % 64
		if !b.OffPolicy {
			a.ChooseNext(lane, own[b.greedy])
			next = l.Next
		}
		record[0] = kernel.Positions(kernel.Half(record[0], 0), kernel.Half(record[0], 1)+next*b.pointSize)
		if expects {
			sum, count := 0.0, b.First[a.State(lane)+1]-b.First[a.State(lane)]
			for action := range count {
				sum += own[int(b.q)+action*width]
			}
			own[b.expected] = (1-a.Softness)*own[b.best] + a.Softness*sum/float64(count)
		}
	}
}
