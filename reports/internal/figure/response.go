package figure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// A response is the error along one setting, with everything else held fixed.
type response struct {
	name              string
	rows              study.Rows
	x, low, mid, high []float64 // the errors are NaN where a run blew up
}

// responsesOf follows the first axis at a few values of the second, if there is one.
func responsesOf(rows study.Rows, axes []study.Factor, averaged bool) []response {
	lines := []study.Rows{rows}
	if len(axes) == 2 {
		lines = rows.Along(axes[1]).By(axes[1].Name)
	}
	var responses []response
	for _, i := range study.Spread(len(lines), len(pens)) {
		r := response{name: study.Label(lines[i][0], axes[1:]), rows: lines[i].Along(axes[0])}
		for _, row := range r.rows {
			x, used := study.Value(row, axes[0].Name).(float64)
			if !used {
				x = math.NaN()
			}
			low, mid, high := quantiles(row, averaged)
			r.x, r.low, r.mid, r.high = append(r.x, x), append(r.low, low), append(r.mid, mid), append(r.high, high)
		}
		responses = append(responses, r)
	}
	return responses
}

func quantiles(row *result.Row, averaged bool) (low, mid, high float64) {
	if study.Failed(row) > 0 {
		return math.NaN(), math.NaN(), math.NaN()
	}
	if !averaged {
		return float64(row.ValueError.Q05), float64(row.ValueError.Median), float64(row.ValueError.Q95)
	}
	errors := make([]float64, len(row.Record.Runs))
	for i, run := range row.Record.Runs {
		errors[i] = float64(run.MeanError)
		if !notation.Finite(errors[i]) {
			return math.NaN(), math.NaN(), math.NaN()
		}
	}
	slices.Sort(errors)
	at := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, errors, nil) }
	return at(0.05), (errors[(len(errors)-1)/2] + errors[len(errors)/2]) / 2, at(0.95)
}

// draw adds r to p, in the pen that its name has in the legend, and returns the legend's two parts.
func (r response) draw(p *chart.Panel, series, others []chart.Key) (_, _ []chart.Key) {
	place := slices.IndexFunc(series, func(k chart.Key) bool { return k.Label == r.name })
	if place < 0 {
		place = len(series)
	}
	pen := pens[place%len(pens)]
	key := chart.Key{Label: r.name, Line: chart.Stroke(pen.color, 1.3, pen.dashes...), Glyph: pen.shape.Style(pen.color, 1.9)}
	p.Add(chart.Band{X: r.x, Low: r.low, High: r.high, Color: tint(pen.color)}, chart.Line{X: r.x, Y: r.mid, Style: key.Line})
	dots := chart.Points{Style: key.Glyph}
	crosses := chart.Points{Style: chart.Cross.Style(pen.color, 2), Drop: 5 * vg.Length(place%len(pens))}
	for i, row := range r.rows {
		if study.Failed(row) > 0 {
			crosses.X, crosses.Y = append(crosses.X, r.x[i]), append(crosses.Y, p.Y.Max)
		} else if i%((len(r.rows)+19)/20) == 0 {
			dots.X, dots.Y = append(dots.X, r.x[i]), append(dots.Y, r.mid[i])
		}
	}
	p.Add(dots, crosses)
	if len(crosses.X) > 0 {
		others = addKey(others, chart.Key{Label: "a run blew up or collapsed", Glyph: chart.Cross.Style(chart.Ink, 2)})
	}
	return addKey(series, key), others
}

// drawEdges marks where the prediction changes, and reports whether it does.
func (r response) drawEdges(p *chart.Panel) (drawn bool) {
	for i := 1; i < len(r.rows); i++ {
		if study.EdgeBetween(r.rows[i-1], r.rows[i]) {
			x := p.X.Midway(r.x[i-1], r.x[i])
			p.Add(chart.Line{X: []float64{x, x}, Y: []float64{p.Y.Min, p.Y.Max}, Style: predictedStyle})
			drawn = true
		}
	}
	return drawn
}
