package explain_test

import (
	"testing"

	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/explain"
)

// The flow settles here, after many changes of the greedy policy and of the data.
func BenchmarkMeanFlowOfANetwork(b *testing.B) {
	e := triad.Experiment{Settings: map[string]any{
		"env": "gridworld", "params.slip": 0, "gamma": 0.99, "approximator": "mlp", "hidden": "32", "behavior": "epsilon-greedy", "seeds": 10,
	}}
	for b.Loop() {
		if _, err := explain.Open(e); err != nil {
			b.Fatal(err)
		}
	}
}
