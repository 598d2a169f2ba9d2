package predict

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/theory"
)

// A Flow tells what the mean flow did from the initial weights of a cell's first runs.
type Flow struct {
	Paths []theory.Path // by run; none where the spectrum tells the fate
}

// Runaways returns the paths that ran away.
func (f Flow) Runaways() []theory.Path {
	return slices.DeleteFunc(slices.Clone(f.Paths), func(p theory.Path) bool { return p.Fate != theory.RunsAway })
}

// RunawayTime returns the median time at which paths ran away, or 0 if none did.
func (f Flow) RunawayTime() float64 {
	var times []float64
	for _, p := range f.Runaways() {
		times = append(times, p.Time)
	}
	if times == nil {
		return 0
	}
	slices.Sort(times)
	return stat.Quantile(0.5, stat.Empirical, times, nil)
}

// Horizon returns the time up to which every path is known: +Inf if each came to a fate.
func (f Flow) Horizon() float64 {
	horizon := math.Inf(1)
	for _, p := range f.Paths {
		if p.Fate == theory.Undecided {
			horizon = min(horizon, p.Time)
		}
	}
	return horizon
}

// fate returns the worst of the paths' fates.
func (f Flow) fate() theory.Fate {
	for _, fate := range []theory.Fate{theory.RunsAway, theory.Undecided, theory.Hovers} {
		if slices.ContainsFunc(f.Paths, func(p theory.Path) bool { return p.Fate == fate }) {
			return fate
		}
	}
	return theory.Rests
}

// A field is a cell's mean update as a function of what it learns. It counts its own cost.
type field interface {
	at(y []float64) (theory.Local, error)
	start(weights []float64) []float64
	// spent returns the cost so far, and stepCost that of a typical step.
	spent() float64
	stepCost() float64
}

// A path takes at most maxSteps steps. With a budget for fewer than fewestSteps, none is begun.
const maxSteps, fewestSteps = 1 << 13, 128

var errTooCostly = errors.New("following its mean flow would take too long beside these runs: explain, and runs that fail, allow it more time")

// follow integrates the mean flow from one run's initial weights, with what is left of the budget.
func (f *Forecast) follow(mean field, run int, limit float64, visit func(time float64, values []float64)) (theory.Path, error) {
	c, budget, steps := f.cell, f.budget(mean), 0
	if fewestSteps*mean.stepCost() > budget {
		return theory.Path{Fate: theory.Undecided}, errTooCostly
	}
	if f.starts() > 1 { // one hard path must leave work for others
		budget = min(budget, mean.spent()+budget/3)
	}
	course := theory.Course{Scale: f.scale, Limit: limit, Visit: visit, Spend: func() bool {
		steps++
		return steps <= maxSteps && mean.spent() < budget
	}}
	if c.Settings.Method.Batch {
		course.Step = 1
	}
	return theory.Follow(mean.at, mean.start(c.Approximator.Start(c.Seed(run))), course)
}

// limit returns the size at which values have run away, which is where a run would stop.
func (f *Forecast) limit() float64 { return min(cell.LimitRatio*f.scale, math.MaxFloat64) }

// starts returns from how many runs' initial weights the flow should be followed.
func (f *Forecast) starts() int {
	if f.Update == nil && f.cell.Approximator.RandomStart {
		return f.cell.Runs()
	}
	return 1
}

// followNetwork follows the flow from each run's initial weights, as far as the budget goes.
func (f *Forecast) followNetwork() error {
	c := f.cell
	f.Greedy = FirstGreedy(c)
	f.Data, _ = f.dataUnder(f.Greedy) // the field reports its error
	network, err := newNetworkField(f)
	if err != nil {
		return err
	}
	for run := range f.starts() {
		path, err := f.follow(network, run, f.limit(), nil)
		f.spent = network.spent()
		if err != nil {
			return err
		}
		outOfBudget := network.spent() >= f.budget(network)
		if run == 0 || !outOfBudget {
			f.Flow.Paths = append(f.Flow.Paths, path)
		}
		if outOfBudget {
			break
		}
	}
	f.Fate = f.Flow.fate()
	return nil
}

// followControl follows the flow of a linear learner, and takes the spectrum where that ends.
func (f *Forecast) followControl() error {
	c := f.cell
	if err := f.analyze(c.Task.Greedy(nil, c.Task.Target), nil); err != nil {
		return err
	}
	// That was under the best policy, which serves for two learners that stay bounded under any: a
	// table whose values each move toward a discounted mean of others, and regression on returns.
	if c.Approximator.Table() && f.Update.Dominant() && c.Task.Dataset == nil { // whose best policy may be another
		return nil
	}
	linear := newLinearField(f, true)
	path, err := f.follow(linear, 0, f.limit(), nil)
	f.spent = linear.spent()
	if !c.Settings.Bootstrapping && !path.Fate.Settles() {
		return nil
	}
	if err != nil {
		return err
	}
	if f.DependsOnAlpha() && !f.overflows {
		own, _ := f.follow(newLinearField(f, false), 0, f.limit(), nil) // undecided after an error
		f.ownFate = own.Fate
	}
	weights := path.End[:c.Approximator.Size()]
	greedy := c.Task.Greedy(nil, c.Approximator.Values(weights))
	if !path.Fate.Settles() {
		weights = nil
	}
	if err := f.analyze(greedy, weights); err != nil {
		return err
	}
	f.Flow, f.Fate = Flow{[]theory.Path{path}}, path.Fate
	return nil
}
