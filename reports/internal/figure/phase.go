package figure

import (
	"image/color"
	"math"
	"slices"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

var (
	// The worse the verdict, the darker, so that a map reads in grey.
	phaseKeys = []chart.Key{
		{Label: string(result.Bounded), Fill: color.NRGBA{0xd5, 0xe8, 0xf5, 0xff}},
		{Label: string(result.Growing), Fill: color.NRGBA{0xf0, 0xb0, 0x3c, 0xff}},
		{Label: string(result.Collapses), Fill: color.NRGBA{0xb8, 0x70, 0xa0, 0xff}},
		{Label: string(result.Diverges), Fill: color.NRGBA{0xb0, 0x40, 0x08, 0xff}},
		{Label: string(result.Skipped), Fill: color.NRGBA{0xf4, 0xf4, 0xf4, 0xff}},
	}
	edgeKey = chart.Key{Label: "predicted edge", Line: chart.Stroke(chart.Ink, 1.4)}
)

// phaseMaps draws the measured verdicts over two settings, with the edge that theory predicts.
func phaseMaps(g *study.Group) *Figure {
	var panels []*chart.Panel
	var present study.Rows
	edged := false
	maps := g.Sweep().Maps()
	if len(maps) > mostPanels { // those that hold an edge go first
		plain := slices.DeleteFunc(slices.Clone(maps), func(m *study.Map) bool { return !m.Uniform() })
		maps = append(slices.DeleteFunc(maps, (*study.Map).Uniform), plain...)
	}
	for i, m := range maps {
		p := &chart.Panel{}
		if i < mostPanels {
			var hasEdge bool
			p, hasEdge = phasePanel(m)
			present, edged = append(present, m.Rows...), edged || hasEdge
		}
		panels = append(panels, p)
	}
	legend := slices.DeleteFunc(slices.Clone(phaseKeys), func(k chart.Key) bool { return len(present.With(result.Verdict(k.Label))) == 0 })
	caption := "The measured verdict at each setting."
	if edged {
		legend = append(legend, edgeKey)
		caption += " The line parts the settings that theory expects to stay bounded from those it does not."
	}
	return grid("phase", notation.Sentences(caption, present.Agreement()), panels, legend)
}

func phasePanel(m *study.Map) (p *chart.Panel, hasEdge bool) {
	p = &chart.Panel{Title: m.Name}
	var xs, ys []float64
	p.X, xs = cellAxis(m.X)
	p.Y, ys = cellAxis(m.Y)
	boxes := map[result.Verdict][]chart.Box{}
	var edge []chart.Box
	cells := m.Grid()
	for j, line := range cells {
		for i, row := range line {
			if row == nil {
				continue
			}
			if run := boxes[row.Verdict]; i > 0 && line[i-1] != nil && line[i-1].Verdict == row.Verdict {
				run[len(run)-1].X1 = xs[i+1]
			} else {
				boxes[row.Verdict] = append(run, chart.Box{X0: xs[i], Y0: ys[j], X1: xs[i+1], Y1: ys[j+1]})
			}
			if i > 0 && study.EdgeBetween(line[i-1], row) {
				edge = append(edge, chart.Box{X0: xs[i], Y0: ys[j], X1: xs[i], Y1: ys[j+1]})
			}
			if j > 0 && study.EdgeBetween(cells[j-1][i], row) {
				edge = append(edge, chart.Box{X0: xs[i], Y0: ys[j], X1: xs[i+1], Y1: ys[j]})
			}
		}
	}
	for _, key := range phaseKeys {
		p.Add(chart.Boxes{Boxes: boxes[result.Verdict(key.Label)], Color: key.Fill})
	}
	p.Add(chart.Segments{Ends: edge, Style: edgeKey.Line})
	return p, len(edge) > 0
}

// cellAxis returns an axis on which the levels of f are cells of equal size, and their borders.
func cellAxis(f study.Factor) (chart.Axis, []float64) {
	levels := f.Numbers()
	n := len(levels)
	borders := make([]float64, n+1)
	switch {
	case n >= fineSweep && even(levels):
		for i := range borders {
			borders[i] = levels[0] + (float64(i)-0.5)*(levels[1]-levels[0])
		}
		return chart.Linear(f.Symbol(), borders), borders
	case n >= fineSweep && even(logs(levels)):
		for i := range borders {
			borders[i] = levels[0] * math.Pow(levels[1]/levels[0], float64(i)-0.5)
		}
		return chart.Log(f.Symbol(), borders), borders
	}
	names := make([]string, n)
	for i := range borders {
		borders[i] = float64(i) - 0.5
		if i < n {
			names[i] = f.Text(levels[i])
		}
	}
	return chart.Names(f.Symbol(), names), borders
}

// even reports whether rising values are equally far apart, to within a hundredth.
func even(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if ratio := (values[i] - values[i-1]) / (values[1] - values[0]); !(math.Abs(ratio-1) < 0.01) {
			return false
		}
	}
	return true
}

func logs(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, x := range values {
		logs[i] = math.Log(x)
	}
	return logs
}
