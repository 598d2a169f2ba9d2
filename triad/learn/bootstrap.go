package learn

import "example.com/triadlab.git/approx"

// A bootstrap gives v(s′), the estimate that stands in for the rest of the return.
// It is 0 where the episode ends.
type bootstrap struct {
	own    approx.Function // the learner's function
	target approx.Function // values s′: own, a target network or a twin
	double bool            // own picks the action that target values
	policy *Policy         // nil in prediction
	greedy bool            // off-policy control: the next action is the greedy one, whichever was taken
}

func newBootstrap(s *Setup, own, target approx.Function) *bootstrap {
	b := &bootstrap{own: own, target: target, double: s.Double}
	if s.Control {
		b.policy, b.greedy = s.Policy, s.OffPolicy
	}
	return b
}

// point returns the next point.
func (b *bootstrap) point(t *Transition) int {
	if !b.greedy {
		return t.To
	}
	best, _ := b.policy.Greedy(b.own, t.To)
	return best
}

// value returns the value of the next point.
func (b *bootstrap) value(t *Transition) float64 {
	if b.greedy || t.Discount == 0 {
		return b.expected(t)
	}
	return b.target.Value(t.To)
}

// expected returns the mean value of the next state's actions under the learned policy.
// Off-policy, that is their maximum.
func (b *bootstrap) expected(t *Transition) float64 {
	switch {
	case t.Discount == 0:
		return 0
	case b.policy == nil:
		return b.target.Value(t.To)
	case b.double:
		return b.policy.doubleExpect(b.own, b.target, t.To)
	}
	return b.policy.expect(b.target, t.To)
}
