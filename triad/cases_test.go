package triad_test

import (
	"math"
	"testing"

	"example.com/triadlab.git/triad/result"
)

// Each file stands for a kind of cell whose cause is easy to mistake. The oracle is NumPy, which
// integrated the mean update, unless a derivation is given.
func TestHardCauses(t *testing.T) {
	control, network := settings{"task": "control"}, settings{"approximator": "mlp", "hidden": "8", "off_policy": false}
	for _, c := range []struct {
		file   string
		given  settings
		theory result.Prediction
		cause  result.Cause
		note   result.NoteKind
	}{
		{"control-stepsize", control, result.Unstable, result.Structure, ""},
		{"control-structure", control, result.Stable, result.StepSize, result.Overshoots},
		{"mlp-step", network, result.Stable, result.StepSize, result.Overshoots},
		{"etd-stepsize", settings{"approximation": false, "method": "etd", "alpha": 0.03}, result.StepTooLarge, result.Variance, result.InfiniteTraces},
		{"levels-off", nil, result.Stable, result.Transient, result.LevelsOff},
		// M = 0.9 × ⅛ (⅛ − 3/16) + 0.1 × ⅜ (⅜ − 3/16) = 0, and g = 0.15.
		{"drift", nil, result.Unstable, result.Structure, result.SteadyDrift},
	} {
		r := runOne(t, fullTriad, settings{"env": "testdata/" + c.file + ".toml", "seeds": 4}, c.given)
		if r.Theory.Verdict != c.theory || r.Cause != c.cause || !says(r, c.note) {
			t.Errorf("%s: %s by %s, theory %s, notes %v", c.file, r.Verdict, r.Cause, r.Theory.Verdict, r.Notes)
		}
		if c.file == "control-structure" {
			near(t, "‖w‖ where the flow settles", result.Number(norm(plain(r.Theory.FixedPoint))), 0.202, 5e-4)
		}
	}
}

func norm(w []float64) (length float64) {
	for _, x := range w {
		length = math.Hypot(length, x)
	}
	return length
}

func TestRoundingIsNoEigenvalue(t *testing.T) {
	theory := func(given settings) result.Theory {
		return runOne(t, fullTriad, settings{"seeds": 1, "steps": 1}, given).Theory
	}
	// On θ → 2θ, M = (5 − 6γ) / 2.
	if edge := theory(settings{"env": "theta-2theta", "gamma": "5/6"}); edge.Verdict != result.Stable || edge.Eigenvalues[0].Re != 0 {
		t.Errorf("on the edge: %+v", edge)
	}
	for gamma, want := range map[string]bool{"5/6": true, "4/5": false, "9/10": false} {
		row := runOne(t, fullTriad, settings{"env": "theta-2theta", "gamma": gamma, "seeds": 1, "steps": 100})
		if _, said := row.Note(result.ZeroMeanUpdate); said != want {
			t.Errorf("γ = %s: notes %v", gamma, row.Notes)
		}
	}
	if past := theory(settings{"env": "theta-2theta", "gamma": 5.0/6 + 1e-11}); past.Verdict != result.Unstable {
		t.Errorf("just past the edge: %+v", past)
	}
	// Baird's two leading eigenvalues have the sum (15 − 17γ) / 7.
	if edge := theory(settings{"env": "baird", "gamma": "15/17"}); edge.Verdict == result.Unstable || edge.MinEigenvalue != 0 {
		t.Errorf("a pair on the axis: %+v", edge)
	}
	// A long period is a whole fit. Baird's features can hold any values, so that multiplies the error by γ.
	for _, period := range []float64{1e3, 1e6, 1e10} {
		long := theory(settings{"env": "baird", "gamma": 0.95, "alpha": 0.7, "target_period": period})
		near(t, "a period's radius", result.Number(math.Exp(float64(long.GrowthRate)*period)), 0.95, 1e-6)
	}
	// The far end of the corridor has a share near 10⁻¹⁷, but a table's fixed point is the true values all the same.
	corridor := theory(settings{"env": "testdata/corridor.toml", "approximation": false})
	if corridor.Verdict != result.Stable || !(corridor.FixedPointError < 1e-9) || !(corridor.MinEigenvalue > 0 && corridor.MinEigenvalue < 1e-15) {
		t.Errorf("rare states: %+v", corridor)
	}
}

// The corridor's one reward is seen only after 29 moves, each with a ratio of 4.
func TestMonteCarloSaysWhyItLearnedNothing(t *testing.T) {
	r := runOne(t, settings{"env": "testdata/corridor.toml", "approximation": false, "bootstrapping": false, "off_policy": true, "seeds": 2, "steps": 1000})
	note, _ := r.Note(result.NoisyReturns)
	if spread, _ := note.Values["spread"].(float64); !(spread > 0x1p28 && spread <= 0x1p29) {
		t.Errorf("notes %v, want a standard deviation just under √(4²⁹)", r.Notes)
	}
}

// The oracle is training by expected updates with a small step, which follows the same flow by Euler's method.
func TestANetworksFlowRunsAwayWhereSmallStepsDo(t *testing.T) {
	deepQ := settings{
		"env": "theta-2theta", "task": "control", "gamma": 0.99, "approximator": "mlp", "hidden": "32",
		"updates": "expected", "alpha": 0.002, "steps": 10_000, "seeds": 1,
	}
	ran := 0
	for seed := 8; seed <= 17; seed++ {
		r := runOne(t, fullTriad, deepQ, settings{"seed": seed})
		ran += r.Theory.RunawayRuns
		if r.Theory.RunawayRuns != r.DivergedRuns {
			t.Errorf("seed %d: %s, theory %+v", seed, r.Verdict, r.Theory)
		}
		if r.DivergedRuns == 1 {
			near(t, "time", r.Theory.RunawayTime, 0.002*float64(r.DivergedAt), 0.3*float64(r.Theory.RunawayTime))
		}
	}
	if ran == 0 || ran == 10 {
		t.Errorf("%d of 10 ran away: the seeds should show both fates", ran)
	}
}
