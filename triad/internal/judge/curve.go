package judge

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
)

// A band holds a curve for each share of the spread.
type band struct{ low, median, high []float64 }

// newBand takes the quantiles of the runs' curves at each checkpoint. It reorders their values.
func newBand(curves [][]float64) band {
	for _, curve := range curves {
		overflowNaN(curve)
	}
	sortAcross(curves)
	at := func(share float64) []float64 {
		whole, part := math.Modf(share * float64(len(curves)-1))
		low, high := curves[int(whole)], curves[min(int(whole)+1, len(curves)-1)]
		quantile := make([]float64, len(low))
		for k := range quantile {
			quantile[k] = interpolate(low[k], high[k], part)
		}
		return quantile
	}
	return band{at(spread[0]), at(spread[1]), at(spread[2])}
}

// sortAcross sorts every column at once. The comparisons of Batcher's merge exchange do not depend
// on the values, so each is one vector operation on two rows.
func sortAcross(rows [][]float64) {
	top := 1 << bits.Len(uint(len(rows)-1)) / 2
	for p := top; p > 0; p /= 2 {
		for q, r, d := top, 0, p; d > 0; q, r, d = q/2, p, q-p {
			for i := range len(rows) - d {
				if i&p == r {
					kernel.Order(rows[i], rows[i+d])
				}
			}
		}
	}
}

func hasNumber(values []float64) bool {
	return slices.ContainsFunc(values, func(x float64) bool { return !math.IsNaN(x) })
}

// meanAcross returns the mean of each column, without its NaNs.
func meanAcross(rows [][]float64) []float64 {
	means, counts := make([]float64, len(rows[0])), make([]float64, len(rows[0]))
	for _, row := range rows {
		for k, x := range row {
			if !math.IsNaN(x) {
				means[k], counts[k] = means[k]+x, counts[k]+1
			}
		}
	}
	return floats.DivTo(means, means, counts)
}

// startActions turns the counts of the start state's actions into shares.
func startActions(m *envs.MDP, a *train.StartActions) (shares []result.ActionShare) {
	totals := make([]float64, len(a.Counts[0]))
	for _, counts := range a.Counts {
		for k := range counts {
			totals[k] += float64(counts[k].Load())
		}
	}
	for i, counts := range a.Counts {
		action := result.ActionShare{Action: m.Actions[m.Pairs[a.FirstPair+i].Action]}
		for k, total := range totals {
			action.Share = append(action.Share, number(float64(counts[k].Load())/total))
		}
		shares = append(shares, action)
	}
	return shares
}

// curve thins an Outcome to at most the given number of points, and with 0 keeps them all.
func curve(o *train.Outcome, errors band, points int) result.Curve {
	total := o.Steps[len(o.Steps)-1]
	c := result.Curve{Runs: len(o.Errors), InEpisodes: o.InEpisodes}
	var kept []int
	for k, step := range o.Steps {
		if points == 0 || k == 0 || step*(points-1)/total > o.Steps[k-1]*(points-1)/total {
			kept, c.Steps = append(kept, k), append(c.Steps, step)
		}
	}
	series := func(values []float64) []result.Number {
		numbers := make([]result.Number, len(kept))
		for i, k := range kept {
			numbers[i] = number(values[k])
		}
		return numbers
	}
	thinned := func(b band) result.Band {
		return result.Band{Q05: series(b.low), Median: series(b.median), Q95: series(b.high)}
	}
	c.ValueError = thinned(errors)
	for _, m := range o.Measures {
		switch {
		case !slices.ContainsFunc(m.Curves, hasNumber):
		case m.OneRun:
			c.Set(m.Name, result.Band{Median: series(m.Curves[0])})
		case m.Partial:
			means := series(meanAcross(m.Curves)) // before newBand reorders them
			b := thinned(newBand(m.Curves))
			b.Mean, b.Runs = means, len(m.Curves)
			c.Set(m.Name, b)
		default:
			c.Set(m.Name, thinned(newBand(m.Curves)))
		}
	}
	for _, weight := range o.WeightCurves {
		c.Weights = append(c.Weights, series(weight))
	}
	return c
}
