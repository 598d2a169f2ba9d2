// Package judge turns a cell's runs into a row of results. The verdict comes from the runs alone.
// Only then is it set beside the theory, for a cause and for any disagreement.
package judge

import (
	"example.com/triadlab.git/internal/note"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
)

// Measure fills in what was measured. It keeps at most the given number of curve points, and
// with 0 keeps them all.
func Measure(row *result.Row, c *cell.Cell, o *train.Outcome, points int) {
	row.Runs, row.Scale, row.Weights = len(o.Runs), number(o.Scale), result.Numbers(o.Weights)
	ends := map[string][]result.Number{}
	for _, values := range o.Measures {
		measure, _ := result.MeasureNamed(values.Name)
		measure.Set(row, summarise(values))
		if measure.Column {
			ends[measure.Name], row.Record.Ends = result.Numbers(values.End), ends
		}
	}

	var stops []float64
	row.Record.Runs = make([]result.Run, len(o.Runs))
	first, final := c.Seed(0), o.Measure("value_error").End
	for i := range o.Runs {
		run := &o.Runs[i]
		row.Record.Runs[i] = result.Run{
			Seed: first + int64(i), DivergedAt: run.StoppedAt, Collapsed: run.Collapsed,
			FinalError: number(final[i]), MeanError: number(run.MeanError), Steps: run.Steps, Episodes: run.Episodes,
		}
		if run.StoppedAt > 0 {
			stops = append(stops, float64(run.StoppedAt))
		}
		if run.Collapsed {
			row.CollapsedRuns++
		}
		if run.Soft {
			row.SoftDivergedRuns++
		}
	}

	errors := newBand(o.Errors)
	row.DivergedRuns, row.DivergedAt, row.GrowthRate = len(stops), result.None, number(growthRate(o, errors.median))
	if len(stops) > 0 {
		row.DivergedAt = number(median(stops))
	}
	row.Verdict = verdict(o, errors.median)
	row.Record.Curve, row.Record.Closeup = curve(o, errors, points), closeup(c, o)
	if o.StartActions != nil {
		row.Record.Curve.StartActions = startActions(c.Task.MDP, o.StartActions)
	}
	row.Notes = append(row.Notes, measuredNotes(row, o)...)
}

// Skip marks a row whose cell cannot run.
func Skip(row *result.Row, reason string) {
	row.Verdict, row.Notes, row.Theory = result.Skipped, []result.Note{note.Quote(reason)}, result.NoTheory("the cell was skipped")
	row.ClearMeasures()
	row.DivergedAt, row.Scale, row.GrowthRate, row.Weights = result.None, result.None, result.None, []result.Number{}
}
