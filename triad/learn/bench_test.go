package learn

import (
	"maps"
	"slices"
	"testing"
)

func benchmarkRule(b *testing.B, rule Rule, path []Transition) {
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		rule.Learn(&path[i%4096], 1e-4)
	}
}

// BenchmarkStep times one update of every method, at λ = 0.9 where it has a trace. Compare each with td.
func BenchmarkStep(b *testing.B) {
	for _, size := range []struct {
		name string
		kind
	}{
		{"linear8", kind{states: 8, features: 8}},
		{"linear128", kind{states: 100, features: 128}},
		{"table20000", kind{states: 20_000, features: 1, approximator: "table"}},
	} {
		for _, name := range Names() {
			m, k := Lookup(name), size.kind
			k.offPolicy, k.control = name != "sarsa", !m.Serves(Prediction)
			b.Run(size.name+"/"+name, func(b *testing.B) {
				w := newWorld(b, 1, k)
				c := w.config(m)
				if slices.Contains(m.Uses, "lambda") {
					c.Lambda = 0.9
				}
				benchmarkRule(b, m.New(w.setup(c)), w.walk(4096))
			})
		}
	}
}

// BenchmarkQLearning times Q-learning, with each of its tricks.
func BenchmarkQLearning(b *testing.B) {
	for _, approximator := range []string{"table", "mlp"} {
		w := newWorld(b, 1, kind{control: true, offPolicy: true, states: 48, features: 8, approximator: approximator})
		for _, name := range slices.Sorted(maps.Keys(trickSets)) {
			b.Run(approximator+"/"+name, func(b *testing.B) {
				m := Lookup("q-learning")
				benchmarkRule(b, m.New(w.setup(w.config(m, trickSets[name]))), w.walk(4096))
			})
		}
	}
}
