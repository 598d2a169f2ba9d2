package figure

import (
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// overestimation draws how far the learned values lie above the optimal ones.
func overestimation(g *study.Group, pens Pens) *Figure {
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
	panels, legend := overlay(g, rows, 3, pens, func(p *chart.Panel, row *result.Row, pen pen) chart.Key {
		p.Y = y
		crossRow := len(p.Marks) / 3
		for _, c := range coursesOf(row, "overestimation", false) {
			c.draw(p, row, pen, crossRow)
		}
		return chart.Key{Fill: tint(pen.color), Line: pen.stroke(1.6).Line}
	})
	unbiased := chart.Key{Label: "no bias", Line: chart.Stroke(chart.Ink, 0.6)}
	for _, p := range panels {
		p.Add(chart.Line{X: []float64{0, p.X.Max}, Y: []float64{0, 0}, Style: unbiased.Line})
	}
	caption := "Overestimation: learned less optimal action values, averaged by visits. Median and 5–95% of seeds."
	if len(rows.With(result.Diverges)) > 0 {
		caption, legend = caption+" "+stoppedRemark, append(legend, chart.Key{Label: blownUpLabel, Glyph: blowUpStyle})
	}
	return grid("overestimation", caption, panels, append(legend, unbiased))
}
