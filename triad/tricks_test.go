package triad_test

import (
	"math"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// One state pays 0 or, one time in ten, 10, and then the episode ends. Uniform replay learns the
// mean, 1. Priorities |δ| make it rest where 0.9 v² = 0.1 (10 − v)², at 2.5.
func TestPriorityBiasesAndCorrectionUndoesIt(t *testing.T) {
	m := fromText(t, `gamma = 0.9
transitions = [{ from = "s", probability = 0.9, done = true }, { from = "s", probability = 0.1, reward = 10, done = true }]`)
	given := merged(fullTriad, settings{
		"approximation": false, "replay": 4000, "batch": 8, "priority": 1, "priority_correction": []float64{0, 1}, "alpha": 0.002, "steps": 20_000, "seeds": 1,
	})
	rows := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: given})
	near(t, "biased", rows[0].Weights[0], 2.5, 0.3)
	near(t, "corrected", rows[1].Weights[0], 1, 0.2)
	if rows[0].Theory.Verdict != result.Unknown || rows[1].Theory.Verdict != result.Stable {
		t.Errorf("theory %s and %s", rows[0].Theory.Verdict, rows[1].Theory.Verdict)
	}
}

func TestWarmupAndClip(t *testing.T) {
	baird := merged(fullTriad, settings{"env": "baird", "seeds": 1})
	start := []float64{1, 1, 1, 1, 1, 1, 10, 1}
	moved := func(given settings) float64 {
		w := plain(runOne(t, baird, given).Weights)
		for i := range w {
			w[i] -= start[i]
		}
		return norm(w)
	}
	if still, later := moved(settings{"replay": 100, "warmup": 50, "steps": 50}), moved(settings{"replay": 100, "warmup": 50, "steps": 51}); still != 0 || later == 0 {
		t.Errorf("moved by %g within the warm-up, and by %g one step after it", still, later)
	}
	// The first mean update has a norm near 9.8, so a clip of 2 leaves a step of 2α, and one of 100 does nothing.
	expected := settings{"updates": "expected", "steps": 1}
	near(t, "clipped step", result.Number(moved(merged(expected, settings{"clip": 2}))), 0.02, 1e-12)
	near(t, "unclipped step", result.Number(moved(merged(expected, settings{"clip": 100}))), moved(expected), 1e-12)
}

// A table starts at q = (1, 0) for the actions a and b, and a pays −3. The first expected update of
// α = 1 halves each error, to q = (−0.75, 0.25), while the target stays at (1, 0). The four
// bootstraps are then 0.25, 1, 0 and −0.75, and the second update takes q(b) to (0.25 + bootstrap / 2) / 2.
func TestTheFourBootstraps(t *testing.T) {
	m := fromText(t, `gamma = 0.5
states = [{ name = "s", action_features = { a = [1], b = [0] } }]
transitions = [{ from = "s", action = "a", to = "s", reward = -3 }, { from = "s", action = "b", to = "s" }]`)
	for bootstrap, given := range map[float64]settings{
		0.25: {}, 1: {"target_period": 9}, 0: {"target_period": 9, "double": true}, -0.75: {"target_period": 9, "double": "inverse"},
	} {
		r := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: merged(fullTriad, given, settings{
			"task": "control", "approximation": false, "updates": "expected", "alpha": 1, "steps": 2,
		})})[0]
		near(t, r.Rule, r.Weights[1], (0.25+bootstrap/2)/2, 1e-12)
	}
}

// A network that can hold any values makes each fit a step of Q-iteration, so it reaches Q*.
func TestNeuralFittedQIteration(t *testing.T) {
	r := runOne(t, fullTriad, settings{
		"env": "stay-or-go", "method": "fitted-vi", "approximator": "mlp", "hidden": "16", "activation": "tanh",
		"updates": "expected", "steps": 100, "seeds": 2,
	})
	if r.Verdict != result.Bounded || !(r.MaxValueError.Q95 < 0.01) || r.Theory.Verdict != result.Unknown {
		t.Errorf("%s, error %v, theory %s", r.Verdict, r.MaxValueError, r.Theory.Verdict)
	}
}

func TestTricksComposeWithAnyRule(t *testing.T) {
	for _, r := range run(t, fullTriad, settings{
		"env": "gridworld", "method": []string{"qrc", "residual-gradient"}, "approximator": "mlp", "hidden": "8", "replay": 50, "batch": 4,
		"priority": 0.6, "priority_correction": 0.4, "warmup": 10, "clip": 1, "steps": 300, "seeds": 1,
	}) {
		if r.Verdict != result.Bounded || r.WeightNorm.Median == r.WeightNorm.Start || math.IsNaN(float64(r.ValueError.Median)) || len(r.Notes) > 0 {
			t.Errorf("%s: %s, notes %v", r.Rule, r.Verdict, r.Notes)
		}
	}
}
