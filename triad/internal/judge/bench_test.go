package judge

import (
	"testing"
	"time"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/experiment"
	"example.com/triadlab.git/triad/internal/train"
)

// BenchmarkCloseup reports the time of training with every curve and the close-up, as a multiple of
// that with the value error's curve alone.
func BenchmarkCloseup(b *testing.B) {
	for name, given := range map[string]map[string]any{
		"theta-2theta": {"env": "theta-2theta", "task": "control", "gamma": 0.99, "alpha": 0.001, "steps": 20_000},
		"one-seed":     {"env": "gridworld", "seeds": 1, "steps": 200_000},
		"dqn":          {"env": "gridworld", "hidden": "64x64", "seeds": 2, "steps": 10_000, "replay": 1000, "target_period": 200},
		"mountain-car": {"env": "mountain-car", "alpha": 0.001, "seeds": 3, "steps": 200_000},
	} {
		b.Run(name, func(b *testing.B) {
			c := networkCell(b, given)
			var spent [2]time.Duration
			for b.Loop() {
				for i, allCurves := range []bool{false, true} {
					start, g := time.Now(), train.NewGroup([]*cell.Cell{c}, allCurves)
					if g.Train(b.Context(), 0, c.Runs(), func(int) {}) != nil || g.TakeCloseup(b.Context(), 0) != nil {
						b.Fatal("training failed")
					}
					closeup(c, g.Outcomes[0])
					spent[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(spent[1])/float64(spent[0]), "times")
		})
	}
}

func networkCell(b *testing.B, given map[string]any) *cell.Cell {
	b.Helper()
	given["approximator"] = "mlp"
	single, err := experiment.OpenSingle(experiment.Experiment{Settings: given}, "the benchmark")
	if err != nil {
		b.Fatal(err)
	}
	_, c, err := single.Fullest()
	if err != nil {
		b.Fatal(err)
	}
	return c
}
