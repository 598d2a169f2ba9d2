package train

import (
	"fmt"
	"slices"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/learn"
)

// Unable is the error of a cell that proves, once started, to be beyond its method.
type Unable struct{ Reason error }

func (u Unable) Error() string { return fmt.Sprint("no expected update: ", u.Reason) }

// expectedUpdates replaces sampling by the mean of a rule's updates over all transitions.
type expectedUpdates struct {
	*learner
	problem *learn.Problem // the distribution of transitions
	sweep   func(p *learn.Problem, alpha float64) error

	// In control, the policy that problem belongs to:
	greedy, latest []int
	epsilon        float64
	// Where actions are nearly tied, a few policies take turns for the rest of the run.
	recent []policyProblem
}

// A policyProblem is the Problem of one greedy policy.
type policyProblem struct {
	greedy []int
	*learn.Problem
}

// The Problems of recentProblems policies are kept, and fewer if they have recentMoves moves together.
const recentProblems, recentMoves = 64, 1 << 18

func newExpectedUpdates(l *learner) (*expectedUpdates, error) {
	e := &expectedUpdates{learner: l}
	err := e.followPolicy()
	if err == nil {
		err = e.chooseSweep()
	}
	if err != nil {
		return nil, Unable{err}
	}
	return e, nil
}

func (e *expectedUpdates) update() error {
	err := e.followPolicy()
	if err == nil {
		for point := range e.values {
			e.watchForSpike(point)
		}
		err = e.sweep(e.problem, e.alpha())
	}
	if err != nil {
		return Unable{err}
	}
	return nil
}

// followPolicy replaces the Problem when the policy has changed.
func (e *expectedUpdates) followPolicy() (err error) {
	c := e.cell
	if !c.Task.Control {
		if e.problem == nil {
			data, _ := c.Task.DataUnder(nil) // only control can fail
			e.problem, err = c.Problem(data, c.Approximator.Gradients())
		}
		return err
	}
	epsilon := cell.Decay(c.Settings.Epsilon, c.Settings.EpsilonDecay, e.step)
	e.latest = c.Task.Greedy(e.latest, cell.ReadValues(e.values, e.Estimate))
	if e.problem != nil && epsilon == e.epsilon && slices.Equal(e.latest, e.greedy) {
		return nil
	}
	if epsilon != e.epsilon {
		e.recent = nil
	}
	e.greedy, e.epsilon, e.Policy.Epsilon = slices.Clone(e.latest), epsilon, c.Task.TargetEpsilon(epsilon)
	e.problem, err = e.greedyProblem()
	return err
}

func (e *expectedUpdates) greedyProblem() (*learn.Problem, error) {
	for _, known := range slices.Backward(e.recent) {
		if slices.Equal(known.greedy, e.greedy) {
			return known.Problem, nil
		}
	}
	data, err := e.cell.Task.DataFor(e.greedy, e.epsilon)
	if err != nil {
		return nil, err
	}
	p, err := e.cell.Problem(&data, e.cell.Approximator.Gradients())
	if err != nil {
		return nil, err
	}
	if len(e.recent) >= min(recentProblems, recentMoves/len(p.Moves)) && len(e.recent) > 0 {
		e.recent = slices.Delete(e.recent, 0, 1)
	}
	e.recent = append(e.recent, policyProblem{e.greedy, p})
	return p, nil
}

// chooseSweep uses the rule itself wherever one transition decides its update, so that the runs
// check the method's matrix. Traces and n-step returns are run by the matrix, if there is one.
func (e *expectedUpdates) chooseSweep() error {
	method, trial := e.cell.Settings.Method, e.Setup
	rule, sweeps := method.New(&trial).(learn.Sweeper)
	switch {
	case sweeps && e.N == 1 && !e.tracesByMatrix():
		e.Estimate = trial.Estimate
	case method.Memoryless(e.Config):
		if method.Mean == nil {
			fresh := func() approx.Function { return e.cell.Approximator.New(e.Values.Weights(), cell.NoLimit) }
			if err := learn.NewProbe(method, e.Config, e.problem, fresh).CheckMemoryless(); err != nil {
				return err
			}
		}
		rule = learn.Synchronous(method, &e.Setup)
	case method.Mean == nil:
		return fmt.Errorf("%s has a memory here, and no Mean", method.Name)
	default:
		e.sweep = (&matrixRule{Setup: &e.Setup, method: method, approximator: e.cell.Approximator}).sweep
		return nil
	}
	e.sweep = func(p *learn.Problem, alpha float64) error {
		rule.Sweep(p, alpha)
		return nil
	}
	return nil
}

// tracesByMatrix reports that the rule keeps traces and no other memory, and has a matrix. That is
// far cheaper to apply than a sweep, which carries a trace for every state.
func (e *expectedUpdates) tracesByMatrix() bool {
	method := e.cell.Settings.Method
	step, _ := method.Step(e.Config)
	if step == nil || len(step.Memory()) == 0 || len(step.Numbers) > 0 || method.Plain == nil || !method.Plain(e.Config) ||
		e.problem.Features == nil || e.cell.Approximator.Size() > maxMatrix {
		return false
	}
	_, err := method.Mean(e.problem, e.Config)
	return err == nil
}
