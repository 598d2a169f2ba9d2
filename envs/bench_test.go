package envs_test

import (
	"fmt"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/internal/catalog"
	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/envs/mdp"
)

func BenchmarkTiny(b *testing.B) {
	m := envtest.Builtin("random", catalog.Args{"states": 4, "episodic": true})
	for _, c := range []struct {
		name string
		work func()
	}{
		{"build", func() { envtest.Builtin("baird", catalog.Args{"states": 4}) }},
		{"evaluate", func() { envtest.Values(m) }},
		{"visits", func() { envtest.Must(m.Visits(m.Behavior)) }},
		{"optimal", func() { envtest.Must(m.Optimal(0)) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.work()
			}
		})
	}
}

// solveAll does what an experiment needs before it trains.
func solveAll(m *mdp.MDP) {
	envtest.Must(m.Visits(envtest.Must(m.Optimal(0)).Policy))
	envtest.Must(m.Visits(m.Behavior))
}

func BenchmarkLoadAndSolveTable(b *testing.B) {
	m := envtest.Builtin("random", catalog.Args{"states": 500, "actions": 6, "branching": 3, "episodic": true})
	dir := envtest.Folder(b, "p.json", string(envtest.AsTable(m)), "p.toml", string(m.TOML()))
	for _, file := range []string{"p.json", "p.toml"} {
		b.Run(file, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				solveAll(envtest.Must(envs.Open(file, dir, nil)).WithGamma(0.99))
			}
		})
	}
}

func BenchmarkBuildAndSolveLarge(b *testing.B) {
	for _, c := range []struct {
		name, param string
		value       int
	}{{"gridworld", "size", 100}, {"gridworld", "size", 316}, {"random", "states", 10_000}, {"random", "states", 100_000}} {
		b.Run(fmt.Sprint(c.name, "-", c.value), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				solveAll(envtest.Builtin(c.name, catalog.Args{c.param: c.value}))
			}
		})
	}
}

func BenchmarkDense(b *testing.B) {
	const text = "gamma = 0.9\nstates = 2000\ntransitions = [{ from = '*', to = '*', reward = 1 }]"
	m := envtest.Must(envtest.FromText(text))
	for _, c := range []struct {
		name string
		work func()
	}{
		{"build", func() { envtest.Must(envtest.FromText(text)) }},
		{"print", func() { m.TOML() }},
		{"evaluate", func() { envtest.Values(m) }},
		{"visits", func() { envtest.Must(m.Visits(m.Behavior)) }},
		{"optimal", func() { envtest.Must(m.Optimal(0)) }},
		{"sampler", func() { m.Trajectories(m.Behavior) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.work()
			}
		})
	}
}
