package study

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// An Estimate is a measure over seeds: their mean with its 95% Student interval, or their median
// with the 5% and 95% quantiles. What is not known is NaN.
type Estimate struct {
	Mid, Low, High float64
	Margin         float64 // half the Student interval, before it is cut off at 0
	Runs           int
}

var noEstimate = Estimate{Mid: math.NaN(), Low: math.NaN(), High: math.NaN(), Margin: math.NaN()}

// Overlaps reports whether two intervals meet.
func (e Estimate) Overlaps(other Estimate) bool { return e.Low <= other.High && other.Low <= e.High }

// estimate uses the seeds from the given one on. Where the results hold only a summary, that is of all seeds.
func estimate(row *result.Row, measure string, from int, mean bool) Estimate {
	e := noEstimate
	values := row.Record.ByRun(measure)
	if len(values) == 0 {
		s := summaryOf(row, measure)
		e.Mid, e.Runs = float64(s.Mean), row.Runs
		if !mean {
			e.Mid, e.Low, e.High = float64(s.Median), float64(s.Q05), float64(s.Q95)
		}
		return e
	}
	xs := samples(values[from:], measure)
	e.Runs = len(xs)
	switch {
	case !notation.Finite(meanOf(xs)):
	case mean:
		e.Mid, e.Margin = meanOf(xs), margin(xs)
		e.Low, e.High = e.Mid-e.Margin, e.Mid+e.Margin
		if result.UnitOf(measure) == result.Size {
			e.Low = max(e.Low, 0)
		}
	default:
		slices.Sort(xs)
		e.Low, e.Mid, e.High = quantile(xs, 0.05), quantile(xs, 0.5), quantile(xs, 0.95)
	}
	return e
}

func summaryOf(row *result.Row, measure string) result.Summary {
	m, declared := result.MeasureNamed(measure)
	if !declared {
		return result.NoSummary
	}
	s, _ := m.Of(row)
	return s
}

// samples leaves out the runs that finished no episode, and so have no return.
func samples(values []result.Number, measure string) []float64 {
	xs := make([]float64, 0, len(values))
	for _, x := range values {
		if x.Finite() || measure != "episode_return" {
			xs = append(xs, float64(x))
		}
	}
	return xs
}

// meanOf divides before it adds, so that it cannot overflow. It is NaN for no values.
func meanOf(xs []float64) (mean float64) {
	if len(xs) == 0 {
		return math.NaN()
	}
	for _, x := range xs {
		mean += x / float64(len(xs))
	}
	return mean
}

// margin returns the half-width t s / √n of the mean's 95% Student interval.
func margin(xs []float64) float64 {
	if len(xs) < 2 {
		return math.NaN()
	}
	n, mean, spread := float64(len(xs)), meanOf(xs), 0.0
	for _, x := range xs {
		spread = math.Hypot(spread, x-mean)
	}
	// P(|T| > t) = I(ν/(ν+t²); ν/2, 1/2) for Student's T with ν degrees of freedom.
	nu := n - 1
	t := math.Sqrt(nu/mathext.InvRegIncBeta(nu/2, 0.5, 0.05) - nu)
	return t * spread / math.Sqrt(nu*n)
}

// quantile interpolates between sorted values, as a row's summaries do.
func quantile(sorted []float64, share float64) float64 {
	whole, part := math.Modf(share * float64(len(sorted)-1))
	low, high := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return (1-part)*low + part*high
}
