package figure

import (
	"cmp"
	"math"
	"slices"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// fineSweep is the fewest values of a setting that can place an edge, or be read off a plain axis.
const fineSweep = 9

// A response is one line's measure along the axis. Its numbers are NaN where a run failed.
type response struct {
	line
	rows              study.Rows // at each point
	x, low, mid, high []float64
	failures          []float64
	level             bool // the line does not use the axis's setting
}

func (c *comparison) responseOf(l line, rows study.Rows) response {
	r := response{line: l, level: !rows.Any(func(row *result.Row) bool { return c.X.Level(row) >= 0 })}
	add := func(x float64, e study.Entry) {
		row := cmp.Or(e.Best, e.Rows[0])
		if e.Best == nil || study.Failed(e.Best) > 0 {
			r.failures, e.Score.Low, e.Score.Mid, e.Score.High = append(r.failures, x), math.NaN(), math.NaN(), math.NaN()
		}
		r.rows, r.x = append(r.rows, row), append(r.x, x)
		r.low, r.mid, r.high = append(r.low, e.Score.Low), append(r.mid, e.Score.Mid), append(r.high, e.Score.High)
	}
	if r.level {
		entry := c.Entry(rows)
		for _, x := range c.X.Numbers() {
			add(x, entry)
		}
		c.remark("A line that has no " + c.X.Symbol() + " is level.")
		return r
	}
	for _, point := range rows.Along(c.X).By(c.X.Name) {
		if x, used := study.Value(point[0], c.X.Name).(float64); used {
			add(x, c.Entry(point))
		}
	}
	return r
}

// sensitivity draws each line against a setting, with its other settings at their best for each value.
func (c *comparison) sensitivity(parts []study.Rows) ([]*chart.Panel, string) {
	panels := make([]*chart.Panel, len(parts))
	responses, numbers := make([][]response, len(parts)), make([][]float64, len(parts))
	crossRows, banded := 0, false
	for i, panel := range parts {
		panels[i] = &chart.Panel{}
		lines, rows := c.linesIn(panel)
		failing := 0
		for k, l := range lines {
			r := c.responseOf(l, rows[k])
			responses[i], failing = append(responses[i], r), failing+min(len(r.failures), 1)
			numbers[i] = append(numbers[i], c.inView(r.mid, len(lines), r.low, r.high)...)
		}
		banded = banded || len(lines) <= mostBands
		if len(lines) > 1 && c.logarithmic() && slices.Contains(study.Names(c.Lines), study.Method) {
			capNearBest(numbers[i], responses[i])
		}
		crossRows = max(crossRows, failing)
	}
	if len(c.X.Levels) == 0 {
		return panels, ""
	}
	for i, shared := range pooled(parts, numbers) {
		_, most := chart.Extent(shared)
		panels[i].X, panels[i].Y = c.settingAxis(), c.yAxis(shared, most/1e12, usualWeight(parts[i][0]))
		if c.View.YAxis.Range == nil {
			panels[i].Y = panels[i].Y.Headroom(crossRoom(crossRows, len(parts) == 1 && c.View.Width == 0))
		}
		c.drawResponses(panels[i], responses[i])
	}
	for _, l := range c.lines {
		c.legend = append(c.legend, responseKey(l))
	}

	caption := notation.Capital(c.measureTitle()) + " against " + c.X.Symbol()
	if c.View.Measures[0] == result.MeanError {
		caption = "Value error averaged over training, against " + c.X.Symbol()
	}
	switch {
	case !c.Rows.Any(func(row *result.Row) bool { return row.Runs > 1 }):
	case c.Mean() && banded && c.BySeed:
		caption += ": mean of seeds, with its 95% Student interval"
	case c.Mean():
		caption += ": mean of seeds"
	case banded:
		caption += ": median and 5–95% of seeds"
	default:
		caption += ": median of seeds"
	}
	return panels, caption + "."
}

// capNearBest keeps an axis from following lines on their way to a blow-up, which would flatten the
// part where they differ. It still holds the best point of each.
func capNearBest(numbers []float64, responses []response) {
	top := 0.0
	for _, r := range responses {
		if best, worst := chart.Extent(r.mid); best <= worst {
			top = max(top, 4*best, 2*float64(r.rows[0].ValueError.Start))
		}
	}
	for i := 0; top > 0 && i < len(numbers); i++ {
		numbers[i] = min(numbers[i], top)
	}
}

func responseKey(l line) chart.Key {
	key := l.pen.stroke(lineWidth)
	key.Label, key.Glyph = l.name, l.pen.shape.Style(l.pen.color, 1.7)
	return key
}

func (c *comparison) drawResponses(p *chart.Panel, responses []response) {
	for _, r := range responses {
		if len(responses) <= mostBands {
			p.Add(chart.Band{X: r.x, Low: r.low, High: r.high, Color: wash(r.pen.color, len(responses))})
		}
	}
	crossRow := 0
	for _, r := range responses {
		key := responseKey(r.line)
		path, dots := c.path(p, r.x, r.mid, key), chart.Points{Style: key.Glyph}
		for i, x := range r.x {
			isolated := (i == 0 || math.IsNaN(r.mid[i-1])) && (i == len(r.x)-1 || math.IsNaN(r.mid[i+1]))
			inside := p.X.Min <= x && x <= p.X.Max && p.Y.Min <= path.Y[i] && path.Y[i] <= p.Y.Max
			if inside && (isolated || i%((len(r.x)+19)/20) == 0) {
				dots.X, dots.Y = append(dots.X, x), append(dots.Y, path.Y[i])
			}
		}
		p.Add(path, dots)
		c.remarkIfHidden(p, path, r.name)
		if r.failures != nil {
			c.markFailures(p, r.failures, r.pen, crossRow, "a run blew up or collapsed")
			c.remark("A setting at which any run blew up or collapsed is a cross along the top.")
			crossRow++
		}
	}
	if len(responses) == 1 && len(c.Tuned) == 0 && len(c.X.Levels) >= fineSweep {
		c.drawEdges(p, responses[0])
	}
}

// drawEdges marks where the prediction changes.
func (c *comparison) drawEdges(p *chart.Panel, r response) {
	for i := 1; i < len(r.rows); i++ {
		if study.EdgeBetween(r.rows[i-1], r.rows[i]) {
			x := p.X.Midway(r.x[i-1], r.x[i])
			p.Add(chart.Line{X: []float64{x, x}, Y: []float64{p.Y.Min, p.Y.Max}, Style: predictedStyle, Guide: true})
			c.others = addKey(c.others, chart.Key{Label: edgeKey.Label, Line: predictedStyle})
		}
	}
}

// crossRoom returns the share of an axis that so many rows of crosses take.
func crossRoom(rows int, largePanel bool) float64 {
	if largePanel {
		return 0.025 * float64(rows)
	}
	return 0.055 * float64(rows)
}

// settingAxis is logarithmic for a positive setting whose values crowd at the low end.
func (c *comparison) settingAxis() chart.Axis {
	asked, levels := c.View.XAxis, c.X.Numbers()
	first, last := levels[0], levels[len(levels)-1]
	crowded := first > 0 && last >= 8*first && !even(levels) && (asked.Range == nil || asked.Range[0] > 0)
	axis := chart.Linear
	if asked.Scale == result.Log || asked.Scale == "" && crowded {
		axis = chart.Log
	}
	label := cmp.Or(asked.Label, c.X.Symbol())
	if asked.Range != nil {
		return axis(label, asked.Range)
	}
	return axis(label, levels).Padded()
}
