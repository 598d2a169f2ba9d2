package figure

import (
	"math"
	"slices"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// timeUnit names what the steps of a row's curve count.
func timeUnit(row *result.Row) string {
	if row.Record.Curve.InEpisodes {
		return "episode"
	}
	return "step"
}

func timeAxis(row *result.Row, steps []float64) chart.Axis {
	return chart.Count(timeUnit(row), steps[len(steps)-1])
}

// episodeReturns draws the return per episode of runs that are counted in episodes.
func episodeReturns(g *study.Group, methods Pens) *Figure {
	of := func(row *result.Row) []result.Number { return row.Record.Curve.Of("episode_return").Mean }
	rows := g.Rows.Where(func(row *result.Row) bool { return hasCurve(row) && row.Record.Curve.InEpisodes && len(of(row)) > 0 })
	if len(rows) == 0 {
		return nil
	}
	// The first episodes can be so poor that an axis which held them would hide all the rest.
	var all, late [][]float64
	for _, row := range rows {
		means := floats(of(row))
		all, late = append(all, means), append(late, means[len(means)/4:])
	}
	lowest, highest := chart.Extent(all...)
	settled, _ := chart.Extent(late...)
	floor := math.Max(lowest, settled-(highest-settled))
	caption := "The undiscounted return of the policy that acts, as a mean over " +
		notation.Plural(rows[0].Record.Curve.Of("episode_return").Runs, "seed") + " and over the episodes since the point before."
	if floor > lowest {
		caption += " A return below the axis is drawn along its foot."
	}
	y := chart.Linear("return per episode", []float64{floor, highest}).Padded()
	panels, legend := overlay(g, rows, len(pens), methods, func(p *chart.Panel, row *result.Row, pen pen) chart.Key {
		steps := floats(row.Record.Curve.Steps)
		p.X, p.Y = timeAxis(row, steps), y
		return series(p, "", steps, of(row), pen)
	})
	return grid("returns", caption, panels, legend)
}

// startActions draws how often each action is taken in the start state. Of two, it draws the first.
func startActions(g *study.Group, methods Pens) *Figure {
	rows := g.Rows.Where(func(row *result.Row) bool { return hasCurve(row) && len(row.Record.Curve.StartActions) > 1 })
	if len(rows) == 0 {
		return nil
	}
	caption := "How often each action is taken in the start state, over all seeds and the episodes since the point before."
	axes := func(p *chart.Panel, row *result.Row, label string) []float64 {
		steps := floats(row.Record.Curve.Steps)
		p.X, p.Y = timeAxis(row, steps), chart.Linear(label, []float64{0, 1}).Padded()
		return steps
	}
	if actions := rows[0].Record.Curve.StartActions; len(actions) == 2 {
		panels, legend := overlay(g, rows, len(pens), methods, func(p *chart.Panel, row *result.Row, pen pen) chart.Key {
			first := row.Record.Curve.StartActions[0]
			return series(p, "", axes(p, row, "share of “"+first.Action+"”"), first.Share, pen)
		})
		return grid("actions", caption, panels, legend)
	}
	var legend []chart.Key
	panels := rowPanels(g, rows, func(row *result.Row) *chart.Panel {
		p := &chart.Panel{}
		steps := axes(p, row, "share")
		for i, a := range row.Record.Curve.StartActions {
			line := pen{color: pens[i%len(pens)].color, dashes: pens[(i+i/len(pens))%len(pens)].dashes}
			legend = addKey(legend, series(p, a.Action, steps, a.Share, line))
		}
		return p
	})
	return grid("actions", caption, panels, legend)
}

// overlay draws up to so many rows on one panel, each with its own pen, and more on a panel each.
func overlay(g *study.Group, rows study.Rows, most int, pens Pens, draw func(*chart.Panel, *result.Row, pen) chart.Key) (panels []*chart.Panel, legend []chart.Key) {
	if len(rows) == 1 || len(rows) > most {
		return rowPanels(g, rows, func(row *result.Row) *chart.Panel {
			p := rowPanel(row)
			draw(p, row, pen{color: verdictColor(row.Verdict)})
			return p
		}), nil
	}
	p, lines := &chart.Panel{}, slices.Collect(slices.Chunk(rows, 1))
	names := study.PartNames(lines, g.Factors)
	for i, pen := range pens.of(lines, g.Factors) {
		key := draw(p, rows[i], pen)
		key.Label = names[i]
		legend = append(legend, key)
	}
	return []*chart.Panel{p}, legend
}
