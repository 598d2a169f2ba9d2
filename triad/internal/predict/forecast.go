// Package predict says what a cell's exact mean update will do. It never sees a sample.
//
// A linear learner of a fixed policy has one matrix, whose spectrum tells all. In control and for
// networks the matrix changes with the weights, so the mean flow is followed from the runs' start.
package predict

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/theory"
)

// maxEntries bounds points × weights, the size of the dense matrices behind a mean update.
const maxEntries = 5e6

// A Forecast is what theory knows of a cell. Goroutines may share it.
type Forecast struct {
	// Unknown says why nothing is known, if nothing is.
	Unknown error
	// Fate is that of the mean flow: of the mean update as α → 0.
	Fate theory.Fate
	// Flow tells how it was followed, where the spectrum alone does not tell its Fate.
	Flow Flow
	// Datasets holds a fate for each seed's own dataset, if there are such. All else is then of the worst.
	Datasets Flow

	// Greedy holds the greedy pairs, in control, under which Data and Update hold.
	Greedy []int
	Data   *cell.Data // nil if that cannot be found
	Update *Update    // analysed; nil for a network

	cell   *cell.Cell
	effort Effort
	spent  float64 // on following flows
	runs   int     // of a cell with Datasets
	scale  float64
	class  []int // the states of one closed class, if the Forecast is for a run that stays in it
	// ownFate is the fate in control at the cell's own α, of a mean that depends on α.
	ownFate theory.Fate
	// overflows reports a mean that depends on α, and overflows at the cell's. Update is then its limit.
	overflows bool

	meanSquare func() float64
	heavyTails func() bool
	classes    func() [][]int
	classFate  func() theory.Fate
	curve      func() errorCurve
}

func newForecast(c *cell.Cell, class []int) *Forecast {
	f := &Forecast{Fate: theory.Undecided, cell: c, scale: c.Scale(), class: class}
	f.meanSquare, f.heavyTails = sync.OnceValue(f.findMeanSquare), sync.OnceValue(f.findHeavyTails)
	f.classes, f.classFate, f.curve = sync.OnceValue(f.findClasses), sync.OnceValue(f.findClassFate), sync.OnceValue(f.findCurve)
	return f
}

// New returns the Forecast of a cell.
func New(c *cell.Cell, effort Effort) *Forecast {
	if c.Task.DatasetSize > 0 {
		return forecastDatasets(c, effort)
	}
	return forecastWithin(c, effort, nil)
}

func forecastWithin(c *cell.Cell, effort Effort, class []int) *Forecast {
	f := newForecast(c, class)
	f.effort = effort
	switch {
	case c.Approximator.Gradients() == nil:
		f.Unknown = f.followNetwork()
	case c.Task.Control:
		f.Unknown = f.followControl()
	default:
		f.Unknown = f.analyze(nil, nil)
	}
	return f
}

// Under returns the Forecast of a linear cell whose greedy pairs stay as given. In prediction they are nil.
func Under(c *cell.Cell, greedy []int) *Forecast {
	f := newForecast(c, nil)
	f.Unknown = f.analyze(greedy, nil)
	return f
}

// Key returns a text that is equal for the cells of one Approximator that may share a Forecast,
// unless that DependsOnAlpha.
func Key(s setting.Settings, a *cell.Approximator) string {
	s.Alpha = 0
	if a.Gradients() == nil {
		s.Config = smallStep(s.Config)
	}
	return s.Key()
}

// smallStep leaves out the tricks that change nothing as α → 0: a target network then keeps up, two
// estimators stay equal, and a replay memory holds the present data.
func smallStep(c learn.Config) learn.Config {
	c.TargetPeriod, c.Polyak, c.Double, c.Inverse = 0, 0, false, false
	if c.Priority == 0 {
		c.Replay = 0
	}
	return c
}

// DependsOnAlpha reports a mean update whose matrix changes with the step size, as a target network's
// does.
func (f *Forecast) DependsOnAlpha() bool {
	return f.overflows || f.Update != nil && f.Update.SmallStep != nil
}

// dataUnder returns the data of a greedy policy.
func (f *Forecast) dataUnder(greedy []int) (*cell.Data, error) {
	data, err := f.cell.Task.DataUnder(greedy)
	if err != nil || f.class == nil {
		return data, err
	}
	return f.cell.Task.Within(data, f.class), nil
}

// updateUnder returns the mean update of a linear cell on some data.
func (f *Forecast) updateUnder(data *cell.Data) (*Update, error) {
	c := f.cell
	features, size := c.Approximator.Gradients(), c.Approximator.Size()
	switch {
	case features == nil:
		return nil, errors.New("the approximator is not linear, so the mean update has no matrix")
	case size > theory.MaxSize || float64(size)*float64(c.Approximator.Points) > maxEntries:
		return nil, fmt.Errorf("too large for a dense spectrum: %d weights and %d values (the limits are %d weights, and %g for the product)",
			size, c.Approximator.Points, theory.MaxSize, maxEntries)
	}
	p, err := c.Problem(data, features)
	if err != nil {
		return nil, errEndless
	}
	return newUpdate(c.Settings.Method, c.Settings.Config, p)
}

// analyze takes the spectrum under one policy, and the fixed point that is reached from the given
// weights, or with nil from the first run's.
func (f *Forecast) analyze(greedy []int, weights []float64) (err error) {
	if f.Data, err = f.dataUnder(greedy); err != nil {
		return err
	}
	u, err := f.updateUnder(f.Data)
	if err != nil {
		return err
	}
	if err := u.check(); err != nil {
		return err
	}
	if weights == nil {
		weights = f.cell.Approximator.Start(f.cell.Seed(0))
	}
	err = u.Analyze(u.start(weights))
	if errors.Is(err, theory.ErrOverflow) && u.SmallStep != nil {
		u.System, u.SmallStep, u.Period, u.Mirrored, f.overflows = *u.SmallStep, nil, 0, false, true
		u.Analysis, err = theory.Analyze(u.System, weights)
	}
	if err != nil {
		return err
	}
	f.Greedy, f.Update = greedy, u

	limit, err := u.limit()
	switch {
	case err != nil:
		return err
	case u.method.Batch && u.Grows(1), !u.method.Batch && limit.Unstable():
		f.Fate = theory.RunsAway
	case u.method.Batch || limit.MaxAlpha() > 0:
		f.Fate = theory.Rests
	default: // a pair of eigenvalues lies on the imaginary axis
		f.Fate = theory.Undecided
	}
	return nil
}

// Span returns the time that a run of so many steps covers: the sum of its step sizes.
func (f *Forecast) Span(alpha, steps float64) float64 {
	v := f.cell.Settings
	decay := v.AlphaDecay
	switch {
	case v.Method.Batch && f.Update != nil:
		return math.Floor(steps / float64(f.Update.period()))
	case decay > 0:
		return alpha * math.Log1p(decay*steps) / decay
	}
	return alpha * steps
}
