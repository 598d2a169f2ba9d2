package figure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// A trace is a course as one panel draws it.
type trace struct {
	course
	pen     pen
	row     *result.Row
	atEnd   bool // named at its end, as a weight is, and not in the legend
	ordinal int  // its place in the legend
}

// learning draws each line through training, at its best setting.
func (c *comparison) learning(parts []study.Rows) ([]*chart.Panel, string) {
	traces, numbers := make([][]trace, len(parts)), make([][]float64, len(parts))
	var chosen []string
	for i, rows := range parts {
		var settings []string
		traces[i], settings = c.tracesOf(rows, len(parts) == 1)
		numbers[i] = c.worthShowing(traces[i])
		if len(parts) > 1 && settings != nil {
			chosen = append(chosen, study.PartNames(parts[i:i+1], c.Panels)[0]+": "+strings.Join(settings, "; ")+".")
		}
	}
	if c.Asked || len(c.Rows.By(study.Env)) == 1 { // or else a table lists them
		c.remarks = append(c.remarks, chosen...)
	}

	panels := make([]*chart.Panel, len(parts))
	for i, shared := range pooled(parts, numbers) {
		first := parts[i][0]
		panels[i] = &chart.Panel{X: c.timeAxis(traces[i]), Y: c.yAxis(shared, float64(cmp.Or(first.ValueError.Start, first.Scale))/1e6, usualWeight(first))}
		c.drawTraces(panels[i], traces[i])
	}
	all := slices.Concat(traces...)
	slices.SortStableFunc(all, func(a, b trace) int { return a.ordinal - b.ordinal })
	for _, t := range all {
		if key := t.pen.stroke(lineWidth); !t.atEnd {
			key.Label = t.name
			c.legend = addKey(c.legend, key)
		}
	}
	return panels, c.describe(all, slices.ContainsFunc(traces, func(t []trace) bool { return len(t) <= mostBands }))
}

const lineWidth = 1.3

// tracesOf returns what a panel draws, and the settings that were chosen for it. Those go into the
// lines' names if the panel is alone.
func (c *comparison) tracesOf(panel study.Rows, alone bool) (traces []trace, settings []string) {
	lines, rows := c.linesIn(panel)
	for i, l := range lines {
		entry := c.Entry(rows[i])
		row := entry.Best
		if row == nil {
			row = slices.MinFunc(entry.Rows, func(a, b *result.Row) int {
				return cmp.Or(study.Failed(a)-study.Failed(b), cmp.Compare(b.DivergedAt, a.DivergedAt))
			})
			c.remark("A line that fails at every setting is drawn at the one where it fails least, or latest.")
		}
		name := l.name
		if label := study.Label(row, c.Tuned); label != "" && alone && !c.severalSeries() {
			name = strings.TrimPrefix(name+", "+label, ", ")
		} else if label != "" {
			settings = append(settings, strings.TrimSpace(name+" at "+label))
		}
		named := 0
		for _, measure := range c.View.Measures {
			for k, s := range coursesOf(row, measure, c.Mean()) {
				t := trace{course: s, pen: l.pen, row: row, ordinal: l.index}
				switch {
				case measure == result.StartActions && c.View.Action != "" && s.name != c.View.Action:
					continue
				case measure == result.Weights:
					t.atEnd, t.pen = true, pen{color: weightColors[k%len(weightColors)], dashes: pens[k/len(weightColors)%len(pens)].dashes}
				case slices.Contains(c.View.Measures, result.Weights): // bold and black, beside the weights
					t.pen, t.ordinal = pen{color: chart.Ink, dashes: pens[(named+1)%len(pens)].dashes}, named
					named++
				case c.severalSeries():
					t.pen, t.ordinal = nthPen(named, lineColors), named
					named++
				default:
					t.name = name
				}
				traces = append(traces, t)
			}
		}
	}
	if alone && settings != nil {
		c.remark("It is drawn " + settings[0] + ".")
	}
	return traces, settings
}

// worthShowing returns the numbers that a panel's axis should hold. Lines that run away would
// flatten those that do not, so they are followed only some way past them.
func (c *comparison) worthShowing(traces []trace) []float64 {
	var tame, wild []float64
	for _, t := range traces {
		known := c.inView(head(t.mid, len(t.x)), len(traces), t.low, t.high)
		if study.Unbounded(t.row) {
			wild = append(wild, known...)
		} else {
			tame = append(tame, known...)
		}
	}
	lo, hi := chart.Extent(tame)
	reach := 1.5 * max(-lo, hi)
	if c.logarithmic() {
		reach *= 20
	}
	for _, y := range wild {
		if reach > 0 {
			y = max(-reach, min(y, reach))
		}
		tame = append(tame, y)
	}
	return tame
}

func (c *comparison) timeAxis(traces []trace) chart.Axis {
	asked, unit, last := c.View.XAxis, "step", 1.0
	first := math.Inf(1)
	for _, t := range traces {
		unit, last = timeUnit(t.row), max(last, t.x[len(t.x)-1])
		first = min(first, t.x[min(1, len(t.x)-1)])
	}
	label := cmp.Or(asked.Label, unit)
	switch {
	case asked.Scale == result.Log && asked.Range != nil:
		return chart.Log(label, asked.Range)
	case asked.Scale == result.Log:
		return chart.Log(label, []float64{first, last})
	case asked.Range != nil:
		a := chart.Count(label, 0)
		a.Min, a.Max = asked.Range[0], asked.Range[1]
		return a
	}
	return chart.Count(label, last)
}

func (c *comparison) drawTraces(p *chart.Panel, traces []trace) {
	var labels chart.EndLabels
	var lines []chart.Mark
	crossed := map[*result.Row]bool{}
	for _, t := range traces {
		x := slices.Clone(t.x)
		for i := range x {
			if x[i] < p.X.Min || x[i] > p.X.Max {
				x[i] = math.NaN()
			}
		}
		if len(traces) <= mostBands && t.low != nil {
			p.Add(chart.Band{X: x, Low: t.low, High: t.high, Color: wash(t.pen.color, len(traces))})
		}
		key := t.pen.stroke(lineWidth)
		if t.atEnd {
			key.Line.Width = 0.9
			last, _ := slices.BinarySearch(t.x, p.X.Max)
			if y := t.mid[min(last, len(t.x)-1, len(t.mid)-1)]; p.Y.Min <= y && y <= p.Y.Max {
				labels = append(labels, chart.EndLabel{Text: t.name, Y: y, Color: t.pen.color})
			}
		}
		x, y := t.line()
		if c.View.XAxis.Scale == result.Log { // which has no step 0
			x, y = x[1:], y[1:]
		}
		path := c.path(p, x, y, key)
		lines = append(lines, path)
		c.remarkIfHidden(p, path, t.name)
	}
	p.Add(lines...)
	for _, t := range traces {
		if t.stops != nil && !crossed[t.row] {
			c.markFailures(p, t.stops, t.pen, len(crossed), blownUpLabel)
			crossed[t.row] = true
			c.remark(stoppedRemark)
		}
	}
	if labels != nil {
		p.Add(labels)
	}
}

// describe says what the lines are of.
func (c *comparison) describe(traces []trace, banded bool) string {
	var kinds []string
	names := map[string][]string{}
	for _, t := range traces {
		kind := "the median of " + notation.Plural(t.runs, "seed")
		switch {
		case t.runs == 1 && t.row.Runs > 1:
			kind = "the first seed"
		case t.runs == 1:
			kind = "one run"
		case t.mean:
			kind = "the mean of " + notation.Plural(t.runs, "seed")
		case banded:
			kind += ", with their 5–95% range"
		}
		if names[kind] == nil {
			kinds = append(kinds, kind)
		}
		if t.atEnd {
			t.name = "the weights"
		}
		if !slices.Contains(names[kind], t.name) {
			names[kind] = append(names[kind], t.name)
		}
	}
	if len(kinds) == 1 {
		return "A line is " + kinds[0] + "."
	}
	for i, kind := range kinds {
		kinds[i] = kind + " for " + notation.List(names[kind])
	}
	return "A line is " + strings.Join(kinds, "; ") + "."
}
