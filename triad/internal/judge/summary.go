package judge

import (
	"math"
	"slices"

	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
)

// summarise describes one measure over the runs.
func summarise(m train.Measured) result.Summary {
	starts, values := slices.Clone(m.Start), slices.Clone(m.End)
	if m.Partial {
		starts, values = slices.DeleteFunc(starts, math.IsNaN), slices.DeleteFunc(values, math.IsNaN)
	}
	if len(values) == 0 {
		return result.NoSummary
	}
	start, mean := math.NaN(), 0.0
	if len(starts) > 0 {
		start = median(starts)
	}
	for _, v := range values {
		mean += v / float64(len(values))
	}
	mean = min(max(mean, slices.Min(values)), slices.Max(values)) // rounding can take it outside
	shares := spread
	q := quantiles(values, shares[:])
	return result.Summary{Start: number(start), Mean: number(mean), Median: number(q[1]), Q05: number(q[0]), Q95: number(q[2])}
}

// number writes whatever is not finite as stored results will read it back.
func number(x float64) result.Number {
	if n := result.Number(x); n.Finite() {
		return n
	}
	return result.None
}
