package triad_test

import (
	"slices"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
)

// The MDP has 72,000 outcomes. One seed draws fewer, so they are worked out as they come, and nine
// draw more, so they are listed. The first seed's run must not notice.
func TestListingTheOutcomesChangesNoRun(t *testing.T) {
	m, err := envs.Open("random", "", map[string]any{"states": 200, "actions": 3, "branching": 120, "features": 3})
	if err != nil {
		t.Fatal(err)
	}
	finals := func(seeds int) (weights [][]float64) {
		given := settings{"approximation": true, "off_policy": true, "gamma": 0.5, "steps": 9000, "seeds": seeds}
		for _, r := range rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: given}) {
			weights = append(weights, plain(r.Weights))
		}
		return weights
	}
	if alone, inCompany := finals(1), finals(9); len(alone) != 2 || !slices.EqualFunc(alone, inCompany, slices.Equal) {
		t.Errorf("the first seed ends at %v alone, and at %v among nine", alone, inCompany)
	}
}

// With features 1 and k, and equal shares, M = (1 (1 − γk) + k (k − γk)) / 2, which is 1.6 at k = 2 and γ = 0.3.
func TestEnvironmentKeysApplyToAnMDPFromGo(t *testing.T) {
	m := fromText(t, `gamma = 0.3
		states = ["a", "b"]
		features = [[1], [5]]
		weighting = [0.5, 0.5]
		transitions = [{from = "*", to = "b"}]`)
	given := merged(fullTriad, settings{"features": [][]float64{{1}, {2}}, "steps": 1, "seeds": 1})
	r := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: given})[0]
	near(t, "M", r.Theory.MinEigenvalue, 1.6, 1e-12)
}
