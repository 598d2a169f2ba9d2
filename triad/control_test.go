package triad_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

var tabularQ = settings{"task": "control", "approximation": false, "bootstrapping": true, "off_policy": true}

// The oracle is policy iteration.
func TestTabularQLearningReachesQStar(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := runOne(t, randomMDP(t), tabularQ, settings{
			"params.branching": 3, "params.states": 3, "behavior": "uniform", "alpha": 0.5, "alpha_decay": 0.01, "steps": 60_000, "seeds": 1,
		})
		if r.ValueError.Median > 0.05 || r.Regret.Median > 0.1 {
			t.Fatalf("error %v, regret %v", r.ValueError.Median, r.Regret.Median)
		}
	})
}

// On-policy control learns the best ε-greedy policy's values, and off-policy control learns Q*.
func TestEveryControlRuleLearnsItsOwnTarget(t *testing.T) {
	for _, variant := range []settings{
		{}, {"method": "expected-sarsa"}, {"lambda": 0.5}, {"returns": "rollout"}, {"double": true},
		{"replay": 500, "batch": 2, "target_period": 50}, {"behavior": "epsilon-greedy"}, {"updates": "expected", "steps": 20_000},
		{"updates": "expected", "lambda": 0.5, "steps": 20_000}, {"n": 3, "off_policy": false},
	} {
		for _, r := range run(t, settings{
			"env": "random", "params.states": 3, "params.branching": 3, "gamma": 0.5, "task": "control", "approximation": false,
			"epsilon": 0.5, "alpha": 0.3, "alpha_decay": 0.003, "steps": 60_000, "seeds": 3,
		}, variant) {
			if r.Verdict != result.Bounded || !(r.ValueError.Median < 0.04) {
				t.Errorf("%s with %v: %s, error %v → %v", label(r), variant, r.Verdict, r.ValueError.Start, r.ValueError.Median)
			}
		}
	}
}

// The oracle is NumPy, sweeping with the true max.
func TestExpectedQLearningOnBaird(t *testing.T) {
	r := runOne(t, fullTriad, settings{"env": "baird-q", "updates": "expected", "steps": 1000})
	near(t, "norm", r.WeightNorm.Median, 36.491003, 1e-6)
	if r.Theory.Verdict != result.Unstable || r.Theory.RunawayRuns != 1 {
		t.Errorf("the mean flow does not run away: %+v", r.Theory)
	}
}

func TestEpsilonGreedyBehaviorTamesBaird(t *testing.T) {
	r := runOne(t, fullTriad, settings{"env": "baird-q", "behavior": "epsilon-greedy", "seeds": 5})
	if r.Verdict != result.Bounded || r.SoftDivergedRuns > 0 {
		t.Errorf("%s, with %d runs out of range", r.Verdict, r.SoftDivergedRuns)
	}
}

func TestDoubleLearningRemovesOverestimation(t *testing.T) {
	rows := run(t, tabularQ, settings{"env": "maximization-bias", "double": []bool{false, true}, "seeds": 200})
	if single, double := rows[0].Overestimation.Mean, rows[1].Overestimation.Mean; single < 0.08 || math.Abs(float64(double)) > 0.03 {
		t.Errorf("overestimation is %v, and %v with double", single, double)
	}
}

func TestDeepQLearningBlowsUpAtEveryStepSize(t *testing.T) {
	deep := settings{"env": "theta-2theta", "task": "control", "gamma": 0.99, "approximator": "mlp", "hidden": "32", "seeds": 20}
	for _, r := range run(t, deep, settings{"alpha": 0.001, "steps": 5000}) {
		if isFullTriad(r) != (r.DivergedRuns > 0) {
			t.Errorf("%s: %d runs blew up", label(r), r.DivergedRuns)
		}
	}
	if r := runOne(t, deep, fullTriad, settings{"alpha": 0.0001, "steps": 50_000}); 2*r.DivergedRuns <= r.Runs {
		t.Errorf("at a tenth of the step, %d of %d runs blew up", r.DivergedRuns, r.Runs)
	}
}

// Staying for ever earns −0.5 / (1 − 0.9) = −5 from s0, and 0.9 × −5 from s1.
func TestRegretIsExact(t *testing.T) {
	m := *open(t, "stay-or-go", nil)
	m.Start, m.InitialActionWeights = []float64{0.5, 0.5}, make([]float64, len(m.PairWeights()))
	for i, pair := range m.Pairs {
		if m.Actions[pair.Action] == "stay" {
			m.PairFeatures().Row(i).AddTo(m.InitialActionWeights, 1)
		}
	}
	r := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{&m}, Settings: merged(tabularQ, settings{"steps": 1})})[0]
	near(t, "regret", r.Regret.Start, (1/0.19+5+0.9/0.19+4.5)/2, 1e-9)
}

func TestEndlessEpisodesDoNotHang(t *testing.T) {
	m := fromText(t, `
gamma = 1
initial_weights = [5, -5]
states = [{ name = "s", action_features = { wait = [1, 0], leave = [0, 1] } }]
transitions = [{ from = "s", action = "wait", to = "s", reward = -1 }, { from = "s", action = "leave", done = true }]`)
	rows := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: settings{
		"task": "control", "approximation": false, "bootstrapping": false, "epsilon": 0, "returns": "rollout", "steps": 100, "seeds": 1,
	}})
	for _, r := range rows {
		if !says(r, result.CutReturns) {
			t.Errorf("%s: notes %v", label(r), r.Notes)
		}
	}
}
