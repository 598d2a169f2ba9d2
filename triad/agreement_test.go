package triad_test

import (
	"flag"
	"math"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// TestMain makes the property tests seeded and quick, unless flags say otherwise.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "12", "rapid.nofailfile": "true", "rapid.shrinktime": "2s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func randomMDP(t *rapid.T) settings {
	return settings{
		"env": "random", "gamma": rapid.SampledFrom([]float64{0.5, 0.7}).Draw(t, "gamma"),
		"params.seed":     rapid.IntRange(1, 1e6).Draw(t, "seed"),
		"params.states":   rapid.IntRange(3, 5).Draw(t, "states"),
		"params.features": 2, "params.episodic": rapid.Bool().Draw(t, "episodic"),
	}
}

// agree checks that the mean of sampled runs follows the expected update. Sampling along a
// trajectory adds a bias of order α, which is allowed for beside five standard errors.
func agree(t fataler, e triad.Experiment) {
	t.Helper()
	const seeds, alpha = 16, 0.001
	with := func(more settings) []result.Row {
		other := e
		other.Settings = merged(e.Settings, settings{"alpha": alpha, "steps": 4000, "seeds": 1}, more)
		return rowsOf(t, other)
	}
	var runs [][]result.Row
	for seed := range seeds {
		runs = append(runs, with(settings{"seed": seed}))
	}
	for i, expected := range with(settings{"updates": "expected"}) {
		if expected.Verdict == result.Skipped {
			t.Fatalf("%s: skipped: %v", label(expected), expected.Notes)
		}
		for k, want := range plain(expected.Weights) {
			sample := make([]float64, seeds)
			for seed := range sample {
				sample[seed] = float64(runs[seed][i].Weights[k])
			}
			mean, sd := stat.MeanStdDev(sample, nil)
			if !(math.Abs(mean-want) <= 5*sd/math.Sqrt(seeds)+10*alpha*float64(expected.Scale)) {
				t.Fatalf("%s: weight %d is %g ± %g over seeds, and %g by expected updates", label(expected), k, mean, sd, want)
			}
		}
	}
}

func TestSampledRunsFollowTheExpectedUpdate(t *testing.T) {
	variants := []settings{
		{}, {"lambda": 0.5}, {"n": 3}, {"returns": "rollout"}, {"off_policy_mix": 0.4},
		{"on_policy_meaning": "evaluate-behavior"}, {"method": "tdc"}, {"method": "etd"}, {"ridge": 0.3},
	}
	for _, variant := range variants {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			for seed, episodic := range []bool{false, true} {
				agree(t, triad.Experiment{Settings: merged(variant, settings{
					"env": "random", "gamma": 0.6, "params.seed": seed + 3, "params.states": 4, "params.episodic": episodic,
				})})
			}
		})
	}
	rapid.Check(t, func(t *rapid.T) { agree(t, triad.Experiment{Settings: randomMDP(t)}) })
}

const periodic = `
gamma = 0.7
target = { on = 0.8, pay = 0.2 }
states = [{ name = "a", features = [1, 0] }, { name = "b", features = [1, 1] }, { name = "c", features = [0, 2] }]
transitions = [
  { from = "a", action = "on", to = "b", reward = 1 }, { from = "a", action = "pay", to = "b", reward = -2, reward_sd = 1 },
  { from = "b", action = "on", to = "c" },             { from = "b", action = "pay", to = "c", reward = 3, gamma = 0.2 },
  { from = "c", action = "on", to = "a", reward = 2 }, { from = "c", action = "pay", to = "a" },
]`

// State a is left for good, so it has no long-run visits.
const reducible = `
gamma = 0.7
start = { a = 1 }
target = { on = 0.8, off = 0.2 }
states = [{ name = "a", features = [1, 0] }, { name = "b", features = [1, 1] }, { name = "c", features = [0, 2] }]
transitions = [
  { from = "a", action = ["on", "off"], to = ["a", "b"], reward = 1 },
  { from = "b", action = "on", to = "c", reward = -1 }, { from = "b", action = "off", to = "b", reward = 2 },
  { from = "c", action = "on", to = "b" },              { from = "c", action = "off", to = "c", reward = 1 },
]`

func TestAgreementOnAwkwardChains(t *testing.T) {
	for _, text := range []string{periodic, reducible, "weighting = { a = 0.6, b = 0.3, c = 0.1 }\n" + periodic} {
		agree(t, triad.Experiment{MDPs: []*envs.MDP{fromText(t, text)}, Settings: settings{"off_policy_mix": 0.7}})
	}
}

// Expected updates run the rule itself, and the theory solves the method's matrix.
func TestExpectedUpdatesReachThePredictedFixedPoint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		method := rapid.SampledFrom([]string{"td", "residual-gradient", "tdrc", "lstd", "fitted-vi"}).Draw(t, "method")
		for _, r := range run(t, randomMDP(t), settings{"method": method, "updates": "expected", "alpha": 0.1, "steps": 5000}) {
			settled := float64(r.Theory.GrowthRate)*5000 < -25 || method == "lstd" && r.Bootstrapping
			if settled && gap(plain(r.Weights), plain(r.Theory.FixedPoint)) > 1e-7*float64(r.Scale) {
				t.Fatalf("%s: ended at %v, predicted %v", label(r), r.Weights, r.Theory.FixedPoint)
			}
			if settled && r.Bootstrapping && method != "residual-gradient" && r.ProjectedError.Median > 1e-7 {
				t.Fatalf("%s: projected error %v at TD's fixed point", label(r), r.ProjectedError.Median)
			}
		}
	})
}

// A table has no redundant weights, but on-policy it leaves state a unvisited, at its initial value.
func TestPolyakFixedPointKeepsUnvisitedValues(t *testing.T) {
	r := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{fromText(t, reducible)}, Settings: settings{
		"approximation": false, "bootstrapping": true, "off_policy": false, "polyak": 0.1, "updates": "expected", "alpha": 0.1, "steps": 5000,
	}})[0]
	if gap(plain(r.Weights), plain(r.Theory.FixedPoint)) > 1e-9 {
		t.Errorf("ended at %v, predicted %v", r.Weights, r.Theory.FixedPoint)
	}
}

func TestEnginesAgree(t *testing.T) {
	for _, given := range []settings{
		{"env": "random"}, {"env": "spiral"},
		{"env": "random", "task": "control", "approximator": "mlp", "hidden": "5x3", "activation": "tanh", "replay": 10, "batch": 2, "bootstrapping": true},
	} {
		short := settings{"steps": 40, "seeds": 1}
		tape := run(t, given, short, settings{"engine": "tape"})
		for i, r := range run(t, given, short) {
			if gap(plain(r.Weights), plain(tape[i].Weights)) > 1e-10 {
				t.Errorf("%s: compiled %v, tape %v", label(r), r.Weights, tape[i].Weights)
			}
		}
	}
}

// The tape always takes the plain loop. This fails for a setting that the loop reads, if lanes
// neither read it nor leave its cells to the loop.
func TestLanesOverlookNoSetting(t *testing.T) {
	for _, s := range triad.Settings() {
		if !s.Numeric || s.Role == "run" || strings.Contains(s.Name, ".") { // a method's own are read by its equations
			continue
		}
		value := 0.25
		if s.Whole {
			value = 3
		}
		for _, task := range []string{"prediction", "control"} {
			given := merged(fullTriad, settings{"env": "random", "task": task, "alpha_decay": 0.1, "steps": 40, "seeds": 1})
			given[s.Name] = min(max(value, s.Min), s.Max)
			lanes, loop := runOne(t, given), runOne(t, given, settings{"engine": "tape"})
			if gap(plain(lanes.Weights), plain(loop.Weights)) > 1e-10 {
				t.Errorf("%s in %s: lanes %v, loop %v", s.Name, task, lanes.Weights, loop.Weights)
			}
		}
	}
}

// With w = (1, 1) the values are (1, 2, 2), and the cycle visits each state a third of the time.
// Under the target, r = (0.4, 0.6, 1.6) and the discounts are (0.7, 0.6, 0.7), which gives V by hand.
func TestMeasuresAtTheStart(t *testing.T) {
	a := (0.4 + 0.7*0.6 + 0.7*0.6*1.6) / (1 - 0.7*0.6*0.7)
	c := 1.6 + 0.7*a
	b := 0.6 + 0.6*c
	rows := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{fromText(t, periodic)}, Settings: settings{"steps": 1, "seeds": 1}})
	for _, r := range rows {
		near(t, "value error", r.ValueError.Start, math.Sqrt(((1-a)*(1-a)+(2-b)*(2-b)+(2-c)*(2-c))/3), 1e-12)
		near(t, "max value error", r.MaxValueError.Start, max(a-1, b-2, c-2), 1e-12)
	}
	// The Bellman errors are (0.8, −0.2, 0.3). A table keeps them all; the features lose their part along (2, −2, 1).
	near(t, "table's projected error", rows[0].ProjectedError.Start, math.Sqrt(0.77/3), 1e-12)
	near(t, "linear projected error", rows[7].ProjectedError.Start, math.Sqrt((0.77-2.3*2.3/9)/3), 1e-12)
}
