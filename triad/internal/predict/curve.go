package predict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/theory"
)

// An errorCurve is the value error along the mean flow, from the first run's initial weights.
type errorCurve struct {
	times, errors []float64
	path          theory.Path
}

func (f *Forecast) findCurve() (curve errorCurve) {
	var mean field
	var err error
	if f.Update != nil {
		mean = newLinearField(f, false)
	} else if mean, err = newNetworkField(f); err != nil {
		return curve
	}
	curve.path, _ = f.follow(mean, 0, 1e6*f.limit(), func(time float64, values []float64) {
		curve.times, curve.errors = append(curve.times, time), append(curve.errors, f.cell.Task.ValueError(values, f.scale))
	})
	return curve
}

// PeakError returns the largest value error of the mean flow between two times. It is NaN if the
// flow could not be followed that far.
func (f *Forecast) PeakError(from, to float64) float64 {
	if f.Unknown != nil || f.Update != nil && f.Update.Direct {
		return math.NaN()
	}
	curve := f.curve()
	if curve.errors == nil || curve.path.Fate == theory.Undecided && curve.path.Time < to && !math.IsInf(to, 1) {
		return math.NaN()
	}
	peak := max(curve.at(from), curve.at(to))
	for i, time := range curve.times {
		if from < time && time < to {
			peak = max(peak, curve.errors[i])
		}
	}
	return peak
}

// at interpolates. After its last step the curve stays as it is.
func (c errorCurve) at(time float64) float64 {
	i, exact := slices.BinarySearch(c.times, time)
	if exact || i == len(c.times) {
		return c.errors[min(i, len(c.times)-1)]
	}
	share := (time - c.times[i-1]) / (c.times[i] - c.times[i-1])
	return (1-share)*c.errors[i-1] + share*c.errors[i]
}

// FinalError returns the value error at which a flow that settles ends.
func (f *Forecast) FinalError() float64 {
	if w := f.FixedPoint(); w != nil {
		return f.cell.Task.ValueError(f.cell.Approximator.Values(w), f.scale)
	}
	return f.PeakError(math.Inf(1), math.Inf(1))
}

// RestsPastLimit reports that the flow settles at weights that would stop a run.
func (f *Forecast) RestsPastLimit() bool {
	return f.Fate.Settles() && kernel.MaxAbs(f.FixedPoint()) > f.limit()
}

// StartsAtRest reports that the mean update is zero, to rounding, at the first run's initial weights.
func (f *Forecast) StartsAtRest() (atRest, known bool) {
	if f.Unknown != nil {
		return false, false
	}
	start, w := f.cell.Approximator.Start(f.cell.Seed(0)), f.FixedPoint()
	if f.Flow.Paths != nil {
		w = f.Flow.Paths[0].End[:len(start)]
	}
	return w != nil && floats.Distance(w, start, math.Inf(1)) <= 1e-9*f.scale, true
}
