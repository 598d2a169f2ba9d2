package triad_test

import (
	"math"
	"testing"
)

// The oracle is a run of expected updates, which feeds the rule every transition and knows no matrix.
func TestPredictedErrorIsThatOfExpectedUpdates(t *testing.T) {
	for _, c := range []struct {
		settings
		tolerance float64 // the flow is only the limit of small steps
	}{
		{settings{"env": "baird", "method": "tdc", "alpha": 0.005}, 1e-9},
		{settings{"env": "baird", "method": "td", "alpha": 0.01}, 1e-9},
		{settings{"env": "collision", "method": "gtd2", "alpha": 0.05}, 1e-9},
		{settings{"env": "kolter", "method": "tdrc", "alpha": 0.05}, 1e-9},
		{settings{"env": "collision", "method": "td", "alpha": 5.0, "steps": 12}, 1e-9},
		{settings{"env": "theta-2theta", "method": "fitted-vi", "steps": 20}, 1e-9},
		{settings{"env": "collision", "method": "td", "alpha": 0.01, "alpha_decay": 0.01}, 0.02},
		{settings{"env": "baird-q", "task": "control", "alpha": 0.002}, 0.02},
	} {
		curve := runOne(t, fullTriad, settings{"updates": "expected", "steps": 1000}, c.settings).Record.Curve
		if len(curve.Predicted) != len(curve.Steps) {
			t.Fatalf("%v: %d predicted errors for %d steps", c.settings, len(curve.Predicted), len(curve.Steps))
		}
		for i, measured := range plain(curve.ValueError.Median) {
			if measured < 1e5 && !(math.Abs(float64(curve.Predicted[i])/measured-1) < c.tolerance) {
				t.Errorf("%v at step %d: predicted %v, measured %v", c.settings, curve.Steps[i], curve.Predicted[i], measured)
				break
			}
		}
	}
}
