package explain_test

import (
	"testing"
)

// On θ → 2θ the first state bootstraps from the second, whose value is about twice its own, so its
// updates push outward. LayerNorm settles from all 30 starts in NumPy.
func TestANetworkIsExplained(t *testing.T) {
	x := explained(t, experiment(t, "theta-2theta task=control gamma=0.99 approximator=mlp hidden=32 seeds=4"))
	first := 0.0
	for _, p := range x.Points {
		if p.State == "one" {
			first += p.Push
		}
	}
	if x.Theory.RunawayRuns != 4 || first < 0.9 {
		t.Errorf("theory %+v, and the first state has %g of the push", x.Theory, first)
	}
	stops := map[any]bool{}
	for _, c := range x.Cures {
		stops[c.Value] = c.Stops()
	}
	// Residual gradient descends a loss, so it cannot run away.
	if !stops["layer"] || !stops["residual-gradient"] {
		t.Errorf("cures %+v", x.Cures)
	}
	if x = explained(t, experiment(t, "theta-2theta task=control gamma=0.5 approximator=mlp hidden=8 seeds=2")); x.Cures != nil {
		t.Errorf("cures for a flow that settles: %+v", x.Cures)
	}
}
