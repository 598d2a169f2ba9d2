package format_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/envs/mdp"
)

func written(m *mdp.MDP, kind string) []byte {
	var b bytes.Buffer
	envtest.Must(envs.Write(&b, m, kind))
	return b.Bytes()
}

func TestEveryEnvironmentReadsBackFromEveryFormat(t *testing.T) {
	all := []*mdp.MDP{
		envtest.Example("absorbing.toml"), envtest.Example("grid-4x3.toml"), envtest.Example("grid-exits.toml"), envtest.Example("logged.csv").WithGamma(0.5),
		envtest.Builtin("cliff", envs.Args{"slip": 0.2}), envtest.Builtin("mountain-car", envs.Args{"positions": 9, "speeds": 9}),
		envtest.Must(envtest.FromText(`gamma = 0.5
states = [{ name = "=1+1", features = [1] }, { name = "2.0", features = [2] }, { name = "# a, \"b\"", features = [0], terminal = false }]
transitions = [{ from = ["=1+1", "2.0"], to = "*", reward = 1 }, { from = "# a, \"b\"", to = "# a, \"b\"" }]`)),
	}
	for _, b := range envs.Catalog() {
		if b.Name != "mountain-car" {
			all = append(all, envtest.Builtin(b.Name, nil))
		}
	}
	for _, m := range all {
		for _, kind := range []string{"toml", "csv", "json", "npz"} {
			t.Run(m.Name+"."+kind, func(t *testing.T) {
				var b bytes.Buffer
				merged := envtest.Must(envs.Write(&b, m, kind))
				again := envtest.Must(envtest.Parse("out."+kind, b.Bytes()))
				envtest.Near(t, "the target's values", envtest.Values(again), envtest.Values(m), 1e-10)
				if merged != nil {
					again.Pairs = m.Pairs
				}
				envtest.Same(t, again, m)
			})
		}
	}
}

func BenchmarkRead(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	run := func(name string, contents func() []byte) {
		b.Run(name, func(b *testing.B) {
			file := contents()
			b.SetBytes(int64(len(file)))
			b.ReportAllocs()
			for b.Loop() {
				envtest.Must(envtest.Parse(name, file))
			}
		})
	}
	for _, rows := range []int{100_000, 1_000_000} {
		run(fmt.Sprint("table-", rows, ".csv"), func() []byte {
			return written(envtest.Builtin("random", envs.Args{"states": rows / 40, "actions": 4, "branching": 10}), "csv")
		})
		run(fmt.Sprint("log-", rows, ".csv"), func() []byte {
			log := []byte("s,a,r,sp\n")
			for range rows {
				log = fmt.Appendf(log, "%d,%d,%d,%d\n", random.IntN(100), random.IntN(4), random.IntN(2), random.IntN(100))
			}
			return log
		})
	}
	for _, states := range []int{316, 1000} {
		for _, kind := range []string{"npz", "json"} {
			run(fmt.Sprint("dense-", states, ".", kind), func() []byte {
				return written(envtest.Must(envtest.FromText(fmt.Sprint("states = ", states, "\nactions = 4\ntransitions = [{ from = '*', action = '*', to = '*', reward = 1 }]"))), kind)
			})
		}
	}
}
