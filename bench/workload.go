//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/triadlab.git/triad/result"
)

// A workload is one job, as the baselines name it and as triad's settings describe it.
type workload struct {
	name, env string
	settings  []string
	cells     int
	size
	baseline size // the baseline's rate does not depend on its size, so that may be smaller
}

type size struct{ seeds, steps int }

func (s size) updates(cells int) float64 { return float64(cells) * float64(s.seeds) * float64(s.steps) }

// classics returns eight jobs on built-in tasks, at a multiple of their usual size. The linear ones grow in
// seeds. The networks grow in steps, because JAX holds all seeds at once and more would spill its cache.
func classics(times int) (all []workload) {
	add := func(name, env string, settings []string, cells int, s size) {
		all = append(all, workload{name, env, settings, cells, s, s})
	}
	for _, env := range []string{"baird", "collision"} {
		add(env+"-td", env, []string{"alpha=1e-3"}, 1, size{2000 * times, 10_000})
		add(env+"-td-sweep32", env, []string{"alpha={from=1e-5,to=1e-3,count=32,log=true}"}, 32, size{500 * times, 10_000})
	}
	for _, activation := range []string{"relu", "tanh"} {
		name := "deep-q-" + activation
		network := []string{"params.features=copied", "approximator=mlp", "hidden=32x32", "activation=" + activation, "alpha=1e-4"}
		add(name+"-batch1", "baird-q", network, 1, size{64, 2000 * times})
		add(name+"-batch32", "baird-q", slices.Concat(network, []string{"replay=1000", "batch=32"}), 1, size{64, 200 * times})
	}
	return all
}

// randomTasks returns 19 jobs on the environment files that the baselines have written to dir.
func randomTasks(dir string) (all []workload) {
	control := []string{"task=control", "method=q-learning", "behavior=epsilon-greedy", "epsilon=0.1", "alpha=1e-4"}
	for _, task := range []string{"dense", "sparse"} {
		env := filepath.Join(dir, task+".toml")
		for _, m := range [][2]string{{"td", "method=td"}, {"td-lambda", "lambda=0.8"}, {"tdc", "method=tdc"}, {"etd", "method=etd"}} {
			name := task + "-" + m[0]
			all = append(all,
				workload{name, env, []string{m[1], "alpha=1e-4"}, 1, size{256, 100_000}, size{300, 10_000}},
				workload{name + "-sweep32", env, []string{m[1], "alpha={from=1e-4,to=1e-2,count=32,log=true}"}, 32, size{32, 100_000}, size{40, 10_000}})
		}
		all = append(all, workload{task + "-q-learning", env, control, 1, size{256, 100_000}, size{300, 10_000}})
	}
	dqn := slices.Concat(control, []string{"approximator=mlp", "hidden=64x64", "optimizer=adam", "replay=100000", "target_period=100"})
	return append(all, workload{"large-dqn", filepath.Join(dir, "large.toml"), dqn, 1, size{4, 10_000}, size{8, 400}})
}

// arguments returns triad's command line.
func (w workload) arguments() []string {
	arguments := []string{"--env", w.env, "--workers", "1", "--format", "json"}
	fullTriad := []string{"approximation=true", "bootstrapping=true", "off_policy=true"}
	size := []string{fmt.Sprint("seeds=", w.seeds), fmt.Sprint("steps=", w.steps)}
	for _, setting := range slices.Concat(fullTriad, size, w.settings) {
		arguments = append(arguments, "--set", setting)
	}
	return arguments
}

// verify checks in triad's output that every update was made.
func (w workload) verify(output []byte) error {
	var set struct{ Results []result.Row }
	if err := json.Unmarshal(output, &set); err != nil {
		return err
	}
	if len(set.Results) != w.cells {
		return fmt.Errorf("%d cells ran, not %d", len(set.Results), w.cells)
	}
	for _, row := range set.Results {
		if row.Runs != w.seeds || row.DivergedRuns != 0 || row.Settings["steps"] != float64(w.steps) {
			return fmt.Errorf("%s made %d runs of %v steps, and %d stopped early: it should finish %d of %d",
				row.ID, row.Runs, row.Settings["steps"], row.DivergedRuns, w.seeds, w.steps)
		}
	}
	return nil
}
