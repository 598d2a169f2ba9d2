package pages

import (
	"fmt"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/result"
)

func (x explanation) fixedPoint() reports.Document {
	if x.BestFit == nil {
		return nil
	}
	text := "The mean update has no fixed point, so the weights drift."
	best, own := x.rounded(x.BestFit.Error), x.rounded(x.Theory.FixedPointError)
	if x.Theory.FixedPoint != nil {
		w := make([]float64, x.Weights)
		for i, v := range x.Theory.FixedPoint {
			w[i] = x.rounded(v)
		}
		text = fmt.Sprintf("The mean update is at rest at %s, where the value error is %s.", x.vector(w), notation.Number(own))
	}
	switch {
	case best == 0:
		text += " Some weights give the true values exactly, wherever d is above 0."
	case own > 1.005*best:
		text += fmt.Sprintf(" That is %s times the error of the best possible fit, %s.", notation.Number(own/best), notation.Number(best))
	default:
		text += fmt.Sprintf(" The best possible fit has an error of %s.", notation.Number(best))
	}
	if x.Theory.Verdict == result.Unstable && x.Theory.FixedPoint != nil {
		text += " But the fixed point is unstable: the least push in a growing direction is magnified."
	}
	if x.control() {
		text += " An error is a root mean square, against the best policy's values and weighted by the visits under that policy."
	} else {
		text += " An error is a root mean square, weighted by d."
	}
	return reports.Document{reports.Heading("The fixed point"), reports.Paragraph(text), x.cut(x.pointTable(
		"Values", []string{"true", "at the fixed point", "best fit"},
		func(p explain.Point) []reports.Cell {
			return []reports.Cell{x.value(p.True), x.value(p.FixedPoint), x.value(p.BestFit)}
		}))}
}
