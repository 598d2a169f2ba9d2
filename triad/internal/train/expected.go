package train

import (
	"fmt"
	"slices"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/learn"
)

// A sweeper makes the mean of a rule's updates over a Problem.
type sweeper func(p *learn.Problem, alpha float64) error

// A sweepBatch replaces sampling by the synchronous mean update. It has one lane.
type sweepBatch struct {
	learners
	sweep   sweeper
	problem *learn.Problem

	// In control, the policy that problem belongs to:
	greedy, latest []int
	epsilon        float64
	// Where actions are nearly tied, a few policies take turns for the rest of the run.
	recent []knownProblem
}

// A knownProblem is the Problem of one greedy policy.
type knownProblem struct {
	greedy []int
	*learn.Problem
}

// A sweepBatch keeps the Problems of this many policies, and fewer if they have this many moves.
const recentProblems, recentMoves = 64, 1 << 18

func (b *sweepBatch) size() (seeds, stride int) { return 1, 16 }

func (b *sweepBatch) cut(int) bool { return false }

func (b *sweepBatch) start(run, _ int) (err error) {
	b.reset(run)
	b.problem = nil
	if err = b.followPolicy(); err == nil {
		b.sweep, err = b.newSweeper(b.byLane[0])
	}
	return unable(err)
}

func (b *sweepBatch) advance(steps int) error {
	for l, end := b.byLane[0], b.step+steps; b.step < end && l.stoppedAt == 0; {
		if err := b.followPolicy(); err != nil {
			return unable(err)
		}
		if b.lead.Holder.Gradients() == nil {
			for point := range b.values {
				b.watchForSpike(l, point)
			}
		}
		if err := b.sweep(b.problem, cell.Decay(l.Alpha, l.decay, b.step)); err != nil {
			return unable(err)
		}
		b.step++
		l.check(b.step)
	}
	return nil
}

func unable(err error) error {
	if err == nil {
		return nil
	}
	return Unable{fmt.Errorf("no expected update: %w", err)}
}

// followPolicy keeps the Problem that of the present policy.
func (b *sweepBatch) followPolicy() (err error) {
	c, l := b.lead, b.byLane[0]
	if !c.Task.Control {
		if b.problem == nil {
			b.problem, err = c.Problem(&c.Task.Data, c.Holder.Gradients())
		}
		return err
	}
	epsilon := cell.Decay(c.Settings.Number("epsilon"), c.Settings.Number("epsilon_decay"), b.step)
	b.latest = c.Task.Greedy(b.latest, cell.ReadValues(b.values, l.Estimate))
	if b.problem != nil && epsilon == b.epsilon && slices.Equal(b.latest, b.greedy) {
		return nil
	}
	if epsilon != b.epsilon {
		b.recent = nil
	}
	b.greedy, b.epsilon, l.Policy.Epsilon = slices.Clone(b.latest), epsilon, c.Task.Softness(epsilon)
	b.problem, err = b.greedyProblem()
	return err
}

func (b *sweepBatch) greedyProblem() (*learn.Problem, error) {
	for _, known := range slices.Backward(b.recent) {
		if slices.Equal(known.greedy, b.greedy) {
			return known.Problem, nil
		}
	}
	data, err := b.lead.Task.DataFor(b.greedy, b.epsilon)
	if err != nil {
		return nil, err
	}
	p, err := b.lead.Problem(&data, b.lead.Holder.Gradients())
	if err != nil {
		return nil, err
	}
	if len(b.recent) >= min(recentProblems, recentMoves/len(p.Moves)) && len(b.recent) > 0 {
		b.recent = slices.Delete(b.recent, 0, 1)
	}
	b.recent = append(b.recent, knownProblem{b.greedy, p})
	return p, nil
}

// newSweeper uses the rule itself wherever one transition decides its update, so that the runs
// check the method's matrix. Only a rule with a memory, such as a trace, is run by its matrix.
func (b *sweepBatch) newSweeper(l *learner) (sweeper, error) {
	method, spare := b.lead.Settings.Method(), l.Setup
	rule, sweeps := method.New(&spare).(learn.Sweeper)
	switch {
	case sweeps && l.N == 1:
		l.Estimate = spare.Estimate
	case method.Memoryless(l.Config):
		if method.Mean == nil {
			fresh := func() approx.Function { return b.lead.Holder.New(l.Values.Weights(), cell.NoLimit) }
			if err := learn.NewProbe(method, l.Config, b.problem, fresh).CheckMemoryless(); err != nil {
				return nil, err
			}
		}
		rule = learn.Synchronous(method, &l.Setup)
	case method.Mean == nil:
		return nil, fmt.Errorf("%s has a memory here, and no Mean", method.Name)
	default:
		return (&matrixRule{method: method, learner: l, holder: b.lead.Holder}).sweep, nil
	}
	return func(p *learn.Problem, alpha float64) error {
		rule.Sweep(p, alpha)
		return nil
	}, nil
}
