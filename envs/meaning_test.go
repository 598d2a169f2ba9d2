package envs

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/triadlab.git/internal/input"
)

func example(name string) *MDP { return must(Open(name, "testdata", nil)) }

func TestListsOfNumbersAreNotTakenForNames(t *testing.T) {
	// M = ½·1·(1 − 1.9) + ½·2·(2 − 1.9).
	near(t, "M", rates(example("weighting-ones.toml")), []float64{-0.35}, 1e-15)
	// v(2) = 1/(1 − γ), and each state before it is worth γ times the next.
	near(t, "v", values(example("matrix-row.toml")), []float64{8.1, 9, 10}, 1e-14)
	// v(2) = 1 + γ v(0) and v(0) = v(1) = γ v(2).
	near(t, "v", values(example("policy-vector.toml")), []float64{0.9 / 0.19, 0.9 / 0.19, 1 / 0.19}, 1e-14)
}

// numberedFile has states and actions numbered from 0. Action a leads to state a.
func numberedFile(states, actions int, line string) string {
	var rows []string
	for a := range actions {
		rows = append(rows, fmt.Sprintf("{ from = '*', action = %d, to = %d, reward = 1 }", a, a%states))
	}
	return fmt.Sprintf("gamma = 0.9\nstates = %d\n%s\ntransitions = [%s]", states, line, strings.Join(rows, ", "))
}

func TestAListHasTheOneMeaningThatFits(t *testing.T) {
	for _, c := range []struct {
		states, actions int
		list, plain     string
	}{
		{3, 2, "start = [1, 0, 0]", "start = 0"},
		{3, 2, "start = [0, 2]", "start = { 0 = 0.5, 2 = 0.5 }"},
		{2, 2, "start = [0.0, 1.0]", "start = 1"},
		{2, 2, "start = ['0', '1']", "start = '*'"},
		{3, 2, "weighting = [1, 1, 2]", "weighting = [0.25, 0.25, 0.5]"},
		{3, 2, "weighting = { 0 = 30, 2 = 10 }", "weighting = [0.75, 0, 0.25]"},
		{2, 2, "weighting = [1, 3]", "weighting = [0.25, 0.75]"},
		{2, 2, "target = [1, 1]", "target = 1"},
		{3, 2, "target = ['1', '0', '1']", "target = [[0, 1], [1, 0], [0, 1]]"},
		{3, 2, "behavior = [[0.25, 0.75], [0.25, 0.75], [0.25, 0.75]]", "behavior = [0.25, 0.75]"},
		{2, 2, "behavior = ['0', '1']", "behavior = 'uniform'"},
		{4, 3, "target = [0, 0, 1]", "target = 2"},
	} {
		t.Run(c.list, func(t *testing.T) {
			same(t, must(fromText(numberedFile(c.states, c.actions, c.list))), must(fromText(numberedFile(c.states, c.actions, c.plain))))
		})
	}
}

func TestAnAmbiguousListIsRefusedWithItsSpellings(t *testing.T) {
	chain := func(states int, first, second string) string {
		return fmt.Sprintf("states = %d\ntransitions = [{ from = '*', to = %s, probability = 0.5 }, { from = '*', to = %s, probability = 0.5 }]", states, first, second)
	}
	const backwards = "\ntransitions = [{ from = 1, action = 1, to = 0 }, { from = 0, action = '*', to = 1 }, { from = 1, action = 0, to = 1 }]"
	for text, want := range map[string]string{
		numberedFile(2, 2, "start = [0, 1]"):        `write start = { 0 = "1/2", 1 = "1/2" }; for probabilities in order write start = { 1 = 1 }`,
		numberedFile(3, 2, "weighting = [2, 1, 0]"): "for probabilities in order write weighting = { 0 = 0.66",
		numberedFile(3, 2, "weighting = 1"):         `write weighting = "1"; for the same weight everywhere write weighting = "uniform"`,
		numberedFile(3, 2, "weighting = [1, 1]"):    "expected 3 probabilities",
		numberedFile(3, 2, "start = [1, 1, 0]"):     "probabilities sum to 2",
		numberedFile(3, 3, "target = [0, 1, 0]"):    "write target = { 1 = 1 }; for an action for each state write target = [[1, 0, 0], [0, 1, 0], [1, 0, 0]]",
		numberedFile(3, 3, "target = [2, 0, 1]"):    "for names with equal shares",
		numberedFile(2, 2, "target = ['1', '0']"):   "target = [[0, 1], [1, 0]]",
		numberedFile(2, 2, "behavior = [1, 1]"):     "write behavior = { 0 = 0.5, 1 = 0.5 }",
		numberedFile(4, 2, "target = [1, 1, 0]"):    "has 3 items, but there are 4 states",
		chain(2, "[0, 1]", "1"):                     `write to = { 0 = "1/2", 1 = "1/2" }; for probabilities in order write to = { 1 = 1 }`,
		chain(3, "[0, 0, 1]", "[0, 1, 2]"):          `write to = { 0 = "2/3", 1 = "1/3" }`,
		chain(4, "[0, 0, 1]", "1"):                  "can be read in more than one way",
		chain(3, "[0.5, 0.5]", "1"):                 "expected 3 probabilities",
		"features = [[1], [2]]" + backwards:         "write states = [0, 1] for the order of their numbers, or states = [1, 0]",
		"behavior = [0.9, 0.1]" + backwards:         "write actions = [0, 1]",
	} {
		if _, err := fromText(text); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v\nwant %s", text, err, want)
		}
	}
	same(t, must(fromText(chain(2, "[0, 1]", "[0.5, 0.5]"))), must(fromText(chain(2, "1", "'*'"))))
}

func TestAnAbsorbingStateEndsTheEpisode(t *testing.T) {
	// d ∝ (1, 0.1), so M = (1·(1 − 1.98) + 0.1·2·2)/1.1.
	m := example("absorbing.toml")
	near(t, "M", rates(m), []float64{-0.58 / 1.1}, 1e-15)
	same(t, must(fromText(string(m.TOML()))), m)

	for _, c := range []struct {
		end, loop string
		visits    float64
	}{
		{"{ name = 'end' }", "", 0},
		{"{ name = 'end', features = [0] }", "", 0},
		{"{ name = 'end', features = [0], terminal = false }", "", 1},
		{"{ name = 'end', features = [2] }", "", 1}, // as in Baird's star
		{"{ name = 'end', features = [0] }", ", reward = 1", 1},
	} {
		m := must(fromText(fmt.Sprintf("states = [{ name = 'a', features = [1] }, %s]\n"+
			"transitions = [{ from = 'a', to = 'end' }, { from = 'end', to = 'end'%s }]", c.end, c.loop)))
		near(t, c.end+c.loop, must(m.Visits(m.Behavior))[1:], []float64{c.visits}, 0)
		same(t, must(fromText(string(m.TOML()))), m)
	}
}

func TestATargetThatTheRewardsLeaveOpenMustBeGiven(t *testing.T) {
	const moves = "{ from = '*', action = 'left', to = 0, reward = 1 }, { from = '*', action = 'right', to = 1, reward = 1 }"
	for text, refused := range map[string]bool{
		string(example("no-target.toml").TOML()):                                                          true,
		"gamma = 0.9\nstates = 2\ntransitions = [" + moves + "]":                                          true,
		"gamma = 0.9\nstates = 2\ntransitions = [" + moves + ", { from = '*', action = 'quit', to = 0 }]": true,
		"gamma = 0.9\nstates = [{ target = 'left' }, {}]\ntransitions = [" + moves + "]":                  true,
		"gamma = 0\nstates = 2\ntransitions = [" + moves + "]":                                            false, // nothing is bootstrapped
		"gamma = 0.9\nstates = 2\ntransitions = [{ from = '*', action = ['a', 'b'], to = 1 }]":            false,
		"gamma = 0.9\ngrid = ['S..', '...', '..G']":                                                       false,
		"gamma = 1\ngrid = ['S..', '...', '..G']":                                                         false, // all moves tie, but not all policies
	} {
		if _, err := must(fromText(text)).TargetPolicy(); input.IsError(err) != refused {
			t.Errorf("%s\ngave %v", text, err)
		}
	}
}

// length returns the expected steps of an episode from each state.
func length(m *MDP, p Policy) []float64 {
	process := m.follow(p)
	steps := slices.Repeat([]float64{1}, len(m.States))
	return must(steps, process.Sum(steps))
}

func TestUndiscountedTiesGoToTheFirstActionThatEndsSoon(t *testing.T) {
	// From 5, staking 3 takes 1.84 steps, staking 1 takes 2.24, and staking 0 adds a whole step.
	stakes := example("stakes.toml")
	best := must(stakes.Optimal(0))
	if tied := best.Tied[stakes.First[5]:stakes.First[6]]; fmt.Sprint(tied) != "[true true false true]" || best.Greedy[5] != stakes.First[5]+1 {
		t.Errorf("ties %v, greedy %d", tied, best.Greedy[5]-stakes.First[5])
	}

	lake := must(fromText(`gamma = 1
slip = "2/3"
pit_reward = 0
grid = ["SFFFFFFF", "FFFFFFFF", "FFFHFFFF", "FFFFFHFF", "FFFHFFFF", "FHHFFFHF", "FHFFHFHF", "FFFHFFFG"]`))
	best = must(lake.Optimal(0))
	// No policy that is sure of the goal needs fewer than 116.965 steps (value iteration in numpy).
	if steps := length(lake, best.Policy)[0]; steps > 2*116.965 {
		t.Errorf("episodes last %v steps", steps)
	}
	near(t, "return", []float64{lake.Return(best.Policy)}, []float64{1}, 1e-12)
}

func TestUndiscountedEpisodesLastAtMostTwiceAsLongAsTheyMust(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := anySpec(t, 1)
		for k := range spec.Transitions {
			spec.Transitions[k].Reward = 0
		}
		m := must(spec.Build())
		for _, p := range deterministic(m) {
			if len(m.follow(p).loops()) == 0 {
				chosen := length(m, must(m.Optimal(0)).Policy)
				if floats.Max(floats.DivTo(chosen, chosen, length(m, p))) > 2+1e-9 {
					t.Fatalf("%v is more than twice as quick", p)
				}
			}
		}
	})
}
