// Package figure decides which figures a group of results deserves, and what each one shows.
package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// A Figure is a chart with the words that say how to read it.
type Figure struct {
	*chart.Chart
	Kind    string // one word, which ends its file name
	Caption string
	Asked   bool // the experiment file asks for it, and has named it
}

// mostPanels is the most that one figure holds.
const mostPanels = 32

// Of returns the figures of g, leaving out any for which the results hold nothing to draw.
func Of(g *study.Group, pens Pens) []*Figure {
	var figures []*Figure
	if g.Listed() {
		figures = append(figures, curves(g), weights(g), overestimation(g, pens), episodeReturns(g, pens), startActions(g, pens), spectra(g), flowOf(g))
		figures = append(figures, closeups(g)...)
	}
	figures = append(figures, phaseMaps(g), OfPivot(g.Sensitivity(), pens), datasetSizes(g))
	figures = slices.DeleteFunc(figures, func(f *Figure) bool { return f == nil })
	title := g.Caption()
	for _, f := range figures {
		f.Title = title
		// Three values of the innermost setting line up in three columns.
		if n := len(g.Factors); n > 1 && len(g.Factors[n-1].Levels) == 3 && len(f.Panels) == len(g.Rows) {
			f.Columns = 3
		}
	}
	return figures
}

// OfRow returns the learning curve, the weights and the spectrum of one cell, as far as it has them.
func OfRow(row *result.Row) []*Figure {
	var figures []*Figure
	add := func(kind, caption string, p *chart.Panel, legend []chart.Key) {
		p.Title, p.Note = "", ""
		figures = append(figures, &Figure{Chart: &chart.Chart{Panels: []*chart.Panel{p}, Size: mediumPanel, Legend: legend}, Kind: kind, Caption: caption})
	}
	if rows := (study.Rows{row}); hasCurve(row) {
		add("curves", "Value error", curvePanel(row, errorAxis(rows)), curveLegend(rows))
	}
	if hasWeights(row) {
		add("weights", "Weights of "+shownRun(row).name, weightPanel(row, math.MaxInt, true), nil)
	}
	if hasSpectrum(row) {
		p, legend := spectrumPanel(row)
		add(Spectrum, "Spectrum of the mean update", p, legend)
	}
	return figures
}

var (
	smallPanel  = vg.Point{X: 156, Y: 116}
	mediumPanel = vg.Point{X: 240, Y: 175}
	largePanel  = vg.Point{X: 330, Y: 230}
)

// grid arranges panels, the smaller the more there are. Past mostPanels it says what it left out.
func grid(kind, caption string, panels []*chart.Panel, legend []chart.Key) *Figure {
	c := &chart.Chart{Panels: panels[:min(len(panels), mostPanels)], Columns: 4, Size: smallPanel, Legend: legend}
	switch len(panels) {
	case 0:
		return nil
	case 1:
		c.Size = largePanel
	case 2, 4:
		c.Columns, c.Size = 2, mediumPanel
	case 3, 5, 6, 9:
		c.Columns, c.Size = 3, vg.Point{X: 190, Y: 140}
	}
	if len(panels) > mostPanels {
		caption += " These are the first " + notation.Count(mostPanels) + " of " + notation.Plural(len(panels), "panel") + "."
	}
	return &Figure{Chart: c, Kind: kind, Caption: caption}
}

// The colours are Okabe and Ito's, darkened where they must carry text or a thin line.
// None carries a meaning alone: each comes with a word, a dash or a glyph.
var (
	blue      = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	orange    = color.NRGBA{0xb0, 0x74, 0x00, 0xff}
	vermilion = color.NRGBA{0xc8, 0x4b, 0x00, 0xff}
	green     = color.NRGBA{0x00, 0x8a, 0x64, 0xff}
	purple    = color.NRGBA{0xb8, 0x5c, 0x90, 0xff}
)

// A pen draws one of several series on a panel.
type pen struct {
	color  color.NRGBA
	dashes []vg.Length
	shape  chart.Shape
}

var pens = []pen{
	{blue, nil, chart.Dot}, {vermilion, []vg.Length{5, 2}, chart.Square}, {green, []vg.Length{1.5, 1.5}, chart.Triangle},
	{purple, []vg.Length{6, 2, 1.5, 2}, chart.Diamond}, {chart.Ink, []vg.Length{3, 3}, chart.Wedge},
}

func verdictColor(v result.Verdict) color.NRGBA {
	switch v {
	case result.Bounded:
		return blue
	case result.Growing:
		return orange
	case result.Collapses:
		return purple
	case result.Diverges:
		return vermilion
	}
	return chart.Grey
}

func tint(c color.NRGBA) color.NRGBA {
	c.A = 0x38
	return c
}

// rowPanel starts a panel about one row, with its verdict as the note.
func rowPanel(row *result.Row) *chart.Panel {
	note := string(row.Verdict)
	if count := cmp.Or(row.DivergedRuns, row.CollapsedRuns); count > 0 && row.Runs > 1 {
		note += ", " + notation.Count(count) + "/" + notation.Plural(row.Runs, "seed")
	}
	if row.DivergedRuns > 0 && row.CollapsedRuns > 0 {
		note = strings.TrimSuffix(note, " seeds") + "; " + notation.Count(row.CollapsedRuns) + " collapsed"
	}
	return &chart.Panel{Note: note, NoteColor: verdictColor(row.Verdict)}
}

// rowPanels gives each of the rows of g a panel, named by what sets it apart.
func rowPanels(g *study.Group, rows study.Rows, panel func(*result.Row) *chart.Panel) []*chart.Panel {
	panels := make([]*chart.Panel, len(rows))
	for i, row := range rows {
		panels[i] = panel(row)
		panels[i].Title = rowName(g, row)
	}
	return panels
}

func rowName(g *study.Group, row *result.Row) string { return study.Rows{row}.Name(g.Factors) }

// featured returns the rows that a figure of one cell should show: among the eight cells the
// gravest with most ingredients, and otherwise all. Each passes the test.
func featured(g *study.Group, test func(*result.Row) bool) study.Rows {
	rows := g.Rows.Where(test)
	if len(rows) == 0 || !g.HasSwitches() {
		return rows
	}
	cells := rows.ByCell()
	return slices.MaxFunc(cells, func(a, b study.Rows) int {
		rank := func(cell study.Rows) int {
			return study.CellIndex(cell[0]) + 8*min(len(cell.Where(study.Unbounded)), 1)
		}
		return rank(a) - rank(b)
	})
}

// number writes x with a true minus sign.
func number(x result.Number) string {
	return strings.ReplaceAll(notation.Number(float64(x)), "-", "−")
}

func floats[T result.Number | int](values []T) []float64 {
	converted := make([]float64, len(values))
	for i, v := range values {
		converted[i] = float64(v)
	}
	return converted
}

func head[T any](values []T, n int) []T { return values[:min(len(values), n)] }

// addKey adds a key to a legend that lacks it.
func addKey(legend []chart.Key, keys ...chart.Key) []chart.Key {
	for _, key := range keys {
		if !slices.ContainsFunc(legend, func(k chart.Key) bool { return k.Label == key.Label }) {
			legend = append(legend, key)
		}
	}
	return legend
}
