package triad_test

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

func planOf(file, text string) (*triad.Plan, error) {
	experiments, err := triad.Parse(file, []byte(text))
	if err != nil {
		return nil, err
	}
	return triad.NewPlan(experiments...)
}

const head = "[[experiment]]\nenv = \"baird\"\n"

func TestUnusedSettingsDoNotMultiply(t *testing.T) {
	for text, want := range map[string]int{
		``:                                      8,
		`alpha = [0.1, 0.2, 0.1]`:               16,
		`lambda = [0, 0.5]`:                     4 + 4*2,
		`method = ["td", "tdc"]`:                4 + 4*2,
		`eta = [1, 2]`:                          8,
		`batch = [1, 2]`:                        8,
		`replay = [0, 10]`:                      4 + 4*2,
		`hidden = ["4", "8"]`:                   8,
		`params.states = [6, 7, 8]`:             24,
		`off_policy_mix = [0.5, 1]`:             4 + 4*2,
		`n = {from=1,to=2,count=9}`:             4 + 4*2,
		"method = \"lstd\"\nalpha = [0.1, 0.2]": 4*2 + 4,
		"method = [\"td\", \"tdrc\"]\ntdrc.beta = [1, 2, 3]": 4 + 4 + 4*3,
	} {
		p, err := planOf("x.toml", head+text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if cells, _ := p.Size(); cells != want {
			t.Errorf("%s: %d cells, want %d", text, cells, want)
		}
	}
}

func TestBadInputNamesItsPlaceAndCause(t *testing.T) {
	const many = "{ from = 0.1, to = 0.9, count = 1000 }\n"
	for text, want := range map[string][]string{
		head + "alhpa = 0.1\ngamma = 2":                   {"x.toml:3", `"alpha"`, "x.toml:4", "gamma = 2"},
		head + "gamma = 1":                                {"x.toml:3", "gamma"},
		head + "alpha = nan":                              {"x.toml:3", "finite"},
		head + "alpha = [\n0.1,\n-1]":                     {"x.toml:5", "above 0"},
		head + "steps = [1, 2]":                           {"x.toml:3", "one value"},
		head + "steps = 1.5":                              {"x.toml:3", "whole"},
		head + "alpha = []":                               {"x.toml:3", "at least one"},
		head + "alpha = { from = 0.1 }":                   {"x.toml:3", "from, to and count"},
		head + "hidden = [32, 32]":                        {"x.toml:3", `"32x32"`},
		head + "method = \"tdd\"":                         {"x.toml:3", `"td"`},
		head + "params.state = 3":                         {"x.toml:3", `"states"`},
		head + "params.states = 1":                        {"x.toml:3", "states = 1"},
		head + "alpha = 0.1\nAlpha = 0.2":                 {"x.toml:4", "twice"},
		head + "method = \"sarsa\"\nbootstrapping = true": {"x.toml:3", "no cell can run", "control"},
		head + "alpha = " + many + "gamma = " + many + "lambda = " + many: {"x.toml:1", "limit of 1000000 cells"},
		"[[experiment]]\nenv = \"bairds\"":                                {"x.toml:2", `"baird"`},
		"[[experiment]]\nenv = \"gone.toml\"":                             {"x.toml:2", "gone.toml", "no such file"},
		"[[experiment]]\nalpha = 0.1":                                     {"x.toml:1", "no environment"},
		"alpha = 0.1\n" + head:                                            {"x.toml:1", "[[experiment]]"},
		head + "name = \"a\"\n" + head + "name = \"a\"":                   {"x.toml:4", "two experiments"},
		"gamma = 0.9\ntransitions = []":                                   {"--env x.toml"},
		"# nothing":                                                       {"no experiments"},
	} {
		_, err := planOf("x.toml", text)
		for _, part := range want {
			if !input.IsError(err) || !strings.Contains(err.Error(), part) {
				t.Errorf("%s\ngave %v\nwhich lacks %q", text, err, part)
			}
		}
	}
}

func TestFilesAsTypedGiveTheSameCells(t *testing.T) {
	clean, _ := planOf("x.toml", head+"steps = 100000\nbehavior = \"uniform\"\noff_policy = true\nalpha = 0.25\nparams.states = 6")
	typed, err := planOf("x.toml", "\uFEFF[Experiment]\r\nEnv = [\"Baird\"]\r\nsteps = 1e5\r\nbehaviour = \"Uniform\"\r\n"+
		"off-policy = \"yes\"\r\nalpha = \"1/4\"\r\n[Experiment.params]\r\nStates = 6.0\r\n")
	if err != nil || !reflect.DeepEqual(typed.IDs(), clean.IDs()) {
		t.Fatalf("%v", err)
	}
	again, err := planOf("x.toml", typed.Outline().Experiments[0].Source)
	if err != nil || !reflect.DeepEqual(again.IDs(), clean.IDs()) {
		t.Errorf("the stored source does not give the same cells: %v", err)
	}
}

func TestPathsAreRelativeToTheFile(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "own.toml", periodic+"\n[defaults]\nsteps = 7\nseeds = 2")
	p, err := planOf(filepath.Join(dir, "x.toml"), "[[experiment]]\nenv = \"own.toml\"\nseeds = 3")
	if err != nil {
		t.Fatal(err)
	}
	if _, updates := p.Size(); updates != 8*7*3 {
		t.Errorf("%v updates, want 8 cells × the environment's 7 steps × the experiment's 3 seeds", updates)
	}
}

func TestSetReadsBareWords(t *testing.T) {
	for assignment, want := range map[string]any{
		"method=tdc":                       "tdc",
		"method = [td, residual-gradient]": []any{"td", "residual-gradient"},
		`env=["a, b.toml", c d.toml]`:      []any{"a, b.toml", "c d.toml"},
		"hidden=[8x8,16]":                  []any{"8x8", 16.0},
		"alpha={from=1e-3,to=1/2,count=2}": map[string]any{"from": 1e-3, "to": "1/2", "count": 2.0},
	} {
		var e triad.Experiment
		key, _, _ := strings.Cut(assignment, "=")
		if err := e.Set(assignment); err != nil || !reflect.DeepEqual(e.Settings[strings.TrimSpace(key)], want) {
			t.Errorf("%s: %v, %v", assignment, e.Settings, err)
		}
	}
	for _, assignment := range []string{"alpha", "alpha=", "alpha=0,01", "=3", "alpha=1\nsteps=2"} {
		if err := new(triad.Experiment).Set(assignment); !input.IsError(err) {
			t.Errorf("%q: got %v", assignment, err)
		}
	}
}

func TestRangesHaveRoundValues(t *testing.T) {
	for want, given := range map[[4]float64]any{
		{0.1, 0.2, 0.3, 0.4}:       triad.Range(0.1, 0.4, 4, false),
		{0.0001, 0.001, 0.01, 0.1}: triad.Range(1e-4, 0.1, 4, true),
	} {
		for i, r := range run(t, fullTriad, settings{"env": "baird", "steps": 1, "alpha": given}) {
			if r.Settings["alpha"] != want[i] {
				t.Errorf("alpha = %v, want %v", r.Settings["alpha"], want[i])
			}
		}
	}
}

func TestCellsSayWhatTheyDidNotRun(t *testing.T) {
	for _, c := range []struct {
		given   settings
		skipped string // part of the reason
		note    result.NoteKind
	}{
		{settings{"env": "tsitsiklis-van-roy", "lambda": 0.5}, "trajectory", result.Quoted},
		{settings{"env": "tsitsiklis-van-roy", "method": "etd"}, "trajectory", result.Quoted},
		{settings{"env": "baird-q", "method": "sarsa"}, "q-learning", result.Quoted},
		{settings{"env": "baird", "method": "lstd", "approximator": "mlp"}, "linear", result.Quoted},
		{settings{"env": "baird", "method": "proximal-gtd2", "lambda": 0.5, "approximator": "mlp", "updates": "expected"}, "no expected update", result.Quoted},
		{settings{"env": "baird", "method": "tdc", "n": 3}, "", result.IgnoredSetting},
		{settings{"env": "baird", "replay": 9, "off_policy": false}, "", result.OnPolicyIgnoresReplay},
	} {
		rows := run(t, settings{"steps": 5, "seeds": 1}, c.given)
		r := rows[len(rows)-1]
		if (r.Verdict == result.Skipped) != (c.skipped != "") || !strings.Contains(r.Notes[0].Text, c.skipped) || !says(r, c.note) {
			t.Errorf("%v: %s, notes %v", c.given, r.Verdict, r.Notes)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(head+"alpha = { from = 1e-4, to = 0.1, count = 3, log = true }\nparams.states = [6, 7]", "method=[td,tdc]")
	f.Add("[experiment]\nname = 1\ntdrc.beta = \"1/2\"\nhidden = \"4x4\"", "alpha={from=1,to=2,count=2}")
	f.Fuzz(func(t *testing.T, text, assignment string) {
		if _, err := triad.Parse("x.toml", []byte(text)); err != nil && !input.IsError(err) {
			t.Errorf("not reported as bad input: %v", err)
		}
		if err := new(triad.Experiment).Set(assignment); err != nil && !input.IsError(err) {
			t.Errorf("not reported as bad input: %v", err)
		}
	})
}
