package study

import (
	"math"
	"slices"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// Measure writes a measurement of row to three figures.
func Measure(row *result.Row, x result.Number) string {
	if Negligible(row, x) {
		return "≈0"
	}
	return notation.Number(float64(x))
}

// Error writes an error of row to two figures.
func Error(row *result.Row, x result.Number) string {
	if Negligible(row, x) {
		return "≈0"
	}
	return notation.Digits(float64(x), 2)
}

// Negligible reports whether x is so small beside the problem that its digits are only rounding.
func Negligible(row *result.Row, x result.Number) bool {
	return x != 0 && row.Scale.Finite() && math.Abs(float64(x)) < 1e-12*float64(row.Scale)
}

// HasNegligible reports whether a measurement of row is written as ≈0.
func HasNegligible(row *result.Row) bool {
	measures := []result.Number{row.WeightNorm.Median, row.ValueError.Start, row.ValueError.Median}
	if row.Control != nil {
		measures = append(measures, row.Regret.Median, row.Overestimation.Median)
	}
	return slices.ContainsFunc(measures, func(x result.Number) bool { return Negligible(row, x) })
}

// HasCollapse reports whether some run of row collapsed.
func HasCollapse(row *result.Row) bool { return row.CollapsedRuns > 0 }

// HasPeak reports whether the error at the start and at the end hide how high it was between.
func HasPeak(row *result.Row) bool {
	return HasCollapse(row) || Exceeds(row.PeakError.Median/2, row.ValueError.Start) && Exceeds(row.PeakError.Median/2, row.ValueError.Median)
}

// Exceeds reports whether a > b and both are finite. Stored results do not keep the sign of an infinity.
func Exceeds(a, b result.Number) bool { return a.Finite() && b.Finite() && a > b }
