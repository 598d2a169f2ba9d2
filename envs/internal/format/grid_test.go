package format_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

const lakeFile = `gamma = 0.9
slip = "2/3"
pit_reward = 0
grid = """
SFFF
FHFH
FFFH
HFFG
"""
`

const cliffFile = `gamma = 0.9
step_reward = -1
goal_reward = -1
pit_reward = -100
grid = [". . . .", ". . . .", "s x x g"]
`

func TestGridsHaveKnownOptimalValues(t *testing.T) {
	lake, cliff := envtest.Must(envtest.FromText(lakeFile)), envtest.Must(envtest.FromText(cliffFile))
	optimal := func(m *mdp.MDP) float64 { return m.Return(envtest.Must(m.Optimal(0)).Policy) }
	// The lake's values are those of Gymnasium's FrozenLake-v1, by value iteration in numpy.
	// The way round the cliff takes five steps.
	envtest.Near(t, "V*", []float64{optimal(lake), optimal(lake.WithGamma(0.99)), optimal(cliff), optimal(cliff.WithGamma(1))},
		[]float64{0.0688909049, 0.5420259320, -(1 - math.Pow(0.9, 5)) / 0.1, -5}, 1e-10)
	if !strings.Contains(fmt.Sprint(lake.Notes), `{ kind = "tiles", tilings = 2, size = 2 }`) {
		t.Errorf("notes %q", lake.Notes)
	}
}

func TestGridStatesCanBeRefined(t *testing.T) {
	m := envtest.Must(envtest.FromText("grid = ['S#', '.G']\nstates = [{ name = 'r1c0', behavior = 'right' }]"))
	envtest.Near(t, "behavior", m.Behavior, []float64{0.25, 0.25, 0.25, 0.25, 0, 0, 0, 1}, 0)
	if blocked := m.Pairs[3].Outcomes; len(blocked) != 1 || blocked[0].Next != 0 {
		t.Errorf("a move into the wall has outcomes %+v", blocked)
	}
}

func TestGridFaults(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"FHFH", "FHF", ":6: grid: row 2 has 3 cells, but the first has 4"},
		{"FFFH", "F?FH", `:7: grid: unknown cell '?'`},
		{"FFFH", "FF10H", `:7: grid: "FF10H" is no number: part the cells by spaces`},
		{"SFFF", "CFFF", ":4: grid has a cliff, which leads back to the start, but no start"},
		{"pit_reward = 0", "exit_pays = 'later'", `:3: exit_pays = "later": must be "on-entry" or "next-step"`},
		{"2/3", "3/2", ":2: slip = 1.5: must be from 0 to 1"},
		{"SFFF\nFHFH\nFFFH\nHFFG", "#G", ":4: grid has no cell to stand on"},
		{"pit_reward = 0", "transitions = []", ":3: transitions cannot be given together with grid"},
	} {
		if _, err := envtest.FromText(strings.Replace(lakeFile, c.old, c.new, 1)); !input.IsError(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestGenerators(t *testing.T) {
	const line, square = "states = 3\ntransitions = [{ from = '*', done = true }]", "grid = ['..', '..']"
	for _, c := range []struct {
		states, features string
		want             [][]float64
	}{
		{line, "'one-hot'", [][]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
		{line, "'aggregation'", [][]float64{{1, 0}, {1, 0}, {0, 1}}},
		{line, "'tiles'", [][]float64{{1, 0, 1, 0}, {1, 0, 0, 1}, {0, 1, 0, 1}}},
		{line, "'polynomial'", [][]float64{{1, -1, 1}, {1, 0, 0}, {1, 1, 1}}},
		{square, "{ kind = 'polynomial', degree = 1 }", [][]float64{{1, -1, -1}, {1, 1, -1}, {1, -1, 1}, {1, 1, 1}}},
		{square, "'tiles'", [][]float64{{1, 1, 0, 0, 0}, {1, 0, 1, 0, 0}, {1, 0, 0, 1, 0}, {1, 0, 0, 0, 1}}},
		{line + "\nshape = [3, 1]", "{ kind = 'aggregation', size = 3 }", [][]float64{{1}, {1}, {1}}},
	} {
		m := envtest.Must(envtest.FromText(c.states + "\nfeatures = " + c.features))
		for s, want := range c.want {
			envtest.Near(t, c.features, m.Features.Dense().RawRowView(s), want, 0)
		}
	}
	random := func(seed int) *mat.Dense {
		return envtest.Must(envtest.FromText(fmt.Sprintf("%s\nfeatures = { kind = 'random', count = 4, seed = %d }", line, seed))).Features.Dense()
	}
	envtest.Near(t, "‖Φ‖² of three unit rows", []float64{math.Pow(mat.Norm(random(1), 2), 2)}, []float64{3}, 1e-14)
	if !mat.Equal(random(1), random(1)) || mat.Equal(random(1), random(2)) {
		t.Error("random features do not follow their seed")
	}
}

func TestExitsAndCliffs(t *testing.T) {
	optimal := func(m *mdp.MDP, states ...string) (v []float64) {
		best := envtest.Must(m.Optimal(0))
		for _, name := range states {
			v = append(v, best.V[slices.Index(m.States, name)])
		}
		return v
	}
	// Value iteration in numpy gives the first two, and the way round the cliff takes five steps.
	envtest.Near(t, "4 × 3", optimal(envtest.Example("grid-4x3.toml"), "r0c0", "r0c1", "r0c2", "r2c0"), []float64{0.8116, 0.8678, 0.9178, 0.7053}, 5e-5)
	envtest.Near(t, "exits", optimal(envtest.Example("grid-exits.toml"), "r1c1"), []float64{4.3713}, 5e-5)
	envtest.Near(t, "cliff", optimal(envtest.Example("grid-cliff.toml"), "r1c0"), []float64{-5}, 0)

	// Paid on the next step, the exit's 8 is discounted once more, under any discount.
	const line = "gamma = 1\nstep_reward = -1\ngrid = 'S . +8'\nexit_pays = "
	envtest.Near(t, "on entry", optimal(envtest.Must(envtest.FromText(line+"'on-entry'")).WithGamma(0.5), "r0c0"), []float64{-1 + 4}, 0)
	envtest.Near(t, "next step", optimal(envtest.Must(envtest.FromText(line+"'next-step'")).WithGamma(0.5), "r0c0"), []float64{-1 - 0.5 + 2}, 0)

	m := envtest.Must(envtest.FromText("cliff_reward = -7\ngrid = 'SCS# -2'"))
	if got := fmt.Sprint(m.Grid, m.Pairs[3].Outcomes); got != "[[{0 S} {-1 C} {1 S} {-1 #} {-1 -2}]] [{0.5 0 -7 0 false false 0} {0.5 1 -7 0 false false 0}]" {
		t.Errorf("layout and a fall: %s", got)
	}
}

func TestPolicyEvaluationSweepBySweep(t *testing.T) {
	// After one sweep every value is −1. One move in four from beside a goal then adds nothing more.
	m := envtest.Example("grid-4x4.toml")
	for k, v := range m.PolicyEvaluation(m.Target) {
		if k == 2 {
			envtest.Near(t, "top row", v[:3], []float64{-1.75, -2, -2}, 0)
			break
		}
	}
}
