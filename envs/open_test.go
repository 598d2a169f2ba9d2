package envs_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/internal/catalog"
	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// variations returns a built-in's defaults, and each parameter changed alone.
func variations(b catalog.Builtin) []catalog.Args {
	list := []catalog.Args{nil}
	for _, p := range b.Params {
		values := []any{p.Min, min(p.Max, p.Min+40)}
		switch value := p.Default.(type) {
		case bool:
			values = []any{!value}
		case string:
			values = input.Of(p.Choices).Plain().([]any)
		}
		for _, value := range values {
			list = append(list, catalog.Args{p.Name: value})
		}
	}
	return list
}

func TestEveryBuiltinKeepsTheContract(t *testing.T) {
	for _, b := range catalog.All() {
		for _, params := range variations(b) {
			t.Run(fmt.Sprint(b.Name, params), func(t *testing.T) {
				m := envtest.Builtin(b.Name, params)
				envtest.WellFormed(t, m)
				if m.Name != b.Name || m.Summary == "" || m.Source == "" || len(m.Params) != len(b.Params) || len(m.Notes) > 0 {
					t.Errorf("name %q, summary %q, source %q, params %v, notes %q", m.Name, m.Summary, m.Source, m.Params, m.Notes)
				}
				if err := m.CheckCoverage(envtest.Must(m.TargetPolicy()), m.Behavior); err != nil {
					t.Error(err)
				}
				for _, p := range []mdp.Policy{m.Behavior, envtest.Must(m.TargetPolicy())} {
					envtest.Must(m.Visits(p))
					if _, _, err := m.Evaluate(p); err != nil {
						t.Error(err)
					}
				}
				envtest.Same(t, envtest.Builtin(b.Name, params), m)
				envtest.Same(t, envtest.Must(envtest.Parse("printed.toml", m.TOML())), m)
			})
		}
	}
}

func TestOpenNamesTheFault(t *testing.T) {
	dir := envtest.Folder(t, "mine.toml", string(envs.Starter()))
	for _, c := range []struct {
		ref    string
		params catalog.Args
		want   string
	}{
		{"bard", nil, `unknown environment "bard": the nearest is "baird"`},
		{"mine", nil, `for the file, write "mine.toml"`},
		{"absent.toml", nil, "absent.toml: no such file"},
		{"", nil, "unknown environment"},
		{".", nil, "is a folder"},
		{"baird", catalog.Args{"stats": 3.0}, `unknown baird parameter "stats": the nearest is "states"`},
		{"baird", catalog.Args{"states": 2.5}, "params.states = 2.5: expected a whole number"},
		{"baird", catalog.Args{"states": 1.0}, "params.states = 1: must be from 2 to 1000"},
		{"bertsekas", catalog.Args{"case": "c"}, "must be one of a, b"},
		{"random", catalog.Args{"states": 1e5, "actions": 1000.0}, "more than 4000000 outcomes"},
		{"random", catalog.Args{"states": 1000.0, "features": 1e6}, "more than 10000000 non-zero feature values"},
		{"mine.toml", catalog.Args{"states": 3.0}, `unknown environment parameter "states"`},
	} {
		if _, err := envs.Open(c.ref, dir, c.params); !input.IsError(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Open(%q, %v) = %v, want an input error with %q", c.ref, c.params, err, c.want)
		}
	}
}

func TestNamesAndParametersAsTyped(t *testing.T) {
	envtest.Same(t, envtest.Builtin("Baird_Star", catalog.Args{"States": "8", "termination": "1/4"}), envtest.Builtin("baird-star", catalog.Args{"states": 8, "termination": 0.25}))
	if got := envtest.Must(envs.Find("kolter", "")).ParamNames(); fmt.Sprint(got[:3]) != "[p epsilon features]" {
		t.Errorf("ParamNames = %v", got)
	}
}

func TestRegisterRefusesATakenName(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	catalog.Register(catalog.All()[0])
}

func TestLargeEnvironmentsPrintSparsely(t *testing.T) {
	m := envtest.Builtin("gridworld", catalog.Args{"size": 40})
	m.Features = envtest.Must(envtest.FromText("features = 'one-hot'\nstates = " + fmt.Sprint(len(m.States)) + "\ntransitions = [{ from = '*', done = true }]")).Features
	m.InitialWeights = nil
	text := m.TOML()
	// Five rows a state, of about 100 bytes each; dense features alone would take 3 bytes times the states.
	if perState := len(text) / len(m.States); perState > 700 {
		t.Errorf("%d bytes a state", perState)
	}
	envtest.Same(t, envtest.Must(envtest.Parse("printed.toml", text)), m)
}

func TestStarterDoesWhatItsCommentsSay(t *testing.T) {
	for _, c := range []struct {
		old, new string
		diverges bool
	}{
		{"", "", true},
		{`run = "1/3", repair = "2/3"`, `run = "9/10", repair = "1/10"`, false},
		{"gamma = 0.95", "gamma = 0.5", false},
	} {
		m := envtest.Must(envtest.FromText(strings.Replace(string(envs.Starter()), c.old, c.new, 1)))
		if least := envtest.Rates(m)[0]; (least < 0) != c.diverges || len(m.Notes) > 0 {
			t.Errorf("with %q the least eigenvalue is %v; notes %q", c.new, least, m.Notes)
		}
	}
}

func TestKeysCanBeReplacedInAnyEnvironment(t *testing.T) {
	dir := envtest.Folder(t, "phi.csv", "1,0\n0,3\n", "mine.toml", string(envtest.Builtin("theta-2theta", nil).TOML()))
	for _, ref := range []string{"theta-2theta", "mine.toml"} {
		m := envtest.Must(envs.Open(ref, dir, envs.Args{"features": filepath.Join(dir, "phi.csv"), "target": "left", "weighting": []int{1, 3}, "start": "{ two = 1 }"}))
		envtest.Near(t, "features, weights, target, weighting and start", slices.Concat(m.Features.Dense().RawMatrix().Data, m.Weights(), m.Target, m.Weighting, m.Start),
			[]float64{1, 0, 0, 3, 1, 1, 1, 0, 1, 0, 0.25, 0.75, 0, 1}, 0)
		m = envtest.Must(envs.Open(ref, dir, envs.Args{"initial_weights": 7}))
		envtest.Near(t, "weights", m.PairWeights(), []float64{7, 7}, 0)
		if _, err := envs.Open(ref, dir, envs.Args{"initial_weights": "[1, 2, 3]"}); !input.IsError(err) {
			t.Errorf("three weights for one feature: %v", err)
		}
	}
	// A built-in keeps its layout, its absorbing states and its own parameters.
	grid := envtest.Builtin("gridworld", envs.Args{"size": 6, "features": "tiles"})
	envtest.Near(t, "tiles", grid.Features.Dense().RawMatrix().Data, envtest.Builtin("gridworld", envs.Args{"size": 6}).Features.Dense().RawMatrix().Data, 0)
	star := envtest.Builtin("baird-star", envs.Args{"features": "one-hot"})
	if grid.Grid == nil || grid.Params["size"] != 6.0 || !reflect.DeepEqual(star.Pairs, envtest.Builtin("baird-star", nil).Pairs) {
		t.Errorf("grid %v, params %v, star %v", grid.Grid, grid.Params, star.Pairs)
	}
}

func TestAGridsNumbersAreParameters(t *testing.T) {
	source := envtest.Must(envs.Find(envtest.ExamplePath("grid-cliff.toml"), ""))
	for reward, want := range map[float64]float64{-1: -5, -2: -9} { // four steps, and then the goal's −1
		m := envtest.Must(source.Open(envs.Args{"step_reward": reward}))
		envtest.Near(t, "V*", []float64{m.Return(envtest.Must(m.Optimal(0)).Policy)}, []float64{want}, 0)
	}
}
