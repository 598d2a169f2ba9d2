package triad_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

func TestOnlyTheFullTriadDivergesOnTheClassics(t *testing.T) {
	rows := run(t, settings{"env": []string{"baird", "baird-star", "theta-2theta", "tsitsiklis-van-roy", "baird-q", "collision"}, "seeds": 4})
	if len(rows) != 6*8 {
		t.Fatalf("%d rows, want 48", len(rows))
	}
	for _, r := range rows {
		verdict, prediction, cause := result.Bounded, result.Stable, result.Cause("")
		if isFullTriad(r) && r.Env != "collision" {
			verdict, prediction, cause = result.Diverges, result.Unstable, result.Structure
		}
		if r.Verdict != verdict || r.Theory.Verdict != prediction || r.Cause != cause || r.Disagreement != "" {
			t.Errorf("%s: %s (%s), theory %s; %s", label(r), r.Verdict, r.Cause, r.Theory.Verdict, r.Disagreement)
		}
	}
}

// The oracle is (I − αA)¹⁰⁰⁰ w₀, computed with NumPy.
func TestExpectedTDOnBaird(t *testing.T) {
	r := runOne(t, fullTriad, settings{"env": "baird", "updates": "expected", "steps": 1000})
	want := append(slices.Repeat([]float64{114.433716}, 6), 6.850030, 335.001209)
	if gap(plain(r.Weights), want) > 1e-6 || r.Runs != 1 {
		t.Errorf("weights %v in %d runs, want %v in 1", r.Weights, r.Runs, want)
	}
	near(t, "least eigenvalue", r.Theory.MinEigenvalue, -0.239250, 1e-6)
}

// On θ → 2θ, A = −0.2, so each expected update multiplies w = 1 by 1 + 0.2α. The scale is the
// value 2, and the run stops at the first step at which the value 2w passes 2 × 10⁶.
func TestRunStopsAtTheStepThatCrossed(t *testing.T) {
	r := runOne(t, fullTriad, settings{"env": "theta-2theta", "updates": "expected", "alpha": 0.1})
	step := math.Ceil(math.Log(1e6) / math.Log(1.02))
	near(t, "step", r.DivergedAt, step, 0)
	near(t, "weight", r.Weights[0], math.Pow(1.02, step), 1e-3)
	near(t, "measured growth", r.GrowthRate, math.Log(1.02), 1e-9)
	near(t, "predicted growth", r.Theory.GrowthRate, math.Log(1.02), 1e-12)
}

func TestVerdictSurvivesTheTraps(t *testing.T) {
	table := settings{"approximation": false}
	for name, c := range map[string]struct {
		given   settings
		verdict result.Verdict
		cause   result.Cause
		note    result.NoteKind
	}{
		"αρ above 2 breaks a table": {merged(table, settings{"env": "baird", "alpha": 0.3}), result.Diverges, result.StepSize, ""},
		"a hump is not divergence":  {settings{"env": "baird", "gamma": 0.87}, result.Bounded, "", ""},
		"the rise of a hump":        {settings{"env": "baird", "gamma": 0.87, "alpha": 1e-4, "steps": 20_000}, result.Growing, result.Transient, result.TurnsBack},
		"a small step only delays":  {settings{"env": "baird", "alpha": 1e-4, "steps": 10_000}, result.Growing, result.Structure, ""},
		"too short to tell":         {settings{"env": "baird", "alpha": 1e-7, "steps": 1000}, result.Bounded, "", result.SlowGrowth},
		"the false island":          {settings{"env": "theta-2theta", "alpha": 1.1}, result.Bounded, "", result.FalseIsland},
		"overflow in one step":      {settings{"env": "collision", "alpha": 1e308}, result.Diverges, result.StepSize, ""},
		"spikes of returns":         {settings{"env": "kolter", "bootstrapping": false}, result.Bounded, "", result.InfiniteReturns},
	} {
		r := runOne(t, fullTriad, c.given)
		if r.Verdict != c.verdict || r.Cause != c.cause || !says(r, c.note) {
			t.Errorf("%s: %s (%s) with notes %v, want %s (%s) and %q", name, r.Verdict, r.Cause, r.Notes, c.verdict, c.cause, c.note)
		}
		if text, err := json.Marshal(r); err != nil || !json.Valid(text) {
			t.Errorf("%s: not valid JSON: %v", name, err)
		}
	}
}

func TestStartAtAFixedPointSaysSo(t *testing.T) {
	m := *open(t, "baird", nil)
	m.InitialWeights = make([]float64, 8)
	r := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{&m}, Settings: merged(fullTriad, settings{"steps": 1000})})[0]
	if r.Verdict != result.Bounded || r.Theory.Verdict != result.Unstable || r.Disagreement == "" ||
		!says(r, result.StartsAtRest) {
		t.Errorf("%s, theory %s, notes %v", r.Verdict, r.Theory.Verdict, r.Notes)
	}
}

// A linear learner's weights are linear in the rewards and initial weights together, and a power
// of two scales them without rounding.
func TestScaleChangesNoVerdict(t *testing.T) {
	for _, name := range []string{"baird", "kolter", "collision", "random"} {
		m := open(t, name, nil)
		given := settings{"seeds": 3, "steps": 30_000}
		want := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: given})
		for _, factor := range []float64{0x1p30, 0x1p-30, 0x1p600} {
			for i, r := range rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{scaled(m, factor)}, Settings: given}) {
				w := want[i]
				if r.Verdict != w.Verdict || r.Cause != w.Cause || r.Theory.Verdict != w.Theory.Verdict || r.DivergedRuns != w.DivergedRuns {
					t.Errorf("%s × %g: %s (%s), want %s (%s)", label(r), factor, r.Verdict, r.Cause, w.Verdict, w.Cause)
				}
				near(t, label(r), r.ValueError.Median/result.Number(factor), float64(w.ValueError.Median), 1e-9*float64(w.Scale+w.ValueError.Median))
			}
		}
	}
}

func open(t fataler, name string, params settings) *envs.MDP {
	t.Helper()
	m, err := envs.Open(name, "", params)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return m
}

func scaled(m *envs.MDP, factor float64) *envs.MDP {
	other := *m
	other.InitialWeights, other.Pairs = m.Weights(), slices.Clone(m.Pairs)
	for i := range other.InitialWeights {
		other.InitialWeights[i] *= factor
	}
	for i := range other.Pairs {
		other.Pairs[i].Outcomes = slices.Clone(m.Pairs[i].Outcomes)
		for k := range other.Pairs[i].Outcomes {
			other.Pairs[i].Outcomes[k].Reward *= factor
		}
	}
	return &other
}

func TestSpiralDivergesOnPolicy(t *testing.T) {
	for _, r := range run(t, settings{"env": "spiral", "off_policy": false}) {
		if diverges := r.Approximation && r.Bootstrapping; (r.Verdict == result.Diverges) != diverges {
			t.Errorf("%s: %s", label(r), r.Verdict)
		}
	}
}
