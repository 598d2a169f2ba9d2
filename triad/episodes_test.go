package triad_test

import (
	"math"
	"slices"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

var tabularControl = settings{"approximation": false, "bootstrapping": true, "behavior": "epsilon-greedy", "epsilon": 0.1}

// NumPy gives −26.9 ± 0.4 for SARSA and −49.7 ± 0.5 for Q-learning, with 60 seeds.
func TestReturnsOnTheCliff(t *testing.T) {
	rows := run(t, tabularControl, settings{"env": "cliff", "alpha": 0.5, "episodes": 500, "seeds": 60})
	near(t, "SARSA", rows[0].EpisodeReturn.Mean, -26.9, 2)
	near(t, "Q-learning", rows[1].EpisodeReturn.Mean, -49.7, 2)
	if curve := rows[0].Record.Curve; !curve.InEpisodes || slices.Max(curve.Steps) != 500 || rows[0].Settings["steps"] != nil {
		t.Errorf("the curve ends at %d, with the settings %v", slices.Max(curve.Steps), rows[0].Settings)
	}
}

// With 40,000 runs in NumPy, left peaks at 94% under Q-learning, and at 50.6% under double Q-learning.
func TestMaximizationBiasInTheStartState(t *testing.T) {
	rows := run(t, tabularControl, settings{
		"env": "maximization-bias", "off_policy": true, "double": []bool{false, true}, "alpha": 0.1, "episodes": 100, "seeds": 2000,
	})
	for i, want := range []float64{0.94, 0.506} {
		left := rows[i].Record.Curve.StartActions[0]
		near(t, rows[i].Rule+": "+left.Action, slices.Max(left.Share[1:]), want, 0.025)
	}
}

// Every episode of this chain has three steps and pays 1 + 2 + 4, whatever looks ahead of the updates.
func TestEpisodesAreCountedWhole(t *testing.T) {
	m := fromText(t, `gamma = 0.5
		states = ["a", "b", "c"]
		start = "a"
		transitions = [{from = "a", to = "b", reward = 1}, {from = "b", to = "c", reward = 2}, {from = "c", done = true, reward = 4}]`)
	for _, length := range []settings{{"episodes": 10_000}, {"steps": 31}} {
		given := merged(length, settings{"task": "control", "n": []int{1, 5}, "seeds": 1, "approximation": false})
		for _, r := range rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: given}) {
			near(t, label(r), r.EpisodeReturn.Mean, 7, 1e-9)
			if run := r.Record.Runs[0]; length["episodes"] != nil && (run.Episodes != 10_000 || run.Steps != 30_000) {
				t.Errorf("%s: %d episodes in %d steps", label(r), run.Episodes, run.Steps)
			}
		}
	}
}

func TestEpisodesThatNeverEndDoNotHang(t *testing.T) {
	if _, err := triad.NewPlan(triad.Experiment{Settings: settings{"env": "baird", "episodes": 10}}); err == nil {
		t.Error("Baird's example has no episodes, yet the plan stands")
	}
	// The best policy leaves at once. With all values below theirs, the first greedy one stays for ever.
	m := fromText(t, `gamma = 0.5
		states = [{name = "a", action_features = {stay = [0], go = [1]}}]
		initial_weights = [-1]
		transitions = [{from = "a", action = "stay", to = "a"}, {from = "a", action = "go", done = true, reward = 1}]`)
	given := merged(fullTriad, settings{"task": "control", "behavior": "epsilon-greedy", "epsilon": 0, "episodes": 10, "seeds": 1})
	r := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: given})[0]
	if _, noted := r.Note(result.EndlessEpisode); !noted || !math.IsNaN(float64(r.EpisodeReturn.Mean)) {
		t.Errorf("notes %v, return %v", r.Notes, r.EpisodeReturn.Mean)
	}
}
