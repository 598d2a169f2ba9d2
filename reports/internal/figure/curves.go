package figure

import (
	"math"
	"slices"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

var (
	predictedStyle = chart.Stroke(chart.Ink, 0.9, 4, 2.5)
	blowUpStyle    = chart.Cross.Style(chart.Ink, 3)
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
	if drawn.Any(hasPredictedLine) {
		caption += " The predicted slope is that of the mean update's least stable mode, and knows nothing of sampling noise."
	}
	if len(drawn.With(result.Diverges)) > 0 {
		caption += " A run that blew up counts where it stopped, and a panel ends when all its runs have."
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
	curve, color := row.Record.Curve, verdictColor(row.Verdict)
	steps, median := curveSteps(row), floats(curve.ValueError.Median)
	p := rowPanel(row)
	p.X, p.Y = timeAxis(row, steps), y
	p.Add(
		chart.Band{X: steps, Low: floats(curve.ValueError.Q05), High: floats(curve.ValueError.Q95), Color: tint(color)},
		chart.Line{X: steps, Y: median, Style: chart.Stroke(color, 1.6)},
	)
	if line, exists := predictedLine(row); exists {
		p.Add(line)
	}
	if at := float64(row.DivergedAt); row.DivergedRuns > 0 && at > 0 && !curve.InEpisodes {
		// The mark is as high as runs stopped: at the final median if most did, and else on top.
		height := y.Max
		if 2*row.DivergedRuns > row.Runs && row.ValueError.Median.Finite() {
			height = float64(row.ValueError.Median)
		}
		p.Add(chart.Points{X: []float64{at}, Y: []float64{height}, Style: blowUpStyle})
	}
	return p
}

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

// curveSteps returns the live steps of the seeds that a row's curve covers.
func curveSteps(row *result.Row) []float64 {
	return liveSteps(row.Record.Curve, head(row.Record.Runs, row.Record.Curve.Runs))
}

func checkpointsTo(steps []int, step int) int {
	i, _ := slices.BinarySearch(steps, step)
	return min(i+1, len(steps))
}

// predictedLine returns e(t) = e₀ exp(rate (t − t₀)). Theory gives only the rate, which holds once
// one mode leads, so growth is laid through the median halfway to the blow-up. Decay starts with the
// curve, and ends at the error of the fixed point.
func predictedLine(row *result.Row) (chart.Line, bool) {
	curve, rate := row.Record.Curve, float64(row.Theory.GrowthRate)
	last, anchor := int(slices.Max(curveSteps(row))), 0
	if rate > 0 {
		end := last
		if row.DivergedRuns > 0 && row.DivergedAt.Finite() {
			end = int(row.DivergedAt)
		}
		anchor = checkpointsTo(curve.Steps, end/2) - 1
	}
	if !study.Predicted(row) || curve.InEpisodes || !notation.Finite(rate) || anchor >= len(curve.ValueError.Median) {
		return chart.Line{}, false
	}
	from, e0 := float64(curve.Steps[anchor]), float64(curve.ValueError.Median[anchor])
	if !(e0 > 0 && notation.Finite(e0)) {
		return chart.Line{}, false
	}
	const widestPower = 100.0 // of e, which is more than an axis shows
	xs := []float64{0, float64(last)}
	switch floor := float64(row.Theory.FixedPointError); {
	case rate > 0:
		xs = []float64{max(0, from-widestPower/rate), min(xs[1], from+widestPower/rate)}
	case floor >= e0 && notation.Finite(floor):
		return chart.Line{}, false
	case rate < 0 && floor > 0 && notation.Finite(floor):
		xs[1] = min(xs[1], min(widestPower, math.Log(e0/floor))/-rate)
	case rate < 0:
		xs[1] = min(xs[1], widestPower/-rate)
	}
	ys := []float64{e0 * math.Exp(rate*(xs[0]-from)), e0 * math.Exp(rate*(xs[1]-from))}
	return chart.Line{X: xs, Y: ys, Style: predictedStyle, Guide: true}, true
}

func hasPredictedLine(row *result.Row) bool {
	_, exists := predictedLine(row)
	return exists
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
	if rows.Any(hasPredictedLine) {
		legend = append(legend, chart.Key{Label: "predicted slope", Line: predictedStyle})
	}
	if len(rows.With(result.Diverges)) > 0 {
		legend = append(legend, chart.Key{Label: "median step of blow-up", Glyph: blowUpStyle})
	}
	return legend
}
