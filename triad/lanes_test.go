package triad_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/triadlab.git/triad/result"
)

// A target network that is copied at every step changes nothing, but makes the run take one step at a time.
func TestControlInLanesIsTheRunItself(t *testing.T) {
	methods := []string{"q-learning", "expected-sarsa", "greedy-gq", "retrace"}
	for k, given := range []settings{
		{"env": "gridworld", "params.size": 4, "approximation": false, "epsilon_decay": 0.01, "alpha": 0.2},
		{"env": "maximization-bias", "approximation": false, "alpha": 0.1}, // noisy rewards, and states with different numbers of actions
		{"env": "random", "params.states": 5, "params.features": 5, "approximation": true, "behavior": "epsilon-greedy", "alpha_decay": 0.01},
		{"env": "random", "params.states": 4, "approximation": false, "lambda": 0.7},
		{"env": "baird-q", "approximation": true, "off_policy": true, "alpha": 0.3}, // runs stop
	} {
		for _, method := range []string{methods[k%4], methods[(k+1)%4]} {
			t.Run(fmt.Sprint(method, given), func(t *testing.T) {
				common := merged(settings{"task": "control", "bootstrapping": true, "method": method, "seeds": 5, "steps": 300}, given)
				got, want := run(t, common), run(t, common, settings{"target_period": 1})
				for i := range want {
					a, b := got[i], want[i]
					for _, m := range result.Measures {
						x, _ := m.Of(&a)
						y, _ := m.Of(&b)
						if math.IsNaN(float64(x.Mean)) != math.IsNaN(float64(y.Mean)) || math.Abs(float64(x.Mean-y.Mean)) > 1e-8*(1+math.Abs(float64(y.Mean))) {
							t.Errorf("%s: %s is %v in lanes, and %v step by step", b.Rule, m.Name, x.Mean, y.Mean)
						}
					}
					if a.DivergedRuns != b.DivergedRuns || a.Verdict != b.Verdict {
						t.Errorf("%s: %s in lanes, and %s step by step", b.Rule, a.Verdict, b.Verdict)
					}
				}
			})
		}
	}
}
