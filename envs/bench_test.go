package envs

import (
	"fmt"
	"testing"
)

func BenchmarkTiny(b *testing.B) {
	spec := baird(4)
	m := builtin("random", Args{"states": 4, "episodic": true})
	for _, c := range []struct {
		name string
		work func()
	}{
		{"build", func() { must(spec.Build()) }},
		{"evaluate", func() { values(m) }},
		{"visits", func() { must(m.Visits(m.Behavior)) }},
		{"optimal", func() { must(m.Optimal(0)) }},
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
func solveAll(m *MDP) {
	must(m.Visits(must(m.Optimal(0)).Policy))
	must(m.Visits(m.Behavior))
}

func BenchmarkLoadAndSolveTable(b *testing.B) {
	m := builtin("random", Args{"states": 500, "actions": 6, "branching": 3, "episodic": true})
	dir := folder(b, "p.json", string(asTable(m)), "p.toml", string(m.TOML()))
	for _, file := range []string{"p.json", "p.toml"} {
		b.Run(file, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				solveAll(must(Open(file, dir, nil)).WithGamma(0.99))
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
				solveAll(builtin(c.name, Args{c.param: c.value}))
			}
		})
	}
}

func BenchmarkDense(b *testing.B) {
	const text = "gamma = 0.9\nstates = 2000\ntransitions = [{ from = '*', to = '*', reward = 1 }]"
	m := must(fromText(text))
	for _, c := range []struct {
		name string
		work func()
	}{
		{"build", func() { must(fromText(text)) }},
		{"print", func() { m.TOML() }},
		{"evaluate", func() { values(m) }},
		{"visits", func() { must(m.Visits(m.Behavior)) }},
		{"optimal", func() { must(m.Optimal(0)) }},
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
