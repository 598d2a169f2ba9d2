package figure

import (
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// overestimation draws how far the learned values lie above the optimal ones.
func overestimation(g *study.Group) *Figure {
	rows := g.Rows.Where(func(row *result.Row) bool { return hasCurve(row) && row.Record.Curve.Overestimation != nil })
	if len(rows) == 0 {
		return nil
	}
	var series [][]float64
	for _, row := range rows {
		band := row.Record.Curve.Overestimation
		series = append(series, floats(band.Q05), floats(band.Median), floats(band.Q95))
	}
	y := chart.Signed("q − Q*", usualWeight(rows[0]), series...).Padded()
	draw := func(p *chart.Panel, row *result.Row, pen pen) chart.Key {
		band := row.Record.Curve.Overestimation
		steps := curveSteps(row)
		if x := timeAxis(row, steps); x.Max > p.X.Max {
			p.X, p.Y = x, y
		}
		key := chart.Key{Label: rowName(g, row), Fill: tint(pen.color), Line: chart.Stroke(pen.color, 1.6, pen.dashes...)}
		p.Add(
			chart.Band{X: steps, Low: floats(band.Q05), High: floats(band.Q95), Color: key.Fill},
			chart.Line{X: steps, Y: floats(band.Median), Style: key.Line},
		)
		return key
	}

	var legend []chart.Key
	panels := []*chart.Panel{{}}
	if len(rows) > 1 && len(rows) <= 3 {
		for i, row := range rows {
			legend = append(legend, draw(panels[0], row, pens[i]))
		}
	} else {
		panels = rowPanels(g, rows, func(row *result.Row) *chart.Panel {
			p := rowPanel(row)
			draw(p, row, pen{color: verdictColor(row.Verdict)})
			return p
		})
	}
	unbiased := chart.Key{Label: "no bias", Line: chart.Stroke(chart.Ink, 0.6)}
	for _, p := range panels {
		p.Add(chart.Line{X: []float64{0, p.X.Max}, Y: []float64{0, 0}, Style: unbiased.Line})
	}
	caption := "Overestimation: learned less optimal action values, averaged by visits. Median and 5–95% of seeds."
	return grid("overestimation", caption, panels, append(legend, unbiased))
}
