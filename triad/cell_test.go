package triad_test

import (
	"encoding/json"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// The oracle is Plan.Run: a cell by itself, and a run made step by step, must give what it gives.
func TestCellByItself(t *testing.T) {
	for _, settings := range []map[string]any{
		{"env": "random", "lambda": 0.5},
		{"env": "stay-or-go"},
		{"env": "random", "updates": "expected"},
		{"env": "theta-2theta", "task": "control", "approximator": "mlp", "hidden": "4", "alpha": 0.001, "replay": 50, "batch": 2},
	} {
		settings["seeds"], settings["steps"] = 2, 300
		plan, err := triad.NewPlan(triad.Experiment{Settings: settings})
		if err != nil {
			t.Fatal(err)
		}
		set, err := plan.Run(t.Context(), triad.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for i, c := range plan.Cells() {
			var mu sync.Mutex
			var watched []int
			row, err := c.Run(t.Context(), func(at triad.Checkpoint) {
				mu.Lock()
				defer mu.Unlock()
				if at.Run == 0 {
					watched = append(watched, at.Time)
				}
			})
			got, _ := json.Marshal(row)
			want, _ := json.Marshal(set.Results[i])
			if err != nil || string(got) != string(want) {
				t.Fatalf("%s by itself differs from its row in the plan (%v)", row.ID, err)
			}
			if steps := row.Record.Curve.Steps; len(watched) < len(steps) || !slices.Equal(watched[:len(steps)], steps) {
				t.Errorf("%s: watched %v, but the curve has %v", row.ID, watched, steps)
			}
			run, err := c.Follow(0)
			if err == nil {
				err = run.Skip(200)
			}
			for err == nil && run.Running() {
				_, err = run.Next()
			}
			if err != nil {
				t.Fatal(err)
			}
			if weights, _ := run.Read(); !floats.EqualApprox(weights, result.Floats(row.Weights), 1e-12) {
				t.Errorf("%s: followed to %v, but trained to %v", row.ID, weights, row.Weights)
			}
		}
	}
}
