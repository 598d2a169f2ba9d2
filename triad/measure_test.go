package triad_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// errorsAtEveryStep is the oracle for curves: the value error after each update of a linear cell's
// first run, from its trace and the environment's exact values.
func errorsAtEveryStep(t *testing.T, given settings) []float64 {
	t.Helper()
	e := triad.Experiment{Settings: merged(fullTriad, given)}
	m, err := e.Environment()
	p, planErr := triad.NewPlan(e)
	if err != nil || planErr != nil {
		t.Fatal(err, planErr)
	}
	target, _ := m.TargetPolicy()
	truth, _, _ := m.Evaluate(target)
	visits := m.Weighting
	if visits == nil {
		visits, _ = m.Visits(m.Behavior)
	}
	steps := given["steps"].(int)
	trace, err := p.Trace(steps)
	if err != nil {
		t.Fatal(err)
	}
	errors, values := make([]float64, steps), make([]float64, len(truth))
	for step := range errors {
		m.Features.MulVec(values, trace.Steps[min(step, len(trace.Steps)-1)].Weights) // a stopped run stays as it is
		floats.Sub(values, truth)
		floats.Mul(values, values)
		errors[step] = math.Sqrt(floats.Dot(visits, values))
	}
	return errors
}

func TestMeanAndPeakErrorMatchTheErrorAtEveryStep(t *testing.T) {
	expected := settings{"env": "baird", "updates": "expected"}
	for name, given := range map[string]settings{
		"a quick decay":          merged(expected, settings{"ridge": 0.5, "steps": 100_000}),
		"a decay in a few steps": merged(expected, settings{"ridge": 1, "alpha": 0.5, "steps": 5000}),
		"a fast spiral":          merged(expected, settings{"gamma": 0.875, "alpha": 0.3, "steps": 20_000}),
		"a blow-up":              merged(expected, settings{"steps": 6000}),
		"a run of three steps":   merged(expected, settings{"steps": 3}),
		"a sampled decay":        {"env": "baird", "gamma": 0.8, "steps": 50_000},
		"a sampled spiral":       {"env": "baird", "gamma": 0.9, "steps": 20_000},
		"a sampled blow-up":      {"env": "baird", "steps": 20_000},
		"sampled noise":          {"env": "collision", "steps": 100_000},
	} {
		errors := errorsAtEveryStep(t, given)
		r := runOne(t, fullTriad, given, settings{"seeds": 1})
		mean, peak := stat.Mean(errors, nil), max(slices.Max(errors), float64(r.ValueError.Start))
		near(t, name+": mean", r.Record.Runs[0].MeanError, mean, mean/100)
		if given["updates"] != nil {
			near(t, name+": peak", r.PeakError.Median, peak, peak/50)
		}
	}
}

// On-policy, Monte Carlo on θ → 2θ stays in the second state, and multiplies w by 1 − 4α at each
// step there. Runs without a curve are measured least often.
func TestMeanErrorOfARunWithoutACurve(t *testing.T) {
	const steps = 10_000
	for _, alpha := range []float64{1e-5, 1e-4, 1e-3, 0.01, 0.1} {
		given := settings{"env": "theta-2theta", "approximation": true, "bootstrapping": false, "off_policy": false, "alpha": alpha, "steps": steps}
		late := runOne(t, given, settings{"seeds": 101}).Record.Runs[100]
		alone := runOne(t, given, settings{"seeds": 1, "seed": int(late.Seed)}).Record.Runs[0]
		near(t, fmt.Sprint("α = ", alpha), late.MeanError, float64(alone.MeanError), float64(alone.MeanError)/100)
	}
}

func TestSlowGrowthIsGrowth(t *testing.T) {
	for name, c := range map[string]struct {
		given settings
		want  result.Verdict
	}{
		// α sums to 2 log t, and the least eigenvalue is −0.239, so the error grows as t^0.48.
		"a power of t": {settings{"alpha": 0.05, "alpha_decay": 0.025, "updates": "expected"}, result.Growing},
		// The slowest eigenvalues are −0.021 ± 0.229i, and at γ = 0.87 their real part is positive.
		"an outward spiral": {settings{"gamma": 0.9, "steps": 1000}, result.Growing},
		"an inward spiral":  {settings{"gamma": 0.87, "steps": 700}, result.Bounded},
	} {
		if r := runOne(t, fullTriad, settings{"env": "baird"}, c.given); r.Verdict != c.want {
			t.Errorf("%s: %s", name, r.Verdict)
		}
	}
}

// The oracle is the spectrum. Where the mean update grows visibly and the error has risen, the
// verdict must not be bounded. Where it decays, only an error that is still rising may be called growing.
func TestGrowthAgreesWithTheExactMeanPath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	growing, bounded := 0, 0
	for range 300 {
		given := settings{"updates": "expected", "steps": 1000, "alpha": 0.005 * math.Pow(20, random.Float64())}
		if random.IntN(2) == 0 {
			given["env"], given["gamma"] = []string{"baird", "baird-star"}[random.IntN(2)], 0.85+0.11*random.Float64()
		} else {
			given = merged(given, settings{"env": "random", "params.seed": random.IntN(1e6), "params.states": 3, "params.features": 2, "gamma": 0.99})
		}
		r := runOne(t, fullTriad, given)
		curve := plain(r.Record.Curve.ValueError.Median)
		last, growth := curve[len(curve)-1], 1000*float64(r.Theory.GrowthRate)
		switch {
		case growth > 0.1 && last > max(float64(r.Scale), 2*curve[0]):
			if growing++; r.Verdict == result.Bounded {
				t.Errorf("%v grows, but is called bounded", given)
			}
		case growth < 0 && last < 0.9*slices.Max(curve):
			if bounded++; r.Verdict != result.Bounded {
				t.Errorf("%v has turned back, but is called %s", given, r.Verdict)
			}
		}
	}
	if growing < 30 || bounded < 30 {
		t.Errorf("only %d cells grow and %d turn back", growing, bounded)
	}
}

var deepQ = merged(fullTriad, settings{
	"env": "theta-2theta", "task": "control", "gamma": 0.99, "approximator": "mlp", "hidden": "32", "alpha": 0.001, "steps": 20_000,
})

// In these runs 20 pass the limit, and in 9 more all 32 units end with no positive input in any state.
func TestANetworkThatRunsAwayAndDiesCollapses(t *testing.T) {
	if r := runOne(t, deepQ); r.Verdict != result.Diverges || r.DivergedRuns != 20 || r.CollapsedRuns != 9 {
		t.Errorf("%s: %d diverged and %d collapsed", r.Verdict, r.DivergedRuns, r.CollapsedRuns)
	}
	// The first seed runs away and dies near step 650, so a long run has no checkpoint in the spike.
	short, long := runOne(t, deepQ, settings{"seeds": 1, "steps": 1000}), runOne(t, deepQ, settings{"seeds": 1, "steps": 500_000})
	if long.Verdict != result.Collapses || !long.Record.Runs[0].Collapsed || long.PeakError.Median < 443 {
		t.Errorf("%s, with a peak error of %v", long.Verdict, long.PeakError.Median)
	}
	near(t, "the peak", long.PeakError.Median, float64(short.PeakError.Median), 0.02*float64(short.PeakError.Median))
}

// On-policy the values go to 0 in every state, which is their true value and no sign of death.
func TestEqualValuesAreNoCollapse(t *testing.T) {
	if r := runOne(t, deepQ, settings{"bootstrapping": false, "alpha": 0.01, "seeds": 5}); r.Verdict != result.Bounded {
		t.Errorf("%s, with an error of %v", r.Verdict, r.ValueError.Median)
	}
}

// A tanh bounds how fast the values can rise, so they turn back before any unit saturates.
func TestANetworkThatComesBackIsNoted(t *testing.T) {
	r := runOne(t, deepQ, settings{"activation": "tanh", "alpha": 0.01, "seeds": 2, "steps": 5000})
	if _, noted := r.Note(result.Recovered); r.Verdict != result.Bounded || !noted {
		t.Errorf("%s, with a peak of %v and the notes %v", r.Verdict, r.PeakError.Median, r.Notes)
	}
}
