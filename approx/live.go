package approx

import (
	"math"
	"slices"

	"example.com/triadlab.git/approx/internal/program"
)

// LiveUnits returns the share of hidden units that can still learn on the inputs of the given
// points: a ReLU that is positive on one of them, or a tanh that on one has not rounded to ±1.
// It is NaN for a graph that does not use Graph.Activate, or cannot be compiled.
func (m *Model) LiveUnits(w []float64, points []int) float64 {
	if m.liveUnits == nil {
		return math.NaN()
	}
	return m.liveUnits(w, points)
}

func liveUnits(frame *program.Frame, d Domain, points []int, tanh bool) float64 {
	live := make([]bool, len(slices.Concat(frame.Hidden...)))
	count, previous := 0, -1
	for _, point := range points {
		input := d.Points[point].Input
		if input == previous || count == len(live) {
			continue
		}
		previous = input
		frame.Load(d.Inputs.Row(input))
		program.Forward(frame)
		unit := 0
		for _, layer := range frame.Hidden {
			for _, h := range layer {
				if !live[unit] && (tanh && math.Abs(h) < 1 || !tanh && h > 0) {
					live[unit] = true
					count++
				}
				unit++
			}
		}
	}
	return float64(count) / float64(len(live))
}
