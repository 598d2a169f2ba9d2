package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

func hasWeights(row *result.Row) bool {
	return hasCurve(row) && slices.ContainsFunc(row.Record.Curve.Weights, func(w []result.Number) bool { return len(w) > 0 })
}

// weights draws each weight over time. One cell that grows far gets a second panel, of its early
// steps on a linear axis, as the textbook draws them.
func weights(g *study.Group) *Figure {
	rows := featured(g, hasWeights)
	panels := rowPanels(g, rows, func(row *result.Row) *chart.Panel {
		p := weightPanel(row, math.MaxInt, len(rows) <= mostLabelled)
		p.Note = string(row.Verdict) + "; " + shownRun(row).name
		return p
	})
	if len(rows) == 0 {
		return nil
	}
	caption := "Each weight during one run."
	if shown, all := len(rows[0].Record.Curve.Weights), len(rows[0].Weights); shown < all {
		caption = "The first " + notation.Count(shown) + " of " + notation.Plural(all, "weight") + " during one run."
	}
	if early := earlySteps(rows[0]); len(rows) == 1 && early > 0 {
		opening := weightPanel(rows[0], early, true)
		opening.Title, opening.Note, opening.NoteColor = panels[0].Title, "the early steps", nil
		panels[0].Note, panels[0].NoteColor = shownRun(rows[0]).name, nil
		panels = slices.Insert(panels, 0, opening)
	}
	var legend []chart.Key
	for i := 0; len(rows) > mostLabelled && i < len(rows[0].Record.Curve.Weights); i++ {
		legend = append(legend, weightKey(i))
	}
	return grid("weights", caption, panels, legend)
}

// A run is the weights of one seed over time.
type run struct {
	name    string
	steps   []float64
	weights [][]result.Number
}

// shownRun returns a run that shows the row's verdict, or if none was kept the first.
func shownRun(row *result.Row) run {
	r := row.Record
	if r.Closeup != nil && len(r.Closeup.Weights) > 0 && len(r.Closeup.Steps) > 0 {
		return run{seedNote(row, r.Closeup.Seed), floats(r.Closeup.Steps), r.Closeup.Weights}
	}
	name := "the first seed"
	if len(r.Runs) > 0 {
		name = seedNote(row, r.Runs[0].Seed)
	}
	return run{name, liveSteps(r.Curve, head(r.Runs, 1)), r.Curve.Weights}
}

// seedNote names a seed, and says what became of it if any run failed.
func seedNote(row *result.Row, seed int64) string {
	note := "seed " + strconv.FormatInt(seed, 10)
	switch i := slices.IndexFunc(row.Record.Runs, func(r result.Run) bool { return r.Seed == seed }); {
	case i < 0 || study.Failed(row) == 0:
		return note
	case row.Record.Runs[i].DivergedAt > 0:
		return note + ", which blew up"
	case row.Record.Runs[i].Collapsed:
		return note + ", which collapsed"
	}
	return note + ", which did not fail"
}

// mostLabelled is the most panels that have room to name each weight at its line's end.
const mostLabelled = 2

func weightKey(i int) chart.Key {
	subscript := strings.Map(func(r rune) rune { return r - '0' + '₀' }, strconv.Itoa(i+1))
	return chart.Key{Label: "w" + subscript, Line: chart.Stroke(pens[i%len(pens)].color, 1, pens[i/len(pens)%len(pens)].dashes...)}
}

// usualWeight is the size of the weights before anything goes wrong.
func usualWeight(row *result.Row) float64 {
	if row.Scale > 0 && row.Scale.Finite() {
		return float64(row.Scale)
	}
	return 1
}

// earlySteps counts the checkpoints before a weight is 40 times its usual size. It returns 0 if
// they are too few to draw, or if a linear axis serves the whole run.
func earlySteps(row *result.Row) int {
	early, far := math.MaxInt, false
	for _, series := range shownRun(row).weights {
		for i, w := range series {
			if size := math.Abs(float64(w)) / usualWeight(row); w.Finite() && size > 40 {
				early, far = min(early, i), far || size > 100
			}
		}
	}
	if !far || early < 4 {
		return 0
	}
	return early
}

// weightPanel draws so many checkpoints, or those until the run stopped.
func weightPanel(row *result.Row, checkpoints int, labelled bool) *chart.Panel {
	shown := shownRun(row)
	steps := head(shown.steps, checkpoints)
	p := rowPanel(row)
	var all [][]float64
	var labels chart.EndLabels
	for i, series := range shown.weights {
		ys, key := floats(head(series, len(steps))), weightKey(i)
		all = append(all, ys)
		p.Add(chart.Line{X: steps, Y: ys, Style: key.Line})
		if len(ys) > 0 {
			labels = append(labels, chart.EndLabel{Text: key.Label, Y: ys[len(ys)-1], Color: key.Line.Color})
		}
	}
	p.X, p.Y = timeAxis(row, steps), chart.Signed("weight", usualWeight(row), all...).Padded()
	if labelled {
		p.Add(labels)
	}
	return p
}
