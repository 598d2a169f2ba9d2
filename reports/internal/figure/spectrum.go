package figure

import (
	"image/color"
	"math"
	"slices"

	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// Spectrum is the Kind of a figure of eigenvalues.
const Spectrum = "spectrum"

var (
	unstableSide = chart.Key{Label: "negative real part", Fill: color.NRGBA{0xfa, 0xe6, 0xd9, 0xff}}
	stepEdge     = chart.Key{Label: "edge of stability", Line: predictedStyle}
	decayingMode = chart.Key{Label: "decays", Glyph: chart.Dot.Style(blue, 2.8)}
	growingMode  = chart.Key{Label: "grows", Glyph: chart.Diamond.Style(vermilion, 3.2)}
	solvedMode   = chart.Key{Label: "solved for, whatever its sign", Glyph: chart.Square.Style(chart.Grey, 2.6)}
	idleMode     = chart.Key{Label: "zero", Glyph: chart.Ring.Style(chart.Grey, 2.8)}
)

func hasSpectrum(row *result.Row) bool {
	return slices.ContainsFunc(row.Theory.Eigenvalues, func(e result.Eigenvalue) bool { return e.Re.Finite() && e.Im.Finite() })
}

// spectra draws the eigenvalues of the mean update in the complex plane.
func spectra(g *study.Group) *Figure {
	var legend []chart.Key
	panels := rowPanels(g, g.Rows.Where(hasSpectrum), func(row *result.Row) *chart.Panel {
		p, keys := spectrumPanel(row)
		legend = addKey(legend, keys...)
		return p
	})
	caption := "Eigenvalues m of the mean update's matrix, with the least non-zero real part. Where a method takes steps, " +
		"a mode grows if its real part is negative, or if the step is long enough to overshoot."
	if g.Rows.Any(study.IsControl) {
		caption += " In control the matrix is that of one greedy policy."
	}
	return grid(Spectrum, caption, panels, legend)
}

func spectrumPanel(row *result.Row) (*chart.Panel, []chart.Key) {
	var re, im []float64
	for _, e := range row.Theory.Eigenvalues {
		if e.Re.Finite() && e.Im.Finite() {
			re, im = append(re, float64(e.Re)), append(im, float64(e.Im))
		}
	}
	lo, hi := chart.Extent(re, []float64{0})
	_, tallest := chart.Extent(im, []float64{0})
	size := max(-lo, hi, tallest)
	height := max(tallest, size/4)
	p := &chart.Panel{
		Note: string(row.Theory.Verdict), NoteColor: blue,
		X: chart.Linear("Re m", []float64{min(lo, -size/8), max(hi, size/8)}).Padded(),
		Y: chart.Linear("Im m", []float64{-height, height}).Padded(),
	}
	if study.PredictedUnbounded(row) {
		p.NoteColor = vermilion
	}
	if row.Theory.MinEigenvalue.Finite() {
		p.Note += ", least " + number(row.Theory.MinEigenvalue)
	}
	// A method with neither a step size nor a rate of growth solves for its fixed point.
	solves := !study.HasStep(row) && !row.Theory.GrowthRate.Finite() && row.Theory.Verdict == result.Stable
	keyOf := func(x, y float64) chart.Key {
		switch {
		case math.Hypot(x, y) <= size*1e-12:
			return idleMode
		case solves:
			return solvedMode
		case study.Grows(row, complex(x, y)):
			return growingMode
		}
		return decayingMode
	}
	var legend []chart.Key
	if !solves {
		p.Add(chart.Boxes{Boxes: []chart.Box{{X0: p.X.Min, Y0: p.Y.Min, X1: 0, Y1: p.Y.Max}}, Color: unstableSide.Fill})
		legend = append(legend, unstableSide)
	}
	overshot := func(e result.Eigenvalue) bool {
		return study.Exceeds(e.Re, 0) && e.Im.Finite() && keyOf(float64(e.Re), float64(e.Im)).Label == growingMode.Label
	}
	if slices.ContainsFunc(row.Theory.Eigenvalues, overshot) {
		p.Add(circle(1 / study.MeanStep(row)))
		legend = append(legend, stepEdge)
	}
	for _, key := range []chart.Key{decayingMode, solvedMode, idleMode, growingMode} {
		points := chart.Points{Style: key.Glyph}
		for i := range re {
			if keyOf(re[i], im[i]).Label == key.Label {
				points.X, points.Y = append(points.X, re[i]), append(points.Y, im[i])
			}
		}
		if len(points.X) > 0 {
			p.Add(points)
			legend = append(legend, key)
		}
	}
	return p, legend
}

// circle returns the circle of a radius that touches the imaginary axis from the right.
func circle(radius float64) chart.Line {
	const corners = 96
	line := chart.Line{Style: stepEdge.Line, Guide: true}
	for i := range corners + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
		line.X, line.Y = append(line.X, radius*(1-cos)), append(line.Y, radius*sin)
	}
	return line
}
