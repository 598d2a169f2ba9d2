package judge

import (
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/result"
)

// addPictures records what it takes to draw the first run on its MDP and over its mean update.
// Large sweeps, which keep no weights over time, go without.
func addPictures(row *result.Row, c *cell.Cell, f *predict.Forecast) {
	m := c.Task.MDP
	if len(row.Record.Curve.Weights) == 0 {
		return
	}
	if curve := &row.Record.Curve; !curve.InEpisodes && c.Task.Dataset == nil { // each seed's data has its own mean
		for _, x := range f.MeanErrors(c.Settings.Alpha, curve.Steps) {
			curve.Predicted = append(curve.Predicted, number(x))
		}
	}
	if f.Unknown == nil && f.Update != nil && len(f.Update.G) == 2 && !c.Settings.Method.Batch && !c.Task.Control {
		row.Record.Matrix, row.Record.Vector = result.Rows(f.Update.M), result.Numbers(f.Update.G)
	}
	if len(m.States) > result.MostDiagramStates && (m.Grid == nil || len(m.States) > result.MostGridCells) {
		return
	}
	values := c.Approximator.Values(result.Floats(row.Weights))
	if !c.Task.Control {
		row.Record.Estimates = &result.Estimates{Values: result.Numbers(values)}
		return
	}
	row.Record.Estimates = &result.Estimates{}
	for _, pair := range c.Task.Greedy(nil, values) {
		row.Record.Estimates.Values = append(row.Record.Estimates.Values, number(values[pair]))
		row.Record.Estimates.Actions = append(row.Record.Estimates.Actions, m.Actions[m.Pairs[pair].Action])
	}
}
