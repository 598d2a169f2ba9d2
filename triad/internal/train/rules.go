package train

import (
	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/stream"
	"example.com/triadlab.git/triad/learn"
)

// A learner is one run of one cell, outside lanes.
type learner struct {
	learn.Setup
	rule      learn.Rule
	decay     float64 // of the step size
	stoppedAt int

	record, spike float64 // of a network: see watchForSpike
}

// check stops the learner if the update of this step, or an earlier one, crossed the limit.
func (l *learner) check(step int) {
	switch l.Estimate.Stopped() {
	case approx.Running:
	case approx.WeightCrossed:
		l.stoppedAt = step
	case approx.ValueCrossed:
		l.stoppedAt = max(1, step-1)
	}
}

// learners is one seed's learner for each lane, and the part of a batch that reads them.
type learners struct {
	*Group
	byLane    []*learner
	functions []approx.Function // by lane: kept from run to run, with their working memory
	step      int
	values    []float64
	initial   []float64
}

func newLearners(g *Group) learners {
	return learners{Group: g, values: make([]float64, g.lead.Holder.Points)}
}

// reset makes learners that still lack their rules.
func (b *learners) reset(run int) {
	seed, holder := b.lead.Seed(run), b.lead.Holder
	start := holder.Start(seed)
	b.byLane, b.step, b.initial = b.byLane[:0], 0, start
	for lane, c := range b.cells {
		if lane == len(b.functions) {
			b.functions = append(b.functions, holder.New(start, b.gauge.limit))
		}
		values := b.functions[lane]
		values.SetWeights(start)
		l := &learner{
			Setup: learn.Setup{Config: cell.Config(c.Settings), Values: values, Estimate: values},
			decay: c.Settings.Number("alpha_decay"),
		}
		b.source.Equip(&l.Setup, seed)
		b.byLane = append(b.byLane, l)
	}
}

func (b *learners) measure(_ int, errors []float64) {
	for lane, l := range b.byLane {
		if solver, ok := l.rule.(learn.Solver); ok && l.stoppedAt == 0 && b.step > 0 {
			solver.Solve()
		}
		w, v := b.state(0, lane)
		errors[lane] = b.gauge.ValueError(v, b.gauge.scale)
		if within := kernel.MaxAbs(w) <= b.gauge.limit && kernel.MaxAbs(v) <= b.gauge.limit; !within && l.stoppedAt == 0 {
			l.stoppedAt = max(1, b.step)
		}
	}
}

func (b *learners) stoppedAt(_, lane int) int { return b.byLane[lane].stoppedAt }

func (b *learners) state(_, lane int) (w, v []float64) {
	estimate := b.byLane[lane].Estimate
	return estimate.Weights(), cell.ReadValues(b.values, estimate)
}

// A ruleBatch feeds one seed's sampled transitions to any rule, on any approximator.
type ruleBatch struct {
	learners
	stream *stream.Stream
	block  []learn.Transition
	shown  learn.Transition // a copy, so that no rule can change what another sees
}

func newRuleBatch(g *Group) *ruleBatch {
	size := blockSteps
	if g.lead.Task.Control {
		size = 1 // the next action depends on this update
	}
	return &ruleBatch{learners: newLearners(g), block: make([]learn.Transition, size)}
}

func (b *ruleBatch) size() (seeds, stride int) { return 1, 4 * blockSteps }

func (b *ruleBatch) start(run, _ int) error {
	b.reset(run)
	for _, l := range b.byLane {
		l.rule = b.lead.Settings.Method().New(&l.Setup)
	}
	b.stream = b.source.Open(b.lead.Seed(run), &b.byLane[0].Setup)
	b.stream.Lean = b.byLane[0].IgnoresPolicy
	return nil
}

func (b *ruleBatch) advance(steps int) error {
	for end := b.step + steps; b.step < end; {
		block := b.block[:min(len(b.block), end-b.step)]
		b.stream.Fill(block)
		b.teach(block)
	}
	return nil
}

func (b *ruleBatch) teach(block []learn.Transition) {
	network := b.lead.Holder.Gradients() == nil
	for _, l := range b.byLane {
		for i, alpha := 0, l.Alpha; i < len(block) && l.stoppedAt == 0; i++ {
			if l.decay != 0 {
				alpha = cell.Decay(l.Alpha, l.decay, b.step+i)
			}
			b.shown = block[i]
			if network {
				b.watchForSpike(l, b.shown.From)
			}
			l.rule.Learn(&b.shown, alpha)
			l.check(b.step + i + 1)
		}
	}
	b.step += len(block)
}

func (b *ruleBatch) cut(int) bool { return b.stream.Cut }
