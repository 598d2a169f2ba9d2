package predict

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/theory"
)

// An Update is the mean update y ← y + α (g − M y) of a linear learner under one policy.
type Update struct {
	learn.Mean
	Problem *learn.Problem
	// Analysis is nil until Analyze is called.
	Analysis *theory.Analysis

	method *learn.Method
	config learn.Config
}

// probeAlpha is the step at which a rule is probed. A power of two scales without rounding.
const probeAlpha = 0x1p-7

// newUpdate is the one way from a problem to its mean update. That is the method's own matrix,
// or else one that is read off the rule by feeding it every transition.
func newUpdate(method *learn.Method, config learn.Config, p *learn.Problem) (*Update, error) {
	u := &Update{Problem: p, method: method, config: config}
	if method.Mean != nil {
		var err error
		u.Mean, err = method.Mean(p, config)
		return u, err
	}
	if !method.Memoryless(config) {
		return nil, fmt.Errorf("%s has a memory here, and no Mean of its own", method.Name)
	}
	for _, alpha := range []float64{probeAlpha, config.Alpha} {
		probe, err := u.probe(alpha)
		if err != nil {
			return nil, err
		}
		u.Mean = probe.Average()
		if u.SmallStep == nil { // it serves every step size
			break
		}
	}
	return u, nil
}

// UpdateOn returns the mean update of some settings on a task. In control, that is for the given
// greedy pairs. It takes for granted that the rule has one, so call it only with the method of a
// Forecast that is not Unknown.
func UpdateOn(t *cell.Task, v setting.Settings, greedy []int) (*Update, error) {
	data, err := t.DataUnder(greedy)
	if err != nil {
		return nil, err
	}
	features := t.MDP.Features
	switch {
	case !v.Approximation:
		features = sparse.Identity(len(t.Visits))
	case t.Control:
		features = t.MDP.PairFeatures()
	}
	c := &cell.Cell{Settings: v, Task: t}
	p, err := c.Problem(data, features)
	if err != nil {
		return nil, err
	}
	return newUpdate(v.Method, v.Config, p)
}

// Derived reports that the mean was read off the rule, and not given by its method.
func (u *Update) Derived() bool { return u.method.Mean == nil }

// check tests what newUpdate takes for granted of a rule whose mean is derived.
func (u *Update) check() error {
	if !u.Derived() {
		return nil
	}
	probe, err := u.probe(probeAlpha)
	if err != nil {
		return err
	}
	return probe.Check()
}

func (u *Update) probe(alpha float64) (*learn.Probe, error) {
	_, size := u.Problem.Features.Dims()
	zeros := make([]float64, size)
	model, err := approx.Build("linear", approx.Domain{Features: u.Problem.Features, Weights: zeros}, approx.Options{})
	if err != nil {
		return nil, err
	}
	config := u.config
	config.Alpha = alpha
	return learn.NewProbe(u.method, config, u.Problem, func() approx.Function { return model.New(zeros, cell.NoLimit) }), nil
}

// start returns the y that begins with the given weights.
func (u *Update) start(weights []float64) []float64 {
	y := make([]float64, len(u.G))
	if !u.Direct {
		copy(y, weights)
	}
	if u.Mirrored {
		copy(y[len(weights):], weights)
	}
	return y
}

// nudge is the share by which a problem's numbers are moved, to see how large the terms of its sums are.
const nudge = 0x1p-30

// Analyze finds the spectrum, and the fixed point that is reached from y. Nothing else may read
// the Problem meanwhile.
func (u *Update) Analyze(y []float64) error {
	if len(u.G) > theory.MaxSize {
		return fmt.Errorf("too large for a dense spectrum: the rule learns %d numbers, and the limit is %d", len(u.G), theory.MaxSize)
	}
	moved, err := u.nudged()
	if err != nil {
		return err
	}
	if u.SmallStep != nil && moved.SmallStep != nil {
		limit := u.SmallStep.WithTerms(*moved.SmallStep, nudge)
		u.SmallStep = &limit
	}
	u.Analysis, err = theory.Analyze(u.WithTerms(moved.System, nudge), y)
	return err
}

// nudged returns the mean update with each share, reward and discount a little smaller, all by
// different amounts. The moves can fill a gigabyte, so they are changed in place and put back.
func (u *Update) nudged() (*Update, error) {
	random := envs.NewRand(1, 0)
	factor := func() float64 { return 1 - 2*nudge*random.Float64() }
	moved := *u.Problem
	moved.Visits = slices.Clone(moved.Visits)
	for i := range moved.Visits {
		moved.Visits[i] *= factor()
	}
	before := make([]struct{ reward, discount float64 }, len(moved.Moves))
	for i := range moved.Moves {
		m := &moved.Moves[i]
		before[i].reward, before[i].discount = m.Reward, m.Discount
		m.Reward *= factor()
		m.Discount *= factor()
	}
	defer func() {
		for i, old := range before {
			moved.Moves[i].Reward, moved.Moves[i].Discount = old.reward, old.discount
		}
	}()
	return newUpdate(u.method, u.config, &moved)
}

// limit returns the analysis of the mean update as α → 0. Call it after Analyze.
func (u *Update) limit() (*theory.Analysis, error) {
	if u.SmallStep == nil {
		return u.Analysis, nil
	}
	return theory.Analyze(*u.SmallStep, nil)
}

// period returns how many steps one application of the Mean spans.
func (u *Update) period() int { return max(u.Period, 1) }

// step returns the step size of one application of the Mean.
func (u *Update) step(alpha float64) float64 {
	if u.method.Batch {
		return 1
	}
	return alpha * float64(u.period())
}

// Certified reports that the mean is stable at a small step, for a reason that needs no spectrum.
// False says nothing.
func (u *Update) Certified() bool {
	switch {
	case u.method.Batch:
		return u.Direct
	case u.SmallStep != nil:
		return u.SmallStep.Certified()
	}
	return u.System.Certified()
}

// Dominant reports that, at a small step, each entry of y is pulled back at least as hard as the
// others push it.
func (u *Update) Dominant() bool {
	if u.SmallStep != nil {
		return u.SmallStep.Dominant()
	}
	return u.System.Dominant()
}

// Grows reports that the mean update is unstable at this step size. A method that solves for the
// fixed point grows only if there is none.
func (u *Update) Grows(alpha float64) bool {
	if u.Direct {
		return u.Analysis.Drifts
	}
	return u.step(alpha) > u.Analysis.MaxAlpha()*(1+1e-12)
}

// Structural reports that the mean grows at the step size of its settings, and at every small one.
func (u *Update) Structural() bool {
	if !u.Grows(u.config.Alpha) || u.method.Batch {
		return u.Grows(u.config.Alpha)
	}
	limit, err := u.limit()
	return err == nil && limit.Unstable()
}

// Margins returns how far each eigenvalue m is from making the mean grow, least first. That is
// Re m, or (1 − |1 − step × m|) / step for a mean that holds at one step only.
func (u *Update) Margins() []float64 {
	margins := make([]float64, len(u.Analysis.Eigenvalues))
	for i, m := range u.Analysis.Eigenvalues {
		margins[i] = real(m)
		if u.method.Batch || u.SmallStep != nil {
			step := u.step(u.config.Alpha)
			margins[i] = (1 - cmplx.Abs(1-complex(step, 0)*m)) / step
		}
	}
	slices.Sort(margins)
	return margins
}

// GrowthRate returns the long-run growth of the mean's log error, per step.
func (u *Update) GrowthRate(alpha float64) float64 {
	return u.Analysis.GrowthRate(u.step(alpha)) / float64(u.period())
}

// Turn returns how many steps the least stable direction takes to go once round. It is NaN unless
// that direction spirals.
func (u *Update) Turn(alpha float64) float64 {
	m := u.Analysis.Eigenvalues[0]
	if imag(m) == 0 {
		return math.NaN()
	}
	return float64(u.period()) * 2 * math.Pi / math.Abs(cmplx.Phase(1-complex(u.step(alpha), 0)*m))
}

var errEndless = errors.New("under this policy an episode need not end, so its returns have no mean")
