package mdp_test

import (
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

func TestATargetThatTheRewardsLeaveOpenMustBeGiven(t *testing.T) {
	const moves = "{ from = '*', action = 'left', to = 0, reward = 1 }, { from = '*', action = 'right', to = 1, reward = 1 }"
	for text, refused := range map[string]bool{
		string(envtest.Example("no-target.toml").TOML()):                                                  true,
		"gamma = 0.9\nstates = 2\ntransitions = [" + moves + "]":                                          true,
		"gamma = 0.9\nstates = 2\ntransitions = [" + moves + ", { from = '*', action = 'quit', to = 0 }]": true,
		"gamma = 0.9\nstates = [{ target = 'left' }, {}]\ntransitions = [" + moves + "]":                  true,
		"gamma = 0\nstates = 2\ntransitions = [" + moves + "]":                                            false, // nothing is bootstrapped
		"gamma = 0.9\nstates = 2\ntransitions = [{ from = '*', action = ['a', 'b'], to = 1 }]":            false,
		"gamma = 0.9\ngrid = ['S..', '...', '..G']":                                                       false,
		"gamma = 1\ngrid = ['S..', '...', '..G']":                                                         false, // all moves tie, but not all policies
	} {
		if _, err := envtest.Must(envtest.FromText(text)).TargetPolicy(); input.IsError(err) != refused {
			t.Errorf("%s\ngave %v", text, err)
		}
	}
}

// length returns the expected steps of an episode from each state.
func length(m *mdp.MDP, p mdp.Policy) []float64 {
	timed := *m
	timed.Pairs = slices.Clone(m.Pairs)
	for i, pair := range timed.Pairs {
		timed.Pairs[i].Outcomes = slices.Clone(pair.Outcomes)
		for k := range pair.Outcomes {
			timed.Pairs[i].Outcomes[k].Reward = 1
		}
	}
	steps, _, err := timed.Evaluate(p)
	return envtest.Must(steps, err)
}

func TestUndiscountedTiesGoToTheFirstActionThatEndsSoon(t *testing.T) {
	// From 5, staking 3 takes 1.84 steps, staking 1 takes 2.24, and staking 0 adds a whole step.
	stakes := envtest.Example("stakes.toml")
	best := envtest.Must(stakes.Optimal(0))
	if tied := best.Tied[stakes.First[5]:stakes.First[6]]; fmt.Sprint(tied) != "[true true false true]" || best.Greedy[5] != stakes.First[5]+1 {
		t.Errorf("ties %v, greedy %d", tied, best.Greedy[5]-stakes.First[5])
	}

	lake := envtest.Must(envtest.FromText(`gamma = 1
slip = "2/3"
pit_reward = 0
grid = ["SFFFFFFF", "FFFFFFFF", "FFFHFFFF", "FFFFFHFF", "FFFHFFFF", "FHHFFFHF", "FHFFHFHF", "FFFHFFFG"]`))
	best = envtest.Must(lake.Optimal(0))
	// No policy that is sure of the goal needs fewer than 116.965 steps (value iteration in numpy).
	if steps := length(lake, best.Policy)[0]; steps > 2*116.965 {
		t.Errorf("episodes last %v steps", steps)
	}
	envtest.Near(t, "return", []float64{lake.Return(best.Policy)}, []float64{1}, 1e-12)
}

func TestUndiscountedEpisodesLastAtMostTwiceAsLongAsTheyMust(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := anySpec(t, 1)
		for k := range spec.Transitions {
			spec.Transitions[k].Reward = 0
		}
		m := envtest.Must(spec.Build())
		for _, p := range deterministic(m) {
			if _, _, err := m.Evaluate(p); err == nil {
				chosen := length(m, envtest.Must(m.Optimal(0)).Policy)
				if floats.Max(floats.DivTo(chosen, chosen, length(m, p))) > 2+1e-9 {
					t.Fatalf("%v is more than twice as quick", p)
				}
			}
		}
	})
}

func TestATargetChosenAmongTiesIsNoted(t *testing.T) {
	// Only from the corner are there two shortest ways.
	notes := envtest.Must(envtest.FromText("gamma = 0.9\ngrid = ['S.', '.G']")).TargetNotes()
	if len(notes) != 1 || notes[0].Values["count"] != 1.0 || notes[0].Values["action"] != "down" {
		t.Errorf("notes %v", notes)
	}
	if notes := envtest.Builtin("stay-or-go", nil).TargetNotes(); notes != nil {
		t.Errorf("without ties: %v", notes)
	}
}
