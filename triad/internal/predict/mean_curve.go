package predict

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/triad/theory"
)

// mostFlowed is the most numbers that a rule may learn for its flow to be followed for a figure.
const mostFlowed = 32

// MeanErrors returns the value error of the mean update after so many steps, which rise from 0. It
// starts from the first run's weights. It is NaN from where a run would stop, and nil if it is not
// known or not worth its cost.
func (f *Forecast) MeanErrors(alpha float64, steps []int) []float64 {
	u, s := f.Update, &f.cell.Settings
	switch {
	case f.Unknown != nil || u == nil || u.Direct || f.overflows || s.EpsilonDecay > 0:
		return nil
	case !s.Control && s.AlphaDecay == 0:
		if !f.worthPowers(len(steps)) {
			return nil
		}
		return f.poweredErrors(alpha, steps)
	case len(u.G) > mostFlowed || u.period() > 1 && !s.Method.Batch || u.Grows(alpha) && !u.Structural():
		return nil // the flow is the limit of small steps, which these are not
	}
	curve := f.curve()
	if curve.errors == nil {
		return nil
	}
	errors := make([]float64, len(steps))
	for i, step := range steps {
		time := f.Span(alpha, float64(step))
		errors[i] = curve.at(time)
		if time > curve.path.Time && curve.path.Fate != theory.Rests || errors[i] > f.limit() {
			errors[i] = math.NaN()
		}
	}
	return errors
}

// worthPowers reports whether poweredErrors costs only a moment, or little beside the runs.
func (f *Forecast) worthPowers(checkpoints int) bool {
	const moment, update = 1e-3, 5e-9 // update is a share of what one costs
	n, steps := float64(len(f.Update.G)), float64(f.cell.Settings.Steps)
	cost := flop * math.Log2(steps) * n * n * (n + float64(checkpoints)/3)
	return cost <= max(moment, update*float64(f.cell.Runs())*steps)
}

// poweredErrors takes the mean's own steps y ← y + α (g − M y), exactly and 2ᵏ at a time.
//
// With z = (y, 1), a step is z ← z + E z, and two are z ← z + (2E + E²) z. Keeping E apart from the
// identity keeps the digits of a small α.
func (f *Forecast) poweredErrors(alpha float64, steps []int) []float64 {
	u, c := f.Update, f.cell
	n, size := len(u.G), u.step(alpha)
	e := mat.NewDense(n+1, n+1, nil)
	for i := range n {
		floats.ScaleTo(e.RawRowView(i)[:n], -size, u.M.RawRowView(i))
		e.Set(i, n, size*u.G[i])
	}
	powers := []*mat.Dense{e}
	power := func(k int) *mat.Dense {
		for len(powers) <= k {
			last, next := powers[len(powers)-1], mat.NewDense(n+1, n+1, nil)
			next.Mul(last, last)
			floats.AddScaled(next.RawMatrix().Data, 2, last.RawMatrix().Data)
			powers = append(powers, next)
		}
		return powers[k]
	}

	z := append(u.start(c.Approximator.Start(c.Seed(0))), 1)
	at, change := mat.NewVecDense(n+1, z), mat.NewVecDense(n+1, nil)
	errors, values := make([]float64, len(steps)), make([]float64, c.Approximator.Points)
	done, stopped := 0, false
	for i, step := range steps {
		for k, left := 0, step/u.period()-done; left > 0 && !stopped; k, left = k+1, left/2 {
			if left%2 == 1 {
				change.MulVec(power(k), at)
				at.AddVec(at, change)
			}
		}
		done = step / u.period()
		c.Approximator.Gradients().MulVec(values, z[:c.Approximator.Size()])
		errors[i] = c.Task.ValueError(values, f.scale)
		stopped = stopped || !(errors[i] <= f.limit())
		if stopped {
			errors[i] = math.NaN()
		}
	}
	return errors
}
