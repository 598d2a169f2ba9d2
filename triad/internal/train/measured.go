package train

import (
	"slices"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/result"
)

// MeasuresOf names what the runs of a cell will leave: one number for a run, a curve, and the actions
// whose shares are followed. Without allCurves, only the value error has a curve.
func MeasuresOf(c *cell.Cell, allCurves bool) (ends, curves, actions []string) {
	ends, curves = []string{result.MeanError}, []string{"value_error"}
	for _, m := range measuresOf(c, allCurves) {
		ends = append(ends, m.name)
		if m.curves > 0 {
			curves = append(curves, m.name)
		}
	}
	if !allCurves {
		return ends, curves, nil
	}
	if counted := newStartActions(c, 1); counted != nil {
		curves = append(curves, result.StartActions)
		for _, pair := range c.Task.MDP.Pairs[counted.FirstPair:][:len(counted.Counts)] {
			actions = append(actions, c.Task.MDP.Actions[pair.Action])
		}
	}
	return ends, append(curves, result.Weights), actions
}

// HasMeanCurve reports whether a curve is kept as a mean over runs, or is of one run alone.
func HasMeanCurve(name string) bool {
	return name == result.StartActions || name == result.Weights ||
		slices.ContainsFunc(measures, func(m measure) bool { return m.name == name && (m.partial || m.curves == 1) })
}
