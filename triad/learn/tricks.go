package learn

import "example.com/triadlab.git/approx"

// The settings of the tricks, for Method.Uses. They serve any rule that is written as equations.
var (
	predictionTricks = []string{"ridge", "optimizer", "clip", "replay", "warmup", "priority", "target_period", "polyak"}
	controlTricks    = append([]string{"double"}, predictionTricks...)
)

// tricks wraps a learner in the tricks of DQN, each of which is optional: replay, a target
// network and double estimates.
type tricks struct {
	*Setup
	learner *learner
	twin    *learner       // the other estimator, in double learning without a target network
	replay  *replay        // nil without replay
	target  *targetNetwork // nil without one

	steps int // so far, under replay
	// The latest batch: its places in replay, their importance weights and their points.
	drawn, from, to []int
	weights         []float64
}

// withTricks returns a learner, wrapped in the tricks that the Setup asks for, if any.
func withTricks(s *Setup, newUpdate func(*learner) update) Sweeper {
	r := &tricks{Setup: s}
	newLearner := func(values, target approx.Function) *learner {
		l := &learner{values: values, bootstrap: newBootstrap(s, values, target), optimizer: newOptimizer(s, values)}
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
	s.Bootstrap = func(t *Transition) float64 { return r.learner.bootstrap.value(t) }
	if s.Replay > 0 {
		r.replay = newReplay(s.Config)
	}
	if r.replay == nil && r.target == nil && r.twin == nil {
		return r.learner
	}
	return r
}

// Learn takes one step: from the transition itself, or with replay from the mean of a batch.
func (r *tricks) Learn(t *Transition, alpha float64) {
	if r.twin != nil && r.Rand.Uint64()&1 == 0 {
		r.learner, r.twin = r.twin, r.learner
	}
	if r.replay == nil {
		r.learner.update.accumulate(t, alpha, 1)
	} else {
		r.replay.add(t)
		r.steps++
		if r.steps <= r.Warmup {
			return
		}
		r.accumulateBatch(alpha)
	}
	r.learner.step(alpha)
	r.moveTarget()
}

// accumulateBatch draws a batch from replay. Priorities change only after all of it has been drawn.
func (r *tricks) accumulateBatch(alpha float64) {
	l := r.learner
	l.startBatch()
	r.drawn, r.weights, r.from, r.to = r.drawn[:0], r.weights[:0], r.from[:0], r.to[:0]
	for range r.Batch {
		at, weight := r.replay.draw(r.Rand)
		t := &r.replay.stored[at]
		r.drawn, r.weights, r.from, r.to = append(r.drawn, at), append(r.weights, weight), append(r.from, t.From), append(r.to, t.To)
	}
	prefetch(l.bootstrap.valuer, r.to)
	if l.bootstrap.double {
		prefetch(l.bootstrap.chooser, r.to)
	}
	prefetch(l.values, r.from)
	for i, at := range r.drawn {
		l.update.accumulate(&r.replay.stored[at], alpha, r.weights[i]/float64(r.Batch))
	}
	if r.Priority > 0 {
		for _, at := range r.drawn {
			r.replay.prioritize(at, l.delta(&r.replay.stored[at]))
		}
	}
}

func prefetch(f approx.Function, points []int) {
	if network, ok := f.(approx.Prefetcher); ok {
		network.Prefetch(points)
	}
}

// Sweep makes an expected update.
func (r *tricks) Sweep(p *Problem, alpha float64) {
	r.learner.Sweep(p, alpha)
	r.moveTarget()
}

func (r *tricks) moveTarget() {
	if r.target != nil {
		r.target.follow(r.learner.values.Weights())
	}
}

// hasTricks reports whether any trick is on. Each keeps something from step to step.
func (c Config) hasTricks() bool {
	return c.Replay > 0 || c.hasTarget() || c.Double || c.Optimizer == "adam" || c.Clip > 0
}

func (c Config) hasTarget() bool { return c.TargetPeriod > 0 || c.Polyak > 0 }

// hasTwins reports double learning with two estimators, the form used without a target network.
func (c Config) hasTwins() bool { return c.Double && !c.hasTarget() }
