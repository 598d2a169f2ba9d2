package learn

import "example.com/triadlab.git/approx"

// A bootstrap gives v(s′), the estimate that stands in for the rest of the return.
// It is 0 where the episode ends. With q the learner's function and q′ a target network or a twin,
// control has four (van Hasselt et al. 2018):
//
//	q(s′, argmax q)     plain
//	q′(s′, argmax q′)   with a target network
//	q′(s′, argmax q)    double
//	q(s′, argmax q′)    inverse double
type bootstrap struct {
	chooser approx.Function // picks the next action
	valuer  approx.Function // values it
	double  bool            // these are two functions, each with its part
	policy  *Policy         // nil in prediction
	greedy  bool            // off-policy control: the next action is the greedy one, whichever was taken
}

func newBootstrap(s *Setup, own, target approx.Function) *bootstrap {
	b := &bootstrap{chooser: own, valuer: target, double: s.Double}
	if s.Inverse {
		b.chooser, b.valuer = target, own
	}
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
	best, _ := b.policy.Greedy(b.chooser, t.To)
	return best
}

// value returns the value of the next point.
func (b *bootstrap) value(t *Transition) float64 {
	if b.greedy || t.Discount == 0 {
		return b.expected(t)
	}
	return b.valuer.Value(t.To)
}

// expected returns the mean value of the next state's actions under the learned policy.
// Off-policy, that is their maximum.
func (b *bootstrap) expected(t *Transition) float64 {
	switch {
	case t.Discount == 0:
		return 0
	case b.policy == nil:
		return b.valuer.Value(t.To)
	case b.double:
		return b.policy.doubleExpect(b.chooser, b.valuer, t.To)
	}
	return b.policy.expect(b.valuer, t.To)
}
