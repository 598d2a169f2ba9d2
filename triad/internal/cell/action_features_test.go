package cell

import (
	"testing"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs"
)

// Pairs with equal action features must have equal values, whatever their states and actions.
func TestANetworkTakesActionFeaturesAsItsInput(t *testing.T) {
	m, err := envs.Spec{
		Gamma: 0.9,
		States: []envs.State{
			{Name: "one", Features: []float64{1}, ActionFeatures: map[string][]float64{"a": {1}, "b": {2}}},
			{Name: "two", Features: []float64{5}, ActionFeatures: map[string][]float64{"a": {2}, "b": {1}}},
		},
		Transitions: []envs.Transition{{From: []string{"*"}, Action: "a", To: []string{"one"}}, {From: []string{"*"}, Action: "b", To: []string{"two"}}},
	}.Build()
	if err != nil {
		t.Fatal(err)
	}
	model, err := approx.Build("mlp", domain(m, true), approx.Options{Hidden: []int{8}, Activation: "tanh"})
	if err != nil {
		t.Fatal(err)
	}
	f := model.New(model.Initial(1), NoLimit)
	if f.Value(0) != f.Value(3) || f.Value(1) != f.Value(2) || f.Value(0) == f.Value(1) {
		t.Errorf("q = %v, %v, %v, %v", f.Value(0), f.Value(1), f.Value(2), f.Value(3))
	}
}
