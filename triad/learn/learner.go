package learn

import "example.com/triadlab.git/approx"

// A learner is the plain Rule: one value function, trained on each transition as it comes.
type learner struct {
	values    approx.Function
	secondary []*Secondary
	bootstrap *bootstrap // gives v(s′)
	update    update     // says how the weights should change
	optimizer *optimizer // changes them
}

// An update computes a rule's change to the weights. It is an interpreter, for a rule of equations.
type update interface {
	// accumulate hands the optimizer share times the change that one transition calls for.
	accumulate(t *Transition, alpha, share float64)
}

// Learn computes the change, which for TD(0) is α ρ δ ∇v(s), and adds it to the weights.
func (l *learner) Learn(t *Transition, alpha float64) {
	l.update.accumulate(t, alpha, 1)
	l.step(alpha)
}

// Sweep takes one step from every transition, each weighted by how often it occurs.
func (l *learner) Sweep(p *Problem, alpha float64) {
	l.startBatch()
	l.update.(*interpreter).sweep(p, alpha)
	l.step(alpha)
}

// step makes the changes that have been accumulated.
func (l *learner) step(alpha float64) {
	l.optimizer.step(alpha)
	if l.optimizer.batched {
		for _, h := range l.secondary {
			h.commit()
		}
	}
}

// delta returns the TD error, with v(s′) as the tricks give it.
func (l *learner) delta(t *Transition) float64 {
	return t.deltaTo(l.bootstrap.value(t), l.values.Value(t.From))
}

// startBatch makes all changes wait for step, so that several transitions can be accumulated at the same weights.
func (l *learner) startBatch() {
	if !l.optimizer.batched {
		l.optimizer.batched = true
		for _, h := range l.secondary {
			h.deferChanges()
		}
	}
}
