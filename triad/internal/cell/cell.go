// Package cell turns one choice of every setting into what training and theory both start from:
// the data, the exact answer, the approximator and the method.
package cell

import (
	"fmt"
	"math"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/learn"
)

// A run stops when a weight or value passes LimitRatio times the problem's scale.
const LimitRatio = 1e6

// NoLimit takes the place of that limit where a function is evaluated but not trained.
var NoLimit = math.Inf(1)

// A Cell is one environment under one choice of every setting. All its parts are set.
type Cell struct {
	Settings     setting.Settings
	Task         *Task
	Approximator *Approximator
}

// Runs returns how many runs the cell makes.
func (c *Cell) Runs() int { return c.Approximator.Runs(&c.Settings) }

// Lengthened returns the cell with so many times its steps, and at most so many seeds.
func (c *Cell) Lengthened(times, seeds int) *Cell {
	longer := *c
	longer.Settings.Steps, longer.Settings.Seeds = times*c.Settings.Steps, min(seeds, c.Settings.Seeds)
	longer.Settings.Episodes *= times
	return &longer
}

// Seed returns the seed of one of the cell's runs, which count from 0.
func (c *Cell) Seed(run int) int64 { return c.Settings.Seed + int64(run) }

// Scale returns the problem's own scale: the largest absolute initial weight, initial value,
// true value or reward. Initial weights are those of the first seed.
func (c *Cell) Scale() float64 {
	start := c.Approximator.Start(c.Seed(0))
	scale := max(kernel.MaxAbs(start), kernel.MaxAbs(c.Approximator.Values(start)), kernel.MaxAbs(c.Task.Truth), c.Task.LargestReward())
	if scale == 0 {
		return 1
	}
	return scale
}

// Problem returns the distribution of the transitions that the cell's rule sees under d.
func (c *Cell) Problem(d *Data, features *sparse.Matrix) (*learn.Problem, error) {
	if c.Settings.Bootstrapping {
		return c.Task.Problem(d, features), nil
	}
	return c.Task.ReturnsProblem(d, features)
}

// Obstacle says why the method cannot run the cell, or returns "" if it can.
func (c *Cell) Obstacle() string {
	method, config := c.Settings.Method, c.Settings.Config
	followsTrajectory := config.Lambda > 0 || config.N > 1 || method.Traced
	switch {
	case config.Control && !method.Serves(learn.Control):
		return method.Name + " is a method for prediction, and this task is control"
	case !config.Control && !method.Serves(learn.Prediction):
		return method.Name + " is a method for control, and this task is prediction"
	case method.Batch && !method.FitsNetworks && c.Approximator.Gradients() == nil:
		return method.Name + " solves a linear system, so it needs a table or linear features"
	case method.MaxWeights > 0 && c.Approximator.Size() > method.MaxWeights:
		return fmt.Sprintf("%s serves at most %d weights, and this cell has %d", method.Name, method.MaxWeights, c.Approximator.Size())
	case c.Settings.Episodes > 0 && !c.Task.HasTrajectories():
		return "this environment draws each state afresh from its weighting, so there are no episodes to count: give steps instead"
	case c.Settings.Episodes > 0 && c.Settings.Steps > setting.MaxSteps:
		return "episodes do not end under this cell's policy, or so seldom that a run would pass 10¹² steps: give steps instead"
	case c.Task.Dataset != nil && followsTrajectory:
		return "traces and n-step returns follow a trajectory, and offline learning draws single transitions from its dataset"
	case c.Task.Dataset != nil && !c.Settings.Bootstrapping && config.Control:
		return "a dataset holds returns of the behavior only, and Monte Carlo control needs those of its own greedy policy"
	case c.Task.DatasetSize > 0 && !c.Settings.Bootstrapping && c.Task.Independent:
		return "this environment draws each state afresh from its weighting, so a dataset of it holds no returns"
	case c.Task.Independent && followsTrajectory:
		return "traces and n-step returns follow a trajectory, and this environment draws each state afresh from its weighting"
	case c.Task.Independent && config.Control && c.Task.Mix < 1:
		return "in control the target's state distribution keeps changing, so off_policy_mix cannot blend it with a weighting"
	}
	if method.Check != nil {
		if err := method.Check(config); err != nil {
			return err.Error()
		}
	}
	return ""
}
