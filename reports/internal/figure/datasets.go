package figure

import (
	"cmp"
	"slices"

	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

func datasetSize(row *result.Row) float64 {
	size, _ := row.Settings["dataset"].(float64)
	return size
}

// datasetSizes draws the share of datasets on which learning fails, against their size.
func datasetSizes(g *study.Group) *Figure {
	others := slices.DeleteFunc(slices.Clone(g.Factors), func(f study.Factor) bool { return f.Name == "dataset" })
	byName := map[string]study.Rows{}
	var names []string
	for _, row := range g.Rows.Where(func(row *result.Row) bool { return study.Ran(row) && datasetSize(row) > 0 }) {
		name := study.Rows{row}.Name(others)
		if byName[name] == nil {
			names = append(names, name)
		}
		byName[name] = append(byName[name], row)
	}

	var panels []*chart.Panel
	var legend []chart.Key
	for _, name := range names {
		rows := byName[name]
		if len(rows) < 2 {
			continue
		}
		slices.SortFunc(rows, func(a, b *result.Row) int { return int(datasetSize(a) - datasetSize(b)) })
		var sizes []float64
		var failed, unstable, coverage []result.Number
		for _, row := range rows {
			sizes = append(sizes, datasetSize(row))
			failed = append(failed, result.Number(study.Failed(row))/result.Number(row.Runs))
			unstable = append(unstable, result.Number(row.Theory.RunawayRuns)/result.Number(row.Theory.FlowRuns))
			coverage = append(coverage, cmp.Or(row.Coverage, &result.NoSummary).Mean)
		}
		p := &chart.Panel{Title: name, X: chart.Log("transitions in the dataset", sizes).Padded(), Y: chart.Linear("share", []float64{0, 1}).Padded()}
		measured := series(p, "runs that blew up or collapsed", sizes, failed, pen{color: vermilion})
		measured.Glyph = chart.Dot.Style(vermilion, 2)
		p.Add(chart.Points{X: sizes, Y: floats(failed), Style: measured.Glyph})
		legend = addKey(legend, measured, series(p, "pairs that the data covers", sizes, coverage, pens[2]))
		if slices.ContainsFunc(unstable, result.Number.Finite) {
			legend = addKey(legend, series(p, "datasets whose mean update runs away", sizes, unstable, pens[4]))
		}
		panels = append(panels, p)
	}
	return grid("datasets", "Each seed draws a dataset and learns from it alone. Theory takes the mean update from that dataset's own counts.", panels, legend)
}
