package judge

import (
	"slices"

	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
)

// summarise describes one measure over the runs.
func summarise(m train.Measured) result.Summary {
	start, values, mean := median(slices.Clone(m.Start)), slices.Clone(m.End), 0.0
	for _, v := range values {
		mean += v / float64(len(values))
	}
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
