package explain

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/theory"
)

// Costs are in the rough seconds of a Forecast.
const (
	scanCost    = 0.4 // of a whole scan, where that buys more than the fewest samples
	largestCost = 0.1 // of one sample's spectrum, or of its task
)

// Above smallSize, a sample that is certified stable goes without its spectrum.
const smallSize = 64

// beside is how far from a crossing, on an axis of length 1, each side is looked at.
const beside = 1e-7

var errTooLarge = errors.New("too large to scan: sweep it with triad run")

// A scan follows a cell's stability along an axis, which it maps onto [0, 1].
type scan struct {
	*Study
	axis
	ctx       context.Context
	settings  setting.Settings
	intervals int
	undefined error // the first that a sample met
}

func (s *scan) taskCost() float64 {
	if s.whole {
		return s.forecast.MeanCost() * longestBackup / 8
	}
	return s.forecast.MeanCost()
}

func (s *scan) run() ([]theory.Stretch, error) {
	if err := s.obstacle(); err != nil {
		return nil, err
	}
	samples := int(min(scanCost/(s.taskCost()+s.forecast.SpectrumCost()), 1000))
	s.intervals = min(max(samples/2, 8), 128)
	extra := max(samples-s.intervals, 0)
	if s.whole {
		s.intervals, extra = min(s.intervals, int(s.to-s.from)), 0
	}
	var stop error
	known := map[float64]theory.Sample{}
	stretches := theory.Stretches(func(x float64) theory.Sample {
		sample, ok := known[s.value(x)]
		stop = cmp.Or(stop, s.ctx.Err())
		if stop != nil {
			return theory.Sample{Stability: theory.Undefined}
		}
		if !ok {
			var err error
			sample, err = s.sample(x)
			if errors.Is(err, errTooLarge) {
				stop = err
			}
			known[s.value(x)], s.undefined = sample, cmp.Or(s.undefined, err)
		}
		return sample
	}, s.intervals, extra)

	// A single value may be undefined, as γ = 1 is on an endless task, or be the only one defined.
	least := 1e-5
	if s.whole {
		least = 1 / (s.to - s.from)
	}
	wide := func(t theory.Stretch) bool { return t.To-t.From > least }
	if stop != nil || !slices.ContainsFunc(stretches, func(t theory.Stretch) bool { return wide(t) && t.Stability != theory.Undefined }) {
		return nil, cmp.Or(stop, s.undefined)
	}
	return tidy(stretches), nil
}

// tidy puts a change that lies within rounding of an end on that end.
func tidy(stretches []theory.Stretch) []theory.Stretch {
	for i := 1; i < len(stretches); i++ {
		rounding := 1e-10
		if stretches[i-1].Stability == theory.Undefined || stretches[i].Stability == theory.Undefined {
			rounding = 1e-6
		}
		if end := math.Round(stretches[i].From); math.Abs(stretches[i].From-end) < rounding {
			stretches[i-1].To, stretches[i].From = end, end
		}
	}
	return stretches
}

// task returns the cell as it is at x, but for its Approximator, which knows only the first features.
func (s *scan) task(x float64) (c *cell.Cell, err error) {
	c = &cell.Cell{Settings: s.settings, Task: s.cell.Task, Approximator: s.cell.Approximator}
	m, value := s.single.MDP, s.value(min(max(x, 0), 1))
	if s.spec != nil {
		s.spec.Set(&c.Settings, value)
	} else {
		params := maps.Clone(m.Params)
		params[strings.TrimPrefix(s.name, setting.Params)] = value
		if m, err = envs.Open(m.Name, "", params); err != nil {
			return nil, err
		}
	}
	if q := cell.TaskSpecOf(&c.Settings); q != s.cell.Task.TaskSpec || m != s.single.MDP {
		if c.Task, err = cell.NewTask(m, q); err != nil {
			return nil, err
		}
	}
	if obstacle := c.Obstacle(); obstacle != "" {
		return nil, errors.New(obstacle)
	}
	return c, nil
}

func (s *scan) update(x float64) (*predict.Update, error) {
	c, err := s.task(x)
	if err != nil {
		return nil, err
	}
	return predict.UpdateOn(c.Task, c.Settings, s.greedy(c.Task))
}

// sample judges stability at a small step, or at the cell's own if the mean depends on that.
func (s *scan) sample(x float64) (theory.Sample, error) {
	undefined := theory.Sample{Stability: theory.Undefined}
	u, err := s.update(x)
	switch {
	case err != nil:
		return undefined, err
	case len(u.G) > smallSize && u.SmallStep == nil && u.Certified():
		return theory.Sample{Stability: theory.Stable}, nil
	case s.forecast.SpectrumCost() > largestCost:
		return undefined, errTooLarge
	}
	switch err := u.Analyze(nil); {
	case errors.Is(err, theory.ErrOverflow) && u.SmallStep != nil:
		return theory.Sample{Stability: theory.Unstable}, nil
	case err != nil:
		return undefined, err
	case u.Structural() || u.SmallStep != nil && u.Grows(s.settings.Alpha):
		return theory.Sample{Stability: theory.Unstable, Margins: u.Margins()}, nil
	}
	return theory.Sample{Stability: theory.Stable, Margins: u.Margins()}, nil
}

// analysis returns the spectrum at x, or nil.
func (s *scan) analysis(x float64) *theory.Analysis {
	u, err := s.update(x)
	if err != nil || u.Analyze(nil) != nil {
		return nil
	}
	return u.Analysis
}

func (s *scan) mechanism(x float64, above theory.Stability) Mechanism {
	before, errBefore := s.task(x - beside)
	after, errAfter := s.task(x + beside)
	if errBefore == nil && errAfter == nil && !s.held() && !floats.EqualApprox(before.Task.Target, after.Task.Target, 1e-3) {
		return PolicyChange
	}
	if above == theory.Stable { // look at the unstable side
		x -= beside
	} else {
		x += beside
	}
	switch a := s.analysis(x); {
	case a == nil || !a.Unstable() || s.forecast.DependsOnAlpha():
		return ""
	case imag(a.Eigenvalues[0]) == 0:
		return RealEigenvalue
	}
	return ComplexPair
}

// pole reports that the fixed points on the two sides of x move apart as they near it.
func (s *scan) pole(x float64) bool {
	gap := func(distance float64) (gap, size float64) {
		a, b := s.analysis(x-distance), s.analysis(x+distance)
		if a == nil || b == nil || a.FixedPoint == nil || len(a.FixedPoint) != len(b.FixedPoint) {
			return math.NaN(), 0
		}
		return floats.Distance(a.FixedPoint, b.FixedPoint, 2), floats.Norm(a.FixedPoint, 2)
	}
	near, size := gap(beside)
	far, _ := gap(100 * beside)
	return near > 10*far && near > 1e-4*size
}

// behavior returns the policy that acts at a value of off_policy_mix, if all states share it.
func (s *scan) behavior(x float64) map[string]float64 {
	c, err := s.task(x)
	if s.name != "off_policy_mix" || err != nil || c.Task.Independent {
		return nil
	}
	data, err := c.Task.DataUnder(s.greedy(c.Task))
	if err != nil {
		return nil
	}
	m, shared := c.Task.MDP, map[string]float64{}
	for i, pair := range m.Pairs {
		name := m.Actions[pair.Action]
		if pair.State == 0 {
			shared[name] = data.Acting[i]
		} else if shared[name] != data.Acting[i] {
			return nil
		}
	}
	return shared
}
