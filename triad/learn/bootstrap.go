package learn

import "example.com/triadlab.git/approx"

// A bootstrap gives v(s′), the estimate that stands in for the rest of the return.
type bootstrap struct {
	target  approx.Function // values s′: the learner's own function, a target network or a twin
	chooser approx.Function // in double learning, picks the action that target values; else nil
	policy  *Policy         // averages over the actions of s′; nil where the transition names the point
}

// newBootstrap averages over the learned policy's actions off-policy, where that is the maximum,
// and on-policy if asked for the expected value.
func newBootstrap(s *Setup, values, target approx.Function, expected bool) *bootstrap {
	b := &bootstrap{target: target}
	if s.Control && (expected || s.OffPolicy) {
		b.policy = s.Policy
	}
	if s.Double {
		b.chooser = values
	}
	return b
}

func (b *bootstrap) value(t *Transition) float64 {
	switch {
	case t.Discount == 0:
		return 0
	case b.policy == nil:
		return b.target.Value(t.To)
	case b.chooser != nil:
		return b.policy.doubleExpect(b.chooser, b.target, t.To)
	}
	return b.policy.expect(b.target, t.To)
}
