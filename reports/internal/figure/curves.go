package figure

import (
	"slices"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

var (
	predictedStyle = chart.Stroke(chart.Ink, 0.9, 4, 2.5)
	blowUpStyle    = chart.Cross.Style(chart.Ink, 2)
)

const (
	blownUpLabel  = "a run blew up"
	stoppedRemark = "A run that blows up is stopped, and counts from then on as beyond the axis: a band is then open on that side, and the median leaves the axis once half have."
)

func hasCurve(row *result.Row) bool {
	return study.Ran(row) && row.Record != nil && len(row.Record.Curve.Steps) > 0
}

// curves draws the value error of each row on one logarithmic scale.
func curves(g *study.Group) *Figure {
	drawn := g.Rows.Where(hasCurve)
	if len(drawn) == 0 {
		return nil
	}
	y := errorAxis(drawn)
	panels := rowPanels(g, g.Rows, func(row *result.Row) *chart.Panel {
		if hasCurve(row) {
			return curvePanel(row, y)
		}
		p, why := rowPanel(row), "no curve was kept"
		if !study.Ran(row) && len(row.Notes) > 0 {
			why = study.Word(row.Notes[0])
		}
		p.Add(chart.Message(why))
		return p
	})
	caption := "Root-mean-square value error during training, on a shared logarithmic axis; an error beyond the axis is drawn along its end."
	if drawn.Any(hasMeanUpdate) {
		caption += " The dashed line is the error of the exact mean update, from the first seed's weights."
	}
	if drawn.Any(func(row *result.Row) bool { return hasMeanUpdate(row) && !study.Expected(row) }) {
		caption += " It has no noise, so sampled runs may lie above it, or below it where rare updates carry the mean."
	}
	if len(drawn.With(result.Diverges)) > 0 {
		caption += " " + stoppedRemark
	}
	if first := drawn[0]; first.Record.Curve.Runs < first.Runs {
		caption += " The curves cover the first " + notation.Plural(first.Record.Curve.Runs, "seed") + "."
	}
	return grid("curves", caption, panels, curveLegend(drawn))
}

// errorAxis holds the errors of rows, from a millionth of where they start to well past the limit
// of divergence. Rounding noise or one overflow would otherwise flatten every curve.
func errorAxis(rows study.Rows) chart.Axis {
	var series [][]float64
	var starts []float64
	for _, row := range rows {
		band := row.Record.Curve.ValueError
		series = append(series, floats(band.Q05), floats(band.Median), floats(band.Q95))
		starts = append(starts, float64(row.ValueError.Start))
	}
	lo, hi := chart.Extent(series...)
	ends := chart.Log("", series...)
	if _, start := chart.Extent(starts); start > 0 && lo <= hi {
		if lo <= 0 {
			ends.Min = min(ends.Min, start/10)
		}
		ends.Min, ends.Max = max(ends.Min, start/1e6), min(ends.Max, start*1e12)
	}
	return chart.Log("value error", []float64{ends.Min, ends.Max}).Padded()
}

func curvePanel(row *result.Row, y chart.Axis) *chart.Panel {
	p := rowPanel(row)
	p.Y = y
	for _, c := range coursesOf(row, "value_error", false) {
		c.draw(p, row, pen{color: verdictColor(row.Verdict)}, 0)
	}
	if curve := row.Record.Curve; hasMeanUpdate(row) {
		errors := floats(curve.Predicted)
		for i, e := range errors {
			if notation.Finite(e) {
				errors[i] = max(e, y.Min)
			}
		}
		p.Add(chart.Line{X: floats(curve.Steps), Y: errors, Style: predictedStyle, Guide: true})
	}
	return p
}

func hasMeanUpdate(row *result.Row) bool { return len(row.Record.Curve.Predicted) > 0 }

// liveSteps returns the checkpoints until the runs had all stopped. The last is moved to that step,
// since it holds what they were there.
func liveSteps(curve result.Curve, runs []result.Run) []float64 {
	last := 0
	for _, run := range runs {
		if run.DivergedAt == 0 {
			return floats(curve.Steps)
		}
		last = max(last, curve.StopOf(run))
	}
	if last == 0 {
		return floats(curve.Steps)
	}
	steps := floats(curve.Steps[:checkpointsTo(curve.Steps, last)])
	steps[len(steps)-1] = min(steps[len(steps)-1], float64(last))
	return steps
}

func checkpointsTo(steps []int, step int) int {
	i, _ := slices.BinarySearch(steps, step)
	return min(i+1, len(steps))
}

func curveLegend(rows study.Rows) []chart.Key {
	color := chart.Grey
	if len(rows) == 1 {
		color = verdictColor(rows[0].Verdict)
	}
	legend := []chart.Key{{Label: "value error", Line: chart.Stroke(color, 1.6)}}
	if slices.ContainsFunc(rows, func(row *result.Row) bool { return row.Record.Curve.Runs > 1 }) {
		legend[0].Label, legend[0].Fill = "median and 5–95% of seeds", tint(color)
	}
	if rows.Any(hasMeanUpdate) {
		legend = append(legend, chart.Key{Label: "mean update", Line: predictedStyle})
	}
	if len(rows.With(result.Diverges)) > 0 {
		legend = append(legend, chart.Key{Label: blownUpLabel, Glyph: blowUpStyle})
	}
	return legend
}
