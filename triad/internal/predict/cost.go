package predict

import (
	"math"

	"example.com/triadlab.git/triad/internal/cell"
)

// Work is rationed by its cost in rough seconds. A cost comes from sizes alone, so that the
// results are the same on any machine.

// flop is the cost of one multiplication and addition within a loop over a matrix.
const flop = 3e-10

// MeanCost returns the cost of solving a task like f's and finding its mean update.
func (f *Forecast) MeanCost() float64 {
	u, cost := f.Update, policyCost(f.cell, f.cell.Approximator.Size())
	moves, size := float64(len(u.Problem.Moves)), float64(len(u.G))
	switch {
	case u.Derived(): // a graph, and a matrix for each move
		cost += 4e-4 + 4e-8*moves*size*size
	case u.SmallStep != nil && u.config.TargetPeriod == 0 && u.config.Polyak == 0: // a product for each move
		cost += moves * size * size * (3e-8 + flop*size)
	}
	return 1.5 * cost * max(math.Log2(float64(u.config.N)), 1)
}

// SpectrumCost returns the cost of Analyze.
func (f *Forecast) SpectrumCost() float64 { return 5e-9 * math.Pow(float64(len(f.Update.G)), 3) }

// policyCost returns the cost of finding a policy's data, and its mean update for so many features.
func policyCost(c *cell.Cell, features int) float64 {
	outcomes := 0
	for _, pair := range c.Task.MDP.Pairs {
		outcomes += len(pair.Outcomes)
	}
	return float64(outcomes) * (1e-6 + 5e-9*float64(features))
}

// An Effort says how much following a mean flow may cost.
type Effort int

// The efforts.
const (
	// Brief adds little to the cost of a cell's runs.
	Brief Effort = iota
	// Quick takes about a second, however long the runs are.
	Quick
	// Thorough may cost as much as the runs, and a few seconds in any case.
	Thorough
)

// EffortFor returns the Effort that suits a cell's runs. A network has no spectrum to fall back on,
// so it gets more once its runs are long enough to say something of its flow.
func EffortFor(c *cell.Cell, needsCause bool) Effort {
	const long = 10 // α × steps
	switch {
	case needsCause:
		return Thorough
	case c.Approximator.Gradients() == nil && c.Settings.Alpha*float64(c.Settings.Steps) >= long:
		return Quick
	}
	return Brief
}

// typicalSteps is about how many steps the integrator takes for one path.
const typicalSteps = 400

// runsCost returns the cost of training a cell.
func runsCost(c *cell.Cell) float64 {
	return (5e-8 + flop*float64(c.Approximator.Size())) * float64(c.Runs()) * float64(c.Settings.Steps)
}

// budget returns what all the paths of a field may cost.
func (f *Forecast) budget(mean field) float64 {
	const moment, seconds, most = 0.5, 3, 60
	runs := runsCost(f.cell)
	switch {
	case f.effort == Quick:
		return 1
	case f.effort == Thorough:
		return min(max(seconds, runs), most)
	case float64(f.starts()*typicalSteps)*mean.stepCost() <= moment:
		return min(max(moment, runs/20), most)
	}
	return min(runs/20, most)
}
