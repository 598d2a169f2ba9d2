package learn

import "example.com/triadlab.git/approx"

// An update is a rule in two halves, so that several transitions can share one step.
type update interface {
	// gather adds rate times a transition's change to the coming step. The weights stay as they are.
	gather(t *Transition, rate float64)
}

// A learner is a value function with the tricks that belong to it alone.
type learner struct {
	values    approx.Function
	bootstrap *bootstrap
	optimizer *optimizer
	update    update
}

// tricks wraps an update in the tricks of DQN, each of which is optional: replay, a target
// network, double estimates and an optimizer.
type tricks struct {
	*Setup
	learner *learner
	twin    *learner       // the other estimator, in double learning without a target network
	replay  *replay        // nil without replay
	target  *targetNetwork // nil without one
}

func withTricks(s *Setup, expected bool, newUpdate func(*learner) update) *tricks {
	r := &tricks{Setup: s}
	newLearner := func(values, target approx.Function) *learner {
		l := &learner{values: values, bootstrap: newBootstrap(s, values, target, expected), optimizer: newOptimizer(s)}
		l.update = newUpdate(l)
		return l
	}
	switch {
	case s.hasTarget():
		r.target = newTargetNetwork(s)
		r.learner = newLearner(s.Values, r.target.values)
	case s.Double:
		other := s.Values.Clone()
		r.learner, r.twin = newLearner(s.Values, other), newLearner(other, s.Values)
		s.Estimate = &twins{a: s.Values, b: other}
	default:
		r.learner = newLearner(s.Values, s.Values)
	}
	if s.Replay > 0 {
		r.replay = &replay{capacity: s.Replay}
	}
	return r
}

// Learn takes one step: from the transition itself, or with replay from the mean of a batch.
func (r *tricks) Learn(t *Transition, alpha float64) {
	if r.twin != nil && r.Rand.Uint64()&1 == 0 {
		r.learner, r.twin = r.twin, r.learner
	}
	l := r.learner
	rate := l.optimizer.begin(alpha)
	if r.replay == nil {
		l.update.gather(t, rate)
	} else {
		r.replay.add(t)
		for range r.Batch {
			l.update.gather(r.replay.draw(r.Rand), rate/float64(r.Batch))
		}
	}
	r.step(alpha)
}

// Sweep takes one step from every transition, each weighted by how often it occurs.
func (r *tricks) Sweep(p *Problem, alpha float64) {
	rate := r.learner.optimizer.begin(alpha)
	for i := range p.Moves {
		m := &p.Moves[i]
		r.learner.update.gather(&m.Transition, rate*p.Visits[m.From]*m.Probability)
	}
	r.step(alpha)
}

func (r *tricks) step(alpha float64) {
	r.learner.optimizer.apply(r.learner.values, alpha)
	if r.target != nil {
		r.target.follow(r.learner.values.Weights())
	}
}

// hasTricks reports whether any trick is on. Each keeps something from step to step.
func (c Config) hasTricks() bool {
	return c.Replay > 0 || c.hasTarget() || c.Double || c.Optimizer == "adam"
}

func (c Config) hasTarget() bool { return c.TargetPeriod > 0 || c.Polyak > 0 }

// hasTwins reports double learning with two estimators, the form used without a target network.
func (c Config) hasTwins() bool { return c.Double && !c.hasTarget() }
