// Package cell turns one choice of every setting into what training and theory both start from:
// the data, the exact answer, the approximator and the method.
package cell

import (
	"fmt"
	"maps"
	"math"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/learn"
)

// A run stops when a weight or value passes LimitRatio times the problem's scale.
const LimitRatio = 1e6

// NoLimit is the limit of a function that is only read.
var NoLimit = math.Inf(1)

// A Cell is one environment under one choice of every setting.
type Cell struct {
	Settings setting.Values
	Task     *Task
	Holder   *Holder
}

// Bootstraps reports whether the cell runs its method, and not Monte Carlo.
func (c *Cell) Bootstraps() bool { return c.Settings.Bool("bootstrapping") }

// RollsOut reports whether the cell's returns come from rolling the target policy out.
func (c *Cell) RollsOut() bool { return c.Settings.Text("returns") == setting.Rollout }

// Config returns the settings that the cell's rule may depend on.
func Config(v setting.Values) learn.Config {
	c := learn.Config{
		Control: v.Control(), OffPolicy: v.Bool("off_policy"), Expected: v.Expected(),
		Alpha: v.Number("alpha"), Lambda: v.Number("lambda"), Eta: v.Number("eta"),
		Ridge: v.Number("ridge"), Polyak: v.Number("polyak"),
		N: max(v.Int("n"), 1), Replay: v.Int("replay"), Batch: v.Int("batch"), TargetPeriod: v.Int("target_period"),
		Double: v.Bool("double"), Optimizer: v.Text("optimizer"),
	}
	if method := v.Method(); len(method.Own) > 0 {
		c.Own = map[string]any{}
		for _, own := range method.Own {
			c.Own[own.Name] = v[method.Name+"."+own.Name]
		}
	}
	return c
}

// Rule names the rule that the cell runs.
func (c *Cell) Rule() string { return c.Settings.Method().RuleName(Config(c.Settings)) }

// Runs returns how many runs the cell makes: one, if nothing in it is random.
func (c *Cell) Runs() int {
	if c.Settings.Expected() && !c.Holder.Drawn {
		return 1
	}
	return c.Settings.Int("seeds")
}

// Lengthened returns the cell with so many times its steps, and at most so many seeds.
func (c *Cell) Lengthened(times, seeds int) *Cell {
	longer := *c
	longer.Settings = maps.Clone(c.Settings)
	longer.Settings["steps"] = float64(times * c.Settings.Int("steps"))
	longer.Settings["seeds"] = float64(min(seeds, c.Settings.Int("seeds")))
	return &longer
}

// Seed returns the seed of one of the cell's runs, which count from 0.
func (c *Cell) Seed(run int) int64 { return int64(c.Settings.Int("seed") + run) }

// Scale returns the problem's own scale: the largest absolute initial weight, initial value,
// true value or reward. Initial weights are those of the first seed.
func (c *Cell) Scale() float64 {
	start := c.Holder.Start(c.Seed(0))
	scale := max(kernel.MaxAbs(start), kernel.MaxAbs(c.Holder.Values(start)), kernel.MaxAbs(c.Task.Truth), c.Task.LargestReward())
	if scale == 0 {
		return 1
	}
	return scale
}

// Problem returns the distribution of the transitions that the cell's rule sees under d.
func (c *Cell) Problem(d *Data, features *sparse.Matrix) (*learn.Problem, error) {
	if c.Bootstraps() {
		return c.Task.Problem(d, features), nil
	}
	return c.Task.ReturnsProblem(d, features)
}

// Obstacle says why the method cannot run the cell, or returns "" if it can.
func (c *Cell) Obstacle() string {
	method, config := c.Settings.Method(), Config(c.Settings)
	followsTrajectory := config.Lambda > 0 || config.N > 1 || method.Traced
	switch {
	case config.Control && !method.Serves(learn.Control):
		return method.Name + " is a method for prediction, and this task is control"
	case !config.Control && !method.Serves(learn.Prediction):
		return method.Name + " is a method for control, and this task is prediction"
	case method.Batch && c.Holder.Gradients() == nil:
		return method.Name + " solves a linear system, so it needs a table or linear features"
	case method.MaxWeights > 0 && c.Holder.Size() > method.MaxWeights:
		return fmt.Sprintf("%s serves at most %d weights, and this cell has %d", method.Name, method.MaxWeights, c.Holder.Size())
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
