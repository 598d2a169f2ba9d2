package format_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/internal/input"
)

func TestListsOfNumbersAreNotTakenForNames(t *testing.T) {
	// M = ½·1·(1 − 1.9) + ½·2·(2 − 1.9).
	envtest.Near(t, "M", envtest.Rates(envtest.Example("weighting-ones.toml")), []float64{-0.35}, 1e-15)
	// v(2) = 1/(1 − γ), and each state before it is worth γ times the next.
	envtest.Near(t, "v", envtest.Values(envtest.Example("matrix-row.toml")), []float64{8.1, 9, 10}, 1e-14)
	// v(2) = 1 + γ v(0) and v(0) = v(1) = γ v(2).
	envtest.Near(t, "v", envtest.Values(envtest.Example("policy-vector.toml")), []float64{0.9 / 0.19, 0.9 / 0.19, 1 / 0.19}, 1e-14)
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
			envtest.Same(t, envtest.Must(envtest.FromText(numberedFile(c.states, c.actions, c.list))), envtest.Must(envtest.FromText(numberedFile(c.states, c.actions, c.plain))))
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
		if _, err := envtest.FromText(text); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v\nwant %s", text, err, want)
		}
	}
	envtest.Same(t, envtest.Must(envtest.FromText(chain(2, "[0, 1]", "[0.5, 0.5]"))), envtest.Must(envtest.FromText(chain(2, "1", "'*'"))))
}

func TestAnAbsorbingStateEndsTheEpisode(t *testing.T) {
	// d ∝ (1, 0.1), so M = (1·(1 − 1.98) + 0.1·2·2)/1.1.
	m := envtest.Example("absorbing.toml")
	envtest.Near(t, "M", envtest.Rates(m), []float64{-0.58 / 1.1}, 1e-15)
	envtest.Same(t, envtest.Must(envtest.FromText(string(m.TOML()))), m)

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
		m := envtest.Must(envtest.FromText(fmt.Sprintf("states = [{ name = 'a', features = [1] }, %s]\n"+
			"transitions = [{ from = 'a', to = 'end' }, { from = 'end', to = 'end'%s }]", c.end, c.loop)))
		envtest.Near(t, c.end+c.loop, envtest.Must(m.Visits(m.Behavior))[1:], []float64{c.visits}, 0)
		envtest.Same(t, envtest.Must(envtest.FromText(string(m.TOML()))), m)
	}
}
