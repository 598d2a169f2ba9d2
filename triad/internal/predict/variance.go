package predict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/theory"
)

// maxMeanSquareWork bounds transitions × size⁴, the cost of the mean-square analysis.
const maxMeanSquareWork = 2e8

// findMeanSquare returns the largest step size that keeps the weights' variance finite, if
// transitions were drawn independently. It is NaN where that is not known, or nothing is sampled.
func (f *Forecast) findMeanSquare() float64 {
	if !f.spectrumHolds() || f.DependsOnAlpha() {
		return math.NaN()
	}
	u, size := f.Update, len(f.Update.G)
	if u.config.Expected || !u.method.Memoryless(u.config) ||
		size > theory.MaxMeanSquareSize || float64(len(u.Problem.Moves))*math.Pow(float64(size), 4) > maxMeanSquareWork {
		return math.NaN()
	}
	if u.Analysis.Unstable() {
		return 0
	}
	probe, err := u.probe(probeAlpha)
	if err != nil || probe.Size() != size {
		return math.NaN()
	}
	return u.Analysis.MaxAlphaMeanSquare(probe.Samples())
}

// HeavyTails reports that the cell's sampled returns or traces have infinite variance.
func (f *Forecast) HeavyTails() bool { return f.heavyTails() }

// samplesRatios reports that the cell multiplies sampled ratios together, in returns or traces.
func (f *Forecast) samplesRatios() bool {
	c := f.cell
	return f.Data != nil && c.Task.Dataset == nil && c.Task.OffPolicy && !c.Settings.Expected && !c.Settings.Rollout &&
		!slices.Equal(f.Data.Target, f.Data.Acting)
}

func (f *Forecast) findHeavyTails() bool {
	c, d := f.cell, f.Data
	if !f.samplesRatios() {
		return false
	}
	visited := make([]bool, len(d.Visits))
	for point, share := range d.Visits {
		visited[point] = share > 0
	}
	if c.Settings.Bootstrapping {
		moments := f.traceMoments()
		return moments != nil && theory.Explodes(moments, visited)
	}
	rewarding := c.Task.Rewarding(d.Target)
	for point := range visited {
		state := point
		if c.Task.Control {
			state = c.Task.MDP.Pairs[point].State
		}
		visited[point] = visited[point] && rewarding[state]
	}
	return theory.Explodes(c.Task.Problem(d, nil).Chain(f.returnMoment), visited)
}

// traceMoments returns the mean square of the factor by which each step carries the trace along.
// That does not depend on the features, so a single one of zeros serves.
func (f *Forecast) traceMoments() *sparse.Matrix {
	if f.Update != nil {
		return f.Update.Moments
	}
	c := f.cell
	if c.Settings.Method.Mean == nil {
		return nil
	}
	u, err := newUpdate(c.Settings.Method, c.Settings.Config, c.Task.Problem(f.Data, sparse.New(c.Approximator.Points, 1, nil)))
	if err != nil {
		return nil
	}
	return u.Moments
}

// returnMoment returns the square of γρ, by which a step multiplies the return that follows. In
// control that ρ is the next action's: its square has mean π²/b, of which π is in the move's probability.
func (f *Forecast) returnMoment(t *learn.Transition) float64 {
	switch d := f.Data; {
	case !f.cell.Task.Control:
		return t.Discount * t.Discount * t.Ratio * t.Ratio
	case d.Acting[t.To] == 0:
		return 0
	default:
		return t.Discount * t.Discount * d.Target[t.To] / d.Acting[t.To]
	}
}

// ReturnSpread returns the standard deviation of a Monte Carlo return about its mean, and the root
// mean square of those means, both weighted by visits. They are NaN unless the returns carry
// ratios and have a finite variance. Noise in the rewards is left out.
//
// With G = ρ (r + γ G′), the second moment m solves m = E[ρ² (r² + 2 r γ v′)] + E[γ² ρ² m′].
func (f *Forecast) ReturnSpread() (spread, size float64) {
	c := f.cell
	if !f.samplesRatios() || c.Settings.Bootstrapping || f.HeavyTails() {
		return math.NaN(), math.NaN()
	}
	v, p := c.Task.Truth, c.Task.Problem(f.Data, nil)
	own := make([]float64, len(v))
	for _, m := range p.Moves {
		own[m.From] += m.Probability * m.Ratio * m.Ratio * m.Reward * (m.Reward + 2*m.Discount*v[m.To])
	}
	// The moments are no chain of probabilities, so sum their series until it has nothing to add.
	step, next := p.Chain(f.returnMoment), make([]float64, len(v))
	total := floats.Dot(p.Visits, own)
	for range 1 + min(100_000, 20_000_000/(len(v)+step.NonZeros())) {
		step.MulVec(next, own)
		own, next = next, own
		total += floats.Dot(p.Visits, own)
		if kernel.MaxAbs(own) <= 1e-6*total {
			break
		}
	}
	for point, share := range p.Visits {
		size += share * v[point] * v[point]
	}
	return math.Sqrt(max(total-size, 0)), math.Sqrt(size)
}
