package figure

import (
	"slices"

	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// fineSweep is the fewest values of a setting that can place an edge, or be read off a plain axis.
const fineSweep = 9

// sensitivity draws the error against the step size or, if that is fixed, the longest setting.
func sensitivity(g *study.Group) *Figure {
	sweep := g.Sweep()
	if len(sweep.Axes) == 0 {
		return nil
	}
	axes := slices.Clone(sweep.Axes)
	if axes[len(axes)-1].Name == "alpha" {
		slices.Reverse(axes)
	}
	along := axes[0]
	averaged := along.Name == "alpha" && g.Rows.HasRuns()

	var titles []string
	var groups [][]response // by panel
	var errors [][]float64
	swept := slices.DeleteFunc(slices.Clone(sweep.Slices), func(rows study.Rows) bool { return !rows.Where(study.Ran).Varies(along.Name) })
	for _, slice := range swept {
		var responses []response
		if len(groups) < mostPanels {
			responses = responsesOf(slice.Where(study.Ran), axes, averaged)
		}
		for _, r := range responses {
			errors = append(errors, r.low, r.mid, r.high)
		}
		titles, groups = append(titles, slice.Name(sweep.Keys)), append(groups, responses)
	}
	if len(axes) == 1 && len(groups) > 1 && len(groups) <= len(pens) {
		for i := range groups {
			groups[i][0].name = titles[i]
		}
		titles, groups = []string{""}, [][]response{slices.Concat(groups...)}
	}

	label, caption := "final value error", "Final value error against "+along.Symbol()
	if averaged {
		label, caption = "mean value error", "Value error averaged over training, against "+along.Symbol()
	}
	y := chart.Log(label, errors...)
	y = chart.Log(label, []float64{max(y.Min, y.Max/1e12), y.Max}).Padded()
	if g.Rows.Any(func(row *result.Row) bool { return study.Failed(row) > 0 }) {
		y = y.Headroom(crossRoom(groups))
	}
	var legend, blownUp []chart.Key
	panels := make([]*chart.Panel, len(groups))
	for i, responses := range groups {
		panels[i] = &chart.Panel{Title: titles[i], X: settingAxis(along), Y: y}
		for _, r := range responses {
			legend, blownUp = r.draw(panels[i], legend, blownUp)
		}
		if len(responses) == 1 && len(along.Levels) >= fineSweep && responses[0].drawEdges(panels[i]) {
			blownUp = addKey(blownUp, chart.Key{Label: edgeKey.Label, Line: predictedStyle})
		}
	}
	legend = slices.DeleteFunc(legend, func(k chart.Key) bool { return k.Label == "" })
	caption += ": median and 5–95% of seeds. A setting at which any run blew up or collapsed is a cross along the top, and an error too small for the axis lies along its foot."
	return grid("sensitivity", caption, panels, append(legend, blownUp...))
}

// crossRoom returns the share of an axis that a row of crosses for each line takes.
func crossRoom(groups [][]response) float64 {
	lines := 0
	for _, responses := range groups {
		lines = max(lines, len(responses))
	}
	if len(groups) == 1 {
		return 0.028 * float64(lines)
	}
	return 0.07 * float64(lines)
}

// settingAxis is logarithmic for a positive setting whose values crowd at the low end.
func settingAxis(f study.Factor) chart.Axis {
	levels := f.Numbers()
	if first, last := levels[0], levels[len(levels)-1]; first > 0 && last >= 8*first && !even(levels) {
		return chart.Log(f.Symbol(), levels).Padded()
	}
	return chart.Linear(f.Symbol(), levels).Padded()
}
