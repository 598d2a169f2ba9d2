package learn

import (
	"slices"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/internal/kernel"
)

// A targetNetwork is a copy u of the value function that lags behind it. Either u ← w once a
// period, or u ← u + τ (w − u) at every step, which is Polyak averaging.
type targetNetwork struct {
	values        approx.Function
	period, steps int
	tau           float64
	average       []float64 // u, under Polyak averaging
}

func newTargetNetwork(s *Setup) *targetNetwork {
	u := &targetNetwork{values: s.Values.Clone(), period: s.TargetPeriod, tau: s.Polyak}
	if u.tau > 0 {
		u.average = slices.Clone(s.Values.Weights())
	}
	return u
}

// follow is called after each step, with the new weights.
func (u *targetNetwork) follow(w []float64) {
	u.steps++
	if u.tau > 0 {
		kernel.Axpby(u.tau, w, 1-u.tau, u.average)
		u.values.SetWeights(u.average)
	} else if u.steps%u.period == 0 {
		u.values.SetWeights(w)
	}
}
