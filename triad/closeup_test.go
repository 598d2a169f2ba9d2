package triad_test

import (
	"slices"
	"testing"

	"example.com/triadlab.git/triad/result"
)

// Seed 1 collapses and seed 2 diverges, so the second shows the verdict.
func TestTheCloseupShowsARunThatFailed(t *testing.T) {
	r := runOne(t, deepQ, settings{"seeds": 2})
	c := r.Record.Closeup
	last := len(c.Steps) - 1
	if c.Seed != 2 || c.Steps[last] != r.Record.Runs[1].DivergedAt || c.Largest[last] < 1e6*r.Scale || c.LeastEigenvalue[last-1] >= 0 {
		t.Errorf("seed %d, to step %d: largest value %v, least eigenvalue %v", c.Seed, c.Steps[last], c.Largest[last], c.LeastEigenvalue[last-1])
	}
	if c.Point != "one, right" { // the step from feature 1 to feature 2
		t.Errorf("the run is said to be driven by %s", c.Point)
	}
	dead := runOne(t, deepQ, settings{"seeds": 1}).Record.Closeup
	if live := dead.LiveUnits; live[0] < 0.3 || live[len(live)-1] != 0 {
		t.Errorf("the share of live units goes from %v to %v", live[0], live[len(live)-1])
	}
}

// In prediction on θ → 2θ, D = I/2 and both states lead to the second, so the local matrix is
// K [1, −γ; 0, 1 − γ] / 2. Its eigenvalues are the roots of m² − trace m + determinant.
func TestTheLocalEigenvalueFollowsFromTheKernel(t *testing.T) {
	const gamma = 0.9
	c := runOne(t, fullTriad, settings{"env": "theta-2theta", "approximator": "mlp", "activation": "tanh", "hidden": "8", "steps": 100, "seeds": 1}).Record.Closeup
	k, m := c.Kernels[0].Entries, c.LeastEigenvalue[0]
	trace := (k[0][0] - gamma*k[0][1] + (1-gamma)*k[1][1]) / 2
	determinant := (k[0][0]*k[1][1] - k[0][1]*k[1][0]) * (1 - gamma) / 4
	if trace*trace < 4*determinant {
		near(t, "the real part", m, float64(trace/2), 1e-9)
	} else if near(t, "the polynomial", m*m-trace*m+determinant, 0, 1e-9); m > trace/2 {
		t.Errorf("%v is the greater root", m)
	}
}

// A target network that is never copied keeps every target where it began.
func TestTheTargetIsThatOfTheTargetNetwork(t *testing.T) {
	moves := func(series []result.Number) bool { return slices.Min(series) < slices.Max(series) }
	for period, want := range map[int]bool{0: true, 10_000: false} {
		c := runOne(t, deepQ, settings{"seeds": 1, "steps": 200, "target_period": period}).Record.Closeup
		if !moves(c.Estimate) || moves(c.Target) != want {
			t.Errorf("period %d: targets %v", period, c.Target)
		}
	}
}

// Near the edge only some seeds blow up within the run. The weights that are drawn must be of one that did.
func TestTheCloseupOfALinearCellIsOfASeedThatDiverged(t *testing.T) {
	given := merged(fullTriad, settings{"env": "theta-2theta", "alpha": 0.1, "steps": 900})
	runs := runOne(t, given).Record.Runs
	survivor := slices.IndexFunc(runs, func(r result.Run) bool { return r.DivergedAt == 0 })
	r := runOne(t, given, settings{"seed": survivor + 1})
	c := r.Record.Closeup
	if w := c.Weights[0]; c.Seed == int64(survivor+1) || w[len(w)-1] < 1e6 || c.Network != nil {
		t.Errorf("seed %d ends at %v", c.Seed, w[len(w)-1])
	}
}
